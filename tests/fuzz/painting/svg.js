// SVG markup.
import { below, chance, choices, many, pick, words } from "../chance.js";

const absurdity = pick([0.02, 0.1, 0.3]);
const ABSURD = words("0 0 1e-38 1e-9 1e-5 0.001 9999 65536 1e6 1e9 -1e9 1e11 1e15 1e19 1e30 3e38 -3e38");
const number = () => pick(chance(absurdity) ? ABSURD : words("0.5 1 1 2 7 20 50 90 -1 -20"));

const SEGMENTS = choices("L N N | h N | C N N N N N N | Q N N N N | A N N N 1 0 N N | a N N 0 0 1 N N | S N N N N | z");
const TRANSFORMS = choices("scale(N) | scale(N N) | rotate(N) | translate(N N) | skewX(N) | matrix(N N N N N N)");
/** What each capital between a space or a sign stands for. */
const PARTS = {
  N: number,
  W: () => number() + pick(["", "", "", "%", "em", "in"]),
  D: () => expand(`M N N ${many(() => pick(SEGMENTS), 5).join(" ")}`),
  T: () => expand(many(() => pick(TRANSFORMS), 2).join(" ")),
  I: () => `#${pick(words("a b c"))}`,
  U: () => pick(["userSpaceOnUse", "objectBoundingBox"]),
  P: () => expand(pick(words("red #00f8 none url(I) url(I) context-fill"))),
  R: () => pick(words("pad repeat reflect")),
};
export const expand = (text) => text.replace(/(?<!\w)[NWDTIUPR](?![A-Z])/g, (part) => PARTS[part]());

const SHAPES =
  choices(`rect x="W" y="W" width="W" height="W" | rect width="W" height="W" rx="W" ry="W" | circle cx="W" r="W"
  | ellipse rx="W" ry="W" | line x1="W" x2="W" y2="W" | polygon points="N,N N,N N,N" | path d="D" | path d="D" | use href="I" x="W"
  | text y="W" font-size="W" rotate="N" textLength="W" | text y="20" text-decoration="underline" letter-spacing="W"`);
const GROUPS =
  choices(`g | g id="c" | svg viewBox="N N N N" width="W" | symbol id="b" viewBox="0 0 N N" | clipPath id="a" clipPathUnits="U"
  | mask id="b" width="W" | marker id="c" markerWidth="W" refX="W" viewBox="0 0 N N" orient="auto"
  | pattern id="a" width="W" height="W" patternUnits="U" patternTransform="T"`);
const GRADIENTS = choices(
  `linearGradient x1="W" x2="W" y2="W" | radialGradient cx="W" r="W" fx="W" fr="W" | radialGradient r="W"`,
);
const ATTRIBUTES =
  choices(`fill="P" | fill="P" | stroke="P" stroke-width="W" | stroke="red" stroke-width="W" | transform="T"
  | stroke="P" stroke-dasharray="W W" stroke-dashoffset="W" | stroke-linecap="round" stroke-linejoin="round" | stroke-miterlimit="N"
  | opacity="0.5" | clip-path="url(I)" | mask="url(I)" | marker-mid="url(I)" marker-end="url(I)" | filter="blur(Npx)" | font-size="W"
  | style="mix-blend-mode: hue" | style="transform-origin: 50% 50%; stroke-width: Npx"`);

function element(start, content) {
  const attributes = new Map(
    many(() => pick(ATTRIBUTES), 4).flatMap((text) => [...text.matchAll(/(\S+)="(.*?)"/g)].map(([, ...pair]) => pair)),
  );
  const rest = [...attributes]
    .filter(([name]) => !start.includes(` ${name}=`))
    .map(([name, value]) => ` ${name}="${value}"`);
  return `${expand(`<${start}${rest.join("")}>`)}${content}</${words(start)[0]}>`;
}

function part(depth, imageUrl) {
  if (depth > 0 && chance(0.3)) return element(pick(GROUPS), many(() => part(depth - 1, imageUrl), 3).join(""));
  if (chance(0.05)) return element('image width="W" height="W"', "").replace(" ", ` href="${imageUrl()}" `);
  if (chance(0.8)) return element(pick(SHAPES), chance(0.8) ? "a" : expand('<textPath href="I">b</textPath>'));
  const stops = Array.from({ length: below(4) }, () =>
    expand(`<stop offset="W" stop-color="${pick(["red", "#00f8"])}"/>`),
  );
  return element(
    `${pick(GRADIENTS)} id="${pick(words("a b"))}" gradientUnits="U" gradientTransform="T" spreadMethod="R"`,
    stops.join(""),
  );
}

export const svg = (imageUrl) =>
  element(
    `svg xmlns="http://www.w3.org/2000/svg" ${pick(['width="99" height="99"', 'viewBox="0 0 N N"', 'width="W" height="W"'])}`,
    many(() => part(2, imageUrl), 8).join(""),
  );
