// Shows random SVG, and fonts and images that may be damaged. `painting.html?log` prints a page that does the same.
import { chance, choices, many, pick } from "../chance.js";
import { font, image, urlOf } from "./files.js";
import { expand, svg } from "./svg.js";

const imageUrl = () => (chance(0.5) ? urlOf(image()) : `data:image/svg+xml;base64,${btoa(svg(imageUrl))}`);
const STYLES =
  choices(`font-size: Npx | scale: N N | rotate: Ndeg | transform: matrix(N, N, N, N, N, N) | width: Npx | height: Npx
  | border-radius: Npx | object-fit: cover | font-weight: bold | font-style: italic | text-decoration: underline wavy | opacity: 0.5
  | background-size: Npx Npx | background-repeat: round space | background-position: Npx N% | line-height: N`);

let fonts = 0;
const EXHIBITS = [
  () => svg(imageUrl),
  () => svg(imageUrl),
  (style) => `<img style="${style}" src="${imageUrl()}">`,
  (style) => `<p style="${pick(["background", "mask"])}: url(${imageUrl()}); ${style}">a</p>`,
  (style, name = `f${fonts++}`) =>
    `<style>@font-face { font-family: ${name}; src: url(${urlOf(font())}) }</style><p style="font-family: ${name}; ${style}">ABCDEFG</p>`,
];
const style = () => expand(many(() => pick(STYLES), 3).join("; "));
const lines = many(() => `<div style="position: fixed; inset: 20%; ${style()}">${pick(EXHIBITS)(style())}</div>`, 30);
if (location.search === "?log") console.log(["<!doctype html>", ...lines].join("\n"));
document.body.innerHTML = lines.join("");
