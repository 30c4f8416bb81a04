// Follows the wiring of vizkit/views/scene/provenance.py from some bytes: back to their sources, or on to what they reach.
/** @import {Scene} from "./scene.js" */
/** @import {Access, Column, Step} from "./types.js" */

/** A byte's part in a path, as bits: it is the data, or it only chose where data went, as an index does. */
export const [DATA, STEERS] = [1, 2];
const LEFT_OUT = -2;

/**
 * @typedef {Map<number, number>} Roles the part that each address plays
 * @typedef {{step: number, operand: number, memory: number, bytes: Roles}} Stop a write or a scalar read on the path
 * @typedef {object} Path
 * @property {Stop[]} stops in the order of execution
 * @property {Roles[]} ends by memory: going back, bytes that no step wrote; going forward, those reached at the end
 * @property {boolean} forward
 * @property {number[]} gaps steps on the path whose wiring the scene leaves out
 */

/** @param {Roles} roles @param {number} start @param {number} size @param {number} role */
function add(roles, start, size, role) {
  for (let at = start; role && at < start + size; at++) roles.set(at, (roles.get(at) ?? 0) | role);
}

/** @param {Roles} roles @param {number} start @param {number} size */
function roleOf(roles, start, size) {
  let role = 0;
  for (let at = start; at < start + size; at++) role |= roles.get(at) ?? 0;
  return role;
}

/** The part of `roles` within some ranges. @param {Roles} roles @param {[number, number][]} ranges @returns {Roles} */
function within(roles, ranges) {
  const found = new Map();
  for (const [start, end] of roles.size ? ranges : []) {
    if (roles.size < end - start) {
      for (const [at, role] of roles) if (at >= start && at < end) found.set(at, role);
    } else for (let at = start; at < end; at++) if (roles.has(at)) found.set(at, roles.get(at));
  }
  return found;
}

/** @param {Roles} roles @param {[number, number][]} ranges */
function take(roles, ranges) {
  const taken = within(roles, ranges);
  for (const at of taken.keys()) roles.delete(at);
  return taken;
}

class Walk {
  /** @param {Scene} scene @param {number} memory @param {number} start @param {number} size @param {boolean} forward */
  constructor(scene, memory, start, size, forward) {
    this.scene = scene;
    /** @type {Path} */
    this.path = { stops: [], ends: [...scene.tensors, ...scene.blocks].map(() => new Map()), gaps: [], forward };
    /** The part that each origin plays: step n's scalar read is n + 1, and joins are negative. @type {Roles} */
    this.origins = new Map();
    add(this.path.ends[memory], start, size, DATA);
    /** @type {Record<string, Column>} */
    this.wires = {};
    for (const [name, column] of Object.entries(scene.columns)) {
      if (name.startsWith("provenance.")) this.wires[name.split(".")[1]] = column;
    }
  }

  /** @param {Access} access */
  size = ({ operand }) => this.scene.dtypes[operand.dtype].size;

  /** @param {Step} step @param {number} operand */
  addressOrigin = (step, operand) =>
    this.wires.addressOrigin[this.scene.columns["steps.firstAccess"][step.index] + operand];

  /** @param {number} join */
  sides = (join) => [this.wires.left[-join - 1], this.wires.right[-join - 1]];

  /** @param {Step} step @param {number} operand @param {Roles} bytes */
  stop(step, operand, bytes) {
    if (bytes.size) this.path.stops.push({ step: step.index, operand, memory: step.accesses[operand].memory, bytes });
  }

  /** Each pass of a step: what it writes, within its memory, and its links. A scalar write has none. @param {Step} step */
  passes(step) {
    const { wiring, firstPass, firstSpan, firstLink, low, high } = this.wires;
    const [result, id] = [step.accesses[0], wiring[step.index]];
    const limit = this.scene.tensors[result.memory]?.bytes ?? this.scene.header.memories.ubBytes;
    /** @param {number[]} range @returns {[number, number]} */
    const inside = ([start, end]) => [Math.max(0, start), Math.min(limit, end)];
    if (id < 0) return [{ ranges: this.scene.ranges(result).map(inside), first: 0, end: 0 }];
    const passes = [];
    for (let pass = firstPass[id]; pass < firstPass[id + 1]; pass++) {
      const ranges = [];
      for (let at = firstSpan[pass]; at < firstSpan[pass + 1]; at++) {
        ranges.push(inside([result.address + low[at], result.address + high[at]]));
      }
      passes.push({ ranges, first: firstLink[pass], end: firstLink[pass + 1] });
    }
    return passes;
  }

  /**
   * Visit each source lane with the result lane that it feeds.
   * @param {Step} step @param {{first: number, end: number}} pass
   * @param {(operand: number, from: number, to: number, steers: number) => void} visit
   */
  eachLink({ accesses }, { first, end }, visit) {
    const { operand, steers, count, target, targetStride, source, sourceStride } = this.wires;
    for (let run = first; run < end; run++) {
      const [from, to] = [accesses[operand[run]].address + source[run], accesses[0].address + target[run]];
      for (let lane = 0; lane < count[run]; lane++) {
        visit(operand[run], from + lane * sourceStride[run], to + lane * targetStride[run], steers[run]);
      }
    }
  }

  /** A path cannot be followed through UB across steps that are left out. @param {number} index */
  loseAtGap(index) {
    const { scene, path } = this;
    if (scene.resumes.has(index)) path.ends[scene.ubOf(scene.columns["steps.block"][index])].clear();
  }

  /** Forget the bytes that a step used as scratch. @param {Step} step */
  dropScratch(step) {
    for (const access of step.accesses.slice(1)) {
      if (access.operand.writes) take(this.path.ends[access.memory], this.scene.ranges(access));
    }
  }
}

