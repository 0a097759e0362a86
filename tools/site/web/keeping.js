// Puts a chapter's forms and explorers back as the reader left them, and keeps each change.

import { recall, remember } from "./memory.js";

/** @type {(form: HTMLFormElement) => HTMLInputElement[]} */
const fieldsOf = (form) => Array.from(form.querySelectorAll("input, textarea"));
/** @type {(field: HTMLInputElement) => "checked" | "value"} */
const holder = (field) => (field.matches("[type=radio], [type=checkbox]") ? "checked" : "value");

/** The form must already mark itself. A reply is not kept, but given again by today's key.
 * @param {HTMLFormElement} form */
export function keepForm(form) {
  const { fields, marked, done } = recall(form);
  for (const [i, field] of fieldsOf(form).entries()) {
    if (fields?.[i]) Object.assign(field, { [holder(field)]: fields[i] });
  }
  form.classList.toggle("ticked", Boolean(done));
  form.dispatchEvent(new Event("input"));
  if (marked) form.requestSubmit();

  const keep = (/** @type {Event} */ { type }) =>
    remember(form, {
      fields: fieldsOf(form).map((field) => field[holder(field)]),
      marked: type === "submit",
      done: form.matches(".words") ? form.matches(":has(:checked)") : form.matches(".ticked"),
    });
  form.addEventListener("input", keep);
  form.addEventListener("submit", keep);
}

/** Positions mean nothing to other controls than their own. @param {Element} place @param {Model} model */
export function keepExplorer(place, model) {
  const described = model.get("controls").map((control) => ({ ...control, start: undefined }));
  const [controls, kept] = [JSON.stringify(described), recall(place)];
  if (kept.values && kept.controls === controls) model.set("values", kept.values);
  model.on("change:values", () => remember(place, { values: model.get("values"), controls }));
}
