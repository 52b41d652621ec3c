// The way from a text back to the page. Places are counted in letters, meaning all but white space,
// which is the one thing that a page, its redrawing and the daemon's reading of it may differ in.

/* exported seamlineLetters, seamlineLettersOf, seamlineInOrder, seamlineSlice, seamlineRuns,
   seamlineIntact, seamlineRange */

/**
 * Some of one text node's characters.
 * @typedef {object} Piece
 * @property {Text} node
 * @property {number} from
 * @property {string} data
 * @property {string} letters
 * @property {number} at How many letters of the text come before it.
 * @property {boolean} joined Whether it runs on from the piece before, with no other text between.
 */

/** @param {string} text */
function seamlineLetters(text) {
  return text.replace(/\s+/g, "");
}

/** @param {Piece[]} pieces */
function seamlineLettersOf(pieces) {
  return pieces.map(({ letters }) => letters).join("");
}

/**
 * Places the pieces one after another, from `at` on.
 * @param {Piece[]} pieces
 * @returns {Piece[]}
 */
function seamlineInOrder(pieces, at = 0) {
  return pieces.map((piece) => {
    at += piece.letters.length;
    return { ...piece, at: at - piece.letters.length };
  });
}

/**
 * @param {Piece[]} pieces
 * @param {number} start
 * @param {number} end
 * @returns {Piece[]}
 */
function seamlineSlice(pieces, start, end) {
  const inside = pieces.filter(({ at, letters }) => at < end && at + letters.length > start);
  return inside.map(({ node, from, data, letters, at, joined }, index) => {
    const [first, last] = [Math.max(start - at, 0), Math.min(end - at, letters.length)];
    const offsets = Array.from(data.matchAll(/\S/g), (match) => match.index);
    return {
      node,
      from: from + offsets[first],
      data: data.slice(offsets[first], offsets[last - 1] + 1),
      letters: letters.slice(first, last),
      at: at + first,
      joined: joined && index > 0,
    };
  });
}

/** Groups the pieces that run on from one another. @param {Piece[]} pieces */
function seamlineRuns(pieces) {
  /** @type {Piece[][]} */
  const runs = [];
  for (const piece of pieces) {
    if (piece.joined && runs.length) runs[runs.length - 1].push(piece);
    else runs.push([piece]);
  }
  return runs;
}

/** @param {Piece[]} run */
function seamlineRange(run) {
  const [range, last] = [new Range(), run[run.length - 1]];
  range.setStart(run[0].node, run[0].from);
  range.setEnd(last.node, last.from + last.data.length);
  return range;
}

/**
 * Whether the page still holds these letters there, with none put among them.
 * @param {Piece[]} run
 */
function seamlineIntact(run) {
  return (
    run.every(({ node, from, data }) => node.isConnected && node.data.startsWith(data, from)) &&
    seamlineLetters(String(seamlineRange(run))) === seamlineLettersOf(run)
  );
}
