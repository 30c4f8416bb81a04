/** @import {Box, Panel, Stage} from "../model/types.js" */
import { paintAddressBar } from "../draw/address_bar.js";
import { begin, fill, measure } from "../draw/canvas.js";
import { make, setText } from "../draw/dom.js";
import { countUpTo } from "../model/scene.js";

const ROOMY = 6;
/** Of more blocks than this, or under an overview, only those that have steps here get a button. */
const CROWDED = 64;
const ABSENT = { omitted: "left out", untraced: "untraced", values: "idle", outline: "idle" };

/** Every core's UB in miniature. Choosing one jumps to its turn. @param {Stage} stage @returns {Panel} */
export function cores(stage) {
  const { scene, state, cursor, theme } = stage;
  const { unit } = scene.header.summary;
  const shown =
    scene.blocks.length > CROWDED || scene.header.summary.contents ? scene.carried : [...scene.blocks.keys()];
  // A window may end before its block does.
  const ended = scene.header.summary.contents ? "shown" : "ended";
  const compact = shown.length > ROOMY;
  const tabs = shown.map((block) => {
    const bar = make("span", { class: "bar", "data-block": `${block}` });
    const status = make("span", { class: "detail" });
    const name = make("b", {}, compact ? `${block}` : `${unit} ${block}`);
    const button = make(
      "button",
      { type: "button", "aria-label": `${unit} ${block}` },
      name,
      bar,
      compact ? "" : status,
    );
    button.style.setProperty("--core", theme.core(block));
    const steps = scene.stepsOfBlock[block];
    button.disabled = !steps.length;
    // Land on the same instruction of the other core, which is what one compares.
    button.onclick = () => {
      const { time, schedule } = cursor;
      if (time !== null) return cursor.update({ time, step: schedule.stepAt(block, time) });
      const rank = countUpTo(scene.stepsOfBlock[scene.columns["steps.block"][cursor.step]], cursor.step);
      return cursor.seek(steps[Math.min(rank, steps.length) - 1]);
    };
    return { block, button, bar, status, box: { x: 0, y: 0, width: 0, height: 0 }, painted: NaN };
  });
  // One canvas lies over all the bars: the browser composites each canvas apart, and dozens of them cost frames.
  const canvas = make("canvas", { "aria-hidden": "true" });
  const element = make("div", { class: compact ? "cores compact" : "cores" }, ...tabs.map((tab) => tab.button), canvas);
  element.style.setProperty("--across", `${Math.ceil(tabs.length / Math.ceil(tabs.length / 16))}`);
  element.hidden = tabs.length < 2;

  /** @param {number} block @param {number} current */
  function statusOf(block, current) {
    const steps = scene.stepsOfBlock[block];
    if (!steps.length) return ABSENT[scene.blocks[block].detail];
    if (cursor.time !== null) {
      const [start, end] = cursor.schedule.span(block);
      if (cursor.time < start) return "to come";
      if (cursor.time >= end) return ended;
      return cursor.schedule.running(block, cursor.time).length ? "running" : "waiting";
    }
    if (block === current && cursor.step < steps[steps.length - 1]) return "running";
    if (cursor.step < steps[0]) return "to come";
    return cursor.step < steps[steps.length - 1] ? "waiting" : ended;
  }

  let laidOut = "";
  function layOut() {
    const layout = [theme.name, measure(element).width, devicePixelRatio].join();
    if (layout === laidOut) return;
    laidOut = layout;
    begin(canvas);
    const corner = canvas.getBoundingClientRect();
    for (const tab of tabs) {
      const bar = tab.bar.getBoundingClientRect();
      const [x, y, width, height] = [bar.x - corner.x, bar.y - corner.y, bar.width, bar.height].map(Math.round);
      Object.assign(tab, { box: { x, y, width, height }, painted: NaN });
    }
  }

  /** @param {number} block @param {Box} box */
  function paintBar(block, box) {
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.save();
    pen.beginPath();
    pen.rect(box.x, box.y, box.width, box.height);
    pen.clip();
    pen.clearRect(box.x, box.y, box.width, box.height);
    paintAddressBar(pen, stage, block, box, scene.reach(block) || 1);
    // Faded, like the disabled button under it.
    if (!scene.stepsOfBlock[block].length) fill(pen, box, theme.colors.card, 0.55);
    pen.restore();
  }

  return {
    element,
    draw(step) {
      if (element.hidden) return;
      layOut();
      for (const tab of tabs) {
        const { applied } = state.after(scene.ubOf(tab.block), cursor.shown);
        if (applied !== tab.painted) paintBar(tab.block, tab.box);
        tab.painted = applied;
      }
      for (const tab of tabs) {
        const { block } = tab;
        const status = statusOf(block, step.block);
        const pressed = String(block === step.block);
        if (status === tab.status.textContent && pressed === tab.button.ariaPressed) continue;
        setText(tab.status, status);
        tab.button.title = `${unit} ${block}: ${status}`;
        tab.button.ariaPressed = pressed;
      }
    },
  };
}