class Backward extends Walk {
  /** @param {number} origin @param {number} role */
  want(origin, role) {
    for (const waiting = [origin]; waiting.length; ) {
      const node = waiting.pop() ?? 0;
      if (!node || !(role & ~(this.origins.get(node) ?? 0))) continue;
      add(this.origins, node, 1, role);
      if (node < 0) waiting.push(...this.sides(node));
    }
  }

  /** @param {Step} step */
  read(step) {
    const [[access], role, bytes] = [step.accesses, this.origins.get(step.index + 1), new Map()];
    if (!role) return;
    for (const roles of [bytes, this.path.ends[access.memory]]) add(roles, access.address, this.size(access), role);
    this.want(this.addressOrigin(step, 0), STEERS);
    this.stop(step, 0, bytes);
  }

  /** @param {Step} step */
  write(step) {
    const [{ ends, gaps }, [result], written] = [this.path, step.accesses, new Map()];
    this.dropScratch(step);
    if (!ends[result.memory].size) return;
    for (const pass of this.passes(step).reverse()) {
      const taken = take(ends[result.memory], pass.ranges);
      if (!taken.size) continue;
      for (const [at, role] of taken) add(written, at, 1, role);
      this.eachLink(step, pass, (operand, from, to, steers) => {
        const [role, source] = [roleOf(taken, to, this.size(result)), step.accesses[operand]];
        if (!role) return;
        add(ends[source.memory], from, this.size(source), steers ? STEERS : role);
        this.want(this.addressOrigin(step, operand), STEERS);
      });
    }
    if (!written.size) return;
    if (this.wires.wiring[step.index] === LEFT_OUT) gaps.push(step.index);
    for (const role of new Set(written.values())) this.want(this.wires.valueOrigin[step.index], role);
    this.want(this.addressOrigin(step, 0), STEERS);
    this.stop(step, 0, written);
  }
}

class Forward extends Walk {
  /** Without recursion, since a running sum makes a chain of joins as long as its loop. @param {number} origin */
  carried(origin) {
    const { origins } = this;
    const unknown = (/** @type {number} */ node) => node < 0 && !origins.has(node);
    for (const waiting = [origin]; unknown(origin); ) {
      const node = waiting[waiting.length - 1];
      const [left, right] = this.sides(node);
      if (unknown(left) || unknown(right)) waiting.push(unknown(left) ? left : right);
      else origins.set(waiting.pop() ?? 0, (origins.get(left) ?? 0) | (origins.get(right) ?? 0));
    }
    return origins.get(origin) ?? 0;
  }

  /** @param {Step} step @param {number} operand */
  steered = (step, operand) => (this.carried(this.addressOrigin(step, operand)) ? STEERS : 0);

  /** @param {Step} step */
  read(step) {
    const [[access], bytes] = [step.accesses, new Map()];
    const role = roleOf(this.path.ends[access.memory], access.address, this.size(access)) | this.steered(step, 0);
    add(this.origins, step.index + 1, 1, role);
    add(bytes, access.address, this.size(access), role);
    this.stop(step, 0, bytes);
  }

  /** @param {Step} step */
  write(step) {
    const [{ ends, gaps }, [result], written] = [this.path, step.accesses, new Map()];
    const everywhere = this.carried(this.wires.valueOrigin[step.index]) | this.steered(step, 0);
    const steered = step.accesses.map((_, operand) => this.steered(step, operand));
    const fed = step.accesses.some(
      (access, operand) =>
        !access.operand.writes && (steered[operand] || within(ends[access.memory], this.scene.ranges(access)).size),
    );
    if (fed && this.wires.wiring[step.index] === LEFT_OUT) gaps.push(step.index);
    for (const pass of this.passes(step)) {
      const reached = new Map();
      for (const [start, end] of pass.ranges) add(reached, start, end - start, everywhere);
      if (fed || everywhere) {
        this.eachLink(step, pass, (operand, from, to, steers) => {
          const source = step.accesses[operand];
          const role = roleOf(ends[source.memory], from, this.size(source));
          add(reached, to, this.size(result), (role && steers ? STEERS : role) | steered[operand]);
        });
      }
      for (const roles of [ends[result.memory], written]) {
        take(roles, pass.ranges);
        for (const [at, role] of within(reached, pass.ranges)) roles.set(at, role);
      }
    }
    this.dropScratch(step);
    this.stop(step, 0, written);
  }
}

/**
 * Back from what some bytes hold at the end of the run, or forward from what they held at its start.
 * @param {Scene} scene @param {number} memory @param {number} start @param {number} size @param {boolean} forward
 */
export function follow(scene, memory, start, size, forward) {
  const walk = new (forward ? Forward : Backward)(scene, memory, start, size, forward);
  const { forms } = scene.header.instructions;
  for (let count = 0; count < scene.length; count++) {
    const index = forward ? count : scene.length - 1 - count;
    const { operands, kind } = forms[scene.columns["steps.form"][index]];
    if (forward) walk.loseAtGap(index);
    if (operands[0]?.writes) walk.write(scene.step(index));
    else if (kind === "scalar") walk.read(scene.step(index));
    if (!forward) walk.loseAtGap(index);
  }
  if (!forward) walk.path.stops.reverse();
  return walk.path;
}

/** Sorted [start, end) ranges of the bytes that are data, or of those that only steer. @param {Roles} roles @param {number} role */
export function rangesOf(roles, role) {
  /** @type {[number, number][]} */
  const ranges = [];
  for (const at of Float64Array.from(roles.keys()).sort()) {
    if (((roles.get(at) ?? 0) & DATA || STEERS) !== role) continue;
    const last = ranges.at(-1);
    if (last?.[1] === at) last[1]++;
    else ranges.push([at, at + 1]);
  }
  return ranges;
}
