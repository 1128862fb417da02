// The rubric editor's buttons, and saving without leaving the page until it has worked.

import { renewToken } from "./autosave.js";
import { list, newCriterion, newLevel, pointsOf, readCriterion, readGrid, refresh, showGrid } from "./rubric-grid.js";

const byId = (id) => document.getElementById(id);
const [form, faults, imported, file] = ["rubric-editor", "faults", "imported", "rubric-file"].map(byId);
const button = (name) => form.querySelector(`[data-do=${name}]`);
const MOST_STEPS = 12;
const undone = [];
let busy = false;

showGrid();
let saved = JSON.stringify(readGrid());

// Undo puts back only what was taken away, so that nothing typed since is lost.
function offerUndo(restore) {
  undone.push(restore);
  button("undo").hidden = false;
}

function remove(part, focusNext) {
  const [parent, at] = [part.parentElement, [...part.parentElement.children].indexOf(part)];
  offerUndo(() => {
    parent.insertBefore(part, parent.children[at] ?? null);
    part.querySelector("input").focus();
  });
  part.remove();
  focusNext.focus();
}

function add(parent, part) {
  parent.append(part);
  part.querySelector("input").focus();
}

const actions = {
  addCriterion() {
    const above = list.lastElementChild ? readCriterion(list.lastElementChild) : { levels: [{ points: 1 }, { points: 0 }] };
    const levels = above.levels.map(({ points, name }) => ({ points, name }));
    add(list, newCriterion({ ...above, id: "", name: "", description: "", weight: 1, levels }));
  },
  addLevel(criterion) {
    const points = pointsOf(readCriterion(criterion));
    const [lowest, highest] = [Math.min(...points), Math.max(...points)];
    const level = newLevel({ points: !points.length ? "" : lowest >= 1 ? lowest - 1 : highest + 1 });
    add(criterion.querySelector(".levels"), level);
    if (lowest < 1) level.parentElement.prepend(level);
    level.querySelector("input").select();
    level.querySelector("input").focus();
  },
  removeCriterion: (criterion) => remove(criterion, button("addCriterion")),
  removeLevel: (criterion, pressed) => remove(pressed.closest(".level"), criterion.querySelector("[data-do=addLevel]")),
  // The neighbour is the one that moves, so the pressed button keeps the focus.
  up: (criterion) => criterion.previousElementSibling && criterion.after(criterion.previousElementSibling),
  down: (criterion) => criterion.nextElementSibling && criterion.before(criterion.nextElementSibling),
  undo(_, pressed) {
    undone.pop()();
    pressed.hidden = !undone.length;
  },
  chooseFile: () => file.click(),
  saveCopy: () => save(form.dataset.copyUrl),
};

// Between levels and a range, start from the marks that the other allowed.
function carryScale(criterion) {
  const row = readCriterion(criterion);
  const [points, steps] = [pointsOf(row), row.maximum - row.minimum];
  if (row.ranged && points.length) {
    criterion.querySelector("[data-field=minimum]").value = Math.min(0, ...points);
    criterion.querySelector("[data-field=maximum]").value = Math.max(...points);
  } else if (!row.ranged && !row.levels.length && Number.isInteger(steps) && steps <= MOST_STEPS) {
    for (let step = 0; step <= steps; step++) criterion.querySelector(".levels").append(newLevel({ points: row.maximum - step }));
  }
}

function fill(notice, lines) {
  const items = lines.map((line) => Object.assign(document.createElement("li"), { textContent: line }));
  notice.querySelector("ul").replaceChildren(...items);
  notice.hidden = false;
}

function showFaults({ faults: found = [], stale = false }) {
  [...list.children].forEach((criterion, at) => criterion.classList.toggle("faulty", found.some(([row]) => row === at)));
  fill(faults, found.map(([, text]) => text));
  faults.hidden = !found.length;
  byId("stale").hidden = !stale;
  faults.focus();
}

async function post(url, name, value) {
  const send = () => {
    const body = new FormData(form);
    body.set(name, value);
    return fetch(url, { method: "POST", body, redirect: "manual" });
  };
  const failure = (text) => ({ faults: [[null, text]] });
  try {
    let response = await send();
    if (response.status === 403 && (await renewToken())) response = await send();
    if (response.type === "opaqueredirect" || [403, 404].includes(response.status)) return failure(form.dataset.signedOut);
    return await response.json();
  } catch {
    return failure(form.dataset.offline);
  }
}

async function save(url) {
  if (busy) return;
  busy = true;
  const grid = readGrid();
  const answer = await post(url, "grid", JSON.stringify({ ...grid, version: form.dataset.version }));
  if (answer.next) {
    saved = JSON.stringify(grid);
    location.assign(answer.next);
  } else {
    busy = false;
    showFaults(answer);
  }
}

async function importFile() {
  const answer = await post(location.href, "file", file.files[0]);
  file.value = "";
  showFaults(answer);
  if (!answer.grids) return;
  const [name, criteria, choice] = [readGrid().name, [...list.children], imported.querySelector("select")];
  offerUndo(() => {
    byId("rubric-name").value = name;
    list.replaceChildren(...criteria);
    imported.hidden = true;
  });
  choice.replaceChildren(...answer.grids.map((grid) => new Option(grid.name)));
  choice.parentElement.hidden = answer.grids.length < 2;
  choice.onchange = () => {
    showGrid(answer.grids[choice.selectedIndex]);
    fill(imported, answer.grids[choice.selectedIndex].notes);
  };
  choice.onchange();
  imported.focus();
}

document.addEventListener("click", (event) => {
  const pressed = event.target.closest("[data-do]");
  if (!pressed) return;
  actions[pressed.dataset.do](pressed.closest(".criterion"), pressed);
  refresh();
});
file.addEventListener("change", importFile);
form.addEventListener("input", ({ target }) => {
  if (target.dataset.field === "ranged") carryScale(target.closest(".criterion"));
  refresh();
});
// Enter in a box of the grid would save and leave, half way through a row.
list.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  const boxes = [...list.querySelectorAll("[data-field]")].filter((box) => box.offsetParent);
  boxes[boxes.indexOf(event.target) + 1]?.focus();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(location.href);
});
addEventListener("beforeunload", (event) => {
  if (JSON.stringify(readGrid()) !== saved) event.preventDefault();
});
