import { decoded, withSettings } from "./address.js";
import { find, html } from "./dom.js";

// Times are in tenths of a millisecond, sizes in tenths of a MiB, and a verdict is the first
// letter of its code. Ids are percent-encoded. A position is that of a case in its problem, or -1
// for the submission as a whole.

/**
 * @typedef {object} Submission
 * @property {string} id The contestant's.
 * @property {string} name
 * @property {number} problem
 * @property {string} path
 * @property {string} language
 * @property {string} [leftOut]
 * @property {string} verdict
 * @property {string} score
 * @property {string} [times] When it was handed in, and when it was due.
 * @property {number} timeLimit
 * @property {number} memoryLimit
 * @property {boolean} [superseded] Another attempt counts.
 * @property {number[]} [steps] Indices into the contest's steps.
 * @property {string} runs A verdict for each case, in lower case where it was run again alone.
 * @property {number[]} cpu
 * @property {number[]} memory
 * @property {Record<number, string>} [raw] The raw scores of the cases that have one.
 * @property {[from: number, reason: string][]} [skips] Why the cases from a position on were not run.
 */

/** @typedef {{verdict: string, text: string, members: [submission: number, position: number][]}} Cause */

/**
 * @typedef {object} Problem
 * @property {string} id
 * @property {string} title
 * @property {number} timeLimit
 * @property {string[]} cases
 * @property {number[]} counted The submissions that count, in the order of the scoreboard.
 * @property {Cause[]} causes
 */

/** @typedef {[line: number, above: string[], parts: string[], below: string[], missing: string]} Lines */

/**
 * @typedef {object} Detail
 * @property {string} message
 * @property {string} [diagnosis]
 * @property {[file: string, line: number]} [place]
 * @property {Lines} [snippet]
 * @property {string[]} [facts]
 * @property {string} [hint]
 * @property {[expected: Lines, actual: Lines]} [diff]
 * @property {[from: string, text: string][]} [transcript]
 * @property {string} [test]
 * @property {string} [answer]
 * @property {string} [output]
 * @property {string} [stderr]
 */

/**
 * @typedef {object} Details
 * @property {unknown[]} values Each distinct detail and source, once.
 * @property {Record<number | "source", number>[]} references Into `values`, for each submission.
 * @property {{text: string, note?: string}[][]} inputs By problem and position.
 */

/**
 * @typedef {object} Contest
 * @property {Record<string, [code: string, meaning: string]>} verdicts
 * @property {Problem[]} problems
 * @property {[label: string, verdict: string, points: string, note: string][]} steps
 * @property {Submission[]} submissions
 */

/** @type {Contest | undefined} */
let runs;
/** @type {Details | undefined} */
let parsedDetails;

/** @param {string} selector */
function parse(selector) {
  return JSON.parse(find(selector, HTMLScriptElement).text);
}

/** The next use parses what an update has put in the page. */
export function forgetData() {
  runs = parsedDetails = undefined;
}

/** Parsed on first use: the scoreboard needs none of it. */
export function contest() {
  runs ??= parse("#data");
  return /** @type {Contest} */ (runs);
}

function details() {
  parsedDetails ??= parse("#details");
  return /** @type {Details} */ (parsedDetails);
}

/** @type {(number: number, position: number) => Detail | undefined} */
export function detailOf(number, position) {
  return /** @type {Detail} */ (details().values[details().references[number][position]]);
}

/**
 * Returns `undefined` if the page had no room for the files.
 * @type {(number: number) => [name: string, text: string][] | undefined}
 */
export function sourceOf(number) {
  return /** @type {[string, string][]} */ (details().values[details().references[number].source]);
}

/** @type {(problem: number, position: number) => Details["inputs"][0][0] | undefined} */
export function inputOf(problem, position) {
  return details().inputs[problem][position];
}

/** @param {string} id */
export function problemNamed(id) {
  return contest().problems.findIndex((problem) => decoded(problem.id) === id);
}

/** @param {number} number */
export function submissionLink(number) {
  const { id, problem, superseded, path } = contest().submissions[number];
  const link = `#submission/${id}/${contest().problems[problem].id}`;
  return superseded ? withSettings(link, { attempt: path }) : link;
}

/** @type {(number: number, position: number) => string} */
export function caseLink(number, position) {
  const { cases } = contest().problems[contest().submissions[number].problem];
  return withSettings(submissionLink(number), { case: cases[position] });
}

/** @type {(number: number, position: number) => string} */
export function runText(number, position) {
  const { name, problem, runs, cpu, memory } = contest().submissions[number];
  const { code } = verdictOf(runs[position]);
  const used =
    code === "SKIP" ? "" : `, ${timeText(cpu[position])}, ${memoryText(memory[position])}`;
  return `${name}, ${contest().problems[problem].cases[position]}: ${outcome(number, position)}${used}`;
}

/**
 * A case's verdict in words and, if it was not run, the reason.
 * @type {(number: number, position: number) => string}
 */
export function outcome(number, position) {
  const { runs, skips } = contest().submissions[number];
  const { code, meaning } = verdictOf(runs[position]);
  const skip = code === "SKIP" && skips?.filter(([from]) => from <= position).pop();
  return skip ? `${meaning}, ${skip[1]}` : meaning;
}

/** @param {string} letter */
export function verdictOf(letter) {
  const [code, meaning] = contest().verdicts[letter.toUpperCase()];
  return { code, meaning, failed: !["AC", "SKIP", "JE"].includes(code) };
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
