// The state of the page, kept in the URL's fragment, so that a reload or a link restores it.

// Encodes the ticked tests as ranges of indices into `acceptable`, such as 0-5.8, since thousands of names would not
// fit.
function encodeTicks() {
  const ranges = [];
  acceptable.forEach((test, index) => {
    if (!listing.ticked.has(test)) return;
    if (ranges.at(-1)?.at(-1) === index - 1) ranges.at(-1)[1] = index;
    else ranges.push([index]);
  });
  return ranges.map((range) => range.join("-")).join(".");
}

function decodeTicks(text) {
  return (text.match(/\d+(-\d+)?/g) ?? []).flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return acceptable.slice(first, last + 1);
  });
}

function currentAddress() {
  const ticks = encodeTicks();
  const rounded = (value) => Number(value.toPrecision(7));
  const wipe = rounded(byId("wipe").valueAsNumber);
  const fields = {
    test: listing.current?.name,
    image: byId("golden").length > 1 && byId("golden").value,
    view: viewing.view !== "side" && viewing.view,
    wipe: wipe !== 50 && String(wipe),
    zoom: viewing.zoom && rounded(viewing.zoom),
    at: viewing.centre?.map(rounded).join("_"),
    change: viewing.marker !== null && viewing.marker + 1,
    filter: byId("filter").value,
    status: byId("status").value,
    ticks,
    run: ticks && run.run,
  };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

const addressWriter = { isResting: false, isDue: false };

// Throttled, because browsers refuse history updates that come as fast as a drag's events.
function saveAddress() {
  addressWriter.isDue = addressWriter.isResting;
  if (addressWriter.isResting) return;
  const address = currentAddress();
  if (address === location.hash) return;
  history.replaceState(null, "", address);
  addressWriter.isResting = true;
  setTimeout(() => {
    addressWriter.isResting = false;
    if (addressWriter.isDue) saveAddress();
  }, 200);
}

function restoreAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = (key) => fields.get(key) ?? "";
  const number = (key) => (Number.isFinite(parseFloat(text(key))) ? parseFloat(text(key)) : null);

  // Ticks approve the images of one run, so they are dropped for any other.
  const isSameRun = text("run") === run.run;
  listing.ticked = new Set(isSameRun ? decodeTicks(text("ticks")) : []);
  if (text("ticks") && !isSameRun) toast("The ticks were for another run's images, so they have been cleared.");

  const named = tests.find((test) => test.name === text("test"));
  if (text("test") && !named) toast(`This run has no test named ${text("test")}.`);
  const setFilters = (filter, status) => {
    byId("filter").value = filter;
    byId("status").value = tests.some((test) => test.status === status) ? status : "";
    applyFilters();
  };
  setFilters(text("filter"), text("status"));
  if (named && !listing.shown.includes(named)) setFilters("", "");

  viewing.view = panesOfView.has(text("view")) ? text("view") : "side";
  byId("wipe").value = number("wipe") ?? 50;
  const centre = text("at").split("_").map(parseFloat);
  const kept = {
    image: text("image"),
    zoom: number("zoom") === null ? null : limitedZoom(number("zoom")),
    centre: centre.length === 2 && centre.every(Number.isFinite) ? centre : null,
    marker: number("change") >= 1 ? Math.floor(number("change")) - 1 : null,
  };
  showTicks();
  showTest(named ?? listing.shown[0], named ? kept : {});
}
