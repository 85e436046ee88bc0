// The panes that show a figure, with one zoom and one centre for all.

const viewer = byId("viewer");

// `centre` is the image point in the middle of each pane; a `zoom` of null fits the image. `marker` is an index.
const viewing = { figure: null, view: "side", zoom: null, centre: null, marker: null };

const panesOfView = new Map([
  ["side", [["expected"], ["actual"], ["difference"]]],
  ["slider", [["expected", "actual"]]],
  ["flicker", [["expected", "actual"]]],
  ["difference", [["difference"]]],
]);

const hasPanes = () => viewing.figure !== null && viewer.firstElementChild !== null;
const limitedZoom = (zoom) => clamp(zoom, 1 / 64, 128);

function viewTransform() {
  const { width, height } = viewing.figure;
  const pane = viewer.firstElementChild;
  const fit = Math.min(pane.clientWidth / width, pane.clientHeight / height);
  // Whole zooms keep all pixels the same size, but below 2 they would waste much of the pane.
  const zoom = viewing.zoom ?? (fit >= 2 ? Math.floor(fit) : fit);
  const [x, y] = viewing.centre ?? [width / 2, height / 2];
  const [left, top] = [Math.round(pane.clientWidth / 2 - x * zoom), Math.round(pane.clientHeight / 2 - y * zoom)];
  return { zoom, x, y, left, top, overflows: zoom > fit };
}

function layOut() {
  if (!hasPanes()) return;
  const { width, height } = viewing.figure;
  const count = viewer.children.length;
  const fitInRow = Math.min(viewer.clientWidth / count / width, viewer.clientHeight / height);
  const fitInColumn = Math.min(viewer.clientWidth / width, viewer.clientHeight / count / height);
  viewer.classList.toggle("stacked", fitInColumn > fitInRow);

  const { zoom, left, top, overflows } = viewTransform();
  const properties = { zoom, left: `${left}px`, top: `${top}px`, wipe: `${byId("wipe").value}%` };
  for (const [name, value] of Object.entries(properties)) viewer.style.setProperty(`--${name}`, value);
  viewer.classList.toggle("magnified", zoom >= 2 || zoom === 1);
  viewer.classList.toggle("overflows", overflows);
  for (const item of byId("picture").querySelectorAll("[data-marker]")) {
    item.classList.toggle("current", Number(item.dataset.marker) === viewing.marker);
  }
  byId("zoom-fit").textContent = `${Math.round(zoom * 100)}%`;
  readUnderMouse();
  saveAddress();
}

// In image pixels; the style sheet applies the zoom.
function placed(item, [x, y, w, h]) {
  for (const [name, value] of Object.entries({ x, y, w, h })) item.style.setProperty(`--${name}`, value);
  item.classList.add("placed");
  return item;
}

function layerOf({ image, label, path, width, height, isThumbnail }) {
  const content = image
    ? placed(image, [0, 0, width, height])
    : element("p", { className: "absent" }, `This image is missing or damaged: ${path}`);
  content.classList.toggle("thumbnail", Boolean(isThumbnail));
  const title = viewing.figure.sizesDiffer && label !== "difference" ? `${label} ${width}×${height}` : label;
  return element("div", { className: "layer" }, content, element("span", {}, title));
}

function forMarker(index, item) {
  item.dataset.marker = index;
  item.classList.add(viewing.figure.markers[index].wanted ? "unmet" : "region");
  return item;
}

function paneOf(roles) {
  const { pictures, markers } = viewing.figure;
  const marks = markers.map(({ box }, index) => forMarker(index, placed(element("div", { className: "mark" }), box)));
  const handle = viewer.className === "slider" ? [element("div", { className: "handle" })] : [];
  return element("div", { className: "pane" }, ...roles.map((role) => layerOf(pictures[role])), ...marks, ...handle);
}

function showView(view) {
  viewing.view = view;
  if (!viewing.figure) return saveAddress();
  const { pictures, sizesDiffer } = viewing.figure;
  // A lone image has one view, but the choice is kept for the next test.
  const isPair = pictures.expected && pictures.actual;
  const shown = isPair ? view : "side";
  const panes = panesOfView
    .get(shown)
    .map((roles) => roles.filter((role) => pictures[role]))
    .filter((roles) => roles.length > 0);
  for (const button of byId("views").children) button.setAttribute("aria-pressed", button.dataset.view === view);
  byId("views").hidden = !isPair;
  byId("wipe").hidden = shown !== "slider";
  const showsDifference = panes.flat().includes("difference");
  byId("legend").hidden = !pictures.difference;
  byId("legend").style.visibility = showsDifference ? "" : "hidden";
  byId("legend-sizes").hidden = !sizesDiffer;
  viewer.className = shown;
  viewer.replaceChildren(...panes.map(paneOf));
  layOut();
}

