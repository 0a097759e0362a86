// Keeps the still picture that a notebook saves in step with its explorer.

/** Jupyter updates an output only on the page that ran its cell. After a reload this does so instead.
 * @param {Model} model @param {Record<string, string>} data The new output, by MIME type. */
export function keepStill(model, data) {
  const opening = `<div class="${model.get("still")}">`;
  for (const { outputs } of model.widget_manager?.context?.model?.cells ?? []) {
    for (let i = 0; i < (outputs?.length ?? 0); i++) {
      const html = String(outputs.get(i).data["text/html"]);
      if (html.startsWith(opening) && html !== data["text/html"]) {
        outputs.set(i, { output_type: "display_data", data, metadata: {} });
      }
    }
  }
}
