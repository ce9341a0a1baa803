// Values are checked against each property's grammar, and shorthands are kept as their longhands.
const { style } = document.createElement("div");
for (const [name, value] of [
  ["color", "bogus"],
  ["color", "RED"],
  ["width", "-1px"],
  ["width", "calc(1px + 2px + 3%)"],
  ["display", "inline flex"],
  ["opacity", "NaN"],
  ["margin", "1px 2px 1px"],
  ["flex", "1"],
  ["border", "1px solid #000"],
  ["background", "red"],
  ["transition", "opacity .3s"],
  ["transform", "translate(0,5px)rotate(0)"],
  ["font-family", "Arial,'A b', serif"],
  ["-webkit-transform", "none"],
  ["resize", "both"],
  ["scroll-margin-top", "0"],
  ["padding", "var(--a)"],
  ["top", "0; left: 0"],
  ["top", "0 !important"],
  ["--X", "{a;b}"],
]) {
  style.cssText = "";
  style.setProperty(name, value);
  console.log(`${name}: ${value} => ${style.cssText} ${style.length} ${CSS.supports(name, value)}`);
}
style.cssText = "COLOR: red !important; color: blue; bogus: 1; top:; margin: 1px; hyphens: auto";
style.marginTop = "2px";
console.log(style.cssText, style.marginLeft, [...style].join());
style.removeProperty("margin-left");
console.log(style.cssText, JSON.stringify(style.margin));
for (const condition of [
  "display: grid",
  "(display: grid) and (not (top: red))",
  "(-moz-appearance: none)",
  "(accent-color: red)",
  "selector(:has(a))",
  "selector(:bogus)",
  "(--a: b)",
  "",
]) {
  console.log(condition, CSS.supports(condition));
}
