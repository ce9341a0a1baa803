//! Properties that mirror an attribute. Each is a row, such as `string("ch").of("char")`.
//! <https://html.spec.whatwg.org/#reflecting-content-attributes-in-idl-attributes>

use dom::{LocalName, NodeId};
use engine::{Call, Interface, IntoJs, Members, Obj, Param, Result, Thrown, Value};

use super::{interfaces::implements, numbers, reactions::CeReactions};
use crate::dom::nodes::{Node, NullAsEmpty, attributes, receive, with_tree};

const LONG_MAX: u32 = i32::MAX as u32;

#[derive(Clone, Copy)]
pub struct Reflected {
    property: &'static str,
    /// `None` if it is the property in lower case.
    attribute: Option<&'static str>,
    kind: Kind,
}

/// The numbers are defaults.
#[derive(Clone, Copy)]
enum Kind {
    String,
    NullAsEmpty,
    Url,
    Boolean,
    Long(i32),
    NonNegative,
    Unsigned(u32),
    Positive(u32),
    PositiveOrDefault(u32),
    Clamped {
        default: u32,
        min: u32,
        max: u32,
    },
    /// It is nullable if `missing` is `None`.
    Enumerated {
        keywords: &'static [&'static str],
        missing: Option<&'static str>,
        invalid: &'static str,
    },
}

