// All that the scripts know of the Streamlit page around them.

/**
 * Streamlit calls a component for all new data, and makes its element anew whenever it likes. The
 * scripts keep their own elements, and put them back. Says whether this one had to be.
 * @param {HTMLElement} element @param {Element} parentElement
 */
export function attach(element, parentElement) {
  if (element.parentNode === parentElement) return false;
  parentElement.append(element);
  return true;
}

/**
 * Does `work` again and again, one time after another, while the element is on the page.
 * @param {HTMLElement} element @param {number} pause @param {() => unknown} work
 */
export async function whileShown(element, pause, work) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (element.isConnected) await work();
  }
}

/** Resolves when they are in force. @param {string[]} names */
export function loadStyles(names) {
  const load = (/** @type {string} */ name) =>
    new Promise((resolve) => {
      const href = new URL(`../styles/${name}.css`, import.meta.url).href;
      const ends = { onload: resolve, onerror: resolve };
      document.head.append(
        Object.assign(document.createElement("link"), { rel: "stylesheet", href, ...ends }),
      );
    });
  return Promise.all(names.map(load));
}

/** For an element outside the component, which the theme does not reach. @param {HTMLElement} from @param {HTMLElement} to */
export function copyTheme(from, to) {
  const theme = getComputedStyle(from);
  for (const name of [
    "--st-text-color",
    "--st-background-color",
    "--st-primary-color",
    "--st-font",
    "color-scheme",
  ])
    to.style.setProperty(name, theme.getPropertyValue(name));
}

/** The width of the page's own buttons, which share a line with the desk's head. */
export const toolbarWidth = () => document.querySelector(".st-key-page-head")?.clientWidth ?? 0;

/** Its dialog would hide the desk, which works without the server. Says whether there was one. */
export function dismissConnectionError() {
  const app = document.querySelector("[data-test-connection-state]");
  if (!app || app.getAttribute("data-test-connection-state") === "CONNECTED") return false;
  const close = document.querySelector('[data-testid="stDialog"] button[aria-label="Close"]');
  if (close instanceof HTMLElement) close.click();
  return Boolean(close);
}

/**
 * A closed menu or a clicked button of the page keeps the focus, where Enter would press it again.
 * @param {() => void} takeFocus @param {AbortSignal} signal
 */
export function takeFocusBack(takeFocus, signal) {
  const menuClosesMs = 150;
  const holder = '.st-key-page-head button:not([aria-expanded="true"])';
  const later = () =>
    setTimeout(() => document.activeElement?.matches(holder) && takeFocus(), menuClosesMs);
  const options = { capture: true, signal };
  document.addEventListener("click", later, options);
  document.addEventListener("keyup", ({ key }) => key === "Escape" && later(), options);
}
