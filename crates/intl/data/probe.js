// Runs in Chromium for record.mjs, and works a locale's patterns out from what it formats.
// In a pattern, `{MMM}` is a field as in https://unicode.org/reports/tr35/tr35-dates.html#Date_Field_Symbol_Table.
/* oxlint-disable no-unused-vars -- record.mjs calls the functions */

/** The languages that get names of units, currencies, regions and languages, which are large. */
const NAMED = "ar da de en es fi fr he hi id it ja ko nb nl no pl pt ru sv th tr uk vi zh".split(" ");
const UNITS = `bit byte kilobit kilobyte megabit megabyte gigabit gigabyte terabit terabyte petabyte celsius fahrenheit
  degree percent kilometer-per-hour mile-per-hour meter-per-second mile-per-gallon liter-per-kilometer`.split(/\s+/);
const WIDTHS = { short: 3, long: 4, narrow: 5 };
/** Two, because a name's forms often differ in some months only. */
const DATES = [Date.UTC(2024, 1, 5, 3, 4, 5), Date.UTC(2024, 4, 8, 9, 4, 5)];
const KINDS = {
  G: "era",
  y: "year",
  M: "month",
  L: "month",
  E: "weekday",
  c: "weekday",
  d: "day",
  B: "dayPeriod",
  h: "hour",
  H: "hour",
  m: "minute",
  s: "second",
  z: "timeZoneName",
};

/** Every way to take one string from each list. @param {...string[]} lists */
const product = (...lists) => lists.reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => head + tail)));

const MINUTES = ["", ...product(["m", "mm"], ["", "s", "ss"])];
const SKELETONS = [
  ...product(["", "y", "yy", "Gy"], ["", "M", "MM", "MMM", "MMMM"], ["", "EEE", "EEEE"], ["", "d", "dd"]).slice(1),
  ...product(["h", "hh", "H", "HH"], MINUTES, ["", "z"]),
  ...product(["EEE", "EEEE"], ["h", "hh", "H", "HH"], MINUTES),
  ...product(["Bh", "Bhh"], MINUTES),
  ...[...MINUTES.slice(1), "B", "s", "ss"],
];

/** The options that a skeleton stands for. @param {string} skeleton */
function optionsFor(skeleton) {
  const option = (/** @type {string} */ field) => [
    KINDS[field[0]],
    "GBz".includes(field) ? "short" : ["numeric", "2-digit", "short", "long"][field.length - 1],
  ];
  return {
    ...Object.fromEntries(skeleton.match(/(.)\1*/g).map(option)),
    hourCycle: skeleton.includes("h") ? "h12" : "h23",
  };
}

/** @returns {string[]} */
function availableLocales() {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const regions = [...product(["-"], letters, letters).map((code) => code.toUpperCase()), "-001", "-150", "-419"];
  const exists = (/** @type {string} */ tag) => new Intl.NumberFormat(tag).resolvedOptions().locale === tag;
  const languages = Intl.DateTimeFormat.supportedLocalesOf(product(letters, letters, ["", ...letters])).filter(
    (tag) => !tag.includes("-"),
  );
  const stems = product(languages, ["", "-Arab", "-Cyrl", "-Deva", "-Guru", "-Hans", "-Hant", "-Latn"]).filter(exists);
  return [...stems, ...product(stems, regions).filter(exists)];
}

/** @param {string} tag @returns {Record<string, string>} */
function describe(tag) {
  return {
    ...describeDates(tag),
    ...describeDayPeriods(tag),
    ...describeZones(tag),
    ...describeNumbers(tag),
    ...(NAMED.includes(tag.split("-")[0]) && describeNames(tag)),
  };
}

