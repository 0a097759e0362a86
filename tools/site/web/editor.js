// Code on the page: its colours, and a plain text box over them in which to edit it.

import { make } from "../../../fairlearnbook/explorers/web/dom.js";

/** Each group is named by the class that Pygments gives it in a solution. */
const SYNTAX =
  /(?<c1>#.*)|(?<s2>"""[\s\S]*?"""|\b[fr]?"(?:\\.|[^"\\\n])*"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\b(?<k>and|as|def|elif|else|except|for|from|if|import|in|is|lambda|not|or|return|try|while|with|None|True|False)\b|\b(?<mi>\d[\d_.]*(?:e-?\d+)?)|\w+|[\s\S]/g;
const INDENT = "    ";

/** @param {Element} pre @param {string} code */
export function showCode(pre, code) {
  const parts = [...code.matchAll(SYNTAX)].map(({ 0: text, groups = {} }) => {
    const className = Object.keys(groups).find((name) => groups[name]);
    return className ? make("span", { className }, text) : text;
  });
  pre.replaceChildren(...parts);
  pre.normalize();
}

/** Lay a text box over the code. Tab indents only once the reader is at work in it, and Esc ends that,
 * so the keyboard is never trapped. @param {Element} pre @param {string} name @param {() => void} run */
export function makeEditor(pre, name, run) {
  const box = make("textarea", { ariaLabel: name, spellcheck: false, autocapitalize: "off" });
  box.setAttribute("autocorrect", "off"); // or a phone would curl the quotes
  box.autocomplete = "off";
  const editor = make("div", { className: "editor", translate: false });
  pre.replaceWith(editor);
  editor.append(pre, box);
  pre.ariaHidden = "true";

  let atWork = false;
  // Unlike setRangeText, this sends an input event, so the edit is saved and can be undone.
  const type = (/** @type {string} */ text) => document.execCommand("insertText", false, text);
  box.onpointerdown = () => {
    atWork = true;
  };
  // The layout for editing stays after the box loses the focus. Otherwise a tap on Run would move
  // the button before the finger is lifted.
  box.onfocus = () => editor.classList.add("editing");
  box.onblur = () => {
    atWork = false;
  };
  box.addEventListener("input", () => showCode(pre, `${box.value}\n`));
  box.onkeydown = (event) => {
    const { key, shiftKey, ctrlKey, metaKey } = event;
    const line = box.value.slice(0, box.selectionStart).replace(/[\s\S]*\n/, "");
    const isCaret = box.selectionStart === box.selectionEnd;
    if (key !== "Tab" && key !== "Shift") atWork = key !== "Escape";
    if (event.isComposing) return;
    if (key === "Enter" && (shiftKey || ctrlKey || metaKey)) run();
    else if (key === "Enter")
      type(`\n${line.match(/^ */)?.[0]}${/:\s*$/.test(line) ? INDENT : ""}`);
    else if (key === "Tab" && atWork && isCaret && !shiftKey) type(INDENT);
    else if (key === "Backspace" && isCaret && /^( {4})+$/.test(line)) {
      box.selectionStart -= INDENT.length;
      return;
    } else return;
    event.preventDefault();
  };
  return {
    box,
    /** @param {string} code */
    set(code) {
      if (box.value !== code) box.value = code; // an assignment moves the caret
      showCode(pre, `${code}\n`);
    },
  };
}
