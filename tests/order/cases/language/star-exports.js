const url = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
const barrel = (...parts) => url(parts.map((part) => `export * from "${part}";`).join(""));
const shared = url("export const a = 1, b = 2");
const swapped = url(`export { a as b, a as c } from "${shared}"`);
const many = Array.from({ length: 50 }, (_, i) => url(`export const n${i} = ${i}`));
import(barrel(shared, barrel(shared), swapped, ...many, barrel(...many))).then((all) => {
  console.log(Object.keys(all).length, all.a, "b" in all, all.c, all.n49);
});
