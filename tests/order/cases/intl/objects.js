console.log(`${Intl}`, `${new Intl.Collator()}`, Object.keys(Intl).length, Object.keys(globalThis).includes("Intl"));
console.log(JSON.stringify(Object.getOwnPropertyDescriptor(Number.prototype, "toLocaleString")), "".localeCompare.name, "".localeCompare.length);
const format = Intl.NumberFormat();
console.log(format instanceof Intl.NumberFormat, format.format === format.format, format.format.length);
class Derived extends Intl.DateTimeFormat {}
console.log(new Derived() instanceof Derived, new Derived("en", { timeZone: "UTC" }).format(0));
console.log([1234.5, null, 10n ** 4n, new Number(0.5)].toLocaleString("de"), new Uint16Array([1000, 2]).toLocaleString("de"));

// Options are read on every call, even when the formatter is one that was made before.
const options = { maximumFractionDigits: 1 };
console.log((1.25).toLocaleString("en", options), (options.maximumFractionDigits = 0), (1.25).toLocaleString("en", options));
for (const name of ["NumberFormat", "DateTimeFormat", "Collator", "PluralRules", "RelativeTimeFormat", "ListFormat"]) {
  const reads = [];
  new Intl[name]("en", new Proxy({}, { get: (_, key) => void reads.push(key) }));
  console.log(name, reads.join());
}

for (const attempt of [
  () => new Intl.NumberFormat("en_US"),
  () => new Intl.NumberFormat([1]),
  () => new Intl.NumberFormat("en", { style: "money" }),
  () => new Intl.NumberFormat("en", { style: "currency" }),
  () => new Intl.NumberFormat("en", { unit: "parsec" }),
  () => (1).toLocaleString("en", { minimumFractionDigits: 3, maximumFractionDigits: 1 }),
  () => new Intl.DateTimeFormat("en", { timeZone: "Mars/Olympus" }),
  () => new Intl.DateTimeFormat().format(NaN),
  () => new Date(0).toLocaleDateString("en", { timeStyle: "long" }),
  () => Intl.PluralRules(),
  () => new Intl.RelativeTimeFormat().format(1, "decade"),
  () => new Intl.ListFormat().format([1]),
  () => new Intl.Locale("en", { region: "x" }),
  () => Number.prototype.toLocaleString.call("1"),
]) {
  try {
    console.log(attempt());
  } catch (error) {
    console.log(`${error}`);
  }
}
