//! Computed styles and values, as far as transitions and animations need to know them.

use std::{fmt, sync::LazyLock};

use style::{
    properties::{
        ComputedValues, OwnedPropertyDeclarationId, PropertyDeclarationId,
        animated_properties::AnimationValue,
    },
    servo_arc::Arc,
    values::{
        animated::{Animate, Procedure},
        specified::{AnimationComposition, TransitionBehavior, TransitionProperty},
    },
};

use super::Easing;
use crate::css::{STAND_IN, stylo_name};

/// A physical longhand or a custom property.
#[derive(Clone, PartialEq)]
pub struct Property(OwnedPropertyDeclarationId);

impl Property {
    pub fn name(&self) -> String {
        name_of(self.0.as_borrowed())
    }
}

pub(super) fn name_of(id: PropertyDeclarationId) -> String {
    id.name().trim_start_matches(STAND_IN).into()
}

/// Properties that Chromium interpolates and Stylo may lack. Those that it does have the events of a transition, but
/// their values flip halfway.
static STAND_INS: LazyLock<Vec<(&str, OwnedPropertyDeclarationId)>> = LazyLock::new(|| {
    let names = "cx cy fill fill-opacity offset-distance r rx ry stop-color stroke stroke-dasharray stroke-dashoffset \
        stroke-opacity stroke-width x y";
    let stand_in = |name| {
        let custom = stylo_name(name).filter(|name| name.starts_with(STAND_IN))?;
        Some((name, OwnedPropertyDeclarationId::Custom(custom["--".len()..].into())))
    };
    names.split(' ').filter_map(stand_in).collect()
});

/// A computed value of one property.
#[derive(Clone, PartialEq)]
pub struct Value(pub(super) AnimationValue);

impl Value {
    pub fn property(&self) -> Property {
        Property(self.0.id().to_owned())
    }

    /// Whether there are values between this and another of the same property.
    pub fn interpolates_with(&self, other: &Self) -> bool {
        let is_display = self.0.id().as_longhand() == Some(style::properties::LonghandId::Display);
        let is_discrete = self.0.id().as_longhand().is_some_and(|id| id.is_discrete_animatable());
        let is_stand_in = STAND_INS.iter().any(|(_, id)| id.as_borrowed() == self.0.id());
        is_stand_in || (!is_display && !is_discrete && self.0.interpolable_with(&other.0))
    }

    /// Values that do not interpolate flip halfway. Both are of one property.
    pub fn towards(&self, other: &Self, progress: f64) -> Self {
        let between = self.0.animate(&other.0, Procedure::Interpolate { progress });
        between.map_or_else(|()| if progress < 0.5 { self } else { other }.clone(), Self)
    }

    pub(super) fn over(self, underlying: &Self, composite: Composite) -> Self {
        let procedure = match composite {
            Composite::Replace => return self,
            Composite::Add => Procedure::Add,
            Composite::Accumulate => Procedure::Accumulate { count: 1 },
        };
        underlying.0.animate(&self.0, procedure).map_or(self, Self)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.0.uncompute().to_css(&mut text)?;
        out.write_str(&text)
    }
}

/// <https://drafts.csswg.org/web-animations-1/#effect-composition>
#[derive(Clone, Copy, PartialEq)]
pub enum Composite {
    Replace,
    Add,
    Accumulate,
}

impl From<AnimationComposition> for Composite {
    fn from(composition: AnimationComposition) -> Self {
        match composition {
            AnimationComposition::Replace => Self::Replace,
            AnimationComposition::Add => Self::Add,
            AnimationComposition::Accumulate => Self::Accumulate,
        }
    }
}

/// An element's computed values, with no animation applied to it or to its ancestors.
#[derive(Clone)]
pub struct Style(pub(super) Arc<ComputedValues>);

/// What the `transition-*` properties say of one property. Times are in milliseconds.
pub struct TransitionRule {
    pub property: Property,
    pub delay: f64,
    pub duration: f64,
    pub easing: Easing,
    pub allows_discrete: bool,
}

/// Stylo keeps seconds in single precision, so 300 ms would come back as 300.00001.
pub(super) fn milliseconds(seconds: f32) -> f64 {
    format!("{seconds}e3").parse().unwrap_or(0.0)
}

impl Style {
    pub fn is_display_none(&self) -> bool {
        self.0.clone_display().is_none()
    }

    pub fn value(&self, property: &Property) -> Option<Value> {
        AnimationValue::from_computed_values(property.0.as_borrowed(), &self.0).map(Value)
    }

    /// The rules for the properties that are listed, and that either differ from `before` or are among `running`.
    /// <https://drafts.csswg.org/css-transitions/#matching-transition-property-value>
    pub fn transition_rules(&self, before: &Self, running: &[Property]) -> Vec<TransitionRule> {
        let (ui, mut rules) = (self.0.get_ui(), Vec::<TransitionRule>::new());
        let stand_ins = ui.transition_property_iter().enumerate().flat_map(|(index, listed)| {
            let is_listed = move |name: &str| match &listed {
                TransitionProperty::Unsupported(other) => *other.0 == *name,
                listed => listed.is_all(),
            };
            STAND_INS.iter().filter(move |(name, _)| is_listed(name)).map(move |(_, id)| (id.clone(), index))
        });
        for (property, index) in
            self.0.transition_properties().map(|listed| (listed.property, listed.index)).chain(stand_ins)
        {
            let id = property.as_borrowed().to_physical(self.0.writing_mode);
            let is_running = running.iter().any(|property| property.0.as_borrowed() == id);
            if !is_running && !AnimationValue::is_different_for(id, &before.0, &self.0) {
                continue;
            }
            rules.retain(|earlier| earlier.property.0.as_borrowed() != id);
            rules.push(TransitionRule {
                property: Property(id.to_owned()),
                delay: milliseconds(ui.transition_delay_mod(index).seconds()),
                duration: milliseconds(ui.transition_duration_mod(index).seconds()),
                easing: Easing(ui.transition_timing_function_mod(index)),
                allows_discrete: ui.transition_behavior_mod(index) == TransitionBehavior::AllowDiscrete,
            });
        }
        rules
    }
}
