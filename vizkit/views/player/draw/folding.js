// Where each element of a tensor goes in a box. Rows are the last axis; tall tensors continue in panes side by side.
/** @import {Box} from "../model/types.js" */
import { sizeOf, unravel } from "../model/places.js";
import { CHAR } from "./canvas.js";

const LARGEST = { width: 76, height: 36 };
const READABLE = { width: 27, height: 12 };
const ZOOMED = { width: 42, height: 19 };
const TICK_HEIGHT = 14;

/**
 * @typedef {object} Pane a rectangle of rows and columns
 * @property {number} x
 * @property {number} y
 * @property {number} row its first row
 * @property {number} rows
 * @property {number} column its first column
 * @property {number} columns
 */

export class Folding {
  /**
   * @param {number[]} shape
   * @param {Box} box
   * @param {{ticks?: boolean, around?: number | null}} options `around` zooms in on that element
   */
  constructor(shape, box, { ticks = true, around = null } = {}) {
    this.shape = shape;
    this.size = sizeOf(shape);
    const long = shape.filter((length) => length > 1);
    /** A tensor with one long axis is wrapped like text. */
    this.wrapped = long.length < 2;
    /** The axis that runs along a row. */
    this.across = shape.findLastIndex((length) => length > 1);
    this.planeRows = long.length > 2 ? long[long.length - 2] : 0;
    /** @type {number} */
    this.columns = long[long.length - 1] ?? 1;
    const top = ticks ? TICK_HEIGHT : 0;
    this.gutter = ticks
      ? this.rowName(this.wrapped ? this.size : this.size / this.columns - 1, 1).length * CHAR + 12
      : 0;

    const fits = this.candidates(box.width).map(({ columns, paneRows }) => {
      const panes = Math.ceil(Math.ceil(this.size / columns) / paneRows);
      const width = Math.min(LARGEST.width, (box.width / panes - this.gutter) / columns);
      const height = Math.min(LARGEST.height, (box.height - top) / paneRows);
      const readable = width >= READABLE.width && height >= READABLE.height;
      return {
        columns,
        paneRows,
        panes,
        width,
        height,
        score: readable ? 99 + Math.min(width / 2.2, height) : Math.min(width / 1.2, height),
      };
    });
    const best = fits.reduce((a, b) => (b.score > a.score ? b : a));
    this.columns = best.columns;
    this.rows = Math.ceil(this.size / this.columns);
    this.cell = { width: Math.max(best.width, 1e-9), height: best.height };
    /** @type {Pane[]} */
    this.panes = Array.from({ length: best.panes }, (_, pane) => ({
      x: box.x + this.gutter + pane * (this.gutter + best.width * best.columns),
      y: box.y + top,
      row: pane * best.paneRows,
      rows: Math.min(best.paneRows, this.rows - pane * best.paneRows),
      column: 0,
      columns: best.columns,
    }));
    if (around !== null) this.zoom(box, around);
  }

  /** @param {number} width */
  candidates(width) {
    const options = [];
    if (this.wrapped) {
      for (let columns = 1; columns < this.size * 2 || columns === 1; columns *= 2) {
        options.unshift({
          columns: Math.max(1, Math.min(columns, this.size)),
          paneRows: Math.ceil(this.size / columns) || 1,
        });
      }
      return options;
    }
    const rows = this.size / this.columns;
    for (let panes = 1; panes === 1 || (panes <= rows && panes * this.gutter < width * 0.4); panes++) {
      const unit = this.planeRows && rows / this.planeRows >= panes ? this.planeRows : 1;
      // A small matrix is never cut, because its shape is what it has to show.
      if (panes > 1 && unit === 1 && rows <= Math.max(16, 2 * this.columns)) break;
      options.push({ columns: this.columns, paneRows: Math.ceil(rows / unit / panes) * unit });
    }
    return options;
  }

  /** @param {Box} box @param {number} around */
  zoom(box, around) {
    const across = Math.max(1, Math.floor((box.width - this.gutter) / ZOOMED.width));
    if (this.wrapped) this.columns = 2 ** Math.floor(Math.log2(across));
    this.rows = Math.ceil(this.size / this.columns);
    const columns = Math.min(this.columns, across);
    const rows = Math.min(this.rows, Math.floor((box.height - TICK_HEIGHT) / ZOOMED.height));
    const start = (/** @type {number} */ at, /** @type {number} */ shown, /** @type {number} */ total) =>
      Math.max(0, Math.min(total - shown, at - Math.floor(shown / 3)));
    this.cell = { width: Math.min(LARGEST.width, (box.width - this.gutter) / columns), height: ZOOMED.height };
    const row = start(Math.floor(around / this.columns), rows, this.rows);
    const column = start(around % this.columns, columns, this.columns);
    this.panes = [{ x: box.x + this.gutter, y: box.y + TICK_HEIGHT, row, rows, column, columns }];
  }

  /** Fill the box, however few the elements. @param {Box} box */
  stretch(box) {
    this.cell = { width: box.width / this.columns, height: box.height / this.rows };
  }

  get readable() {
    return this.cell.width >= READABLE.width && this.cell.height >= READABLE.height;
  }

  /** A row's tick: the index of its leading axes, or for a wrapped tensor its first element. @param {number} row */
  rowName(row, columns = this.columns) {
    return this.wrapped ? String(row * columns) : unravel(row, this.shape.slice(0, this.across)).join(",");
  }

  /** The part of a pane that some rows and columns cover. @param {Pane} pane @returns {Box[]} */
  clip(pane, row = 0, rows = this.rows, column = 0, columns = this.columns) {
    const [top, bottom] = [Math.max(row - pane.row, 0), Math.min(row + rows - pane.row, pane.rows)];
    const [left, right] = [Math.max(column - pane.column, 0), Math.min(column + columns - pane.column, pane.columns)];
    if (top >= bottom || left >= right) return [];
    const { width, height } = this.cell;
    return [
      {
        x: pane.x + left * width,
        y: pane.y + top * height,
        width: (right - left) * width,
        height: (bottom - top) * height,
      },
    ];
  }

  /** The boxes that cover elements [start, end). @param {number} start @param {number} end */
  boxes(start, end) {
    const boxes = [];
    const stop = Math.min(end, this.size);
    for (let at = Math.max(0, start); at < stop; ) {
      const [row, column] = [Math.floor(at / this.columns), at % this.columns];
      const columns = Math.min(this.columns - column, stop - at);
      const rows = columns === this.columns ? Math.floor((stop - at) / columns) : 1;
      for (const pane of this.panes) boxes.push(...this.clip(pane, row, rows, column, columns));
      at += rows * columns;
    }
    return boxes;
  }

  /** @param {number} x @param {number} y */
  elementAt(x, y) {
    for (const pane of this.panes) {
      const [column, row] = [Math.floor((x - pane.x) / this.cell.width), Math.floor((y - pane.y) / this.cell.height)];
      const flat = (pane.row + row) * this.columns + pane.column + column;
      if (column >= 0 && column < pane.columns && row >= 0 && row < pane.rows && flat < this.size) return flat;
    }
    return null;
  }
}
