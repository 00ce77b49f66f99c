// What the server sends (see review/serving), and what the desk makes of it.
// Offsets are code points. A place is "caption:start:end"; a passage's "caption" is negative.

type Child = Node | string | number | false | null | undefined | Child[];
type Keyed = [key: unknown, signature: string, make: () => Element];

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
  /** The name of the row, where there is no ID. */
  gene?: string;
}

interface Amendment {
  kind?: Kind;
  role?: string;
  use?: string;
  variant?: string;
}

interface State extends Answer, Amendment {
  how: string;
  text?: string;
  added?: boolean;
  roleConfirmed?: boolean;
  stretches?: LocalOrganisms[];
  /** It is an admin's ruling, in the place of the curator's own answer. */
  isRuled?: boolean;
}

/** A new state by place, or null for none. */
type Patch = Record<string, State | null>;

interface Step {
  kind: string;
  undo: Patch;
  redo: Patch;
}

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
  noId: number | null;
  candidates: [key: string, score: number, reasons: number, cue: Candidate["cue"]][];
  /** Null until the mention is ranked. */
  proposal: Answer | null;
  /** The proposal's; null where that came with a file. */
  score?: number | null;
  role?: string;
  variant?: string;
  family?: { id: string; name: string; members: string[] };
  noIdReason?: string;
  own?: boolean;
}

interface Mention extends Omit<SentMention, "candidates"> {
  place: string;
  candidates: Candidate[];
  /** What the table gives it while it is undecided: its proposal, or else its row's answer. */
  offer: Answer | null;
  state?: State | null;
}

/** A mention that is about to be added. */
interface Draft extends Mention {
  occurrences: Mention[];
  /** By the desk, so that turning it down is a decision. */
  isOffered: boolean;
}

interface SentPassage {
  id: number;
  label: string;
  text: string;
  kind?: string;
}

interface SentCaption extends SentPassage {
  url?: string | null;
  image?: string | null;
  markup: [start: number, end: number, style: string][];
  panels: [label: string, start: number, end: number][];
  entities: [start: number, end: number, about: string][];
}

/** A legend or a passage. */
interface Source extends SentCaption {
  characters: string[];
}

interface Catalogue {
  entries: Record<string, Entry>;
  reasons: string[][];
}

interface Ranking extends Catalogue {
  article: { key: string; title: string; url: string | null; passages: number };
  captions: SentCaption[];
  mentions: SentMention[];
  colleagues: Record<string, (State & { curator: string })[]>;
  doubtful: number[][];
  /** The article's and the usual ones. Others are searched for. */
  organisms: Organism[];
  inferred: [taxId: number, share: number][];
  stated: number[];
  gaps: [taxId: number, message: string][];
  rankedFor: [told: number[], local: [caption: number, ...LocalOrganisms][]];
  roles: string[];
  uses: string[];
  model: string;
  knowledgeBase: string;
}

interface SentGene {
  key: string;
  section: string;
  places: string[];
  best: string;
  strays: Record<string, Answer>;
  row?: {
    symbol: string;
    taxId: number;
    use: string;
    variants: string[];
    confidence: number | null;
    hasId: boolean;
    isDoubtful: boolean;
    isUnlikely: boolean;
  };
}

interface Gene extends Omit<SentGene, "best"> {
  uses: Mention[];
  best: Mention;
}

interface Offer {
  key: string;
  section: string;
  span: Span;
}

interface View {
  presence: string;
  blind: boolean;
  live: boolean;
  fetching: { allowed: boolean; status: string; busy: boolean };
  rankingId: string;
  /** Null if the desk has it. */
  ranking: Ranking | null;
  states: Record<string, State>;
  latest: number;
  steps: Record<"undo" | "redo", Step[]> | null;
  genes: SentGene[];
  offers: { section: string; place: number[] }[];
  /** Those that hold a mention or an offer. */
  passages: SentPassage[];
  audit: {
    drawn: string[];
    found: { checked: number; wrong: number; rate: number; low: number; high: number } | null;
  };
}

interface Fetched extends View {
  gone?: boolean;
  error?: string;
  /** The saved events that it takes in. */
  included: unknown[];
  /** Whether it takes in all that the curator has done. */
  isQuiet: boolean;
}

interface Quote {
  section: string;
  text: string;
  marks: [start: number, end: number, what: string][];
  /** What its identifiers mean, by how they are written. */
  entries: Record<string, Entry>;
}

interface Quotes {
  best: Quote[];
  places: number[][];
}

interface Question {
  kind: string;
  text?: string;
  organism?: number;
  place?: number[];
}

/** One stay at one item of the queue. Its caption is 0 for a whole article. */
interface Visit extends Span {
  article: number;
  ruling: boolean;
  strategy: string;
  why: string;
  name: string;
  /** Of the name that the queue asks about, in other articles. */
  uses: [article: string, organism: string, before: string, name: string, after: string][];
  /** Whether the page's address named its caption. */
  isLink?: boolean;
  hasActed?: boolean;
  isAnswered?: boolean;
}

/** What the curator has begun at the current gene. Moving on drops it. */
interface Edit {
  /** The place of the use at which the gene was entered. */
  anchor?: string;
  /** The row's key, if the gene was chosen as a whole. */
  gene?: string;
  ticks?: Record<string, boolean> | null;
  areHandPicked?: boolean;
  /** While several entries are being ticked. */
  picks?: Choice[] | null;
  draft?: Draft;
  /** Where the curator was before the draft. */
  before?: { cursor: Span; gene?: string };
}

interface Chosen {
  /** Null for a draft. */
  gene: Gene | null;
  uses: Mention[];
  ticked: Mention[];
  /** The use that the text shows. */
  here: Mention;
  /** The use whose candidates are shown. */
  lead: Mention;
}

interface Command {
  keys: string[];
  /** As the help prints them, if that is not the first. */
  shown?: string;
  help: string;
  /** It needs no current gene. */
  anywhere?: boolean;
  /** It acts again while its key is held. */
  repeats?: boolean;
  run(desk: import("./desk.js").Desk, shift: boolean, key: string): unknown;
}

interface PickerOption {
  body: Child;
  choose(shift: boolean): void;
}

interface Found {
  options: PickerOption[];
  notice?: string;
  /** The options are the same whatever is typed. */
  keepsPlace?: boolean;
  /** Slower results, which replace these. */
  more?(isCurrent: () => boolean): Promise<Found>;
}

interface DeskData {
  scope: string;
  queue: { project: number; order?: string; filters?: object };
  demo?: boolean;
}

/** What Streamlit calls a module with. */
interface Component<Data> {
  data: Data;
  parentElement: Element;
  setTriggerValue(name: string, value: unknown): void;
}
