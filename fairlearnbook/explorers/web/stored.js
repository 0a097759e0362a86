// Saved with an explorer's still picture. A widget dies with its kernel, and Jupyter then puts an
// error in its place. This replaces the error, and needs no setting of Jupyter's.

/** @param {string} still The class of the still picture, which is the output after the widget.
 * @param {string} note What to say instead of the error.
 * @param {((el: Element) => void) | null} revive Shows the explorer, if it can work with no kernel. */
export function standIn(still, note, revive) {
  for (const picture of document.getElementsByClassName(still)) {
    const before = picture.closest(".jp-OutputArea-child")?.previousElementSibling;
    const widget = before?.querySelector(".jp-OutputArea-output");
    if (!widget || widget.childElementCount) continue;
    const watcher = new MutationObserver(() => look());
    const look = () => {
      const failed = widget.textContent?.startsWith("Error displaying");
      if (failed || widget.childElementCount) watcher.disconnect();
      if (failed) widget.textContent = note;
      if (failed) revive?.(widget);
    };
    watcher.observe(widget, { childList: true });
    look();
  }
}
