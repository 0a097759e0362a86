// What tools/static_book/printer.py asks of the one long page that becomes the PDF.

import { showAlone } from "../../../fairlearnbook/explorers/web/alone.js";

/** Draw each scene as the site does once the reader has asked for the answer. */
export async function drawScenes() {
  for (const place of document.querySelectorAll(".explorer")) {
    showAlone(place, JSON.parse(place.querySelector("script")?.text ?? ""));
    /** @type {HTMLElement | null} */ (place.querySelector(".flb-reveal"))?.click();
  }
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
}

/** Typeset the formulas, and return what is wrong with any that cannot be. */
export async function typeset() {
  const { katex } = /** @type {any} */ (window);
  const errors = [];
  for (const formula of document.querySelectorAll(".math")) {
    const [tex, displayMode] = [formula.textContent, !formula.matches("span")];
    try {
      katex.render(tex, formula, { displayMode, output: "html", strict: false });
    } catch (error) {
      errors.push(`${tex}: ${/** @type {any} */ (error).rawMessage}`);
    }
  }
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  return errors;
}

/** List the headings. Chromium records where an element falls only if a link leads to it. */
export function markHeadings() {
  return [...document.querySelectorAll("h1, h2, h3")].map((heading, index) => {
    heading.id = `heading-${index}`;
    const link = Object.assign(document.createElement("a"), { href: `#${heading.id}` });
    document.head.append(link);
    const title = heading.textContent.replaceAll("\u200b", "");
    return { id: heading.id, level: Number(heading.localName[1]), title };
  });
}

/** Write in the page numbers, and return the links that have no page.
 * @param {Record<string, number>} pages */
export function numberPages(pages) {
  for (const slot of document.querySelectorAll(".page")) {
    slot.textContent = String(pages[slot.getAttribute("data-of") ?? ""]);
  }
  document.body.classList.add("numbered");
  const links = [...document.querySelectorAll("a")].filter((link) => link.matches("[href^='#']"));
  return links.map((link) => link.hash).filter((hash) => !(hash.slice(1) in pages));
}
