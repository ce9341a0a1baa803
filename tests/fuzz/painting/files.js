// Fonts and images, whole and damaged. A file is an array of bytes.
import { below, chance, many, pick, words } from "../chance.js";

const bigEndian =
  (length) =>
  (...numbers) =>
    numbers.flatMap((number) => Array.from({ length }, (_, index) => (number >> (8 * (length - 1 - index))) & 255));
const [u16, u24, u32] = [2, 3, 4].map(bigEndian);
const ascii = (text) => [...text].map((letter) => letter.charCodeAt(0));

export const urlOf = (file) => `data:;base64,${btoa(String.fromCharCode(...file))}`;

function damaged(file) {
  const copy = [...file];
  many(() => (copy[below(copy.length)] = pick([0, 1, 0x7f, 0x80, 0xff, below(256)])), pick([0, 1, 3, 12]));
  return copy;
}

// Six pixels each: two PNG, a GIF, a JPEG and two WebP.
const IMAGES =
  words(`iVBORw0KGgoAAAANSUhEUgAAAAMAAAACCAYAAACddGYaAAAAGElEQVR4nGP8z8DQwAAFTCCCkeF/PYgGACyyAwIKm9pZAAAAAElFTkSuQmCC
  iVBORw0KGgoAAAANSUhEUgAAAAMAAAACCAQAAAA3fa6RAAAAFklEQVR4nGP0aWBgYGBgYmC4WM/AAAAOxwIg6jqd0QAAAABJRU5ErkJggg==
  R0lGODdhAwACAIEAAP8AAAAA/wAAAAAAACwAAAAAAwACAAAICAABCAQQAEBAADs=
  /9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAKBueIx4ZKCMgoy0qqC+8P//8Nzc8P//////////////////////////////////////////////////////////2wBDAaq0tPDS8P//////////////////////////////////////////////////////////////////////////////wAARCAACAAMDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAL/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/8QAFQEBAQAAAAAAAAAAAAAAAAAAAgP/xAAUEQEAAAAAAAAAAAAAAAAAAAAA/9oADAMBAAIRAxEAPwCABWf/2Q==
  UklGRiAAAABXRUJQVlA4TBQAAAAvAkAAEA8Q87//D/wPBy84iOh/BA==
  UklGRnwAAABXRUJQVlA4WAoAAAAQAAAAAgAAAQAAQUxQSAcAAAAAgICAgP+AAFZQOCBOAAAAEAMAnQEqAwACAAFAJiWoAnS6AUACqAP0AywD9AAUp9igAP75Tzyei0R721CYr4cf/aI2j/BHOc5Z/Lj/8uGlIL/9Lg/+XDSkF/9KQAAA`).map(
    (text) => ascii(atob(text)),
  );
export const image = () => damaged(pick(IMAGES));

const shorts = (count) =>
  u16(...Array.from({ length: count }, () => pick([0, 0, 1, -1, 300, 900, 0x4000, 0x4000, 0x7fff, 0x8000])));
const GLYPHS = 8;

/** https://learn.microsoft.com/en-us/typography/opentype/spec/colr#paint-tables */
function paint(depth) {
  const holding = (format, fields, child) => [format, ...u24(4 + fields.length), ...fields, ...child];
  const stops = many(() => [...shorts(1), ...u16(pick([0, 1, 9, 0xffff])), ...shorts(1)], 3);
  const colours = [below(4), ...u16(stops.length), ...stops.flat()];
  const leaves = [
    () => [2, ...u16(below(3)), ...shorts(1)],
    () => holding(pick([4, 6]), shorts(6), colours),
    () => holding(8, shorts(4), colours),
    () => [11, ...u16(below(GLYPHS))],
  ];
  const inner = () => paint(depth - 1);
  const branches = [
    () => holding(10, u16(below(GLYPHS)), inner()),
    () => holding(10, u16(below(GLYPHS)), inner()),
    () => holding(12, [...u24(7), ...shorts(12)], inner()),
    () => holding(pick([14, 16, 28]), shorts(2), inner()),
    (backdrop = inner()) => holding(32, [below(29), ...u24(8), ...backdrop], inner()),
  ];
  return pick(depth > 0 ? branches : leaves)();
}

/** Each part's offset, if they follow `start` bytes. The last is their end. */
const offsetsOf = (parts, start) =>
  parts.reduce((offsets, part) => [...offsets, offsets.at(-1) + part.length], [start]);

function colourTables() {
  const paints = Array.from({ length: GLYPHS }, () => paint(below(6)));
  const records = offsetsOf(paints, 4 + 6 * GLYPHS)
    .slice(0, -1)
    .flatMap((offset, glyph) => [...u16(glyph), ...u32(offset)]);
  return {
    COLR: [...u16(1, 0), ...u32(0, 0), ...u16(0), ...u32(34, 0, 0, 0, 0, GLYPHS), ...records, ...paints.flat()],
    CPAL: [...u16(0, 2, 1, 2), ...u32(14), ...u16(0), ...u32(0x0000ffff, 0xff000080)],
  };
}

function bitmapTables(tables) {
  const count = tables.maxp[4] * 256 + tables.maxp[5];
  const glyphs = Array.from({ length: count }, () => [
    ...shorts(2),
    ...ascii("png "),
    ...(chance(0.7) ? IMAGES[below(2)] : image()),
  ]);
  return {
    sbix: [...u16(1, 1), ...u32(1, 12), ...shorts(2), ...u32(...offsetsOf(glyphs, 8 + 4 * count)), ...glyphs.flat()],
  };
}

const plain = await (await fetch("/order/cases/fonts/assets/squares.ttf")).bytes();
const view = new DataView(plain.buffer);
const PLAIN_TABLES = Object.fromEntries(
  Array.from({ length: view.getUint16(4) }, (_, index) => {
    const at = 12 + 16 * index;
    const [start, length] = [view.getUint32(at + 8), view.getUint32(at + 12)];
    return [String.fromCharCode(...plain.subarray(at, at + 4)), [...plain.subarray(start, start + length)]];
  }),
);

export function font() {
  const all = { ...PLAIN_TABLES, ...pick([() => {}, colourTables, colourTables, bitmapTables])(PLAIN_TABLES) };
  const tags = Object.keys(all).sort();
  const tables = tags.map((tag) => (chance(0.2) ? damaged(all[tag]) : all[tag]));
  const offsets = offsetsOf(tables, 12 + 16 * tags.length);
  const directory = tags.flatMap((tag, index) => [...ascii(tag), ...u32(0, offsets[index], tables[index].length)]);
  return [...u16(1, 0, tags.length, 0, 0, 0), ...directory, ...tables.flat()];
}
