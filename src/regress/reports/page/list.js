// The list of tests and its filters. Only the rows in sight exist, so that a long list costs no more than a short one.

const rowHeight = 28;

// Failures come first and successes last. Numbers in names are sorted by their value, so v2 comes before v10.
const rankOf = ({ isBad, status }) => (isBad ? 0 : status === "passed" || status === "unchanged" ? 2 : 1);
const byName = new Intl.Collator("en", { numeric: true }).compare;

// `word` is the name quoted for the shell; only a test that can be accepted has one. `change` tells how much differs.
const tests = Array.from(byId("entries").children, (entry) => {
  const name = entry.children[1].textContent;
  const { status, word, change } = entry.dataset;
  return { entry, name, status, word, change, lowerName: name.toLowerCase(), isBad: entry.className === "bad" };
}).sort((a, b) => rankOf(a) - rankOf(b) || byName(a.name, b.name));
const listing = { shown: tests, current: null, ticked: new Set() };
const rowOfTest = new Map();

// A long name is shortened in its middle, because its end holds the variant and the frame's number.
function nameLabel(name) {
  const letters = [...name];
  const cut = Math.max(0, letters.length - 12);
  const parts = [letters.slice(0, cut), letters.slice(cut)];
  return element("span", {}, ...parts.map((part) => element("span", {}, part.join(""))));
}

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
  row.append(element("label", {}, tick), element("b", {}, test.status), nameLabel(test.name));
  if (test.change) row.append(element("small", { title: "How much of the image fails" }, test.change));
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
