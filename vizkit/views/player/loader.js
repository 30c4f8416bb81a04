// Inlined ahead of every player. It links the other modules in the browser, so there is no build step.

/** @param {BlobPart} deflated */
function inflate(deflated) {
  return new Response(new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/**
 * Import the player. Modules come in dependency order, and name each other as "vizkit:<position>".
 * @param {string} packed
 * @returns {Promise<import("./main.js").Mount>}
 */
export async function link(packed) {
  /** @type {{modules: string[], style: string}} */
  const { modules, style } = await inflate(fromBase64(packed)).json();
  /** @type {string[]} */
  const urls = [];
  for (const module of modules) {
    const source = module.replace(/"vizkit:(\d+)"/g, (_, position) => JSON.stringify(urls[position]));
    urls.push(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  }
  const { mount } = await import(urls[urls.length - 1]);
  return async (host, scene) => mount(host, await inflate(scene).arrayBuffer(), style);
}

/**
 * Define the element that turns a poster and its scene into a player. Where scripts are stripped, the poster stays.
 * @param {string} tag
 * @param {string} packed
 */
export function defineElement(tag, packed) {
  if (customElements.get(tag)) return;
  const linked = link(packed);
  class PlayerElement extends HTMLElement {
    started = false;

    async connectedCallback() {
      if (this.started) return;
      this.started = true;
      if (document.readyState === "loading") {
        await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
      }
      const scene = this.querySelector("script")?.textContent ?? "";
      this.player = await (await linked)(this, fromBase64(scene));
    }
  }
  customElements.define(tag, PlayerElement);
}

/**
 * The player as an anywidget module, with `cursor` and `selection` kept in step with Python.
 * @param {string} packed
 */
export function widgetModule(packed) {
  /** @param {{model: import("./model/types.js").WidgetModel, el: HTMLElement}} view */
  async function render({ model, el }) {
    const host = el.appendChild(document.createElement("div"));
    const player = await (await link(packed))(host, model.get("_scene"));
    return player.bind(model);
  }
  return { render };
}
