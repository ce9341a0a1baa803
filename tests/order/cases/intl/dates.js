const locales = ["en", "en-GB", "de", "fr", "es", "pt-BR", "ru", "ar", "ar-EG", "hi", "ja", "zh", "ko"];
const date = new Date(Date.UTC(2024, 2, 5, 7, 4, 9, 67));
for (const options of [
  {},
  { dateStyle: "full", timeStyle: "long" },
  { dateStyle: "short", timeStyle: "short" },
  { year: "numeric", month: "short", day: "numeric" },
  { year: "2-digit", month: "2-digit", day: "2-digit" },
  { weekday: "long", month: "long", day: "numeric" },
  { year: "numeric", month: "long" },
  { hour: "numeric", minute: "2-digit" },
  { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3, hour12: false },
  { weekday: "short", hour: "numeric", minute: "numeric", hour12: true },
  { hour: "numeric", dayPeriod: "long", hour12: true },
  { hour: "numeric", minute: "numeric", timeZone: "Asia/Kathmandu", timeZoneName: "longOffset" },
]) {
  console.log(JSON.stringify(options));
  for (const locale of locales) console.log(" ", locale, date.toLocaleString(locale, { timeZone: "UTC", ...options }));
}

for (const timeZone of ["America/New_York", "us/pacific", "Asia/Kolkata", "Etc/UTC", "Etc/GMT+5", "-0330", "+23:59"]) {
  const names = ["short", "long"].map((timeZoneName) => new Date(172e10).toLocaleTimeString("en", { timeZone, timeZoneName }));
  console.log(new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone, names.join(" | "));
}
// Either side of a change to summer time, and the ends of a Date's range.
for (const time of [1710053999999, 1710054000000, 8.64e15, -8.64e15, -63e12]) {
  console.log(new Date(time).toLocaleString("en", { timeZone: "America/New_York", era: "short" }));
}
for (const hourCycle of ["h11", "h12", "h23", "h24"]) {
  console.log(new Intl.DateTimeFormat("en", { timeZone: "UTC", hour: "numeric", minute: "numeric", hourCycle }).format(0));
}
const format = new Intl.DateTimeFormat("de", { timeZone: "UTC", month: "long", day: "numeric", hour: "numeric", minute: "numeric" });
console.log(JSON.stringify(format.formatToParts(date)));
console.log(JSON.stringify(format.resolvedOptions()));
console.log(new Date(NaN).toLocaleDateString());
console.log("the default zone is Date's:", Number(date.toLocaleString("en", { hour: "numeric", hour12: false })) === date.getHours());
