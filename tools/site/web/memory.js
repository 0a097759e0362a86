// The reader's work, in this browser's storage. It is read afresh each time, since there may be two tabs.

const STORE = "fairlearnbook";
const VERSION = 1;
const CANNOT_READ =
  "This browser holds work that this page cannot read, perhaps from a newer edition. It is left as " +
  "it is, so what you do here will be lost when you leave. You can download it at the foot of a chapter.";
const CANNOT_KEEP =
  "This browser's storage is full or turned off, so what you do here will be lost when you leave. " +
  "You can download it at the foot of a chapter.";

/** Once the storage has failed, the work lasts as long as the page. @type {Memory | undefined} */
let inPageOnly;

/** @param {string} reason @param {Memory} memory */
function giveUpStorage(reason, memory = { version: VERSION, chapters: {} }) {
  for (const note of document.querySelectorAll(".forgetful")) {
    Object.assign(note, { textContent: reason, hidden: false });
  }
  inPageOnly = memory;
  return memory;
}

/** @returns {Memory} */
export function recallAll() {
  try {
    const stored = inPageOnly ? null : localStorage.getItem(STORE);
    if (stored === null) return inPageOnly ?? { version: VERSION, chapters: {} };
    const memory = JSON.parse(stored);
    return memory?.version === VERSION && memory.chapters ? memory : giveUpStorage(CANNOT_READ);
  } catch (error) {
    return giveUpStorage(error instanceof SyntaxError ? CANNOT_READ : CANNOT_KEEP);
  }
}

/** @param {(memory: Memory) => void} change */
export function changeMemory(change) {
  const memory = recallAll();
  change(memory);
  try {
    if (!inPageOnly) localStorage.setItem(STORE, JSON.stringify(memory));
  } catch {
    giveUpStorage(CANNOT_KEEP, memory);
  }
  dispatchEvent(new Event("storage"));
}

/** The chapter that this page is, or nothing. */
export const thisChapter = () => document.body.dataset.chapter ?? "";

/** @param {Element} element @returns {Work} */
export const recall = (element) => recallAll().chapters[thisChapter()]?.[element.id] ?? {};

/** @param {Element} element @param {Work | undefined} work */
export function remember(element, work) {
  changeMemory(({ chapters }) => {
    chapters[thisChapter()] ??= {};
    if (work) chapters[thisChapter()][element.id] = work;
    else delete chapters[thisChapter()][element.id];
  });
}

/** Forget this chapter. On any other page forget everything, even what cannot be read. */
export function forget() {
  if (thisChapter()) changeMemory(({ chapters }) => delete chapters[thisChapter()]);
  else localStorage.removeItem(STORE);
}
