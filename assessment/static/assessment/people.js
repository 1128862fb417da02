// Copying invitation links, and ticking a whole page of people. The pages work without either.

// Browsers give the clipboard only to secure pages. Elsewhere each person's page shows their link.
for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = document.getElementById("copied").textContent = button.dataset.copied;
  });
  button.addEventListener("blur", () => {
    button.textContent = label;
    document.getElementById("copied").textContent = "";
  });
}

document.getElementById("link")?.addEventListener("focus", (event) => event.target.select());

const wholePage = document.querySelector("[data-tick-page]");
if (wholePage) {
  const ticks = [...wholePage.form.querySelectorAll('[name="ids"]')];
  wholePage.hidden = false;
  wholePage.form.addEventListener("change", (event) => {
    if (event.target === wholePage) for (const tick of ticks) tick.checked = wholePage.checked;
    wholePage.checked = ticks.every((tick) => tick.checked);
    wholePage.indeterminate = !wholePage.checked && ticks.some((tick) => tick.checked);
  });
}
