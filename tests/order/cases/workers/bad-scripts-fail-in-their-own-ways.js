// Which scripts start, and what kind of event tells of those that don't.
const script = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
const starts = {
  "served as text": ["assets/plain-text.txt", "classic"],
  "classic syntax error": [script("}"), "classic"],
  "module syntax error": [script("}"), "module"],
  "imported syntax error": [script(`import "${script("}")}"`), "module"],
  "missing export": [script(`import { none } from "${script("")}"`), "module"],
  "module that throws": [script("throw 1"), "module"],
};
(async () => {
  for (const [name, [url, type]] of Object.entries(starts)) {
    const worker = new Worker(url, { type });
    const event = await new Promise((done) => {
      worker.onmessage = worker.onerror = (event) => (event.preventDefault(), done(event));
    });
    console.log(name, event.type, event.constructor.name);
  }
})();
