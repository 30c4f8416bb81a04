/** @import {Panel, Stage} from "../model/types.js" */
import { make, section, setText } from "../draw/dom.js";
import { sizeOf } from "../model/places.js";
import { TensorCard } from "./tensor.js";

const TALLEST = 210;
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
  const note = make("span", { class: "detail" }, "global memory, shared by every core");
  const element = section("gm", "GM", [note, readout], shelf);
  element.hidden = !cards.length;

  let fittedTo = 0;
  /** Be only as tall as the tallest tensor needs. */
  function fit() {
    fittedTo = shelf.clientWidth;
    const heights = cards.map((card) => {
      const { panes, cell } = card.fold(card.canvas.clientWidth, TALLEST, null);
      return panes[0].y + panes[0].rows * cell.height + 3;
    });
    shelf.style.setProperty("--height", `${Math.ceil(Math.max(SHORTEST, ...heights))}px`);
  }

  return {
    element,
    draw(step) {
      if (shelf.clientWidth !== fittedTo) fit();
      for (const card of cards) card.draw(step);
      showReadout();
    },
    locate: (memory, start, end) => cards[memory]?.locate(start, end) ?? [],
  };
}
