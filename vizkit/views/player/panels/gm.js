/** @import {Panel, Stage} from "../model/types.js" */
import { forgetSizes, measure } from "../draw/canvas.js";
import { make, section, setText } from "../draw/dom.js";
import { sizeOf } from "../model/places.js";
import { TensorCard } from "./tensor.js";

const TALLEST = 212;
const NARROWEST = 180;
const GAP = 18;
const SHORTEST = 44;

/** Every GM tensor, side by side. @param {Stage} stage @returns {Panel} */
export function globalMemory(stage) {
  const readout = make("span", { class: "readout" });
  let hovered = "";
  const cards = stage.scene.tensors.map(
    (_, id) =>
      new TensorCard(stage, id, (text) => {
        hovered = text;
        showReadout();
      }),
  );
  function showReadout() {
    const selected = cards.map((card) => (card.selected === null ? "" : card.describe(card.selected))).join("");
    setText(readout, hovered || selected);
  }
  for (const { element, tensor } of cards) element.style.flexGrow = `${(sizeOf(tensor.shape) + 1) ** 0.35}`;
  const shelf = make("div", { class: "shelf" }, ...cards.map((card) => card.element));
  const note = make("span", { class: "detail" }, "global memory, shared by every core · click an element for its path");
  const element = section("gm", "GM", [note, readout], shelf);
  element.hidden = !cards.length;

  let fittedTo = 0;
  /** Give each tensor the width that shows its values, if that is modest, and only the height that it needs. */
  function fit() {
    fittedTo = shelf.clientWidth;
    const fairShare = (fittedTo - GAP * cards.length) / cards.length;
    for (const card of cards) {
      const legible = (/** @type {number} */ width) => card.fold(width, TALLEST, null).readable;
      const least = Math.max(NARROWEST, card.captionWidth());
      let width = least;
      while (width < fairShare && !legible(width)) width += 8;
      card.element.style.flexBasis = `${width < fairShare ? width : least}px`;
    }
    for (const card of cards) {
      const { panes, cell } = card.fold(card.canvas.clientWidth, TALLEST, null);
      card.canvas.style.height = `${Math.ceil(Math.max(SHORTEST, panes[0].y + panes[0].rows * cell.height + 3))}px`;
    }
    forgetSizes();
  }

  return {
    element,
    draw(step) {
      if (measure(shelf).width !== fittedTo) fit();
      for (const card of cards) card.draw(step);
      showReadout();
    },
    locate: (memory, start, end) => cards[memory]?.locate(start, end) ?? [],
  };
}
