import { currentAddress, decoded, updateAddress } from "./address.js";
import { badge, caseLink, contest, problemNamed, runText, verdictOf } from "./data.js";
import { enterFromSearch, find, html, matcher, notice, steerByArrows } from "./dom.js";
import { explanation } from "./explanation.js";
import { timePlot } from "./plot.js";

/** @import { Cause, Problem } from "./data.js" */
/** @import { View } from "./dom.js" */

/** The grid starts with as many rows as make this many cells, so that it appears at once. */
const FIRST_CELLS = 5000;

/**
 * One problem: its solve rate, its failures by cause, its run times, and who passed which case.
 * @type {(id: string, settings: URLSearchParams) => View}
 */
export function problemView(id, settings) {
  const number = problemNamed(id);
  if (number < 0) {
    return { title: "Not found", nodes: [notice(`This report has no problem ${id}.`)] };
  }
  const problem = contest().problems[number];
  const summary = html("div", { class: "card" });
  summary.append(...find(`#summary-${number}`, HTMLElement).cloneNode(true).childNodes);
  const width = Math.max(320, find("main", HTMLElement).clientWidth - 100);
  /** @type {(title: string, body: Node[]) => HTMLElement} */
  const card = (title, body) => html("div", { class: "card" }, html("h3", {}, title), ...body);
  const causes = problem.causes.map(causeDetails);
  const nodes = [
    summary,
    ...(causes.length > 0 ? [card("Failures by cause", causes)] : []),
    card("Run times", timePlot(problem, width)),
    card("Contestants by cases", caseGrid(problem, settings)),
  ];
  return { title: problem.title, nodes };
}

/**
 * Opens to a link to each submission, and to the first one's failure as an example.
 * @param {Cause} cause
 */
function causeDetails({ verdict, text, members }) {
  const { submissions } = contest();
  const links = members.map(([number, position]) => {
    const href = caseLink(number, position);
    return html("a", { class: "chip", href, dir: "auto" }, submissions[number].name);
  });
  const [example, position] = members[0];
  // The count, its noun and the verb change as entries join the group.
  const key = verdict + text.split(" ").slice(3).join(" ");
  return html(
    "details",
    { class: "cause panel", "data-key": key },
    html("summary", {}, badge(verdict), ` ${text}`),
    html("p", { class: "keys chips" }, ...links),
    html("h4", {}, "Example: ", html("bdi", {}, submissions[example].name)),
    ...explanation(example, position),
  );
}

/** @param {string} letter */
function glyph(letter) {
  return { A: "✓", S: "·" }[letter] ?? letter;
}

/** @type {(problem: Problem, settings: URLSearchParams) => HTMLElement[]} */
function caseGrid(problem, settings) {
  const { submissions } = contest();
  const runs = problem.counted.map((number) => submissions[number].runs.toUpperCase());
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

  const label = "Find a contestant";
  const search = html("input", { type: "search", placeholder: label, "aria-label": label });
  search.value = settings.get("q") ?? "";
  enterFromSearch(search, table);
  const more = html("button", { type: "button", class: "more" });
  const draw = () => {
    const matches = matcher(search.value);
    const found = problem.counted.filter((it) =>
      matches(`${submissions[it].name} ${decoded(submissions[it].id)}`),
    );
    const all = currentAddress().settings.has("all");
    const most = all ? found.length : Math.ceil(FIRST_CELLS / problem.cases.length);
    body.replaceChildren(...found.slice(0, most).map((number) => gridRow(number, problem)));
    more.textContent = `Show all ${found.length}`;
    more.hidden = found.length <= most;
  };
  search.addEventListener("input", () => {
    updateAddress({ q: search.value });
    draw();
  });
  more.addEventListener("click", () => {
    updateAddress({ all: "1" });
    draw();
  });
  draw();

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

/**
 * Tab stops at the name, and the arrow keys move on to the cells.
 * @type {(number: number, problem: Problem) => HTMLElement}
 */
function gridRow(number, problem) {
  const { name, runs, verdict } = contest().submissions[number];
  const cells = [...runs.toUpperCase()].map((letter, position) => {
    const title = runText(number, position);
    const link = { href: caseLink(number, position), tabindex: -1, title, "aria-label": title };
    return html("td", { class: verdictOf(letter).code }, html("a", link, glyph(letter)));
  });
  const href = caseLink(number, -1);
  if (!runs) {
    const { code, meaning } = verdictOf(verdict);
    const link = html("a", { href, tabindex: -1 }, meaning);
    cells.push(html("td", { class: code, colspan: problem.cases.length }, link));
  }
  const link = html("a", { href, dir: "auto" }, name);
  return html("tr", {}, html("th", { scope: "row" }, link), ...cells);
}
