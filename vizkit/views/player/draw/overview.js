// When several elements share a spot of the picture, which one the spot shows.
/** @import {Memory, Run} from "../model/memory.js" */
/** @import {LeftOut} from "../model/left_out.js" */
import { Mark } from "../model/memory.js";

/**
 * @typedef {object} Window some rows and columns of an array in a memory
 * @property {number} address of element 0
 * @property {number} itemBytes
 * @property {number} size elements in the array
 * @property {number} pitch elements in a whole row
 * @property {number} row the first in view
 * @property {number} rows
 * @property {number} column the first in view
 * @property {number} columns
 */

/** Faults outrank data, data padding, and all of them what was only read. @param {Run} run */
function rankOf({ mark, written, read }) {
  if (mark === Mark.OUTSIDE) return 6;
  if (mark === Mark.UNDEFINED) return 5;
  if (mark === Mark.PADDING) return 3;
  if (mark === Mark.FRESH) return 0;
  return written ? 4 : read ? 2 : 1;
}

/** Where each of `spots` even shares of a length begins. @param {number} length @param {number} spots */
function edges(length, spots) {
  const starts = new Float64Array(spots);
  for (let spot = 0; spot < spots; spot++) starts[spot] = Math.floor((spot * length) / spots);
  return starts;
}

/**
 * For each spot of a grid laid over a window: the address of its most telling element, and whether any of its
 * elements was never written. The cost follows the spots and the runs, not the elements.
 * @param {Pick<Memory, "runs">} memory @param {Window} window @param {number} across @param {number} down
 */
export function summarise(memory, { address, itemBytes, size, pitch, row, rows, column, columns }, across, down) {
  const [lefts, tops] = [edges(columns, across), edges(rows, down)];
  const addresses = new Float64Array(across * down);
  const ranks = new Int8Array(across * down).fill(-1);
  const gaps = new Uint8Array(across * down);
  const origin = address + (row * pitch + column) * itemBytes;

  /** Rows and columns are counted from the window's corner. @param {Run} run @param {number} top @param {number} bottom @param {number} left @param {number} right */
  function cover(run, top, bottom, left, right) {
    if (left >= right) return;
    const rank = rankOf(run);
    const [firstX, endX] = [Math.ceil(((left + 1) * across) / columns) - 1, Math.ceil((right * across) / columns)];
    const endY = Math.ceil((bottom * down) / rows);
    for (let y = Math.ceil(((top + 1) * down) / rows) - 1; y < endY; y++) {
      const rowStart = origin + Math.max(top, tops[y]) * pitch * itemBytes;
      if (run.mark === Mark.FRESH) gaps.fill(1, y * across + firstX, y * across + endX);
      for (let x = firstX, spot = y * across + x; x < endX; x++, spot++) {
        if (rank <= ranks[spot]) continue;
        ranks[spot] = rank;
        addresses[spot] = Math.max(run.start, rowStart + Math.max(left, lefts[x]) * itemBytes);
      }
    }
  }

  const [first, last] = [row * pitch, Math.min(size, (row + rows) * pitch)];
  for (const run of memory.runs(address + first * itemBytes, address + last * itemBytes)) {
    const end = Math.ceil((run.end - address) / itemBytes);
    for (let at = Math.floor((run.start - address) / itemBytes); at < end; ) {
      const [top, left] = [Math.floor(at / pitch) - row, at % pitch];
      const wide = Math.min(pitch - left, end - at);
      const high = wide === pitch ? Math.floor((end - at) / pitch) : 1;
      cover(run, top, top + high, Math.max(0, left - column), Math.min(columns, left + wide - column));
      at += high * wide;
    }
  }
  return { addresses, gaps, filled: (/** @type {number} */ spot) => ranks[spot] >= 0 };
}

/** @type {WeakMap<LeftOut, Map<string, {owners: Uint16Array, gaps: Uint8Array}>>} */
const remembered = new WeakMap();
const MOST_REMEMBERED = 32;

/**
 * For each spot, a block that touches it in steps that are left out, or NOBODY, and whether those steps miss part of it.
 * This never changes as the cursor moves.
 * @param {LeftOut} leftOut @param {Window} window @param {number} across @param {number} down
 */
export function absentees(leftOut, window, across, down) {
  const known = remembered.get(leftOut) ?? new Map();
  remembered.set(leftOut, known);
  const key = JSON.stringify([window, across, down]);
  if (!known.has(key)) {
    if (known.size >= MOST_REMEMBERED) known.clear();
    const { addresses, gaps } = summarise(leftOut, window, across, down);
    if (leftOut.grain) gaps.fill(1);
    known.set(key, { owners: Uint16Array.from(addresses, (address) => leftOut.ownerAt(address)), gaps });
  }
  return known.get(key);
}
