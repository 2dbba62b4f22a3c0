import { contest, timeText, verdictOf } from "./data.js";
import { find, html, searchable, steerByArrows } from "./dom.js";
import { timePlot } from "./plot.js";

/** @import { Problem } from "./data.js" */

/** The grid starts with as many rows as make this many cells, so that it appears at once. */
const FIRST_CELLS = 5000;

/**
 * One problem: its solve rate, its run times, and who passed which case.
 * @param {number} number
 */
export function problemView(number) {
  const problem = contest().problems[number];
  const summary = html("div", { class: "card" });
  summary.append(...find(`#summary-${number}`, HTMLElement).cloneNode(true).childNodes);
  const width = Math.max(320, find("main", HTMLElement).clientWidth - 100);
  return [
    summary,
    html("div", { class: "card" }, html("h3", {}, "Run times"), ...timePlot(problem, width)),
    html("div", { class: "card" }, html("h3", {}, "Contestants by cases"), ...caseGrid(problem)),
  ];
}

/** @param {string} letter */
function glyph(letter) {
  return { A: "✓", S: "·" }[letter] ?? letter;
}

/** @param {Problem} problem */
function caseGrid(problem) {
  const { entries } = contest();
  const runs = problem.entries.map((number) => entries[number].runs.toUpperCase());
  const headings = problem.cases.map((name) =>
    html("th", { scope: "col", title: name }, html("span", {}, name)),
  );
  const failures = problem.cases.map((_, position) => {
    const failed = runs.filter((letters) => letters && verdictOf(letters[position]).failed);
    return html("td", {}, `${failed.length}`);
  });
  const head = html(
    "thead",
    {},
    html("tr", {}, html("th", { scope: "col" }, "Contestant"), ...headings),
    html("tr", {}, html("th", { scope: "row", class: "muted" }, "Failures"), ...failures),
  );
  const body = html("tbody", {});
  const table = html("table", { class: "grid" }, head, body);
  steerByArrows(table);
  body.addEventListener("click", (event) => {
    const cell = event.target instanceof Element ? event.target.closest("td") : null;
    const link = cell?.parentElement?.querySelector("a");
    if (cell && link) location.hash = `${link.hash}-${cell.cellIndex - 1}`;
  });

  const label = "Find a contestant";
  const search = html("input", { type: "search", placeholder: label, "aria-label": label });
  const more = html("button", { type: "button", class: "more" });
  const draw = (/** @type {number} */ most) => {
    const wanted = searchable(search.value);
    const found = problem.entries.filter((it) => searchable(entries[it].name).includes(wanted));
    body.replaceChildren(...found.slice(0, most).map((number) => gridRow(number, problem)));
    more.textContent = `Show all ${found.length}`;
    more.hidden = found.length <= most;
  };
  const first = Math.ceil(FIRST_CELLS / problem.cases.length);
  search.addEventListener("input", () => draw(first));
  more.addEventListener("click", () => draw(problem.entries.length));
  draw(first);

  const keys = [...new Set(runs.join(""))].map((letter) => {
    const { code, meaning } = verdictOf(letter);
    return html("span", {}, html("span", { class: `badge ${code}` }, glyph(letter)), ` ${meaning}`);
  });
  return [
    html("div", { class: "toolbar" }, search),
    html("div", { class: "scroller" }, table),
    more,
    html("p", { class: "keys muted" }, ...keys),
  ];
}

/** @type {(number: number, problem: Problem) => HTMLElement} */
function gridRow(number, problem) {
  const entry = contest().entries[number];
  const cells = [...entry.runs.toUpperCase()].map((letter, position) => {
    const { code, meaning } = verdictOf(letter);
    const title = `${problem.cases[position]}: ${meaning}, ${timeText(entry.cpu[position])}`;
    return html("td", { class: code, title }, glyph(letter));
  });
  if (!entry.runs) {
    const { code, meaning } = verdictOf(entry.verdict);
    cells.push(html("td", { class: code, colspan: problem.cases.length }, meaning));
  }
  const link = html("a", { href: `#entry-${number}`, dir: "auto" }, entry.name);
  return html("tr", {}, html("th", { scope: "row" }, link), ...cells);
}
