// The two panes, the dialogs, and what the rater prefers.
import { stored } from "../autosave.js";

const screen = document.querySelector("[data-screen]");
const script = screen.querySelector("[data-pane=script]");
const SKIP_SECONDS = 5;
let player = script.querySelector("audio, video");

export function showPane(name) {
  screen.dataset.showing = name;
  for (const button of screen.querySelectorAll("[data-show]")) {
    button.setAttribute("aria-pressed", button.dataset.show === name);
  }
}

export function scrollScript(screens) {
  showPane("script");
  script.scrollBy({ top: screens * script.clientHeight });
}

export function playOrPause() {
  if (player?.paused) player.play().catch(() => {}); // The viewer says why, if it cannot be played.
  else player?.pause();
}

export function seek(direction) {
  if (player) player.currentTime += direction * SKIP_SECONDS;
}

export function say(words) {
  document.querySelector("[data-spoken]").textContent = words;
}

export function warn(words) {
  (document.querySelector("dialog[open] [data-alert]") ?? screen.querySelector("[data-alert]")).textContent = words;
}

// A tick box that is remembered on this device, and turns an attribute of the page on and off.
function preference(name) {
  const box = document.querySelector(`input[data-${name}]`);
  if (!box) return;
  const apply = () => document.body.toggleAttribute(`data-no-${name}`, !box.checked);
  box.checked = stored((s) => s.getItem(`evenmark.marking.${name}`)) !== "false";
  box.addEventListener("change", () => {
    stored((s) => s.setItem(`evenmark.marking.${name}`, box.checked));
    apply();
  });
  apply();
}

export function setUpScreen() {
  showPane(screen.dataset.showing);
  preference("shortcuts");
  preference("descriptors");
  script.addEventListener("play", ({ target }) => (player = target), true);
  document.addEventListener("click", ({ target }) => {
    const { show, opens, closes } = target.closest("button")?.dataset ?? {};
    if (show) showPane(show);
    if (opens) document.getElementById(opens).showModal();
    if (closes !== undefined) target.closest("dialog").close();
  });
}
