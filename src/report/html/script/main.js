import { currentAddress } from "./address.js";
import { forgetData } from "./data.js";
import { find, html, markCurrent, notice } from "./dom.js";
import { goToPlace, placeIn, restorePlace, save, saved, savePlace } from "./place.js";
import { problemView } from "./problem.js";
import { setUpScoreboard } from "./scoreboard.js";
import { submissionView } from "./submission.js";

/** @import { View } from "./dom.js" */

let reportTitle = document.title;
const sections = [...document.querySelectorAll("section")];
const drawn = find("#drawn", HTMLElement);
const tabs = () => [...document.querySelectorAll("nav a")];
const scoreboard = setUpScoreboard();

/** The open view. By the time that `hashchange` fires, `location` is already the next one's. */
let shown = { section: drawn, address: "", title: "" };
/** @type {Element | null} */
let lastLink = null;

/** @returns {View} */
function drawView() {
  const { view, names, settings } = currentAddress();
  // A public report has no runs to show.
  if (document.getElementById("data")) {
    if (view === "problem") return problemView(names[0], settings);
    if (view === "submission") return submissionView(names[0], names[1], settings);
  }
  return { title: "Not found", nodes: [notice("This link leads to nothing in this report.")] };
}

/** Shows the view that the address names. */
function route() {
  const { view, settings } = currentAddress();
  const section = sections.find((it) => it !== drawn && it.id === view) ?? drawn;
  const drawing = section === drawn ? drawView() : undefined;
  if (drawing) {
    const label = `← ${history.state?.from ?? sections[0]?.ariaLabel}`;
    const back = html("a", { class: "back", href: "#scoreboard" }, label);
    back.addEventListener("click", (event) => {
      event.preventDefault();
      goBack();
    });
    drawn.replaceChildren(back, ...drawing.nodes);
  }
  for (const other of sections) other.hidden = other !== section;
  if (view === "scoreboard") scoreboard.show(settings);
  else scoreboard.hide();
  shown = { section, address: "", title: drawing?.title ?? section.ariaLabel ?? "" };
  document.title = `${shown.title} · ${reportTitle}`;
  noteAddress();
  return drawing;
}

/** A tab leads back to its view as it was left. */
function noteAddress() {
  shown.address = location.hash || "#scoreboard";
  const tab = tabs().find((it) => it.getAttribute("href")?.startsWith(`#${shown.section.id}`));
  tab?.setAttribute("href", shown.address);
  markCurrent(tabs(), shown.address);
}

/** @param {View | undefined} drawing */
function scrollToPlace(drawing) {
  if (restorePlace(shown.section, shown.address)) return;
  scrollTo(0, 0);
  drawing?.reveal?.();
}

function goBack() {
  if (history.state.from) history.back();
  else location.hash = tabs()[0].getAttribute("href") ?? "";
}

/**
 * Shows a newer state of the report, and keeps the reader's place in it.
 * @type {(replace: () => void, page: Document) => void}
 */
export function updateReport(replace, page) {
  const place = placeIn(shown.section, document.activeElement);
  replace();
  reportTitle = page.title;
  document.body.className = page.body.className;
  document.body.style.cssText = page.body.style.cssText;
  forgetData();
  scoreboard.readRows();
  // If the address has just changed, the event that follows draws its view.
  if ((location.hash || "#scoreboard") !== shown.address) return;
  route();
  goToPlace(shown.section, place);
  lastLink = document.activeElement?.closest("a") ?? null;
}

function start() {
  addEventListener("addresschange", noteAddress);
  addEventListener("pagehide", () => savePlace(shown.section, shown.address, lastLink));
  addEventListener("hashchange", () => {
    savePlace(shown.section, shown.address, lastLink);
    if (!history.state) history.replaceState({ from: shown.title }, "");
    const drawing = route();
    shown.section.focus({ preventScroll: true });
    scrollToPlace(drawing);
  });

  for (const type of ["click", "focusin"]) {
    find("main", HTMLElement).addEventListener(type, ({ target }) => {
      lastLink = target instanceof Element ? target.closest("a") : null;
    });
  }

  addEventListener("keydown", (event) => {
    if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
    const search = shown.section.querySelector("input");
    if (event.key === "/" && search) {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape" && shown.section === drawn) {
      goBack();
    } else if (event.key === "Escape" && currentAddress().settings.has("paging")) {
      find("#paging", HTMLElement).click();
    }
  });

  const { dataset } = document.documentElement;
  dataset.theme = saved("localStorage", "theme") ?? "";
  find("#theme", HTMLButtonElement).addEventListener("click", () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    dataset.theme = (dataset.theme || preferred) === "dark" ? "light" : "dark";
    save("localStorage", "theme", dataset.theme);
  });

  history.scrollRestoration = "manual";
  history.replaceState(history.state ?? {}, "");
  scrollToPlace(route());
}

// In the frame of `frame.js` the page is only read, so it must stay as it came.
if (!("polled" in document.documentElement.dataset)) start();
