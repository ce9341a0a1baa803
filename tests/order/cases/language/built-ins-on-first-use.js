// Built-ins look the same whenever a page first touches them.
const original = Array.prototype.toString;
Array.prototype.toString = () => "replaced";
const View = DataView;
globalThis.DataView = null;
Int8Array = 1;
console.log(new Uint8Array([1, 2]).toString(), Uint8Array.prototype.toString === original, DataView, Int8Array);
console.log(new View(new ArrayBuffer(2)).byteLength, new Float64Array(1).buffer instanceof ArrayBuffer, typeof Atomics.add);
console.log(JSON.stringify(Object.getOwnPropertyDescriptor(globalThis, "Int16Array")), Uint8Array.fromHex("0a")[0]);
try {
  atob("%");
} catch (error) {
  console.log(error instanceof DOMException, error.name, error.code);
}
console.log(`${Math.max}`, `${original.bind()}`);
