// A live page that was opened as a file may not fetch that file. It loads it in a hidden frame
// instead, whose name is the page's token and version. This script answers from within the frame.

if (location.protocol === "file:" && location.search === "?poll" && parent !== window) {
  const root = document.documentElement;
  const [token, version] = window.name.split(" ");
  root.dataset.polled = "";
  if (token !== root.dataset.token) {
    parent.postMessage({ refused: true }, "*");
    stop();
  } else if (version === root.dataset.version) {
    parent.postMessage({}, "*");
    // This saves reading the rest of a large page.
    stop();
  } else {
    parent.postMessage({ reading: true }, "*");
    addEventListener("DOMContentLoaded", () => {
      // A file that is half copied lacks its last script.
      const isWhole = document.querySelector("script[type=module]");
      if (isWhole) parent.postMessage({ text: root.outerHTML }, "*");
    });
  }
}
