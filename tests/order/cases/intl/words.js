for (const locale of ["en", "de", "fr", "es", "pt", "ru", "ar", "ja", "zh"]) {
  const rules = new Intl.PluralRules(locale);
  console.log(locale, [0, 1, 2, 5, 11, 21, 1.5, 1e6].map((number) => rules.select(number)).join(), rules.selectRange(1, 2));
  const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
  console.log(" ", [-2, -1, 0, 1, 5, -1234.5].map((number) => relative.format(number, "days")).join(" | "));
  console.log(" ", ["conjunction", "disjunction"].map((type) => new Intl.ListFormat(locale, { type }).format(["a", "b", "i"])).join(" | "));
  const names = { region: "US", language: "de-CH", script: "Cyrl", currency: "EUR" };
  console.log(" ", Object.entries(names).map(([type, code]) => new Intl.DisplayNames(locale, { type }).of(code)).join(" | "));
}
console.log([1, 2, 3, 4, 11, 22].map((number) => new Intl.PluralRules("en", { type: "ordinal" }).select(number)).join());
console.log(new Intl.PluralRules("en", { minimumFractionDigits: 1 }).select(1));
console.log(JSON.stringify(new Intl.RelativeTimeFormat("en", { style: "short" }).formatToParts(-1.5, "hour")));
console.log(JSON.stringify(new Intl.ListFormat("en").formatToParts(new Set(["a", "b", "c"]))));

const words = "z Z ä a A ñ n o item10 item2 a-c ab é e я 中 安".split(" ");
for (const [locale, options] of [
  [],
  ["sv"],
  ["es"],
  ["zh"],
  ["de-u-co-phonebk"],
  ["en", { numeric: true }],
  ["en", { sensitivity: "base" }],
  ["en", { caseFirst: "upper", ignorePunctuation: true }],
]) {
  console.log(words.toSorted((a, b) => a.localeCompare(b, locale, options)).join(" "));
}
console.log("Iİ".toLocaleLowerCase("tr"), "iß".toLocaleUpperCase("tr"), "iß".toLocaleUpperCase(), escape("a\ud800b".toLocaleUpperCase()));

for (const granularity of ["grapheme", "word", "sentence"]) {
  const segments = new Intl.Segmenter("en", { granularity }).segment("It's 3.5 👩‍👩‍👧. Né?");
  console.log([...segments].map(({ segment, isWordLike }) => segment + (isWordLike ? "*" : "")).join("|"));
  console.log(segments.containing(10).index, segments.containing(99), [...new Intl.Segmenter("en", { granularity }).segment("")].length);
}
