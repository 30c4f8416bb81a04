/** @import {Stage, Step} from "../model/types.js" */
import { CHAR, fill, label, MONO, outline, SANS } from "../draw/canvas.js";
import { placeOf } from "../model/places.js";
import { countUpTo } from "../model/scene.js";
import { scalarText } from "../model/values.js";

const ROW = 23;

/**
 * A run of scalar accesses: the current hit among those around it.
 * @param {CanvasRenderingContext2D} pen @param {Stage} stage @param {Step} step @param {number} width @param {number} height
 */
export function paintHits(pen, { scene, theme }, step, width, height) {
  const { ink, muted, line } = theme.colors;
  const [first, end] = [step.event - 1, step.event].map((event) => countUpTo(scene.columns["steps.event"], event));
  const rows = Math.min(end - first, Math.floor(height / ROW));
  const top = Math.max(first, Math.min(end - rows, step.index - rows + 3));
  for (let row = 0; row < rows; row++) {
    const hit = scene.step(top + row);
    const [access] = hit.accesses;
    const box = { x: 1, y: row * ROW + 1, width: width - 2, height: ROW - 3 };
    const [current, y] = [hit.index === step.index, box.y + 11];
    fill(pen, box, current ? theme.core(step.block) : line, current ? 0.3 : 0.18);
    if (current) outline(pen, [box], theme.core(step.block));
    const color = hit.index > step.index ? muted : ink;
    const [font, column] = [`12px ${MONO}`, 36 * CHAR];
    label(pen, `hit ${hit.index - first + 1} of ${end - first}`, 8, y, {
      color: muted,
      font: `11px ${SANS}`,
      room: 110,
    });
    label(pen, hit.form.name, 124, y, { color, font: `600 12px ${SANS}` });
    const text = `${placeOf(scene, access)} ${access.operand.writes ? "←" : "→"} ${scalarText(scene, hit)}`;
    label(pen, text, column, y, { color, font, room: width - column - 8 });
  }
}
