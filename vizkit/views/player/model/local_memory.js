/** @import {Scene} from "./scene.js" */
/** @import {Slot} from "./types.js" */

/**
 * @typedef {object} Allotment what one block does with its own copy of a local memory
 * @property {number} memory its number, for `State.after`
 * @property {Slot[]} slots
 * @property {number} allSlots how many it has, as `slots` may hold only some
 * @property {number} reserved bytes
 * @property {number} reach the end of what it reserves, or of what it writes if it overruns that
 *
 * @typedef {object} LocalMemory a memory of which every core has its own
 * @property {string} name
 * @property {string} fullName
 * @property {number} bytes
 * @property {(block: number) => Allotment} of
 */

/** @param {Scene} scene @returns {LocalMemory} */
export function unifiedBufferOf(scene) {
  return {
    name: "UB",
    fullName: "unified buffer",
    bytes: scene.header.memories.ubBytes,
    of(block) {
      const { slots, allSlots = slots.length, reserved } = scene.blocks[block];
      return { memory: scene.ubOf(block), slots, allSlots, reserved, reach: scene.reach(block) };
    },
  };
}
