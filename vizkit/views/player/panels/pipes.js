/** @import {Panel, Stage} from "../model/types.js" */
import { measure } from "../draw/canvas.js";
import { make, section, setText } from "../draw/dom.js";
import { grouped } from "../model/places.js";
import { countUpTo } from "../model/scene.js";
import { Lanes } from "./pipes_lanes.js";

/** A long block opens on a window of about this many typical steps. */
const OPENING_STEPS = 40;
const FEWEST_CYCLES = 12;

/** @param {number} count */
const cyclesText = (count) => `${grouped(count)} cycle${count === 1 ? "" : "s"}`;

/** The shown block's pipes on the estimated timeline. @param {Stage} stage @returns {Panel} */
export function pipes(stage) {
  const { scene, cursor } = stage;
  const { schedule } = cursor;
  const { label, notes, total, microseconds } = schedule.facts;
  const canvas = make("canvas", { role: "img", "aria-label": "Each pipe's instructions against estimated time" });
  const lanes = new Lanes(stage, canvas);
  const [note, words] = [make("span", { class: "detail" }), make("p", { class: "stall" })];
  /** @type {number | undefined} */
  let hovered;
  let [wanted, followed] = [OPENING_STEPS * schedule.typical, ""];
  /** @type {{x: number, from: number, moved: boolean} | null} */
  let drag = null;

  const now = () => cursor.time ?? schedule.start[cursor.step];

  /** @param {number} step */
  function describe(step) {
    const { name, pipe } = schedule.form(step);
    const [start, end] = [schedule.start[step], schedule.end[step]];
    const timing = `${name} takes ${cyclesText(end - start)} on ${pipe}, from cycle ${grouped(start)}.`;
    // An instruction is usually held up through the waits just before it on its pipe.
    const lane =
      schedule.lanes[cursor.block].find(({ steps }) => steps[countUpTo(steps, step) - 1] === step)?.steps ?? [];
    let at = countUpTo(lane, step) - 1;
    while (schedule.works(step) && at > 0 && !schedule.stalled[lane[at]] && !schedule.works(lane[at - 1])) at--;
    const stalled = schedule.stalled[lane[at]];
    return stalled ? `${timing} Before it, ${pipe} waited ${cyclesText(stalled)} ${schedule.cause(lane[at])}.` : timing;
  }

  /** Every pipe that stands stalled at a time. @param {number} time */
  function stallsAt(time) {
    const next = schedule.lanes[cursor.block].flatMap(({ steps, starts }) => steps[countUpTo(starts, time)] ?? []);
    const stalled = next.filter((step) => schedule.start[step] - schedule.stalled[step] <= time);
    return stalled.map((step) => `${schedule.form(step).pipe} waits ${schedule.cause(step)}.`).join(" ");
  }

  let painted = "";
  const look = () => [cursor.step, cursor.time, stage.theme.name, measure(canvas).width].join();

  function paint() {
    painted = look();
    const [first, last] = schedule.span(cursor.block);
    lanes.cycles = Math.min(last - first, wanted);
    // Turn the page when the cursor leaves the window, but leave a window that the reader dragged away.
    const place = [cursor.step, cursor.time].join();
    if (place !== followed && (now() < lanes.from || now() > lanes.from + 0.92 * lanes.cycles)) {
      lanes.from = now() - lanes.cycles * (cursor.direction < 0 ? 0.85 : 0.15);
    }
    followed = place;
    lanes.from = Math.max(first, Math.min(last - lanes.cycles, lanes.from));
    if (hovered !== undefined && scene.columns["steps.block"][hovered] !== cursor.block) hovered = undefined;
    lanes.paint(hovered);
    const stalls = hovered === undefined && cursor.time !== null ? stallsAt(cursor.time) : "";
    setText(words, stalls || describe(hovered ?? cursor.step));
    words.title = words.textContent ?? "";
  }

  /** @param {number} factor @param {number} around */
  function zoom(factor, around = Math.max(lanes.from, Math.min(lanes.from + lanes.cycles, now()))) {
    wanted = Math.max(FEWEST_CYCLES, lanes.cycles * factor);
    if (wanted < Infinity) lanes.from = around - ((around - lanes.from) * wanted) / lanes.cycles;
    paint();
  }

  canvas.onpointerdown = (event) => {
    drag = { x: event.offsetX, from: lanes.from, moved: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    if (drag && (drag.moved || Math.abs(offsetX - drag.x) > 4)) {
      drag.moved = true;
      lanes.from = drag.from + lanes.timeAt(drag.x) - lanes.timeAt(offsetX);
    }
    hovered = lanes.stepAt(offsetX, offsetY);
    paint();
  };
  canvas.onpointerup = ({ offsetX, offsetY }) => {
    const [clicked, step] = [drag && !drag.moved, lanes.stepAt(offsetX, offsetY)];
    drag = null;
    if (clicked && step !== undefined) cursor.seek(step);
    else if (clicked && cursor.time !== null) cursor.seekTime(lanes.timeAt(offsetX));
  };
  canvas.onpointerleave = () => {
    [hovered, drag] = [undefined, null];
    paint();
  };
  // A plain wheel must go on scrolling the notebook.
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY / 100))), lanes.timeAt(event.offsetX));
  };
  /** @type {[string, string, number][]} */
  const zooms = [
    ["−", "Widen the timeline", 2],
    ["+", "Magnify the timeline", 0.5],
    ["all", "Fit the timeline", Infinity],
  ];
  const buttons = zooms.map(([text, name, factor]) =>
    Object.assign(make("button", { type: "button", title: name, "aria-label": name }, text), {
      onclick: () => zoom(factor),
    }),
  );
  const badge = make("span", { class: label.startsWith("VERY") ? "estimate loud" : "estimate" }, label);
  const key = make("p", { class: "assumed" }, ["Hatched: stalled. Arrow: from set to wait.", ...notes].join(" "));
  const element = section("pipes", "Pipes", [badge, note, ...buttons], canvas, words, key);
  // Time runs on between the moments at which panels are drawn.
  cursor.listeners.add(() => cursor.time === null || !stage.theme.name || paint());

  return {
    element,
    draw({ block }) {
      const who = `${scene.header.summary.unit.toLowerCase()} ${block}`;
      const time = microseconds?.toLocaleString("en", { maximumSignificantDigits: 3 });
      setText(note, `${who} · ${time ? `launch ${cyclesText(total)}, ${time} µs` : "the steps shown, timed alone"}`);
      // By time, the listener above has just painted, unless it is the size or the theme that changed.
      if (cursor.time === null || look() !== painted) paint();
    },
  };
}
