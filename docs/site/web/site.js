// Brings a page of the static book to life.

import { showAlone } from "../../../fairlearnbook/explorers/web/alone.js";
import { markAnswers } from "./answers.js";
import "./maths.js";
import { playRecording } from "./recorded.js";

addEventListener("DOMContentLoaded", () => {
  for (const place of document.querySelectorAll(".explorer")) {
    const state = JSON.parse(place.querySelector("script")?.text ?? "");
    const model = showAlone(place, { ...state, silence: "Loading the picture…" });
    if (state.recording) playRecording(model, state.recording);
  }
  for (const form of document.forms) if (form.dataset.key) markAnswers(form);
});
