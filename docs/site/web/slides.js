// Starts the tutorial's deck. It is a classic script, loaded after book.js and before MathJax.

(() => {
  const { MathJax, Reveal, RevealNotes } = /** @type {any} */ (window);

  /** A step is revealed by one key, and an aligned formula by one key for each of its lines. */
  function markSteps() {
    for (const step of document.querySelectorAll(".step")) {
      const table = step.querySelector(".lines [data-mml-node=mtable]");
      const lines = table?.querySelectorAll(":scope > [data-mml-node=mtr]") ?? [step];
      for (const line of lines) line.classList.add("fragment");
    }
  }

  /** A control keeps the arrows. But a clicker's keys and Space must still go on, and Esc frees the
   * arrows. This listens before the explorers, which would stop them all. @param {KeyboardEvent} event */
  function shareKeys(event) {
    const { target, key } = event;
    if (!(target instanceof HTMLElement && target.closest(".flb, form"))) return;
    const onward = key === "PageDown" || (key === " " && target.matches("[type=range]"));
    if (!onward && key !== "PageUp" && key !== "Escape") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    target.blur();
    if (onward) Reveal.next();
    if (key === "PageUp") Reveal.prev();
  }
  addEventListener("keydown", shareKeys, true);

  async function start() {
    markSteps();
    for (const place of document.querySelectorAll(".explorer")) {
      place.setAttribute("data-prevent-swipe", "");
    }
    await Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0,
      maxScale: 4,
      center: false,
      controls: false,
      hash: true,
      hashOneBasedIndex: true,
      slideNumber: "c/t",
      transition: "none",
      scrollActivationWidth: null,
      pdfSeparateFragments: false,
      plugins: [RevealNotes],
    });
    // A control on a slide that has gone must not keep the keys.
    Reveal.on("slidechanged", () => /** @type {HTMLElement} */ (document.activeElement).blur());
  }

  // The slides have one width, and most are hidden, so MathJax must not break lines to fit.
  MathJax.tex.preFilters = [];
  MathJax.output = { displayOverflow: "overflow", linebreaks: { inline: false } };
  MathJax.startup = {
    pageReady: () => /** @type {any} */ (window).MathJax.startup.defaultPageReady().then(start),
  };
})();
