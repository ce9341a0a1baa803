//! Packs `data/locales.txt` and what we use of `icu_experimental`'s data into the table that `src/data.rs` reads.
//!
//! Linked as it is, that data has over 50,000 pointers, which the loader would relocate at every start.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    env, fs,
    path::PathBuf,
};

use fixed_decimal::Decimal;
use icu_experimental::{
    dimension::provider::{
        currency::{displayname::*, essentials::*, extended::*, fractions::*, patterns::*},
        units::categorized_display_names::*,
    },
    displaynames::provider::*,
    provider::Baked,
    relativetime::provider::*,
};
use icu_locale::Locale;
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::prelude::*;
use zerotrie::ZeroTrieSimpleAscii;

const ROOT: &str = "und";

/// ECMA-402's units that ICU4X has names for.
const UNITS: &str = "acre centimeter day fluid-ounce foot gallon gram hectare hour inch kilogram kilometer liter \
    meter microsecond mile mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce \
    pound second stone week yard year";

/// Numbers that between them have every plural category of a language.
const SAMPLES: [&str; 10] = ["1.5", "1000000", "100", "11", "4", "5", "3", "0", "2", "1"];

/// Values by `locale/key`. A locale holds only what it would not inherit.
#[derive(Default)]
struct Table(BTreeMap<String, String>);

impl Table {
    fn get(&self, tag: &str, key: &str) -> &str {
        let inherited = || {
            if tag == ROOT {
                ""
            } else {
                self.get(tag.rsplit_once('-').map_or(ROOT, |(parent, _)| parent), key)
            }
        };
        self.0.get(&format!("{tag}/{key}")).map_or_else(inherited, String::as_str)
    }

    fn write(&self) {
        let (mut text, mut offsets) = (String::new(), HashMap::new());
        let mut offset_of = |value| {
            *offsets.entry(value).or_insert_with(|| {
                let offset = text.len();
                text.extend([value, "\n"]);
                offset
            })
        };
        let index: ZeroTrieSimpleAscii<Vec<u8>> =
            self.0.iter().map(|(key, value)| (key, offset_of(value.as_str()))).collect();
        let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
        fs::write(out.join("index"), index.as_bytes()).unwrap();
        fs::write(out.join("values"), text).unwrap();
    }
}

struct Extractor<'a> {
    table: &'a mut Table,
    tag: &'a str,
    locale: Locale,
    rules: PluralRules,
    samples: BTreeMap<String, PluralOperands>,
}

impl<'a> Extractor<'a> {
    fn new(table: &'a mut Table, tag: &'a str) -> Self {
        let locale: Locale = tag.parse().unwrap();
        let rules = PluralRules::try_new_cardinal((&locale).into()).unwrap();
        let operands = SAMPLES.map(|sample| PluralOperands::from(&sample.parse::<Decimal>().unwrap()));
        let category = |number| format!("{:?}", rules.category_for(number)).to_lowercase();
        let samples = operands.into_iter().map(|number| (category(number), number)).collect();
        Self { table, tag, locale, rules, samples }
    }

    fn load<M: DataMarker>(&self, attributes: &str) -> Option<DataPayload<M>>
    where
        Baked: DataProvider<M>,
    {
        self.request(attributes).map(|response| response.payload)
    }

    fn request<M: DataMarker>(&self, attributes: &str) -> Option<DataResponse<M>>
    where
        Baked: DataProvider<M>,
    {
        let locale = M::INFO.make_locale((&self.locale).into());
        let attributes = DataMarkerAttributes::from_str_or_panic(attributes);
        let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
        let mut request = DataRequest { id, ..Default::default() };
        request.metadata.silent = true;
        Baked.load(request).ok()
    }

    fn put(&mut self, key: &str, value: impl ToString) {
        let value = value.to_string();
        if self.table.get(self.tag, key) != value {
            self.table.0.insert(format!("{}/{key}", self.tag), value);
        }
    }

    fn put_plural<T: ToString>(&mut self, key: &str, form: impl Fn(PluralOperands, &PluralRules) -> T) {
        let form = |number| form(number, &self.rules).to_string();
        let other = form(self.samples["other"]);
        let forms = self.samples.iter().map(|(category, &number)| (category, form(number)));
        let special: String = forms
            .filter(|(_, form)| *form != other)
            .map(|(category, form)| format!("|{category}:{form}"))
            .collect();
        self.put(key, other + &special);
    }

