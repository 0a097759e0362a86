// A chapter as a notebook, with the reader's answers in it.

import { make } from "../../../fairlearnbook/explorers/web/dom.js";
import { readNumber } from "../../../fairlearnbook/explorers/web/typed.js";
import { load, onSite } from "./files.js";
import { recall } from "./memory.js";

const NO_NOTEBOOK = "The notebook could not be loaded. Check the network, and try again.";

/** Each number takes the place of three dots. Other text becomes a comment.
 * @param {string} code @param {string[]} texts */
function withNumbers(code, texts) {
  const numbers = texts.map(readNumber);
  const refused = texts.filter((text, i) => text.trim() && Number.isNaN(numbers[i]));
  const filled = code.replace(/\.\.\./g, (dots) => `${numbers.shift()}`.replace("NaN", dots));
  return [...refused.map((text) => `# You typed: ${JSON.stringify(text)}`), filled].join("\n");
}

/** A cell's source with the reader's work in it. @param {Element} place @param {string} source */
function answered(place, source) {
  const { code, fields = [] } = recall(place);
  const texts = fields.filter((field) => typeof field === "string");
  if (!texts.some((text) => text.trim())) return code ?? source;
  return place.matches(".answer") ? withNumbers(source, texts) : texts[0];
}

/** Each question that has an answer, with that answer. @param {Record<string, string>} questions */
function quizAnswers(questions) {
  return Object.entries(questions).flatMap(([id, question], i) => {
    const form = /** @type {HTMLFormElement} */ (document.getElementById(id));
    const given = form.dataset.key
      ? form.querySelector("input")?.value
      : new FormData(form).get("choice");
    return given ? [`**${i + 1}.** ${question}\n\n**Your answer:**\n\n    ${given}`] : [];
  });
}

/** @param {string} name */
async function downloadNotebook(name) {
  const file = await load(onSite(`_static/notebooks/${name}.js`), NO_NOTEBOOK);
  const { notebook, questions } = structuredClone(file);
  for (const cell of notebook.cells) {
    const [place, given] = [
      document.querySelector(`[data-cell="${cell.id}"]`),
      cell.source.join(""),
    ];
    const source = place ? answered(place, given) : given;
    if (source === given) continue;
    cell.source = source;
    if (cell.outputs) Object.assign(cell, { outputs: [], execution_count: null });
  }
  const answers = quizAnswers(questions);
  if (answers.length) {
    const source = ["## Exit quiz", ...answers].join("\n\n");
    notebook.cells.push({ cell_type: "markdown", id: "exit-quiz", metadata: {}, source });
  }
  const blob = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  make("a", { href: URL.createObjectURL(blob), download: `${name}.ipynb` }).click();
}

/** @param {HTMLButtonElement} offer */
export function offerDownload(offer) {
  const reply = offer.parentElement?.querySelector("output");
  offer.onclick = () => {
    reply?.replaceChildren();
    downloadNotebook(offer.value).catch((error) => reply?.replaceChildren(error.message));
  };
}
