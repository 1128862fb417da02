// The rubric editor's grid: between its boxes and the plain rows that the server takes.

const form = document.getElementById("rubric-editor");
export const list = document.getElementById("criteria");

const number = (text) => (text.trim() ? Number(text.normalize("NFKC").replace(",", ".")) : NaN);
const shown = (value) => (Number.isFinite(value) ? String(Number(value.toFixed(4))) : "–");
const valueKey = (box) => (box.type === "checkbox" ? "checked" : "value");
const boxes = (part) => [...part.querySelectorAll("[data-field]")];
const valuesOf = (part) => Object.fromEntries(boxes(part).map((box) => [box.dataset.field, box[valueKey(box)]]));

function fromTemplate(id, values) {
  const part = document.getElementById(id).content.firstElementChild.cloneNode(true);
  for (const box of boxes(part)) box[valueKey(box)] = values[box.dataset.field] ?? "";
  return part;
}

export const newLevel = (level) => fromTemplate("level", level);

export function newCriterion(row) {
  const criterion = fromTemplate("criterion", row);
  criterion.dataset.id = row.id ?? "";
  criterion.querySelector(".levels").append(...row.levels.map(newLevel));
  return criterion;
}

export const readCriterion = (criterion) => ({
  id: criterion.dataset.id,
  ...valuesOf(criterion.querySelector(".about")),
  levels: [...criterion.querySelectorAll(".level")].map(valuesOf),
});

export const pointsOf = (row) => row.levels.map((level) => number(level.points)).filter(Number.isFinite);

// A range that had no levels may gain bands under its marks, since they only describe it.
const stored = JSON.parse(document.getElementById("grid").textContent);
const bareRanges = new Set(stored.rows.filter((row) => !row.levels.length).map((row) => String(row.id)));

function lock(control) {
  const { fixedCriteria, fixedPoints, fixedWeights } = form.dataset;
  const isBare = bareRanges.has(control.closest(".criterion")?.dataset.id);
  const fixed = { criteria: fixedCriteria, points: fixedPoints, weights: fixedWeights, levels: isBare ? undefined : fixedPoints };
  const how = { button: "hidden", checkbox: "disabled", text: "readOnly" }[control.type];
  control[how] = fixed[control.dataset.lock] !== undefined;
}

// Bring the totals, the labels and what is locked up to date.
export function refresh() {
  let total = 0;
  [...list.children].forEach((criterion, at) => {
    const row = readCriterion(criterion);
    const worth = number(row.weight) * (row.ranged ? number(row.maximum) : Math.max(...pointsOf(row)));
    total += worth;
    criterion.querySelector("[data-worth]").textContent = shown(worth);
    criterion.classList.toggle("ranged", row.ranged);
    criterion.ariaLabel = `${criterion.dataset.label} ${at + 1} ${row.name}`.trim();
    criterion.querySelectorAll(".level").forEach((level, place) => {
      level.ariaLabel = `${level.dataset.label} ${place + 1}`;
    });
  });
  form.querySelectorAll("[data-lock]").forEach(lock);
  const output = document.getElementById("total");
  if (output.textContent !== shown(total)) output.textContent = shown(total);
}

export const readGrid = () => ({
  name: document.getElementById("rubric-name").value,
  rows: [...list.children].map(readCriterion),
});

export function showGrid(grid = stored) {
  document.getElementById("rubric-name").value = grid.name;
  list.replaceChildren(...grid.rows.map(newCriterion));
  refresh();
}
