// The daemon's messages (docs/protocol.md), and those between the extension's own parts.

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

interface Candidate {
  family: string;
  probability: number;
}

interface Result {
  verdict: "human" | "mixed" | "machine" | "inconclusive";
  reason: "too_short" | "not_english" | "no_prose" | "weak_evidence" | null;
  probability: number | null;
  onset: {
    sentence: number;
    start: number;
    probability: number;
    earliest: number;
    latest: number;
  } | null;
  source: { family: string | null; candidates: Candidate[] } | null;
  spans: Span[];
  machine_share: number | null;
  sentences: Sentence[];
  words: number;
  unchecked_share?: number;
  tampering: { lookalikes: number; invisibles: number; hidden_words?: number } | null;
  citation_tokens?: number;
  model: string;
  model_version: string;
  stands_in_for?: string | null;
  false_alarm_rate: number;
  edited: boolean;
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
  reason: "too_short" | "refusal" | "empty" | "copy" | "no_graph" | "no_classifier" | null;
}

type DeepStage = "installing" | "rephrasing" | "rephrasing_again" | "parsing";

interface Progress {
  stage: "starting" | "restarting" | "queued" | "downloading" | "loading" | "scoring" | DeepStage;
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
  | { type: "check"; text: string; quotations?: boolean }
  | { type: "deep_check"; text: string; spans: Span[]; quotations?: boolean }
  | { type: "list_models" | "install_deep" }
  | { type: "use_model"; name: string };

type DaemonMessage =
  | { type: "challenge"; version: number; nonce: string; proof: string }
  | { type: "paired"; secret: string; proof: string }
  | { type: "ready"; daemon: string; max_characters: number }
  | ({ type: "progress"; id: string } & Progress)
  | { type: "result"; id: string; result: Result }
  | { type: "dart"; id: string; dart: Dart }
  | { type: "installed"; id: string }
  | { type: "models"; id: string; models: Model[] }
  | { type: "error"; id: string | null; error: Problem };

type Note = "cut_short" | "not_marked" | "page_changed";

/** A tab's latest check. The offsets of its result are UTF-16 units. */
interface Check {
  id: string;
  tabId: number;
  /** The frame that can mark the text, if one can. */
  frameId: number | null;
  text: string;
  address: string | null;
  date: string;
  notes: Note[];
  /** Whether quotations are checked too, once the person has chosen. */
  quotations?: boolean;
  result?: Result;
  problem?: Problem;
}

/** A tab's latest deep check. It has one of the last three. */
interface Deep {
  checkId: string;
  progress?: Progress;
  dart?: Dart;
  problem?: Problem;
}

type Scope = "selection" | "page";

/** What a frame found when asked to read. */
interface Reading {
  text: string;
  focused: boolean;
  /** Why there is no text to mark, if the frame can tell. */
  obstacle: "field" | "frame" | "canvas" | "pdf" | null;
}

interface Marks {
  onset: Span | null;
  guess: Span | null;
  machine: Span[];
}

interface Card {
  tone: "machine" | "human" | "neutral";
  title: string;
  rows: [string, string][];
  notes: string[];
  /** From 0 to 1. Null would not do for "unknown": Chromium drops it on the way into a page. */
  progress?: number | "unknown";
  action: { type: "dismiss" | "open_panel"; label: string };
}

/** To the background, from a page or from the panel. */
type Ask =
  | { type: "dismiss" | "page_changed"; id: string }
  | { type: "open_panel" | "check_selection" | "peek_models" }
  | { type: "pair"; code: string }
  | { type: "check_page" | "cancel" | "cancel_deep"; tabId: number }
  | { type: "deep_check"; tabId: number; install: boolean }
  | { type: "check_text"; tabId: number; text: string }
  | { type: "check_again"; tabId: number; quotations: boolean }
  | { type: "reveal"; tabId: number; span: Span }
  | { type: "daemon"; request: DaemonRequest };

/** A run of one text node's characters, and where it starts in the text that was read. */
interface Piece {
  node: Text;
  from: number;
  data: string;
  at: number;
  /** Whether one DOM range can run on from the piece before without covering other text. */
  joined: boolean;
}

/** Firefox only. */
declare const browser: { sidebarAction: { open(): Promise<void> } };
