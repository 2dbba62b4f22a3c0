import { find } from "./dom.js";

/** How long each page shows, unless the address says otherwise. */
export const PAGE_SECONDS = 10;

/**
 * Scrolls the scoreboard by a screenful of rows at a time, and then starts again.
 * Returns the function to call whenever the rows or the seconds change. Zero seconds stop it.
 * @param {HTMLElement} scroller
 * @param {HTMLTableElement} table
 */
export function setUpPaging(scroller, table) {
  const label = find("#shown-rows", HTMLElement);
  let [seconds, timer] = [0, 0];
  const rows = () => [...table.tBodies[0].rows].filter((row) => !row.hidden);
  const headingsHeight = () => table.rows[0].getBoundingClientRect().height;
  /** The positions of the first row that is wholly in view, and of the first below the view. */
  const inView = () => {
    const top = scroller.getBoundingClientRect().top + scroller.clientTop;
    const boxes = rows().map((row) => row.getBoundingClientRect());
    const [above, below] = [top + headingsHeight() - 2, top + scroller.clientHeight + 2];
    const first = boxes.filter((box) => box.top < above).length;
    return { first, end: boxes.filter((box) => box.bottom <= below).length, boxes, top };
  };
  const describe = () => {
    const view = seconds > 0 ? inView() : undefined;
    label.textContent = view?.end ? `${view.first + 1}–${view.end} of ${view.boxes.length}` : "";
  };
  const turn = () => {
    const { first, end, boxes, top } = inView();
    // A row that is taller than the view must not stop the paging.
    const next = boxes[Math.max(end, first + 1)];
    const before = scroller.scrollTop;
    if (next && end < boxes.length) scroller.scrollTop += next.top - top - headingsHeight();
    if (scroller.scrollTop === before) scroller.scrollTop = 0;
  };
  /** Stretches the rows so that a whole number of them fills the view. */
  const fit = () => {
    const { scrollTop } = scroller;
    table.style.removeProperty("--row");
    if (seconds > 0) {
      const least = Math.min(...rows().map((row) => row.getBoundingClientRect().height));
      const room = scroller.clientHeight - headingsHeight();
      const count = Math.floor(room / least);
      if (count > 0) table.style.setProperty("--row", `${room / count}px`);
      scroller.scrollTop = scrollTop;
    }
    describe();
  };
  new ResizeObserver(() => seconds > 0 && requestAnimationFrame(fit)).observe(scroller);
  scroller.addEventListener("scroll", describe);

  return (/** @type {number} */ wanted) => {
    document.documentElement.classList.toggle("paging", wanted > 0);
    if (wanted === 0 && seconds === 0) return;
    // The timer keeps running through an update, or frequent updates would hold one page for good.
    if (wanted !== seconds) {
      seconds = wanted;
      clearInterval(timer);
      if (seconds > 0) timer = setInterval(turn, seconds * 1000);
      find("#paging", HTMLElement).textContent = seconds > 0 ? "Stop paging" : "Page through";
    }
    fit();
  };
}
