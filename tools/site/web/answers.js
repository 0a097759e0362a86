// The boxes that mark a numeric answer. The keys and the replies come from fairlearnbook.exercises.

/** Each answer has a tolerance and a reply. The best fit counts.
 * @typedef {{answers: [number[], number, string][], otherwise: string}} Key */

/** Reads 0.25, 0,25, −1, 1/4, 25% and 59°. Anything else is NaN. @param {string} text */
function readNumber(text) {
  const plain = text
    .replace(/[−–]/g, "-")
    .replace(/,/g, ".")
    .replace(/°|deg(rees)?/i, "");
  const [, top, bottom = "1", percent] = plain.trim().match(/^([^/%]+)(?:\/([^/%]+))?(%)?$/) ?? [];
  return Number(top) / Number(bottom) / (percent ? 100 : 1);
}

/** The key's reply to what is in the form's boxes, or nothing if one of them holds no number.
 * @param {HTMLFormElement} form */
export function replyToNumbers(form) {
  /** @type {Key} */
  const { answers, otherwise } = JSON.parse(form.dataset.key ?? "");
  const given = [...form.querySelectorAll("input")].map((box) => readNumber(box.value));
  if (!given.every(Number.isFinite)) return undefined;
  const misfits = answers.map(
    ([answer, tol]) => Math.max(...answer.map((x, i) => Math.abs(x - given[i]))) / tol,
  );
  return answers[misfits.indexOf(Math.min(1, ...misfits))]?.[2] ?? otherwise;
}

/** @param {HTMLFormElement} form */
export function markAnswers(form) {
  const reply = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
  form.oninput = () => {
    reply.value = "";
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    reply.value = replyToNumbers(form) ?? "Type one number in each box, such as 0.25, −1 or 1/4.";
  };
}
