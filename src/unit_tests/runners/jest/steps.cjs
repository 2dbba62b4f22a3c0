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

/** @type {(item: unknown) => string} */
const placeOf = (item) => job.framesOf(Object(item).asyncError?.stack).join();

/** @type {(item: unknown) => boolean} */
const isJurys = (item) => !job.isFromSubmission(Object(item).asyncError?.stack);

/**
 * The jury's tests, each with its selector. A title may show a value of the submission's, so a test
 * is known by where it is defined and by its number there.
 * @param {Block} top
 */
function jurysTests(top) {
  const tests = testsIn(top).filter(([test]) => isJurys(test));
  /** @type {Map<string, number>} */
  const counts = new Map();
  const numbered = tests.map(([test, names]) => {
    const place = placeOf(test);
    const number = (counts.get(place) ?? 0) + 1;
    counts.set(place, number);
    return { test, names, place, number };
  });
  return numbered.map((it) => ({ ...it, isLast: it.number === counts.get(it.place) }));
}

/**
 * The last test of a place answers for any more that come from the submission's values.
 * @type {(top: Block, selector: string) => Block[]}
 */
function find(top, selector) {
  const [place, number, isLast] = JSON.parse(selector);
  const own = jurysTests(top).filter((it) => it.place === place);
  return own.slice(number - 1, isLast ? undefined : number).map((it) => it.test);
}

/**
 * A test's place comes from a stack, so a module may not leave stacks turned off.
 * @type {(runtime: any, errors: ErrorConstructor) => void}
 */
function keepStacks(runtime, errors) {
  const [load, limit] = [runtime.requireModuleOrMock.bind(runtime), errors.stackTraceLimit];
  /** @param {unknown[]} args */
  runtime.requireModuleOrMock = (...args) => {
    const module = load(...args);
    errors.stackTraceLimit = limit;
    return module;
  };
}

/** @param {any} block */
function removeSubmittedHooks(block) {
  block.hooks &&= block.hooks.filter(isJurys);
  block.children?.forEach(removeSubmittedHooks);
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
  for (const { test, names, place, number, isLast } of jurysTests(state.rootDescribeBlock)) {
    const selector = JSON.stringify([place, number, isLast]);
    const modes = withParents(test).map((it) => it.mode);
    const isSkipped = modes.includes("skip") || (state.hasFocusedTests && !modes.includes("only"));
    const isDisabled = test.mode === "todo" || (isSkipped && !job.has("run_disabled"));
    job.emit("F", [file, ...names].join("::"), file, selector, "", Number(isDisabled));
  }
}

/**
 * Has Jest skip all tests but these.
 * @type {(state: any, tests: Block[]) => void}
 */
function choose(state, tests) {
  removeSubmittedHooks(state.rootDescribeBlock);
  state.hasFocusedTests = false;
  for (const [other] of testsIn(state.rootDescribeBlock)) other.mode = "skip";
  for (const block of tests.flatMap(withParents)) block.mode = undefined;
}

/** @type {(globalConfig: unknown, config: unknown, environment: any, runtime: any, testPath: string) => Promise<unknown>} */
async function runFile(globalConfig, config, environment, runtime, testPath) {
  const [index, file] = [next++, path.relative(job.root, testPath)];
  const isListing = wanted.length === 0;
  hasBegun = true;
  job.emit("L", file);
  if (isListing && !job.has("reference")) standIn(runtime, testPath);
  keepStacks(runtime, environment.global.Error);
  /** @type {Block[]} */
  let tests = [];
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
      else tests = find(state.rootDescribeBlock, wanted[index][1]);
      choose(state, tests);
      start = { cpu: cpuUsage(), time: now() };
      if (!isListing) job.emit("T", index);
    }
    if (event.name === "test_done" && tests.includes(event.test)) {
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
