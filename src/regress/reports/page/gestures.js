// The mouse, the wheel and fingers on the viewer.

const pressed = new Map(); // The last event of each pointer that is down.
let drag = null;
let mouse = null; // Its last event, while it is over the viewer.

function imagePoint(pane, { clientX, clientY }) {
  const box = pane.getBoundingClientRect();
  const { zoom, left, top } = viewTransform();
  return [(clientX - box.left - left) / zoom, (clientY - box.top - top) / zoom];
}

const paneUnder = (event) => (hasPanes() ? event.target.closest(".pane") : null);
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

// Keys move the image beneath a mouse that stands still.
function readUnderMouse() {
  const pane = mouse && document.elementFromPoint(mouse.clientX, mouse.clientY)?.closest(".pane");
  if (pane) showReadout(imagePoint(pane, mouse));
}

function wipeTo(pane, event) {
  const box = pane.getBoundingClientRect();
  setWipe((100 * (event.clientX - box.left)) / box.width);
}

// The index of the smallest marker at that point, with a margin so that a single pixel can be hit.
function markerAt([x, y]) {
  const margin = 10 / viewTransform().zoom;
  const { markers } = viewing.figure;
  const area = ({ box }) => box[2] * box[3];
  const holds = ({ box: [left, top, width, height] }) =>
    x >= left - margin && x < left + width + margin && y >= top - margin && y < top + height + margin;
  return markers.indexOf(markers.filter(holds).sort((a, b) => area(a) - area(b))[0]);
}

viewer.addEventListener("pointerdown", (event) => {
  const pane = paneUnder(event);
  if (!pane || event.button !== 0) return;
  pane.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, event);
  // When there is something to pan to, only the handle moves the slider.
  const wipes =
    viewer.matches(".slider") && !event.shiftKey && (event.target.matches(".handle") || !viewTransform().overflows);
  drag = { start: event, wipes, hasMoved: pressed.size > 1 };
  showReadout(imagePoint(pane, event));
});

viewer.addEventListener("pointermove", (event) => {
  mouse = event.pointerType === "touch" ? null : event;
  const pane = paneUnder(event);
  if (!pane) return;
  const last = pressed.get(event.pointerId);
  if (last && (drag.hasMoved ||= distance(drag.start, event) > 3)) {
    const other = [...pressed.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (other)
      zoomBy(Math.max(1, distance(event, other)) / Math.max(1, distance(last, other)), imagePoint(pane, other));
    else if (drag.wipes) wipeTo(pane, event);
    else pan(last.clientX - event.clientX, last.clientY - event.clientY);
    pressed.set(event.pointerId, event);
  }
  showReadout(imagePoint(pane, event));
});

viewer.addEventListener("pointerleave", () => (mouse = null));

viewer.addEventListener("pointerup", (event) => {
  const pane = paneUnder(event);
  if (!pane || !pressed.has(event.pointerId) || drag.hasMoved) return;
  const index = markerAt(imagePoint(pane, event));
  // Once zoomed in, a tap only reads colours.
  if (index >= 0 && index !== viewing.marker && !viewTransform().overflows) goToMarker(index);
  else if (drag.wipes) wipeTo(pane, event);
});

// On the document, because a key may replace the panes in the middle of a drag.
for (const type of ["pointerup", "pointercancel"])
  document.addEventListener(type, (event) => pressed.delete(event.pointerId));

viewer.addEventListener(
  "wheel",
  (event) => {
    const pane = paneUnder(event);
    if (!pane || event.deltaY === 0) return;
    event.preventDefault();
    const pixels = event.deltaY * [1, 33, 400][event.deltaMode];
    // A pinch on a touchpad comes as small steps with Ctrl.
    zoomBy(2 ** clamp(-pixels / (event.ctrlKey ? 80 : 240), -3, 3), imagePoint(pane, event));
  },
  { passive: false },
);
