/** @import {Stage, Step} from "../model/types.js" */
import { arrowHead, CHAR, fill, label, MONO, outline, SANS } from "../draw/canvas.js";
import { Mark } from "../model/memory.js";
import { placeOf } from "../model/places.js";
import { countUpTo } from "../model/scene.js";
import { formatValue, readCell, scalarText } from "../model/values.js";

const ROW = 23;
const LIST_TOP = 64;
const CELL = 56;

/**
 * The element that is hit, among its neighbours in memory, with an arrow to or from the scalar unit.
 * @param {CanvasRenderingContext2D} pen @param {Stage} stage @param {Step} step @param {number} width @param {number} listTop
 */
function paintNeighbours(pen, { scene, state, theme }, step, width, listTop) {
  const { ink, muted, input } = theme.colors;
  const [{ operand, address, slot, memory: id }] = step.accesses;
  const [dtype, memory, base] = [scene.dtypes[operand.dtype], state.after(id, step.index), slot?.address ?? 0];
  const count = Math.floor(width / CELL);
  const element = Math.floor((address - base) / dtype.size);
  const first = Math.floor(element / count) * count;
  const length = (slot ?? scene.tensors[id]).bytes / dtype.size;
  for (let at = first; at < Math.min(first + count, Math.max(length, element + 1)); at++) {
    const box = { x: 1 + ((at - first) * (width - 2)) / count, y: 16, width: (width - 2) / count - 2, height: 24 };
    const middle = box.x + box.width / 2;
    const { mark, value } = readCell(memory, address + (at - element) * dtype.size, dtype);
    if (mark !== Mark.DEFINED) fill(pen, box, theme.patterns[mark]);
    else fill(pen, box, at === element ? theme.core(step.block) : input, at === element ? 0.42 : 0.2);
    label(pen, `${at}`, middle, 8, { color: muted, align: "center" });
    if (value !== null) label(pen, formatValue(value, dtype, 7), middle, 29, { color: ink, align: "center" });
    if (at !== element) continue;
    outline(pen, [box], ink, 1.75, operand.writes ? [] : [4, 2]);
    fill(pen, { x: middle - 1, y: 46, width: 2, height: listTop - 52 }, ink);
    arrowHead(pen, middle, operand.writes ? 42 : listTop - 2, (operand.writes ? -Math.PI : Math.PI) / 2, ink);
  }
}

/**
 * A run of scalar accesses: the current hit among those around it.
 * @param {CanvasRenderingContext2D} pen @param {Stage} stage @param {Step} step @param {number} width @param {number} height
 */
export function paintHits(pen, stage, step, width, height) {
  const { scene, theme } = stage;
  const { ink, muted, line } = theme.colors;
  const [first, end] = [step.event - 1, step.event].map((event) => countUpTo(scene.columns["steps.event"], event));
  const rows = Math.min(end - first, Math.max(1, Math.floor((height - LIST_TOP) / ROW)));
  const listTop = LIST_TOP + Math.max(0, Math.min(30, height - LIST_TOP - rows * ROW));
  paintNeighbours(pen, stage, step, width, listTop);
  const top = Math.max(first, Math.min(end - rows, step.index, step.index - rows + 2));
  for (let row = 0; row < rows; row++) {
    const hit = scene.step(top + row);
    const [access] = hit.accesses;
    const box = { x: 1, y: listTop + row * ROW, width: width - 2, height: ROW - 3 };
    const [current, y] = [hit.index === step.index, box.y + 11];
    fill(pen, box, current ? theme.core(step.block) : line, current ? 0.3 : 0.18);
    if (current) outline(pen, [box], theme.core(step.block));
    const color = hit.index > step.index ? muted : ink;
    const [font, column] = [`12px ${MONO}`, width < 480 ? 124 : 36 * CHAR];
    label(pen, `hit ${scene.columns["steps.hit"][hit.index] + 1} of ${scene.columns["steps.hits"][hit.index]}`, 8, y, {
      color: muted,
      font: `11px ${SANS}`,
      room: 110,
    });
    if (column > 124) label(pen, hit.form.name, 124, y, { color, font: `600 12px ${SANS}` });
    const text = `${placeOf(scene, access)} ${access.operand.writes ? "←" : "→"} ${scalarText(scene, hit)}`;
    label(pen, text, column, y, { color, font, room: width - column - 8 });
  }
}
