// The line under the viewer: a pixel's coordinates, and its colour in both images.

let readoutPixel = null;

function hexColor(levels) {
  const shown = levels[3] === 255 ? levels.slice(0, 3) : levels;
  return `#${shown.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

function colorItem(label, color) {
  const swatch = element("i", {});
  swatch.style.backgroundColor = color;
  return element("span", {}, swatch, `${label} ${color}`);
}

// The first call for a picture starts to load its pixels.
function readColor(picture, [x, y]) {
  picture.loading ??= loadPixels(picture.hash)
    .then(
      (colorAt) => (picture.colorAt = colorAt),
      (error) => (picture.problem = error.message),
    )
    .then(() => showReadout(readoutPixel));
  if (!picture.colorAt)
    return element("span", {}, `${picture.label} ${picture.problem ? `unknown: ${picture.problem}` : "…"}`);
  const levels = picture.colorAt(x, y);
  return levels ? colorItem(picture.label, hexColor(levels)) : element("span", {}, `outside ${picture.label}`);
}

// `point` is in image pixels, or null.
function showReadout(point) {
  if (!viewing.figure) return;
  const { pictures, markers, width, height, isReadable } = viewing.figure;
  const [x, y] = point?.map(Math.floor) ?? [-1, -1];
  readoutPixel = x >= 0 && x < width && y >= 0 && y < height ? [x, y] : null;
  if (!readoutPixel) return byId("readout").replaceChildren(isReadable ? "Point at a pixel to read its colours." : "");
  const read = isReadable ? [pictures.expected, pictures.actual].filter(Boolean) : [];
  const unmet = markers.filter(({ box, wanted }) => wanted && box[0] === x && box[1] === y);
  byId("readout").replaceChildren(
    element("span", {}, `pixel (${x}, ${y})`),
    ...read.map((picture) => readColor(picture, readoutPixel)),
    ...unmet.map(({ wanted }) => colorItem("the scene expects", wanted)),
  );
}
