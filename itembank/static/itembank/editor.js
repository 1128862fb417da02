// The item editor's buttons, which write into the box where the cursor last was.
const editor = document.getElementById("editor");
const picker = document.getElementById("image");
let box = document.getElementById("id_stem");

editor.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-rich]")) box = target;
});

// In a pattern, | stands for the selected text, and ^ for where to type next if there is any.
function insert(pattern) {
  const { selectionStart: start, selectionEnd: end } = box;
  const selected = box.value.slice(start, end);
  const [before, after] = pattern.split("|");
  box.setRangeText(before + selected + after.replace("^", ""), start, end);
  const cursor = start + before.length + (selected ? selected.length + Math.max(after.indexOf("^"), 0) : 0);
  box.focus();
  box.setSelectionRange(cursor, cursor);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const button of editor.querySelectorAll("[data-wrap]")) {
  button.addEventListener("click", () => insert(button.dataset.wrap));
}

document.getElementById("choose-image").addEventListener("click", () => picker.click());
picker.addEventListener("change", async () => {
  const body = new FormData();
  body.append("csrfmiddlewaretoken", editor.elements.csrfmiddlewaretoken.value);
  body.append("image", picker.files[0]);
  picker.value = "";
  const { link, fault } = await (await fetch(editor.dataset.images, { method: "POST", body })).json();
  document.getElementById("image-fault").textContent = fault ?? "";
  if (link) insert(`<img src="${link}" alt="|">`);
});

// Returns the new row's box for the answer.
function addChoice() {
  const total = editor.elements["choice-TOTAL_FORMS"];
  const row = document.getElementById("blank-choice").innerHTML.replaceAll("__prefix__", total.value++);
  const choices = document.getElementById("choices");
  choices.insertAdjacentHTML("beforeend", row);
  return choices.lastElementChild.querySelector("textarea");
}

document.getElementById("add-choice")?.addEventListener("click", () => addChoice().focus());

// An offered choice goes into a row that has nothing in it, least of all a credit.
editor.addEventListener("offered", ({ detail: text }) => {
  const isBlank = (row) => [...row.querySelectorAll("textarea, input")].every((each) => !each.value.trim());
  const blank = [...editor.querySelectorAll(".choice-row")].find(isBlank);
  (blank?.querySelector("textarea") ?? addChoice()).value = text;
  editor.dispatchEvent(new Event("input"));
});

// A page that has come back with faults holds typing that is not saved either.
let isUnsaved = "unsaved" in editor.dataset;
editor.addEventListener("input", () => (isUnsaved = true));
editor.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
