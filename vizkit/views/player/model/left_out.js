import { Mark, NOBODY } from "./memory.js";
import { countUpTo } from "./scene.js";

/** The bytes of one GM tensor that the steps which are left out write, at any time; or if they write none, read. */
export class LeftOut {
  /** @param {import("./scene.js").Scene} scene @param {number} id */
  constructor({ header, columns }, id) {
    const [first, end] = columns["overview.first"]?.subarray(id, id + 2) ?? [];
    const own = (/** @type {string} */ name) => columns[`overview.${name}`]?.subarray(first, end) ?? new Int32Array();
    this.starts = own("low");
    this.ends = own("high");
    this.owners = own("owner");
    this.written = header.overview.tensors?.[id].written;
    this.grain = header.overview.tensors?.[id].grain;
  }

  /** @param {number} address */
  ownerAt(address) {
    const at = countUpTo(this.starts, address) - 1;
    return at >= 0 && address < this.ends[at] ? this.owners[at] : NOBODY;
  }

  /**
   * Whether the player holds only what was there at launch, which those steps may have replaced by now.
   * @param {{writer: number, reader: number}} cell @param {number} address
   */
  outdates({ writer, reader }, address) {
    return this.written && writer === NOBODY && reader === NOBODY && this.ownerAt(address) !== NOBODY;
  }

  /** As a Memory gives them, with the bytes between as FRESH. @param {number} start @param {number} end */
  runs(start, end) {
    /** @type {import("./memory.js").Run[]} */
    const runs = [];
    /** @param {number} until @param {number} mark */
    const reach = (until, mark) => {
      const from = runs.at(-1)?.end ?? start;
      if (until > from) runs.push({ start: from, end: until, mark, written: true, read: false });
    };
    for (let at = countUpTo(this.ends, start); this.starts[at] < end; at++) {
      reach(this.starts[at], Mark.FRESH);
      reach(Math.min(end, this.ends[at]), Mark.DEFINED);
    }
    reach(end, Mark.FRESH);
    return runs;
  }
}
