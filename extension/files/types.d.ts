// The daemon's messages about a batch of files: see service/batch_messages.py.

interface BatchRow {
  name: string;
  fields: string;
  tone: "machine" | "human" | "neutral";
  verdict: string;
  generated: string;
  unchecked: string;
  source: string;
  notes: string;
  urgency: number;
  checked: boolean;
  judged: boolean;
}

interface SharedPassage {
  text: string;
  holders: number;
  ignored: boolean;
}

interface BatchMessage {
  stage?: "reading" | "loading" | "scoring" | "saving";
  done?: number;
  total?: number;
  rows?: Record<string, BatchRow>;
  shared?: SharedPassage[];
  notes?: string[];
  added?: boolean;
  text?: string;
  data?: string;
  name?: string;
}

/** With no `file` if the browser could not open it. */
interface ChosenFile {
  name: string;
  file?: File;
  /** It was all that was chosen at once. */
  alone?: boolean;
}

interface BatchOptions {
  column: string;
  pool: string;
  ignore: string;
  keep: string[];
  quotations: boolean;
}

type BatchFormat = "csv" | "html" | "zip";
