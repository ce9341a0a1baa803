// How media queries are serialised and evaluated in an 800x600 desktop window.
const queries = [
  "", "all", "screen", "print", "not print", "only screen", "tv", "SCREEN AND (MIN-WIDTH:800PX)", "screen,print", "screen, , 3", "not", "and", "screen and", "only (width)",
  "(min-width:801px)", "(max-width: 50em)", "(max-width: 49.9rem)", "(width: 800px)", "(width)", "(min-width)", "(min-width: 0)", "(min-width: 10)", "(min-width: 8in)", "(min-height: 50vw)",
  "(width>=800px)", "(width > 800px)", "(400px<width<=800px)", "(900px > width)", "(400px < width > 3px)", "(height = 600px)", "(min-width: calc(2em + 700px))",
  "(aspect-ratio: 4/3)", "(min-aspect-ratio: 1.5)", "(orientation:landscape)", "(orientation: portrait)", "(orientation: up)", "(device-width: 800px)", "(device-aspect-ratio: 4 / 3)",
  "(resolution: 1dppx)", "(min-resolution: 192dpi)", "(resolution: 1x)", "(-webkit-min-device-pixel-ratio: 2)", "(-webkit-device-pixel-ratio: 1)", "(-webkit-transform-3d)",
  "(color)", "(color: 8)", "(monochrome)", "(color-index)", "(grid)", "(color-gamut: srgb)", "(color-gamut: p3)", "(dynamic-range: standard)", "(dynamic-range: high)",
  "(prefers-color-scheme: dark)", "(prefers-color-scheme: light)", "(prefers-color-scheme)", "(prefers-reduced-motion)", "(prefers-reduced-motion: no-preference)", "(prefers-contrast: more)",
  "(prefers-reduced-transparency)", "(forced-colors: none)", "(forced-colors)", "(hover)", "(hover: none)", "(any-pointer: fine)", "(pointer: coarse)", "(display-mode: browser)",
  "(display-mode: standalone)", "(scripting: enabled)", "(update: fast)", "(overflow-block: scroll)", "(overflow-inline)", "(scan: progressive)", "(inverted-colors: none)",
  "(nonsense)", "not (nonsense)", "(nonsense) or (color)", "not ((nonsense) and (grid))", "f(x)", "(color) and (grid) or (width)", "screen and (color) or (grid)", "not screen and (grid)",
  "screen and not (grid)", "all and (color)", "not all and (grid)", "((color)  and ( width:800px ))", "(color", "not (orientation: up)",
];
for (const query of queries) console.log(`${query} -> ${matchMedia(query).media} -> ${matchMedia(query).matches}`);
console.log(["600px", "2 * (300px + 101px)"].map((sum) => matchMedia(`(max-width: calc(${sum}))`).matches).join());
