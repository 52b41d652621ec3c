/**
 * The daemon counts code points, and JavaScript counts UTF-16 units.
 * @param {string} text
 * @param {Result} result
 * @returns {Result}
 */
export function inUtf16(text, result) {
  const units = [0];
  for (const character of text) units.push(units[units.length - 1] + character.length);
  /** @type {<T extends Span>(span: T) => T} */
  const move = (span) => ({ ...span, start: units[span.start], end: units[span.end] });
  return {
    ...result,
    onset: result.onset && { ...result.onset, start: units[result.onset.start] },
    spans: result.spans.map(move),
    sentences: result.sentences.map(move),
  };
}

/**
 * @param {string} text
 * @param {Span} span In UTF-16 units.
 * @returns {Span}
 */
export function inCodePoints(text, { start, end }) {
  return { start: [...text.slice(0, start)].length, end: [...text.slice(0, end)].length };
}
