import { tabMemory } from "../evenmark/tab-memory.js";

// Conveniences for lists, trees and previews. Every page works without them.
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("[name=item]")) box.checked = target.checked;
  } else if (target.matches("[data-submit-on-change] :is(select, [type=checkbox])")) {
    target.form.submit();
  }
});

// A long tree stays as it was left while its categories are corrected one after another.
const branches = [...document.querySelectorAll("details.branch")];
const memory = `evenmark.unfolded.${location.pathname}`;
const addressOf = (branch) => branch.querySelector("a").getAttribute("href");
const unfolded = JSON.parse(tabMemory?.getItem(memory) ?? "{}");
for (const branch of branches) branch.open = unfolded[addressOf(branch)] ?? branch.open;
if (branches.length) {
  addEventListener("pagehide", () => {
    const states = branches.map((branch) => [addressOf(branch), branch.open]);
    tabMemory?.setItem(memory, JSON.stringify(Object.fromEntries(states)));
  });
}
for (const button of document.querySelectorAll("[data-unfold]")) {
  button.addEventListener("click", () => {
    for (const branch of branches) branch.open = Boolean(button.dataset.unfold);
  });
}