    fn currency_patterns(&mut self) {
        let currency = self.load::<CurrencyEssentialsV1>("").unwrap();
        let currency = currency.get();
        for (starts, ends) in [(false, false), (false, true), (true, false), (true, true)] {
            for (key, pattern) in [
                ("standard", Some(currency.get_positive(starts, ends))),
                ("standard-negative", currency.get_negative(starts, ends)),
                ("accounting", Some(currency.get_positive_accounting(starts, ends))),
                ("accounting-negative", currency.get_negative_accounting(starts, ends)),
            ] {
                let pattern = pattern.map(|pattern| pattern.interpolate(["{0}", "{1}"]).to_string());
                // A sign brings its own direction mark.
                let pattern = pattern.map(|pattern| pattern.replace('−', "-").replace("\u{200e}-", "-"));
                self.put(&format!("{key}-{starts}-{ends}"), pattern.unwrap_or_default());
            }
        }
    }

    fn currency_names(&mut self, codes: &[String]) {
        let patterns = self.load::<CurrencyPatternsDataV1>("").unwrap();
        self.put_plural("currency-name", |number, rules| {
            patterns.get().get(number, rules).interpolate(["{0}", "{1}"]).to_string()
        });
        for code in codes {
            if let Some(names) = self.load::<CurrencyExtendedDataV1>(code) {
                self.put_plural(&format!("amount-{code}"), |number, rules| {
                    names.get().get(number, rules).to_owned()
                });
            }
            if let Some(name) = self.load::<CurrencyDisplaynameV1>(code) {
                self.put(&format!("currency-long-{code}"), &**name.get());
            }
        }
    }

    fn units(&mut self) {
        for key in UNITS
            .split(' ')
            .flat_map(|unit| ["long", "short", "narrow"].map(|width| format!("{width}-{unit}")))
        {
            // A unit's category depends on the region, so the one with the closest locale has the name.
            let closeness = |response: &&DataResponse<UnitsNamesAreaCoreV1>| {
                response
                    .metadata
                    .locale
                    .map_or(usize::MAX, |locale| locale.to_string().trim_start_matches(ROOT).len())
            };
            macro_rules! request_all {
                ($($marker:ty),*) => { [$(self.request::<$marker>(&key).map(DataResponse::cast)),*] };
            }
            let responses = request_all!(
                UnitsNamesAreaCoreV1,
                UnitsNamesAreaExtendedV1,
                UnitsNamesAreaOutlierV1,
                UnitsNamesDurationCoreV1,
                UnitsNamesDurationExtendedV1,
                UnitsNamesDurationOutlierV1,
                UnitsNamesLengthCoreV1,
                UnitsNamesLengthExtendedV1,
                UnitsNamesLengthOutlierV1,
                UnitsNamesMassCoreV1,
                UnitsNamesMassExtendedV1,
                UnitsNamesMassOutlierV1,
                UnitsNamesVolumeCoreV1,
                UnitsNamesVolumeExtendedV1,
                UnitsNamesVolumeOutlierV1
            );
            if let Some(DataResponse { payload: names, .. }) =
                responses.iter().flatten().max_by_key(closeness)
            {
                self.put_plural(&key, |number, rules| {
                    names.get().get(number, rules).interpolate(["{0}"]).to_string()
                });
            }
        }
    }

    fn relative_unit(&mut self, key: &str, data: &RelativeTimePatternData) {
        for (tense, patterns) in [("past", &data.past), ("future", &data.future)] {
            self.put_plural(&format!("{key}-{tense}"), |number, rules| {
                patterns.get(number, rules).interpolate(["{0}"]).to_string()
            });
        }
        for offset in -2..=2 {
            self.put(&format!("{key}{offset:+}"), data.get_relative(offset).unwrap_or_default());
        }
    }

