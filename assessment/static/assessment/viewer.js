// Zooming, rotating and playing a script. Zoom and speed carry over to the next script in this tab.
import { tabMemory } from "../evenmark/tab-memory.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];
const recalled = (name) => Number(tabMemory?.getItem(`evenmark.viewer.${name}`)) || 1;
const remember = (name, value) => tabMemory?.setItem(`evenmark.viewer.${name}`, value);
const playerBeside = (control) => control.closest(".viewer-file").querySelector(":scope > :is(audio, video)");

function zoomTo(viewer, zoom) {
  viewer.style.setProperty("--zoom", zoom);
  const figure = viewer.querySelector("[data-zoom='0']");
  if (figure) figure.textContent = `${zoom * 100}%`;
}

function rotate(page) {
  const address = new URL(page.src);
  address.searchParams.set("turns", (Number(address.searchParams.get("turns")) + 1) % 4);
  const [width, height] = ["width", "height"].map((side) => page.getAttribute(side));
  Object.assign(page, { src: address, width: height, height: width });
}

document.addEventListener("click", ({ target }) => {
  const viewer = target.closest("[data-viewer]");
  if (!viewer) return;
  if (target.dataset.zoom) {
    const step = Number(target.dataset.zoom);
    const now = Number(viewer.style.getPropertyValue("--zoom")) || 1;
    const zoom = step ? (ZOOMS[ZOOMS.indexOf(now) + step] ?? now) : 1;
    zoomTo(viewer, zoom);
    remember("zoom", zoom);
  } else if ("rotate" in target.dataset) {
    target.closest(".viewer-file").querySelectorAll(".viewer-pages img").forEach(rotate);
  } else if (target.dataset.skip) {
    playerBeside(target).currentTime += Number(target.dataset.skip);
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-viewer] [data-speed]")) return;
  playerBeside(target).playbackRate = Number(target.value);
  remember("speed", target.value);
});

for (const viewer of document.querySelectorAll("[data-viewer]")) zoomTo(viewer, recalled("zoom"));
for (const speed of document.querySelectorAll("[data-viewer] [data-speed]")) {
  const player = playerBeside(speed);
  speed.value = player.defaultPlaybackRate = player.playbackRate = recalled("speed");
  const explain = () => (player.nextElementSibling.hidden = !player.error);
  player.addEventListener("error", explain);
  explain();
}
