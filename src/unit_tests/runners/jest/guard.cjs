// Keeps an object that equals everything, or a replaced matcher, from passing a test.

const MATCHERS = Symbol.for("$$jest-matchers-object");
const MOST_VALUES = 10_000;

/**
 * Jest lets such an object decide a comparison, on whichever side it stands.
 * @param {unknown} received
 */
function holdsMatcher(received) {
  const seen = new Set([received]);
  for (const value of seen) {
    if (Object(value) !== value || ArrayBuffer.isView(value)) continue;
    if ("asymmetricMatch" in Object(value) && !Object(value)._isMockFunction) return true;
    for (const field of Object.values(Object.getOwnPropertyDescriptors(value))) {
      if (seen.size < MOST_VALUES) seen.add(field.value);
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
  const state = globals[MATCHERS] ?? { matchers: {} };
  for (const [name, matcher] of Object.entries(state.matchers)) {
    /** @type {(this: unknown, received: unknown, ...rest: unknown[]) => unknown} */
    const checked = function (received, ...rest) {
      if (/Equal|Match|Contain|Property/.test(name) && holdsMatcher(received)) {
        throw new Error("it gave an object that equals everything");
      }
      return matcher.call(this, received, ...rest);
    };
    state.matchers[name] = Object.assign(checked, matcher);
    for (const mark of Object.getOwnPropertySymbols(matcher)) {
      Object.defineProperty(checked, mark, { value: matcher[mark] });
    }
  }
  const [{ expect }, matchers] = [globals, Object.entries(state.matchers)];
  return () =>
    globals.expect === expect && matchers.every(([name, it]) => state.matchers[name] === it);
};
