import { find, searchable, steerByArrows } from "./dom.js";

/** Adds sorting, searching and the arrow keys to the scoreboard that the page came with. */
export function enlivenScoreboard() {
  const table = find(".board", HTMLTableElement);
  const ranked = [...table.tBodies[0].rows];
  const all = find("#all", HTMLButtonElement);
  let most = Number(table.dataset.first);
  const shorten = () => {
    const found = [...table.tBodies[0].rows].filter((row) => !row.hidden);
    for (const [place, row] of found.entries()) row.classList.toggle("later", place >= most);
    all.textContent = `Show all ${found.length}`;
    all.hidden = found.length <= most;
  };
  all.addEventListener("click", () => {
    most = ranked.length;
    shorten();
  });
  shorten();

  const headings = [...table.rows[0].cells];
  for (const heading of headings) {
    heading.querySelector("button")?.addEventListener("click", () => {
      const best = heading.dataset.best ?? "ascending";
      const reversed = heading.ariaSort === best;
      for (const other of headings) other.ariaSort = null;
      const worst = best === "ascending" ? "descending" : "ascending";
      heading.ariaSort = reversed ? worst : best;
      table.tBodies[0].replaceChildren();
      table.tBodies[0].append(...sortedBy(ranked, heading, reversed ? -1 : 1));
      shorten();
    });
  }

  const search = find("#search", HTMLInputElement);
  search.addEventListener("input", () => {
    const wanted = searchable(search.value);
    for (const row of ranked) row.hidden = !searchable(row.cells[1].textContent).includes(wanted);
    const shown = ranked.filter((row) => !row.hidden).length;
    find("#matches", HTMLElement).textContent = wanted && `${shown} of ${ranked.length}`;
    shorten();
  });
  steerByArrows(table);
}

/**
 * Ties stay in the order of rank, and those who handed in nothing come last either way.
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
