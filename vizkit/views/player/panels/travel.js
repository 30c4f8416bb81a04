// Data on its way: drawn over the memories, from where a step reads to where it writes.
/** @import {Access, Box, Panel, Stage, Step} from "../model/types.js" */
import { arrowHead, begin, bounds, CHAR, fill, label, outline, shifted } from "../draw/canvas.js";
import { make } from "../draw/dom.js";
import { formatValue, readCell } from "../model/values.js";

/** Elements drawn in flight for one operand. Larger transfers send an even sample. */
const PACKETS = 32;
/** With more routes than this, lines are faint so that the tensors show through. */
const CROWD = 12;
/** How far packets within UB swing out below their slots. */
const SWING = 36;
const MARGIN = 10;
/** The canvas moves in steps of this many pixels, so that it is seldom made anew. */
const GRID = 16;

/** @typedef {{from: Box, to: Box, text: string}} Packet */
/** @typedef {{from: Box, to: Box, step: number, color: string, core: string, distant: boolean, crossing: boolean, floor: number, packets: Packet[]}} Route */

/** @param {number} from @param {number} to @param {number} share */
const between = (from, to, share) => from + (to - from) * share;

export class Travel {
  /** @param {Stage} stage @param {Panel[]} panels */
  constructor(stage, panels) {
    this.stage = stage;
    this.panels = panels;
    this.element = make("canvas", { class: "travel", "aria-hidden": "true" });
    /** @type {Route[]} */
    this.routes = [];
    this.area = { x: 0, y: 0, width: 0, height: 0 };
    this.painted = "";
  }

