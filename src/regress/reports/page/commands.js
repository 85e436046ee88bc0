// Accept commands, and the ticks that choose tests for one.

const run = document.body.dataset;
const acceptable = tests.filter((test) => test.word);

const shellWord = (text) => (/^[\w+./@:=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

// The page's folder, quoted for the shell, if the page is a local file with a POSIX path. Otherwise null.
function ownFolder() {
  if (location.protocol !== "file:" || location.host !== "" || /^\/[a-z]:/i.test(location.pathname)) return null;
  try {
    return shellWord(decodeURIComponent(location.pathname.replace(/\/[^/]*$/, "")) || "/");
  } catch {
    return null; // It is not UTF-8.
  }
}

const optionsFor = (folder) => `${run.start} --from ${folder} --run ${run.run}`;
const acceptOptions = optionsFor(ownFolder() ?? run.folder);

// Rewrites a <code> command from tintype so that --from names the folder where the page is now.
function relocated(code) {
  return element("code", {}, acceptOptions + code.textContent.slice(optionsFor(run.folder).length));
}

function commandFor(chosen) {
  const needsDashes = chosen.some(({ name }) => name.startsWith("-") || name === "++");
  return [acceptOptions, ...(needsDashes ? ["--"] : []), ...chosen.map((test) => test.word)].join(" ");
}

function showTicks() {
  const ticked = acceptable.filter((test) => listing.ticked.has(test));
  byId("batch").hidden = acceptable.length < 2 && ticked.length === 0;
  byId("batch-title").textContent = ticked.length > 0 ? `Accept ${ticked.length} ticked` : "Accept all";
  byId("accept-all").hidden = ticked.length > 0;
  byId("accept-ticked").hidden = byId("untick").hidden = ticked.length === 0;
  byId("accept-ticked").firstElementChild.textContent = ticked.length > 0 ? commandFor(ticked) : "";
  byId("tick").checked = listing.ticked.has(listing.current);
  drawRows();
}

function setTicked(chosen, isTicked) {
  for (const test of chosen) if (test?.word) listing.ticked[isTicked ? "add" : "delete"](test);
  showTicks();
  saveAddress();
}

function toggleTick() {
  if (!listing.current?.word) return toast("This test has nothing to accept.");
  setTicked([listing.current], !listing.ticked.has(listing.current));
}

// Ticks the listed tests, or clears them if all are ticked.
function toggleListedTicks() {
  setTicked(
    listing.shown,
    listing.shown.some((test) => test.word && !listing.ticked.has(test)),
  );
}

async function copy(code) {
  if (!code) return toast("This test has nothing to accept.");
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
  } catch {
    // Plain HTTP has no clipboard object.
    if (!document.execCommand("copy")) return toast("The command is selected: copy it with the browser's key.");
  }
  toast("Copied the command.");
}

function copyTicked() {
  if (listing.ticked.size === 0) return toast("No test is ticked.");
  copy(byId("accept-ticked").firstElementChild);
}

byId("accept-all").replaceChildren(...Array.from(byId("accept-all").children, relocated));
byId("tick").onchange = toggleTick;
byId("tick-listed").onclick = () => setTicked(listing.shown, true);
byId("untick").onclick = () => setTicked(acceptable, false);
document.addEventListener("click", (event) => {
  if (event.target.matches("code")) copy(event.target);
});
