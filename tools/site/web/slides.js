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

  /** The keys that a control does not need: what each then does, and in which controls.
   * @type {Record<string, [() => void, string]>} */
  const SHARED = {
    PageDown: [() => Reveal.next(), "*"], // a presenter's clicker sends these two
    PageUp: [() => Reveal.prev(), "*"],
    ArrowRight: [() => Reveal.next(), "button"],
    ArrowLeft: [() => Reveal.prev(), "button"],
    " ": [() => Reveal.next(), "[type=range]"],
    Escape: [() => {}, "*"],
  };
  /** Reveal's own commands, by their key codes. Only a text box needs these keys. */
  for (const [key, code] of Object.entries({ b: 66, ".": 190, f: 70, o: 79, s: 83 })) {
    for (const typed of [key, key.toUpperCase()]) {
      SHARED[typed] = [() => Reveal.triggerKey(code), ":not(input:not([type]))"];
    }
  }

  /** This listens before the explorers, which would keep every key. @param {KeyboardEvent} event */
  function shareKeys(event) {
    const { target, key } = event;
    if (!(key in SHARED && target instanceof HTMLElement)) return;
    if (event.ctrlKey || event.metaKey) return;
    const [act, controls] = SHARED[key];
    if (!target.matches(`:is(.flb, form) ${controls}`)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    target.blur();
    act();
  }
  addEventListener("keydown", shareKeys, true);

  async function start() {
    markSteps();
    // The notes' window lacks the style that hides this second copy of each formula.
    for (const copy of document.querySelectorAll(".notes mjx-assistive-mml")) copy.remove();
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
      defaultTiming: 60, // each slide has its own, but without this the notes show no pace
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
