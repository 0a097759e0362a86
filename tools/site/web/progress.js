// The count of finished tasks in the contents, the link to continue reading, and the Clear button.

import { clearRecords, onRecordsChange, readRecord } from "./storage.js";
import { thisChapter } from "./work.js";

/** @returns {HTMLAnchorElement[]} */
const chapterLinks = () => Array.from(document.querySelectorAll("a[data-tasks]"));

function showTaskCounts() {
  for (const link of chapterLinks()) {
    const { chapter = "", tasks = "" } = link.dataset;
    const all = tasks.split(" ");
    const done = all.filter((id) => readRecord(`${chapter}/${id}/done`)).length;
    link.classList.toggle("ticked", done === all.length);
    const words = done === all.length ? "✓ done" : done ? `${done} of ${all.length}` : "";
    const count = link.querySelector(".done");
    if (count && count.textContent !== words) count.textContent = words;
  }
}

/** Point the front page's first link at the saved place, if any. @param {HTMLAnchorElement} offer */
function offerToContinue(offer) {
  const start = { href: offer.getAttribute("href"), textContent: offer.textContent };
  const show = () => {
    /** @type {Place | undefined} */
    const place = readRecord("place");
    const link = chapterLinks().find(({ dataset }) => dataset.chapter === place?.chapter);
    if (!place || !link) {
      Object.assign(offer, start);
      return;
    }
    const titles = [link.querySelector(".title")?.textContent, place.title];
    offer.href = `${link.getAttribute("href")}#${place.section}`;
    offer.textContent = `Continue: ${titles.filter(Boolean).join(" · ")}`;
  };
  show();
  onRecordsChange(show);
}

function clearAfterAsking() {
  const where = thisChapter() ? "this chapter" : "the whole book";
  const work = "answers, code, ticks and explorer settings";
  if (!confirm(`Clear your ${work} in ${where}? This cannot be undone.`)) return;
  // If the storage refused, the page stays, so that the reader sees the warning.
  if (clearRecords(thisChapter() ? `${thisChapter()}/` : "")) location.reload();
}

export function followProgress() {
  showTaskCounts();
  onRecordsChange(showTaskCounts);
  const offer = document.querySelector("a.continue");
  if (offer instanceof HTMLAnchorElement) offerToContinue(offer);
  document.querySelector("button[name=clear]")?.addEventListener("click", clearAfterAsking);
}
