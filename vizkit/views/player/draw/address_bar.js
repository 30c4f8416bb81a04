/** @import {Box, Stage} from "../model/types.js" */
/** @import {LocalMemory} from "../model/local_memory.js" */
import { Mark, PAGE_BYTES } from "../model/memory.js";
import { fill, outline } from "./canvas.js";
import { summarise } from "./overview.js";

/**
 * A block's local memory from address 0 to `span`, to scale. Free bytes are left blank.
 * @param {CanvasRenderingContext2D} pen @param {Stage} stage @param {number} block
 * @param {LocalMemory} local @param {Box} box @param {number} span
 */
export function paintAddressBar(pen, { state, cursor, theme }, block, local, box, span) {
  const memory = state.after(local.id, cursor.shown);
  const { slots, reserved } = local;
  const width = Math.floor(box.width);
  const window = { address: 0, itemBytes: 1, size: span, pitch: span, row: 0, rows: 1, column: 0, columns: span };
  const spots = Math.max(1, Math.min(width, span));
  const { addresses } = summarise(memory, window, spots, 1);
  const FREE = -1;
  let [runMark, runStart] = [FREE, 0];
  for (let x = 0; x <= width; x++) {
    const address = addresses[Math.floor((x * spots) / width)];
    let mark = x < width ? memory.pageAt(address).mark[address % PAGE_BYTES] : FREE;
    if (mark === Mark.FRESH && address >= reserved) mark = FREE;
    if (mark === runMark) continue;
    const run = { ...box, x: box.x + runStart, width: x - runStart };
    if (runMark === Mark.DEFINED) fill(pen, run, theme.core(block), 0.8);
    else if (runMark !== FREE) fill(pen, run, theme.patterns[runMark]);
    [runMark, runStart] = [mark, x];
  }
  for (const slot of slots) {
    const end = ((slot.address + slot.bytes) / span) * width;
    if ((slot.bytes / span) * width >= 4 && end < width) {
      fill(pen, { ...box, x: Math.round(box.x + end), width: 1 }, theme.colors.muted, 0.7);
    }
  }
  outline(pen, [box], theme.colors.line);
}

/** The part of a bar that some bytes cover. @param {Box} bar @param {number} span @param {number} start @param {number} end @returns {Box} */
export function onBar(bar, span, start, end) {
  const [left, right] = [start, end].map((at) => Math.max(0, Math.min(1, at / span)) * bar.width);
  return { ...bar, x: bar.x + left, width: right - left };
}
