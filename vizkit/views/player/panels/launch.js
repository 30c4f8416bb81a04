/** @import {Address, Panel, Stage} from "../model/types.js" */
import { begin, CHAR, fill, label, measure, outline } from "../draw/canvas.js";
import { make, section } from "../draw/dom.js";
import { LEFT_OUT } from "../draw/theme.js";
import { grouped } from "../model/places.js";
import { countUpTo } from "../model/scene.js";

const BAR = { y: 10, height: 20 };
/** A window is drawn, and can be clicked, at least this many pixels wide. */
const NARROWEST = 5;

/** The call and the command that open on a step. @param {Address} address */
export function howToSee({ event, hit }) {
  const [keyword, option] = hit === undefined ? ["", ""] : [`, hit=${hit}`, ` --show-hit ${hit}`];
  const copyable = (/** @type {string} */ text) => make("code", { class: "copyable" }, text);
  return [
    copyable(`trace.show(event=${event}${keyword})`),
    " or ",
    copyable(`vizkit check run.vkt -o part.html --show-event ${event}${option}`),
  ];
}

/** Every block's steps, and which of them this view carries. Absent if it has all. @param {Stage} stage @returns {Panel} */
export function launch({ scene, cursor, theme }) {
  const { windows, faults } = scene.header.overview;
  if (!windows) return { element: make("section", { hidden: "" }), draw() {} };
  const { unit, contents } = scene.header.summary;
  const [edges, places, events, hits, tiles] = ["firstPlace", "postPlace", "postEvent", "postHit", "postTile"].map(
    (name) => scene.columns[`overview.${name}`],
  );
  const total = edges[edges.length - 1];
  const blockAt = (/** @type {number} */ place) => countUpTo(edges, place) - 1;
  /** The steps here in the order of their places, and each window's first among them. */
  const byPlace = scene.carried.flatMap((block) => scene.stepsOfBlock[block]);
  const placeOf = new Float64Array(scene.length);
  const firsts = [0];
  for (const [from, to] of windows) {
    const first = firsts[firsts.length - 1];
    for (let place = from; place < to; place++) placeOf[byPlace[first + place - from]] = place;
    firsts.push(first + to - from);
  }

  const canvas = make("canvas", { role: "img", "aria-label": "Every block's steps, and those that this view carries" });
  const [marker, advice] = [make("i", { class: "marker" }), make("p", { class: "advice" })];
  const note = `this view carries ${grouped(scene.length)} of ${grouped(total)} steps: ${contents}`;
  const heading = make("span", { class: "detail", title: note }, note);
  const element = section("launch", "Whole run", [heading], make("div", {}, canvas, marker), advice);

  /** @param {number} from @param {number} to */
  function boxOf(from, to, least = 0) {
    const room = measure(canvas).width;
    const width = Math.max(least, ((to - from) / total) * room);
    return { ...BAR, width, x: Math.max(0, Math.min(room - width, ((from + to) / 2 / total) * room - width / 2)) };
  }

  /** @param {number} place @param {string} lead */
  function point(place, lead) {
    const post = Math.max(0, countUpTo(places, place) - 1);
    const where = `${unit} ${blockAt(places[post])}${tiles[post] < 0 ? "" : `, tile ${grouped(tiles[post])}`}`;
    const address = hits[post] < 0 ? { event: events[post] } : { event: events[post], hit: hits[post] };
    advice.replaceChildren(lead, make("b", {}, where), ": ", ...howToSee(address));
  }

  canvas.onclick = ({ offsetX }) => {
    const boxes = windows.map(([from, to]) => boxOf(from, to, NARROWEST));
    const at = boxes.findIndex(({ x, width }) => offsetX >= x && offsetX < x + width);
    if (at < 0) return point((offsetX / measure(canvas).width) * total, "To see ");
    const share = (offsetX - boxes[at].x) / boxes[at].width;
    return cursor.seek(byPlace[firsts[at] + Math.floor(share * (firsts[at + 1] - firsts[at]))]);
  };
  const gaps = [0, ...windows.map(([, to]) => to)].map((from, at) => [from, windows[at]?.[0] ?? total]);
  const [from, to] = gaps.reduce((widest, gap) => (gap[1] - gap[0] > widest[1] - widest[0] ? gap : widest));
  point((from + to) / 2, "Striped steps are left out; click any for its command. ");

  const paint = () => {
    const { pen, width } = begin(canvas);
    const { ink, muted, danger, card } = theme.colors;
    let labelled = 0;
    for (let place = 0; place < total; ) {
      const block = blockAt(place);
      const end = Math.min(total, Math.max(edges[block + 1], Math.ceil(place + total / width)));
      const box = boxOf(place, end);
      fill(pen, box, theme.core(block), 0.5);
      if (box.width > 6) fill(pen, { ...box, x: Math.round(box.x), width: 1 }, card);
      const name = block && box.width < 90 ? `${block}` : `${unit.toLowerCase()} ${block}`;
      if (box.x >= labelled && box.x + name.length * CHAR < width) {
        label(pen, name, box.x + 1, BAR.y + BAR.height + 9, { color: muted });
        labelled = box.x + (name.length + (box.width > 6 ? 0.5 : 6)) * CHAR;
      }
      place = end;
    }
    fill(pen, boxOf(0, total), theme.patterns[LEFT_OUT]);
    for (const [first, end] of windows) {
      const box = boxOf(first, end, NARROWEST);
      fill(pen, box, theme.core(blockAt(first)));
      if (windows.length <= width / 16) outline(pen, [box], ink);
    }
    pen.fillStyle = danger;
    for (const place of faults) pen.fill(new Path2D(`M${boxOf(place, place + 1, 10).x} 0h10l-5 9z`));
  };

  let painted = "";
  return {
    element,
    draw(step) {
      const look = theme.name + measure(canvas).width;
      if (look !== painted) paint();
      painted = look;
      marker.style.translate = `${boxOf(placeOf[step.index], placeOf[step.index] + 1, 2).x}px`;
    },
  };
}
