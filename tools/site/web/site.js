// Brings a page of the static book to life.

import { showAlone } from "../../../fairlearnbook/explorers/web/alone.js";
import { markAnswers } from "./answers.js";
import { refitMaths } from "./maths.js";
import { projectQuiz } from "./projector.js";
import { markQuestion } from "./quiz.js";
import { playRecording } from "./recorded.js";

/** What the theme leaves out, for those who use a keyboard or a screen reader. */
const MENDS = [
  [".table-wrapper, .tag_columns .output pre", "tabindex", "0"], // they may scroll, on a phone
  [".caption[role=heading]", "aria-level", "2"],
  ["details.hide > summary", "aria-label", ""], // so that it is named by its own words
];

addEventListener("DOMContentLoaded", () => {
  for (const place of document.querySelectorAll(".explorer")) {
    const state = JSON.parse(place.querySelector("script")?.text ?? "");
    const model = showAlone(place, { ...state, silence: "Loading the picture…" });
    if (state.recording) playRecording(model, state.recording);
  }
  for (const form of document.forms) {
    if (form.matches(".answer")) markAnswers(form);
    if (form.matches(".question")) markQuestion(form);
  }
  if (document.documentElement.matches(".screen")) projectQuiz();
  document.querySelector("button[name=print]")?.addEventListener("click", () => print());
  for (const column of document.querySelectorAll("article")) refitMaths(column);
  for (const [selector, attribute, value] of MENDS) {
    for (const element of document.querySelectorAll(selector)) {
      element.setAttribute(attribute, value);
    }
  }
});
