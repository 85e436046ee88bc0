// Shows the chosen test, and binds the keys.

const detailsOf = (test, tag) => [...(test?.entry.querySelector("template")?.content.querySelectorAll(tag) ?? [])];

// What a golden's file name has after its test's name, such as ".depth.exr".
const endingOf = (golden, test) => (golden.startsWith(test.name) ? golden.slice(test.name.length) : golden);

// The ending of the image that was picked from the dropdown, if any was.
let pickedEnding = null;

function imageVerdict(item, test) {
  const kind = endingOf(item.dataset.golden, test).match(/^\.(.+)\./)?.[1] ?? "colour";
  return element("li", { className: item.textContent }, `${kind} ${item.textContent}`);
}

function showChosenImage() {
  showFigure(detailsOf(listing.current, "figure")[byId("golden").selectedIndex], listing.current?.status);
  saveAddress();
}

// If `test` is undefined, shows why the list is empty.
function showTest(test, { image, zoom = null, centre = null, marker = null } = {}) {
  listing.current = test ?? null;
  Object.assign(viewing, { zoom, centre, marker });
  Object.assign(byId("verdict"), { textContent: test?.status ?? "", className: test?.isBad ? "bad" : "" });
  byId("verdict").dataset.status = test?.status ?? "";
  byId("name").textContent = test?.name ?? byId("tests").dataset.empty;
  byId("explanation").replaceChildren(...detailsOf(test, "p").map((line) => line.cloneNode(true)));
  byId("images").replaceChildren(...detailsOf(test, "li").map((item) => imageVerdict(item, test)));
  byId("command").replaceChildren(...detailsOf(test, "code").map(relocated));
  byId("tick-label").hidden = !test?.word;
  byId("tick").checked = listing.ticked.has(test);

  const figures = detailsOf(test, "figure");
  const names = figures.map((figure) => figure.dataset.golden);
  byId("golden").replaceChildren(...names.map((name) => element("option", { value: name }, name)));
  byId("golden").selectedIndex = names.includes(image)
    ? names.indexOf(image)
    : Math.max(0, figures.findIndex(hasChanged));
  byId("golden").hidden = figures.length < 2;
  if (names.includes(image)) pickedEnding = endingOf(image, test);
  showChosenImage();
  revealCurrentRow();
}

// The frames, views and variants of a scene are one family, and so are scenes whose names differ only in numbers.
const familyOf = (test) => test.name.replace(/^@.*?\/|@.*/g, "").replace(/\d+/g, "");

// Within a family, the zoom and the picked image stay.
function select(test) {
  if (!test || test === listing.current) return;
  const isRelated = listing.current && familyOf(test) === familyOf(listing.current);
  if (!isRelated) pickedEnding = null;
  const { zoom, centre } = viewing;
  showTest(test, isRelated ? { image: pickedEnding && test.name + pickedEnding, zoom, centre } : {});
  byId("name").scrollIntoView({ block: "nearest" }); // On a phone, the list lies below the picture.
}

function showFiltered() {
  applyFilters();
  if (!listing.shown.includes(listing.current)) return showTest(listing.shown[0]);
  revealCurrentRow();
  saveAddress();
}

const step = (by) => select(listing.shown[listing.shown.indexOf(listing.current) + by]);
const wipeBy = (percent) => setWipe(byId("wipe").valueAsNumber + percent);

const actionOfKey = new Map(
  Object.entries({
    j: () => step(1),
    k: () => step(-1),
    n: () => stepMarker(1),
    p: () => stepMarker(-1),
    ArrowDown: (event) => (event.shiftKey ? pan(0, 60) : step(1)),
    ArrowUp: (event) => (event.shiftKey ? pan(0, -60) : step(-1)),
    ArrowRight: (event) => (event.shiftKey ? pan(60, 0) : wipeBy(5)),
    ArrowLeft: (event) => (event.shiftKey ? pan(-60, 0) : wipeBy(-5)),
    1: () => showView("side"),
    2: () => showView("slider"),
    3: () => showView("flicker"),
    4: () => showView("difference"),
    "+": () => stepZoom(1),
    "=": () => stepZoom(1),
    "-": () => stepZoom(-1),
    0: zoomToFit,
    x: toggleTick,
    a: toggleListedTicks,
    c: () => copy(byId("command").firstElementChild),
    C: copyTicked,
    "/": () => byId("filter").focus(),
  }),
);

// The keys work wherever the focus is, except in the filter. A closed dropdown still opens with Space or Enter.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === byId("filter") && event.key !== "ArrowDown" && event.key !== "ArrowUp") {
    if (event.key === "Escape") {
      byId("filter").value = "";
      showFiltered();
    }
    if (event.key === "Escape" || event.key === "Enter") byId("list").focus();
  } else if (actionOfKey.has(event.key)) {
    event.preventDefault();
    actionOfKey.get(event.key)(event);
  }
});

byId("filter").oninput = byId("status").onchange = showFiltered;
byId("golden").onchange = () => {
  pickedEnding = endingOf(byId("golden").value, listing.current);
  viewing.marker = null;
  showChosenImage();
};
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
window.onhashchange = restoreAddress;
restoreAddress();
