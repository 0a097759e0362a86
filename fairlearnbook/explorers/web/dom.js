// Making and updating elements.

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, any>} properties @param {(Node | string)[]} children */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @type {(text: string, onclick: () => void, name?: string) => HTMLButtonElement} */
export const button = (text, onclick, name) =>
  make("button", { type: "button", onclick, ariaLabel: name }, text);

/** @type {(a: unknown, b: unknown) => boolean} */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** The mark that each element last showed. @type {WeakMap<Element, Mark>} */
const shown = new WeakMap();

/** Make an element's children match these marks, touching only what has changed. A drag has no time
 * to build them afresh. @param {Element} parent @param {Mark[]} marks */
export function patch(parent, marks) {
  let child = parent.firstElementChild;
  for (const mark of marks) {
    const [tag, attributes, content = ""] = mark;
    if (child?.localName !== tag) {
      const fresh = document.createElementNS(parent.namespaceURI, tag);
      if (child) child.replaceWith(fresh);
      else parent.append(fresh);
      child = fresh;
    }
    const [, before, held] = shown.get(child) ?? /** @type {Mark} */ ([tag, {}]);
    for (const name in before) if (!(name in attributes)) child.removeAttribute(name);
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== before[name]) child.setAttribute(name, value);
    }
    if (Array.isArray(content)) patch(child, content);
    else if (content !== held && tag === "g") child.innerHTML = content;
    else if (content !== held) child.textContent = content;
    shown.set(child, mark);
    child = child.nextElementSibling;
  }
  while (parent.childElementCount > marks.length) parent.lastElementChild?.remove();
}
