// Stands in for the submission's modules, so that tests can be listed without a reference.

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
 * Has Jest's runtime give such a value for each file of the program's that is missing.
 * @param {any} runtime
 */
module.exports = function standIn(runtime) {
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
