// Jest's `testSequencer`: a file once for each of its tests, or once in all for the list.

const path = require("node:path");
const job = require("./job.cjs");

module.exports = class {
  /** @param {{ path: string }[]} files */
  sort(files) {
    /** @type {(file: { path: string }) => string} */
    const name = (file) => path.relative(job.root, file.path);
    const wanted = job.all("T").map(([file]) => file);
    const names = wanted.length > 0 ? wanted : [...job.juryFiles].sort();
    return names.flatMap((it) => files.find((file) => name(file) === it) ?? []);
  }

  cacheResults() {}
};
