// Where each element of a tensor goes in a box. Rows are the last axis; tall tensors continue in panes side by side.
/** @import {Box} from "../model/types.js" */
import { sizeOf, unravel } from "../model/places.js";
import { CHAR } from "./canvas.js";

const LARGEST = { width: 76, height: 36 };
export const READABLE = { width: 27, height: 12 };
export const ZOOMED = { width: 40, height: 14 };
export const TICK_HEIGHT = 13;
/** So few elements in a row can be counted at a glance, and need no ticks. */
const COUNTABLE = 4;

/**
 * @typedef {{width: number, height: number}} Size
 * @typedef {{row: number, column: number}} Corner the first row and column that a zoomed view shows
 *
 * @typedef {object} Cut a way to lay a tensor out
 * @property {number} columns elements on a line
 * @property {number} paneRows lines in a pane
 *
 * @typedef {object} Pane a rectangle of rows and columns
 * @property {number} x
 * @property {number} y
 * @property {number} row its first row
 * @property {number} rows
 * @property {number} column its first column
 * @property {number} columns
 */

/** @param {number} at @param {number} most */
export const clamp = (at, most) => Math.max(0, Math.min(most, at));

/** How a shape reads as lines of elements, before it is given a box. */
export class Lines {
  /** @param {number[]} shape */
  constructor(shape) {
    this.shape = shape;
    this.size = sizeOf(shape);
    const long = shape.filter((length) => length > 1);
    /** A tensor with one long axis is wrapped like text. */
    this.wrapped = long.length < 2;
    this.ticked = !this.wrapped || this.size > COUNTABLE;
    /** The axis that runs along a row. */
    this.across = shape.findLastIndex((length) => length > 1);
    this.rowLength = long.at(-1) ?? 1;
    /** The lines between two rules. */
    this.planeRows = long.length > 2 ? long[long.length - 2] : 0;
  }

  /** A line's tick: the index of its leading axes, and of its first element if it is not a whole row. @param {number} line @param {number} columns */
  lineName(line, columns) {
    if (this.wrapped) return String(line * columns);
    const axes = this.across + (columns < this.rowLength ? 1 : 0);
    return unravel(line * columns, this.shape)
      .slice(0, axes)
      .join(",");
  }

  /** The width that ticks take to the left of a pane. @param {number} columns */
  gutterFor(columns) {
    if (!this.ticked) return 3;
    return this.lineName(Math.max(0, Math.ceil(this.size / columns) - 1), columns).length * CHAR + 9;
  }

  /** The height that ticks take above a pane. */
  get top() {
    return this.ticked ? TICK_HEIGHT : 2;
  }

  /** The cuts worth trying in a width. @param {number} width @returns {Cut[]} */
  cuts(width) {
    const options = [];
    if (this.wrapped || !this.size) {
      for (let columns = 1; columns < this.size * 2 || columns === 1; columns *= 2) {
        options.unshift({
          columns: Math.max(1, Math.min(columns, this.size)),
          paneRows: Math.ceil(this.size / columns) || 1,
        });
      }
      return options;
    }
    const columns = this.rowLength;
    const [rows, gutter] = [this.size / columns, this.gutterFor(columns)];
    for (let panes = 1; panes === 1 || (panes <= rows && panes * gutter < width * 0.4); panes++) {
      const unit = this.planeRows && rows / this.planeRows >= panes ? this.planeRows : 1;
      // A small matrix is never cut, because its shape is what it has to show.
      if (panes > 1 && unit === 1 && rows <= Math.max(16, 2 * columns)) break;
      options.push({ columns, paneRows: Math.ceil(rows / unit / panes) * unit });
    }
    return options;
  }

  /** The box that a cut takes, with its ticks. @param {Cut} cut @param {Size} cell @returns {Size} */
  extent({ columns, paneRows }, cell) {
    const panes = Math.max(1, Math.ceil(this.size / columns / paneRows));
    return {
      width: panes * (this.gutterFor(columns) + columns * cell.width),
      height: this.top + paneRows * cell.height,
    };
  }
}

