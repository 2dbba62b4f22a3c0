import { contest, detailOf, inputOf, verdictOf } from "./data.js";
import { html } from "./dom.js";

/** @import { Detail, Lines } from "./data.js" */

export const OMITTED = "Left out to keep this page small: `judge report --format json` has it.";

/**
 * Why a submission failed on a case.
 * @param {number} number
 * @param {number} position Of the case, or -1 for a submission that could not be built or judged.
 */
export function explanation(number, position) {
  const submission = contest().submissions[number];
  const { code, failed } = verdictOf(submission.runs[position] ?? submission.verdict);
  const detail = detailOf(number, position);
  const message = detail?.message ?? ((failed || code === "JE") && OMITTED);
  const input = inputOf(submission.problem, position);
  const isQuoted = message && detail?.diagnosis?.includes(message);
  const parts = [
    message && position >= 0 && !isQuoted && html("p", { class: "message" }, message),
    detail?.diagnosis && html("p", { class: "notice RTE diagnosis" }, detail.diagnosis),
    detail?.snippet && numberedLines(detail.snippet, "RTE snippet"),
    // A compiler may print many warnings before the error, so its text comes after the cause.
    message && position < 0 && verbatim(message),
    detail?.hint && html("p", { class: "notice JE" }, html("b", {}, "Hint: "), detail.hint),
    detail?.diff && sideBySide(detail.diff),
    detail?.facts && html("p", { class: "muted" }, detail.facts.join(" · ")),
    detail?.transcript && titled("Transcript", transcript(detail.transcript)),
    detail?.test && titled("The test", verbatim(detail.test)),
    detail?.answer && titled("The jury's answer", verbatim(detail.answer)),
    detail?.output && titled("Output", verbatim(detail.output)),
    detail?.stderr && titled("End of standard error", verbatim(detail.stderr)),
    input?.text && titled("Input", verbatim(input.text)),
    input?.note && html("p", { class: "muted input-note" }, input.note),
  ];
  return parts.filter((part) => part instanceof Node);
}

/** @type {(kind: string, label: string, ...text: (Node | string)[]) => HTMLElement} */
export function labelledLine(kind, label, ...text) {
  return html("span", { class: kind }, html("span", {}, label), html("span", {}, ...text));
}

/** @param {NonNullable<Detail["transcript"]>} messages */
function transcript(messages) {
  const lines = messages.map(([from, text]) => labelledLine(`line ${from}`, from, text));
  return html("pre", { class: "lines transcript", tabindex: 0 }, ...lines);
}

/** @param {NonNullable<Detail["diff"]>} diff */
function sideBySide([expected, actual]) {
  const left = titled("Expected", numberedLines(expected, "AC"));
  return html("div", { class: "diff" }, left, titled("Output", numberedLines(actual, "WA")));
}

/** @type {(lines: Lines, tone: string) => HTMLElement} */
function numberedLines([line, above, [before, focus, after], below, missing], tone) {
  const mark = missing ? html("mark", { class: "absent" }, missing) : html("mark", {}, focus);
  return html(
    "pre",
    { class: `lines ${tone}` },
    ...above.map((text, offset) => labelledLine("line", `${line - above.length + offset}`, text)),
    labelledLine("line fault", `› ${line}`, before, mark, after),
    ...below.map((text, offset) => labelledLine("line", `${line + 1 + offset}`, text)),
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
