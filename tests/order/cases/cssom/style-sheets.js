// Style sheets are split into rules, which can be read, edited and adopted.
const attempt = (action) => { try { action(); } catch (error) { console.log(error.name); } };
const sheet = new CSSStyleSheet({ media: "screen,print" });
sheet.replaceSync(`@charset "x"; a>b,c  d{color:red} .e{} @media (min-width:1px){p{top:1px} q{}} @unknown{} 3{}
  @keyframes k{from{top:0px}50%,to{top:1px}} @font-face{font-family:x;src:url("a")} @supports (top:0){p{top:1px}}
  @layer a,b; @layer c{p{top:1px}} p{top:1px;&:hover{top:2px} b{top:3px} left:0px} :host([a]) ::slotted(b){top:0px}`);
for (const rule of sheet.cssRules) console.log(rule.constructor.name, rule.type, JSON.stringify(rule.cssText));
const [first, , media, keyframes] = sheet.cssRules;
first.style.top = "4px";
first.selectorText = "h1+h2";
media.insertRule("i{left:1px}", 1);
media.media.appendMedium("print");
keyframes.deleteRule("from");
keyframes.appendRule("10%{left:1px}");
console.log(JSON.stringify([first.cssText, media.cssText, keyframes.cssText, media.conditionText, keyframes.name]));
console.log(media.cssRules[1].parentRule === media, media.cssRules[1].parentStyleSheet === sheet, sheet.media.mediaText);
console.log(sheet.insertRule("u{top:1px}", 1), sheet.cssRules[1].cssText, sheet.cssRules[0] === first);
sheet.deleteRule(0);
console.log(first.parentStyleSheet === null, sheet.cssRules.length);
attempt(() => sheet.insertRule("a"));
attempt(() => sheet.insertRule("a::-moz-placeholder{}"));
attempt(() => sheet.insertRule("a{} b{}"));
attempt(() => sheet.insertRule("a{}", 99));
attempt(() => sheet.insertRule("@import url(a.css);"));
attempt(() => sheet.deleteRule(99));

const element = document.createElement("style");
element.textContent = "a { top: 1px }";
console.log(element.sheet === null);
document.head.append(element);
const own = element.sheet;
own.insertRule("b { top: 2px }", 1);
console.log(own.cssRules.length, own.ownerNode === element, document.styleSheets.length, document.styleSheets[0] === own);
attempt(() => own.replaceSync(""));
attempt(() => own.insertRule("@import url(a.css);", 1));
element.append("i {} u {}");
console.log(element.sheet === own, element.sheet.cssRules.length, own.ownerNode === null);

const root = document.createElement("div").attachShadow({ mode: "open" });
root.adoptedStyleSheets = [sheet];
root.adoptedStyleSheets.push(new CSSStyleSheet());
console.log(root.adoptedStyleSheets.length, root.adoptedStyleSheets[0] === sheet, Array.isArray(root.adoptedStyleSheets));
attempt(() => root.adoptedStyleSheets.push(1));
attempt(() => (document.adoptedStyleSheets = [element.sheet]));
element.remove();
console.log(element.sheet === null, document.styleSheets.length);

setTimeout(() => console.log("timer"));
sheet.replace("a{}").then((same) => console.log("replaced", same === sheet));
console.log(sheet.cssRules.length);
queueMicrotask(() => console.log("microtask"));
