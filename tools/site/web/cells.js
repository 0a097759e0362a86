// The cells that a reader can edit and run.

import { button, make } from "../../../fairlearnbook/explorers/web/dom.js";
import { makeEditor, showOutput } from "./editor.js";
import { recall, remember } from "./memory.js";
import { runPython, stopPython } from "./python.js";

const FROM_A_FILE =
  "A page that is opened as a file may not start Python. To run code, use the book's web address, " +
  "or serve its folder with “python -m http.server”. Everything else works here.";
const [STOPPED, STALE] = ["Stopped", "Changed. Run it to see what it does now."];

/** Runs wait for their turn here. */
let queue = Promise.resolve();

class LiveCell {
  start = button("Run", () => (this.busy ? this.stop() : this.run()));
  undo = button("Reset", () => this.reset());
  bar = make("progress", { hidden: true, ariaLabel: "Loading Python" });
  status = make("span", { role: "status" });
  /** Whether it is waiting or running. */
  busy = false;
  /** A run that began before the last reset leaves nothing behind. */
  resets = 0;

  /** @param {HTMLElement} element @param {string} given @param {() => Piece[]} earlier */
  constructor(element, given, earlier) {
    const [code, output] = element.querySelectorAll("pre");
    this.element = element;
    this.given = given;
    this.earlier = earlier;
    this.output = output;
    this.place = `the cell in “${element.closest("section")?.dataset.title}”`;
    this.editor = makeEditor(code, `Python code: ${this.place}`, () => this.run());
    this.start.title = "Shift+Enter";
    output.before(
      make("div", { className: "tools" }, this.start, this.undo, this.bar, this.status),
    );
    output.role = "log";

    /** @type {Work} */
    this.stored = { code: given, output: output.textContent ?? "" };
    this.work = { ...this.stored, ...recall(element) };
    this.editor.set(this.code);
    this.editor.box.oninput = () => this.keep({ code: this.editor.box.value, stale: true });
    this.show();
  }

  get code() {
    return this.work.code ?? this.given;
  }

  /** @returns {Piece} */
  piece() {
    return { given: this.given, code: this.code, place: this.place };
  }

  /** Only a reader's own code is kept, so a corrected cell reaches all who left it alone.
   * @param {Work} changes @param {string} [note] */
  keep(changes, note) {
    this.work = { ...this.work, ...changes };
    remember(this.element, this.code === this.given ? undefined : this.work);
    this.show(note);
  }

  show(note = this.work.stale ? STALE : "") {
    const { output = "", stale, done } = this.work;
    showOutput(this.output, output.trimEnd());
    this.element.classList.toggle("stale", Boolean(stale));
    this.element.classList.toggle("ticked", Boolean(done));
    this.element.classList.toggle("failed", /^✗/m.test(output));
    this.undo.hidden = this.code === this.given && output.trimEnd() === this.stored.output;
    this.start.textContent = this.busy ? "Stop" : "Run";
    if (!this.busy) this.status.textContent = note;
  }

  /** The book's code is typed over the reader's, so that Undo brings theirs back. */
  reset() {
    this.resets += 1;
    this.stop();
    this.editor.box.focus();
    this.editor.box.select();
    document.execCommand("insertText", false, this.given);
    this.start.focus();
    this.keep({ ...this.stored, stale: false, done: false });
  }

  stop() {
    this.cancel?.();
  }

  run() {
    if (this.busy) return;
    if (location.protocol === "file:") return this.show(FROM_A_FILE);
    let wanted = true;
    this.cancel = () => {
      wanted = this.busy = false;
      this.show();
    };
    this.busy = true;
    this.status.textContent = "Waiting for another cell…";
    this.show();
    queue = queue.then(() => (wanted ? this.execute() : undefined));
  }

  async execute() {
    const [code, resets, uses] = [this.code, this.resets, /** @type {string[]} */ ([])];
    let [printed, started] = ["", false];
    this.cancel = () => stopPython(STOPPED);
    this.status.textContent = "Loading Python…";
    const usesNote = () => (uses.length ? ` It used your changes to ${uses.join(" and ")}.` : "");
    const { error, failure } = await runPython([...this.earlier(), this.piece()], (news) => {
      if (news.total) this.showLoading(news.loaded ?? 0, news.total);
      if (news.uses) uses.push(news.uses);
      started ||= Boolean(news.running);
      printed += news.printed ?? "";
      if (!started) return;
      this.bar.hidden = true;
      this.status.textContent = "Running…";
      requestAnimationFrame(() => this.busy && showOutput(this.output, printed));
    });
    [this.busy, this.cancel, this.bar.hidden] = [false, undefined, true];
    if (resets !== this.resets) return this.show();
    const stale = Boolean(failure) || code !== this.code;
    if (!started) return this.show(`${failure}.${failure === STOPPED ? "" : " Run tries again."}`);
    const output = [printed.trimEnd(), error].filter(Boolean).join("\n");
    const done = !failure && !/^✗/m.test(output) && /^✓ Correct/m.test(output);
    const verdict = failure ? `${failure}.` : stale ? STALE : error ? "It stopped." : "It ran.";
    this.keep({ output, stale, done }, verdict + usesNote());
  }

  /** @param {number} loaded @param {number} total */
  showLoading(loaded, total) {
    Object.assign(this.bar, { hidden: false, max: total, value: loaded });
    const size = Math.round(total / 1e6);
    const words = loaded < total ? `Loading Python, ${size} MB…` : "Starting Python…";
    if (this.status.textContent !== words) this.status.textContent = words;
  }
}

/** @param {{given: string, id?: string}[]} program The chapter's code, in order. */
export function liveCells(program) {
  /** @type {(() => Piece)[]} */
  const pieces = program.map(({ given, id }, index) => {
    const element = document.getElementById(id ?? "");
    if (!element) return () => ({ given, code: given, place: "an earlier cell" });
    const cell = new LiveCell(element, given, () => pieces.slice(0, index).map((now) => now()));
    return () => cell.piece();
  });
}
