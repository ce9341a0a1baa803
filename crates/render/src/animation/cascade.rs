//! The values of keyframes and effects on one element or pseudo-element.
//! <https://drafts.csswg.org/web-animations-1/#combining-effects>

use std::cell::OnceCell;

use blitz_dom::{BaseDocument, Node, NodeId};
use style::{
    properties::{
        self, ComputedValues, FirstLineReparenting, OwnedPropertyDeclarationId, PropertyDeclarationId,
        animated_properties::AnimationValue,
    },
    rule_tree::{CascadeLevel, CascadeOrigin, RuleCascadeFlags, StrongRuleNode},
    servo_arc::Arc,
    shared_lock::StylesheetGuards,
    stylesheets::layer_rule::LayerOrder,
};

use super::{Composite, Easing, Keyframe, Keyframes, Part, Sample, Value, Values};

pub(super) struct Cascade<'a> {
    document: &'a BaseDocument,
    node: &'a Node,
    part: Part,
    base: Arc<ComputedValues>,
    parent: Option<Arc<ComputedValues>>,
}

/// A keyframe, whose style is worked out only if the animation is next to it.
struct Resolved<'a> {
    frame: &'a Keyframe,
    longhands: Vec<OwnedPropertyDeclarationId>,
    style: OnceCell<Arc<ComputedValues>>,
}

fn value_in(style: &ComputedValues, id: PropertyDeclarationId) -> Option<Value> {
    AnimationValue::from_computed_values(id, style).map(Value)
}

impl<'a> Cascade<'a> {
    /// `None` for a pseudo-element that does not exist.
    pub fn of(document: &'a BaseDocument, id: NodeId, part: Part) -> Option<Self> {
        let base_of = |node: &Node, part: Part| match &node.extras.animation.base[part as usize] {
            None if part == Part::Element && node.primary_styles().is_none() => {
                document.resolve_undisplayed_style(node.id)
            }
            base => base.clone(),
        };
        let node = document.get_node(id)?;
        let parent =
            if part == Part::Element { node.parent.and_then(|id| document.get_node(id)) } else { Some(node) };
        let parent = parent.and_then(|parent| base_of(parent, Part::Element));
        let mut cascade = Self { document, node, part, base: base_of(node, part)?, parent };
        // The style of an element that is not displayed is worked out on demand, with its animated values.
        let rules = document.stylist.rule_tree().remove_animation_rules(cascade.base.rules());
        if rules != *cascade.base.rules() {
            cascade.base = cascade.with_rules(&rules, RuleCascadeFlags::empty());
        }
        Some(cascade)
    }

    fn with_guards<R>(&self, read: impl FnOnce(&StylesheetGuards) -> R) -> R {
        read(&StylesheetGuards::same(&self.document.guard().read()))
    }

    pub fn with_rules(&self, rules: &StrongRuleNode, included: RuleCascadeFlags) -> Arc<ComputedValues> {
        self.with_guards(|guards| {
            properties::cascade(
                &self.document.stylist,
                self.part.pseudo_element().as_ref(),
                rules,
                guards,
                self.parent.as_deref(),
                self.parent.as_deref(),
                FirstLineReparenting::No,
                &Default::default(),
                None,
                self.base.flags.for_cascade_inputs(),
                included,
                None,
                &mut Default::default(),
                Some(self.node),
                &mut Default::default(),
            )
        })
    }

