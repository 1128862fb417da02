// The time left, by the server's clock. It is asked again now and then, so an extension shows.
const SOON = 300;
const ASK_EVERY = 120000;
const ASK_AGAIN = 3000;

const twoDigits = (number) => String(number).padStart(2, "0");

function worded(seconds) {
  const [days, hours] = [Math.floor(seconds / 86400), Math.floor(seconds / 3600)];
  const language = document.documentElement.lang || undefined;
  if (days > 1) return days.toLocaleString(language, { style: "unit", unit: "day", unitDisplay: "long" });
  return `${hours}:${twoDigits(Math.floor(seconds / 60) % 60)}:${twoDigits(seconds % 60)}`;
}

// `onZero` is called when the count ends, and `onOver` once the server agrees, until it returns true.
// `onTime` is called whenever the server says that there is still time.
export function runClock(clock, { onZero, onOver, onTime }) {
  let end = Date.now() + clock.dataset.seconds * 1000;
  let [asked, atZero, over] = [Date.now(), false, false];
  const opened = "opened" in clock.dataset;

  async function ask() {
    asked = Date.now();
    const answer = await fetch(clock.dataset.clock, { redirect: "manual" }).then((response) => response.json());
    end = answer.seconds === null ? Infinity : Date.now() + answer.seconds * 1000;
    if (answer.opened !== opened || end <= Date.now()) over ||= await onOver();
    else onTime();
  }

  function tick() {
    const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    clock.hidden = left === Infinity;
    if (!clock.hidden) clock.querySelector("[role=timer]").textContent = worded(left);
    if (opened && left <= SOON && !("soon" in clock.dataset)) {
      clock.querySelector("[role=status]").textContent = left > SOON - 5 ? clock.dataset.warning : "";
    }
    clock.toggleAttribute("data-soon", opened && left <= SOON);
    // This device's clock may have been changed, so it never ends the exam by itself.
    const due = Math.abs(Date.now() - asked) > (left ? ASK_EVERY : ASK_AGAIN) || (!left && !atZero);
    if (!left && !atZero) onZero();
    atZero = !left;
    if (due && !over) ask().catch(() => {});
  }

  tick();
  setInterval(tick, 250);
}
