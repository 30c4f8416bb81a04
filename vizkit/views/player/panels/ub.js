/** @import {Box, Panel, Slot, Stage, Step} from "../model/types.js" */
import { paintAddressBar } from "../draw/address_bar.js";
import { begin, label, measure, outline, SANS, shifted } from "../draw/canvas.js";
import { paintAccesses, paintCells } from "../draw/cells.js";
import { make, section, setText } from "../draw/dom.js";
import { Folding } from "../draw/folding.js";
import { describeElement, onHover } from "../draw/readout.js";
import { Mark } from "../model/memory.js";
import { grouped } from "../model/places.js";
import { cores } from "./cores.js";

const BAR = { y: 14, height: 14 };
const SLOTS_TOP = 46;
const NAME_HEIGHT = 30;
const GAP = 10;
const NARROWEST = 56;

/** @typedef {{slot: Slot, box: Box, dtype: number, folding: Folding}} Drawer a slot, enlarged under the address bar */

/** The slots to enlarge: all that fit, else those nearest the current instruction. @param {Slot[]} slots @param {number[]} addresses @param {number} room */
function chooseSlots(slots, addresses, room) {
  const distance = (/** @type {Slot} */ slot) =>
    Math.min(...[...addresses, 0].map((at) => Math.max(0, slot.address - at, at + 1 - slot.address - slot.bytes)));
  const nearest = slots.length > room ? slots.toSorted((a, b) => distance(a) - distance(b)).slice(0, room) : slots;
  return slots.filter((slot) => nearest.includes(slot));
}

