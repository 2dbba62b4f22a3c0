// What the judge asks for, and the records that answer it. `records.rs` describes both.

const fs = require("node:fs");
const path = require("node:path");

const { writeSync } = fs;
const records = fs
  .readFileSync(0, "utf8")
  .split("\x1e")
  .map((record) => record.split("\x1f"));
fs.closeSync(0);
fs.openSync("/dev/null", "r");

/** @type {(kind: string) => string[][]} */
const all = (kind) => records.filter((it) => it[0] === kind).map((it) => it.slice(1));

const encoder = new TextEncoder();
const marker = all("J")[0][0];
/** @param {string} flag */
const has = (flag) => all("flag").some((it) => it[0] === flag);
// In the working folder's copy of the program, a file can be written beside a module.
const root = has("copied") ? process.cwd() : path.dirname(__dirname);
const juryFiles = new Set(all("jury").map((it) => it[0]));

/** @type {(kind: string, ...fields: unknown[]) => void} */
function emit(kind, ...fields) {
  const texts = fields.map((it) => String(it).replaceAll("\x1f", " ").replaceAll("\x1e", " "));
  let rest = encoder.encode(`${marker}${[kind, ...texts].join("\x1f")}\x1e`);
  while (rest.length > 0) rest = rest.subarray(writeSync(1, rest));
}

/**
 * The places in the program that a stack names, innermost first, each as `file:line`.
 * @param {unknown} stack
 */
function framesOf(stack) {
  const lines = String(stack).split("\n");
  const places = lines.filter((it) => /^\s+at /.test(it)).map((it) => it.split(`${root}/`)[1]);
  const own = places.filter((it) => it && !it.startsWith(path.basename(__dirname)));
  return own.map((it) => it.replace(/:\d+\)?$/, ""));
}

/** @param {unknown} stack */
const isFromSubmission = (stack) =>
  framesOf(stack).some((it) => !juryFiles.has(it.replace(/:\d+$/, "")));

module.exports = { all, emit, framesOf, has, isFromSubmission, juryFiles, root };
