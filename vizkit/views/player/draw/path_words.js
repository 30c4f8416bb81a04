// A path in words, for the Path tab and for the line under the operator's picture.
/** @import {Path} from "../model/lineage.js" */
/** @import {Stage} from "../model/types.js" */
import { DATA, rangesOf, STEERS } from "../model/lineage.js";
import { grouped, sizeOf, unravel } from "../model/places.js";
import { bounding, slices } from "../model/slices.js";
import { describeCell, readCell } from "../model/values.js";
import { make } from "./dom.js";

const MOST_VALUES = 4;
const MOST_RANGES = 16;

/**
 * Name the elements in some byte ranges. If they are few, their values after a step follow.
 * @param {Stage} stage @param {number} memory @param {[number, number][]} ranges @param {number} step
 * @param {{name: string, dtype: number, address?: number, shape?: number[]}} holder
 */
export function nameElements({ scene, state }, memory, ranges, step, { name, dtype, address = 0, shape }) {
  const type = scene.dtypes[dtype];
  /** @type {number[]} */
  const flats = [];
  for (const [start, end] of ranges) {
    for (let flat = Math.floor((start - address) / type.size); address + flat * type.size < end; flat++) {
      if (flat !== flats.at(-1)) flats.push(flat);
    }
  }
  if (!flats.length) return "";
  const inside = shape && flats[0] >= 0 && flats[flats.length - 1] < sizeOf(shape);
  const indices = flats.map((flat) => (inside ? unravel(flat, shape) : [flat]));
  const holder = shape && shape.length > 1 && !inside ? `${name}.flat` : name;
  const subscripts = slices(indices);
  if (subscripts.length > MOST_RANGES) {
    return `${grouped(flats.length)} scattered elements of ${holder}[${bounding(indices)}]`;
  }
  const names = subscripts.map((subscript) => `${holder}[${subscript}]`);
  if (flats.length > MOST_VALUES) return names.join(", ");
  const contents = state.after(memory, step);
  const values = flats.map((flat) => describeCell(readCell(contents, address + flat * type.size, type), type));
  if (names.length === 1) return `${names[0]} = ${values.join(", ")}`;
  return indices.map((index, at) => `${holder}[${index.join(", ")}] = ${values[at]}`).join(", ");
}

/** Where a path ends, and what it could not follow, a paragraph each. @param {Stage} stage @param {Path} path */
export function verdict(stage, { stops, ends, gaps, forward }) {
  const { scene } = stage;
  const written = new Set(
    stops.filter((stop) => scene.step(stop.step).accesses[0].operand.writes).map((s) => s.memory),
  );
  const list = (/** @type {number} */ role) =>
    scene.tensors
      .map((tensor, memory) => {
        const ranges = forward && !written.has(memory) ? [] : rangesOf(ends[memory], role);
        return nameElements(stage, memory, ranges, forward ? scene.length : -1, tensor);
      })
      .filter(Boolean)
      .join("; ");
  const [data, steering] = [list(DATA), list(STEERS)];
  const line = (/** @type {string} */ kind, /** @type {string} */ lead, text = "") =>
    make("p", { class: kind }, make("b", {}, lead), " ", make("code", {}, text));
  const lines = [];
  if (!stops.length) lines.push(line("", forward ? "No step shown here reads it." : "No step shown here writes it."));
  else if (data) lines.push(line("path", forward ? "Reaches" : "Made from", data));
  else if (!scene.header.summary.contents)
    lines.push(line("path", forward ? "Its value reaches no output." : "No input's value reaches it."));
  if (steering) lines.push(line("steer", forward ? "Steers" : "Steered by", steering));
  const unwritten = ends.flatMap((bytes, memory) =>
    memory >= scene.tensors.length && bytes.size ? scene.space(memory) : [],
  );
  if (!forward && unwritten.length) {
    const spaces = [...new Set(unwritten)].join(" and ");
    lines.push(line("fault", `The path also reads ${spaces} bytes that nothing had written.`));
  }
  if (gaps.length || !scene.header.summary.complete) {
    lines.push(line("", "This view leaves out some steps or lanes, so there may be more. Ask", "trace.why"));
  }
  return lines;
}