/** The current core's UB: an address bar, and under it each slot's elements. @param {Stage} stage @returns {Panel} */
export function unifiedBuffer(stage) {
  const { scene, state, cursor, theme, highlights } = stage;
  const { ubBytes } = scene.header.memories;
  const tabs = cores(stage);
  const canvas = make("canvas", { class: "slots", role: "img", "aria-label": "The current core's UB" });
  const [note, readout] = [make("span", { class: "detail" }), make("span", { class: "readout" })];
  /** @type {Drawer[]} */
  let drawers = [];
  let painted = "";
  let [shownMemory, span, barWidth] = [-1, 1, 1];

  onHover(
    canvas,
    (x, y) => {
      const drawer = drawers.find(({ box }) => x >= box.x && x < box.x + box.width);
      if (!drawer) return "";
      const { slot, dtype, folding } = drawer;
      const flat = folding.elementAt(x, y);
      if (flat === null) return `${slot.name}: bytes ${grouped(slot.address)} to ${grouped(slot.address + slot.bytes)}`;
      return describeElement(
        stage,
        `${slot.name}[${flat}]`,
        shownMemory,
        slot.address + flat * scene.dtypes[dtype].size,
        dtype,
      );
    },
    (text) => setText(readout, text),
  );

  /** @param {number} start @param {number} end @returns {Box[]} */
  function onBar(start, end) {
    const [left, right] = [start, end].map((at) => 1 + (Math.max(0, Math.min(span, at)) / span) * barWidth);
    return [{ x: left, y: BAR.y, width: right - left, height: BAR.height }];
  }

  /** @param {number} start @param {number} end */
  function boxes(start, end) {
    const inSlots = drawers.flatMap(({ slot, dtype, folding }) => {
      const { size } = scene.dtypes[dtype];
      return folding.boxes(Math.floor((start - slot.address) / size), Math.ceil((end - slot.address) / size));
    });
    return inSlots.length ? inSlots : onBar(start, end);
  }

  /** @type {Map<Slot, number>} */
  const fills = new Map();
  /** How far into a slot the run ever puts anything but padding, and one data block more. @param {Slot} slot */
  function filled(slot) {
    if (!fills.has(slot)) {
      const [first, starts, lengths, marks] = ["first", "start", "length", "mark"].map(
        (name) => scene.columns[`patches.${name}`],
      );
      let end = 0;
      for (let patch = first[shownMemory]; patch < first[shownMemory + 1]; patch++) {
        const offset = starts[patch] - slot.address;
        if (marks[patch] !== Mark.PADDING && offset < slot.bytes) end = Math.max(end, offset + lengths[patch]);
      }
      fills.set(slot, end ? 32 * Math.ceil(end / 32 + 1) : slot.bytes);
    }
    return fills.get(slot) ?? slot.bytes;
  }

  /** @param {Step} step @param {number} width @param {number} height @returns {Drawer[]} */
  function arrange(step, width, height) {
    const addresses = step.accesses.filter(({ memory }) => memory === shownMemory).map(({ address }) => address);
    const slots = chooseSlots(scene.blocks[step.block].slots, addresses, Math.floor(width / (NARROWEST + GAP)));
    const memory = state.after(shownMemory, cursor.step);
    const weights = slots.map((slot) => slot.bytes ** 0.3);
    const spare = (width - 2 - slots.length * (NARROWEST + GAP) + GAP) / weights.reduce((a, b) => a + b, 0);
    let x = 1;
    return slots.map((slot, position) => {
      const writtenAs = memory.writtenAs(slot.address);
      const dtype = writtenAs < 0 ? slot.dtype : writtenAs;
      const y = SLOTS_TOP + NAME_HEIGHT;
      const box = { x, y, width: NARROWEST + spare * weights[position], height: height - y - 2 };
      x += box.width + GAP;
      const fold = (/** @type {number} */ bytes) =>
        new Folding([Math.floor(bytes / scene.dtypes[dtype].size) || 1], box, { ticks: false });
      let folding = fold(slot.bytes);
      if (!folding.readable && filled(slot) <= slot.bytes / 2 && fold(filled(slot)).readable)
        folding = fold(filled(slot));
      folding.stretch(box);
      return { slot, box, dtype, folding };
    });
  }

  /** @param {CanvasRenderingContext2D} pen @param {Drawer} drawer @param {number} block */
  function paintDrawer(pen, { slot, box, dtype, folding }, block) {
    const [from] = onBar(slot.address, slot.address + slot.bytes);
    pen.beginPath();
    pen.moveTo(from.x, from.y + from.height);
    pen.lineTo(from.x + from.width, from.y + from.height);
    for (const [x, y] of [
      [box.x + box.width, SLOTS_TOP],
      [box.x + box.width, box.y],
      [box.x, box.y],
      [box.x, SLOTS_TOP],
    ]) {
      pen.lineTo(x, y);
    }
    pen.fillStyle = `${theme.core(block)}1c`;
    pen.fill();
    pen.strokeStyle = `${theme.core(block)}70`;
    pen.lineWidth = 1;
    pen.stroke();
    const [room, { ink, muted }] = [box.width - 8, theme.colors];
    label(pen, slot.name, box.x + 4, SLOTS_TOP + 8, { color: ink, font: `600 11.5px ${SANS}`, room });
    const { name, size } = scene.dtypes[dtype];
    const cropped = (folding.size + 1) * size <= slot.bytes;
    const contents = `${cropped ? "first " : ""}${grouped(folding.size)} × ${name}`;
    const sizes = [`${grouped(slot.bytes)} B`, slot.used ? contents : "never used"];
    const font = `10px ${SANS}`;
    pen.font = font;
    const fitting = [sizes.join(" · "), sizes[1], sizes[0]].find((text) => pen.measureText(text).width <= room);
    label(pen, fitting ?? "", box.x + 4, SLOTS_TOP + 22, { color: muted, font });
    const memory = state.after(shownMemory, cursor.shown);
    paintCells(pen, theme, folding, {
      memory,
      address: slot.address,
      dtype: scene.dtypes[dtype],
      dtypes: scene.dtypes,
    });
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} block @param {number} width */
  function paintBar(pen, block, width) {
    const { reserved } = scene.blocks[block];
    const { muted, line, danger } = theme.colors;
    // A mostly free UB is cut short, or its buffers would be a sliver.
    const reach = scene.reach(block);
    const cut = reach > 0 && reach < 0.8 * ubBytes;
    span = cut ? reach : Math.max(ubBytes, reserved);
    barWidth = cut ? Math.floor(0.8 * width) : width - 2;
    paintAddressBar(pen, stage, block, { x: 1, ...BAR, width: barWidth }, span);
    if (cut) {
      outline(pen, [{ x: barWidth + 4.5, ...BAR, width: width - barWidth - 6 }], line, 1, [3, 2]);
      const free = `${grouped(ubBytes - reach)} B ${reach > reserved ? "untouched" : "free"}`;
      label(pen, free, (barWidth + width) / 2, BAR.y + 8, { color: muted, align: "center" });
    }
    if (reserved > ubBytes) outline(pen, onBar(ubBytes, reserved), danger, 2);
    const last = grouped(Math.max(ubBytes, reserved));
    label(pen, last, width - 1, 6, { color: muted, align: "right" });
    let taken = 0;
    for (const address of [0, ...scene.blocks[block].slots.map((slot) => slot.address), reserved]) {
      const [{ x }] = onBar(address, address);
      const end = x + pen.measureText(grouped(address)).width + 10;
      if (x < taken || end > width - pen.measureText(last).width) continue;
      label(pen, grouped(address), x, 6, { color: muted });
      taken = end;
    }
  }

  return {
    element: section("ub", "UB", [note, readout], tabs.element, canvas),
    draw(step) {
      tabs.draw(step);
      const { applied } = state.after(scene.ubOf(step.block), cursor.shown);
      const picture = [
        step.block,
        applied,
        highlights.version,
        step.accesses.length ? step.index : -1,
        theme.name,
        measure(canvas).width,
      ].join();
      if (picture === painted) return;
      painted = picture;
      const { pen, width, height } = begin(canvas);
      const { slots, allSlots = slots.length, reserved, detail } = scene.blocks[step.block];
      shownMemory = scene.ubOf(step.block);
      paintBar(pen, step.block, width);
      drawers = arrange(step, width, height);
      for (const drawer of drawers) paintDrawer(pen, drawer, step.block);
      paintAccesses(pen, stage, step, shownMemory, boxes);
      highlights.paint(pen, theme, shownMemory, cursor.shown, boxes);
      const handled = drawers.filter(({ slot }) => step.form.kind === "queue" && slot === step.accesses[0]?.slot);
      outline(
        pen,
        handled.map(({ box }) => ({ ...box, y: SLOTS_TOP, height: NAME_HEIGHT })),
        theme.core(step.block),
        2,
      );
      const who = `${scene.header.summary.unit.toLowerCase()} ${step.block}`;
      const facts = [`each core's own unified buffer · ${who} reserves ${grouped(reserved)} of ${grouped(ubBytes)} B`];
      if (drawers.length < allSlots) facts.push(`${drawers.length} of ${grouped(allSlots)} slots enlarged`);
      if (detail === "outline") facts.push("some values are left out");
      setText(note, facts.join(" · "));
    },
    locate: (memory, start, end) =>
      memory === shownMemory ? shifted(boxes(start, end), canvas.getBoundingClientRect()) : [],
  };
}
