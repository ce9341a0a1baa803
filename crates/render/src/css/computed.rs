//! Computed and [resolved values](https://drafts.csswg.org/cssom/#resolved-values).

use std::borrow::Cow;

use blitz_dom::Node;
use dom::NodeId;
use style::{
    computed_values::position::T as Position,
    properties::{ComputedValues, PropertyId, ShorthandId},
    selector_parser::PseudoElement,
    servo_arc::Arc,
    shared_lock::StylesheetGuards,
    stylist::RuleInclusion,
    values::{computed::Length, resolved},
};
use style_traits::ToCss;

use super::properties::{STAND_IN, initial_value, stylo_name};
use crate::{Mirror, boxes::has_box};

/// It is cascaded without rules, so it only inherits.
const UNSTYLED: PseudoElement = PseudoElement::ServoTableGrid;

/// What `getComputedStyle` is asked about.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    pub element: NodeId,
    pub pseudo: Option<PseudoElement>,
}

impl Subject {
    /// `None` if `pseudo` names a pseudo-element that we don't have.
    pub fn new(element: NodeId, pseudo: &str) -> Option<Self> {
        let pseudo = match pseudo.to_ascii_lowercase().as_str() {
            ":before" | "::before" | "before" => Some(PseudoElement::Before),
            ":after" | "::after" | "after" => Some(PseudoElement::After),
            ":first-letter" | "::first-letter" => Some(PseudoElement::FirstLetter),
            "::backdrop" => Some(PseudoElement::Backdrop),
            "::file-selector-button" => Some(PseudoElement::FileSelectorButton),
            "::marker" => Some(PseudoElement::Marker),
            "::placeholder" => Some(PseudoElement::Placeholder),
            "::selection" => Some(PseudoElement::Selection),
            other if other.starts_with(':') => return None,
            _ => None,
        };
        Some(Self { element, pseudo })
    }
}

/// A resolved value, unless that takes a layout which is due.
pub enum Resolved {
    Value(String),
    NeedsLayout,
}

impl Mirror {
    /// Also under `display: none`. `None` outside the flat tree.
    pub fn style(&self, element: NodeId) -> Option<Arc<ComputedValues>> {
        self.with_element(element, |node| Some(node.primary_styles()?.clone())).or_else(|| {
            let resolve = || self.blitz().resolve_undisplayed_style(self.blitz_id(element)?);
            self.undisplayed_styles.borrow_mut().entry(element).or_insert_with(resolve).clone()
        })
    }

    fn style_of(&self, Subject { element, pseudo }: Subject) -> Option<Arc<ComputedValues>> {
        let (own, blitz) = (self.style(element)?, self.blitz());
        let Some(pseudo) = pseudo else { return Some(own) };
        let (node, guard) = (blitz.get_node(self.blitz_id(element)?)?, blitz.guard().read());
        let guards = StylesheetGuards::same(&guard);
        let matched = if pseudo.is_eager() {
            node.stylo_element_data().get().and_then(|data| data.styles.pseudos.get(&pseudo).cloned())
        } else {
            blitz.stylist.lazily_compute_pseudo_element_style(
                &guards,
                node,
                &pseudo,
                RuleInclusion::All,
                &own,
                false,
                None,
            )
        };
        matched.or_else(|| {
            Some(blitz.stylist.precomputed_values_for_pseudo_with_rule_node::<&Node>(
                &guards,
                &UNSTYLED,
                Some(&own),
                blitz.stylist.rule_tree().root().clone(),
            ))
        })
    }

    /// Whether it has a computed style at all.
    pub fn is_styled(&self, subject: Subject) -> bool {
        self.blitz_id(subject.element).is_some()
    }

    /// The value of any of Chromium's properties, whether or not it has an effect here. Empty if there is none.
    pub fn resolved_value(&self, subject: Subject, property: &str) -> Resolved {
        let name = stylo_name(property);
        let id = name.as_ref().and_then(|name| PropertyId::parse_enabled_for_all_content(name).ok());
        let (Some(name), Some(id), Some(style)) = (name, id, self.style_of(subject)) else {
            return Resolved::Value(String::new());
        };
        let computed = match id.as_shorthand() {
            Ok(shorthand) => shorthand_value(&style, shorthand),
            Err(longhand) => style.computed_value_to_string(longhand),
        };
        let blitz = self.blitz();
        let node = self.blitz_id(subject.element).and_then(|id| match subject.pseudo {
            None => blitz.get_node(id),
            Some(PseudoElement::Before) => blitz.get_node(blitz.nodes[id].before()?),
            Some(PseudoElement::After) => blitz.get_node(blitz.nodes[id].after()?),
            Some(_) => None,
        });
        let is_rendered = || node.map_or(subject.pseudo.is_some(), has_box);
        let is_used_value = depends_on_layout(&name, &computed, &style) && is_rendered();
        if is_used_value && self.needs_layout() {
            return Resolved::NeedsLayout;
        }
        Resolved::Value(match node {
            Some(node)
                if is_used_value
                    || matches!(
                        &*name,
                        "transform" | "min-width" | "min-height" | "min-inline-size" | "min-block-size"
                    ) =>
            {
                blitz.resolved_style_value(node.id, &name)
            }
            _ => as_in_chromium(&name, computed, subject),
        })
    }
}

