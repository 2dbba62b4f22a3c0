import { decoded, updateAddress, withSettings } from "./address.js";
import {
  badge,
  caseLink,
  contest,
  detailOf,
  memoryText,
  outcome,
  problemNamed,
  submissionLink,
  timeText,
  verdictOf,
} from "./data.js";
import { html, markCurrent, notice, steerByArrows } from "./dom.js";
import { explanation } from "./explanation.js";
import { sourceCard } from "./source.js";

/** @import { Submission } from "./data.js" */
/** @import { View } from "./dom.js" */

/**
 * The attempt that the address names, or else the one that counts.
 * @type {(contestant: string, problemId: string, settings: URLSearchParams) => View}
 */
export function submissionView(contestant, problemId, settings) {
  const { submissions, problems } = contest();
  const problem = problemNamed(problemId);
  const attempts = [...submissions.keys()].filter(
    (it) => submissions[it].problem === problem && decoded(submissions[it].id) === contestant,
  );
  const path = settings.get("attempt");
  const number = attempts.find((it) =>
    path ? submissions[it].path === path : !submissions[it].superseded,
  );
  if (number === undefined) {
    const what = path ? `attempt ${path}` : "submission";
    const text = `This report has no ${what} by ${contestant} for ${problemId}.`;
    return { title: "Not found", nodes: [notice(text)] };
  }

  const submission = submissions[number];
  const source = sourceCard(number);
  const nodes = [summaryCard(number, attempts)];
  const wanted = settings.get("case");
  const chosen = wanted && submission.runs ? problems[problem].cases.indexOf(wanted) : -1;
  if (wanted && chosen < 0) nodes.push(notice(`This submission has no run on ${wanted}.`));
  const whole = detailOf(number, -1);
  if (whole || (!submission.runs && "CJ".includes(submission.verdict))) {
    const title = submission.verdict === "J" ? "Why the judge failed" : "Why it could not be built";
    nodes.push(html("div", { class: "card" }, html("h3", {}, title), ...explanation(number, -1)));
  }
  const first = chosen < 0 ? defaultCase(submission) : chosen;
  const cases = submission.runs ? caseBrowser(number, first, source.mark) : undefined;
  if (cases) nodes.push(cases.node);
  const reveal = () => {
    cases?.reveal();
    source.mark((detailOf(number, first) ?? whole)?.place);
  };
  reveal();
  const title = `${submission.name} on ${problems[problem].title}`;
  return { title, nodes: [...nodes, source.card], reveal };
}

/**
 * The list of cases, beside the explanation of one of them.
 * @param {number} number
 * @param {number} first
 * @param {ReturnType<typeof sourceCard>["mark"]} markLine
 */
