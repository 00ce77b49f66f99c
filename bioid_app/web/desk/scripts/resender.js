// On every page but Review: delivers the decisions that a closed desk left unsaved.

class Resender {
  constructor(root, { scope }) {
    this.root = root;
    this.start(scope);
  }

  start(scope) {
    const post = (message) => this.root.post(message);
    this.outbox = new Outbox(scope, { post, changed: () => this.draw() });
  }

  receive(data) {
    if (data.scope !== this.outbox.scope) {
      this.close();
      this.start(data.scope);
    }
    this.outbox.receive(data);
    this.outbox.goOn();
    this.draw();
  }

  draw() {
    const text = [this.outbox.status.problem ?? "", ...this.outbox.refused.values()]
      .join(" ")
      .trim();
    if (text !== this.root.textContent)
      fill(this.root, text && h("p.bd-problem", { role: "alert" }, text));
  }

  close() {
    this.outbox.close();
  }
}

export default (component) => mount(Resender, component);
