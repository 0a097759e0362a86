// MathJax, from a file of the site's own, breaking each formula to fit the page.

/** @type {any} */
const page = window;
const phone = matchMedia("(max-width: 40em)");

/** Left to itself on a phone, MathJax would break inside a left side, or join the end of one equation
 * to its neighbour. So give each of those a line of its own. @param {{math: {math: string}}} item */
function stackEquations({ math }) {
  if (!phone.matches) return;
  math.math = math.math.includes("\\begin{aligned}")
    ? math.math.replace(/(\\begin\{aligned\})([^&]{20,})&/, "$1&$2\\\\&")
    : math.math.replace(/\\qquad|(?<=, )\\quad/g, "\\\\");
}

/** Typeset formulas move all that is below them, and with it the place that a link led to. */
function returnToAnchor() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (visit?.type === "navigate") document.querySelector(":target")?.scrollIntoView();
}

page.MathJax = {
  tex: { preFilters: [stackEquations] },
  output: { displayOverflow: "linebreak" },
  startup: { pageReady: () => page.MathJax.startup.defaultPageReady().then(returnToAnchor) },
  options: {
    // Speech would need a worker, which a page from file:// cannot start.
    menuOptions: { settings: { enrich: false, assistiveMml: true, inTabOrder: false } },
    processHtmlClass: "math",
    ignoreHtmlClass: "tex2jax_ignore|mathjax_ignore",
  },
};

/** Break the formulas afresh when the column changes its width. @param {Element} column */
export function refitMaths(column) {
  const sources = new Map([...column.querySelectorAll("div.math")].map((el) => [el, el.innerHTML]));
  let [width, timer] = [column.clientWidth, 0];
  const refit = async () => {
    if (width === column.clientWidth || !page.MathJax.startup.promise) return;
    width = column.clientWidth;
    await page.MathJax.startup.promise;
    page.MathJax.typesetClear([...sources.keys()]);
    page.MathJax.texReset();
    for (const [el, source] of sources) el.innerHTML = source;
    await page.MathJax.typesetPromise([...sources.keys()]);
  };
  new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(refit, 200);
  }).observe(column);
}
