// The paper's text and its sentences on each name, which come after the legends.

/** @import { Desk } from "../desk.js" */

export class PaperText {
  /** @type {number[] | null} The passages in reading order, once they have come. */
  passages = null;
  /** @type {Record<string, Quotes>} By name. */
  quotes = Object.create(null);
  isAsking = false;

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.article = desk.article;
    this.heading = desk.article.ranking.article;
  }

  /** False once the article has gained passages, or its title was edited. */
  get isCurrent() {
    const { passages, title } = this.article.ranking.article;
    return passages === this.heading.passages && title === this.heading.title;
  }

  /** Asks for what the screen lacks, and has it drawn when that has come. */
  async fetchMissing() {
    const { desk } = this;
    const lead = desk.chosen?.lead;
    const lacksQuotes = lead?.proposal && !(lead.name in this.quotes) && lead.text.length <= 500;
    if (this.isAsking || (this.passages && !lacksQuotes)) return;
    this.isAsking = true;
    const question = this.passages ? { kind: "quotes", text: lead.text } : { kind: "paper" };
    const { passages, quotes, error } = await desk.ask(question);
    this.isAsking = false;
    if (error) return;
    Object.assign(this.quotes, quotes);
    if (passages) {
      this.article.addPassages(passages);
      this.passages = passages.map((/** @type {SentPassage} */ { id }) => id);
    }
    desk.draw();
  }
}
