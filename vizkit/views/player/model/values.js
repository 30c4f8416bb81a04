/** @import {Dtype} from "./types.js" */
import { Mark, PAGE_BYTES } from "./memory.js";

const scratch = new DataView(new ArrayBuffer(8));

/** @param {number} bits */
function half(bits) {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return exponent ? (sign * (1024 + fraction) * (1 << exponent)) / 2 ** 25 : sign * fraction * 2 ** -24;
}

/** @param {DataView} view @param {number} at @param {Dtype} dtype @returns {number | bigint} */
export function decode(view, at, { encoding, size, table }) {
  if (table) return Number(table[view.getUint8(at)]);
  if (encoding === "bfloat") {
    scratch.setUint32(0, view.getUint16(at, true) << 16);
    return scratch.getFloat32(0);
  }
  if (encoding === "float") {
    if (size === 2) return half(view.getUint16(at, true));
    return size === 4 ? view.getFloat32(at, true) : view.getFloat64(at, true);
  }
  const signed = encoding === "int";
  if (size === 1) return signed ? view.getInt8(at) : view.getUint8(at);
  if (size === 2) return signed ? view.getInt16(at, true) : view.getUint16(at, true);
  if (size === 4) return signed ? view.getInt32(at, true) : view.getUint32(at, true);
  return signed ? view.getBigInt64(at, true) : view.getBigUint64(at, true);
}

/**
 * @typedef {object} Cell one element
 * @property {number} mark
 * @property {number | bigint | null} value null if undefined, or not carried by the scene
 * @property {number} writer
 * @property {number} reader
 */

/** @param {import("./memory.js").Memory} memory @param {number} address @param {Dtype} dtype @returns {Cell} */
export function readCell(memory, address, dtype) {
  const offsetOf = (/** @type {number} */ byte) => (address + byte) & (PAGE_BYTES - 1);
  const bytes = new Uint8Array(dtype.size);
  let [mark, known] = [Mark.DEFINED, true];
  // Byte by byte, since a faulty kernel's element may be misaligned or half written.
  for (let byte = 0; byte < dtype.size; byte++) {
    const page = memory.pageAt(address + byte);
    bytes[byte] = page.bytes[offsetOf(byte)];
    known &&= page.dtype[offsetOf(byte)] > 0;
    if (mark === Mark.DEFINED) mark = page.mark[offsetOf(byte)];
  }
  const { writer, reader } = memory.pageAt(address);
  const value = known ? decode(new DataView(bytes.buffer), 0, dtype) : null;
  return { mark, value, writer: writer[offsetOf(0)], reader: reader[offsetOf(0)] };
}

/** A value in at most `room` characters, or "" if it cannot be. @param {number | bigint} value @param {Dtype} dtype @param {number} room */
export function formatValue(value, dtype, room = 20) {
  if (dtype.encoding === "bytes") return room < 4 ? "" : `0x${value.toString(16).padStart(2, "0")}`;
  const exact = String(value).replace("Infinity", "∞");
  if (dtype.encoding.endsWith("int") || !Number.isFinite(value)) return exact.length <= room ? exact : "…";
  if (Number.isInteger(value) && exact.length <= room) return exact;
  for (let digits = Math.min(room, dtype.size > 2 && room > 12 ? 7 : 4); digits > 0; digits--) {
    const rounded = Number(Number(value).toPrecision(digits));
    const plain = String(rounded);
    const bare = plain.replace(/^(-?)0\./, "$1.");
    const short = room > 4 ? plain : bare;
    const spellings = [short, digits === 1 ? bare : short, rounded.toExponential().replace("+", "")];
    const fitting = spellings.find((text) => text.length <= room);
    if (fitting) return fitting;
  }
  return Math.abs(Number(value)) < 1 ? "≈0" : "…";
}

export const MARK_NAMES = ["never written", "data", "padding", "undefined", "out of bounds"];

/** A cell in words. @param {Cell} cell @param {Dtype} dtype */
export function describeCell({ mark, value }, dtype) {
  if (value === null) return mark === Mark.DEFINED ? "a value that this view leaves out" : MARK_NAMES[mark];
  return formatValue(value, dtype) + (mark === Mark.DEFINED ? "" : ` (${MARK_NAMES[mark]})`);
}

/** A step's scalar operand, or what its hit read or wrote. @param {import("./scene.js").Scene} scene @param {import("./types.js").Step} step */
export function scalarText(scene, { form, index }) {
  if (form.scalar === null) return "undefined";
  const dtype = scene.dtypes[form.scalar];
  return formatValue(decode(new DataView(scene.blobs["steps.scalars"].buffer), 8 * index, dtype), dtype);
}
