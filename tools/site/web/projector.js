// A quiz on a projector: one question at a time, and no answer until it is asked for.

/** The button that each key presses, before and after the answer is shown. A presenter's clicker
 * sends only PageUp and PageDown, so those take in the answers too. @type {Record<string, string[]>} */
const PROJECTOR_KEYS = {
  ArrowLeft: ["back", "back"],
  ArrowRight: ["next", "next"],
  PageUp: ["back", "show"],
  PageDown: ["show", "next"],
  a: ["show", "show"],
  A: ["show", "show"],
};

export function projectQuiz() {
  const screens = [...document.querySelectorAll("section")];
  const place = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
  /** @param {string} name */
  const button = (name) => /** @type {HTMLElement} */ (document.querySelector(`[name=${name}]`));
  const last = screens.length - 1;
  let [at, shown] = [0, false];

  /** @param {number} index @param {boolean} answered */
  const go = (index, answered) => {
    if (!screens[index]) return;
    [at, shown] = [index, answered];
    for (const screen of screens) screen.hidden = screen !== screens[at];
    screens[at].classList.toggle("shown", shown);
    const secret = at < last ? "answer" : "misconceptions";
    button("show").textContent = `${shown ? "Hide" : "Show"} the ${secret} (A)`;
    button("back").ariaDisabled = String(at === 0);
    button("next").ariaDisabled = String(at === last);
    place.value = at < last ? `Question ${at + 1} of ${last}` : "The end";
  };
  button("back").onclick = () => go(at - 1, false);
  button("next").onclick = () => go(at + 1, false);
  button("show").onclick = () => go(at, !shown);
  addEventListener("keydown", (event) => {
    const name = PROJECTOR_KEYS[event.key]?.[Number(shown)];
    if (!name || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    button(name).click();
  });
  go(0, false);
}
