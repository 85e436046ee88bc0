"use strict";

const byId = (id) => document.getElementById(id);
const rows = [...byId("tests").children];
const names = rows.map((row) => row.querySelector("span").textContent);
const viewer = byId("viewer");

// `centre` is the image point in the middle of each pane; a `zoom` of null fits the image.
const state = { row: null, figures: [], view: "side", zoom: null, centre: null };

const panesOfView = {
  side: [["expected"], ["actual"], ["difference"]],
  slider: [["expected", "actual"]],
  flicker: [["expected", "actual"]],
  difference: [["difference"]],
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function placement() {
  const images = [...viewer.querySelectorAll("img")];
  const width = Math.max(1, ...images.map((image) => image.naturalWidth));
  const height = Math.max(1, ...images.map((image) => image.naturalHeight));
  const pane = viewer.firstElementChild;
  const fit = Math.min(pane.clientWidth / width, pane.clientHeight / height);
  const zoom = state.zoom ?? (fit > 1 ? Math.floor(fit) : fit);
  const [x, y] = state.centre ?? [width / 2, height / 2];
  return { zoom, x, y, left: Math.round(pane.clientWidth / 2 - x * zoom), top: Math.round(pane.clientHeight / 2 - y * zoom) };
}

function layOut() {
  if (!viewer.firstElementChild) return;
  const { zoom, left, top } = placement();
  for (const image of viewer.querySelectorAll("img")) {
    Object.assign(image.style, { left: `${left}px`, top: `${top}px`, width: `${image.naturalWidth * zoom}px` });
  }
  viewer.classList.toggle("magnified", zoom >= 1);
  viewer.style.setProperty("--wipe", `${byId("wipe").value}%`);
  byId("zoom-fit").textContent = `${Math.round(zoom * 100)}%`;
}

function showView(view) {
  state.view = view;
  for (const button of byId("views").children) button.setAttribute("aria-pressed", button.dataset.view === view);
  byId("wipe").hidden = view !== "slider";
  const figure = state.figures[byId("golden").selectedIndex];
  const source = (role) => figure?.querySelector(`.${role}`)?.getAttribute("src");
  const layer = (role) =>
    element("div", { className: "layer" }, element("img", { src: source(role), alt: role, onload: layOut }), element("span", {}, role));
  let panes = panesOfView[view].map((roles) => roles.filter(source)).filter((roles) => roles.length > 0);
  if (panes.length === 0 && figure) panes = [["actual"]];
  viewer.className = view;
  viewer.replaceChildren(...panes.map((roles) => element("div", { className: "pane" }, ...roles.map(layer))));
  layOut();
}

function select(row) {
  if (!row) return;
  state.row?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  row.scrollIntoView({ block: "nearest" });
  const details = [...(row.querySelector("template")?.content.children ?? [])];
  const lines = details.filter((item) => item.tagName !== "FIGURE").map((item) => item.cloneNode(true));
  Object.assign(state, { row, figures: details.filter((item) => item.tagName === "FIGURE"), zoom: null, centre: null });
  byId("name").textContent = row.querySelector("span").textContent;
  byId("explanation").replaceChildren(...(lines.length > 0 ? lines : [element("p", {}, row.dataset.status)]));
  byId("golden").replaceChildren(...state.figures.map((figure) => element("option", {}, figure.dataset.golden)));
  byId("golden").hidden = state.figures.length < 2;
  byId("tools").hidden = state.figures.length === 0;
  byId("readout").textContent = "";
  showView(state.view);
}

function step(by) {
  const shown = rows.filter((row) => !row.hidden);
  select(shown[shown.indexOf(state.row) + by]);
}

function applyFilters() {
  const text = byId("filter").value.toLowerCase();
  const status = byId("status").value;
  rows.forEach((row, i) => {
    row.hidden = !names[i].toLowerCase().includes(text) || (status !== "" && row.dataset.status !== status);
  });
  if (state.row?.hidden) select(rows.find((row) => !row.hidden));
}

// The image point under `pointer`, or else the middle one, stays where it is.
function zoomBy(factor, pointer) {
  if (!viewer.firstElementChild) return;
  const { zoom, x, y } = placement();
  const [keptX, keptY] = pointer ?? [x, y];
  state.zoom = Math.min(64, Math.max(1 / 64, 2 ** Math.round(Math.log2(zoom * factor))));
  state.centre = [keptX + ((x - keptX) * zoom) / state.zoom, keptY + ((y - keptY) * zoom) / state.zoom];
  layOut();
}

function zoomToFit() {
  Object.assign(state, { zoom: null, centre: null });
  layOut();
}

function pan(right, down) {
  if (!viewer.firstElementChild) return;
  const { zoom, x, y } = placement();
  state.centre = [x + right / zoom, y + down / zoom];
  layOut();
}

function wipeBy(percent) {
  byId("wipe").valueAsNumber += percent;
  layOut();
}

function imagePoint(event) {
  const pane = event.target.closest(".pane");
  if (!pane) return null;
  const box = pane.getBoundingClientRect();
  const { zoom, left, top } = placement();
  return [(event.clientX - box.left - pane.clientLeft - left) / zoom, (event.clientY - box.top - pane.clientTop - top) / zoom];
}

async function copy(code) {
  if (!code) return;
  getSelection().selectAllChildren(code);
  await navigator.clipboard?.writeText(code.textContent).then(() => code.classList.add("copied"), () => {});
}

const actionOfKey = {
  j: () => step(1),
  k: () => step(-1),
  ArrowDown: (event) => (event.shiftKey ? pan(0, 60) : step(1)),
  ArrowUp: (event) => (event.shiftKey ? pan(0, -60) : step(-1)),
  ArrowRight: (event) => (event.shiftKey ? pan(60, 0) : wipeBy(5)),
  ArrowLeft: (event) => (event.shiftKey ? pan(-60, 0) : wipeBy(-5)),
  1: () => showView("side"),
  2: () => showView("slider"),
  3: () => showView("flicker"),
  4: () => showView("difference"),
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(0.5),
  0: zoomToFit,
  c: () => copy(byId("explanation").querySelector("code")),
  "/": () => byId("filter").focus(),
};

document.addEventListener("keydown", (event) => {
  if (event.target === byId("filter")) {
    if (event.key === "Escape" || event.key === "Enter") byId("tests").focus();
  } else if (event.target.tagName !== "SELECT" && !event.ctrlKey && !event.metaKey && !event.altKey && event.key in actionOfKey) {
    event.preventDefault();
    actionOfKey[event.key](event);
  }
});

document.addEventListener("click", (event) => {
  select(event.target.closest("#tests li"));
  copy(event.target.closest("code"));
  if (event.target.dataset.view) showView(event.target.dataset.view);
});

viewer.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoomBy(event.deltaY < 0 ? 2 : 0.5, imagePoint(event));
});

viewer.addEventListener("pointermove", (event) => {
  const point = imagePoint(event);
  if (!point) return;
  byId("readout").textContent = `pixel (${point.map(Math.floor).join(", ")})`;
  if (event.buttons !== 1) return;
  if (state.view === "slider" && !event.shiftKey) {
    const box = viewer.getBoundingClientRect();
    wipeBy((100 * (event.clientX - box.left)) / box.width - byId("wipe").valueAsNumber);
  } else {
    pan(-event.movementX, -event.movementY);
  }
});

for (const status of new Set(rows.map((row) => row.dataset.status))) byId("status").append(element("option", {}, status));
byId("filter").oninput = byId("status").onchange = applyFilters;
byId("golden").onchange = () => showView(state.view);
byId("wipe").oninput = window.onresize = layOut;
byId("zoom-in").onclick = () => zoomBy(2);
byId("zoom-out").onclick = () => zoomBy(0.5);
byId("zoom-fit").onclick = zoomToFit;
select(rows[0]);