macro_rules! rows {
    ($($(#[$meta:meta])* $name:ident($($parameter:ident: $type:ty),*) => $kind:expr;)*) => {$(
        $(#[$meta])*
        pub const fn $name(property: &'static str, $($parameter: $type),*) -> Reflected {
            Reflected { property, attribute: None, kind: $kind }
        }
    )*};
}

rows! {
    string() => Kind::String;
    /// `[LegacyNullToEmptyString]`
    null_as_empty() => Kind::NullAsEmpty;
    url() => Kind::Url;
    boolean() => Kind::Boolean;
    long(default: i32) => Kind::Long(default);
    /// A `long` such as `maxLength`, which is -1 by default and cannot be set below 0.
    non_negative() => Kind::NonNegative;
    unsigned(default: u32) => Kind::Unsigned(default);
    /// Setting it to 0 throws.
    positive(default: u32) => Kind::Positive(default);
    /// Setting it to 0 sets the default.
    positive_or_default(default: u32) => Kind::PositiveOrDefault(default);
    clamped(default: u32, min: u32, max: u32) => Kind::Clamped { default, min, max };
    /// A keyword such as `off=none` is a synonym, and `=auto` says what the empty string means.
    enumerated(keywords: &'static [&'static str], missing: &'static str, invalid: &'static str)
        => Kind::Enumerated { keywords, missing: Some(missing), invalid };
    nullable_enumerated(keywords: &'static [&'static str], invalid: &'static str)
        => Kind::Enumerated { keywords, missing: None, invalid };
}

pub const CROSS_ORIGIN: Reflected = nullable_enumerated("crossOrigin", &["use-credentials"], "anonymous");

impl Reflected {
    /// For an attribute whose name is not the property's.
    pub const fn of(self, attribute: &'static str) -> Self {
        Self { attribute: Some(attribute), ..self }
    }

    fn attribute_name(&self) -> LocalName {
        self.attribute.map_or_else(|| self.property.to_ascii_lowercase().into(), LocalName::from)
    }
}

/// The state of an enumerated attribute with this value, or `None` if it is invalid.
pub fn keyword(keywords: &[&'static str], value: &str) -> Option<&'static str> {
    let mut states = keywords.iter().map(|keyword| keyword.split_once('=').unwrap_or((keyword, keyword)));
    states.find(|(keyword, _)| keyword.eq_ignore_ascii_case(value)).map(|(_, state)| state)
}

/// Sets or removes a boolean attribute.
pub fn set_flag(element: NodeId, name: LocalName, on: bool) -> Result<()> {
    set_or_remove(element, name, on.then_some(""))
}

pub fn set_or_remove(element: NodeId, name: LocalName, value: Option<&str>) -> Result<()> {
    match value {
        Some(value) => attributes::set(element, name, value),
        None => attributes::remove(element, &name),
    }
}

impl Kind {
    #[inline]
    fn get(self, element: &Node, value: Option<&str>) -> Result<Value> {
        let integer = |min: i32| {
            let number = value.and_then(numbers::parse_integer)?;
            i32::try_from(number).ok().filter(|&number| number >= min)
        };
        match self {
            Self::String | Self::NullAsEmpty => value.unwrap_or_default().into_js(),
            Self::Url => match value.and_then(|value| element.base_url().join(value).ok()) {
                Some(url) => url.as_str().into_js(),
                None => value.unwrap_or_default().into_js(),
            },
            Self::Boolean => value.is_some().into_js(),
            Self::Long(default) => integer(i32::MIN).unwrap_or(default).into_js(),
            Self::NonNegative => integer(0).unwrap_or(-1).into_js(),
            Self::Unsigned(default) => integer(0).map_or(default, i32::unsigned_abs).into_js(),
            Self::Positive(default) | Self::PositiveOrDefault(default) => {
                integer(1).map_or(default, i32::unsigned_abs).into_js()
            }
            Self::Clamped { default, min, max } => {
                let number = value.and_then(numbers::parse_integer).filter(|&number| number >= 0);
                number.map_or(default.into(), |number| number.clamp(min.into(), max.into())).into_js()
            }
            Self::Enumerated { keywords, missing, invalid } => {
                value.map(|value| keyword(keywords, value).unwrap_or(invalid)).or(missing).into_js()
            }
        }
    }

    /// What the attribute becomes when the property is set; `None` removes it.
    #[inline]
    fn convert(self, value: &Value) -> Result<Option<String>> {
        let out_of_range = || Thrown::dom("IndexSizeError", "The value provided is out of range.");
        Ok(Some(match self {
            Self::Enumerated { missing: None, .. } => return value.to(),
            Self::Boolean => return Ok(value.is_truthy().then(String::new)),
            Self::String | Self::Url | Self::Enumerated { .. } => value.to()?,
            Self::NullAsEmpty => value.to::<NullAsEmpty>()?.0.to_string(),
            Self::Long(_) => value.to::<i32>()?.to_string(),
            Self::NonNegative => u32::try_from(value.to::<i32>()?).map_err(|_| out_of_range())?.to_string(),
            Self::Unsigned(default)
            | Self::Positive(default)
            | Self::PositiveOrDefault(default)
            | Self::Clamped { default, .. } => match (self, value.to::<u32>()?) {
                (Self::Positive(_), 0) => return Err(out_of_range()),
                (Self::PositiveOrDefault(_), 0) => default.to_string(),
                (_, number) => if number > LONG_MAX { default } else { number }.to_string(),
            },
        }))
    }
}

/// `this`, for a member that learns only as it is defined which interface to expect.
pub struct Unchecked(Value);

impl Param for Unchecked {
    #[inline]
    fn take(call: &Call, _: &mut usize) -> Result<Self> {
        Ok(Self(call.this.clone()))
    }
}

impl Unchecked {
    #[inline]
    pub fn check(&self, interface: &Interface) -> Result<Obj<Node>> {
        let call = Call { this: &self.0, arguments: &[], is_new: false };
        receive(&call, |tree, node| implements(tree, node, interface))
    }
}

/// Defines the rows as members of `interface`.
pub fn reflect(members: &mut Members, interface: &'static Interface, rows: &[Reflected]) {
    for row in rows {
        let (kind, name) = (row.kind, row.attribute_name());
        let name_to_set = name.clone();
        members.attribute(
            row.property,
            move |this: Unchecked| {
                let element = this.check(interface)?;
                with_tree(|tree| kind.get(&element, tree.attribute(element.id, &name)))
            },
            move |this: Unchecked, value: Value| {
                let (element, text) = (this.check(interface)?, kind.convert(&value)?);
                let _reactions = CeReactions::enter();
                set_or_remove(element.id, name_to_set.clone(), text.as_deref())
            },
        );
    }
}
