// How frames are named and placed, beyond the plain calls of error-stack.js.
const frames = () => console.log(new Error().stack.replace(/[^\s(]*\//g, "").split("\n").slice(2, 4).join());
const tools = { catch() { frames(); }, get size() { frames(); }, arrow: () => frames(), *steps() { frames(); } };
function plain() { frames(); }
tools.catch();
tools.size;
tools.arrow();
tools?.arrow();
tools.arrow?.();
tools.steps().next();
plain.call(tools);
plain.apply(null, []);
plain.bind(1)();
Reflect.apply(plain, globalThis, []);
plain(...[1]);
plain`text`;
new plain;
[function () { frames(); }][0]();
Array.from([1], plain);
"a".replace("a", plain);
new Promise(plain);
class Base { constructor() { frames(); } }
class Derived extends Base { constructor() { super(); } }
new Derived();
(async function later() { await 0; frames(); })();
