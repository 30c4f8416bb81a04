// What the Lanes tab shows of a step: a row of cells for each operand, around a window of lanes.
/** @import {Access, Stage, Step} from "../model/types.js" */
import { Mark } from "../model/memory.js";
import { holderName } from "../model/places.js";
import { readCell } from "../model/values.js";

/**
 * @typedef {object} LaneCell
 * @property {number} lane
 * @property {string} index its element's index in the buffer or tensor
 * @property {number} mark
 * @property {number | bigint | null} value
 * @property {"on" | "off" | "dropped"} use whether the mask lets it through, and if so whether a result takes it
 *
 * @typedef {object} Row
 * @property {number} position the operand's, or -1 for a built-in pattern
 * @property {string} name
 * @property {string} role
 * @property {"source" | "steers" | "result"} part
 * @property {import("../model/types.js").Dtype | null} dtype null if each cell is one bit
 * @property {LaneCell[]} cells
 */

export class Wiring {
  /** @param {Stage} stage @param {Step} step */
  constructor(stage, step) {
    const { scene } = stage;
    const { form, accesses } = step;
    this.stage = stage;
    this.step = step;
    this.links = form.feeds.map((feed) => ({
      source: feed.source,
      target: feed.target,
      sources: scene.list(feed.sources),
      targets: scene.list(feed.targets),
    }));
    /** The first operand that supplies values. */
    this.data = accesses.findIndex(({ operand }) => !operand.writes && !operand.steers);
    const narrows = form.picks === "pattern" || accesses[this.data]?.operand.total > accesses[0].operand.total;
    /** The operand whose lanes the window moves over: the result, unless it is made from more lanes. */
    this.lead = narrows ? this.data : 0;
    this.active = scene.list(accesses[this.lead].operand.active);
    this.chooses = form.picks === "pattern" || (!form.picks && accesses.some(({ operand }) => operand.steers));
  }

  /** The links from one operand to a result. @param {number} position @param {number} result */
  between(position, result) {
    return this.links.filter(({ source, target }) => source === position && target === result);
  }

  /** For each lane of a source that feeds the first result, that result's lane. @param {number} position */
  fedBy(position) {
    /** @type {Map<number, number>} */
    const fed = new Map();
    for (const { sources, targets } of this.between(position, 0)) {
      for (const [link, lane] of sources.entries()) fed.set(lane, targets[link]);
    }
    return fed;
  }

  /** The lanes of a source that feed these results, or the results that these lanes of it feed. @param {number} position @param {number[]} lanes @param {boolean} forward */
  linked(position, lanes, forward, result = 0) {
    const [wanted, found] = [new Set(lanes), new Set()];
    for (const { sources, targets } of this.between(position, result)) {
      const [from, to] = forward ? [sources, targets] : [targets, sources];
      for (let link = 0; link < from.length; link++) if (wanted.has(from[link])) found.add(to[link]);
    }
    return /** @type {number[]} */ ([...found]).sort((a, b) => a - b);
  }

  /** @param {number} position @param {number} lane @returns {LaneCell} */
  cell(position, lane) {
    const { scene, state } = this.stage;
    const { operand, address, slot, memory } = this.step.accesses[position];
    const dtype = scene.dtypes[operand.dtype];
    const at = address + scene.list(operand.lanes)[lane];
    const { mark, value } = readCell(state.after(memory, this.step.index - Number(!operand.writes)), at, dtype);
    const index = `${Math.floor((at - (slot?.address ?? 0)) / dtype.size)}`;
    return { lane, index, mark, value, use: scene.list(operand.active)[lane] ? "on" : "off" };
  }

  /** The bit that chose each lane. @param {number} position the bitmap's, or -1 @param {number[]} window @returns {LaneCell[]} */
  choosingBits(position, window) {
    const fed = this.fedBy(this.data);
    return window.map((lane) => {
      const result = this.lead ? fed.get(lane) : lane;
      const [byte] = result === undefined ? [] : this.linked(position, [result], false);
      const mark = byte === undefined ? Mark.DEFINED : this.cell(position, byte).mark;
      return { lane, index: "", mark, value: mark === Mark.DEFINED ? Number(fed.has(lane)) : null, use: "on" };
    });
  }

  /** The bit that a comparison wrote for each lane. @param {number} list @param {number[]} window @returns {LaneCell[]} */
  resultBits(list, window) {
    const bits = this.stage.scene.list(list);
    return window.map((lane) => {
      const { mark, value, index } = this.cell(0, bits[lane] >> 3);
      const bit = bits[lane] & 7;
      return {
        lane,
        index: `${index}.${bit}`,
        mark,
        value: value === null ? null : (Number(value) >> bit) & 1,
        use: "on",
      };
    });
  }

  /** @param {number[]} window lanes of the leading operand @returns {Row[]} */
  rows(window) {
    const { scene } = this.stage;
    const { form, accesses } = this.step;
    const results = this.lead ? this.linked(this.lead, window, true) : window;
    /** @type {Row[]} */
    const rows = accesses.map((access, position) => {
      const { operand } = access;
      const part = operand.writes ? "result" : operand.steers ? "steers" : "source";
      const row = /** @type {const} */ ({ position, name: holderName(scene, access), role: operand.role, part });
      if (operand.steers && this.chooses) return { ...row, dtype: null, cells: this.choosingBits(position, window) };
      if (!position && form.resultBits !== null) {
        return { ...row, dtype: null, cells: this.resultBits(form.resultBits, window) };
      }
      const cells = this.lanesOf(position, window, results).map((lane) => this.cell(position, lane));
      if (this.chooses && part === "source") {
        const fed = this.fedBy(position);
        for (const cell of cells) if (!fed.has(cell.lane)) cell.use = "dropped";
      }
      return { ...row, dtype: scene.dtypes[operand.dtype], cells };
    });
    if (form.picks === "pattern" && !rows.some(({ part }) => part === "steers")) {
      const cells = this.choosingBits(-1, window);
      rows.push({ position: -1, name: "pattern", role: "built in", part: "steers", dtype: null, cells });
    }
    // A Gather's source is drawn whole, above these rows.
    if (form.picks === "offsets") return rows.filter(({ part }) => part !== "source");
    return ["steers", "source", "result"].flatMap((wanted) => rows.filter(({ part }) => part === wanted));
  }

  /** @param {number} position @param {number[]} window @param {number[]} results @returns {number[]} */
  lanesOf(position, window, results) {
    const { operand } = this.step.accesses[position];
    if (!position) return results.slice(0, window.length);
    if (operand.scratch) return [...this.stage.scene.list(operand.lanes).slice(0, window.length).keys()];
    if (operand.writes) {
      // A further result shows what it takes from the source lanes that are in view.
      const inView = this.data < 0 ? [] : this.lanesOf(this.data, window, results);
      return this.linked(this.data, inView, true, position).slice(0, window.length);
    }
    const inStep = operand.total === this.step.accesses[this.lead].operand.total;
    const linked = this.linked(position, results, false);
    const straight = this.lead || linked.every((lane) => window.includes(lane));
    return inStep && straight ? window : linked.slice(0, window.length);
  }
}
