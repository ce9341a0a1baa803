const { body } = document;
const p = document.createElement("p");
for (const attempt of [
  () => body.removeChild(p),
  () => body.insertBefore(p, p.cloneNode()),
  () => body.replaceChild(p, p.cloneNode()),
  () => body.appendChild(null),
  () => body.insertBefore(p, 1),
  () => p.appendChild(p),
  () => document.querySelector("##"),
  () => body.matches(""),
  () => document.createElement("a b"),
  () => p.setAttribute("a b", 1),
  () => p.classList.add(""),
  () => p.classList.add("a b"),
  () => new MutationObserver(() => {}).observe(null, {}),
  () => new MutationObserver(() => {}).observe(p, {}),
  () => p.dispatchEvent(document.createEvent("Event")),
]) {
  try { attempt(); } catch (error) { console.log(`${error.name}: ${error.message}`); }
}
for (const xml of ["<a b='>'\nc = \"'\"/>", "<a b/>", "<a b=c/>", "<a b='<'/>", "<!DOCTYPE a [<!-- x -->]><a/>"]) {
  console.log(new DOMParser().parseFromString(xml, "text/xml").querySelector("parsererror") ? "malformed" : "fine");
}
