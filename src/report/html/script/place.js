// Remembers the reader's place in each view, across Back, a reload and an update.

/**
 * Elements are named by the keys that `keyed` gives them.
 * @typedef {object} Place
 * @property {number} top
 * @property {Record<string, [left: number, top: number]>} panes
 * @property {Record<string, boolean>} open Whether each `<details>` is open.
 * @property {string} [focus]
 * @property {[start: number | null, end: number | null]} [caret] Where the focus is in a search box.
 */

/** @typedef {"localStorage" | "sessionStorage"} StorageName */

/**
 * Stands in for the browser's storage where the reader has blocked that.
 * @type {Map<string, string>}
 */
const fallback = new Map();

/** @type {(storage: StorageName, key: string, value: string) => void} */
export function save(storage, key, value) {
  try {
    window[storage].setItem(`judge ${key}`, value);
  } catch {
    fallback.set(key, value);
  }
}

/** @type {(storage: StorageName, key: string) => string | undefined} */
export function saved(storage, key) {
  try {
    return fallback.get(key) ?? window[storage].getItem(`judge ${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

const PANES = ".scroller, .cases, pre, .panel";
const FOCUSABLE = "a, button, input, summary, [tabindex]";

/**
 * Names elements so that they are found again when others have come or gone: a link by its target,
 * and the rest by their place within the nearest element that has a `data-key`.
 * @type {(view: Element, selector: string) => [string, HTMLElement][]}
 */
function keyed(view, selector) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const elements = /** @type {NodeListOf<HTMLElement>} */ (view.querySelectorAll(selector));
  return [...elements].map((element) => {
    const name =
      element.getAttribute("href") ??
      `${element.closest("[data-key]")?.getAttribute("data-key")} ${element.tagName}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [`${name} ${counts.get(name)}`, element];
  });
}

/** @type {(view: Element, focused: Element | null) => Place} */
export function placeIn(view, focused) {
  /** @type {Place} */
  const place = { top: scrollY, panes: {}, open: {} };
  for (const [key, pane] of keyed(view, PANES)) {
    if (pane.scrollLeft || pane.scrollTop) place.panes[key] = [pane.scrollLeft, pane.scrollTop];
  }
  for (const [key, details] of keyed(view, "details"))
    place.open[key] = details.hasAttribute("open");
  if (focused?.matches(FOCUSABLE)) {
    place.focus = keyed(view, FOCUSABLE).find(([, element]) => element === focused)?.[0];
  }
  if (focused instanceof HTMLInputElement) {
    place.caret = [focused.selectionStart, focused.selectionEnd];
  }
  return place;
}

/** @type {(view: Element, place: Place) => void} */
export function goToPlace(view, place) {
  for (const [key, details] of keyed(view, "details")) {
    if (key in place.open) details.toggleAttribute("open", place.open[key]);
  }
  const focused = place.focus && keyed(view, FOCUSABLE).find(([key]) => key === place.focus)?.[1];
  if (focused && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
    if (place.caret && focused instanceof HTMLInputElement)
      focused.setSelectionRange(...place.caret);
  }
  for (const [key, pane] of keyed(view, PANES)) {
    const [left, top] = place.panes[key] ?? [0, 0];
    // Scrolling to where it already is would stop a scroll that the reader has under way.
    if (pane.scrollLeft !== left || pane.scrollTop !== top) pane.scrollTo(left, top);
  }
  if (scrollY !== place.top) scrollTo(0, place.top);
}

/** @type {(view: Element, address: string, focused: Element | null) => void} */
export function savePlace(view, address, focused) {
  save("sessionStorage", location.pathname + address, JSON.stringify(placeIn(view, focused)));
}

/**
 * Returns false if the reader has not been at this address.
 * @type {(view: Element, address: string) => boolean}
 */
export function restorePlace(view, address) {
  const json = saved("sessionStorage", location.pathname + address);
  if (json) goToPlace(view, JSON.parse(json));
  return Boolean(json);
}
