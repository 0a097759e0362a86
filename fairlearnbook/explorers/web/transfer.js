// Buttons that carry a file from the reader's computer to Python, and back.

import { button, make } from "./dom.js";

const WAIT = 5000; // milliseconds
const SILENT = "Python has not answered yet. If no cell is running, run all the cells again.";

/** A button whose requests Python answers. Each has an id, since a widget may be in two windows.
 * @param {TransferModel} model @param {Element} el @param {() => void} onclick
 * @param {(answer: any, buffers: DataView<ArrayBuffer>[]) => void} [onanswer] */
function asker(model, el, onclick, onanswer) {
  const control = button(model.get("description"), onclick);
  const note = make("span", { role: "alert" });
  control.className = "jupyter-widgets jupyter-button";
  control.style.cssText = "width: auto; margin: 2px";
  el.append(control, note);

  let [id, timer] = [0, 0];
  const follow = () => {
    control.disabled = model.get("disabled");
  };
  /** @type {(answer: any, buffers: DataView<ArrayBuffer>[]) => void} */
  const hear = (answer, buffers) => {
    if (answer.id !== id) return;
    clearTimeout(timer);
    note.textContent = answer.problem ?? "";
    if (!answer.problem) onanswer?.(answer, buffers);
  };
  follow();
  model.on("change:disabled", follow);
  model.on("msg:custom", hear);
  return {
    note,
    /** @param {object} content @param {ArrayBuffer[]} buffers */
    ask(content = {}, buffers = []) {
      clearTimeout(timer);
      [id, note.textContent] = [Math.random(), ""];
      timer = setTimeout(() => note.replaceChildren(SILENT), WAIT);
      model.send({ ...content, id }, undefined, buffers);
    },
  };
}

/** @param {{model: TransferModel, el: Element}} context */
export function upload({ model, el }) {
  const input = make("input", { type: "file", hidden: true });
  const { ask, note } = asker(model, el, () => input.click());
  input.onchange = async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    try {
      // A large message would break the connection to Python, so of a large file send no content.
      const buffers = file.size <= model.get("most") ? [await file.arrayBuffer()] : [];
      ask({ name: file.name, size: file.size, type: file.type }, buffers);
    } catch {
      note.textContent = `The browser cannot read ${file.name}.`;
    }
    input.value = ""; // or choosing the same file again would change nothing
  };
  el.append(input);
}

/** @param {{model: TransferModel, el: Element}} context */
export function download({ model, el }) {
  /** @type {(answer: {name: string}, buffers: DataView<ArrayBuffer>[]) => void} */
  const save = ({ name }, buffers) => {
    const href = URL.createObjectURL(new Blob(buffers, { type: "application/octet-stream" }));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const { ask } = asker(model, el, () => ask(), save);
}
