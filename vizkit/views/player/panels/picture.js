/** @import {Panel, Stage, Step} from "../model/types.js" */
import { begin, measure } from "../draw/canvas.js";
import { make, section, setText } from "../draw/dom.js";
import { PAINTERS, paintOf } from "../draw/parts.js";
import { Mark } from "../model/memory.js";

/**
 * As vizkit/views/scene/picture.py writes them. A step of -1 is before the launch.
 * @typedef {[kind: string, box: number[], tone: string, content: unknown, at: number, until: number]} Part
 * @typedef {{title: string, excerpt: string, legend: Record<string, string>, start: number, passed: number, parts: Part[]}} Sheet
 * @typedef {{width: number, height: number, sheets: Sheet[]}} Picture
 */

/** The operator's own drawing. @param {Stage} stage @returns {Panel} */
export function picture({ scene, cursor, theme }) {
  const { width, height, sheets } = /** @type {{picture: Picture}} */ (/** @type {unknown} */ (scene.header)).picture;
  if (!sheets.length) return { element: make("section", { hidden: "" }), draw() {} };
  const blockOf = scene.columns["steps.block"];
  const title = make("span", { class: "title" });
  const excerpt = make("span", { class: "excerpt" });
  const canvas = make("canvas", { role: "img", style: `height: ${height}px` });
  const keys = make("footer");
  const element = section("picture", "The idea", [title], canvas, keys);
  const unit = scene.header.summary.unit.toLowerCase();

  const happened = (/** @type {number} */ step) => step < 0 || (step < scene.length && cursor.done(step));

  /** The latest sheet that the step's block has reached, or the nearest thing. @param {Step} step */
  function sheetAt(step) {
    const own = sheets.filter(({ start }) => start < 0 || blockOf[start] === step.block);
    return own.findLast(({ start }) => start <= step.index) ?? own[0] ?? sheets[0];
  }

  /** A key for each tone that the sheet uses, and for each core that a tone stands for. @param {Sheet} sheet */
  function legend(sheet) {
    return Object.entries(sheet.legend).flatMap(([tone, text]) => {
      const parts = sheet.parts.filter((part) => part[2] === tone && part[0] !== "note");
      if (!parts.length) return [];
      const byCore = tone === "core" || tone === "soft";
      const blocks = byCore ? [...new Set(parts.map((part) => blockOf[part[4]]))].sort((a, b) => a - b) : [0];
      const swatches = blocks.map((block) => {
        const { color, alpha, hatched } = paintOf(theme, tone, block);
        const area = hatched
          ? `url(${theme.swatches[Mark.FRESH]})`
          : `color-mix(in srgb, ${color} ${alpha * 100}%, transparent)`;
        const filled = parts.some((part) => part[0] === "cell");
        return make("i", { style: filled ? `background: ${area}` : `background: ${color}; height: 2px` });
      });
      return make("span", {}, ...swatches, byCore ? `${text} ${unit} ${blocks.join(", ")}` : text);
    });
  }

  let [keyed, painted] = ["", ""];
  return {
    element,
    draw(step) {
      const sheet = sheetAt(step);
      if (keyed !== theme.name + sheets.indexOf(sheet)) {
        keyed = theme.name + sheets.indexOf(sheet);
        setText(title, `${sheet.title}.`);
        canvas.setAttribute("aria-label", sheet.title);
        keys.replaceChildren(...legend(sheet), excerpt);
      }
      const elsewhere = sheet.start >= 0 && blockOf[sheet.start] !== step.block;
      const passed = step.index >= sheet.passed;
      const whose = elsewhere ? `${unit} ${blockOf[sheet.start]}'s work` : passed ? "an earlier tile" : "";
      const shown = [whose, sheet.excerpt].filter(Boolean).join("; ");
      setText(excerpt, shown && `Showing ${shown}.`);

      const visible = sheet.parts.filter(([, , , , at, until]) => happened(at) && !happened(until));
      const fresh = visible.some((part) => part[4] === step.index) && step.index;
      const changes = new Set(visible.flatMap((part) => [part[4], part[5]]));
      const look = [keyed, measure(canvas).width, step.block, fresh, visible.length, ...changes].join();
      if (look === painted) return;
      painted = look;
      const { pen, width: pixels } = begin(canvas);
      const scale = pixels / width;
      // A cell that changes is several parts in one place, of which only the last can be seen.
      const cells = new Map(visible.filter((part) => part[0] === "cell").map((part) => [part[1].join(), part]));
      const others = visible.filter((part) => part[0] !== "cell");
      const onTop = new Set(cells.values());
      for (const [kind, [x, y, wide, high], tone, content, at] of [
        ...visible.filter((part) => onTop.has(part)),
        ...others,
      ]) {
        const box = { x: x * scale, y, width: wide * scale, height: high };
        PAINTERS[kind](pen, box, content, paintOf(theme, tone, blockOf[at] ?? step.block, at === step.index), theme);
      }
    },
  };
}
