const locales = ["en", "en-IN", "de", "de-CH", "fr", "es", "pt-BR", "ru", "ar", "ar-EG", "hi", "ja", "zh", "zh-TW"];
const show = (options, ...values) => {
  console.log(JSON.stringify(options));
  for (const locale of locales) console.log(" ", locale, values.map(new Intl.NumberFormat(locale, options).format).join(" | "));
};
show({}, 1234, -1234567.8915, -0, NaN, -Infinity, 10n ** 22n, "12345678901234567890.125");
show({ style: "percent", signDisplay: "exceptZero" }, 0.256, -12, 0.0001);
show({ style: "currency", currency: "USD" }, 1234.5, -1.005);
show({ style: "currency", currency: "JPY", currencySign: "accounting" }, 1234.5, -3);
show({ style: "currency", currency: "EUR", currencyDisplay: "name", maximumFractionDigits: 0 }, 1, 2, 5);
show({ style: "currency", currency: "CHF", currencyDisplay: "code" }, -7);
show({ notation: "compact" }, 999, 1234, 999999, 15e8);
show({ notation: "compact", compactDisplay: "long" }, 1000, 2e6, 5e6);
show({ notation: "engineering" }, 12345, -0.00012);
show({ style: "unit", unit: "kilometer", unitDisplay: "long" }, 1, 2, 5);
show({ style: "unit", unit: "megabyte-per-second" }, 1.5);
show({ useGrouping: true, minimumIntegerDigits: 2, minimumFractionDigits: 2 }, 1, 1234);

for (const roundingMode of ["ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfExpand", "halfTrunc", "halfEven"]) {
  console.log(roundingMode, [2.5, -2.5, 3.5, 2.4].toLocaleString("en", { roundingMode, maximumFractionDigits: 0 }));
}
for (const options of [
  { maximumSignificantDigits: 2, minimumSignificantDigits: 2 },
  { maximumSignificantDigits: 2, maximumFractionDigits: 2, roundingPriority: "morePrecision" },
  { maximumSignificantDigits: 2, maximumFractionDigits: 2, roundingPriority: "lessPrecision" },
  { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 25 },
  { minimumFractionDigits: 2, trailingZeroDisplay: "stripIfInteger" },
]) {
  console.log([0, 0.00456, 1.625, 9.999, 123].map((number) => number.toLocaleString("en", options)).join(" "));
}
const money = new Intl.NumberFormat("de", { style: "currency", currency: "eur" });
console.log(JSON.stringify(money.formatToParts(-1234.5)));
console.log(JSON.stringify(money.resolvedOptions()));
