/** @typedef {Node | string | false | undefined} Child Strings become text, never markup. */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {Node[]} nodes
 * @property {() => void} [reveal] Scrolls its lists to what matters, once it is on the page.
 */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, `${value}`);
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * An element that the page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(selector, type) {
  const node = document.querySelector(selector);
  if (node instanceof type) return node;
  throw new Error(`the page has no ${selector}`);
}

/** @param {string} text */
export function notice(text) {
  return html("p", { class: "notice JE", role: "alert" }, text);
}

/**
 * Letters that Unicode does not split into a plain letter and an accent.
 * @type {Record<string, string>}
 */
const PLAIN = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  þ: "th",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ħ: "h",
  ı: "i",
};

/** @param {string} text */
function searchable(text) {
  const bare = text.normalize("NFKD").replace(/[\p{M}'’]/gu, "");
  return bare.toLowerCase().replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter);
}

/**
 * Matches a text that has every word of the query, whatever their order, letter case or accents.
 * @param {string} query
 */
export function matcher(query) {
  const words = searchable(query).split(/[\s,]+/);
  return (/** @type {string} */ text) => {
    const plain = searchable(text);
    return words.every((word) => plain.includes(word));
  };
}

/**
 * Makes one of some links the current one.
 * @param {Iterable<Element>} links
 * @param {string} href
 */
export function markCurrent(links, href) {
  for (const link of links) link.ariaCurrent = link.getAttribute("href") === href ? "page" : null;
}

/**
 * Lets the arrow keys move among the links of a table's body.
 * @param {HTMLTableElement} table
 */
export function steerByArrows(table) {
  table.addEventListener("keydown", (event) => {
    const cell = event.target instanceof Element && event.target.closest("td, th");
    if (!(cell instanceof HTMLTableCellElement) || event.altKey || event.metaKey) return;
    if (!event.key.startsWith("Arrow")) return;
    const vertical = event.key === "ArrowUp" || event.key === "ArrowDown";
    const line = vertical
      ? [...table.rows].filter((row) => !row.hidden).map((row) => row.cells[cell.cellIndex])
      : [...(cell.parentElement?.children ?? [])];
    if (event.key === "ArrowUp" || event.key === "ArrowLeft") line.reverse();
    const next = line.slice(line.indexOf(cell) + 1).find((other) => other?.querySelector("a"));
    next?.querySelector("a")?.focus();
    event.preventDefault();
  });
}

/**
 * Lets Down move from a search box to the first row that it found, and Enter open that row.
 * @param {HTMLInputElement} search
 * @param {HTMLTableElement} table
 */
export function enterFromSearch(search, table) {
  search.addEventListener("keydown", (event) => {
    if (event.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
    const row = [...table.tBodies[0].rows].find((it) => !it.hidden);
    if (!row) return;
    event.preventDefault();
    const link = row.querySelector("a");
    if (!link) row.tabIndex = -1;
    (link ?? row).focus();
    if (event.key === "Enter") link?.click();
  });
}
