// Values come back in one spelling, and a length needs a unit unless it is zero or the page is in quirks mode.
const { style } = document.body;
const declarations = {
  color: ["#F00", "#11223380", "#1234", "#12", "rgba(1,2,3,.5)", "var( --a,0 )"],
  width: [0, 5, "1.50EM", "33.333333333%", "calc( 50% - 2px )", "-0px", "1e2px"],
  zIndex: [2147483647, "a=b"],
  opacity: [".50", 1 / 3],
  lineHeight: [0, 1.5],
  margin: ["0  auto", "1px/**/2px"],
  gridArea: ["1/2"],
  gridTemplateColumns: ["[a]repeat(2,1fr)"],
  transform: ["translate(0,2px)scale(2)"],
  backgroundImage: ["url(a.png)"],
  fontFamily: ["'A b',serif"],
  webkitTransform: ["none"],
  wordWrap: ["normal"],
};
for (const [property, values] of Object.entries(declarations)) {
  for (const value of values) {
    style.cssText = "";
    style[property] = value;
    console.log(`${property} = ${value} -> ${style.cssText} -> ${style[property]}`);
  }
}
const quirky = new DOMParser().parseFromString("<p style='top: 3'>", "text/html").body.firstChild.style;
quirky.width = 5;
console.log(quirky.cssText);