  /** Cover only the routes: every pixel of this canvas is drawn and blended again in every frame. @param {DOMRect} player */
  fit(player) {
    this.element.hidden = !this.routes.length;
    if (this.element.hidden) return;
    const ends = this.routes.flatMap(({ from, to, floor, crossing, packets }) => [
      ...[{ from, to }, ...packets].flatMap((each) => [each.from, each.to]),
      crossing ? to : { ...to, y: floor, height: SWING },
    ]);
    const needed = bounds(ends);
    const [x, y] = [needed.x, needed.y].map((at) => Math.max(0, GRID * Math.floor((at - MARGIN) / GRID)));
    /** @param {number} at @param {number} limit */
    const beyond = (at, limit) => Math.min(Math.floor(limit), GRID * Math.ceil((at + MARGIN) / GRID));
    const width = beyond(needed.x + needed.width, player.width) - x;
    const height = beyond(needed.y + needed.height, player.height) - y;
    this.area = { x, y, width, height };
    Object.assign(this.element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  }

  /** Work out the routes. The panels must already show this step. @param {Step} step */
  plan(step) {
    const corner = /** @type {HTMLElement} */ (this.element.parentElement).getBoundingClientRect();
    const { time } = this.stage.cursor;
    this.routes = time === null ? this.routesOf(step, corner) : this.routesAt(time, step, corner);
    this.painted = "";
    this.fit(corner);
  }

  /** Every core's routes at an estimated time. @param {number} time @param {Step} step @param {DOMRect} corner */
  routesAt(time, step, corner) {
    const { scene, cursor } = this.stage;
    const { schedule } = cursor;
    const bars = this.element.parentElement?.querySelectorAll(".cores .bar") ?? [];
    const tabs = new Map(Array.from(bars, (bar) => [Number(bar.getAttribute("data-block")), bar]));
    return scene.carried.flatMap((block) => {
      const running = schedule.running(block, time);
      if (block !== step.block)
        return running.flatMap((index) => this.routesOf(scene.step(index), corner, tabs.get(block)));
      const landed = schedule.end[step.index] === time ? [step.index] : [];
      return [...running, ...landed].flatMap((index) => this.routesOf(scene.step(index), corner));
    });
  }

  /** `tab` stands for the UB of a core that is not the one enlarged. @param {Step} step @param {DOMRect} corner @param {Element} [tab] @returns {Route[]} */
  routesOf(step, corner, tab) {
    const { scene, state, theme, cursor } = this.stage;
    /** @param {number} start @param {number} end @returns {Box[]} */
    const onTab = (start, end) => {
      const { x, y, width, height } = /** @type {Element} */ (tab).getBoundingClientRect();
      const [left, right] = [start, end].map((at) => width * Math.max(0, Math.min(1, at / scene.reach(step.block))));
      return [{ x: x + left, y, width: right - left, height }];
    };
    /** @param {Access} access @param {[number, number][]} ranges */
    const locate = ({ memory }, ranges) => {
      const boxes = ranges.flatMap(([start, end]) =>
        tab && memory === scene.ubOf(step.block)
          ? onTab(start, end)
          : this.panels.flatMap((panel) => panel.locate?.(memory, start, end) ?? []),
      );
      return boxes.length ? shifted([bounds(boxes)], { x: -corner.x, y: -corner.y })[0] : null;
    };
    /** @param {Access} access */
    const whole = (access) => {
      const { address = 0, bytes = 0 } = access.slot ?? {};
      // An overrun is ringed where it lands, but the route ends at the slot that was meant.
      const inSlot = scene.ranges(access).filter(([start, end]) => end > address && start < address + bytes);
      const ranges = inSlot.length ? inSlot : scene.ranges(access);
      const every = Math.ceil(ranges.length / (tab ? 1 : PACKETS));
      return locate(
        access,
        ranges.filter((_, at) => at % every === 0 || at === ranges.length - 1),
      );
    };
    /** @param {Access} access @param {number} lane @returns {[number, number]} */
    const bytesOf = ({ operand, address }, lane) => {
      const start = address + scene.list(operand.lanes)[lane];
      return [start, start + scene.dtypes[operand.dtype].size];
    };
    const look = { step: step.index, color: theme.pipe(step.form.pipe), core: theme.core(step.block), distant: !!tab };
    return step.form.feeds.flatMap((feed) => {
      const [source, target] = [step.accesses[feed.source], step.accesses[feed.target]];
      const crossing = source.memory !== target.memory;
      if (tab && !crossing) return [];
      const [from, to] = [whole(source), whole(target)];
      if (!from || !to) return [];
      if (tab) return [{ from, to, ...look, floor: 0, crossing, packets: [] }];
      const [sources, targets] = [scene.list(feed.sources), scene.list(feed.targets)];
      const dtype = scene.dtypes[source.operand.dtype];
      const packets = [];
      const flying = cursor.flightOf(step.index) < 1;
      for (let link = 0; flying && link < sources.length; link += Math.ceil(sources.length / PACKETS)) {
        const read = bytesOf(source, sources[link]);
        const [start, end] = [locate(source, [read]), locate(target, [bytesOf(target, targets[link])])];
        if (!start || !end) continue;
        const { value } = readCell(state.after(source.memory, step.index - 1), read[0], dtype);
        const room = Math.min(6, Math.floor((Math.min(start.width, end.width) - 2) / CHAR));
        const legible = value !== null && room >= 4 && Math.min(start.height, end.height) >= 12;
        packets.push({ from: start, to: end, text: legible ? formatValue(value, dtype, room) : "" });
      }
      const all = locate(target, [[0, scene.header.memories.ubBytes]]) ?? to;
      return [{ from, to, floor: all.y + all.height, ...look, crossing, packets }];
    });
  }

  paint() {
    const { cursor } = this.stage;
    const flights = this.routes.map((route) => cursor.flightOf(route.step)).join();
    if (flights === this.painted) return;
    this.painted = flights;
    const { pen } = begin(this.element, this.area);
    pen.translate(-this.area.x, -this.area.y);
    for (const route of this.routes) {
      if (route.distant) this.thread(pen, route, cursor.flightOf(route.step));
      else if (route.crossing) this.ribbon(pen, route);
      else this.arc(pen, route);
    }
    for (const route of this.routes) {
      const flight = cursor.flightOf(route.step);
      if (flight === 1) continue;
      route.packets.forEach((packet, rank) => {
        const share = Math.max(0, Math.min(1, flight * 1.3 - (0.3 * rank) / route.packets.length));
        this.packet(pen, packet, share * share * (3 - 2 * share), route);
      });
    }
  }

  /** Another core's transfer: a thin line to its tab, with one packet. @param {CanvasRenderingContext2D} pen @param {Route} route @param {number} flight */
  thread(pen, { from, to, core }, flight) {
    const [start, end] = [from, to].map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
    pen.beginPath();
    pen.moveTo(start.x, start.y);
    pen.lineTo(end.x, end.y);
    const crowded = this.routes.length > CROWD;
    pen.strokeStyle = `${core}${crowded ? "70" : "c0"}`;
    pen.lineWidth = crowded ? 1 : 1.5;
    pen.stroke();
    if (flight === 1) return;
    const box = {
      x: between(start.x, end.x, flight) - 5,
      y: between(start.y, end.y, flight) - 4,
      width: 10,
      height: 8,
    };
    fill(pen, box, core);
    outline(pen, [box], this.stage.theme.colors.ink);
  }

  /** Between GM and UB. It stays after the flight, so that a still frame shows the transfer. @param {CanvasRenderingContext2D} pen @param {Route} route */
  ribbon(pen, { from, to, color }) {
    const down = to.y > from.y;
    const [startY, endY] = down ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
    const middle = (startY + endY) / 2;
    /** @param {number} a @param {number} b @param {number} y */
    const bend = (a, b, y) => pen.bezierCurveTo(a, middle, b, middle, b, y);
    pen.beginPath();
    pen.moveTo(from.x, startY);
    bend(from.x, to.x, endY);
    pen.lineTo(to.x + to.width, endY);
    bend(to.x + to.width, from.x + from.width, startY);
    pen.fillStyle = `${color}26`;
    pen.fill();
    const [startX, endX] = [from.x + from.width / 2, to.x + to.width / 2];
    const spine = new Path2D();
    spine.moveTo(startX, startY);
    spine.bezierCurveTo(startX, middle, endX, middle, endX, endY + (down ? -8 : 8));
    this.arrow(pen, spine, endX, endY, down ? 1 : -1, color);
  }

  /** Within UB, under the slots, where no text is. @param {CanvasRenderingContext2D} pen @param {Route} route */
  arc(pen, { from, to, floor, color }) {
    if (Math.abs(from.x - to.x) < 12) return;
    // Down and up the rings' near edges, which lie between cells.
    const [startX, endX] = from.x < to.x ? [from.x + from.width - 3, to.x + 3] : [from.x + 3, to.x + to.width - 3];
    const endY = to.y + to.height;
    const low = floor + 14;
    const radius = Math.min(8, Math.abs(startX - endX) / 2);
    const spine = new Path2D();
    spine.moveTo(startX, from.y + from.height);
    spine.arcTo(startX, low, endX, low, radius);
    spine.arcTo(endX, low, endX, endY, radius);
    spine.lineTo(endX, endY + 8);
    this.arrow(pen, spine, endX, endY, -1, color);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Path2D} spine @param {number} x @param {number} y @param {number} downward @param {string} color */
  arrow(pen, spine, x, y, downward, color) {
    pen.strokeStyle = color;
    pen.lineWidth = 2;
    pen.stroke(spine);
    arrowHead(pen, x, y, (downward * Math.PI) / 2, color);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Packet} packet @param {number} share @param {Route} route */
  packet(pen, { from, to, text }, share, { core, crossing }) {
    const lift = crossing ? 0 : SWING;
    const { card, ink } = this.stage.theme.colors;
    const box = {
      x: between(from.x, to.x, share),
      y: between(from.y, to.y, share) + lift * Math.sin(Math.PI * share),
      width: Math.max(6, between(from.width, to.width, share)),
      height: Math.max(6, between(from.height, to.height, share)),
    };
    fill(pen, box, card);
    fill(pen, box, core, text ? 0.45 : 0.9);
    outline(pen, [box], ink);
    label(pen, text, box.x + box.width / 2, box.y + box.height / 2 + 1, { color: ink, align: "center" });
  }
}
