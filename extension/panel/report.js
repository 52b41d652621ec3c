// Saves a result as one HTML file that needs nothing else and can run nothing.

import { loadDeep } from "../shared/records.js";
import { resultCard } from "../shared/wording.js";
import { deepDetails, deepOpinion } from "./deep-findings.js";
import { html } from "./elements.js";
import { details, summary } from "./findings.js";

/**
 * @param {Check} check
 * @param {Result} result
 */
export async function saveReport(check, result) {
  const sheets = await Promise.all(
    ["base.css", "findings.css", "deep.css"].map(async (name) => (await fetch(name)).text()),
  );
  const deep = await loadDeep(check.tabId);
  const dart = deep?.checkId === check.id && deep.dart;
  const facts = {
    Address: check.address ?? "Pasted text",
    Checked: new Date(check.date).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "long" }),
    Model: `${result.model}, version ${result.model_version}`,
  };
  const page = html("html", { lang: "en" }, [
    html("head", {}, [
      html("meta", { charset: "utf-8" }),
      html("meta", {
        "http-equiv": "Content-Security-Policy",
        content: "default-src 'none'; style-src 'unsafe-inline'",
      }),
      html("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
      html("title", {}, ["Seamline report"]),
      html("style", {}, sheets),
    ]),
    html("body", {}, [
      html("main", { class: "document" }, [
        html("h1", {}, ["Seamline report"]),
        html(
          "dl",
          { class: "provenance" },
          Object.entries(facts).flatMap(([term, value]) => [
            html("dt", {}, [term]),
            html("dd", {}, [value]),
          ]),
        ),
        html("section", { class: "verdict" }, summary(resultCard(check, result))),
        ...details(check, result),
        dart &&
          html("section", { class: "verdict deep" }, [
            html("h2", {}, ["Deep check"]),
            ...deepOpinion(dart, result),
            ...deepDetails(dart),
          ]),
      ]),
    ]),
  ]);
  const href = URL.createObjectURL(
    new Blob([`<!doctype html>\n${page.outerHTML}`], { type: "text/html" }),
  );
  html("a", { href, download: `seamline-report-${check.date.slice(0, 10)}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
