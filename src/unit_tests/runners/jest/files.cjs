// Puts the working folder back as it was before a test.

const fs = require("node:fs");
const path = require("node:path");

const SCRATCH = process.cwd();

/**
 * @param {string} cache A folder that is left alone.
 * @returns {Map<string, string>}
 */
function filesIn(cache, folder = SCRATCH, found = new Map()) {
  for (const name of fs.readdirSync(folder)) {
    const file = path.join(folder, name);
    if (file === cache) continue;
    const facts = fs.lstatSync(file);
    found.set(file, facts.isDirectory() ? "folder" : `${facts.mtimeMs} ${facts.size}`);
    if (facts.isDirectory()) filesIn(cache, file, found);
  }
  return found;
}

/**
 * The result removes what has been added since. It is false if a test has done more than that.
 * @param {string} cache
 * @returns {() => boolean}
 */
module.exports = function remember(cache) {
  const before = filesIn(cache);
  return () => {
    try {
      process.chdir(SCRATCH);
      const now = filesIn(cache);
      for (const file of now.keys()) {
        if (!before.has(file)) fs.rmSync(file, { recursive: true, force: true });
      }
      return [...before].every(([file, facts]) => now.get(file) === facts);
    } catch {
      return false;
    }
  };
};
