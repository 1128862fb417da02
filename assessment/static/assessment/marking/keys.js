// The keyboard. A control with data-key is pressed by that key; the help sheet lists them all.
import { digitReader } from "./digits.js";
import { playOrPause, say, scrollScript, seek, showPane } from "./screen.js";
import { plainDigits } from "./sheet.js";

const LINES = 0.2;
const PAGE = 0.85;
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"];
const SCRIPT_KEYS = {
  j: () => scrollScript(LINES),
  k: () => scrollScript(-LINES),
  p: playOrPause,
  "[": () => seek(-1),
  "]": () => seek(1),
};

// Safari ends a composition before the keydown of the Enter that ends it, and marks that with 229.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
const isTyping = ({ target }) => target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
export const shortcutsAreOn = () => !document.body.hasAttribute("data-no-shortcuts");
// AltGr, which Windows reports as Ctrl and Alt, is how many layouts reach the brackets.
const isPlain = (event) => event.getModifierState("AltGraph") || !(event.ctrlKey || event.metaKey || event.altKey);

// Returns whether there is such a control. A key that is held down presses it once.
function press(control, event) {
  if (!event.repeat) control?.click();
  return Boolean(control);
}

function focusComment(box) {
  showPane("marks");
  const field = box.querySelector("textarea");
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

function focusSaved(sheet) {
  const first = sheet.commentBox().querySelector("[data-insert]");
  showPane("marks");
  if (first) return first.focus();
  focusComment(sheet.commentBox());
  say(sheet.form.dataset.noneSaved);
}

// Keys that are no characters, and so are safe in a typed mark's field too.
function moveAbout(event, sheet) {
  const { key, target } = event;
  const onMark = target.matches("[data-mark], .criterion fieldset");
  const nowhere = target.matches("body, main, [data-pane]");
  const radios = shortcutsAreOn() && onMark && sheet.current.radios.length;
  if (key === "Escape") sheet.goTo(sheet.current, { idle: true });
  else if (key === "Enter" && (onMark || nowhere)) {
    if (event.shiftKey) sheet.move(-1);
    else if (sheet.current?.check() ?? true) sheet.moveOn();
  } else if (shortcutsAreOn() && (onMark || target === sheet.submitButton) && /^Arrow(Up|Down)$/.test(key)) {
    sheet.move(key === "ArrowUp" ? -1 : 1);
  } else if (radios && /^Arrow(Left|Right)$/.test(key)) {
    sheet.current.step((key === "ArrowRight") === (document.dir !== "rtl") ? 1 : -1);
  } else if (radios && (key === "Backspace" || key === "Delete")) sheet.current.set("");
  else return false;
  return true;
}

export function listenToKeys(sheet) {
  const digits = sheet && digitReader(sheet);
  const letters = {
    ...SCRIPT_KEYS,
    ...(sheet && {
      c: () => focusComment(sheet.commentBox()),
      o: () => focusComment(sheet.commentBox(null)),
      r: () => focusSaved(sheet),
    }),
  };

  // Returns whether the key was ours.
  function handle(event) {
    const dialog = document.querySelector("dialog[open]");
    const key = plainDigits(event.key).toLowerCase();
    const single = shortcutsAreOn() && isPlain(event) && !isTyping(event);
    // "2" may have moved on into a typed mark's field, where ".5" would pass for a mark.
    const isNumeric = single ? /^[\d.-]$/.test(key) : key === "." && digits?.takesSign();
    if (isNumeric && sheet && !dialog) return event.repeat || digits.type(key);
    const justMoved = digits?.interrupt();
    if (key === "enter" && (event.ctrlKey || event.metaKey)) {
      return press((dialog ?? document.querySelector(".finish")).querySelector("[data-primary]"), event);
    }
    // An Enter out of habit after a number must not move on again, or marks would land a row late.
    if (key === "enter" && ((justMoved && sheet.current) || (event.repeat && !isTyping(event)))) return true;
    const control = single ? document.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
    if (dialog) return control?.dataset.opens === dialog.id && press(dialog.querySelector("[data-closes]"), event);
    if (!isPlain(event)) return false;
    if (/^page(up|down)$/.test(key) && !event.target.matches("select")) {
      scrollScript(key === "pageup" ? -PAGE : PAGE);
      return true;
    }
    if (single && Object.hasOwn(letters, key)) {
      letters[key]();
      return true;
    }
    return press(control, event) || (sheet && moveAbout(event, sheet));
  }

  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || isComposing(event) || MODIFIERS.includes(event.key)) return;
    if (handle(event)) event.preventDefault();
  });
}
