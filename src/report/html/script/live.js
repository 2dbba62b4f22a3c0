import { html } from "./dom.js";

// Keeps an open page the same as its file. Times are in milliseconds.

const POLL_INTERVAL = 1500;
const WARN_AFTER = 15_000;
const FRAME_TIMEOUT = 3000;
const POLL_TIMEOUT = 60_000;
/** A copy that keeps the file's time can change it unseen, so validators are not trusted for long. */
const VALIDATOR_LIFETIME = 30_000;

/** @type {{headers: Record<string, string>, expires: number} | undefined} */
let validator;

/**
 * The header that asks whether the file has changed since this response. A server's times are in
 * whole seconds, so a file that is younger than that could still change and look the same.
 * @param {Headers} headers
 */
function validatorOf(headers) {
  const [modified, tag] = [headers.get("Last-Modified") ?? "", headers.get("ETag")];
  if (Date.parse(headers.get("Date") ?? "") - Date.parse(modified) < 2000) return undefined;
  /** @type {Record<string, string>} */
  const conditions = {};
  if (tag) conditions["If-None-Match"] = tag;
  else if (modified) conditions["If-Modified-Since"] = modified;
  return { headers: conditions, expires: performance.now() + VALIDATOR_LIFETIME };
}

/** Resolves to the page's text, or to `undefined` if that has not changed. */
async function readFromServer() {
  const response = await fetch(location.origin + location.pathname + location.search, {
    cache: "no-store",
    headers: validator && performance.now() < validator.expires ? validator.headers : {},
    signal: AbortSignal.timeout(POLL_TIMEOUT),
  });
  const text = await response.text();
  if (response.status === 304) return undefined;
  validator = undefined;
  const isWhole =
    text.includes('<meta name="generator" content="judge">') && /<\/html>\s*$/.test(text);
  if (!response.ok || !isWhole) throw new Error("the server did not send the page");
  validator = validatorOf(response.headers);
  return text;
}

/**
 * As `readFromServer`. `frame.js` is the other end.
 * @returns {Promise<string | undefined>}
 */
function readFromFile() {
  const { token, version } = document.documentElement.dataset;
  const frame = html("iframe", { hidden: "", name: `${token} ${version}`, src: "?poll" });
  let timer = 0;
  /** @type {Promise<string | undefined>} */
  const answer = new Promise((resolve, reject) => {
    const giveUpAfter = (/** @type {number} */ delay) => {
      clearTimeout(timer);
      timer = setTimeout(reject, delay);
    };
    window.onmessage = ({ source, data }) => {
      if (source !== frame.contentWindow) return;
      // The token changes with the problems, and only a reload gets the new one.
      if (data.refused) location.reload();
      if (data.reading) giveUpAfter(POLL_TIMEOUT);
      else resolve(data.text);
    };
    // A missing file never answers, and in Firefox its frame does not even load.
    giveUpAfter(FRAME_TIMEOUT);
    frame.onload = () => giveUpAfter(FRAME_TIMEOUT);
  });
  document.body.append(frame);
  return answer.finally(() => {
    clearTimeout(timer);
    frame.remove();
  });
}

/**
 * Takes over the parts that depend on the grading. The rest stays, and with it the search box.
 * @param {Document} page
 */
function replaceParts(page) {
  for (const part of document.querySelectorAll("[data-part]")) {
    part.replaceChildren(...(page.getElementById(part.id)?.childNodes ?? []));
  }
}

/**
 * Polls until the file is a finished page.
 * @param {(replace: () => void, page: Document) => void} update Must call `replace`.
 */
export async function followFile(update) {
  const { dataset } = document.documentElement;
  if ("polled" in dataset) return;
  const warning = html("p", { class: "notice TLE stale", role: "alert" });
  let [warningTimer, lastRead] = [0, new Date()];
  while (dataset.version) {
    await new Promise((done) => setTimeout(done, POLL_INTERVAL));
    warningTimer ||= setTimeout(() => {
      const since = lastRead.toLocaleTimeString();
      warning.textContent = `This page is not being updated: it was last read at ${since}.`;
      document.body.prepend(warning);
    }, WARN_AFTER);
    let text;
    try {
      text = await (location.protocol === "file:" ? readFromFile() : readFromServer());
    } catch {
      continue;
    }
    clearTimeout(warningTimer);
    [warningTimer, lastRead] = [0, new Date()];
    warning.remove();
    // The version is in the first tag, so a page that is the same need not be parsed.
    if (!text || text.slice(0, 500).includes(dataset.version)) continue;
    const page = new DOMParser().parseFromString(text, "text/html");
    dataset.version = page.documentElement.dataset.version ?? "";
    update(() => replaceParts(page), page);
  }
}
