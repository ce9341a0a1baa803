console.log(Intl.getCanonicalLocales(["EN-us", "iw", "zh-hant-tw", "en-US", "de-u-nu-latn-co-phonebk"]).join());
console.log(Intl.NumberFormat.supportedLocalesOf(["zz", "de-AT", "en-XX", "tlh"]).join());
for (const tag of ["zz", "en-XX", "zh-Hans-CN", "de-u-nu-arab-co-phonebk-kn", "pt-BR"]) {
  const services = [Intl.NumberFormat, Intl.DateTimeFormat, Intl.Collator, Intl.PluralRules, Intl.ListFormat];
  console.log(services.map((Service) => new Service([tag]).resolvedOptions().locale).join(" "));
}
console.log((1234.5).toLocaleString("en-u-nu-deva"), (12).toLocaleString("ar-EG", { numberingSystem: "latn" }));

const locale = new Intl.Locale("sr-u-ca-gregory", { region: "me", hourCycle: "h23", numeric: true });
console.log(`${locale}`, locale.baseName, locale.language, locale.script, locale.calendar, locale.numeric);
console.log(`${locale.maximize()}`, `${new Intl.Locale("zh-Hans-CN").minimize()}`, (1e4).toLocaleString(new Intl.Locale("de")));
for (const tag of ["en-US", "de", "ar-EG"]) {
  console.log(JSON.stringify([new Intl.Locale(tag).getWeekInfo(), new Intl.Locale(tag).getTextInfo()]));
}
