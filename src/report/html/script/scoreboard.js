import { currentAddress, updateAddress } from "./address.js";
import { enterFromSearch, find, matcher, steerByArrows } from "./dom.js";
import { PAGE_SECONDS, setUpPaging } from "./paging.js";

/** Adds sorting, searching, paging and the arrow keys to the scoreboard that the page came with. */
export function setUpScoreboard() {
  const table = find(".board", HTMLTableElement);
  const scroller = find("#scoreboard .scroller", HTMLElement);
  const search = find("#search", HTMLInputElement);
  const all = find("#all", HTMLButtonElement);
  const paging = find("#paging", HTMLButtonElement);
  const pageEvery = setUpPaging(scroller, table);
  let ranked = [...table.tBodies[0].rows];
  let [sortedOn, sortedSign, rows] = [table.rows[0].cells[0], 1, ranked];

  /** Takes the rows that an update has put in the table. */
  const readRows = () => {
    ranked = [...table.tBodies[0].rows];
    [sortedOn, sortedSign, rows] = [table.rows[0].cells[0], 1, ranked];
  };
  /** Sets it up as an address says. */
  const show = (/** @type {URLSearchParams} */ settings) => {
    const headings = [...table.rows[0].cells];
    const heading = headings.find((it) => it.dataset.sort === settings.get("sort")) ?? headings[0];
    const sign = settings.has("reverse") ? -1 : 1;
    if (heading !== sortedOn || sign !== sortedSign) {
      [sortedOn, sortedSign, rows] = [heading, sign, sortedBy(ranked, heading, sign)];
      table.tBodies[0].replaceChildren();
      table.tBodies[0].append(...rows);
      for (const other of headings) other.ariaSort = null;
      const descends = (heading.dataset.best === "descending") === sign > 0;
      heading.ariaSort = descends ? "descending" : "ascending";
    }
    const query = settings.get("q") ?? "";
    if (search.value !== query) search.value = query;
    const matches = matcher(query);
    for (const row of rows) row.hidden = !matches(row.querySelector(".name")?.textContent ?? "");
    const found = rows.filter((row) => !row.hidden);
    const showsAll = settings.has("all") || settings.has("paging");
    const most = showsAll ? found.length : Number(table.dataset.first);
    for (const [place, row] of found.entries()) row.classList.toggle("later", place >= most);
    find("#matches", HTMLElement).textContent = query && `${found.length} of ${ranked.length}`;
    all.textContent = `Show all ${found.length}`;
    all.hidden = found.length <= most;
    paging.hidden = false;
    const seconds = Number(settings.get("paging"));
    pageEvery(settings.has("paging") ? (seconds > 0 ? seconds : PAGE_SECONDS) : 0);
  };
  const hide = () => {
    paging.hidden = true;
    pageEvery(0);
  };
  const change = (/** @type {Record<string, string>} */ settings) => {
    updateAddress(settings);
    show(currentAddress().settings);
    if (!settings.all) scroller.scrollTop = 0;
  };

  table.tHead?.addEventListener("click", ({ target }) => {
    const heading = target instanceof Element && target.closest("button")?.closest("th");
    if (!heading) return;
    const reverse = heading === sortedOn && sortedSign > 0 ? "1" : "";
    change({ sort: heading.dataset.sort ?? "", reverse });
  });
  search.addEventListener("input", () => change({ q: search.value }));
  all.addEventListener("click", () => change({ all: "1" }));
  paging.addEventListener("click", () => {
    // The search box is hidden while it pages, so a search would leave out teams unseen.
    change(
      currentAddress().settings.has("paging")
        ? { paging: "" }
        : { paging: `${PAGE_SECONDS}`, q: "" },
    );
  });
  steerByArrows(table);
  enterFromSearch(search, table);
  return { show, hide, readRows };
}

/**
 * Ties stay in the order of the page, and those who handed in nothing come last either way.
 * @param {HTMLTableRowElement[]} rows
 * @param {HTMLTableCellElement} heading
 * @param {number} sign
 */
function sortedBy(rows, heading, sign) {
  const keyed = rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, text: cell.textContent, order: Number(cell.dataset.order) };
  });
  if (heading.classList.contains("name")) {
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    keyed.sort((a, b) => sign * compare(a.text, b.text));
  } else {
    const absent = (/** @type {number} */ order) => Number(Number.isNaN(order));
    keyed.sort((a, b) => absent(a.order) - absent(b.order) || sign * (a.order - b.order) || 0);
  }
  return keyed.map(({ row }) => row);
}
