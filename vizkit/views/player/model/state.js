import { Mark, Memory } from "./memory.js";
import { countUpTo } from "./scene.js";

/** A patch with this mark records a read, and changes no byte. */
const READ = 255;

/** Every memory at any step, made by pasting the bytes that Python recorded. */
export class State {
  /** @param {import("./scene.js").Scene} scene */
  constructor(scene) {
    this.scene = scene;
    const pair = (/** @type {number} */ size, /** @type {number} */ mark) => [0, 1].map(() => new Memory(size, mark));
    /** Two copies of each memory, since a frame asks both for before and after its step, and going back means starting again. */
    this.copies = [
      ...scene.tensors.map((tensor) => pair(tensor.bytes, tensor.mark)),
      ...scene.blocks.map(() => pair(scene.header.memories.ubBytes, Mark.FRESH)),
    ];
  }

  /** A memory just after a step. The object is reused, so read it before asking again. @param {number} id @param {number} step */
  after(id, step) {
    const { columns, blobs } = this.scene;
    const [steps, starts, lengths, marks, dtypes, sources] = ["step", "start", "length", "mark", "dtype", "data"].map(
      (name) => columns[`patches.${name}`],
    );
    const [first, end] = columns["patches.first"].subarray(id, id + 2);
    const wanted = countUpTo(steps.subarray(first, end), step);
    const [behind, ahead] = this.copies[id].toSorted((a, b) => a.applied - b.applied);
    const memory = ahead.applied <= wanted ? ahead : behind;
    const [pool, blocks] = [blobs["patches.pool"], columns["steps.block"]];
    if (wanted < memory.applied) memory.reset();
    for (let patch = first + memory.applied; patch < first + wanted; patch++) {
      const block = steps[patch] < 0 ? -1 : blocks[steps[patch]];
      memory.edit(starts[patch], lengths[patch], (page, from, to, done) => {
        if (marks[patch] === READ) {
          page.reader.fill(block, from, to);
          return;
        }
        const source = sources[patch];
        page.mark.fill(marks[patch], from, to);
        page.dtype.fill(source < 0 ? 0 : dtypes[patch] + 1, from, to);
        if (block >= 0) page.writer.fill(block, from, to);
        if (source >= 0) page.bytes.set(pool.subarray(source + done, source + done + to - from), from);
      });
    }
    memory.applied = wanted;
    return memory;
  }
}