    fn resolve<'k>(&self, keyframes: &'k Keyframes) -> (Vec<Resolved<'k>>, Vec<OwnedPropertyDeclarationId>) {
        let resolved = |frame: &'k Keyframe| Resolved {
            frame,
            longhands: frame.values.longhands(self.base.writing_mode),
            style: OnceCell::new(),
        };
        let (frames, mut all): (Vec<_>, Vec<_>) =
            (keyframes.frames.iter().map(resolved).collect(), Vec::new());
        for id in frames.iter().flat_map(|frame| &frame.longhands) {
            if !all.contains(id) {
                all.push(id.clone());
            }
        }
        (frames, all)
    }

    fn value_at(&self, keyframe: &Resolved, id: PropertyDeclarationId) -> Option<Value> {
        let block = match &keyframe.frame.values {
            Values::Computed(values) => return values.iter().find(|value| value.0.id() == id).cloned(),
            Values::Declared(block, _) => block,
        };
        let style = keyframe.style.get_or_init(|| {
            let block = Arc::new(self.document.guard().wrap(block.clone()));
            let (level, tree) =
                (CascadeLevel::new(CascadeOrigin::Animations), self.document.stylist.rule_tree());
            let rules = self.with_guards(|guards| {
                tree.update_rule_at_level(
                    level,
                    LayerOrder::root(),
                    Some(block.borrow_arc()),
                    self.base.rules(),
                    guards,
                    &mut false,
                )
            });
            rules
                .map_or_else(|| self.base.clone(), |rules| self.with_rules(&rules, RuleCascadeFlags::empty()))
        });
        value_in(style, id)
    }

    /// Puts an effect on top of the `stack` of values so far.
    pub fn add(&self, sample: &Sample, stack: &mut Vec<Value>) {
        let (frames, longhands) = self.resolve(&sample.keyframes);
        for id in &longhands {
            let below = stack
                .iter()
                .position(|value| value.0.id() == id.as_borrowed())
                .map(|at| stack.swap_remove(at));
            let Some(underlying) = below.or_else(|| value_in(&self.base, id.as_borrowed())) else { continue };
            stack.push(self.effect_value(sample, &frames, id, &underlying).unwrap_or(underlying));
        }
    }

    /// <https://drafts.csswg.org/web-animations-1/#the-effect-value-of-a-keyframe-animation-effect>
    fn effect_value(
        &self,
        sample: &Sample,
        frames: &[Resolved],
        id: &OwnedPropertyDeclarationId,
        underlying: &Value,
    ) -> Option<Value> {
        let having = frames.iter().filter(|frame| frame.longhands.contains(id));
        // A stop without a keyframe stands for the underlying value.
        let mut stops: Vec<_> = having.map(|frame| (frame.frame.computed_offset, Some(frame))).collect();
        if stops.first()?.0 != 0.0 {
            stops.insert(0, (0.0, None));
        }
        if stops.last()?.0 != 1.0 {
            stops.push((1.0, None));
        }
        let value = |stop: Option<&Resolved>| match stop {
            Some(stop) => {
                let composite = stop.frame.composite.unwrap_or(sample.composite);
                Some(self.value_at(stop, id.as_borrowed())?.over(underlying, composite))
            }
            None => Some(underlying.clone()),
        };
        let progress = sample.progress;
        match stops[..] {
            [(_, first), (0.0, _), ..] if progress < 0.0 => return value(first),
            [.., (1.0, _), (_, last)] if progress >= 1.0 => return value(last),
            _ => {}
        }
        let index = stops.iter().rposition(|&(offset, _)| offset <= progress && offset < 1.0).unwrap_or(0);
        let (&(start, from), &(end, to)) = (stops.get(index)?, stops.get(index + 1)?);
        let easing = from.map(|from| &from.frame.easing).or(sample.keyframes.implicit_easing.as_ref());
        let distance =
            easing.unwrap_or(&Easing::LINEAR).at((progress - start) / (end - start), sample.is_before);
        Some(value(from)?.towards(&value(to)?, distance))
    }

    /// A CSS animation's keyframes with computed values, and with those that its rule leaves out.
    pub fn computed(&self, keyframes: &Keyframes) -> Vec<Keyframe> {
        let (frames, longhands) = self.resolve(keyframes);
        let compute = |frame: &Resolved| {
            let values = frame.longhands.iter().filter_map(|id| self.value_at(frame, id.as_borrowed()));
            Keyframe { values: Values::Computed(values.collect()), ..frame.frame.clone() }
        };
        let implicit = |offset: f64| {
            let has = |id| {
                frames
                    .iter()
                    .any(|frame| frame.frame.computed_offset == offset && frame.longhands.contains(id))
            };
            let missing = longhands.iter().filter(|id| !has(id));
            let values: Vec<_> = missing.filter_map(|id| value_in(&self.base, id.as_borrowed())).collect();
            let easing = keyframes.implicit_easing.clone().filter(|_| !values.is_empty())?;
            Some(Keyframe {
                composite: Some(Composite::Replace),
                ..Keyframe::at(offset, easing, Values::Computed(values))
            })
        };
        implicit(0.0).into_iter().chain(frames.iter().map(compute)).chain(implicit(1.0)).collect()
    }
}
