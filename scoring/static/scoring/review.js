// The box in the queue's heading ticks every case on the page.
const all = document.querySelector("[data-tick-all]");
if (all) {
  const boxes = [...all.form.querySelectorAll('[name="ticked"]')];
  const follow = () => {
    all.checked = boxes.every((box) => box.checked);
    all.indeterminate = !all.checked && boxes.some((box) => box.checked);
  };
  all.form.addEventListener("change", ({ target }) => {
    if (target === all) for (const box of boxes) box.checked = all.checked;
    follow();
  });
  all.hidden = false;
  follow();
}
