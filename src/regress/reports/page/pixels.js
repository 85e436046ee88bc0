// Exact pixels. A canvas cannot give them: images from files taint it, and it premultiplies alpha. So a script in
// pixels/ hands over the PNG's bytes, and they are decoded here.

const deliveredPngs = new Map();

// The scripts call this.
function receivePng(hash, base64) {
  deliveredPngs.set(hash, base64);
}

function loadPngBytes(hash) {
  return new Promise((resolve) => {
    const script = element("script", { src: `pixels/${hash}.js` });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(deliveredPngs.get(hash));
      deliveredPngs.delete(hash);
    };
    document.head.append(script);
  }).then((base64) => {
    if (base64 === undefined) throw new Error("missing from pixels/");
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
    return bytes;
  });
}

// Only what encode_png() writes: 8-bit RGBA, with the "up" filter on each row. Gives a function from x and y to a colour.
async function decodePng(bytes) {
  const foreign = new Error("not written by tintype");
  const file = new DataView(bytes.buffer);
  const [rgba8, idat, upFilter] = [0x0806, 0x49444154, 2];
  if (bytes.length < 33 || file.getUint16(24) !== rgba8 || bytes[28] !== 0) throw foreign;
  const [width, height] = [file.getUint32(16), file.getUint32(20)];
  const chunks = [];
  for (let at = 8; at + 12 <= bytes.length; at += 12 + file.getUint32(at)) {
    if (file.getUint32(at + 4) === idat) chunks.push(bytes.subarray(at + 8, at + 8 + file.getUint32(at)));
  }
  const inflated = new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate"));
  const rows = new Uint8Array(await new Response(inflated).arrayBuffer());
  const stride = 1 + 4 * width;
  for (let start = 0; start < stride * height; start += stride) {
    if (rows[start] !== upFilter) throw foreign;
    if (start > 0) for (let i = start + 1; i < start + stride; ++i) rows[i] += rows[i - stride];
  }
  return (x, y) => {
    const at = y * stride + 1 + 4 * x;
    return x >= 0 && x < width && y >= 0 && y < height ? [...rows.subarray(at, at + 4)] : null;
  };
}

async function loadPixels(hash) {
  if (!hash) throw new Error("missing or too large");
  return decodePng(await loadPngBytes(hash));
}
