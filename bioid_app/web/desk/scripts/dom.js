// Builds elements. Every string becomes a text node, so users' text is never read as HTML.

/**
 * `h("button.bd-key", { onclick }, "Text")`. Empty children and attributes are left out.
 * @param {string} spec @param {Record<string, unknown>} [attributes] @param {Child[]} children
 */
export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  setAttributes(element, attributes);
  fill(element, children);
  return element;
}

/** @param {Element} element @param {Record<string, unknown>} attributes */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const text = value === true ? "" : value;
    if (name.startsWith("on")) Reflect.set(element, name, value);
    else if (text === false || text == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== text) element.setAttribute(name, String(text));
  }
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (!child) return [];
  return [typeof child === "number" ? String(child) : child];
}

/** @type {WeakMap<Element, string>} */
const signatures = new WeakMap();

/**
 * Replies from the server must not replace a button between its press and its release.
 * @param {Element} element @param {Child} content
 * @param {unknown} identity What the content's handlers depend on, besides what it shows.
 */
export function fillIfChanged(element, content, identity = null) {
  const fresh = h("div", {}, content);
  const signature = JSON.stringify([fresh.innerHTML, identity]);
  if (signature !== signatures.get(element)) fill(element, [...fresh.childNodes]);
  signatures.set(element, signature);
}

/** @type {WeakMap<Element, Map<unknown, { signature: string, node: Element }>>} */
const keyed = new WeakMap();

/**
 * For a long list: only the items whose signature changed are made again.
 * @param {Element} element @param {Keyed[]} items
 */
export function fillKeyed(element, items) {
  const [old, now] = [keyed.get(element) ?? new Map(), new Map()];
  for (const [key, signature, make] of items)
    now.set(
      key,
      old.get(key)?.signature === signature ? old.get(key) : { signature, node: make() },
    );
  for (const [key, item] of old) if (now.get(key) !== item) item.node.remove();
  let next = element.firstChild;
  for (const { node } of now.values())
    if (node === next) next = node.nextSibling;
    else element.insertBefore(node, next);
  keyed.set(element, now);
}

/** Scrolls the pane alone, and only if need be. @param {Element} pane @param {Element | null} target */
export function reveal(pane, target, margin = 0) {
  if (!target) return;
  const [frame, box] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  if (box.top < frame.top + margin || box.bottom > frame.bottom - margin)
    pane.scrollTop += box.top - frame.top - (frame.height - box.height) / 3;
}

/** A click must not take the focus, so that Enter goes on meaning "accept". @param {Event} event */
export const keepFocus = (event) => event.preventDefault();

/**
 * @param {Child} label @param {string} key @param {((event: MouseEvent) => void) | null} onclick
 * @param {Record<string, unknown>} attributes
 */
export function button(label, key, onclick, attributes = {}) {
  return h(
    "button.bd-button",
    { type: "button", onclick, onmousedown: keepFocus, ...attributes },
    key && h("kbd", { "aria-hidden": "true" }, key),
    label,
  );
}

/** @param {string} label @param {Record<string, unknown>} attributes */
export function input(label, attributes) {
  return /** @type {HTMLInputElement} */ (h("input", { "aria-label": label, ...attributes }));
}

/** @param {string} label @param {[value: number | string, label: string][]} options */
export function select(label, options) {
  const choices = options.map(([value, text]) => h("option", { value }, text));
  return /** @type {HTMLSelectElement} */ (h("select", { "aria-label": label }, choices));
}

/** @param {string} label @param {string} url */
export function link(label, url) {
  const onclick = (/** @type {Event} */ event) => event.stopPropagation();
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer", onclick }, label);
}

/** A link for the mouse alone, as an option may hold nothing that takes the focus. @param {string} label @param {string} url */
export function mouseLink(label, url) {
  const onclick = (/** @type {Event} */ event) => {
    event.stopPropagation();
    open(url, "_blank", "noopener,noreferrer");
  };
  return h("a", { onclick }, label);
}

/** Words that only a screen reader gives, after those on the screen. @param {string} text */
export const spoken = (text) => h("span.bd-spoken", {}, text);

/** @param {number} share */
export function bar(share) {
  const filled = h("i");
  filled.style.width = `${100 * share}%`;
  return h("span.bd-bar", { "aria-hidden": "true" }, filled);
}

/** @param {string[]} headers @param {Child[]} rows */
export function table(headers, rows) {
  const cells = headers.map((header) => h("th", { scope: "col" }, header));
  return h("table.bd-table", {}, h("thead", {}, h("tr", {}, cells)), h("tbody", {}, rows));
}

/** @param {Child[]} cells @param {Record<string, unknown>} attributes */
export function tableRow(cells, attributes = {}) {
  const row = cells.map((cell) => h("td", {}, cell));
  return h("tr", attributes, row);
}
