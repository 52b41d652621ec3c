// The switch to another model. It may need a long download, which goes on when the panel is closed.

import { loadSwitch, saveSwitch } from "../shared/records.js";
import { Failure } from "./connection.js";
import { ask, asProblem } from "./daemon.js";

/** @type {AbortController | undefined} */
let running;

/** @param {string} name */
export async function switchModel(name) {
  running?.abort();
  const stop = (running = new AbortController());
  /** @param {Attempt} state */
  const tell = (state) => running === stop && saveSwitch({ name, ...state });
  tell({ progress: { stage: "loading", done: 0, total: 0 } });
  try {
    await ask({ type: "use_model", name }, (progress) => tell({ progress }), stop.signal);
    await tell({});
  } catch (failure) {
    await tell({ problem: asProblem(failure) });
  }
}

export async function cancelSwitch() {
  if (running) return running.abort();
  // The browser stopped the background in mid-switch.
  const { name = "" } = (await loadSwitch()) ?? {};
  await saveSwitch({ name, problem: asProblem(new Failure("cancelled")) });
}
