import { find, html } from "./dom.js";

// Times are in tenths of a millisecond, sizes in tenths of a MiB, and a verdict is the first
// letter of its code.

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {number} problem
 * @property {string} path
 * @property {string} language
 * @property {string} verdict
 * @property {string} score
 * @property {number} [minute]
 * @property {number} timeLimit
 * @property {number} memoryLimit
 * @property {number[]} [attempts]
 * @property {[name: string, verdict: string, score: string][]} [groups]
 * @property {string} runs A verdict for each case, in lower case where it was run again alone.
 * @property {number[]} cpu
 * @property {number[]} memory
 */

/**
 * @typedef {object} Problem
 * @property {string} title
 * @property {number} timeLimit
 * @property {string[]} cases
 * @property {string[]} inputs
 * @property {number[]} entries
 */

/** @typedef {[line: number, above: string[], parts: string[], below: string[], absence: string]} Excerpt */

/**
 * @typedef {object} Detail
 * @property {string} message
 * @property {string[]} [facts]
 * @property {string} [hint]
 * @property {[expected: Excerpt, actual: Excerpt]} [windows]
 * @property {string} [output]
 * @property {string} [stderr]
 */

/** @type {{verdicts: Record<string, [string, string]>, problems: Problem[], entries: Entry[]}} */
let runs;
/** @type {{details: Detail[], references: Record<number, number>[]}} */
let failures;

/** @param {string} selector */
function parse(selector) {
  return JSON.parse(find(selector, HTMLScriptElement).text);
}

/** Parsed on first use: the scoreboard needs none of it. */
export function contest() {
  runs ??= parse("#data");
  return runs;
}

/**
 * @param {number} entry
 * @param {number} position Of the case, or -1 for the submission as a whole.
 * @returns {Detail | undefined}
 */
export function detailOf(entry, position) {
  failures ??= parse("#details");
  return failures.details[failures.references[entry][position]];
}

/** @param {string} letter */
export function verdictOf(letter) {
  const [code, meaning] = contest().verdicts[letter.toUpperCase()];
  return { code, meaning, failed: code !== "AC" && code !== "SKIP" };
}

/** @param {string} letter */
export function badge(letter) {
  const { code, meaning } = verdictOf(letter);
  return html("abbr", { class: `badge ${code}`, title: meaning }, code);
}

/** @param {number} tenths */
export function timeText(tenths) {
  if (tenths < 100) return `${(tenths / 10).toFixed(1)} ms`;
  const millis = Math.round(tenths / 10);
  return millis < 1000 ? `${millis} ms` : `${millis / 1000} s`;
}

/** @param {number} tenths */
export function memoryText(tenths) {
  return `${tenths < 1000 ? tenths / 10 : Math.round(tenths / 10)} MiB`;
}