function showMarkerButtons({ markers, unlisted }) {
  const buttons = markers.map(({ box: [x, y, width, height], wanted, rule }, index) => {
    const text = wanted ? `expect ${wanted} at (${x}, ${y})` : `${rule} ${width}×${height} at (${x}, ${y})`;
    return forMarker(index, element("button", { onclick: () => goToMarker(index) }, text));
  });
  const rest = unlisted > 0 ? [element("span", {}, `and ${unlisted} smaller`)] : [];
  byId("markers").replaceChildren(...buttons, ...rest);
}

let figureRequests = 0;

// `tag` is a <figure>, or nothing.
async function showFigure(tag, status) {
  const request = ++figureRequests;
  viewing.figure = null;
  byId("picture").hidden = !tag;
  // While loading, the last test's images are hidden, so that nobody mistakes them for this test's.
  byId("picture").ariaBusy = Boolean(tag);
  if (!tag) return;
  const figure = await loadFigure(tag, status);
  if (request !== figureRequests) return;
  viewing.figure = figure;
  // A place that was kept from another image may lie outside this one.
  if (viewing.centre?.[0] > figure.width || viewing.centre?.[1] > figure.height)
    Object.assign(viewing, { zoom: null, centre: null });
  byId("caption").textContent = figure.caption;
  showMarkerButtons(figure);
  showReadout(null);
  showView(viewing.view);
  byId("picture").ariaBusy = false;
}

function centreOn(x, y) {
  viewing.centre = [clamp(x, 0, viewing.figure.width), clamp(y, 0, viewing.figure.height)];
  layOut();
}

// Zooms about the image point `kept`, or about the centre.
function zoomBy(factor, kept) {
  if (!hasPanes()) return;
  const { zoom, x, y } = viewTransform();
  const [keptX, keptY] = kept ?? [x, y];
  viewing.zoom = limitedZoom(zoom * factor);
  centreOn(keptX + ((x - keptX) * zoom) / viewing.zoom, keptY + ((y - keptY) * zoom) / viewing.zoom);
}

// To the next power of two, up for 1 and down for -1.
function stepZoom(direction) {
  if (!hasPanes()) return;
  const { zoom } = viewTransform();
  viewing.zoom = limitedZoom(2 ** (direction > 0 ? Math.floor(Math.log2(zoom)) + 1 : Math.ceil(Math.log2(zoom)) - 1));
  layOut();
}

function zoomToFit() {
  Object.assign(viewing, { zoom: null, centre: null, marker: null });
  layOut();
}

function pan(right, down) {
  if (!hasPanes()) return;
  const { zoom, x, y } = viewTransform();
  centreOn(x + right / zoom, y + down / zoom);
}

function setWipe(percent) {
  byId("wipe").value = percent;
  layOut();
}

function goToMarker(index) {
  if (!hasPanes()) return;
  const [x, y, width, height] = viewing.figure.markers[index].box;
  const pane = viewer.firstElementChild;
  const zoom = Math.min(32, 0.8 * Math.min(pane.clientWidth / width, pane.clientHeight / height));
  Object.assign(viewing, { marker: index, zoom: limitedZoom(zoom >= 2 ? Math.floor(zoom) : zoom) });
  centreOn(x + width / 2, y + height / 2);
  showReadout([x + width / 2, y + height / 2]);
  byId("markers").children[index].scrollIntoView({ block: "nearest", inline: "nearest" });
  viewer.scrollIntoView({ block: "nearest" });
}

function stepMarker(by) {
  if (!hasPanes()) return;
  const count = viewing.figure.markers.length;
  if (count === 0) return toast("This image has no changed regions.");
  goToMarker(((viewing.marker ?? (by > 0 ? -1 : 0)) + by + count) % count);
}

new ResizeObserver(() => layOut()).observe(viewer);
for (const button of byId("views").children) button.onclick = () => showView(button.dataset.view);
byId("wipe").oninput = () => layOut();
byId("zoom-in").onclick = () => stepZoom(1);
byId("zoom-out").onclick = () => stepZoom(-1);
byId("zoom-fit").onclick = zoomToFit;
