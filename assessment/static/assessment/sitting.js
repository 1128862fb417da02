// A student's answer: saved as it is typed, counted, and sent when a button is pressed.
import { autosave, renewToken, unsavedCopies } from "./autosave.js";
import { runClock } from "./clock.js";

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;
const one = (selector) => document.querySelector(selector);
const [form, text, files, clock] = ["[data-answer]", "#text", "#files", "[data-clock]"].map(one);
let sending = false;

// Characters as a reader counts them, without line breaks. Words mean little in Japanese.
function count() {
  const lines = text.value.replaceAll("\n", "");
  const graphemes = Intl.Segmenter ? new Intl.Segmenter().segment(lines) : lines;
  const characters = [...graphemes].length;
  const words = text.value.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
  one("[data-character-count] span").textContent = characters.toLocaleString();
  one("[data-word-count] span").textContent = words.toLocaleString();
  one("[data-word-count]").hidden = (lines.match(UNSPACED)?.length ?? 0) > words;
  one("#count").hidden = false;
}

function showUnsaved(words) {
  one("#unsaved").value = words;
  one("[data-unsaved]").hidden = !words.trim();
}

function startSaving() {
  const saver = autosave({
    status: one("[data-autosave]"),
    url: text.dataset.url,
    key: form.dataset.answer,
    version: Number(form.elements.version.value),
    read: () => ({ text: text.value }),
    write: (state) => {
      text.value = state.text;
      count();
    },
    onConflict: ({ theirs }) => {
      one("#theirs").value = theirs.text;
      one("section[data-conflict]").hidden = false;
    },
  });
  // Nothing writes to the field or moves the focus while it is typed in, which would break an IME.
  let counting;
  text.addEventListener("input", () => {
    saver.changed();
    clearTimeout(counting);
    counting = setTimeout(count, 200);
  });
  one("section[data-conflict]").addEventListener("click", ({ target, currentTarget }) => {
    const { keep } = target.dataset;
    if (!keep) return;
    const [mine, theirs] = [text.value, one("#theirs").value];
    showUnsaved({ mine: theirs, theirs: mine, both: "" }[keep]);
    saver.resolve({ text: { mine, theirs, both: `${theirs}\n\n${mine}` }[keep] });
    currentTarget.hidden = true;
    text.focus();
  });
  count();
  return saver;
}

// Text that was typed offline and came too late is still the student's, to copy or to send on.
function showLeftovers() {
  const shown = one(".viewer-text")?.textContent;
  const copies = unsavedCopies(form.dataset.answer).filter((copy) => copy.state.text !== shown || copy.forget());
  const texts = new Set([one("#unsaved").value, ...copies.map((copy) => copy.state.text)]);
  showUnsaved([...texts].filter(Boolean).join("\n\n"));
  one("[data-forget]").addEventListener("click", () => copies.forEach((copy) => copy.forget()));
}

// The form goes only once its text is saved and the sign-in is seen to hold.
async function send(button) {
  const alert = one("[data-alert]") ?? {};
  const ready = (await (saver?.flush() ?? true)) && (await renewToken().catch(() => false));
  if (!ready && alert.dataset) {
    alert.textContent = one("[data-autosave][data-trouble] [data-words]")?.textContent ?? alert.dataset.failed;
    if (files && !button) files.value = "";
    return;
  }
  if (saver) form.elements.version.value = saver.version;
  alert.textContent = files?.files.length ? files.dataset.sending : "";
  // A form cannot be submitted while its own submit event is still being handled.
  await new Promise((resolve) => setTimeout(resolve));
  sending = true;
  // Typing can go on while a file is sent, and this copy of the text would arrive stale.
  if (files?.files.length) text?.removeAttribute("name");
  form.requestSubmit(button);
  text?.setAttribute("name", "text");
}

const saver = text && startSaving();
if (form) {
  if (!text) showLeftovers();
  one("[data-forget]").addEventListener("click", () => showUnsaved(""));
  one("[data-without-script]")?.toggleAttribute("hidden", true);
  form.addEventListener("submit", (event) => {
    if (sending) return (sending = false);
    event.preventDefault();
    send(event.submitter);
  });
  for (const link of document.querySelectorAll(".sitting-tasks a")) {
    link.addEventListener("click", async (event) => {
      if (!saver || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      await saver.flush();
      location.assign(link.href);
    });
  }
}

files?.addEventListener("change", () => {
  const size = [...files.files].reduce((sum, file) => sum + file.size, 0);
  if (size > Number(files.dataset.largest)) {
    files.value = "";
    one("[data-alert]").textContent = files.dataset.tooLarge;
  } else if (files.files.length) send(null);
});

if (clock) {
  runClock(clock, {
    onZero: () => saver?.flush(),
    onTime: () => {
      if (text) text.readOnly = false;
      saver?.flush();
    },
    onOver: async () => {
      if (text) text.readOnly = true;
      // Leaving would cut off a file on its way, or hide text that could not be saved.
      if (files?.files.length || !(await (saver?.flush() ?? true))) return false;
      location.replace(location.pathname);
      return true;
    },
  });
}