export class Folding extends Lines {
  /**
   * @param {number[]} shape
   * @param {Box} box
   * @param {{ticks?: boolean, largest?: Size, cut?: Cut, corner?: Corner | null}} options
   *   Without `cut`, it takes the one that gives the largest cells. `corner` zooms in there.
   */
  constructor(shape, box, { ticks = true, largest = LARGEST, cut, corner = null } = {}) {
    super(shape);
    const top = ticks ? this.top : 0;
    const fits = (cut ? [cut] : this.cuts(box.width)).map(({ columns, paneRows }) => {
      const gutter = ticks ? this.gutterFor(columns) : 0;
      const panes = Math.ceil(Math.ceil(this.size / columns) / paneRows);
      const width = Math.min(largest.width, (box.width / panes - gutter) / columns);
      const height = Math.min(largest.height, (box.height - top) / paneRows);
      const readable = width >= READABLE.width && height >= READABLE.height;
      const score = readable ? 99 + Math.min(width / 2.2, height) : Math.min(width / 1.2, height);
      return { columns, paneRows, gutter, panes, width, height, score };
    });
    const best = fits.reduce((a, b) => (b.score > a.score ? b : a));
    this.columns = best.columns;
    this.rows = Math.ceil(this.size / this.columns);
    this.cell = { width: Math.max(best.width, 1e-9), height: Math.max(best.height, 1e-9) };
    /** @type {Pane[]} */
    this.panes = Array.from({ length: best.panes }, (_, pane) => ({
      x: box.x + best.gutter + pane * (best.gutter + best.width * best.columns),
      y: box.y + top,
      row: pane * best.paneRows,
      rows: Math.min(best.paneRows, this.rows - pane * best.paneRows),
      column: 0,
      columns: best.columns,
    }));
    /** A zoomed view moves by this many rows, so that it shows whole planes where that wastes little. */
    this.rowStep = 1;
    if (corner && this.size) this.zoom(box, corner, largest);
    if (this.rowsAreSplit) this.planeRows = this.rowLength / this.columns;
  }

  /** Show as many elements as can be read, in several panes if rows are short. @param {Box} box @param {Corner} corner @param {Size} largest */
  zoom(box, corner, largest) {
    const gutter = this.gutterFor(this.wrapped ? 1 : this.columns);
    const [width, height] = [box.width - gutter, box.height - this.top];
    const across = Math.max(1, Math.floor(width / ZOOMED.width));
    if (this.wrapped) this.columns = Math.min(this.size, 2 ** Math.floor(Math.log2(across)));
    this.rows = Math.ceil(this.size / this.columns);
    const columns = width / this.columns >= READABLE.width ? this.columns : Math.min(this.columns, across);
    const down = Math.max(1, Math.min(this.rows, Math.floor(height / ZOOMED.height)));
    this.rowStep = this.planeRows && down % this.planeRows <= down / 4 ? this.planeRows : 1;
    const rows = down - (down % this.rowStep);
    const abreast = Math.max(1, Math.floor(box.width / (gutter + this.columns * ZOOMED.width)));
    const count = Math.min(abreast, Math.ceil(this.rows / rows));
    this.cell = {
      width: Math.min(largest.width, (box.width / count - gutter) / columns),
      height: Math.min(largest.height, height / rows),
    };
    const row = clamp(corner.row, this.rows - count * rows);
    this.panes = Array.from({ length: count }, (_, pane) => ({
      x: box.x + gutter + pane * (gutter + columns * this.cell.width),
      y: box.y + this.top,
      row: row + pane * rows,
      rows: Math.min(rows, this.rows - row - pane * rows),
      column: clamp(corner.column, this.columns - columns),
      columns,
    }));
  }

  /** The rows and columns that the panes show between them. */
  get shown() {
    const [{ row, column, columns }] = this.panes;
    return { row, column, columns, rows: this.panes.reduce((sum, pane) => sum + pane.rows, 0) };
  }

  /** The corner at which a zoomed view shows elements `first` to `last`, or as many as fit. It moves only if it must. @param {number} first @param {number} last @returns {Corner} */
  cornerFor(first, last) {
    const { row, rows, column, columns } = this.shown;
    /** @param {number} from @param {number} to @param {number} start @param {number} length @param {number} step */
    const place = (from, to, start, length, step) => {
      if (from >= start && to < start + length) return start;
      const aligned = from - (from % step);
      const spare = Math.max(0, length - (to - aligned + 1));
      return aligned - step * Math.floor(spare / 3 / step);
    };
    const [top, bottom] = [first, last].map((flat) => Math.floor(flat / this.columns));
    const left = first % this.columns;
    const right = Math.max(left, last % this.columns);
    return { row: place(top, bottom, row, rows, this.rowStep), column: place(left, right, column, columns, 1) };
  }

  /** The place on a zoomed view's edge that is nearest to an element beyond it. @param {number} flat @returns {Box} */
  edgeTowards(flat) {
    const line = Math.floor(flat / this.columns);
    const pane = this.panes.findLast((each) => each.row <= line) ?? this.panes[0];
    const [row, column] = [line - pane.row, (flat % this.columns) - pane.column];
    const { width, height } = this.cell;
    return {
      x: pane.x + clamp(column, pane.columns) * width,
      y: pane.y + clamp(row, pane.rows) * height,
      width: column === clamp(column, pane.columns - 1) ? width : 1,
      height: row === clamp(row, pane.rows - 1) ? height : 1,
    };
  }

  /** Fill the box, however few the elements. @param {Box} box */
  stretch(box) {
    this.cell = { width: box.width / this.columns, height: box.height / this.rows };
  }

  get readable() {
    return this.cell.width >= READABLE.width && this.cell.height >= READABLE.height;
  }

  /** Whether each row continues over several lines. */
  get rowsAreSplit() {
    return !this.wrapped && this.columns < this.rowLength;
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
