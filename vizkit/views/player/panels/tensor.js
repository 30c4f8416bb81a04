/** @import {Stage, Step} from "../model/types.js" */
import { begin, measure, outline, shifted } from "../draw/canvas.js";
import { paintAccesses, paintCells, paintTicks } from "../draw/cells.js";
import { make, setText } from "../draw/dom.js";
import { Folding } from "../draw/folding.js";
import { describeElement, onHover } from "../draw/readout.js";
import { grouped, ravel, sizeOf, unravel } from "../model/places.js";

const ZOOM_WIDTH = 44;
/** A tensor of so few elements shows its values in the narrowest card. */
const ALWAYS_READABLE = 4;

/** One GM tensor: all of it at once, or zoomed in to its elements. */
export class TensorCard {
  /** @param {Stage} stage @param {number} id @param {(text: string) => void} showReadout */
  constructor(stage, id, showReadout) {
    this.stage = stage;
    this.id = id;
    this.tensor = stage.scene.tensors[id];
    this.dtype = stage.scene.dtypes[this.tensor.dtype];
    const { name, shape } = this.tensor;
    /** The element that the zoomed view is placed around, or null for the overview. @type {number | null} */
    this.around = null;
    this.lastTouched = 0;
    this.lastStep = -1;
    this.painted = "";
    this.canvas = make("canvas", { role: "img", "aria-label": `Tensor ${name}` });
    this.folding = this.fold(100, 100);
    this.zoom = make("button", { type: "button", "aria-label": `Zoom ${name}` });
    this.zoom.onclick = () => this.look(this.around === null ? this.lastTouched : null);
    this.outside = make("span", { class: "fault" });
    const type = make("span", { class: "detail" }, `${shape.join("×")} ${this.dtype.name}`);
    const heading = make("figcaption", { title: `${name}: ${type.textContent}` }, make("b", {}, name), type, this.zoom);
    this.element = make("figure", {}, heading, this.canvas, this.outside);
    this.listen(showReadout);
  }

  /** @param {number} width @param {number} height */
  fold(width, height, around = this.around) {
    return new Folding(this.tensor.shape, { x: 0, y: 0, width: width - 2, height: height - 2 }, { around });
  }

  /** The width that the name and type need, with the zoom button if it may show. */
  captionWidth() {
    const parts = [...this.element.querySelectorAll("b, .detail")];
    const button = sizeOf(this.tensor.shape) > ALWAYS_READABLE ? ZOOM_WIDTH : 0;
    return parts.reduce((sum, part) => sum + part.scrollWidth + 5, button);
  }

  /** @param {number | null} around */
  look(around) {
    this.around = around;
    this.stage.redraw();
  }

  /** @param {number} flat */
  describe(flat) {
    const { name, shape, dtype } = this.tensor;
    const place = `${name}[${unravel(flat, shape).join(", ")}]`;
    return describeElement(this.stage, place, this.id, flat * this.dtype.size, dtype);
  }

  /** The selected element, if it is in this tensor. */
  get selected() {
    const { selection } = this.stage.cursor;
    return selection && selection.tensor === this.tensor.name ? ravel(selection.index, this.tensor.shape) : null;
  }

  /** @param {(text: string) => void} showReadout */
  listen(showReadout) {
    const { canvas, tensor, stage } = this;
    const under = (/** @type {number} */ x, /** @type {number} */ y) => {
      const flat = this.folding.elementAt(x, y);
      return flat === null ? "" : this.describe(flat);
    };
    onHover(canvas, under, showReadout);
    canvas.onclick = (event) => {
      const flat = this.folding.elementAt(event.offsetX, event.offsetY);
      if (flat !== null && !this.folding.readable) this.look(flat);
      stage.cursor.update({
        selection: flat === null ? null : { tensor: tensor.name, index: unravel(flat, tensor.shape) },
      });
      // At the end of its path, UB shows the core and the tile that it went through.
      const last = stage.highlights.path?.stops.at(-1);
      if (last) stage.cursor.seek(last.step);
    };
    canvas.onwheel = (event) => {
      if (this.around === null) return;
      event.preventDefault();
      const { columns, rows, panes } = this.folding;
      const [pane] = panes;
      const clamp = (/** @type {number} */ at, /** @type {number} */ total) => Math.max(0, Math.min(total - 1, at));
      const row = clamp(pane.row + Math.floor(pane.rows / 3) + 2 * Math.sign(event.deltaY), rows);
      const column = clamp(pane.column + Math.floor(pane.columns / 3) + 2 * Math.sign(event.deltaX), columns);
      this.look(row * columns + column);
    };
  }

  /** @param {number} start @param {number} end bytes */
  boxes(start, end) {
    return this.folding.boxes(Math.floor(start / this.dtype.size), Math.ceil(end / this.dtype.size));
  }

  /** @param {number} start @param {number} end */
  locate(start, end) {
    return shifted(this.boxes(start, end), this.canvas.getBoundingClientRect());
  }

  /** @param {Step} step */
  draw(step) {
    const { scene, state, cursor, theme, highlights } = this.stage;
    const ranges = step.accesses.filter(({ memory }) => memory === this.id).flatMap((access) => scene.ranges(access));
    if (ranges.length && step.index !== this.lastStep) {
      this.lastTouched = Math.max(
        0,
        Math.min(sizeOf(this.tensor.shape) - 1, Math.floor(ranges[0][0] / this.dtype.size)),
      );
      const pinned = this.selected !== null && !cursor.direction;
      if (this.around !== null && !pinned && !this.folding.boxes(this.lastTouched, this.lastTouched + 1).length) {
        this.around = this.lastTouched;
      }
    }
    this.lastStep = step.index;
    const memory = state.after(this.id, cursor.shown);
    const size = measure(this.canvas);
    const touched = ranges.length ? step.index : -1;
    const picture = [
      memory.applied,
      highlights.version,
      touched,
      this.around,
      this.selected,
      theme.name,
      size.width,
      size.height,
    ].join();
    if (picture === this.painted) return;
    this.painted = picture;

    const { pen, width, height } = begin(this.canvas);
    this.folding = this.fold(width, height);
    const leftOut = state.leftOut[this.id];
    paintCells(pen, theme, this.folding, { memory, address: 0, dtype: this.dtype, dtypes: scene.dtypes, leftOut });
    paintTicks(pen, theme, this.folding);
    paintAccesses(pen, this.stage, step, this.id, (start, end) => this.boxes(start, end));
    highlights.paint(pen, theme, this.id, cursor.shown, (start, end) => this.boxes(start, end));
    if (this.selected !== null) outline(pen, this.folding.boxes(this.selected, this.selected + 1), theme.colors.ink, 3);
    this.zoom.hidden = this.around === null && this.folding.readable;
    this.zoom.ariaPressed = String(this.around !== null);
    setText(this.zoom, "Zoom");
    const inside = (/** @type {number} */ at) => Math.max(0, Math.min(this.tensor.bytes, at));
    const outside = ranges.reduce((sum, [start, end]) => sum + end - start - (inside(end) - inside(start)), 0);
    setText(this.outside, outside ? `+ ${grouped(outside)} B out of bounds` : "");
  }
}
