// All that the components know of the Streamlit page around them.

import { Outbox } from "./state/outbox.js";

const TICK_MS = 250;

/**
 * Streamlit calls a component again for all new data. This makes one `View` for all those calls.
 * It also cleans up after a call that newer data overtook, which must not close a view in use.
 * @template {Receipt} Data
 * @param {new (root: Root, data: Data) => Root["view"]} View
 * @param {{ data: Data, parentElement: Element, setTriggerValue: Function }} component
 */
export function mount(View, { data, parentElement, setTriggerValue }) {
  const root = /** @type {Root} */ (parentElement.querySelector(".bd"));
  root.post = (message) => setTriggerValue("message", message);
  root.view ??= new View(root, data);
  root.view.receive(data);
  return () =>
    setTimeout(() => {
      if (root.isConnected) return;
      root.view?.close();
      root.view = null;
    });
}

/**
 * An outbox that sends through the component, until `signal` is aborted.
 * @param {Root} root @param {string} scope
 * @param {{ signal: AbortSignal, onTick(): void, extras?(): object, storage?(): Storage }} options
 */
export function openOutbox(root, scope, { signal, onTick, extras, storage = () => localStorage }) {
  const post = (/** @type {object} */ message) =>
    signal.aborted || root.post({ ...extras?.(), ...message });
  const outbox = new Outbox(scope, { post, storage, isConnected });
  const timer = setInterval(() => {
    outbox.tick();
    onTick();
  }, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  const warn = (/** @type {Event} */ event) =>
    outbox.isFragile && outbox.pending.length && event.preventDefault();
  addEventListener("beforeunload", warn, { signal });
  return outbox;
}

function isConnected() {
  const app = document.querySelector("[data-test-connection-state]");
  return !app || app.getAttribute("data-test-connection-state") === "CONNECTED";
}

/** Its dialog would hide the desk, which works without the server. Says whether there was one. */
export function dismissConnectionError() {
  if (isConnected()) return false;
  const close = document.querySelector('[data-testid="stDialog"] button[aria-label="Close"]');
  if (close instanceof HTMLElement) close.click();
  return Boolean(close);
}

/**
 * A closed menu keeps the focus on its button, where Enter would open it again, and the Demo's box
 * keeps it once its caption is entered.
 * @param {HTMLElement} root @param {AbortSignal} signal
 */
export function takeFocusBack(root, signal) {
  const menuClosesMs = 150;
  const takeFrom = (/** @type {string} */ holder) => {
    if (document.activeElement?.matches(holder)) root.focus({ preventScroll: true });
  };
  const later = () => setTimeout(takeFrom, menuClosesMs, 'button[aria-expanded="false"]');
  const afterKey = (/** @type {KeyboardEvent} */ { key }) => {
    if (key === "Escape") later();
    if (key === "Enter") takeFrom(".st-key-demo-caption input");
  };
  const options = { capture: true, signal };
  document.addEventListener("click", later, options);
  document.addEventListener("keyup", afterKey, options);
}
