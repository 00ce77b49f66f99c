// On every page: delivers decisions that were left unsaved, and has the page drawn again when
// another tab has changed the curator or the project.

import { fillIfChanged, h } from "./dom.js";
import { outboxOf } from "./server/outbox.js";
import { attach, whileShown } from "./streamlit.js";

const POLL_MS = 4000;

const line = h("div.bd-line-of-page", { role: "alert" });
/** @type {Component<{ scope: string, project: number, state: string }>} */
let page;

whileShown(line, POLL_MS, async () => {
  const { data } = page;
  const { state = data.state } = await outboxOf(data.scope).server.ask("page", data);
  if (line.isConnected && page.data === data && state !== data.state)
    page.setTriggerValue("outdated", Date.now());
});

whileShown(line, 500, () => {
  const { pending, status, refused } = outboxOf(page.data.scope);
  const problems = [pending.length && status.problem, ...refused].filter(Boolean).join(" ");
  // The desk says this itself.
  const text = document.querySelector(".st-key-desk") ? "" : problems;
  const dismiss =
    refused.length > 0 && h("button", { onclick: () => refused.splice(0) }, "Dismiss");
  fillIfChanged(line, text && [text, " ", dismiss]);
});

export default (/** @type {typeof page} */ component) => {
  page = component;
  attach(line, page.parentElement);
  outboxOf(page.data.scope).flush();
};
