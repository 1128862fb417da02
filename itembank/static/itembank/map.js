// Draws a bank's map on a canvas. A point is [item, x, y, region, category], with x and y from 0 to 1.
const { points, regions, names, itemUrl } = JSON.parse(document.getElementById("chart").textContent);
const canvas = document.getElementById("map");
const caption = document.getElementById("pointed");
const pen = canvas.getContext("2d");
const MARGIN = 28, REACH = 14, MOST_ZOOM = 60, FINE_ZOOM = 2;
const view = { zoom: 1, x: 0.5, y: 0.5 };
let pointed = null, lit = null, drag = null, captionTimer = 0;

const addressOf = (point) => itemUrl.replace(/0\/$/, `${point[0]}/`);
const spans = () => [canvas.clientWidth, canvas.clientHeight].map((size) => (size - 2 * MARGIN) * view.zoom);
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const members = Map.groupBy(points, (point) => point[3]);
const labelsBy = (column, nameOf) =>
  [...Map.groupBy(points.filter((point) => point[3] >= 0), (point) => point[column])]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([key, own]) => ({ name: nameOf(key), point: middleOf(own) }));
const broadLabels = labelsBy(3, (region) => regions[region].name);
const fineLabels = labelsBy(4, (category) => names[category]);

// A region may lie in two patches, so its name goes on one of its own points.
function middleOf(own) {
  const x = median(own.map((point) => point[1])), y = median(own.map((point) => point[2]));
  const distance = (point) => Math.hypot(point[1] - x, point[2] - y);
  return own.reduce((best, point) => (distance(point) < distance(best) ? point : best));
}

function projection() {
  const [width, height] = spans();
  const left = canvas.clientWidth / 2, top = canvas.clientHeight / 2;
  return (point) => [left + (point[1] - view.x) * width, top + (point[2] - view.y) * height];
}

function draw() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const place = projection(), style = getComputedStyle(document.querySelector(".evenmark"));
  const radius = Math.min(6, Math.max(1.3, (canvas.clientWidth / 9) * Math.sqrt(view.zoom / points.length)));
  for (const [region, own] of members) {
    pen.fillStyle = regions[region]?.colour ?? "grey";
    pen.globalAlpha = lit === null || lit === region ? 0.8 : 0.1;
    for (const point of own) {
      pen.beginPath();
      pen.arc(...place(point), radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
  pen.globalAlpha = 1;
  drawLabels(place, style);
  if (pointed) {
    Object.assign(pen, { strokeStyle: style.color, lineWidth: 2 }).beginPath();
    pen.arc(...place(pointed), radius + 4, 0, 2 * Math.PI);
    pen.stroke();
  }
}

// The largest regions are named first, and a name that would cover another is left out.
function drawLabels(place, style) {
  const taken = [];
  Object.assign(pen, { font: `600 13px ${style.fontFamily}`, textAlign: "center", lineJoin: "round" });
  Object.assign(pen, { lineWidth: 4, strokeStyle: style.backgroundColor, fillStyle: style.color });
  for (const { name, point } of view.zoom < FINE_ZOOM ? broadLabels : fineLabels) {
    const half = pen.measureText(name).width / 2 + 4;
    let [x, y] = place(point);
    if (x < 0 || x > canvas.clientWidth || (lit !== null && lit !== point[3])) continue;
    x = Math.max(half, Math.min(canvas.clientWidth - half, x));
    if (taken.some((other) => Math.abs(other.y - y) < 18 && Math.abs(other.x - x) < other.half + half)) continue;
    taken.push({ x, y, half });
    pen.strokeText(name, x, y - 14);
    pen.fillText(name, x, y - 14);
  }
}

function nearest({ offsetX, offsetY }) {
  const place = projection();
  let best = null, least = REACH;
  for (const point of points) {
    const [x, y] = place(point), distance = Math.hypot(x - offsetX, y - offsetY);
    if (distance < least) [best, least] = [point, distance];
  }
  return best;
}

function pointAt(point) {
  if (!point || point === pointed) return;
  pointed = point;
  draw();
  clearTimeout(captionTimer);
  captionTimer = setTimeout(async () => {
    const answer = await fetch(`${addressOf(point)}brief/`, { redirect: "error" });
    const brief = await answer.text();
    if (answer.ok && point === pointed) caption.innerHTML = brief;
  }, 60);
}

function pan(across, down) {
  const [width, height] = spans(), inside = (value) => Math.max(0, Math.min(1, value));
  Object.assign(view, { x: inside(view.x - across / width), y: inside(view.y - down / height) });
  draw();
}

canvas.addEventListener("pointerdown", (event) => {
  drag = { x: event.clientX, y: event.clientY, travelled: 0 };
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointermove", (event) => {
  if (!drag) {
    const point = nearest(event);
    canvas.style.cursor = point ? "pointer" : "";
    return pointAt(point);
  }
  const across = event.clientX - drag.x, down = event.clientY - drag.y;
  drag = { x: event.clientX, y: event.clientY, travelled: drag.travelled + Math.hypot(across, down) };
  pan(across, down);
});
// A finger cannot hover, so its first tap reads the item and its second opens it.
canvas.addEventListener("pointerup", (event) => {
  const point = drag?.travelled < 5 ? nearest(event) : null;
  drag = null;
  if (point && point === pointed) location.assign(addressOf(point));
  else pointAt(point);
});
canvas.addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (event.key === "Enter" && pointed) location.assign(addressOf(pointed));
  if (!step) return;
  event.preventDefault();
  const inOrder = [...members.values()].flat();
  pointAt(inOrder.at((inOrder.indexOf(pointed) + step) % inOrder.length));
});
for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => {
    // The middle of the square may be empty, so the first step goes to where the items are.
    if (view.zoom === 1 && points.length) [, view.x, view.y] = middleOf(points);
    view.zoom = Math.max(1, Math.min(MOST_ZOOM, view.zoom * button.dataset.zoom));
    if (view.zoom === 1) Object.assign(view, { x: 0.5, y: 0.5 });
    draw();
  });
}
for (const link of document.querySelectorAll("[data-region]")) {
  link.addEventListener("pointerenter", () => { lit = Number(link.dataset.region); draw(); });
  link.addEventListener("pointerleave", () => { lit = null; draw(); });
}
new ResizeObserver(draw).observe(canvas);
