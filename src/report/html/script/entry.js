import { badge, contest, detailOf, memoryText, timeText, verdictOf } from "./data.js";
import { html, markCurrent, steerByArrows } from "./dom.js";

/** @import { Detail, Entry, Excerpt } from "./data.js" */

/**
 * One submission: its cases beside the explanation of one of them.
 * @param {number} number
 * @param {number} [chosen] The case to explain; the deciding one by default.
 */
export function entryView(number, chosen) {
  const entry = contest().entries[number];
  const view = [entrySummary(number, entry)];
  const whole = detailOf(number, -1);
  if (whole) {
    const title = entry.verdict === "J" ? "Why the judge failed" : "Why it could not be built";
    view.push(html("div", { class: "card" }, html("h3", {}, title), verbatim(whole.message)));
  }
  if (!entry.runs) return view;

  const panel = html("div", { class: "card panel", tabindex: 0, "aria-live": "polite" });
  const table = caseTable(number, entry);
  const explain = (/** @type {number} */ position) => {
    panel.replaceChildren(...caseExplanation(number, position));
    markCurrent(table.querySelectorAll("a"), `#entry-${number}-${position}`);
  };
  // Choosing a case adds no step to the history, so that going back leaves the submission.
  table.tBodies[0].addEventListener("click", (event) => {
    const row = event.target instanceof Element && event.target.closest("tr");
    if (!row || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    explain(row.sectionRowIndex);
    history.replaceState(history.state, "", `#entry-${number}-${row.sectionRowIndex}`);
    panel.scrollIntoView({ block: "nearest" });
  });
  const first = chosen !== undefined && chosen < entry.runs.length ? chosen : tellingCase(entry);
  explain(first);
  const list = html("div", { class: "card cases" }, table);
  requestAnimationFrame(() => {
    list.scrollTop = table.tBodies[0].rows[first].offsetTop - list.clientHeight / 4;
  });
  view.push(html("div", { class: "split" }, panel, list));
  return view;
}

/**
 * The first case with the submission's failure, or else the slowest.
 * @param {Entry} entry
 */
function tellingCase(entry) {
  const first = entry.verdict === "A" ? -1 : entry.runs.toUpperCase().indexOf(entry.verdict);
  return first < 0 ? entry.cpu.indexOf(entry.cpu.reduce((a, b) => Math.max(a, b))) : first;
}

/** @type {(number: number, entry: Entry) => HTMLElement} */
function entrySummary(number, entry) {
  const { entries, problems } = contest();
  const passed = [...entry.runs.toUpperCase()].filter((letter) => letter === "A").length;
  const facts = [
    entry.path,
    entry.language,
    entry.minute !== undefined && `minute ${entry.minute}`,
    entry.runs && `${passed} of ${entry.runs.length} cases passed`,
  ];
  const problem = html("a", { href: `#problem-${entry.problem}` }, problems[entry.problem].title);
  const groups = entry.groups?.map(([name, verdict, score]) =>
    html("span", { class: "chip" }, badge(verdict), ` ${name} `, html("b", {}, score)),
  );
  const attempts = entry.attempts?.map((other, before) => {
    const label = ` attempt ${before + 1}`;
    return html(
      "a",
      { class: "chip", href: `#entry-${other}` },
      badge(entries[other].verdict),
      label,
    );
  });
  markCurrent(attempts ?? [], `#entry-${number}`);
  return html(
    "div",
    { class: "card" },
    html(
      "div",
      { class: "spread" },
      html(
        "div",
        {},
        html("h2", {}, html("bdi", {}, entry.name), " on ", problem),
        html("p", {}, badge(entry.verdict), ` ${verdictOf(entry.verdict).meaning}`),
      ),
      html("p", { class: "figure" }, html("strong", {}, entry.score), "score"),
    ),
    html("p", { class: "muted facts" }, facts.filter(Boolean).join(" · ")),
    groups && html("p", { class: "keys chips" }, ...groups),
    attempts && html("p", { class: "keys chips" }, ...attempts),
  );
}

/** @type {(number: number, entry: Entry) => HTMLTableElement} */
function caseTable(number, entry) {
  const names = contest().problems[entry.problem].cases;
  const rows = [...entry.runs].map((letter, position) => {
    const { code } = verdictOf(letter);
    /** @type {(used: number, limit: number, text: (tenths: number) => string) => HTMLElement} */
    const meter = (used, limit, text) => {
      if (code === "SKIP") return html("td", {});
      const style = `--share:${Math.min(100, (100 * used) / limit)}%`;
      return html("td", { class: `meter ${code}`, style }, text(used));
    };
    const link = html("a", { href: `#entry-${number}-${position}` }, names[position]);
    const again = letter !== letter.toUpperCase() && html("small", {}, "run again alone");
    return html(
      "tr",
      {},
      html("td", {}, badge(letter)),
      html("th", { scope: "row" }, link, again),
      meter(entry.cpu[position], entry.timeLimit, timeText),
      meter(entry.memory[position], entry.memoryLimit, memoryText),
    );
  });
  const headings = [
    ["Verdict"],
    ["Case"],
    ["CPU time", timeText(entry.timeLimit)],
    ["Memory", memoryText(entry.memoryLimit)],
  ].map(([text, limit]) =>
    html("th", { scope: "col" }, text, limit && html("small", {}, `of ${limit}`)),
  );
  const head = html("thead", {}, html("tr", {}, ...headings));
  const table = html("table", { class: "runs" }, head, html("tbody", {}, ...rows));
  steerByArrows(table);
  return table;
}

/** @type {(number: number, position: number) => Node[]} */
function caseExplanation(number, position) {
  const entry = contest().entries[number];
  const problem = contest().problems[entry.problem];
  const letter = entry.runs[position];
  const { meaning, failed } = verdictOf(letter);
  const detail = detailOf(number, position);
  const omitted = "Left out to keep this page small: `judge report --format json` has it.";
  const message = detail?.message ?? (failed && omitted);
  const parts = [
    html("h3", {}, badge(letter), ` ${problem.cases[position]}: ${meaning}`),
    message && html("p", {}, message),
    detail?.hint && html("p", { class: "notice JE" }, html("b", {}, "Hint: "), detail.hint),
    detail?.windows && sideBySide(detail.windows),
    detail?.facts && html("p", { class: "muted" }, detail.facts.join(" · ")),
    detail?.output && titled("Output", verbatim(detail.output)),
    detail?.stderr && titled("End of standard error", verbatim(detail.stderr)),
    problem.inputs[position] && titled("Input", verbatim(problem.inputs[position])),
  ];
  return parts.filter((part) => part instanceof Node);
}

/** @param {NonNullable<Detail["windows"]>} windows */
function sideBySide([expected, actual]) {
  const left = titled("Expected", excerptBlock(expected, "AC"));
  return html("div", { class: "diff" }, left, titled("Output", excerptBlock(actual, "WA")));
}

/** @type {(excerpt: Excerpt, tone: string) => HTMLElement} */
function excerptBlock([line, above, [before, focus, after], below, absence], tone) {
  /** @type {(kind: string, label: string, ...text: (Node | string)[]) => HTMLElement} */
  const row = (kind, label, ...text) =>
    html("span", { class: kind }, html("span", {}, label), html("span", {}, ...text));
  const mark = absence ? html("mark", { class: "absent" }, absence) : html("mark", {}, focus);
  return html(
    "pre",
    { class: tone },
    ...above.map((text, offset) => row("line", `${line - above.length + offset}`, text)),
    row("line fault", `› ${line}`, before, mark, after),
    ...below.map((text, offset) => row("line", `${line + 1 + offset}`, text)),
  );
}

/** @type {(title: string, body: Node) => HTMLElement} */
function titled(title, body) {
  return html("div", {}, html("h4", {}, title), body);
}

/** @param {string} text */
function verbatim(text) {
  return html("pre", { tabindex: 0 }, text);
}
