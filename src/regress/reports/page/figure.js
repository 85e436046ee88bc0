// Loads the images of a <figure>, which stands for one golden of a test.

const labelsOfUpdate = { expected: "old golden", actual: "new golden" };

// A picture without an `image` did not load.
function loadPicture(tag, label) {
  const [url, hash] = [tag.getAttribute("src"), tag.dataset.pixels];
  return new Promise((resolve) => {
    // With the version, the cache cannot show the image of an earlier run.
    const image = element("img", { src: `${url}?${tag.parentNode.dataset.version}`, alt: label, draggable: false });
    const picture = { label, hash, path: unescapedPath(url) };
    image.onload = () => resolve({ ...picture, image, width: image.naturalWidth, height: image.naturalHeight });
    image.onerror = () => resolve(picture);
  });
}

function unescapedPath(url) {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

// The run saved only a thumbnail. The golden lies outside the results, so it may be gone, or be another image by now.
async function loadMatching(figure) {
  const [width, height] = figure.dataset.size.split(" ").map(Number);
  const [goldenTag, thumbnailTag] = [figure.querySelector(".golden"), figure.querySelector(".thumbnail")];
  const golden = goldenTag && (await loadPicture(goldenTag, "golden"));
  if (golden?.width === width && golden.height === height) {
    return { pictures: { actual: golden }, caption: `The golden as it is now, from ${golden.path}` };
  }
  const reason = !golden
    ? "this page cannot show the golden"
    : golden.image
      ? `${golden.path} has changed size since the run`
      : `the golden is not at ${golden.path}`;
  if (!thumbnailTag) return { pictures: {}, caption: `No picture: the run saved none, and ${reason}` };
  const thumbnail = await loadPicture(thumbnailTag, "thumbnail");
  return {
    pictures: { actual: { ...thumbnail, width, height, isThumbnail: true } },
    caption: `Only a thumbnail: ${reason}`,
  };
}

async function loadChanged(figure, status) {
  const load = async (tag) => {
    const role = tag.className;
    return [role, await loadPicture(tag, (status === "updated" && labelsOfUpdate[role]) || role)];
  };
  return {
    pictures: Object.fromEntries(await Promise.all([...figure.children].map(load))),
    caption: /\.(exr|hdr)$/i.test(figure.dataset.golden) ? "Colours are those of an 8-bit preview" : "",
    isReadable: true,
  };
}

const hasChanged = (figure) => !figure.dataset.size;

// `pictures` has some of expected, actual and difference. `markers` are failed `expect` pixels, then changed regions.
async function loadFigure(figure, status) {
  const loaded = await (hasChanged(figure) ? loadChanged(figure, status) : loadMatching(figure));
  const shown = Object.values(loaded.pictures).filter((picture) => picture.image);
  const { expected, actual } = loaded.pictures;
  return {
    ...loaded,
    width: Math.max(1, ...shown.map((picture) => picture.width)),
    height: Math.max(1, ...shown.map((picture) => picture.height)),
    sizesDiffer:
      Boolean(expected?.image && actual?.image) &&
      (expected.width !== actual.width || expected.height !== actual.height),
    markers: JSON.parse(figure.dataset.markers ?? "[]"),
    unlisted: Number(figure.dataset.unlisted ?? 0),
  };
}
