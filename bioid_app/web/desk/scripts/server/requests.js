// Calls the routes of web/desk/routes.py.

export const AWAY = "The server does not answer.";

// After a restart, the first answer waits for the models to load.
const PATIENCE_MS = 120_000;

export class Server {
  /** Whether the last request got no answer. */
  isAway = false;

  /** @param {string} scope The store and the curator. */
  constructor(scope) {
    this.scope = scope;
  }

  /**
   * Never throws: what went wrong is the answer's `error`. A file is its `file`.
   * @param {string} route @param {object} message @returns {Promise<any>}
   */
  async ask(route, message, patience = PATIENCE_MS) {
    try {
      const response = await fetch(`/desk/${route}?scope=${this.scope}`, {
        method: "POST",
        body: JSON.stringify(message, (_, value) => value?.toWellFormed?.() ?? value),
        signal: AbortSignal.timeout(patience),
      });
      const isFile = response.ok && route === "table";
      const answer = isFile ? { file: await response.blob() } : await response.json();
      this.isAway = false;
      return answer;
    } catch {
      this.isAway = true;
      return { error: AWAY };
    }
  }
}
