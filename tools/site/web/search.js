// The search page. tools/static_book/search.py makes its index.

import { make } from "../../../fairlearnbook/explorers/web/dom.js";
import { load, onSite } from "./files.js";

/** @typedef {{url: string, title: string, within: string, text: string, names: string[], book: boolean}} Entry */

const MOST_RESULTS = 40;
const NO_INDEX = "The index could not be loaded. Check the network, or reload the page.";
/** @type {Record<string, string>} */
const SHORT_FOR = {
  eq: "equation",
  eqn: "equation",
  thm: "theorem",
  prop: "proposition",
  ex: "exercise",
};

/** Words and numbers such as 3.1, with a space on each side of each. @param {string} text */
function spaced(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.match(/\b[a-z]\.\d+|[\p{L}_]+|\d+(?:\.\d+)*/gu) ?? [];
  return ` ${words.map((word) => (Object.hasOwn(SHORT_FOR, word) ? SHORT_FOR[word] : word)).join(" ")} `;
}

/** A number must match whole. A word may have another ending. @type {(query: string) => string[]} */
const termsOf = (query) =>
  (query.match(/\S+/g) ?? []).map(
    (word) => ` ${/\d/.test(word) ? `${word} ` : word.replace(/(?<=...)s$/, "")}`,
  );

/** The thing of that name comes first, then titles, then the text. The book comes before the manual.
 * @param {Entry} entry @param {string} query */
function relevance(entry, query) {
  if (entry.names.some((name) => spaced(name) === query)) return 1000 + Number(entry.book);
  const [title, text, terms] = [spaced(entry.title), spaced(entry.text), termsOf(query)];
  const all = title + text + spaced(entry.within);
  const isWhole = /\d/.test(query) && terms.length === 2; // as "step 3" is
  if (!terms.every((term) => all.includes(term))) return 0;
  if (isWhole && !(title + text).includes(query)) return 0;
  const count = (/** @type {string} */ words, /** @type {string} */ term) =>
    words.split(term).length - 1;
  const phrase = terms.join("").replaceAll("  ", " ");
  const each = terms.reduce(
    (sum, term) => sum + 8 * count(title, term) + Math.min(count(text, term), 4),
    0,
  );
  return (
    (each + 30 * count(title, phrase) + 4 * Math.min(count(text, phrase), 3)) * (entry.book ? 2 : 1)
  );
}

/** @param {Entry} entry @param {string} query */
function resultItem({ url, title, within, text, book }, query) {
  const sentences = text.split(/(?<=[.?]) /);
  const at = sentences.findIndex((sentence) => spaced(sentence).includes(termsOf(query)[0]));
  const extract = sentences
    .slice(Math.max(at, 0))
    .join(" ")
    .replace(/^(.{180}\S*) .*/, "$1 …");
  const place = [book ? "" : "Manual", within === title ? "" : within].filter(Boolean).join(" · ");
  const link = make("a", { href: onSite(url) }, title);
  return make("li", {}, link, make("span", { className: "label" }, place), make("p", {}, extract));
}

/** @param {HTMLFormElement} form */
export function offerSearch(form) {
  const box = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const [count, list] = document.querySelectorAll("#search-count, #search-results");
  async function search() {
    /** @type {Entry[]} */
    const entries = await load(form.dataset.index ?? "", NO_INDEX);
    const query = spaced(box.value);
    const found = (query.trim() ? entries : [])
      .map((entry) => ({ entry, score: relevance(entry, query) }))
      .filter(({ score }) => score)
      .sort((a, b) => b.score - a.score);
    list.replaceChildren(
      ...found.slice(0, MOST_RESULTS).map(({ entry }) => resultItem(entry, query)),
    );
    const shown = found.length > MOST_RESULTS ? `The best ${MOST_RESULTS} of ` : "";
    count.textContent = query.trim() && `${shown}${found.length || "Nothing"} found.`;
  }
  const refresh = () => search().catch((error) => count.replaceChildren(error.message));
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.oninput = refresh;
  box.onchange = () => history.replaceState(null, "", `?q=${encodeURIComponent(box.value)}`);
  form.onsubmit = (event) => event.preventDefault();
  refresh();
}
