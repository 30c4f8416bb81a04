/** @import {Panel, Stage} from "../model/types.js" */
import { make, section, setText } from "../draw/dom.js";

/** Lines on each side of the current one. vizkit.views.scene.sources carries as many. */
const CONTEXT = 4;

/** The kernel's line that issued the current instruction. @param {Stage} stage @returns {Panel} */
export function source({ scene, theme }) {
  const { files, sites } = scene.header.sources;
  const where = make("span", { class: "detail" });
  const listing = make("div", { class: "listing" });
  let drawn = -1;
  return {
    element: section("source", "Source", [where], listing),
    draw(step) {
      listing.style.setProperty("--pipe", theme.pipe(step.form.pipe));
      if (step.site === drawn) return;
      drawn = step.site;
      const [file, current] = sites[step.site];
      const { name, lines } = files[file];
      setText(where, `${name}:${current}`);
      const numbers = Array.from({ length: 2 * CONTEXT + 1 }, (_, at) => current - CONTEXT + at).filter(
        (at) => at in lines,
      );
      const indent = Math.min(...numbers.map((at) => lines[at].search(/\S/)).filter((column) => column >= 0));
      const rows = numbers.map((at) =>
        make(
          "div",
          at === current ? { class: "current" } : {},
          make("i", {}, `${at}`),
          make(
            "code",
            { title: lines[at], style: `padding-left: ${lines[at].search(/\S|$/) - indent}ch` },
            lines[at].trim(),
          ),
        ),
      );
      listing.replaceChildren(...(rows.length ? rows : ["The trace does not hold this file's text."]));
    },
  };
}