/** @param {string} tag */
function describeDates(tag) {
  const partsOf = (/** @type {object} */ options) => {
    const format = new Intl.DateTimeFormat(`${tag}-u-ca-gregory-nu-latn`, { timeZone: "UTC", ...options });
    return DATES.map((date) => format.formatToParts(date));
  };
  const sample = (/** @type {Intl.DateTimeFormatPart[][]} */ parts, /** @type {string} */ type) =>
    parts.map((list) => list.find((part) => part.type === type)?.value).join();
  const forms = (/** @type {string} */ type, /** @type {string} */ symbol, /** @type {object} */ context) =>
    Object.entries(WIDTHS).map(([width, length]) => ({
      symbol: symbol.repeat(length),
      text: sample(partsOf({ ...context, [type]: width }), type),
    }));
  const names = {
    month: [forms("month", "M", { day: "numeric" }), forms("month", "L", {})],
    weekday: [forms("weekday", "E", { year: "numeric", month: "long", day: "numeric" }), forms("weekday", "c", {})],
  };

  const pattern = (/** @type {Intl.DateTimeFormatOptions} */ options) => {
    const parts = partsOf(options);
    const field = (/** @type {Intl.DateTimeFormatPart} */ { type, value }) => {
      const text = sample(parts, type);
      if (type === "era") return "G";
      if (type === "year") return value.length === 2 ? "yy" : "y";
      if (type === "timeZoneName") return options.timeStyle === "full" ? "zzzz" : "z";
      if (type === "dayPeriod") return options.dayPeriod || text !== `${value},${value}` ? "B" : "a";
      const hour = options.hourCycle === "h23" ? "H" : "h";
      if (/^\d+$/.test(value))
        return { month: "M", day: "d", hour, minute: "m", second: "s" }[type].repeat(value.length);
      const [inDate, alone] = names[type];
      const wanted = WIDTHS[options[type] ?? (["full", "long"].includes(options.dateStyle) ? "long" : "short")];
      const candidates = options.day || options.dateStyle ? [...inDate, ...alone] : [...alone, ...inDate];
      const matches = candidates.filter((form) => form.text === text).map((form) => form.symbol);
      return matches.find((symbol) => symbol.length === wanted) ?? matches[0] ?? inDate[wanted - 3].symbol;
    };
    return parts[0].map((part) => (part.type === "literal" ? part.value : `{${field(part)}}`)).join("");
  };

  const patterns = Object.fromEntries(SKELETONS.map((skeleton) => [skeleton, pattern(optionsFor(skeleton))]));
  // Left out are the patterns that `find` in src/date/pattern.rs makes by widening a field of another.
  const values = { ...patterns };
  for (const skeleton of SKELETONS) {
    const wide = skeleton.match(/(.)\1*/g).find((field) => field.length % 2 === 0);
    const widen = (/** @type {string} */ field) =>
      KINDS[field[0]] === KINDS[wide[0]] && field.length === wide.length - 1 ? field + field[0] : field;
    const derived = wide && patterns[skeleton.replace(wide, wide.slice(1))].replace(/(?<=\{)\w+/g, widen);
    if (derived === patterns[skeleton]) delete values[skeleton];
  }
  for (const style of ["full", "long", "medium", "short"]) {
    const date = (values[`date-${style}`] = pattern({ dateStyle: style }));
    values[`h-${style}`] = pattern({ timeStyle: style, hourCycle: "h12" });
    values[`H-${style}`] = pattern({ timeStyle: style, hourCycle: "h23" });
    const [time, both] = [pattern({ timeStyle: "full" }), pattern({ dateStyle: style, timeStyle: "full" })];
    values[`join-${style}`] = both.replace(date, "{1}").replace(time, "{0}");
    if (!both.includes(date) || !both.includes(time))
      throw new Error(`${tag}: ${both} is not made of ${date} and ${time}`);
  }
  const resolved = (/** @type {object} */ options) =>
    new Intl.DateTimeFormat(tag, { hour: "numeric", ...options }).resolvedOptions();
  return {
    ...values,
    calendar: resolved({}).calendar,
    cycle: resolved({}).hourCycle,
    cycle12: resolved({ hour12: true }).hourCycle,
  };
}

/** In an offset's pattern, `{h}` is the hours and `{m}` the minutes. @param {string} tag */
function describeZones(tag) {
  const name = (/** @type {string} */ timeZone, /** @type {string} */ timeZoneName) => {
    const parts = new Intl.DateTimeFormat(`${tag}-u-nu-latn`, { timeZone, timeZoneName }).formatToParts(0);
    return parts.find((part) => part.type === "timeZoneName").value;
  };
  const offset = (/** @type {string} */ sign) =>
    name(`${sign}11:30`, "longOffset").replace("11", "{h}").replace("30", "{m}");
  return { utc: name("UTC", "short"), east: offset("+"), west: offset("-") };
}

/** A value lists `hour:name` for each hour at which the name changes. @param {string} tag */
function describeDayPeriods(tag) {
  const values = {};
  for (const dayPeriod of [undefined, ...Object.keys(WIDTHS)]) {
    const format = new Intl.DateTimeFormat(tag, {
      timeZone: "UTC",
      hour: "numeric",
      minute: "numeric",
      hourCycle: "h12",
      dayPeriod,
    });
    const nameAt = (/** @type {number} */ hour) =>
      format.formatToParts(hour * 3.6e6).find((part) => part.type === "dayPeriod")?.value;
    const names = Array.from({ length: 24 }, (_, hour) => nameAt(hour + 0.5));
    values[`periods-${dayPeriod ?? "plain"}`] = names
      .flatMap((name, hour) => (name === names[hour - 1] ? [] : `${hour}:${name}`))
      .join("|");
    if (nameAt(12) !== names[12]) values[`noon-${dayPeriod ?? "plain"}`] = nameAt(12);
  }
  return values;
}

/** @param {string} tag */
function describeNumbers(tag) {
  const format = new Intl.NumberFormat(tag, { notation: "scientific" });
  const exponent = format.formatToParts(10).find((part) => part.type === "exponentSeparator").value;
  const values = { digits: format.resolvedOptions().numberingSystem, nan: format.format(NaN), exponent };
  const percent = new Intl.NumberFormat(tag, { style: "percent" });
  const minus = new Intl.NumberFormat(tag).format(-Infinity).replace("∞", "");
  values.percent = percent.format(Infinity).replace("∞", "{0}");
  values["percent-negative"] = percent.format(-Infinity).replace("∞", "{0}").replace(minus, "-");
  // ICU4X gives the root's symbol where a locale prefers the code, so its symbols are of no use.
  for (const currency of Intl.supportedValuesOf("currency")) {
    const [symbol, narrow] = ["symbol", "narrowSymbol"].map((currencyDisplay) => {
      const parts = new Intl.NumberFormat(tag, { style: "currency", currency, currencyDisplay }).formatToParts(1);
      return parts.find((part) => part.type === "currency").value;
    });
    if (symbol !== currency) values[currency] = symbol;
    if (narrow !== symbol) values[`${currency}n`] = narrow;
  }
  return values;
}

/** A unit's value is its `other` form, then `|category:form` for those that differ. @param {string} tag */
function describeNames(tag) {
  const rules = new Intl.PluralRules(tag);
  const samples = new Map([1.5, 1e6, 100, 11, 5, 3, 0, 2, 1].map((number) => [rules.select(number), number]));
  const name = (/** @type {string} */ type, /** @type {string} */ code) =>
    new Intl.DisplayNames(tag, { type }).of(code);
  const qualified = name("language", "it-Cyrl-JP")
    .replace(name("language", "it"), "{0}")
    .replace(name("script", "Cyrl"), "{1}")
    .replace(name("region", "JP"), "{2}");
  const values = { named: "yes", qualified };
  for (const unitDisplay of Object.keys(WIDTHS)) {
    const formsOf = (/** @type {string} */ unit) => {
      const format = new Intl.NumberFormat(`${tag}-u-nu-latn`, { style: "unit", unit, unitDisplay });
      return (/** @type {string} */ category) =>
        format.format(samples.get(category)).replace(/\d([\d\s.,'’]*\d)?/, "{0}");
    };
    for (const unit of UNITS) {
      const form = formsOf(unit);
      const special = [...samples.keys()].filter((category) => form(category) !== form("other"));
      values[`${unitDisplay}-${unit}`] = [
        form("other"),
        ...special.map((category) => `${category}:${form(category)}`),
      ].join("|");
    }
    for (const unit of ["second", "minute", "hour", "day", "week", "month", "year"]) {
      values[`${unitDisplay}-per-${unit}`] = formsOf(`gram-per-${unit}`)("other").replace(
        formsOf("gram")("other"),
        "{0}",
      );
    }
  }
  return values;
}
