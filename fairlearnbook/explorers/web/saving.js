// Saves an explorer's state: its still picture in the notebook, and in the browser any edits that
// the kernel has not put into that picture.

import { same } from "./dom.js";

/** Put the latest still picture into the notebook's outputs. Jupyter itself updates an output only
 * on the page that ran its cell, so this is needed after a reload. @param {Model} model */
export function saveStill(model) {
  const latest = model.get("latest_still");
  if (!latest?.data) return;
  const { data, values } = latest;
  const opening = `<div class="${model.get("still")}">`;
  for (const { outputs } of model.widget_manager?.context?.model?.cells ?? []) {
    for (let i = 0; i < (outputs?.length ?? 0); i++) {
      const html = String(outputs.get(i).data["text/html"]);
      if (html.startsWith(opening) && html !== data["text/html"]) {
        outputs.set(i, { output_type: "display_data", data, metadata: {} });
      }
    }
  }
  if (same(values, storedEdits(model.get("still")))) discardEdits(model);
}

/** Store the controls' values in the browser. This is done at every edit, because a page cannot
 * tell whether its kernel will answer. @param {Model} model @param {Values} values */
export function storeEdits(model, values) {
  const key = model.get("still");
  if (key) withStorage((storage) => storage.setItem(key, JSON.stringify(values)));
}

/** @param {Model} model */
export function discardEdits(model) {
  const key = model.get("still");
  if (key) withStorage((storage) => storage.removeItem(key));
}

/** The values that were stored for the explorer with this still picture, or null.
 * @param {string | undefined} key @returns {Values | null} */
export function storedEdits(key) {
  return JSON.parse((key && withStorage((storage) => storage.getItem(key))) ?? "null");
}

/** Use the browser's storage. An explorer must still work where that is blocked or full.
 * @template Result @param {(storage: Storage) => Result} action */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}
