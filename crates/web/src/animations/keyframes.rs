//! Keyframes as pages write and read them. <https://drafts.csswg.org/web-animations-1/#processing-a-keyframes-argument>

use engine::{Dictionary, FromJs, IntoJs, Key, Object, Result, Thrown, Value, enumeration};
use render::animation::{self, Easing, Keyframe, Keyframes, Values};
use url::Url;

use super::timing::{Finite, parse_easing};

/// A property's name and value.
type Declaration = (String, String);

enumeration!(
    pub enum CompositeOperation {
        Replace = "replace",
        Add = "add",
        Accumulate = "accumulate",
    }
);

const OPERATIONS: [(CompositeOperation, animation::Composite); 3] = [
    (CompositeOperation::Replace, animation::Composite::Replace),
    (CompositeOperation::Add, animation::Composite::Add),
    (CompositeOperation::Accumulate, animation::Composite::Accumulate),
];

impl CompositeOperation {
    pub fn of(composite: animation::Composite) -> Self {
        OPERATIONS[composite as usize].0
    }

    pub fn composite(self) -> animation::Composite {
        OPERATIONS[self as usize].1
    }
}

/// `None` is `auto`.
#[derive(Clone, Copy)]
struct CompositeOrAuto(Option<CompositeOperation>);

impl FromJs for CompositeOrAuto {
    fn from_js(value: &Value) -> Result<Self> {
        let text = value.to_text()?;
        if text == "auto" {
            Ok(Self(None))
        } else {
            text.into_js()?.to().map(|operation| Self(Some(operation)))
        }
    }
}

/// `(T or sequence<T>)`
struct OneOrMany<T>(Vec<T>);

impl<T: FromJs> FromJs for OneOrMany<T> {
    fn from_js(value: &Value) -> Result<Self> {
        if value.is_object() && value.is_iterable()? {
            value.to().map(Self)
        } else {
            Ok(Self(vec![value.to()?]))
        }
    }
}

#[derive(Default)]
struct Given {
    offset: Option<f64>,
    computed_offset: f64,
    easing: Option<String>,
    composite: Option<CompositeOperation>,
    values: Vec<Declaration>,
}

fn property_for(attribute: &str) -> Option<&str> {
    let property = match attribute {
        "cssFloat" => "float",
        "cssOffset" => "offset",
        "float" | "offset" => return None,
        _ if attribute.starts_with("--") => attribute,
        _ if attribute.contains('-') => return None,
        _ => render::css::property_for_idl_attribute(attribute)?,
    };
    animation::is_animatable(property).then_some(property)
}

fn attribute_for(property: &str) -> String {
    match property {
        "float" => "cssFloat".into(),
        "offset" => "cssOffset".into(),
        _ if property.starts_with("--") => property.into(),
        _ => render::css::idl_attribute(property, property.starts_with('-')),
    }
}

/// An object's animatable properties, read in the order of their names.
fn read_properties<T: FromJs>(object: &Value) -> Result<Vec<(String, T)>> {
    let mut keys: Vec<_> = object.keys()?.into_iter().filter_map(|key| Some((key.to_text()?, key))).collect();
    keys.sort_by(|(a, _), (b, _)| a.cmp(b));
    let known = keys.iter().filter_map(|(attribute, key)| Some((property_for(attribute)?, key)));
    known.map(|(property, key)| Ok((property.into(), object.get_key(key)?.to()?))).collect()
}

impl FromJs for Given {
    fn from_js(value: &Value) -> Result<Self> {
        let given = Dictionary::new(value)?;
        Ok(Self {
            composite: given.get("composite")?.and_then(|CompositeOrAuto(composite)| composite),
            easing: given.get("easing")?,
            offset: given.get::<Option<Finite>>("offset")?.flatten().map(|Finite(offset)| offset),
            computed_offset: 0.0,
            values: if value.is_object() { read_properties(value)? } else { Vec::new() },
        })
    }
}

