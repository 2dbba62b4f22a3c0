// Stands in for the submission's modules, so that tests can be listed without a reference.

const fs = require("node:fs");
const path = require("node:path");

/** @type {Map<string, Set<string>>} The names that each written module exports. */
const written = new Map();

/**
 * A value of the submission's. It can be passed around, but nothing can depend on it.
 * @param {string} name
 * @returns {unknown}
 */
function unknown(name) {
  const refuse = () => {
    throw new Error(`they depend on ${name}: add a reference`);
  };
  return new Proxy((() => {}).bind(null), {
    get(_, key) {
      if (key === Symbol.iterator || key === "forEach" || key === "length") refuse();
      if (key === Symbol.toPrimitive) return () => name;
      if (key === "__esModule") return true;
      return typeof key === "symbol" || key === "then" ? undefined : unknown(name);
    },
    ownKeys: refuse,
    apply: () => unknown(name),
    construct: () => Object(unknown(name)),
  });
}

/**
 * An ES module must exist, with every name that is imported from it.
 * @param {string} testPath
 */
function writeModules(testPath) {
  const imports = /^import\s([^;"']*?)from\s*["'](\.[^"']+)["']/gm;
  for (const [, clause, name] of fs.readFileSync(testPath, "utf8").matchAll(imports)) {
    const file = path.resolve(path.dirname(testPath), name);
    if (fs.existsSync(file) && !written.has(file)) continue;
    const named = /\{(.*)\}/s.exec(clause)?.[1].split(",") ?? [];
    const names = written.get(file) ?? new Set(["default"]);
    for (const it of named) names.add(it.trim().split(/\s/)[0] || "default");
    written.set(file, names);
    const exported = [...names].map((it) => `value as ${it}`).join();
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(
      file,
      `const value = (${unknown})(${JSON.stringify(name)}); export { ${exported} };`,
    );
  }
}

/**
 * Has Jest's runtime give such a value for each file of the program's that is missing.
 * @type {(runtime: any, testPath: string) => void}
 */
module.exports = function standIn(runtime, testPath) {
  if (runtime.unstable_shouldLoadAsEsm(testPath)) writeModules(testPath);
  const load = runtime.requireModuleOrMock.bind(runtime);
  /** @type {(from: string, name: string) => unknown} */
  runtime.requireModuleOrMock = (from, name) => {
    try {
      return load(from, name);
    } catch (error) {
      if (Object(error).code === "MODULE_NOT_FOUND" && name.startsWith(".")) return unknown(name);
      throw error;
    }
  };
};
