/** @import {Selection} from "./types.js" */

const STEP_MS = 900;
/** The share of a step's time that its data spends travelling. The rest is a pause to read the result. */
const FLIGHT = 0.7;
/** Above this speed a flight is too short to see. */
const FASTEST_FLIGHT = 4;

/** @typedef {(scene: import("./scene.js").Scene, step: number) => boolean} Stop */

/** The steps that each way of stepping stops at. @satisfies {Record<string, Stop>} */
export const STRIDES = {
  event: () => true,
  "data move": ({ header, columns }, step) => !header.instructions.forms[columns["steps.form"][step]].stations,
  tile: ({ columns }, step) =>
    ["steps.tile", "steps.block"].some((name) => columns[name][step] !== columns[name][step + 1]),
};

/** Where the player is and how it moves. Every panel follows this one cursor. */
export class Cursor {
  /** @param {import("./scene.js").Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.step = scene.header.summary.opening;
    /** From 0 to 1 through the current step. */
    this.phase = 1;
    /** 1 when playing, -1 when playing backwards, 0 when paused. */
    this.direction = 0;
    this.speed = 1;
    /** @type {keyof typeof STRIDES} */
    this.stride = "event";
    /** @type {Selection | null} */
    this.selection = null;
    /** @type {Set<() => void>} */
    this.listeners = new Set();
    this.calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  /** How far the current step's data has travelled, from 0 to 1. */
  get flight() {
    const still = this.calm || this.direction < 0 || (this.direction > 0 && this.speed > FASTEST_FLIGHT);
    return still ? 1 : Math.min(1, this.phase / FLIGHT);
  }

  /** The step whose writes the memories show: the previous one until the data has landed. */
  get shown() {
    return this.flight < 1 ? this.step - 1 : this.step;
  }

  get moving() {
    return this.direction !== 0 || this.phase < 1;
  }

  /** @param {Partial<Pick<Cursor, "step" | "phase" | "direction" | "speed" | "stride" | "selection">>} changes */
  update(changes) {
    Object.assign(this, changes);
    for (const listener of this.listeners) listener();
  }

  /** @param {number} step */
  seek(step) {
    this.update({ step: Math.max(0, Math.min(this.scene.length - 1, step)), phase: 1, direction: 0 });
  }

  /** The next stop from a step. @param {number} from @param {number} direction */
  next(from, direction) {
    const last = this.scene.length - 1;
    let step = from + direction;
    while (step > 0 && step < last && !STRIDES[this.stride](this.scene, step)) step += direction;
    return Math.max(0, Math.min(last, step));
  }

  /** @param {number} direction */
  move(direction) {
    const step = this.next(this.step, direction);
    this.update({ step, direction: 0, phase: step > this.step ? 0 : 1 });
  }

  /** Play, or pause if already playing that way. @param {number} direction */
  toggle(direction) {
    if (this.direction === direction) this.update({ direction: 0, phase: 1 });
    else if (this.next(this.step, direction) !== this.step) this.update({ direction });
    else this.update({ direction, phase: 0, step: direction > 0 ? 0 : this.scene.length - 1 });
  }

  /** @param {number} elapsed milliseconds */
  tick(elapsed) {
    let { step, direction } = this;
    let phase = this.phase + (elapsed / STEP_MS) * (direction ? this.speed : 1.5);
    while (direction && phase >= 1) {
      const next = this.next(step, direction);
      if (next === step) direction = 0;
      else [step, phase] = [next, phase - 1];
    }
    this.update({ step, direction, phase: Math.min(1, phase) });
  }
}