function caseBrowser(number, first, markLine) {
  const submission = contest().submissions[number];
  const names = contest().problems[submission.problem].cases;
  const panel = html("div", { class: "card panel", tabindex: 0, "aria-live": "polite" });
  const table = caseTable(number, submission);
  const explain = (/** @type {number} */ position) => {
    const letter = submission.runs[position];
    const heading = ` ${names[position]}: ${outcome(number, position)}`;
    panel.replaceChildren(html("h3", {}, badge(letter), heading), ...explanation(number, position));
    const links = table.querySelectorAll("a");
    markCurrent(links, caseLink(number, position));
    // Tab stops at the chosen case alone, and the arrow keys reach the others.
    for (const link of links) link.tabIndex = link.ariaCurrent ? 0 : -1;
  };
  table.tBodies[0].addEventListener("click", (event) => {
    const row = event.target instanceof Element && event.target.closest("tr");
    if (!row || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    explain(row.sectionRowIndex);
    markLine(detailOf(number, row.sectionRowIndex)?.place);
    updateAddress({ case: names[row.sectionRowIndex] });
    panel.scrollIntoView({ block: "nearest" });
  });
  explain(first);
  const list = html("div", { class: "card cases" }, table);
  const reveal = () => {
    list.scrollTop = table.tBodies[0].rows[first].offsetTop - list.clientHeight / 4;
  };
  return { node: html("div", { class: "split" }, panel, list), reveal };
}

/**
 * The first case with the submission's failure, or else the slowest.
 * @param {Submission} submission
 */
function defaultCase({ verdict, runs, cpu }) {
  const first = verdict === "A" ? -1 : runs.toUpperCase().indexOf(verdict);
  return first < 0 ? cpu.indexOf(cpu.reduce((a, b) => Math.max(a, b), 0)) : first;
}

/** @type {(number: number, attempts: number[]) => HTMLElement} */
function summaryCard(number, attempts) {
  const { submissions, problems } = contest();
  const { name, path, language, times, runs, verdict, score, steps } = submissions[number];
  const passed = [...runs.toUpperCase()].filter((letter) => letter === "A").length;
  const facts = [
    path,
    language,
    times,
    runs && `${passed} of ${runs.length} cases passed`,
    submissions[number].leftOut,
  ];
  const { id, title } = problems[submissions[number].problem];
  const chips = steps?.map((step) => {
    const [label, letter, points, note] = contest().steps[step];
    return html(
      "span",
      { class: "chip" },
      letter && badge(letter),
      ` ${label} `,
      html("b", {}, points),
      note && html("span", { class: "muted" }, ` ${note}`),
    );
  });
  const links = attempts.map((other, before) => {
    const attempt = submissions[other];
    const href = withSettings(submissionLink(other), { attempt: attempt.path });
    const label = ` attempt ${before + 1}${attempt.superseded ? "" : ", counts"}`;
    const link = html("a", { class: "chip", href }, badge(attempt.verdict), label);
    if (other === number) link.ariaCurrent = "page";
    return link;
  });
  const problem = html("a", { href: `#problem/${id}` }, title);
  return html(
    "div",
    { class: "card" },
    html(
      "div",
      { class: "spread" },
      html(
        "div",
        {},
        html("h2", {}, html("bdi", {}, name), " on ", problem),
        html("p", {}, badge(verdict), ` ${verdictOf(verdict).meaning}`),
      ),
      html("p", { class: "figure" }, html("strong", {}, score), "score"),
    ),
    html("p", { class: "muted facts" }, facts.filter(Boolean).join(" · ")),
    chips && html("p", { class: "keys chips steps" }, ...chips),
    links.length > 1 && html("p", { class: "keys chips attempts" }, ...links),
  );
}

/** @type {(number: number, submission: Submission) => HTMLTableElement} */
function caseTable(number, submission) {
  const names = contest().problems[submission.problem].cases;
  const rows = [...submission.runs].map((letter, position) => {
    const { code } = verdictOf(letter);
    /** @type {(used: number, limit: number, text: (tenths: number) => string) => HTMLElement} */
    const meter = (used, limit, text) => {
      if (code === "SKIP") return html("td", {});
      const style = `--share:${Math.min(100, (100 * used) / limit)}%`;
      return html("td", { class: `meter ${code}`, style }, text(used));
    };
    const link = html("a", { href: caseLink(number, position) }, names[position]);
    const again = letter !== letter.toUpperCase() && html("small", {}, "run again alone");
    const raw = submission.raw?.[position];
    return html(
      "tr",
      {},
      html("td", {}, badge(letter)),
      html("th", { scope: "row" }, link, raw && html("small", {}, raw), again),
      meter(submission.cpu[position], submission.timeLimit, timeText),
      meter(submission.memory[position], submission.memoryLimit, memoryText),
    );
  });
  const headings = [
    ["Verdict"],
    ["Case"],
    ["CPU time", timeText(submission.timeLimit)],
    ["Memory", memoryText(submission.memoryLimit)],
  ].map(([text, limit]) =>
    html("th", { scope: "col" }, text, limit && html("small", {}, `of ${limit}`)),
  );
  const head = html("thead", {}, html("tr", {}, ...headings));
  const table = html("table", { class: "runs" }, head, html("tbody", {}, ...rows));
  steerByArrows(table);
  return table;
}
