// Saved with an explorer's still picture. A widget dies with its kernel, and Jupyter then puts an
// error in its place. This replaces the error, and needs no setting of Jupyter's.

/** @param {Element} script The script of the still picture, which is the output after the widget.
 * @param {string} note What to say instead of the error.
 * @param {((el: Element) => void) | null} revive Shows the explorer, if it can work with no kernel. */
export function standIn(script, note, revive) {
  const before = script.closest(".jp-OutputArea-child")?.previousElementSibling;
  const widget = before?.querySelector(".jp-OutputArea-output");
  if (!widget || widget.querySelector(".flb")) return;
  const look = () => {
    if (!widget.textContent?.startsWith("Error displaying")) return;
    widget.textContent = note;
    revive?.(widget);
  };
  // Jupyter writes its error afresh each time that it connects to a kernel, so the watch never ends.
  new MutationObserver(look).observe(widget, { childList: true });
  look();
}

/** With no widget there is no way into the notebook, so the browser keeps the reader's moves.
 * @param {Model} model */
export function keepMoves(model) {
  const key = String(model.get("still"));
  const kept = localStorage.getItem(key);
  if (kept) model.set("values", JSON.parse(kept));
  model.on("change:values", () => localStorage.setItem(key, JSON.stringify(model.get("values"))));
}
