// The boxes that mark a numeric answer. The keys and the replies come from fairlearnbook.exercises.

import { HOW_TO_TYPE, readBox } from "../../../fairlearnbook/explorers/web/typed.js";

/** Each answer has a tolerance and a reply. The best fit counts.
 * @typedef {{answers: [number[], number, string][], otherwise: string}} Key */

/** The key's reply to what is in the form's boxes, or nothing if one of them holds no number.
 * @param {HTMLFormElement} form */
export function replyToNumbers(form) {
  /** @type {Key} */
  const { answers, otherwise } = JSON.parse(form.dataset.key ?? "");
  const given = [...form.querySelectorAll("input")].map(readBox);
  if (!given.every(Number.isFinite)) return undefined;
  const misfits = answers.map(
    ([answer, tol]) => Math.max(...answer.map((x, i) => Math.abs(x - given[i]))) / tol,
  );
  return answers[misfits.indexOf(Math.min(1, ...misfits))]?.[2] ?? otherwise;
}

/** Show all that is typed. Half a number is not refused until it is checked.
 * @param {HTMLFormElement} form */
export function fitBoxes(form) {
  for (const box of form.querySelectorAll("input")) {
    readBox(box);
    box.ariaInvalid = null;
  }
}

/** @param {HTMLFormElement} form */
export function markAnswers(form) {
  const reply = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
  form.oninput = () => {
    reply.value = "";
    fitBoxes(form);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    reply.value = replyToNumbers(form) ?? HOW_TO_TYPE;
    form.classList.toggle("ticked", reply.value.startsWith("✓"));
  };
}
