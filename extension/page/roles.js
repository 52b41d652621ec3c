// Joins the selected paragraphs into one text, and says what each is by the elements it lies in.

/* global seamlineClosest, seamlineHolders, seamlineInOrder, seamlineLetters */
/* exported seamlineJoin, seamlineCommonHolder */

/** @param {Piece[]} pieces */
function seamlineCommonHolder(pieces) {
  const around = new Set(seamlineHolders(pieces[0].node));
  const shared = seamlineHolders(pieces[pieces.length - 1].node).find((each) => around.has(each));
  return shared ?? document.documentElement;
}

/** Mail archives and plain-text essays are preformatted too. @param {Paragraph} paragraph */
function seamlineIsCode({ text, pieces }) {
  if (pieces.every(({ node }) => seamlineClosest(node, "code, samp"))) return true;
  const pre = seamlineClosest(pieces[0].node, "pre");
  if (!pre) return false;
  if (/lang|highlight|code/i.test(`${pre.className} ${pre.parentElement?.className}`)) return true;
  const words = text.trim().split(/\s+/, 200);
  return words.filter((word) => /^\W?[\p{L}'’-]+\W{0,2}$/u.test(word)).length < 0.7 * words.length;
}

/**
 * @param {Paragraph[]} paragraphs
 * @returns {{text: string, blocks: Block[], pieces: Piece[]}}
 */
function seamlineJoin(paragraphs) {
  const HEADINGS = "h1, h2, h3, h4, h5, h6, caption, figcaption, legend, summary";
  const LABELS = ":is([class$=caption], .caption, .credit, .byline):not(:has(p + p))";
  const LONGEST_CELL = 300;
  const holder = seamlineCommonHolder(paragraphs.flatMap(({ pieces }) => pieces));
  const aroundAll = new Set([holder, ...seamlineHolders(holder)]);
  /** @type {Map<Element, boolean>} */
  const tables = new Map();

  /** A table with a long cell is there to lay out prose. @param {Element} table */
  function holdsData(table) {
    /** @param {Element} cell */
    const isShort = (cell) => seamlineLetters(cell.textContent ?? "").length <= LONGEST_CELL;
    if (!tables.has(table)) tables.set(table, [...table.querySelectorAll("td")].every(isShort));
    return tables.get(table);
  }

  /** @param {Paragraph} paragraph @returns {Block["role"]} */
  function roleOf(paragraph) {
    if (seamlineIsCode(paragraph)) return "code";
    // Whoever selects inside one quotation, caption or cell means to check that.
    const own = seamlineHolders(paragraph.pieces[0].node).filter((each) => !aroundAll.has(each));
    if (own.some((each) => each.matches("blockquote"))) return "quotation";
    if (own.some((each) => each.matches(`${HEADINGS}, ${LABELS}`))) return "heading";
    const table = own.find((each) => each.matches("td, th"))?.closest("table");
    return table && holdsData(table) ? "table" : "prose";
  }

  /** @type {ReturnType<typeof seamlineJoin>} */
  const joined = { text: "", blocks: [], pieces: [] };
  let [start, at] = [0, 0];
  for (const paragraph of paragraphs) {
    const role = roleOf(paragraph);
    // A list's marker is what tells its items from headings.
    const marker = role === "prose" && paragraph.block.localName === "li" ? "- " : "";
    const text = marker + paragraph.text.trim();
    const end = start + [...text].length;
    joined.text += joined.text ? `\n\n${text}` : text;
    joined.blocks.push({ start, end, role });
    joined.pieces.push(...seamlineInOrder(paragraph.pieces, at + marker.trim().length));
    [start, at] = [end + 2, at + seamlineLetters(text).length];
  }
  return joined;
}
