// The work in this page's cells, forms and explorers. Its records are named chapter/id/property.

import { onRecordsChange, recordsUnder, saveRecords } from "./storage.js";

/** The name of the chapter that this page shows, or "" on any other page. */
export const thisChapter = () => document.body.dataset.chapter ?? "";

/** @param {string} id @returns {Work} */
export function readWork(id) {
  const start = `${thisChapter()}/${id}/`;
  const entries = recordsUnder(start).map(([name, value]) => [name.slice(start.length), value]);
  return Object.fromEntries(entries);
}

/** The id of everything in this chapter that has work, whether or not this page has that id. */
export function idsWithWork() {
  return [...new Set(recordsUnder(`${thisChapter()}/`).map(([name]) => name.split("/")[1]))];
}

/** Save these properties, and leave the others as they are. Null deletes a property.
 * @param {string} id @param {{[Property in keyof Work]: Work[Property] | null}} changes */
export function saveWork(id, changes) {
  const start = `${thisChapter()}/${id}/`;
  saveRecords(Object.entries(changes).map(([property, value]) => [start + property, value]));
}

/** Call `show` with an element's work now, and whenever another tab or Clear changes that work.
 * @param {string} id @param {(work: Work) => void} show */
export function watchWork(id, show) {
  show(readWork(id));
  onRecordsChange((names) => {
    if (names.some((name) => name.startsWith(`${thisChapter()}/${id}/`))) show(readWork(id));
  });
}
