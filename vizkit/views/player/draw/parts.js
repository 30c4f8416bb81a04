/** @import {Box} from "../model/types.js" */
/** @import {Theme} from "./theme.js" */
import { Mark } from "../model/memory.js";
import { arrowHead, CHAR, fill, label, MONO, outline, SANS } from "./canvas.js";

/**
 * @typedef {object} Paint
 * @property {string} color
 * @property {number} alpha of a filled area
 * @property {boolean} hatched
 * @property {boolean} fresh whether the part came with the current step
 *
 * @typedef {(pen: CanvasRenderingContext2D, box: Box, content: any, paint: Paint, theme: Theme) => void} Painter
 */

/** @param {Theme} theme @param {string} tone @param {number} block @returns {Paint} */
export function paintOf(theme, tone, block, fresh = false) {
  const { colors } = theme;
  /** @type {Record<string, [string, number]>} */
  const tones = {
    blank: [colors.muted, 0.09],
    unused: [colors.muted, 0.09],
    input: [colors.input, 0.28],
    core: [theme.core(block), 0.68],
    soft: [theme.core(block), 0.3],
    marked: [colors.padding, 0.5],
    fault: [colors.danger, 0.45],
    ink: [colors.ink, 1],
  };
  const [color, alpha] = tones[tone] ?? [theme.pipe(tone), 0.6];
  return { color, alpha, hatched: tone === "unused", fresh };
}

/** A number to as many digits as fit. @param {number | string} content @param {number} room in characters @param {number} digits at most, of a fraction */
function fitted(content, room, digits) {
  if (typeof content === "string" || (Number.isInteger(content) && Math.abs(content) < 1e6)) {
    return `${content}`.length <= room ? `${content}` : "…";
  }
  const whole = Math.abs(content) >= 100 && Math.abs(content) < 1e6 ? [`${Math.round(content)}`] : [];
  // 0.998 is shown as 1.0, to tell it from an exact 1.
  const rounded = [digits, 2].map((each) => Number(content.toPrecision(each)));
  const texts = [
    ...whole,
    ...rounded.map((each) => (Number.isInteger(each) && Math.abs(each) < 10 ? each.toFixed(1) : `${each}`)),
  ];
  if (Math.abs(content) < 10) texts.push(content.toFixed(2));
  const bare = texts.flatMap((text) => [text, text.replace(/^(-?)0\./, "$1.")]);
  return (
    bare.find((text) => text.length <= room && (Number(text) !== 0 || content === 0)) ??
    (Math.abs(content) < 0.005 ? "≈0" : "…")
  );
}

/** How each kind of part is drawn. @type {Record<string, Painter>} */
export const PAINTERS = {
  cell(pen, { x, y, width, height }, content, paint, theme) {
    const inner = { x: x + 0.5, y: y + 0.5, width: width - 1, height: height - 1 };
    fill(pen, inner, theme.colors.card);
    fill(pen, inner, paint.color, paint.alpha);
    if (paint.hatched) fill(pen, inner, theme.patterns[Mark.FRESH]);
    if (content === "" || height < 8) return;
    const room = (/** @type {number} */ size) => (width - (width < 30 ? 2 : 5)) / ((CHAR * size) / 10);
    const usual = Math.min(height - 1.5, width < 26 ? 9.5 : width < 48 ? 11 : 13);
    const digits = width < 38 ? 2 : 3;
    // Cells of one size share a type size, unless a value would be lost.
    const size = [usual, 9.5, 8.5, 7.5].find((each) => each <= usual && fitted(content, room(each), digits) !== "…");
    const text = size ? fitted(content, room(size), digits) : "…";
    const color = paint.alpha < 0.1 ? theme.colors.muted : theme.colors.ink;
    label(pen, text, x + width / 2, y + height / 2 + 0.5, {
      color,
      font: `${size ?? usual}px ${MONO}`,
      align: "center",
    });
  },
  outline(pen, box, _content, paint) {
    outline(pen, [box], paint.color, paint.alpha < 0.1 || !box.width ? 0.8 : 2);
  },
  arrow(pen, { x, y, width, height }, _content, paint) {
    pen.strokeStyle = paint.color;
    pen.lineWidth = paint.fresh ? 2.2 : 1.2;
    const bend = height / 2;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.bezierCurveTo(x, y + bend, x + width, y + height - bend * 1.3, x + width, y + height);
    pen.stroke();
    arrowHead(pen, x + width, y + height, bend ? Math.PI / 2 : 0, paint.color, paint.fresh ? 8 : 7);
  },
  dial(pen, box, [right, up], paint, theme) {
    const [x, y, radius] = [box.x + box.width / 2, box.y + box.height / 2, Math.min(box.width, box.height) / 2 - 3];
    const face = paint.alpha < 0.1;
    const color = face ? theme.colors.line : paint.color;
    pen.strokeStyle = color;
    pen.lineWidth = face ? 1 : paint.alpha === 1 ? 1.2 : 2.6;
    pen.beginPath();
    if (face) pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.moveTo(x, y);
    pen.lineTo(x + right * (radius - 4), y - up * (radius - 4));
    pen.stroke();
    if (right || up) arrowHead(pen, x + right * radius, y - up * radius, Math.atan2(-up, right), color, 9);
  },
  note(pen, { x, y, width, height }, [text, align], _paint, theme) {
    const [size, color] = height < 13.5 ? [10.5, theme.colors.muted] : [11.5, theme.colors.ink];
    const anchor = x + (align === "right" ? width : width / 2);
    // In a narrow player, smaller type is better than a cut sentence.
    pen.font = `${size}px ${SANS}`;
    const fitting = Math.max(8.5, Math.min(size, Math.floor((2 * size * width) / pen.measureText(text).width) / 2));
    label(pen, text, anchor, Math.max(y + height / 2, size * 0.6), {
      color,
      font: `${fitting}px ${SANS}`,
      align,
      room: width,
    });
  },
};
