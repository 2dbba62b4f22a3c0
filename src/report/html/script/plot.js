import { contest, timeText, verdictOf } from "./data.js";
import { html, svg } from "./dom.js";

/** @import { Problem } from "./data.js" */

const HEIGHT = 300;
/** In a crowd of entries, marks of one kind merge within this distance, or drawing is slow. */
const NEAR_PIXELS = 5;
const CROWD = 50;
const MARGIN = { top: 16, right: 12, bottom: 28, left: 56 };

/**
 * Verdicts differ in shape as well as in colour. Each path starts at the point's centre.
 * @type {Record<string, string>}
 */
const SHAPES = {
  A: "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
  W: "m-3-3l6 6m0-6l-6 6",
  T: "m0-3.5l3.5 6.5h-7z",
  M: "m0 3.5l3.5-6.5h-7z",
  O: "m0-4v8m-4-4h8",
  R: "m-3-3h6v6h-6z",
  J: "m0-4l4 4l-4 4l-4-4z",
};

/**
 * The CPU time of every run, case by case, on a logarithmic scale.
 * @param {Problem} problem
 * @param {number} width
 */
export function timePlot(problem, width) {
  const [least, most] = [1, Math.max(problem.timeLimit, 10) * 2];
  const step = (width - MARGIN.left - MARGIN.right) / problem.cases.length;
  const x = (/** @type {number} */ position) => Math.round(MARGIN.left + position * step);
  const y = (/** @type {number} */ time) => {
    const height = Math.log(Math.min(Math.max(time, least), most)) / Math.log(most);
    return Math.round(HEIGHT - MARGIN.bottom - height * (HEIGHT - MARGIN.top - MARGIN.bottom));
  };
  /** @type {(time: number, kind: string) => SVGElement[]} */
  const level = (time, kind) => [
    svg("line", { class: kind, x1: x(0), x2: width - MARGIN.right, y1: y(time), y2: y(time) }),
    svg("text", { class: kind, x: x(0) - 6, y: y(time) + 4, "text-anchor": "end" }, timeText(time)),
  ];
  const levels = [];
  for (let time = least; y(time) > y(problem.timeLimit) + 14; time *= 10) {
    levels.push(...level(time, "decade"));
  }

  const marks = placeMarks(problem, x, y);
  const limit = timeText(problem.timeLimit);
  const label = `CPU time of every run by case, against the limit of ${limit}`;
  const plot = svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label },
    ...levels,
    ...folderLabels(problem.cases, x),
    ...marks.map(([letter, points]) => markPath(letter, points.values())),
    ...level(problem.timeLimit, "limit"),
  );
  const keys = marks.map(([letter]) => {
    const swatch = svg(
      "svg",
      { class: "swatch", "aria-hidden": "true" },
      markPath(letter, ["7 7"]),
    );
    return html("span", {}, swatch, ` ${verdictOf(letter).meaning}`);
  });
  keys.push(html("span", {}, `╌╌ the limit, ${limit}`));
  if (problem.entries.some((entry) => contest().entries[entry].timeLimit !== problem.timeLimit)) {
    keys.push(html("span", {}, "Times are divided by their language's time factor."));
  }
  return [plot, html("p", { class: "keys muted" }, ...keys)];
}

/**
 * For each verdict its points. Those that nearly coincide are drawn once.
 * @param {Problem} problem
 * @param {(position: number) => number} x
 * @param {(time: number) => number} y
 */
function placeMarks(problem, x, y) {
  const near = problem.entries.length > CROWD ? NEAR_PIXELS : 1;
  /** @type {Map<string, Map<string, string>>} */
  const points = new Map(Object.keys(SHAPES).map((letter) => [letter, new Map()]));
  problem.entries.forEach((number, place) => {
    const entry = contest().entries[number];
    const offset = 0.2 + (0.6 * (place + 0.5)) / problem.entries.length;
    [...entry.runs.toUpperCase()].forEach((letter, position) => {
      const time = (entry.cpu[position] * problem.timeLimit) / entry.timeLimit;
      const point = [x(position + offset), y(time)];
      points.get(letter)?.set(`${point.map((pixel) => Math.floor(pixel / near))}`, point.join(" "));
    });
  });
  return [...points].filter(([, placed]) => placed.size > 0);
}

/** @type {(letter: string, points: Iterable<string>) => SVGElement} */
function markPath(letter, points) {
  const d = [...points].map((point) => `M${point}${SHAPES[letter]}`).join("");
  return svg("path", { class: `marks ${verdictOf(letter).code}`, d });
}

/**
 * Names each folder of cases beneath its stretch of the axis, as far as there is room.
 * @type {(cases: string[], x: (position: number) => number) => SVGElement[]}
 */
function folderLabels(cases, x) {
  const folders = cases.map((name) => name.slice(0, Math.max(0, name.lastIndexOf("/"))));
  const starts = [...folders.keys()].filter((at) => folders[at] !== folders[at - 1]);
  return starts.flatMap((start, nth) => {
    const [left, right] = [x(start), x(starts[nth + 1] ?? cases.length)];
    const name = folders[start] || "cases";
    const place = { x: (left + right) / 2, y: HEIGHT - 8, "text-anchor": "middle" };
    return [
      svg("line", { x1: left, x2: left, y1: MARGIN.top, y2: HEIGHT - 8 }),
      svg("text", place, name.length * 6 <= right - left && name),
    ];
  });
}
