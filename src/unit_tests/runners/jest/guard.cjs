// Keeps an object that equals everything, or a replaced matcher, from passing a test.

const job = require("./job.cjs");

const MATCHERS = Symbol.for("$$jest-matchers-object");
// How many values are looked into for one test, so that the check takes none of its time.
const MOST_VALUES = 10_000;
// How many items of an array are still looked into after that.
const FEW_VALUES = 8;
let room = MOST_VALUES;

/**
 * Jest lets such an object decide a comparison, on whichever side it stands.
 * @param {unknown} received
 */
function holdsMatcher(received) {
  const seen = new Set([received]);
  for (const value of seen) {
    if (Object(value) !== value || ArrayBuffer.isView(value)) continue;
    if ("asymmetricMatch" in Object(value) && !Object(value)._isMockFunction) return true;
    const most = Math.max(room, FEW_VALUES - seen.size, 0);
    const keys = Array.isArray(value)
      ? Array(Math.min(value.length, most)).keys()
      : Object.keys(room > 0 ? Object(value) : {}).slice(0, most);
    for (const key of keys) {
      seen.add(Object.getOwnPropertyDescriptor(value, key)?.value);
      room -= 1;
    }
  }
  return false;
}

/**
 * It comes before the tests and the submission are loaded. The result says whether all is still in
 * its place.
 * @param {any} globals Those of the test's environment.
 * @returns {() => boolean}
 */
module.exports = function guard(globals) {
  room = MOST_VALUES;
  const state = globals[MATCHERS] ?? { matchers: {} };
  for (const [name, matcher] of Object.entries(state.matchers)) {
    /** @type {(this: unknown, received: unknown, ...rest: unknown[]) => unknown} */
    const checked = function (received, ...rest) {
      if (/Equal|Match|Contain|Property/.test(name) && holdsMatcher(received)) {
        const error = new Error("it gave an object that equals everything");
        throw Object.assign(error, { matcherResult: { pass: false } });
      }
      return matcher.call(this, received, ...rest);
    };
    state.matchers[name] = Object.assign(checked, matcher);
    for (const mark of Object.getOwnPropertySymbols(matcher)) {
      Object.defineProperty(checked, mark, { value: matcher[mark] });
    }
  }
  const [{ expect }, matchers] = [globals, Object.entries(state.matchers)];
  const [add, same] = [expect?.addEqualityTesters, globals.Object.is];
  if (add) {
    /** @param {unknown} testers */
    expect.addEqualityTesters = (testers) => job.isFromSubmission(Error().stack) || add(testers);
  }
  return () =>
    globals.expect === expect &&
    globals.Object.is === same &&
    matchers.every(([name, it]) => state.matchers[name] === it);
};
