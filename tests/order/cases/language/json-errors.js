// The wording of errors from JSON.parse and JSON.stringify.
function report(...attempts) {
  for (const attempt of attempts) {
    try {
      attempt();
      console.log("no error");
    } catch (error) {
      console.log(`${error.name}: ${error.message}`);
    }
  }
}

const texts = [
  "", " ", "undefined", "[object Object]", "NaN", "nope", "tru", "trux", "nul1", 'nul"', "truex", "<html>",
  "<!DOCTYPE html><html><head></head></html>", "Internal Server Error", "{", "[", "[1", '{"a"', '{"a":', '{"a":1',
  "{a:1}", "{'a':1}", '{"a":1,}', '{"a":1,"b" 2}', '{"a" 1}', "[1,]", "[1 2]", '{"a":1}x', "1 2", '"open', '"a\nb"',
  '"\\x"', '"\\u12"', "-", "01", "1.", "1e", "é", '["é", oops]', '["é" 1]', '{\n  "a": 1\n  "b": 2\n}', "{\r\n\r\n]",
  '{"first": 1, "second": oops, "third": 3}', '{"first": 1, "second": 2, "third": }',
];
report(...texts.map((text) => () => JSON.parse(text)));

class Link {}
function ring(size) {
  const first = new Link();
  let last = first;
  while (--size) last = last.next = size % 2 ? {} : new Link();
  last.back = first;
  return { first };
}
const list = [];
list.push({ list });
report(...[1, 2, 3, 4, 6].map((size) => () => JSON.stringify(ring(size))));
report(() => JSON.stringify(list), () => JSON.stringify(1n));
