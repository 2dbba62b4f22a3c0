import { contest } from "./data.js";
import { find, html, markCurrent } from "./dom.js";
import { entryView } from "./entry.js";
import { problemView } from "./problem.js";
import { enlivenScoreboard } from "./scoreboard.js";

const views = [...document.querySelectorAll("section")];
const drawn = find("#drawn", HTMLElement);
/** The last of the page's own views to be shown: where a drawn view leads back to. */
let home = find("#scoreboard", HTMLElement);
/**
 * Where the focus was when each view was left.
 * @type {Map<Element, HTMLElement>}
 */
const leftAt = new Map();

/** What an address such as `#entry-3-7` or `#problem-0` asks to be drawn, if anything. */
function drawing() {
  const [, kind, number, position] =
    /^#(entry|problem)-(\d+)(?:-(\d+))?$/.exec(location.hash) ?? [];
  if (kind === "problem" && contest().problems[Number(number)]) return problemView(Number(number));
  if (kind !== "entry" || !contest().entries[Number(number)]) return undefined;
  return entryView(Number(number), position ? Number(position) : undefined);
}

function route() {
  const content = drawing();
  if (content) {
    const back = html("a", { class: "back", href: `#${home.id}` }, `← ${home.ariaLabel}`);
    drawn.replaceChildren(back, ...content);
  } else {
    home = views.find((view) => view !== drawn && `#${view.id}` === location.hash) ?? views[0];
  }
  const shown = content ? drawn : home;
  for (const view of views) view.hidden = view !== shown;
  markCurrent(document.querySelectorAll("nav a"), `#${home.id}`);
  return shown;
}

addEventListener("hashchange", () => {
  const shown = route();
  shown.focus({ preventScroll: true });
  scrollTo(0, 0);
  if (shown !== drawn) leftAt.get(shown)?.focus();
});

addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  const view = link?.closest("section");
  if (link && view) leftAt.set(view, link);
});

addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
  const search = document.querySelector("section:not([hidden]) input");
  if (event.key === "/" && search instanceof HTMLElement) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape" && !drawn.hidden) {
    location.hash = home.id;
  }
});

find("#theme", HTMLButtonElement).addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});

enlivenScoreboard();
route();
