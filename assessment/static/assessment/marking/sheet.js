// The marks and comments in the form, their total, and which criterion the rater is at.
import { say, showPane } from "./screen.js";

const TOLERANCE = 1e-9;
const figures = new Intl.NumberFormat(document.documentElement.lang, { maximumFractionDigits: 2 });

// Full-width digits, and a comma or a Japanese stop as the decimal sign.
export const plainDigits = (text) => text.normalize("NFKC").replace(/[,。、]/g, ".").replace("−", "-");

// One criterion. The server reads its mark again, and has the last word.
class Row {
  constructor(element, sheet) {
    Object.assign(this, { element, sheet, key: element.dataset.criterion, name: element.dataset.name });
    this.radios = [...element.querySelectorAll("[type=radio]")];
    this.field = element.querySelector("[type=text][data-mark]");
    this.bands = [...element.querySelectorAll("[data-band]")];
    this.group = element.querySelector("fieldset");
  }

  get typed() {
    return this.sheet.state.marks[this.key] ?? "";
  }

  // The number, or null if it is blank or off the scale.
  get mark() {
    if (!this.field) return this.radios.some((radio) => radio.value === this.typed) ? Number(this.typed) : null;
    const text = plainDigits(this.typed).replace(/点\s*$/, "").trim();
    const mark = /^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
    const { lowest, highest } = this.element.dataset;
    return mark >= lowest - TOLERANCE && mark <= Number(highest) + TOLERANCE ? mark : null;
  }

  set(text) {
    this.sheet.put("marks", this.key, text);
  }

  step(direction) {
    const at = this.radios.findIndex((radio) => radio.checked);
    const radio = at < 0 ? this.radios[0] : this.radios[at + direction];
    if (!radio) return;
    this.set(radio.value);
    radio.focus();
  }

  fault(words) {
    this.element.querySelector("[data-fault]").textContent = words;
    (this.field ?? this.group).setAttribute("aria-invalid", Boolean(words));
  }

  check({ blankIsFine = false } = {}) {
    const { blank, offScale } = this.sheet.form.dataset;
    const fine = this.mark !== null || (blankIsFine && !this.typed.trim());
    this.fault(fine ? "" : this.typed.trim() ? offScale : blank);
    return fine;
  }

  draw() {
    const { mark, typed } = this;
    if (this.field && this.field.value !== typed) this.field.value = typed;
    for (const radio of this.radios) radio.checked = radio.value === typed;
    const band = mark === null ? null : this.bands.find((each) => mark <= Number(each.dataset.band));
    for (const each of this.bands) each.toggleAttribute("data-holds", each === band);
    this.element.querySelector("[data-given]").textContent = mark === null ? "–" : figures.format(mark);
    const chosen = this.element.querySelector("[data-chosen]");
    const level = band ?? this.radios.find((radio) => radio.checked)?.parentElement;
    if (chosen) chosen.textContent = level?.querySelector(".descriptor")?.textContent ?? "";
    if (mark !== null) this.fault("");
  }
}

export class Sheet {
  // The state is the truth and the controls follow it, so input that a changed rubric has no
  // control for is still saved.
  state = JSON.parse(document.getElementById("state").textContent);
  onChange = () => {};

  constructor(form) {
    this.form = form;
    this.rows = [...form.querySelectorAll("[data-criterion]")].map((element) => new Row(element, this));
    this.current = this.rows[0];
    this.submitButton = document.querySelector("[data-submit]");
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ target }) => {
      if (target.matches("[data-mark]")) this.rowOf(target).set(target.value);
      else this.put("comments", target.closest("[data-comment]").dataset.comment, target.value);
    });
    form.addEventListener("click", ({ target }) => {
      const [row, band] = [this.rowOf(target), target.closest("[data-band]")];
      if (band && !row.field.matches(":disabled")) row.set(band.dataset.band);
    });
    form.addEventListener("focusin", ({ target }) => this.highlight(this.rowOf(target)));
    form.addEventListener("focusout", ({ target }) => {
      if (target.matches("[type=text]")) this.rowOf(target).check({ blankIsFine: true });
    });
    this.draw();
  }

  rowOf(element) {
    return this.rows.find((row) => row.element.contains(element));
  }

  // The box of the criterion that the rater is at, or past the last, the overall one.
  commentBox(row = this.current) {
    return this.form.querySelector(`[data-comment="${row?.key ?? ""}"]`);
  }

  put(part, key, text) {
    if (text) this.state[part][key] = text;
    else delete this.state[part][key];
    this.draw();
    this.onChange();
  }

  read() {
    return structuredClone(this.state);
  }

  write(state) {
    this.state = structuredClone(state);
    this.draw();
  }

  draw() {
    for (const row of this.rows) row.draw();
    for (const box of this.form.querySelectorAll("[data-comment]")) {
      const [field, text] = [box.querySelector("textarea"), this.state.comments[box.dataset.comment] ?? ""];
      if (field.value !== text) field.value = text;
    }
    const marked = this.rows.filter((row) => row.mark !== null);
    const total = marked.reduce((sum, row) => sum + row.mark * row.element.dataset.weight, 0);
    const note = document.querySelector("[data-unmarked]");
    // A live region speaks at every write, so write only news.
    const tell = (element, words) => element.textContent === words || (element.textContent = words);
    tell(document.querySelector("[data-total]"), marked.length ? figures.format(total) : "–");
    tell(note, marked.length && marked.length < this.rows.length ? note.dataset.unmarked : "");
  }

  highlight(row) {
    this.current = row;
    for (const each of this.rows) each.element.classList.toggle("current", each === row);
  }

  // With no row, the submit button. `idle` stops short of a typed mark's field, where keys are text.
  goTo(row, { idle = false } = {}) {
    this.highlight(row);
    const radio = row?.radios.find((each) => each.checked) ?? row?.radios[0];
    const control = row ? (radio ?? (idle ? row.group : row.field)) : this.submitButton;
    control.focus({ preventScroll: true });
    if (control === row?.field) control.select();
    (row?.element ?? this.commentBox(row)).scrollIntoView({ block: "nearest" });
  }

  move(direction) {
    const at = this.current ? this.rows.indexOf(this.current) : this.rows.length;
    showPane("marks");
    this.goTo(this.rows[Math.max(at + direction, 0)]);
  }

  moveOn() {
    if (this.current?.typed) say(`${this.current.name}: ${this.current.typed}`);
    this.move(1);
  }

  // Whether every mark is given. If not, the rater is taken to the first that is wanting.
  isComplete() {
    const [wanting] = this.rows.filter((row) => !row.check());
    if (wanting) {
      showPane("marks");
      this.goTo(wanting);
    }
    return !wanting;
  }
}
