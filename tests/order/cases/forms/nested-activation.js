// A form does not let through the submit and reset events of a form inside it; a link gets the clicks of a plain button.
const make = (html) => Object.assign(document.createElement("div"), { innerHTML: html }).firstChild;
const outer = make("<form id=outer></form>");
outer.append(make("<form id=inner><button id=send></button><button id=clear type=reset></button></form>"));
document.body.append(outer, make("<a href=#link><label id=caption><button type=button></button></label></a>"));
for (const type of ["submit", "reset"]) {
  for (const node of [inner, outer, document.body]) {
    for (const capture of [true, false]) {
      node.addEventListener(type, (event) => (event.preventDefault(), console.log(type, node.id, capture)), capture);
    }
  }
}
send.click();
clear.click();
caption.click();
setTimeout(() => console.log(`hash ${location.hash}`), 100);
