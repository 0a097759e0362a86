// MathJax, from a file of the site's own, breaking each formula to fit the page.

/** @type {any} */ (window).MathJax = {
  output: { displayOverflow: "linebreak", linebreaks: { width: "100%" } },
  options: {
    // Speech would need a worker, which a page from file:// cannot start.
    menuOptions: { settings: { enrich: false, assistiveMml: true } },
    processHtmlClass: "math",
    ignoreHtmlClass: "tex2jax_ignore|mathjax_ignore",
  },
};
