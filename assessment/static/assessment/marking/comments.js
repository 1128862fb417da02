// Saved comments: keeping one, inserting one, and removing one.
import { isComposing, shortcutsAreOn } from "./keys.js";
import { post } from "./saving.js";
import { say, warn } from "./screen.js";
import { plainDigits } from "./sheet.js";

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function setUpBox(box, sheet) {
  const words = sheet.form.dataset;
  const [field, list] = [box.querySelector("textarea"), box.querySelector(".saved")];
  const offered = () => [...list.querySelectorAll("[data-insert]")];
  // One stop for Tab, however many there are.
  const renumber = () => offered().forEach((button, at) => (button.tabIndex = at ? -1 : 0));
  let visited = false;

  function insert(text) {
    const at = visited ? field.selectionEnd : field.value.length;
    const [before, after] = [field.value.slice(0, at), field.value.slice(at)];
    const spaced = (/[^\s。！？]$/.test(before) ? " " : "") + text + (/^\S/.test(after) ? " " : "");
    field.setRangeText(spaced, at, at, "end");
    sheet.put("comments", box.dataset.comment, field.value);
    say(text);
  }

  async function keep() {
    const text = field.value.slice(field.selectionStart, field.selectionEnd) || field.value;
    const answer = await post(words.keepUrl, { criterion: box.dataset.comment, text });
    if (!answer || answer.error) return warn(answer?.error ?? words.failed);
    if (!offered().some((button) => button.textContent === answer.text)) {
      const chip = document.getElementById("chip").content.firstElementChild.cloneNode(true);
      Object.assign(chip.firstElementChild, { textContent: answer.text, title: answer.text });
      chip.lastElementChild.dataset.remove = answer.remove;
      list.append(chip);
      renumber();
    }
    warn("");
    say(words.kept);
  }

  async function remove(chip) {
    if (chip.ariaBusy) return;
    chip.ariaBusy = true;
    const answer = await post(chip.lastElementChild.dataset.remove, {});
    chip.ariaBusy = null;
    if (!answer) return warn(words.failed);
    const neighbour = (chip.nextElementSibling ?? chip.previousElementSibling)?.firstElementChild;
    if (chip.contains(document.activeElement)) (neighbour ?? field).focus();
    chip.remove();
    renumber();
    say(words.removed);
  }

  // Returns whether the key was ours.
  function onKey({ key, target, ctrlKey, metaKey, shiftKey, repeat }) {
    const buttons = offered();
    const at = buttons.indexOf(target);
    const isDigit = at >= 0 && shortcutsAreOn() && /^\d$/.test(plainDigits(key));
    if (ctrlKey || metaKey) {
      if (key.toLowerCase() !== "s") return false;
      if (!repeat) keep();
    } else if (target === field) {
      if (key !== "ArrowDown" || shiftKey || field.selectionStart < field.value.length || !buttons.length) return false;
      buttons[0].focus();
    } else if (at >= 0 && key in STEPS) (buttons[at + STEPS[key]] ?? (at && STEPS[key] > 0 ? target : field)).focus();
    else if (at >= 0 && key === "Delete") repeat || remove(target.parentElement);
    else if (isDigit) buttons[plainDigits(key) - 1]?.click();
    else return false;
    return true;
  }

  renumber();
  field.addEventListener("focus", () => (visited = true));
  box.addEventListener("keydown", (event) => !isComposing(event) && onKey(event) && event.preventDefault());
  box.addEventListener("click", ({ target, detail }) => {
    if (detail > 1) return;
    if (target.matches("[data-keep]")) keep();
    if (target.matches("[data-remove]")) remove(target.parentElement);
    if (target.matches("[data-insert]")) {
      insert(target.textContent);
      // From the keyboard, straight back to the marks.
      if (!detail) sheet.goTo(sheet.current, { idle: true });
    }
  });
}

export function setUpComments(sheet) {
  for (const box of sheet.form.querySelectorAll("[data-comment]")) setUpBox(box, sheet);
}
