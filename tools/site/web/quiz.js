// A quiz's question that marks itself. Its replies are in the page, typeset and hidden.

import { replyToNumbers } from "./answers.js";

/** @param {HTMLFormElement} form */
export function markQuestion(form) {
  /** @param {unknown} name */
  const showReply = (name) => {
    for (const reply of form.querySelectorAll("p")) {
      if (reply.dataset.reply) reply.hidden = reply.dataset.reply !== name;
    }
  };
  form.oninput = () => showReply(undefined);
  form.onsubmit = (event) => {
    event.preventDefault();
    const name = form.dataset.key ? replyToNumbers(form) : new FormData(form).get("choice");
    showReply(name ?? "blank");
  };
  form.querySelector("[type=button]")?.addEventListener("click", () => showReply("solution"));
}
