// The current instruction lane by lane: a row for each operand, sources above results.
/** @import {Access, Box, Stage, Step} from "../model/types.js" */
import { CHAR, fill, label, outline, SANS } from "../draw/canvas.js";
import { Mark } from "../model/memory.js";
import { grouped, holderName } from "../model/places.js";
import { formatValue, readCell } from "../model/values.js";

const GUTTER = 112;
const CELL = { width: 43, height: 22 };
const MAP_HEIGHT = 12;
const VALUELESS = { [Mark.DEFINED]: "·", [Mark.PADDING]: "pad" };

/** @typedef {{access: Access, position: number, first: number, y: number}} Row */

/** The operand whose lanes the window moves over: the result, if there is one. @param {Step} step */
const leading = (step) => step.accesses.find(({ operand }) => operand.writes) ?? step.accesses[0];

export class Lanes {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    /** The first lane in view, once the reader has chosen one. @type {number | null} */
    this.chosen = null;
    this.map = { x: GUTTER, y: 0, width: 1, height: MAP_HEIGHT };
    this.count = 1;
    this.shown = 1;
    this.places = 1;
    this.cellWidth = CELL.width;
  }

  /** Centre the window on a point of the map. @param {number} x */
  point(x) {
    this.chosen = Math.round(((x - this.map.x) / this.map.width) * this.count - this.shown / 2);
  }

  /** Start where the mask first changes, since that is the part that needs explaining. @param {import("../model/types.js").Column} active */
  opening(active) {
    const change = active.indexOf(1 - active[0]);
    return change < this.shown - 1 ? 0 : change - Math.floor(this.shown * (active[0] ? 0.75 : 0.25));
  }

  /** @param {CanvasRenderingContext2D} pen @param {Step} step @param {number} width @param {number} height */
  draw(pen, step, width, height) {
    const { scene } = this.stage;
    const lead = leading(step);
    const active = scene.list(lead.operand.active);
    const longest = Math.max(...step.accesses.map(({ operand }) => scene.list(operand.lanes).length));
    this.count = active.length;
    this.shown = Math.max(1, Math.min(longest, Math.floor((width - GUTTER) / CELL.width)));
    this.places = Math.max(this.shown, step.form.pipe === "V" ? 8 : 4);
    this.cellWidth = (width - GUTTER - 1) / this.places;
    const first = Math.max(0, Math.min(this.count - this.shown, this.chosen ?? this.opening(active)));
    this.map = { x: GUTTER, y: 3, width: this.cellWidth * this.shown, height: MAP_HEIGHT };
    this.paintMap(pen, step, active, first, lead.operand);

    const order = [...step.accesses.keys()].sort(
      (a, b) => Number(step.accesses[a].operand.writes) - Number(step.accesses[b].operand.writes),
    );
    const top = MAP_HEIGHT + 26;
    const sources = order.filter((position) => !step.accesses[position].operand.writes).length;
    const pitch = Math.min(CELL.height + 16, (height - top) / order.length);
    const gap = sources && sources < order.length ? Math.min(36, height - top - pitch * order.length) : 0;
    const rows = order.map((position, rank) => ({
      access: step.accesses[position],
      position,
      first: step.accesses[position].operand.writes ? first : this.firstSource(step, position, first),
      y: top + rank * pitch + (rank < sources ? 0 : gap + 10),
    }));
    this.paintFeeds(pen, step, rows);
    rows.forEach((row, rank) => {
      this.paintRow(pen, step, row, rank === 0 || row.first !== rows[rank - 1].first);
    });
  }

  /** The first lane of a source that feeds the results in view. @param {Step} step @param {number} position @param {number} first */
  firstSource(step, position, first) {
    const { scene } = this.stage;
    let [lowest, straight] = [Number.POSITIVE_INFINITY, true];
    for (const feed of step.form.feeds.filter(({ source }) => source === position)) {
      const sources = scene.list(feed.sources);
      scene.list(feed.targets).forEach((target, link) => {
        if (target < first || target >= first + this.shown) return;
        lowest = Math.min(lowest, sources[link]);
        straight &&= sources[link] === target;
      });
    }
    const count = scene.list(step.accesses[position].operand.lanes).length;
    return Math.max(0, Math.min(count - this.shown, straight ? first : lowest));
  }

  /** @param {CanvasRenderingContext2D} pen @param {Step} step @param {import("../model/types.js").Column} active @param {number} first @param {Access["operand"]} operand */
  paintMap(pen, step, active, first, { total, enabled }) {
    const { theme } = this.stage;
    const { map, count } = this;
    const scale = map.width / Math.max(count, this.shown);
    for (let lane = 0, end = 0; lane < count; lane = end) {
      while (end < count && active[end] === active[lane]) end++;
      const run = { ...map, x: map.x + lane * scale, width: (end - lane) * scale };
      fill(pen, run, active[lane] ? theme.pipe(step.form.pipe) : theme.colors.line, active[lane] ? 0.55 : 0.5);
    }
    if (count > this.shown) {
      outline(pen, [{ x: map.x + first * scale, y: 1, width: this.shown * scale, height: 16 }], theme.colors.ink, 1.5);
    }
    const lanes = `${grouped(total)} lane${total === 1 ? "" : "s"}`;
    const style = { color: theme.colors.muted, font: `10.5px ${SANS}`, room: GUTTER - 6 };
    label(pen, enabled < total ? `mask: ${grouped(enabled)}/${grouped(total)}` : lanes, 0, 8, style);
    if (total > count) label(pen, `bar: first ${grouped(count)}`, 0, 21, style);
  }

  /** @param {Row} row @param {number} lane @returns {Box} */
  cell(row, lane) {
    return {
      x: GUTTER + (lane - row.first) * this.cellWidth,
      y: row.y,
      width: this.cellWidth - 2,
      height: CELL.height,
    };
  }

  /** @param {CanvasRenderingContext2D} pen @param {Step} step @param {Row[]} rows */
  paintFeeds(pen, step, rows) {
    const { scene, theme } = this.stage;
    const inView = (/** @type {Row} */ row, /** @type {number} */ lane) =>
      lane >= row.first && lane < row.first + this.shown;
    pen.beginPath();
    for (const feed of step.form.feeds) {
      const [from, to] = [feed.source, feed.target].map((wanted) => rows.find(({ position }) => position === wanted));
      if (!from || !to) continue;
      const sources = scene.list(feed.sources);
      scene.list(feed.targets).forEach((target, link) => {
        if (!inView(to, target) || !inView(from, sources[link])) return;
        const [a, b] = [this.cell(from, sources[link]), this.cell(to, target)];
        const [ax, ay, bx] = [a.x + a.width / 2, a.y + a.height, b.x + b.width / 2];
        pen.moveTo(ax, ay);
        pen.bezierCurveTo(ax, (ay + b.y) / 2, bx, (ay + b.y) / 2, bx, b.y - 1);
        pen.moveTo(bx - 3, b.y - 5);
        pen.lineTo(bx, b.y - 1);
        pen.lineTo(bx + 3, b.y - 5);
      });
    }
    pen.strokeStyle = theme.pipe(step.form.pipe);
    pen.lineWidth = 1.25;
    pen.stroke();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Step} step @param {Row} row @param {boolean} numbered */
  paintRow(pen, step, row, numbered) {
    const { scene, state, theme } = this.stage;
    const { ink, muted, card, line, input } = theme.colors;
    const { operand, address } = row.access;
    const dtype = scene.dtypes[operand.dtype];
    const memory = state.after(row.access.memory, operand.writes ? step.index : step.index - 1);
    const [lanes, active] = [scene.list(operand.lanes), scene.list(operand.active)];
    const room = GUTTER - 8;
    label(pen, holderName(scene, row.access), 0, row.y + 5, { color: ink, font: `600 11.5px ${SANS}`, room });
    label(pen, `${operand.role} · ${dtype.name}`, 0, row.y + 18, { color: muted, font: `10px ${SANS}`, room });
    // A short vector instruction still takes a whole repeat, with the other lanes off.
    for (let lane = lanes.length; step.form.pipe === "V" && lane < row.first + this.places; lane++) {
      outline(pen, [this.cell(row, lane)], line, 1, [2, 2]);
    }
    for (let lane = row.first; lane < Math.min(lanes.length, row.first + this.shown); lane++) {
      const box = this.cell(row, lane);
      const { mark, value } = readCell(memory, address + lanes[lane], dtype);
      fill(pen, box, card);
      if (!active[lane]) outline(pen, [box], line, 1, [2, 2]);
      else if (mark !== Mark.DEFINED) fill(pen, box, theme.patterns[mark]);
      else fill(pen, box, operand.writes ? theme.core(step.block) : input, operand.writes ? 0.42 : 0.2);
      const middle = box.x + box.width / 2;
      if (active[lane] && mark !== Mark.DEFINED)
        fill(pen, { x: middle - 11, y: box.y + 5, width: 22, height: 13 }, card);
      const missing = active[lane] ? (VALUELESS[mark] ?? "?") : "off";
      const text =
        value === null || (!active[lane] && operand.writes)
          ? missing
          : formatValue(value, dtype, Math.min(10, Math.floor((box.width - 4) / CHAR)));
      label(pen, text, middle, box.y + 12, { color: active[lane] ? ink : muted, align: "center" });
      if (numbered) label(pen, `${lane}`, box.x + 1, box.y - 6, { color: muted, font: `9px ${SANS}` });
    }
  }
}
