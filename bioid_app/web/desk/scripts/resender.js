// On every page but Review: delivers the decisions that a closed desk left unsaved.

import { fillIfChanged, h } from "./dom.js";
import { mount, openOutbox } from "./streamlit.js";

class Resender {
  /** @param {Root} root @param {Receipt} data */
  constructor(root, { scope }) {
    this.root = root;
    this.connect(scope);
  }

  /** @param {string} scope */
  connect(scope) {
    this.connection = new AbortController();
    const { signal } = this.connection;
    this.outbox = openOutbox(this.root, scope, { signal, onTick: () => this.draw() });
  }

  /** @param {Receipt} data */
  receive(data) {
    if (data.scope !== this.outbox.scope) {
      this.close();
      this.connect(data.scope);
    }
    this.outbox.receive(data);
    this.outbox.goOn();
    this.draw();
  }

  draw() {
    const { pending, status, refused } = this.outbox;
    const text = [pending.length && status.problem, ...refused.values()].filter(Boolean).join(" ");
    fillIfChanged(this.root, text && h("p.bd-problem", { role: "alert" }, text));
  }

  close() {
    this.connection.abort();
  }
}

export default (/** @type {any} */ component) => mount(Resender, component);
