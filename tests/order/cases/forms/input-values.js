// Value modes, sanitisation, dirty flags, numbers and dates.
const make = (attributes) => Object.assign(document.createElement("div"), { innerHTML: `<input ${attributes}>` }).firstChild;
const attempt = (step) => { try { return step(); } catch (error) { return error.name; } };
const samples = {
  "type=text": [" a\r\nb "], "type=email multiple": [" a@b , c@d "], "type=url": [" http://a "], "type=color": ["#ABCDEF", "red", "x"],
  "type=number": ["1e3", "1.", ".5", "+1", " 1", "-0", "1e999"], "type=range min=0 max=1 step=0.1": ["0.35", "9", "x"], "type=range min=5 max=1": ["3"],
  "type=date": ["2024-02-29", "2023-02-29", "24-01-01"], "type=month": ["1969-12", "2024-13"], "type=week": ["2020-W53", "2021-W53"],
  "type=time": ["23:59:01.5", "24:00", "1:00"], "type=datetime-local": ["2020-01-01 10:00:00", "2020-01-01T10:00:00.500"],
  "type=checkbox": ["v"], "type=file": ["", "a"],
};
for (const [attributes, values] of Object.entries(samples)) {
  const input = make(attributes);
  const show = () => `${JSON.stringify(input.value)} ${input.valueAsNumber} ${input.valueAsDate?.toISOString()}`;
  console.log(attributes, show());
  for (const value of values) console.log(" ", attempt(() => ((input.value = value), show())));
}
for (const type of ["date", "month", "week", "time", "datetime-local", "number", "text"]) {
  const input = make(`type=${type}`);
  console.log(type, attempt(() => ((input.valueAsNumber = type === "month" ? 650 : 1700000000500), input.value)),
    attempt(() => ((input.valueAsDate = new Date(86400000 * 365)), input.value)));
}
for (const attributes of ["type=number step=0.1 value=0.2", "type=number min=1 step=2 max=6", "type=number step=any", "type=date value=2024-02-28", "type=time value=10:00", "type=week value=2020-W52", "type=range"]) {
  const input = make(attributes);
  console.log(attributes, [1, 1, 5, -2].map((count) => attempt(() => (input.stepUp(count), input.value))).join());
}
const input = make("value=a");
input.defaultValue = "b";
console.log(input.value);
input.value = "c";
input.defaultValue = "d";
console.log(input.value, input.cloneNode().value, input.selectionStart);
input.type = "hidden";
console.log(input.outerHTML, input.selectionStart);
input.type = "text";
input.value = "hello";
input.setSelectionRange(1, 9, "backward");
console.log(input.selectionStart, input.selectionEnd, input.selectionDirection);
for (const mode of ["preserve", "select", "start", "end"]) {
  input.setRangeText("XY", 0, 1, mode);
  console.log(input.value, input.selectionStart, input.selectionEnd);
}
const area = document.createElement("textarea");
area.textContent = "a\r\nb";
console.log(JSON.stringify(area.value), area.textLength);
area.value = null;
area.append("c");
console.log(JSON.stringify([area.value, area.defaultValue]));