    fn relative_times(&mut self) {
        macro_rules! units {
            ($($unit:literal: $long:ty, $short:ty, $narrow:ty;)*) => {$(
                self.relative_unit(concat!("relative-long-", $unit), self.load::<$long>("").unwrap().get());
                self.relative_unit(concat!("relative-short-", $unit), self.load::<$short>("").unwrap().get());
                self.relative_unit(concat!("relative-narrow-", $unit), self.load::<$narrow>("").unwrap().get());
            )*};
        }
        units! {
            "second": DatetimeRelativeSecondLongV1, DatetimeRelativeSecondShortV1, DatetimeRelativeSecondNarrowV1;
            "minute": DatetimeRelativeMinuteLongV1, DatetimeRelativeMinuteShortV1, DatetimeRelativeMinuteNarrowV1;
            "hour": DatetimeRelativeHourLongV1, DatetimeRelativeHourShortV1, DatetimeRelativeHourNarrowV1;
            "day": DatetimeRelativeDayLongV1, DatetimeRelativeDayShortV1, DatetimeRelativeDayNarrowV1;
            "week": DatetimeRelativeWeekLongV1, DatetimeRelativeWeekShortV1, DatetimeRelativeWeekNarrowV1;
            "month": DatetimeRelativeMonthLongV1, DatetimeRelativeMonthShortV1, DatetimeRelativeMonthNarrowV1;
            "quarter": DatetimeRelativeQuarterLongV1, DatetimeRelativeQuarterShortV1, DatetimeRelativeQuarterNarrowV1;
            "year": DatetimeRelativeYearLongV1, DatetimeRelativeYearShortV1, DatetimeRelativeYearNarrowV1;
        }
    }

    /// `keys` collects those of all locales, so that one which ICU4X has no name for inherits none.
    fn display_names(&mut self, keys: &mut BTreeSet<String>) {
        let mut all = BTreeMap::new();
        macro_rules! kinds {
            ($($kind:literal: $marker:ty),*) => {$(
                let data = self.load::<$marker>("").unwrap();
                for (width, names) in [("long", &data.get().names), ("short", &data.get().short_names)] {
                    for (code, name) in names.iter() {
                        all.insert(format!("{}-{width}-{}", $kind, code.try_into_tinystr().unwrap()), name.to_owned());
                    }
                }
            )*};
        }
        kinds!("language": LocaleNamesLanguageV0, "region": LocaleNamesRegionV0, "script": LocaleNamesScriptV0);
        let dialects = self.load::<LocaleNamesLocaleV0>("").unwrap();
        for (width, names) in [("long", &dialects.get().names), ("short", &dialects.get().short_names)] {
            for (code, name) in names.iter() {
                all.insert(format!("language-{width}-{}", code.try_as_str().unwrap()), name.to_owned());
            }
        }
        keys.extend(all.keys().cloned());
        keys.iter().for_each(|key| self.put(key, all.get(key).map_or("", String::as_str)));
    }
}

/// The currencies that have an English name, each with its number of fraction digits.
fn currencies(table: &mut Table) -> Vec<String> {
    let mut english = Extractor::new(table, "en");
    let letters = || 'A'..='Z';
    let codes = letters()
        .flat_map(|a| letters().flat_map(move |b| letters().map(move |c| String::from_iter([a, b, c]))));
    let codes: Vec<_> = codes.filter(|code| english.load::<CurrencyDisplaynameV1>(code).is_some()).collect();
    let fractions: DataResponse<CurrencyFractionsV1> = Baked.load(DataRequest::default()).unwrap();
    for code in &codes {
        english
            .put(&format!("fraction-{code}"), fractions.payload.get().resolve(code.parse().unwrap()).digits);
    }
    codes
}

fn main() {
    println!("cargo::rerun-if-changed=data/locales.txt");
    let (recorded, mut table, mut tags) =
        (fs::read_to_string("data/locales.txt").unwrap(), Table::default(), Vec::new());
    for line in recorded.lines() {
        let (locales, fields) = line.split_once('\t').unwrap_or((line, ""));
        for tag in locales.split(' ') {
            let fields = fields.split('\t').filter_map(|field| field.split_once('='));
            table.0.extend(fields.map(|(key, value)| (format!("{tag}/{key}"), value.to_owned())));
            tags.push(tag);
        }
    }
    tags.sort_unstable();
    let (codes, mut name_keys) = (currencies(&mut table), BTreeSet::new());
    for tag in tags.into_iter().filter(|tag| *tag != ROOT) {
        // The empty key says that the locale exists.
        table.0.insert(format!("{tag}/"), String::new());
        let is_named = !table.get(tag, "named").is_empty();
        let mut extractor = Extractor::new(&mut table, tag);
        extractor.currency_patterns();
        extractor.relative_times();
        if is_named {
            extractor.currency_names(&codes);
            extractor.units();
            extractor.display_names(&mut name_keys);
        }
    }
    table.write();
}
