// A toggle event is a task. A second change before it runs replaces it, at the back of the queue.
document.body.innerHTML = `<details id=a name=g></details><details id=b name=g></details><dialog id=d></dialog><p id=p popover>`;
const log = (event) => console.log(event.type, event.target.id, event.oldState ?? "", event.newState ?? "", event.cancelable);
for (const type of ["beforetoggle", "toggle", "cancel"]) document.addEventListener(type, log, true);
const post = (label) => scheduler.postTask(() => console.log(label));
const steps = [
  () => { post("before"); a.open = true; post("between"); a.open = false; post("after"); },
  () => { a.open = true; b.open = true; console.log(a.open, b.open); },
  () => { post("before"); d.showModal(); post("after"); console.log(d.matches(":modal"), d.closedBy); },
  () => { post("before"); d.close("x"); post("after"); },
  () => { d.show(); d.requestClose("y"); console.log(d.open, d.returnValue); },
  () => { post("before"); p.showPopover(); post("between"); p.hidePopover(); post("after"); },
  () => { p.showPopover(); p.remove(); console.log("removed"); },
  () => { document.body.insertAdjacentHTML("beforeend", "<details id=c open></details><details id=e name=g open></details>"); console.log(e.open); },
];
(async () => {
  for (const [index, step] of steps.entries()) {
    await new Promise((done) => setTimeout(done, 100));
    console.log(`step ${index}`);
    step();
  }
})();
