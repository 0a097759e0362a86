// The page's one Python. It is started by the first run, and runs one cell at a time.

import { onSite } from "./files.js";

/** @type {Worker | undefined} */
let pythonWorker;

/** Ends the run that is under way, if there is one. @type {((news: News) => void) | undefined} */
let endRun;

/** A loop cannot be asked to stop, so its Python is thrown away. @param {string} failure */
export function stopPython(failure) {
  if (endRun) endRun({ failure });
}

/** Run the last of these pieces. The result is the news that ends the run.
 * @param {Piece[]} pieces @param {(news: News) => void} follow @returns {Promise<News>} */
export function runPython(pieces, follow) {
  return new Promise((resolve) => {
    pythonWorker ??= new Worker(onSite("_static/python/worker.js"), { type: "module" });
    const worker = pythonWorker;
    /** @param {News} news */
    const end = (news) => {
      if (news.failure) worker.terminate();
      if (news.failure) pythonWorker = undefined;
      worker.onmessage = worker.onerror = null;
      endRun = undefined;
      resolve(news);
    };
    endRun = end;
    worker.onerror = () => end({ failure: "Python could not be loaded: its script did not start" });
    worker.onmessage = ({ data }) => ("error" in data || "failure" in data ? end : follow)(data);
    worker.postMessage(pieces);
  });
}
