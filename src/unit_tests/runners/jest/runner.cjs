// Jest's `testRunner`. Jest loads it by its path, and it shares the judge's other modules.

module.exports = require("./steps.cjs").runFile;
