/** @import {Panel} from "../model/types.js" */
import { make } from "../draw/dom.js";

/** @typedef {"idea" | "lanes" | "path" | "findings" | "source"} TabName */

/** Panels that share one box, of which one is in view. */
export class Tabs {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    /** @type {Map<TabName, {button: HTMLButtonElement, box: HTMLElement}>} */
    this.tabs = new Map();
    /** @type {TabName | null} */
    this.current = null;
    this.list = make("div", { role: "tablist", "aria-label": "Views" });
    this.element = make("div", { class: "tabs" }, this.list);
    this.list.onkeydown = (event) => this.moveByKey(event);
  }

  /** @param {TabName} name @param {(Node | string)[]} label @param {Panel} panel */
  add(name, label, panel) {
    const button = make("button", { type: "button", role: "tab", id: `tab-${name}` }, ...label);
    button.onclick = () => this.open(name);
    const box = make("div", { role: "tabpanel", "aria-labelledby": button.id }, panel.element);
    this.tabs.set(name, { button, box });
    this.list.append(button);
    this.element.append(box);
    this.mark();
  }

  /** @param {TabName} name */
  remove(name) {
    this.tabs.get(name)?.button.remove();
    this.tabs.get(name)?.box.remove();
    this.tabs.delete(name);
    this.mark();
  }

  /** @param {TabName} name */
  open(name) {
    if (name === this.current || !this.tabs.has(name)) return;
    this.current = name;
    this.mark();
    this.onChange();
  }

  mark() {
    if (!this.current || !this.tabs.has(this.current)) [this.current] = this.tabs.keys();
    for (const [name, { button, box }] of this.tabs) {
      button.ariaSelected = String(name === this.current);
      button.tabIndex = name === this.current ? 0 : -1;
      box.hidden = name !== this.current;
    }
  }

  /** While a tab has the focus, the arrows choose its neighbour and do not step. @param {KeyboardEvent} event */
  moveByKey(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || !this.current || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const names = [...this.tabs.keys()];
    const next = names[(names.indexOf(this.current) + by + names.length) % names.length];
    this.open(next);
    this.tabs.get(next)?.button.focus({ preventScroll: true });
  }
}
