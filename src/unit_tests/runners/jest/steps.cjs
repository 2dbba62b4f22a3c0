// Runs a file of tests with Jest's own runner: to list its tests, or to run just one of them.

const path = require("node:path");
const { stripVTControlCharacters } = require("node:util");
const remember = require("./files.cjs");
const guard = require("./guard.cjs");
const job = require("./job.cjs");
const standIn = require("./stand_in.cjs");

/** @typedef {{ name: string, mode?: string, parent?: Block, children?: Block[], errors: any[] }} Block */

const LONGEST_MESSAGE = 4000;
const { exit, cpuUsage, memoryUsage } = process;
const now = performance.now.bind(performance);
const wanted = job.all("T");

/** @type {(...args: unknown[]) => Promise<any>} */
let circus;
let reset = () => true;
let next = 0;
let hasBegun = false;

/** @type {(config: NodeJS.Require, cache: string) => void} */
function setUp(config, cache) {
  const runner = config("jest-circus/runner");
  circus = runner.default ?? runner;
  reset = remember(cache);
}

/**
 * The tests beneath a block, each with the names that lead to it.
 * @type {(block: Block, names?: string[]) => [Block, string[]][]}
 */
function testsIn(block, names = []) {
  return (block.children ?? []).flatMap((child) => {
    const own = [...names, child.name];
    return child.children ? testsIn(child, own) : [[child, own]];
  });
}

/** @type {(test: Block) => Block[]} */
const withParents = (test) => (test.parent ? [test, ...withParents(test.parent)] : []);

/**
 * Those that the submission has defined are left out.
 * @param {Block} top
 */
function jurysTests(top) {
  return testsIn(top).filter(([test]) => {
    const frames = job.framesOf(Object(test).asyncError?.stack);
    return frames.every((it) => job.juryFiles.has(it.replace(/:\d+$/, "")));
  });
}

/**
 * A title may show a value of the submission's, so a test is known by its place while there are as
 * many as were listed.
 * @type {(top: Block, selector: string) => Block | undefined}
 */
function find(top, selector) {
  const [[place, count, names], tests] = [JSON.parse(selector), jurysTests(top)];
  if (tests.length === count) return tests[place][0];
  return tests.find((it) => JSON.stringify(it[1]) === JSON.stringify(names))?.[0];
}

/** @type {(error: any, isLoading: boolean) => string[]} */
function describe(error, isLoading) {
  const text = stripVTControlCharacters(String(error?.message ?? error));
  const message = text.replaceAll(`${job.root}/`, "").slice(0, LONGEST_MESSAGE);
  const syntax = /^([^:\n]+): (.*) \((\d+):\d+\)/.exec(message);
  if (isLoading && error?.code === "BABEL_PARSE_ERROR" && syntax && !job.juryFiles.has(syntax[1])) {
    return ["uncompiled", `SyntaxError: ${syntax[2]}`, `${syntax[1]}:${syntax[3]}`];
  }
  const frames = job.framesOf(error?.stack).join("\n");
  if (error?.matcherResult || /Assertion/.test(error?.name) || message.startsWith("expect")) {
    return ["failed", message, frames];
  }
  return ["error", error?.name ? `${error.name}: ${message}` : message, frames];
}

/** @param {unknown} error */
function fail(error) {
  job.emit("X", describe(error, false)[1]);
  exit();
}

/** @type {(file: string, state: any) => void} */
function list(file, state) {
  const tests = jurysTests(state.rootDescribeBlock);
  for (const [place, [test, names]] of tests.entries()) {
    const selector = JSON.stringify([place, tests.length, names]);
    const modes = withParents(test).map((it) => it.mode);
    const isSkipped = modes.includes("skip") || (state.hasFocusedTests && !modes.includes("only"));
    const isDisabled = test.mode === "todo" || (isSkipped && !job.has("run_disabled"));
    job.emit("F", [file, ...names].join("::"), file, selector, "", Number(isDisabled));
  }
}

/**
 * Has Jest skip all tests but this one.
 * @type {(state: any, test: Block | undefined) => void}
 */
function choose(state, test) {
  state.hasFocusedTests = false;
  for (const [other] of testsIn(state.rootDescribeBlock)) other.mode = "skip";
  for (const block of test ? withParents(test) : []) block.mode = undefined;
}

/** @type {(globalConfig: unknown, config: unknown, environment: any, runtime: any, testPath: string) => Promise<unknown>} */
async function runFile(globalConfig, config, environment, runtime, testPath) {
  const [index, file] = [next++, path.relative(job.root, testPath)];
  const isListing = wanted.length === 0;
  hasBegun = true;
  job.emit("L", file);
  if (isListing && !job.has("reference")) standIn(runtime);
  /** @type {Block | undefined} */
  let test;
  /** @type {{ cpu: NodeJS.CpuUsage, time: number } | undefined} */
  let start;
  let [isIntact, hasRun] = [() => true, false];
  /** @type {unknown[]} */
  const errors = [];
  const own = environment.handleTestEvent?.bind(environment);
  /** @type {(event: any, state: any) => unknown} */
  environment.handleTestEvent = (event, state) => {
    if (event.name === "setup") isIntact = guard(environment.global);
    if (event.name === "run_start") {
      if (isListing) list(file, state);
      else test = find(state.rootDescribeBlock, wanted[index][1]);
      choose(state, test);
      start = { cpu: cpuUsage(), time: now() };
      if (!isListing) job.emit("T", index);
    }
    if (event.name === "test_done" && event.test === test) {
      errors.push(...event.test.errors);
      hasRun = true;
    }
    if (event.name === "run_finish") errors.push(...state.unhandledErrors);
    return own?.(event, state);
  };
  /** @type {(...report: string[]) => void} */
  const report = (outcome, message = "", frames = "") => {
    if (isListing && outcome !== "passed" && !start) job.emit("X", `${message} (${file})`);
    if (isListing) return;
    job.emit("R", index, outcome, message, frames, "");
    if (!start) return;
    const { user, system } = cpuUsage(start.cpu);
    job.emit("E", index, 0, (user + system) / 1e6, (now() - start.time) / 1e3, memoryUsage.rss());
    if (!reset()) exit();
  };
  try {
    const result = await circus(globalConfig, config, environment, runtime, testPath);
    // Jest pairs what was thrown with an error that shows where the test is.
    if (errors.length > 0) report(...describe([errors[0]].flat().find(Boolean), false));
    else if (!isIntact()) report("failed", "it replaces a part of Jest's `expect`");
    else if (hasRun) report("passed");
    else report("error", "the framework does not find this test with the submission");
    return result;
  } catch (error) {
    report(...describe(error, !start));
    throw error;
  }
}

/** @param {unknown} error */
function endFile(error) {
  if (!hasBegun) fail(error);
  hasBegun = false;
}

function finish() {
  job.emit("D", "");
  exit();
}

module.exports = { setUp, runFile, fail, endFile, finish };
