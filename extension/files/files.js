// The page that checks many files at once.

import { asProblem } from "../background/daemon.js";
import { byId, html } from "../panel/elements.js";
import { problemCard } from "../shared/wording.js";
import { Batch } from "./batch.js";
import { fromDrop, fromInput } from "./choosing.js";
import { SharedPassages } from "./shared-passages.js";
import { Table } from "./table.js";
import { Viewer } from "./viewer.js";

const STAGES = { reading: "Reading the files…", loading: "Loading the model…" };

/** @param {string} id */
const input = (id) => byId(id, HTMLInputElement);
/** @param {string} id */
const button = (id) => byId(id, HTMLButtonElement);
const assignment = byId("assignment", HTMLTextAreaElement);
const progress = byId("progress", HTMLProgressElement);

const batch = new Batch();
const shared = new SharedPassages(run);
const table = new Table((index) => viewer.open(table.order, index));
const viewer = new Viewer(
  (index) => batch.save("html", index).catch(fail),
  (index) => save("html", index),
  (index) => table.focus(index),
);
let running = new AbortController();
let lastTurn = Promise.resolve();

/**
 * Stops what is running, and does `work` once that has ended.
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
function inTurn(work) {
  running.abort();
  const { signal } = (running = new AbortController());
  lastTurn = lastTurn.then(() => work(signal)).catch(fail);
}

function run() {
  if (!batch.files.length) return;
  const options = {
    column: input("column").value.trim(),
    pool: input("pool").value.trim(),
    ignore: assignment.value,
    keep: [...shared.kept],
    quotations: input("quotations").checked,
  };
  inTurn(async (signal) => {
    showState("running", STAGES.reading);
    showNotes([]);
    await batch.run(options, { onEmptied: () => table.clear(), onNews }, signal);
    showState("done", table.rows.size ? `Done. ${tally()}` : "There is no file to check in that.");
  });
}

/** @param {BatchMessage} news */
function onNews({ stage, done = 0, total, rows, shared: passages, notes }) {
  if (rows) table.update(rows);
  for (const index of Object.keys(rows ?? {})) viewer.refreshIfShowing(Number(index));
  if (passages) shared.show(passages);
  if (notes) showNotes(notes);
  if (!stage) return;
  say(stage === "reading" || stage === "loading" ? STAGES[stage] : "Checking…");
  if (total) progress.value = done / total;
  else progress.removeAttribute("value");
}

function tally() {
  const rows = [...table.rows.values()];
  /** @param {(row: BatchRow) => boolean} test */
  const count = (test) => rows.filter(test).length.toLocaleString("en");
  const flagged = `${count((row) => row.tone === "machine")} of ${count(() => true)} flagged`;
  const others = [
    `${count((row) => row.checked && !row.judged)} with too little English prose to judge`,
    `${count((row) => !row.checked)} not checked`,
  ];
  return `${[flagged, ...others.filter((words) => !words.startsWith("0 "))].join("; ")}.`;
}

/** A screen reader announces each change. @param {string} words */
function say(words) {
  const status = byId("status", HTMLElement);
  if (status.textContent !== words) status.textContent = words;
}

/**
 * @param {"empty" | "running" | "stopped" | "done"} state
 * @param {string} words
 */
function showState(state, words) {
  table.draw();
  say(words);
  progress.hidden = button("cancel").hidden = state !== "running";
  button("resume").hidden = state !== "stopped" || !batch.files.length;
  button("clear").hidden = !batch.files.length;
}

/** @param {string[]} notes */
function showNotes(notes) {
  byId("notes", HTMLElement).replaceChildren(...notes.map((note) => html("p", {}, [note])));
}

/**
 * @param {unknown} failure
 * @returns {undefined}
 */
function fail(failure) {
  const problem = asProblem(failure);
  const { title, notes } = problemCard(problem);
  const cancelled = problem.code === "cancelled";
  showState("stopped", cancelled ? `Stopped. ${tally()}` : [`${title}.`, ...notes].join(" "));
}

/** @param {ChosenFile[]} chosen */
function add(chosen) {
  const repeated = batch.add(chosen);
  byId("added", HTMLElement).textContent = !chosen.length
    ? "That holds no file."
    : repeated
      ? `${repeated} of those ${repeated === 1 ? "was" : "were"} here already.`
      : "";
  if (chosen.some(({ name }) => /\.(csv|tsv|jsonl?)$/i.test(name)))
    byId("exports", HTMLDetailsElement).open = true;
  if (repeated < chosen.length) run();
}

function clear() {
  batch.files = [];
  inTurn(async () => {
    table.clear();
    shared.clear();
    showNotes([]);
    showState("empty", "");
    await batch.reopen();
  });
}

/**
 * @param {BatchFormat} format
 * @param {number} [row]
 */
async function save(format, row) {
  const file = await batch.save(format, row).catch(fail);
  if (!file) return;
  const href = URL.createObjectURL(file);
  html("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {ChosenFile[]} chosen */
function takeAssignment([chosen]) {
  if (!chosen?.file) return;
  const { file } = chosen;
  inTurn(async () => {
    assignment.value = [assignment.value, await batch.textOf(file)].join("\n\n").trim();
    run();
  });
}

for (const kind of ["files", "folder", "assignment-file"]) {
  const take = kind === "assignment-file" ? takeAssignment : add;
  button(`choose-${kind}`).onclick = () => input(kind).click();
  input(kind).onchange = () => take(fromInput(input(kind)));
}
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  fromDrop(event.dataTransfer).then(event.target === assignment ? takeAssignment : add);
});
for (const option of [assignment, ...["column", "pool", "quotations"].map(input)])
  option.onchange = run;
button("apply").onclick = button("resume").onclick = run;
button("cancel").onclick = () => running.abort();
button("clear").onclick = clear;
for (const format of /** @type {const} */ (["csv", "html", "zip"]))
  button(`save-${format}`).onclick = () => save(format);
clear();
