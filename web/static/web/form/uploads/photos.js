// Shrinks a large photo before it is sent. What this browser cannot decode is sent as it is, for the server to read.

import { callQueue } from "../../lib/api.js";

const PIXELS = 5e6;
const FEWEST_PIXELS = 3e5;
const LARGE_BYTES = 2 * 1024 * 1024;
const QUALITY = 0.85;
const PHOTO = /^image\/(jpeg|png|webp|bmp|hei[cf]|avif)$|\.(jpe?g|png|webp|bmp|hei[cf]|avif)$/i;
const EXIF_WITHIN = 256 * 1024;
/** The matrices that put EXIF's orientations 1 to 8 upright. */
const TURNS = [[1, 0, 0, 1], [-1, 0, 0, 1], [-1, 0, 0, -1], [1, 0, 0, -1], [0, 1, 1, 0], [0, 1, -1, 0], [0, -1, -1, 0], [0, -1, 1, 0]];

/** One at a time: a decoded photo takes much of a phone's memory. */
const inTurn = callQueue();

/** A promise of { blob, name }. `takes(name)` says whether a file of that name may be sent. */
export function shrunk(file, maxSize, takes) {
  const original = { blob: file, name: file.name };
  const asJpeg = /\.jpe?g$/i.test(file.name) ? file.name : `${file.name.replace(/\.\w+$/, "")}.jpg`;
  const [name, type] = takes(asJpeg) ? [asJpeg, "image/jpeg"] : [file.name, "image/png"];
  const mayShrink = (PHOTO.test(file.type) || PHOTO.test(file.name)) && (takes(asJpeg) || /\.png$/i.test(name));
  if (!mayShrink) return Promise.resolve(original);
  return inTurn(() => smaller(file, type, maxSize || Infinity)).then((blob) => (blob ? { blob, name } : original), () => original);
}

async function smaller(file, type, maxSize) {
  const { raw, orientation } = await withoutOrientation(file);
  const image = new Image();
  const url = URL.createObjectURL(raw);
  try {
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src: url }));
    const pixels = image.naturalWidth * image.naturalHeight;
    if (pixels <= PIXELS && file.size <= Math.min(LARGE_BYTES, maxSize)) return null;
    for (let wanted = Math.min(pixels, PIXELS); ; wanted /= 2) {
      const blob = await encoded(image, Math.sqrt(wanted / pixels), orientation, type);
      if (!blob || blob.size <= maxSize || wanted / 2 < FEWEST_PIXELS) return blob && blob.size < file.size ? blob : null;
    }
  } finally {
    URL.revokeObjectURL(url);
  }
}

async function encoded(image, scale, orientation, type) {
  const [width, height] = [image.naturalWidth, image.naturalHeight].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = orientation > 4 ? [height, width] : [width, height];
  const pen = canvas.getContext("2d");
  pen.imageSmoothingQuality = "high";
  pen.setTransform(...TURNS[orientation - 1], canvas.width / 2, canvas.height / 2);
  pen.drawImage(image, -width / 2, -height / 2, width, height);
  // A phone that is short of memory draws nothing, and of a file that was cut off only a part, and does not say so.
  const isDrawn = [0, canvas.height - 1].every((y) => [0, canvas.width - 1].every((x) => pen.getImageData(x, y, 1, 1).data[3] > 0));
  Object.assign(pen, { globalCompositeOperation: "destination-over", fillStyle: "#fff" }).fillRect(-width / 2, -height / 2, width, height);
  const blob = isDrawn ? await new Promise((resolve) => canvas.toBlob(resolve, type, QUALITY)) : null;
  canvas.width = 0; // Safari frees a canvas late.
  return blob;
}

/** Newer browsers turn a JPEG upright on a canvas and older ones do not, so none gets to see that it is turned. */
async function withoutOrientation(file) {
  const head = new DataView(await new Response(file.slice(0, EXIF_WITHIN)).arrayBuffer());
  const found = findOrientation(head);
  if (!found || !TURNS[found.orientation - 1]) return { raw: file, orientation: 1 };
  head.setUint16(found.at, 1, found.isLittle);
  return { raw: new Blob([head, file.slice(head.byteLength)], { type: "image/jpeg" }), orientation: found.orientation };
}

/** Walks a JPEG's segments to its EXIF, and the first directory there to tag 0x0112. */
function findOrientation(head) {
  if (head.getUint16(0) !== 0xffd8) return null;
  for (let segment = 2; segment + 18 < head.byteLength && head.getUint16(segment) !== 0xffda; segment += 2 + head.getUint16(segment + 2)) {
    if (head.getUint16(segment) !== 0xffe1 || head.getUint32(segment + 4) !== 0x45786966) continue;
    const tiff = segment + 10;
    const isLittle = head.getUint16(tiff) === 0x4949;
    const directory = tiff + head.getUint32(tiff + 4, isLittle);
    for (let entry = 0; entry < head.getUint16(directory, isLittle); entry += 1) {
      const at = directory + 10 + entry * 12;
      if (head.getUint16(at - 8, isLittle) === 0x0112) return { at, isLittle, orientation: head.getUint16(at, isLittle) };
    }
  }
  return null;
}
