// Jest's reporter. It prints nothing, and is told of a file that Jest cannot even begin.

const steps = require("./steps.cjs");

module.exports = class {
  /** @type {(test: unknown, result: { testExecError?: Error }) => void} */
  onTestResult(_, result) {
    steps.endFile(result.testExecError);
  }
};
