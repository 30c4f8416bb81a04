import { make } from "../draw/dom.js";
import { keyTables } from "../keys.js";

/** @type {Record<string, string>} */
const KEY_CAPS = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  PageUp: "PgUp",
  PageDown: "PgDn",
};

/** @param {string} key */
function keyCap(key) {
  return make("kbd", {}, KEY_CAPS[key] ?? key[0].toUpperCase() + key.slice(1));
}

/** @param {[string, import("../keys.js").Row[]]} table */
function group([title, rows]) {
  const entries = rows.flatMap(({ keys, does }) => [make("dt", {}, ...keys.map(keyCap)), make("dd", {}, does)]);
  return make("div", {}, make("h3", {}, title), make("dl", {}, ...entries));
}

/** The "?" button, and the list of keys that it opens. */
export function keyList() {
  const list = make("div", { class: "key-list", popover: "", role: "dialog", "aria-label": "Keys" });
  const button = make("button", { type: "button", title: "Keys (?)", "aria-label": "Keys" }, "?");
  button.popoverTargetElement = list;
  // Filled as it opens, when every panel has declared its keys.
  list.addEventListener("beforetoggle", () => {
    const root = /** @type {Element} */ (list.closest(".player"));
    list.replaceChildren(
      make("div", { class: "groups" }, ...[...keyTables(root)].map(group)),
      make("p", {}, keyCap("Tab"), " goes to the next control, tab or tensor, and ", keyCap("Enter"), " presses it."),
    );
  });
  return [button, list];
}