fn depends_on_layout(name: &str, computed: &str, style: &ComputedValues) -> bool {
    let is_relative = computed.contains('%') || computed.contains("auto");
    match name.split('-').next().unwrap_or_default() {
        "width" | "height" | "inline" | "block" => true,
        "margin" | "padding" => is_relative,
        "top" | "right" | "bottom" | "left" | "inset" => {
            is_relative && style.clone_position() != Position::Static
        }
        "transform" | "perspective" => computed.contains('%'),
        "grid" => name.starts_with("grid-template") && style.clone_display().is_item_container(),
        _ => false,
    }
}

fn shorthand_value(style: &ComputedValues, shorthand: ShorthandId) -> String {
    let resolve = |longhand: style::properties::LonghandId| {
        let for_property = PropertyId::NonCustom(longhand.into());
        let mut context = resolved::Context { style, for_property, current_longhand: Some(longhand) };
        style.computed_or_resolved_declaration(longhand, Some(&mut context))
    };
    let (longhands, mut text): (Vec<_>, _) = (shorthand.longhands().map(resolve).collect(), String::new());
    if shorthand != ShorthandId::All {
        _ = shorthand.longhands_to_css(&longhands.iter().collect::<Vec<_>>(), &mut text);
    }
    spelled_out(style, shorthand).unwrap_or(text)
}

/// Chromium leaves nothing out of these.
fn spelled_out(style: &ComputedValues, shorthand: ShorthandId) -> Option<String> {
    let name = shorthand.name();
    let value = |longhand: Cow<str>| {
        Some(style.computed_value_to_string(
            PropertyId::parse_enabled_for_all_content(&longhand).ok()?.as_shorthand().err()?,
        ))
    };
    let parts = |prefix: &str, parts: &[&str]| {
        let values = parts.iter().map(|&part| match part {
            "/" => Some(part.into()),
            "position" if prefix == "background" => {
                Some(shorthand_value(style, ShorthandId::BackgroundPosition))
            }
            _ => value(format!("{prefix}-{part}").into()),
        });
        values.collect::<Option<Vec<_>>>().map(|values| values.join(" "))
    };
    let side = |side: &str| parts(side, &["width", "style", "color"]);
    match name {
        "border" => {
            let [top, rest @ ..] = ["border-top", "border-right", "border-bottom", "border-left"].map(side);
            Some(top.clone().filter(|_| rest.iter().all(|other| *other == top)).unwrap_or_default())
        }
        "border-top" | "border-right" | "border-bottom" | "border-left" => side(name),
        "outline" => parts(name, &["color", "style", "width"]),
        "text-decoration" if style.get_text().text_decoration_color.is_currentcolor() => {
            let text = parts(name, &["line", "style"])?;
            Some(text.trim_end_matches(" solid").into())
        }
        "flex" => parts(name, &["grow", "shrink", "basis"]),
        "flex-flow" => parts("flex", &["direction", "wrap"]),
        "list-style" => parts(name, &["position", "image", "type"]),
        "background" if style.get_background().background_image.0.len() == 1 => parts(
            name,
            &["color", "image", "repeat", "attachment", "position", "/", "size", "origin", "clip"],
        ),
        _ => None,
    }
}

fn as_in_chromium(name: &str, value: String, subject: Subject) -> String {
    match (name, value.as_str()) {
        (_, "") => name.strip_prefix(STAND_IN).and_then(initial_value).unwrap_or_default().into(),
        ("text-align", _) => value.replace("-moz-", "-webkit-"),
        ("content", "normal") if subject.pseudo.is_some_and(|pseudo| pseudo.is_before_or_after()) => {
            "none".into()
        }
        ("font-size", _) => {
            value.strip_suffix("px").and_then(|size| size.parse().ok()).map_or(value.clone(), font_size)
        }
        ("word-spacing", "normal") => "0px".into(),
        _ => value,
    }
}

/// Stylo keeps ten bits of a size. This is the simplest number that it could have been.
fn font_size(kept: f32) -> String {
    let mut candidates = [1.0, 10.0, 3.0, 100.0].into_iter().map(|parts| (kept * parts).round() / parts);
    Length::new(candidates.find(|size| (size - kept).abs() <= kept / 1024.0).unwrap_or(kept)).to_css_string()
}
