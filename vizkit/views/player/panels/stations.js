/** @import {Stage, Stations, Step} from "../model/types.js" */
import { arrowHead, fill, label, outline, SANS } from "../draw/canvas.js";

const GAP = 14;
const HEIGHT = 66;

/**
 * An instruction that moves no data, as a row of stops: the life of a queue's slot, or the pipes that a flag orders.
 * @param {CanvasRenderingContext2D} pen @param {Stage} stage @param {Step} step @param {Stations} stations
 * @param {number} width @param {number} height
 */
export function paintStations(pen, { theme }, step, { stops, lit }, width, height) {
  const { ink, muted, line } = theme.colors;
  const each = (width - 2 - GAP * (stops.length - 1)) / stops.length;
  const y = Math.max(40, (height - HEIGHT) / 2 + 10);
  const centre = (/** @type {number} */ stop) => 1 + stop * (each + GAP) + each / 2;
  stops.forEach(({ name, note }, stop) => {
    const box = { x: centre(stop) - each / 2, y, width: each, height: HEIGHT };
    const color = theme.pipe(name) ?? theme.core(step.block);
    const on = lit.includes(stop);
    const arrived = on && (lit.length !== 2 || stop === lit[1]);
    fill(pen, box, on ? color : line, arrived ? 0.3 : 0.12);
    outline(pen, [box], on ? color : line, arrived ? 2 : 1);
    const style = /** @type {const} */ ({ align: "center", room: each - 6 });
    label(pen, name, centre(stop), y + 24, { ...style, color: on ? ink : muted, font: `600 13px ${SANS}` });
    label(pen, note, centre(stop), y + 44, { ...style, color: on ? ink : muted, font: `10.5px ${SANS}` });
  });
  if (lit.length !== 2) return;
  const [from, to] = lit.map(centre);
  pen.beginPath();
  pen.moveTo(from, y);
  pen.bezierCurveTo(from, y - 40, to, y - 40, to, y - 8);
  pen.strokeStyle = ink;
  pen.lineWidth = 1.5;
  pen.stroke();
  arrowHead(pen, to, y - 1, Math.PI / 2, ink);
}