/// The form `{ opacity: [0, 1] }`.
fn read_by_property(object: &Value) -> Result<Vec<Given>> {
    fn list<T: FromJs>(given: &Dictionary, name: &'static str) -> Result<Vec<T>> {
        Ok(given.get(name)?.map(|OneOrMany(items)| items).unwrap_or_default())
    }
    let given = Dictionary::new(object)?;
    let (composites, easings) =
        (list::<CompositeOrAuto>(&given, "composite")?, list::<String>(&given, "easing")?);
    let offsets = list::<Option<Finite>>(&given, "offset")?;
    let mut entries = Vec::new();
    for (property, OneOrMany(values)) in read_properties::<OneOrMany<String>>(object)? {
        let last = values.len().saturating_sub(1);
        let offset = |index: usize| if last == 0 { 1.0 } else { index as f64 / last as f64 };
        entries.extend(
            values.into_iter().enumerate().map(|(index, value)| (offset(index), (property.clone(), value))),
        );
    }
    entries.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    easings.iter().try_for_each(|easing| parse_easing(easing).map(drop))?;
    let frame = |(index, entries): (usize, &[(f64, Declaration)])| Given {
        offset: offsets.get(index).and_then(Option::as_ref).map(|offset| offset.0),
        computed_offset: 0.0,
        easing: easings.get(index % easings.len().max(1)).cloned(),
        composite: composites.get(index % composites.len().max(1)).and_then(|composite| composite.0),
        values: entries.iter().map(|(_, entry)| entry.clone()).collect(),
    };
    let mut frames: Vec<_> = entries.chunk_by(|a, b| a.0 == b.0).enumerate().map(frame).collect();
    if frames.iter().any(|frame| frame.offset.is_some()) {
        space_out(&mut frames);
    } else {
        let offsets = entries.chunk_by(|a, b| a.0 == b.0).map(|entries| entries[0].0);
        frames.iter_mut().zip(offsets).for_each(|(frame, offset)| frame.computed_offset = offset);
    }
    Ok(frames)
}

/// <https://drafts.csswg.org/web-animations-1/#compute-missing-keyframe-offsets>
fn space_out(frames: &mut [Given]) {
    let last = frames.len().saturating_sub(1);
    let fixed = frames.iter().enumerate().filter_map(|(index, frame)| {
        Some((index, frame.offset.or((index == last).then_some(1.0)).or((index == 0).then_some(0.0))?))
    });
    let mut previous = (0, 0.0);
    for (end, to) in fixed.collect::<Vec<_>>() {
        let (start, from) = std::mem::replace(&mut previous, (end, to));
        for (step, frame) in frames[start..end].iter_mut().enumerate() {
            frame.computed_offset = from + (to - from) * step as f64 / (end - start) as f64;
        }
        frames[end].computed_offset = to;
    }
}

pub fn read(argument: Option<Object>, base: &Url) -> Result<Keyframes> {
    let Some(Object(object)) = argument else { return Ok(Keyframes::NONE) };
    let given = if object.is_iterable()? {
        let mut given: Vec<Given> = object.to()?;
        space_out(&mut given);
        given
    } else {
        read_by_property(&object)?
    };
    let offsets = || given.iter().filter_map(|frame| frame.offset);
    if !offsets().all(|offset| (0.0..=1.0).contains(&offset)) {
        return Err(Thrown::type_error("Offsets must be null or in the range [0,1]."));
    }
    if !offsets().is_sorted() {
        return Err(Thrown::type_error("Offsets must be monotonically non-decreasing."));
    }
    let keyframe = |frame: &Given| {
        Ok(Keyframe {
            offset: frame.offset,
            computed_offset: frame.computed_offset,
            easing: frame.easing.as_deref().map_or(Ok(Easing::LINEAR), parse_easing)?,
            composite: frame.composite.map(CompositeOperation::composite),
            values: Values::parse(&frame.values, base),
        })
    };
    Ok(Keyframes { frames: given.iter().map(keyframe).collect::<Result<_>>()?, implicit_easing: None })
}

/// For `getKeyframes`.
pub fn write(keyframe: &Keyframe) -> Result<Value> {
    let composite = keyframe.composite.map_or("auto", |composite| CompositeOperation::of(composite).as_str());
    let object = Value::from_entries([
        ("offset", keyframe.offset.into_js()),
        ("easing", keyframe.easing.to_string().into_js()),
        ("composite", composite.into_js()),
    ])?;
    let mut entries = keyframe.values.entries();
    entries.sort();
    for (property, value) in entries {
        object.define(&Key::new(&attribute_for(&property)), value.into_js()?)?;
    }
    object.set("computedOffset", keyframe.computed_offset).map(|()| object)
}
