// The player's keys. A key is handled, and listed under "?", from the same row of a table.
/** @import {Stage} from "./model/types.js" */
import { SPEEDS } from "./model/cursor.js";

/** @typedef {{keys: string[], does: string, act: (key: string) => void}} Row `keys` as in KeyboardEvent.key, letters in lower case */

/** @type {WeakMap<Element, {title: string, rows: Row[]}>} */
const tables = new WeakMap();

/** The key's name in the tables, or "" if a modifier makes it another program's shortcut. @param {KeyboardEvent} event */
function plainKey({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  // Typing "?" takes Shift on most keyboards.
  if (ctrlKey || metaKey || altKey || (shiftKey && key !== "?")) return "";
  return key.length === 1 ? key.toLowerCase() : key;
}

/** Whether the focused control has its own use for a key. @param {Element} target @param {string} key */
function isNative(target, key) {
  if (target.matches("select:not([data-by-pointer])")) return [" ", "Enter", "ArrowUp", "ArrowDown"].includes(key);
  if (target.matches("button, summary")) return [" ", "Enter"].includes(key);
  const scrolls = target.scrollHeight > target.clientHeight && /auto|scroll/.test(getComputedStyle(target).overflowY);
  return scrolls && ["ArrowUp", "ArrowDown", "PageUp", "PageDown"].includes(key);
}

/** Act on a key that the rows hold, and keep it from the page and from JupyterLab. @param {KeyboardEvent} event @param {Row[]} rows */
function handle(event, rows) {
  const key = plainKey(event);
  const row = rows.find(({ keys }) => keys.includes(key));
  if (!row) return;
  event.preventDefault();
  event.stopPropagation();
  row.act(key);
}

/** Give a part of the player keys of its own, which come first while it has focus. @param {HTMLElement} element @param {string} title @param {Row[]} rows */
export function ownKeys(element, title, rows) {
  tables.set(element, { title, rows });
  element.dataset.keys = "";
  element.addEventListener("keydown", (event) => handle(event, rows));
}

/** Every table in a player, by title. @param {Element} root */
export function keyTables(root) {
  const found = [root, ...root.querySelectorAll("[data-keys]")].flatMap((element) => tables.get(element) ?? []);
  return new Map(found.map(({ title, rows }) => [title, rows]));
}

/** @param {HTMLElement} root @param {Stage} stage @returns {Row[]} */
function playerKeys(root, { cursor }) {
  /** @param {number} by */
  const changeSpeed = (by) => cursor.update({ speed: SPEEDS[SPEEDS.indexOf(cursor.speed) + by] ?? cursor.speed });
  /** @param {"tile" | "time"} stride */
  const switchTo = (stride) => cursor.update({ stride: cursor.stride === stride ? "event" : stride });
  /** @param {string} selector */
  const part = (selector) => /** @type {HTMLElement | null} */ (root.querySelector(selector));
  function dismiss() {
    const list = part(":popover-open");
    if (list) list.hidePopover();
    else cursor.update({ selection: null });
    root.focus({ preventScroll: true });
  }
  return [
    { keys: [" "], does: "Play or pause", act: () => cursor.toggle(cursor.direction || 1) },
    { keys: ["r"], does: "Play backwards", act: () => cursor.toggle(-1) },
    { keys: ["ArrowLeft"], does: "Step back", act: () => cursor.move(-1) },
    { keys: ["ArrowRight"], does: "Step forward", act: () => cursor.move(1) },
    { keys: ["Home", "End"], does: "Go to the start or the end", act: (key) => cursor.jump(key === "End" ? 1 : -1) },
    { keys: ["ArrowUp", "ArrowDown"], does: "Faster or slower", act: (key) => changeSpeed(key === "ArrowUp" ? 1 : -1) },
    { keys: ["t"], does: "Step by tile, or by event", act: () => switchTo("tile") },
    { keys: ["c"], does: "Play all cores at once, by time", act: () => switchTo("time") },
    { keys: ["f"], does: "Full screen", act: () => part('button[aria-label*="full screen" i]')?.click() },
    { keys: ["Escape"], does: "Close this list, or clear the selection", act: dismiss },
    { keys: ["?"], does: "List the keys", act: () => part(".key-list")?.togglePopover() },
  ];
}

/** After the pointer has used a control, Space should play rather than work that control again. @param {HTMLElement} root */
function takeFocusBack(root) {
  const refocus = () => root.focus({ preventScroll: true });
  root.addEventListener("click", (event) => {
    if (event.detail && /** @type {Element} */ (event.target).closest("button, summary")) refocus();
  });
  // A menu that is closed without a change tells nobody, so it keeps the focus but gives up its keys.
  root.addEventListener("pointerdown", ({ target }) => {
    if (target instanceof HTMLSelectElement) target.dataset.byPointer = "";
  });
  root.addEventListener("focusout", ({ target }) => {
    if (target instanceof HTMLSelectElement) delete target.dataset.byPointer;
  });
  // Arrows change a closed menu one entry at a time, so it must keep the focus for the next press.
  let arrowDown = false;
  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    root.addEventListener(type, ({ key, altKey }) => {
      arrowDown = type === "keydown" && key.startsWith("Arrow") && !altKey;
    });
  }
  root.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && !arrowDown) refocus();
  });
}

/**
 * Take the player's keys while it has focus, or at all times if the page is its own.
 * @param {HTMLElement} root @param {Stage} stage @param {boolean} ownsPage
 */
export function listenToKeys(root, stage, ownsPage) {
  const rows = playerKeys(root, stage);
  tables.set(root, { title: "Anywhere in the player", rows });
  root.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (isNative(target, plainKey(event))) return event.stopPropagation();
    handle(event, rows);
    if (event.defaultPrevented && target.matches("[data-by-pointer]")) root.focus({ preventScroll: true });
  });
  if (ownsPage) document.addEventListener("keydown", (event) => handle(event, rows));
  takeFocusBack(root);
}
