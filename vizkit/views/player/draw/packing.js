// Packs items into a box in reading order, by cutting it again and again into two parts, side by side or stacked.
/** @import {Box} from "../model/types.js" */
/** @import {Size} from "./folding.js" */

const GAP = { width: 10, height: 2 };
/** A longer run of items is only ever halved, which keeps the search short. */
const SEARCHED = 8;

/** @typedef {"width" | "height"} Side */
/**
 * @template Item
 * @typedef {Size & {growth: number} & ({item: Item} | {along: Side, parts: Packing<Item>[]})} Packing
 *   `growth` is how much of any spare room it should get
 */

/** Those that fit, without any that another beats in both width and height. @template {Size} T @param {T[]} options @param {Size} box */
function smallest(options, box) {
  const fitting = options.filter(({ width, height }) => width <= box.width && height <= box.height);
  /** @type {T[]} */
  const kept = [];
  for (const option of fitting.sort((a, b) => a.width - b.width || a.height - b.height)) {
    if (option.height < (kept.at(-1)?.height ?? Infinity)) kept.push(option);
  }
  return kept;
}

/** @template Item @param {Packing<Item>} first @param {Packing<Item>} second @param {Side} along @returns {Packing<Item>} */
function join(first, second, along) {
  const length = (/** @type {Side} */ side) =>
    side === along ? first[side] + GAP[side] + second[side] : Math.max(first[side], second[side]);
  const growth = first.growth + second.growth;
  return { width: length("width"), height: length("height"), growth, along, parts: [first, second] };
}

/**
 * The packing that fits with the most room to spare, if any fits.
 * @template Item @param {Packing<Item>[][]} choices the sizes that each item can take @param {Size} box
 * @returns {Packing<Item> | undefined}
 */
export function pack(choices, box) {
  /** @type {Map<number, Packing<Item>[]>} */
  const known = new Map();
  /** @param {number} start @param {number} end @returns {Packing<Item>[]} */
  function packings(start, end) {
    const key = start * choices.length + end;
    let found = known.get(key);
    if (found) return found;
    const options = end - start === 1 ? [...choices[start]] : [];
    for (let middle = start + 1; middle < end; middle++) {
      if (end - start > SEARCHED && Math.abs(2 * middle - start - end) > 1) continue;
      for (const first of packings(start, middle)) {
        for (const second of packings(middle, end)) {
          options.push(join(first, second, "width"), join(first, second, "height"));
        }
      }
    }
    found = smallest(options, box);
    known.set(key, found);
    return found;
  }
  const fullness = (/** @type {Size} */ { width, height }) => Math.max(width / box.width, height / box.height);
  return packings(0, choices.length).sort((a, b) => fullness(a) - fullness(b))[0];
}

/** Each item's box, with the spare room shared out. @template Item @param {Packing<Item>} packing @param {Box} box @returns {{item: Item, box: Box}[]} */
export function spread(packing, box) {
  if ("item" in packing) return [{ item: packing.item, box }];
  const { along, parts, growth } = packing;
  const [first, second] = parts;
  const length = first[along] + Math.floor(((box[along] - packing[along]) * first.growth) / growth);
  const start = along === "width" ? "x" : "y";
  const taken = length + GAP[along];
  const rest = { ...box, [start]: box[start] + taken, [along]: box[along] - taken };
  return [...spread(first, { ...box, [along]: length }), ...spread(second, rest)];
}
