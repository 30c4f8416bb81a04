/** @import {Allotment, Column, CoreKind} from "./types.js" */

/** One block's own copy of a memory that its core kind declares, such as UB. */
export class LocalMemory {
  /** @type {number | undefined} */
  #reach;

  /**
   * @param {Record<string, Column>} columns the scene's
   * @param {number} id its number among all memories, for `State.after`
   * @param {CoreKind["memories"][number]} declared
   * @param {Allotment} allotment
   */
  constructor(columns, id, { name, fullName, bytes }, { slots, allSlots, reserved }) {
    this.columns = columns;
    this.id = id;
    this.name = name;
    this.fullName = fullName;
    this.bytes = bytes;
    this.slots = slots;
    this.allSlots = allSlots;
    this.reserved = reserved;
  }

  /** The end of what the block reserves, or of what it writes if it overruns that. */
  get reach() {
    if (this.#reach === undefined) {
      const { "patches.first": first, "patches.start": starts, "patches.length": lengths } = this.columns;
      let end = this.reserved;
      for (let patch = first[this.id]; patch < first[this.id + 1]; patch++) {
        end = Math.max(end, starts[patch] + lengths[patch]);
      }
      this.#reach = end;
    }
    return this.#reach;
  }
}
