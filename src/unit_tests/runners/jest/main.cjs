// Starts Jest once. It then runs a file again for each test, which gives the test fresh modules.

const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const job = require("./job.cjs");

/** @type {(from: NodeJS.Require, name: string) => NodeJS.Require} */
const within = (from, name) => createRequire(from.resolve(name));

/**
 * The tests, and what Jest compiles of them, stay in memory, where only Jest's own modules look.
 * @param {NodeJS.Require} core
 * @param {string} cache
 */
function keepSourcesInMemory(core, cache) {
  /** @type {Map<string, Buffer>} */
  const memory = new Map();
  for (const [name, hex] of job.all("S")) {
    memory.set(path.join(job.root, name), Buffer.from(hex, "hex"));
  }
  const transform = within(core, "@jest/transform");
  const users = [transform, within(core, "jest-runner"), within(core, "jest-runtime")];
  for (const files of new Set(users.map((it) => it("graceful-fs")))) {
    const { readFileSync, existsSync } = files;
    /** @type {(file: string, options?: unknown) => unknown} */
    files.readFileSync = (file, options) => {
      const bytes = memory.get(file);
      return bytes ? (options ? bytes.toString() : bytes) : readFileSync(file, options);
    };
    /** @param {string} file */
    files.existsSync = (file) => memory.has(file) || existsSync(file);
  }
  const atomic = transform("write-file-atomic");
  const write = atomic.sync;
  /** @type {(file: string, text: string, options: unknown) => unknown} */
  atomic.sync = (file, text, options) =>
    file.startsWith(cache) ? memory.set(file, Buffer.from(text)) : write(file, text, options);
}

/** @type {NodeJS.Require} */
let core;
try {
  core = within(within(require, "jest"), "@jest/core");
} catch {
  job.emit("M", "Jest is not installed: run `npm install jest` in the contest's folder");
  process.exit();
}
const cacheDirectory = path.resolve(".jest");
keepSourcesInMemory(core, cacheDirectory);
const steps = require("./steps.cjs");
steps.setUp(within(core, "jest-config"), cacheDirectory);

process.env.NODE_ENV ??= "test";
Object.defineProperty(process, "stderr", { value: process.stdout });
const names = fs.readdirSync(job.root);
const hasConfig = names.some((it) => it === "package.json" || it.startsWith("jest.config."));
const options = {
  _: [...new Set(job.all("T").map(([file]) => path.join(job.root, file)))],
  runTestsByPath: job.all("T").length > 0,
  config: hasConfig ? undefined : JSON.stringify({ rootDir: job.root }),
  cacheDirectory,
  testRunner: require.resolve("./runner.cjs"),
  testSequencer: require.resolve("./sequencer.cjs"),
  reporters: [require.resolve("./reporter.cjs")],
  // Jest would start `find` or `watchman`.
  haste: JSON.stringify({ forceNodeFilesystemAPI: true }),
  watchman: false,
  runInBand: true,
  // With this, what a test logs is printed at once.
  verbose: true,
  ci: true,
  bail: 0,
  coverage: false,
  collectCoverage: false,
  passWithNoTests: true,
};
core("@jest/core")
  .runCLI(options, [job.root])
  .then(steps.finish, (/** @type {Error} */ error) => steps.fail(error));
