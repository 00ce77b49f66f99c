// What the server sends (see review/view.py), and what the desk makes of it.
// Offsets are code points. A place is "caption:start:end".

type Child = Node | string | number | false | null | undefined | Child[];

interface Stretch {
  start: number;
  end: number;
}

interface Span extends Stretch {
  caption: number;
}

/** Without offsets, the caption itself. */
interface Position extends Partial<Stretch> {
  caption: number;
}

type Kind = "gene" | "protein";
type Organism = [taxId: number, label: string, scientificName: string];
type LocalOrganisms = [start: number, end: number, taxIds: number[]];

interface Entry {
  key: string;
  symbol: string;
  organism: string;
  accessions: string[];
  links: [label: string, url: string][];
  name?: string;
  summary?: string;
  taxId?: number;
  reviewed?: string[];
  /** The one that was searched for. */
  accession?: string;
  live?: boolean;
}

interface Choice {
  key?: string;
  id?: string;
  symbol?: string;
  taxId?: number;
}

interface Answer {
  outcome: string;
  picks?: Choice[];
  family?: string;
  reason?: string;
  note?: string;
}

interface Proposal extends Answer {
  /** Null where it is not the models'. */
  score: number | null;
}

interface State extends Answer {
  how: string;
  text?: string;
  kind?: Kind;
  added?: boolean;
  role?: string;
  roleConfirmed?: boolean;
  stretches?: LocalOrganisms[];
  /** Its own context disagrees with what was applied to it. */
  look?: boolean;
}

/** A new state by place, or null for none. */
type Patch = Record<string, State | null>;

interface Candidate {
  entry: Entry;
  score: number | null;
  reasons: string[];
  cue?: [start: number, end: number] | null;
}

interface SentMention extends Span {
  text: string;
  kind: Kind;
  confidence: number;
  /** Shared by all spellings of a name. */
  name: string;
  /** Shared by the mentions that are decided together. */
  group: string;
  /** The organism that its context points to; see `leaning` in doubts/asking.py. */
  leaning?: number;
  noId: number | null;
  candidates: [key: string, score: number, reasons: number, cue: Candidate["cue"]][];
  /** Null until the mention is ranked. */
  proposal: Proposal | null;
  role?: string;
  family?: { id: string; name: string; members: string[] };
  noIdReason?: string;
  /** How it is settled as a tag or reporter, if it is one. */
  asTag?: Answer;
  given?: boolean;
  own?: boolean;
}

interface Mention extends Omit<SentMention, "candidates"> {
  place: string;
  candidates: Candidate[];
  state?: State | null;
}

/** A mention that is about to be added. */
interface Draft extends Mention {
  occurrences: Mention[];
  hasPrecedent?: boolean;
}

interface SentCaption {
  id: number;
  label: string;
  text: string;
  url: string | null;
  /** Empty for the one that came with an earlier ranking. */
  image: string | null;
  markup: [start: number, end: number, style: string][];
  panels: [label: string, start: number, end: number][];
  entities: [start: number, end: number, about: string][];
}

interface Caption extends SentCaption {
  characters: string[];
}

interface Catalogue {
  entries: Record<string, Entry>;
  reasons: string[][];
}

interface Ranking extends Catalogue {
  article: { id: number; key: string; title: string; url: string | null; paragraphs: number };
  captions: SentCaption[];
  mentions: SentMention[];
  colleagues: Record<string, (State & { curator: string })[]>;
  doubtful: [caption: number, start: number, end: number][];
  /** The article's and the usual ones. Others are searched for. */
  organisms: Organism[];
  inferred: [taxId: number, share: number][];
  stated: number[];
  gaps: { taxId: number; message: string }[];
  rankedFor: [told: number[], local: [caption: number, ...LocalOrganisms][]];
  spreading: Record<string, Record<string, "all" | "later">>;
  roles: string[];
  model: string;
  knowledgeBase: string;
}

interface Quote {
  section: string;
  text: string;
  marks: [start: number, end: number, what: string][];
}

interface Quotes {
  best: Quote[];
  total: number;
}

interface GeneRow {
  symbol: string;
  organism: string;
  places: string[];
}

interface Question {
  kind: string;
  text?: string;
  organism?: number;
  place?: number[];
}

interface Reply {
  to?: number;
  saved?: Record<string, number>;
  changed?: number[][];
  error?: string;
  answer?: { id: number };
}

interface Receipt {
  scope: string;
  reply: Reply;
  refusals: Record<string, string>;
}

interface DeskData extends Receipt {
  demo: boolean;
  news: string;
  /** Absent, with all that follows, while the queue is empty. */
  visit?: string;
  item: Span & { strategy: string };
  why: string;
  /** Of the name that the queue asks about, in other articles. */
  uses?: [article: string, organism: string, before: string, name: string, after: string][];
  presence: string;
  blind: boolean;
  adjudicating: boolean;
  live: boolean;
  fetching: { allowed: boolean; status: string; busy: boolean };
  rankingId: string;
  ranking: Ranking | null;
  states: Record<string, State>;
  latest: number;
  undoable: number;
  redoable: number;
  stoppedAt: number[] | null;
  stale: boolean;
  /** Null while it is stale. */
  doubts: Doubted | null;
  audit: {
    drawn: number[][];
    found: { checked: number; wrong: number; rate: number; low: number; high: number } | null;
  };
}

interface Doubt {
  kind: "name" | "use" | "missed" | "organism";
  place: number[];
  errors: number;
  worthwhile: boolean;
}

interface Doubted {
  left: number;
  questions: Doubt[];
  /** That an answer is wrong, by place. */
  chances: Record<string, number>;
}

/** What the curator has begun at the current mention. Moving on drops it. */
interface Edit {
  alone?: boolean;
  kind?: Kind;
  /** While several entries are being ticked. */
  picks?: Choice[];
  /** While the name's uses are listed. */
  uses?: { ticked: string[]; offered: string[]; at: number };
  /** While the grid of genes has the keys. */
  cell?: number;
  /** The mentions of the cell that led here. */
  sought?: string[];
  /** The text that the mention's answer was chosen for, before it was resized. */
  keptFrom?: string;
  /** The question that the doubtful order has put. */
  doubt?: Doubt;
  /** While that order waits for the server to rank again. */
  seeking?: boolean;
  /** While it has no question that is worth a decision. */
  resting?: boolean;
}

interface PickerOption {
  body: Child;
  choose(shift: boolean): void;
}

interface Found {
  options: PickerOption[];
  notice?: string;
  /** Slower results, which replace these. */
  more?(isCurrent: () => boolean): Promise<Found>;
}

/** The element of a component. */
interface Root extends HTMLElement {
  post(message: object): void;
  view: { receive(data: Receipt): void; close(): void } | null;
}
