// What is done, in the contents; where the reader was, on the front page; and starting afresh.

import { changeMemory, forget, recallAll, thisChapter } from "./memory.js";

/** @returns {HTMLAnchorElement[]} */
const chapterLinks = () => Array.from(document.querySelectorAll("a[data-tasks]"));

function showProgress() {
  const { chapters, place } = recallAll();
  for (const link of chapterLinks()) {
    const { chapter = "", tasks = "" } = link.dataset;
    const all = tasks.split(" ");
    const done = all.filter((id) => chapters[chapter]?.[id]?.done).length;
    link.classList.toggle("ticked", done === all.length);
    const words = done === all.length ? "✓ done" : done ? `${done} of ${all.length}` : "";
    link.querySelector(".done")?.replaceChildren(words);

    const offer = document.querySelector("a.continue");
    if (offer && place?.chapter === chapter) {
      const where = [link.querySelector(".title")?.textContent, place.title];
      offer.setAttribute("href", `${link.getAttribute("href")}#${place.section}`);
      offer.textContent = `Continue: ${where.filter(Boolean).join(" · ")}`;
    }
  }
}

/** Note the last heading that has come into the top half of the window. */
function notePlace() {
  const passed = [...document.querySelectorAll("article section > :is(h2, h3)")].filter(
    (heading) => heading.getBoundingClientRect().top < innerHeight / 2,
  );
  const section = passed.at(-1)?.parentElement;
  const place = { chapter: thisChapter(), section: section?.id ?? "", title: "" };
  place.title = section?.dataset.title ?? "";
  changeMemory((memory) => Object.assign(memory, { place }));
}

export function followProgress() {
  showProgress();
  addEventListener("storage", showProgress);
  addEventListener("pageshow", showProgress); // Back may bring a page as it was left
  document.querySelector("button[name=clear]")?.addEventListener("click", () => {
    const where = thisChapter() ? "this chapter" : "the whole book";
    if (!confirm(`Clear your answers, code and ticks in ${where}? This cannot be undone.`)) return;
    forget();
    location.reload();
  });
  if (!thisChapter()) return;
  let timer = setTimeout(notePlace);
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(notePlace, 300);
  });
}
