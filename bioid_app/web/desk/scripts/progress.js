// What the server is busy with in the background.

import { fillIfChanged, h, setAttributes } from "./dom.js";
import { Server } from "./server/requests.js";
import { attach, whileShown } from "./streamlit.js";

const line = h("div.bd-line-of-page");

whileShown(line, 1000, async () => {
  const { job } = await new Server("").ask("page", { project: 0 });
  const [step, share, error] = job || [];
  const bar = h("progress", { value: share, "aria-label": step });
  setAttributes(line, { role: error ? "alert" : null });
  fillIfChanged(line, error || (step && [`${step}, in the background`, bar]));
});

export default (/** @type {Component<object>} */ { parentElement }) => {
  attach(line, parentElement);
};
