/** @import {Selection} from "./types.js" */
import { scheduleOf } from "./schedule.js";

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
  time: () => true,
};

/** Where the player is and how it moves. Every panel follows this one cursor. */
export class Cursor {
  /** @param {import("./scene.js").Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.schedule = scheduleOf(scene);
    this.step = scene.header.summary.opening;
    /** The estimated cycle when going by time, else null. `step` is then that of the block being watched. @type {number | null} */
    this.time = null;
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
    return this.flightOf(this.step);
  }

  /** The same for any step under way. @param {number} step */
  flightOf(step) {
    if (this.time !== null) {
      const { start, end } = this.schedule;
      const still = this.direction && (this.calm || this.speed > FASTEST_FLIGHT);
      return still ? 1 : Math.max(0, Math.min(1, (this.time - start[step]) / (end[step] - start[step])));
    }
    const still = this.calm || this.direction < 0 || (this.direction > 0 && this.speed > FASTEST_FLIGHT);
    return still ? 1 : Math.min(1, this.phase / FLIGHT);
  }

  /**
   * The step whose writes the memories show: the previous one until the data has landed.
   * By time no one step says that, so a fraction is added that tells `State.after` the moment.
   */
  get shown() {
    const step = this.done(this.step) ? this.step : this.step - 1;
    return this.time === null ? step : step + this.schedule.fractionOf(this.time);
  }

  /** Whether a step, of any block, has happened. @param {number} step */
  done(step) {
    if (this.time !== null) return this.schedule.end[step] <= this.time;
    return step < this.step || (step === this.step && this.flight === 1);
  }

  get block() {
    return this.scene.columns["steps.block"][this.step];
  }

  get moving() {
    return this.direction !== 0 || this.phase < 1;
  }

  /** @param {Partial<Pick<Cursor, "step" | "time" | "phase" | "direction" | "speed" | "stride" | "selection">>} changes */
  update(changes) {
    Object.assign(this, changes);
    if (this.stride !== "time") this.time = null;
    else {
      this.phase = 1;
      if (this.time === null || ("step" in changes && !("time" in changes))) this.time = this.schedule.end[this.step];
    }
    for (const listener of this.listeners) listener();
  }

  /** @param {number} step */
  seek(step) {
    this.update({ step: Math.max(0, Math.min(this.scene.length - 1, step)), phase: 1, direction: 0 });
  }

  /** Go to an estimated cycle, watching the same core. @param {number} cycle @param {number} direction */
  seekTime(cycle, direction = 0) {
    const { schedule } = this;
    const time = Math.max(0, Math.min(schedule.facts.total, cycle));
    this.update({ stride: "time", time, direction, step: schedule.stepAt(schedule.holder(this.block, time), time) });
  }

  /** Go to the start (-1) or the end (1). @param {number} side */
  jump(side) {
    if (this.time === null) this.seek(side * this.scene.length);
    else this.seekTime(side * Infinity);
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
    if (this.time !== null) {
      const ending = this.schedule.nextToEnd(this.block, this.time, direction);
      if (ending !== undefined) this.seek(ending);
      else this.seekTime(this.time + direction * this.schedule.typical);
      return;
    }
    const step = this.next(this.step, direction);
    this.update({ step, direction: 0, phase: step > this.step ? 0 : 1 });
  }

  /** Play, or pause if already playing that way. @param {number} direction */
  toggle(direction) {
    if (this.direction === direction) this.update({ direction: 0, phase: 1 });
    else if (this.time !== null)
      this.seekTime(this.timeLeft(direction) > 0 ? this.time : -direction * Infinity, direction);
    else if (this.next(this.step, direction) !== this.step) this.update({ direction });
    else this.update({ direction, phase: 0, step: direction > 0 ? 0 : this.scene.length - 1 });
  }

  /** Cycles until play by time ends. @param {number} direction */
  timeLeft(direction) {
    return (direction > 0 ? this.schedule.facts.total : 0) - direction * (this.time ?? 0);
  }

  /** @param {number} elapsed milliseconds */
  tick(elapsed) {
    if (this.time !== null) {
      const [cycles, way] = [(elapsed / STEP_MS) * this.speed * this.schedule.typical, this.direction];
      if (way) this.seekTime(this.time + way * cycles, cycles < this.timeLeft(way) ? way : 0);
      return;
    }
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
