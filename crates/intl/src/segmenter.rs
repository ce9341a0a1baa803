//! <https://tc39.es/ecma402/#segmenter-objects>

use std::{cell::Cell, rc::Rc};

use engine::{Call, IntoJs, JsString, Native, Obj, Result, Thrown, Value, WellKnown};
use icu_locale::Locale;
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};

use crate::{
    class::{Entries, Method, Service, define_methods, function},
    data::unsupported,
    negotiation::Resolved,
    options::{Choice, Options},
};

#[derive(PartialEq)]
pub struct Segmenter {
    locale: Resolved,
    granularity: Choice,
}

struct Segmented {
    units: Vec<u16>,
    /// Where each segment ends and, for words, whether it is like one. The first entry is for the start of the text.
    breaks: Vec<(usize, Option<bool>)>,
}

/// Both a `Segments` object and its iterator.
struct Segments {
    input: JsString,
    text: Rc<Segmented>,
    next: Cell<usize>,
}

engine::trace!(Segments { input });
impl Native for Segments {
    engine::parts!();
}

/// Thai, Lao, Myanmar, Khmer, kana and Han, whose words only a dictionary can find.
fn needs_dictionary(unit: &u16) -> bool {
    matches!(unit, 0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3040..=0x30ff | 0x3400..=0x9fff)
}

fn segment(call: &Call) -> Result<Value> {
    let (granularity, input) = (Segmenter::this(call)?.granularity, JsString::coerce(&call.argument(0))?);
    let units = input.to_utf16();
    let plain = |end| (end, None);
    let breaks = match granularity {
        "grapheme" => GraphemeClusterSegmenter::new().segment_utf16(&units).map(plain).collect(),
        "sentence" => SentenceSegmenter::new(Default::default()).segment_utf16(&units).map(plain).collect(),
        _ if units.iter().any(needs_dictionary) => {
            return Err(unsupported("finding words in scripts without spaces"));
        }
        _ => {
            let words = WordSegmenter::new_for_non_complex_scripts(Default::default()).segment_utf16(&units);
            words.iter_with_word_type().map(|(end, kind)| (end, Some(kind.is_word_like()))).collect()
        }
    };
    let prototype = Value::new_object()?;
    define_methods(
        &prototype,
        &[("containing", 1, |call| Segments::this(call)?.containing(call.argument(0).to()?))],
    )?;
    let iterate = function(("[Symbol.iterator]", 0, |call| Segments::this(call)?.iterator()))?;
    prototype.define_hidden(&WellKnown::Iterator.into(), iterate)?;
    Segments::create(input, Rc::new(Segmented { units, breaks }), &prototype)
}

impl Segments {
    fn create(input: JsString, text: Rc<Segmented>, prototype: &Value) -> Result<Value> {
        Obj::with_prototype(Self { input, text, next: Cell::new(0) }, prototype).into_js()
    }

    fn this<'a>(call: &Call<'a>) -> Result<&'a Self> {
        call.this
            .downcast_ref()
            .ok_or_else(|| Thrown::type_error("Method of Segments called on incompatible receiver"))
    }

    /// `undefined` past the last one.
    fn nth(&self, index: usize) -> Result<Value> {
        let Some(&[(start, _), (end, is_word)]) = self.text.breaks.get(index..index + 2) else {
            return Ok(Value::UNDEFINED);
        };
        let out = Entries::new()?;
        out.add("segment", JsString::from_utf16(&self.text.units[start..end]))?;
        out.add("index", start)?;
        out.add("input", self.input.clone())?;
        out.add_some("isWordLike", is_word)?;
        Ok(out.0)
    }

    fn containing(&self, position: f64) -> Result<Value> {
        let passed = self.text.breaks.partition_point(|&(end, _)| end <= position as usize);
        passed
            .checked_sub(1)
            .filter(|_| position.is_nan() || position > -1.0)
            .map_or(Ok(Value::UNDEFINED), |index| self.nth(index))
    }

    fn iterator(&self) -> Result<Value> {
        let prototype = Value::new_object_with_prototype(&Value::iterator_prototype(false))?;
        prototype.define_class_name("Segmenter String Iterator")?;
        define_methods(&prototype, &[("next", 0, |call| Self::this(call)?.step())])?;
        Self::create(self.input.clone(), self.text.clone(), &prototype)
    }

    fn step(&self) -> Result<Value> {
        let value = self.nth(self.next.replace(self.next.get() + 1))?;
        let done = value.is_undefined();
        Value::from_entries([("value", Ok(value)), ("done", done.into_js())])
    }
}

impl Service for Segmenter {
    const NAME: &str = "Segmenter";
    const METHODS: &[Method] = &[("segment", 1, segment)];

    type Settings = Self;

    fn read(locales: &[Locale], options: &Options) -> Result<Self> {
        options.check_locale_matcher()?;
        Ok(Self {
            locale: Resolved::new(locales),
            granularity: options.one_of("granularity", &["grapheme", "word", "sentence"])?,
        })
    }

    fn build(settings: Self) -> Result<Self> {
        Ok(settings)
    }

    fn settings(&self) -> &Self {
        self
    }

    fn resolved_options(&self, out: &Entries) -> Result<()> {
        out.add("locale", self.locale.to_text())?;
        out.add("granularity", self.granularity)
    }
}
