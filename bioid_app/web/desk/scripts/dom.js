// Builds elements. Every string becomes a text node, so users' text is never read as HTML.

/** `h("button.bd-key", { onclick }, "Text")`. Empty children and attributes are left out. */
function h(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

/** A click does not take the focus, so that Enter goes on meaning "accept". */
function button(label, key, onclick, attributes = {}) {
  const onmousedown = (event) => event.preventDefault();
  return h(
    "button.bd-button",
    { type: "button", onclick, onmousedown, ...attributes },
    key && h("kbd", { "aria-hidden": "true" }, key),
    label,
  );
}

function link(label, url) {
  const onclick = (event) => event.stopPropagation();
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer", onclick }, label);
}

function joined(parts, separator = " · ") {
  return parts.filter(Boolean).flatMap((part, at) => (at ? [separator, part] : [part]));
}

function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

function percent(share) {
  if (share < 0.005) return "<1%";
  return share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

function bar(share) {
  const filled = h("i");
  filled.style.width = `${100 * share}%`;
  return h("span.bd-bar", { "aria-hidden": "true" }, filled);
}

function isTyping(event) {
  const target = event.composedPath()[0];
  return Boolean(target.isContentEditable || target.matches?.("input, textarea, select"));
}

/**
 * Streamlit calls a component again for all new data, and cleans up only when it leaves the page.
 * This makes one `View` for all those calls.
 */
function mount(View, { data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".bd");
  root.post = (message) => setTriggerValue("message", message);
  root.view ??= new View(root, data);
  root.view.receive(data);
  return () => {
    root.view?.close();
    root.view = null;
  };
}
