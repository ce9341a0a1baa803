//! <https://drafts.csswg.org/web-animations-1/#keyframes-section>

use style::{
    context::QuirksMode,
    logical_geometry::WritingMode,
    properties::{
        Importance, OwnedPropertyDeclarationId, PropertyDeclarationBlock, PropertyId,
        SourcePropertyDeclaration, parse_one_declaration_into,
    },
    shared_lock::SharedRwLockReadGuard,
    stylesheets::{
        CssRuleType, Origin, UrlExtraData,
        keyframes_rule::{KeyframesAnimation, KeyframesStepValue},
    },
};
use style_traits::ParsingMode;
use url::Url;

use super::{Composite, Easing, Value, values::name_of};
use crate::css::stylo_name;

#[derive(Clone)]
pub struct Keyframe {
    /// As the page gave it.
    pub offset: Option<f64>,
    pub computed_offset: f64,
    pub easing: Easing,
    /// `None` is the effect's.
    pub composite: Option<Composite>,
    pub values: Values,
}

#[derive(Clone)]
pub enum Values {
    /// With the properties as the page named them, shorthands too.
    Declared(PropertyDeclarationBlock, Vec<PropertyId>),
    Computed(Vec<Value>),
}

#[derive(Clone)]
pub struct Keyframes {
    /// By offset.
    pub frames: Vec<Keyframe>,
    /// For a CSS animation, the easing of the keyframes that its rule leaves out.
    pub implicit_easing: Option<Easing>,
}

pub(super) fn url_data(url: &Url) -> UrlExtraData {
    url.clone().into()
}

fn property_named(name: &str) -> Option<PropertyId> {
    PropertyId::parse_enabled_for_all_content(&stylo_name(name)?).ok()
}

/// Whether a keyframe can have this property.
pub fn is_animatable(name: &str) -> bool {
    property_named(name).is_some_and(|property| property.is_animatable())
}

impl Values {
    /// Leaves out what is invalid. A longhand overrides a shorthand, and a physical property a logical one.
    /// <https://drafts.csswg.org/web-animations-1/#calculating-computed-keyframes>
    pub fn parse(entries: &[(String, String)], base: &Url) -> Self {
        let mut entries: Vec<_> =
            entries.iter().filter_map(|(name, text)| Some((property_named(name)?, text))).collect();
        entries.sort_by_cached_key(|(property, _)| match property.as_shorthand() {
            Ok(shorthand) => (std::cmp::Reverse(shorthand.longhands().count()), false),
            Err(longhand) => (std::cmp::Reverse(0), !longhand.is_logical()),
        });
        let (url, mut block, mut properties) = (url_data(base), PropertyDeclarationBlock::new(), Vec::new());
        for (property, text) in entries {
            let mut parsed = SourcePropertyDeclaration::default();
            let (mode, quirks, rule) = (ParsingMode::DEFAULT, QuirksMode::NoQuirks, CssRuleType::Style);
            if parse_one_declaration_into(
                &mut parsed,
                property.clone(),
                text,
                Origin::Author,
                &url,
                None,
                mode,
                quirks,
                rule,
            )
            .is_ok()
            {
                block.extend(parsed.drain(), Importance::Normal);
                properties.push(property);
            }
        }
        Self::Declared(block, properties)
    }

    /// Each property's name and value.
    pub fn entries(&self) -> Vec<(String, String)> {
        match self {
            Self::Computed(values) => {
                values.iter().map(|value| (value.property().name(), value.to_string())).collect()
            }
            Self::Declared(block, properties) => {
                let entry = |property: &PropertyId| {
                    let mut text = String::new();
                    block.property_value_to_css(property, &mut text).ok()?;
                    let name =
                        property.as_shorthand().map_or_else(name_of, |shorthand| shorthand.name().into());
                    Some((name, text))
                };
                properties.iter().filter_map(entry).collect()
            }
        }
    }

    pub(super) fn longhands(&self, mode: WritingMode) -> Vec<OwnedPropertyDeclarationId> {
        match self {
            Self::Computed(values) => values.iter().map(|value| value.0.id().to_owned()).collect(),
            Self::Declared(block, _) => {
                let properties = block.declarations().iter().map(|declaration| declaration.id());
                properties.filter(|id| id.is_animatable()).map(|id| id.to_physical(mode).to_owned()).collect()
            }
        }
    }
}

impl Keyframe {
    pub(super) fn at(offset: f64, easing: Easing, values: Values) -> Self {
        Self { offset: Some(offset), computed_offset: offset, easing, composite: None, values }
    }
}

impl Keyframes {
    pub const NONE: Self = Self { frames: Vec::new(), implicit_easing: None };

    pub fn between(from: Value, to: Value) -> Self {
        let frame = |(offset, value)| Keyframe::at(offset, Easing::LINEAR, Values::Computed(vec![value]));
        Self { frames: [(0.0, from), (1.0, to)].map(frame).into(), implicit_easing: None }
    }

    /// <https://drafts.csswg.org/css-animations-2/#keyframe-processing>
    pub(super) fn of_rule(rule: &KeyframesAnimation, easing: Easing, guard: &SharedRwLockReadGuard) -> Self {
        let mut frames: Vec<Keyframe> = Vec::new();
        for step in &rule.steps {
            let KeyframesStepValue::Declarations { block } = &step.value else { continue };
            // By way of its text, 0.1 stays 0.1.
            let offset = step.start_offset.percentage.0.to_string().parse().unwrap_or(0.0);
            let own = step
                .get_animation_timing_function(guard)
                .map(|own| Easing(own.to_computed_value_without_context()));
            let (easing, composite) =
                (own.unwrap_or_else(|| easing.clone()), step.get_animation_composition(guard));
            if frames.last().is_none_or(|last| last.computed_offset != offset) {
                frames.push(Keyframe::at(
                    offset,
                    Easing::LINEAR,
                    Values::Declared(Default::default(), Vec::new()),
                ));
            }
            let Some(frame) = frames.last_mut() else { continue };
            (frame.easing, frame.composite) = (easing, composite.map(Composite::from));
            if let Values::Declared(merged, _) = &mut frame.values {
                for declaration in block.read_with(guard).normal_declaration_iter() {
                    merged.push(declaration.clone(), Importance::Normal);
                }
            }
        }
        Self { frames, implicit_easing: Some(easing) }
    }

    /// The longhands that any keyframe has, sorted.
    pub fn properties(&self) -> Vec<String> {
        let longhands = self.frames.iter().flat_map(|frame| frame.values.longhands(WritingMode::empty()));
        let mut names: Vec<_> = longhands.map(|id| name_of(id.as_borrowed())).collect();
        names.sort();
        names.dedup();
        names
    }
}
