// The daemon's messages (docs/protocol.md), and those between the extension's own parts.
// All offsets are code points, as the daemon counts them.

interface Span {
  start: number;
  end: number;
}

interface Sentence extends Span {
  machine: number | null;
  skipped: string | null;
  page?: number | null;
  surprisal: number | null;
  dimension?: number | null;
}

/** The fields that the extension reads. It keeps the rest, for the report. */
interface Result {
  verdict: "human" | "mixed" | "machine" | "inconclusive";
  source: { family: string | null } | null;
  probability: number | null;
  spans: Span[];
  sentences: Sentence[];
}

type Tone = "machine" | "human" | "neutral";

interface Passage extends Span {
  label: string;
  quotation: string;
}

interface Summary {
  tone: Tone;
  headline: string;
  opening: string;
  length: string;
  lead: string;
  passages: Passage[];
  source: string | null;
  notes: string[];
  caution: string;
  limits: string[];
}

interface Block extends Span {
  role: "prose" | "heading" | "quotation" | "code" | "table" | "references" | "hidden";
}

/** The article of a page, or one of its posts. */
interface PageText {
  post: string | null;
  text: string;
  notes: string[];
  blocks: (Block & { elements: number[] })[];
}

interface MeaningNode {
  concept: string;
  role: string | null;
  parent: number | null;
  change: "lost" | "gained" | null;
}

interface Dart {
  sample: { words: number; of_words: number } | null;
  rephraser: string;
  rephrasings: string[] | null;
  precision: number[] | null;
  recall: number[] | null;
  meanings: { sentence: string; nodes: MeaningNode[] }[];
  origin: string | null;
  accuracy: number | null;
  reason: string | null;
}

type DeepStage = "installing" | "rephrasing" | "rephrasing_again" | "parsing";

type OwnStage = "starting" | "restarting" | "reading" | "posts";

interface Progress {
  stage: OwnStage | "queued" | "downloading" | "loading" | "scoring" | DeepStage;
  done: number;
  total: number;
}

interface Problem {
  code: string;
  message: string;
}

interface Model {
  name: string;
  active: boolean;
  installed: boolean;
  description: string;
  size: number;
}

type DaemonRequest =
  | { type: "check"; text: string; blocks?: Block[]; quotations?: boolean }
  | {
      type: "deep_check";
      text: string;
      blocks?: Block[];
      spans: Span[];
      verdict: Result["verdict"];
      family: string | null;
      quotations?: boolean;
    }
  | { type: "read_page"; markup: string }
  | {
      type: "report";
      text: string;
      result: Result;
      title: string;
      address: string | null;
      dart?: Dart;
      notes: string[];
    }
  | { type: "list_models" | "install_deep" }
  | { type: "use_model"; name: string };

type DaemonMessage =
  | { type: "challenge"; version: number; nonce: string; proof: string }
  | { type: "paired"; secret: string; proof: string }
  | { type: "ready"; daemon: string; max_characters: number }
  | ({ type: "progress"; id: string } & Progress)
  | { type: "result"; id: string; result: Result; summary: Summary }
  | { type: "page"; id: string; texts: PageText[] }
  | { type: "file"; id: string; name: string; content: string }
  | { type: "dart"; id: string; dart: Dart }
  | { type: "installed" | "pong"; id: string }
  | { type: "models"; id: string; models: Model[] }
  | { type: "error"; id: string | null; error: Problem };

/** One writer's text, and in time its result. */
interface Writing {
  text: string;
  blocks?: Block[];
  /** Its name in a thread. */
  post?: string | null;
  /** About how it was read. */
  notes: string[];
  result?: Result;
  summary?: Summary;
}

type Judged = Writing & { result: Result; summary: Summary };

/** A tab's check: of one text, or of a thread, which has `posts` in place of a text of its own. */
interface Check extends Writing {
  id: string;
  tabId: number;
  /** The frame that can see the text, if one can. */
  frameId: number | null;
  title: string;
  /** Null for pasted text. */
  address: string | null;
  date: string;
  /** Whether quotations are checked too, once the person has chosen. */
  quotations?: boolean;
  posts?: Writing[];
  /** The post that the panel shows. */
  chosen?: number;
}

/** Something that is under way, or has failed. */
interface Attempt {
  progress?: Progress;
  problem?: Problem;
}

interface Deep extends Attempt {
  dart?: Dart;
}

interface ModelSwitch extends Attempt {
  name: string;
}

type Scope = "selection" | "page";

/** What a frame found when asked to read. */
interface Reading {
  text: string;
  blocks?: Block[];
  /** Of the page, or of what holds a selection that may cross posts. */
  markup?: string;
  focused: boolean;
  /** Why there is no text to mark, if the frame can tell. */
  obstacle?: "field" | "frame" | "canvas" | "pdf" | null;
}

interface Card {
  tone: Tone;
  title: string;
  /** Which text it is about. */
  about?: string;
  lead?: string[];
  passages?: Passage[];
  warnings?: string[];
  rows?: [string, string][];
  notes: string[];
  /** From 0 to 1. Null would not do for "unknown": Chromium drops it on the way into a page. */
  progress?: number | "unknown";
  action: { type: "dismiss" | "open_panel"; label: string };
}

interface Badge {
  post: string;
  tone: Tone;
  headline: string;
}

/** What a page is to show of a check. Until there is a result, the lists are empty. */
interface Shown {
  card: Card;
  /** For each text. `labels` are its headings and the like. */
  marks: { onset: Span[]; machine: Span[]; labels: Span[] }[];
  /** For each post. */
  badges: Badge[];
}

/** To the background, from a page or from the panel. */
type Ask =
  | { type: "dismiss"; id: string }
  | { type: "open_panel"; post?: number }
  | { type: "check_selection" | "peek_models" | "cancel_model" }
  | { type: "pair"; code: string }
  | { type: "use_model"; name: string }
  | { type: "check_page" | "cancel" | "cancel_deep" | "clear"; tabId: number }
  | { type: "deep_check"; tabId: number; install: boolean }
  | { type: "check_text"; tabId: number; title: string; text: string }
  | { type: "check_again"; tabId: number; quotations: boolean }
  | { type: "choose_post"; tabId: number; post?: number }
  | { type: "daemon"; request: DaemonRequest };

/** Firefox only. */
declare const browser: { sidebarAction: { open(): Promise<void> } };
