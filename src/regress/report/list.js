// The list of tests and its filters. Only the rows in sight exist, so that a long list costs no more than a short one.

const rowHeight = 28;

// `word` is the name quoted for the shell; only a test that can be accepted has one.
const tests = Array.from(byId("entries").children, (entry) => {
  const name = entry.children[1].textContent;
  const { status, word } = entry.dataset;
  return { entry, name, status, word, lowerName: name.toLowerCase(), isBad: entry.className === "bad" };
});
const listing = { shown: tests, current: null, ticked: new Set() };
const rowOfTest = new Map();

function makeRow(test) {
  const tick = element("input", {
    type: "checkbox",
    tabIndex: -1,
    disabled: !test.word,
    ariaLabel: `Tick ${test.name}`,
  });
  tick.onchange = () => setTicked([test], tick.checked);
  const row = element("li", { className: test.isBad ? "bad" : "", title: test.name });
  row.dataset.status = test.status;
  row.append(element("label", {}, tick), element("b", {}, test.status), element("span", {}, test.name));
  row.onclick = (event) => {
    if (!test.word || !event.target.closest("label")) select(test);
  };
  return row;
}

function drawRows() {
  const { scrollTop, clientHeight } = byId("list");
  const first = Math.max(0, Math.floor(scrollTop / rowHeight) - 10);
  const inSight = listing.shown.slice(first, Math.ceil((scrollTop + clientHeight) / rowHeight) + 10);
  for (const test of rowOfTest.keys()) if (!inSight.includes(test)) rowOfTest.delete(test);
  const rows = inSight.map((test) => {
    const row = rowOfTest.get(test) ?? makeRow(test);
    rowOfTest.set(test, row);
    row.ariaCurrent = test === listing.current;
    row.querySelector("input").checked = listing.ticked.has(test);
    return row;
  });
  const list = byId("tests");
  list.style.paddingTop = `${first * rowHeight}px`;
  // Replace the rows only if they changed, because a replaced row loses its focus and any press in progress.
  if (rows.length !== list.children.length || rows.some((row, i) => row !== list.children[i]))
    list.replaceChildren(...rows);
}

// Not scrollIntoView(), which would scroll the page of a small window away from the image.
function revealCurrentRow() {
  const list = byId("list");
  const top = listing.shown.indexOf(listing.current) * rowHeight;
  list.scrollTop = clamp(list.scrollTop, top + rowHeight - list.clientHeight, top);
  drawRows();
}

function applyFilters() {
  const [text, status] = [byId("filter").value.toLowerCase(), byId("status").value];
  listing.shown = tests.filter((test) => test.lowerName.includes(text) && (status === "" || test.status === status));
  byId("tests").style.height = `${listing.shown.length * rowHeight}px`;
  byId("tests").dataset.empty = tests.length > 0 ? "No test matches the filter." : "The run has no tests.";
}

for (const status of new Set(tests.map((test) => test.status))) byId("status").append(element("option", {}, status));
byId("list").style.setProperty("--row", `${rowHeight}px`);
byId("list").onscroll = drawRows;
window.onresize = revealCurrentRow;
new ResizeObserver(drawRows).observe(byId("list"));
