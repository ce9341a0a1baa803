// Showing a popover hides the automatic ones that are not its ancestors.
document.body.innerHTML = `<div id=a popover><div id=b popover></div></div><div id=c popover></div>
  <div id=h popover=hint></div><div id=m popover=manual></div><dialog id=d></dialog>`;
document.addEventListener("beforetoggle", (event) => console.log(" ", event.target.id, event.newState), true);
const step = (label, action) => {
  try { action(); } catch (error) { console.log(" ", error.name); }
  console.log(`${label}: ${[...document.querySelectorAll(":popover-open")].map(({ id }) => id)}`);
};
step("nested", () => [m, a, b, h].forEach((popover) => popover.showPopover()));
step("again", () => a.showPopover());
step("sibling", () => c.showPopover());
step("with a source", () => a.showPopover({ source: c }));
step("hide the bottom", () => c.hidePopover());
step("toggle", () => console.log(a.togglePopover(), a.togglePopover(true), c.togglePopover({ force: false })));
step("change of kind", () => (m.popover = "auto"));
step("modal dialog", () => d.showModal());
step("modal again", () => d.show());
step("cancelled", () => { c.onbeforetoggle = () => false; c.showPopover(); });
step("no popover", () => document.body.showPopover());
step("detached", () => c.cloneNode().showPopover());
