// Help while writing. It asks the server when the typing pauses, and never touches the form's boxes.
const PAUSE = 600;
const editor = document.getElementById("editor");
const everywhere = document.getElementById("everywhere");
const spoken = document.getElementById("spoken");
const shown = new Map();
let timer, request, composing = false, edited = true;

function afterEdit() {
  edited = true;
  askSoon();
}

function askSoon() {
  clearTimeout(timer);
  request?.abort();
  if (!composing) timer = setTimeout(ask, PAUSE);
}

async function ask() {
  const { signal } = (request = new AbortController());
  const body = new FormData(editor);
  body.append("help", everywhere.checked ? "everywhere" : "here");
  try {
    const response = await fetch(location.href, { method: "POST", body, signal, redirect: "error" });
    const { offers, spoken: summary, ...parts } = await response.json();
    // After a click on an offer, the others stay where the pointer left them.
    if (edited) Object.assign(parts, { offers, spoken: summary });
    edited = false;
    Object.entries(parts).forEach(([id, html]) => show(id, html));
  } catch {
    if (signal.aborted) return;
    for (const id of [...shown.keys()]) show(id, "");
    const alike = document.getElementById("alike");
    alike.textContent = alike.dataset.failed;
    shown.delete("alike");
  }
}

// What has not changed is left alone, so that it keeps the focus and is not read out again.
function show(id, html) {
  const place = document.getElementById(id);
  if (!place || shown.get(id) === html) return;
  shown.set(id, html);
  const controls = () => [...place.querySelectorAll("a, button, summary")];
  const focused = controls().indexOf(document.activeElement);
  const wasOpen = place.querySelector("details")?.open;
  place.innerHTML = html;
  if (wasOpen) place.querySelector("details")?.setAttribute("open", "");
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
}

editor.addEventListener("input", ({ target }) => {
  if (target.matches("textarea, select, [name$=percent]")) afterEdit();
});
everywhere.addEventListener("change", afterEdit);
for (const name of ["compositionstart", "compositionend"]) {
  editor.addEventListener(name, () => {
    composing = name === "compositionstart";
    afterEdit();
  });
}

document.getElementById("offers")?.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-choice]");
  if (!button || button.ariaDisabled) return;
  button.ariaDisabled = "true";
  shown.delete("offers");
  editor.dispatchEvent(new CustomEvent("offered", { detail: button.dataset.choice }));
  show("spoken", "");
  spoken.textContent = button.dataset.added;
  askSoon();
});

if (editor.elements.stem.value.trim()) ask();
