//! Starting, changing and cancelling the animations that style asks for.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use dom::NodeId;
use engine::{Obj, Result};
use render::animation::{
    AnimationRule, Keyframes, Part, Property, Style, StyleChange, TransitionRule, Value,
};
use rustc_hash::FxHashMap;

use super::{
    animation::Animation,
    causes,
    css_events::{self, Css},
    effect::Effect,
    frames::Animations,
    interface::{CSS_ANIMATION, CSS_TRANSITION},
    playback::PlayState,
    timeline::Timeline,
    timing::Timing,
};
use crate::{
    agent::agent,
    dom::nodes::{Node, with_tree, wrap},
};

struct Transition {
    animation: Obj<Animation>,
    from: Value,
    to: Value,
    /// <https://drafts.csswg.org/css-transitions/#transition-reversing-adjusted-start-value>
    reversing_start: Value,
    shortening: f64,
}

/// What CSS has started on one element or pseudo-element.
#[derive(Default)]
struct Owned {
    transitions: Vec<Transition>,
    animations: Vec<(Obj<Animation>, AnimationRule)>,
}

#[derive(Default)]
pub struct Owners {
    owned: RefCell<FxHashMap<(NodeId, Part), Owned>>,
    /// Counts style change events.
    generation: Cell<u64>,
}

impl Owners {
    pub fn get() -> Rc<Self> {
        agent().state()
    }

    pub fn has(&self, element: NodeId, part: Part) -> bool {
        self.owned.borrow().get(&(element, part)).is_some_and(|owned| {
            !owned.animations.is_empty() || owned.transitions.iter().any(Transition::is_running)
        })
    }

    /// Runs no script.
    pub fn apply(&self, mut changes: Vec<StyleChange>) -> Result<()> {
        self.generation.update(|generation| generation + 1);
        changes.drain(..).try_for_each(|change| {
            let key = (change.element, change.part);
            let mut owned = self.owned.borrow_mut().remove(&key).unwrap_or_default();
            let update =
                Update { target: (wrap(change.element)?, change.part), generation: self.generation.get() };
            Animations::get().relevant.borrow_mut().note_change(change.element);
            update.apply(&mut owned, change, &scripted_keyframes(key))?;
            if !owned.transitions.is_empty() || !owned.animations.is_empty() {
                self.owned.borrow_mut().insert(key, owned);
            }
            Ok(())
        })
    }
}

/// Those that script is applying to a target.
fn scripted_keyframes((element, part): (NodeId, Part)) -> Vec<Rc<Keyframes>> {
    let animations = Animations::get().relevant.borrow().on([element]);
    let scripted = animations.iter().filter(|animation| animation.css.is_none());
    let samples = scripted.filter_map(|animation| super::style::sample(animation, &animation.playback()));
    samples.filter(|sample| sample.part == part).map(|sample| sample.keyframes).collect()
}

impl Transition {
    /// One that has reached its end counts until a frame has said so.
    fn is_running(&self) -> bool {
        self.animation.css.as_ref().is_some_and(|css| !css.has_ended.get())
            && self.animation.playback().state() != PlayState::Idle
    }

    fn progress(&self) -> Option<f64> {
        let playback = self.animation.playback();
        Some(self.animation.with_timing(|timing| timing.progress(playback.time(), playback.rate))?.fraction)
    }
}

fn let_go(animation: &Obj<Animation>) -> Result<()> {
    let was_owned = animation.css.as_ref().and_then(|css| css.rank.take()).is_some();
    if was_owned { Animation::cancel(animation) } else { Ok(()) }
}

impl Owned {
    fn cancel_all(&mut self) -> Result<()> {
        self.animations.drain(..).try_for_each(|(animation, _)| let_go(&animation))?;
        self.transitions
            .drain(..)
            .filter(Transition::is_running)
            .try_for_each(|transition| let_go(&transition.animation))
    }
}

/// A node is about to leave its parent.
#[inline]
pub fn will_remove(root: NodeId) -> Result<()> {
    if !agent().style_log.is_mentioned() {
        return Ok(());
    }
    let owners = Owners::get();
    let mut owned = owners.owned.borrow_mut();
    if owned.is_empty() || !with_tree(|tree| tree.is_connected(root)) {
        return Ok(());
    }
    let mut gone: Vec<_> = with_tree(|tree| {
        let parts = tree
            .shadow_including_inclusive_descendants(root)
            .flat_map(|node| Part::ALL.map(|part| (node, part)));
        parts.filter_map(|key| owned.remove(&key)).collect()
    });
    drop(owned);
    gone.iter_mut().try_for_each(Owned::cancel_all)
}

/// One target's share of a style change event.
struct Update {
    target: (Obj<Node>, Part),
    generation: u64,
}

impl Update {
    fn apply(&self, owned: &mut Owned, change: StyleChange, scripted: &[Rc<Keyframes>]) -> Result<()> {
        owned.transitions.retain(Transition::is_running);
        let Some(after) = change.after else { return owned.cancel_all() };
        // An element stays displayed while `display` itself is in transition.
        let is_leaving =
            owned.transitions.iter().any(|transition| transition.to.property().name() == "display");
        let before = change.before.filter(|before| is_leaving || !before.is_display_none());
        let running: Vec<_> = owned.transitions.iter().map(|transition| transition.to.property()).collect();
        let rules = after.transition_rules(before.as_ref().unwrap_or(&after), &running);
        let leaves = |rule: &TransitionRule| rule.allows_discrete && rule.property.name() == "display";
        if after.is_display_none() && !rules.iter().any(leaves) {
            return owned.cancel_all();
        }

        // Chromium starts no transition of a property that is animated, or just was.
        let mut animated = scripted.to_vec();
        let in_effect = |owned: &Owned| -> Vec<_> {
            let samples =
                owned.animations.iter().filter_map(|(one, _)| super::style::sample(one, &one.playback()));
            samples.map(|sample| sample.keyframes).collect()
        };
        animated.extend(in_effect(owned));
        self.update_animations(owned, change.animations)?;
        animated.extend(in_effect(owned));
        let animated: Vec<_> =
            animated.iter().filter(|_| !rules.is_empty()).flat_map(|frames| frames.properties()).collect();
        self.update_transitions(owned, rules, before.as_ref().unwrap_or(&after), &after, |property| {
            animated.contains(&property.name())
        })
    }

    fn start(&self, css: Css, timing: Timing, keyframes: Rc<Keyframes>) -> Result<Obj<Animation>> {
        let (element, part) = &self.target;
        let origin = causes::origin_of(element.id, if css.is_transition { &css.name } else { "animation" });
        let interface = if css.is_transition { &CSS_TRANSITION } else { &CSS_ANIMATION };
        let animation =
            Obj::with_interface(Animation::new(Some(Timeline::of(element)?), Some(css), origin), interface)?;
        let effect = Obj::new(Effect::new(Some(element.clone()), part.selector(), timing, keyframes))?;
        Animation::set_effect(&animation, Some(effect))?;
        Animation::change(&animation, |playback| playback.play(true)).map(|()| animation)
    }

    /// <https://drafts.csswg.org/css-animations-1/#animations>
    fn update_animations(&self, owned: &mut Owned, rules: Vec<AnimationRule>) -> Result<()> {
        let mut old = std::mem::take(&mut owned.animations);
        let find =
            |rule: &AnimationRule| Some(old.remove(old.iter().rposition(|(_, was)| was.name == rule.name)?));
        let matches: Vec<_> = rules.iter().rev().map(find).collect();
        old.iter().rev().try_for_each(|(animation, _)| let_go(animation))?;
        for ((rank, rule), existing) in (0..).zip(rules).zip(matches.into_iter().rev()) {
            let (animation, was) =
                existing.map_or((None, None), |(animation, was)| (Some(animation), Some(was)));
            let animation = match animation {
                Some(animation) => animation,
                None => {
                    let mut timing = Timing::default();
                    timing.follow(&rule, None);
                    self.start(
                        Css::new(false, rule.name.clone(), self.target.clone(), rank),
                        timing,
                        rule.keyframes.clone(),
                    )?
                }
            };
            follow(&animation, rank, &rule, was.as_ref())?;
            owned.animations.push((animation, rule));
        }
        Ok(())
    }

    /// <https://drafts.csswg.org/css-transitions/#starting>
    fn update_transitions(
        &self,
        owned: &mut Owned,
        rules: Vec<TransitionRule>,
        before: &Style,
        after: &Style,
        is_animated: impl Fn(&Property) -> bool,
    ) -> Result<()> {
        let (mut old, mut replaced, mut wanted) =
            (std::mem::take(&mut owned.transitions), Vec::new(), Vec::new());
        for rule in rules {
            let Some(to) = after.value(&rule.property) else { continue };
            let running =
                old.iter().position(|one| one.to.property() == rule.property).map(|index| old.remove(index));
            if is_animated(&rule.property) || running.as_ref().is_some_and(|running| running.to == to) {
                owned.transitions.extend(running);
                continue;
            }
            let interrupted = running.as_ref().and_then(|running| Some((running, running.progress()?)));
            let present = interrupted.map(|(running, progress)| running.from.towards(&running.to, progress));
            let from = present.or_else(|| before.value(&rule.property));
            let can_start = |from: &Value| {
                *from != to
                    && rule.duration + rule.delay > 0.0
                    && (rule.allows_discrete || from.interpolates_with(&to))
            };
            if let Some(from) = from.filter(can_start) {
                let reversal = interrupted.filter(|(running, _)| running.reversing_start == to);
                let (reversing_start, shortening) =
                    reversal.map_or((from.clone(), 1.0), |(running, progress)| {
                        (
                            running.to.clone(),
                            (progress * running.shortening + 1.0 - running.shortening).clamp(0.0, 1.0),
                        )
                    });
                wanted.push((rule, from, to, reversing_start, shortening));
            }
            replaced.extend(running);
        }
        replaced.iter().chain(&old).try_for_each(|transition| let_go(&transition.animation))?;

        wanted.sort_by_cached_key(|(rule, ..)| rule.property.name());
        for (rule, from, to, reversing_start, shortening) in wanted {
            let delay = if rule.delay < 0.0 { rule.delay * shortening } else { rule.delay };
            let animation = self.start(
                Css::new(true, rule.property.name(), self.target.clone(), self.generation),
                Timing::of_transition(delay, rule.duration * shortening, rule.easing),
                Keyframes::between(from.clone(), to.clone()).into(),
            )?;
            css_events::send_news(&animation, true)?;
            owned.transitions.push(Transition { animation, from, to, reversing_start, shortening });
        }
        Ok(())
    }
}

/// Brings a CSS animation in line with its properties, which `was` them before, except where script has taken over.
fn follow(
    animation: &Obj<Animation>,
    rank: u64,
    rule: &AnimationRule,
    was: Option<&AnimationRule>,
) -> Result<()> {
    let Some(css) = &animation.css else { return Ok(()) };
    css.rank.set(Some(rank));
    let mut is_retimed = false;
    if let Some(effect) = animation.effect() {
        if effect.keyframes.borrow().implicit_easing.is_some() {
            effect.keyframes.replace(rule.keyframes.clone());
        }
        if was.is_none_or(|was| was.composite != rule.composite) {
            effect.composite.set(rule.composite);
        }
        let timing = effect.timing.borrow().clone();
        effect.timing.borrow_mut().follow(rule, was);
        is_retimed = *effect.timing.borrow() != timing;
    }
    let toggles = rule.is_paused != was.is_some_and(|was| was.is_paused) && css.follows_play_state.get();
    match (toggles && animation.playback().state() != PlayState::Idle, rule.is_paused) {
        (true, true) => Animation::change(animation, |playback| playback.pause()),
        (true, false) => Animation::change(animation, |playback| playback.play(false)),
        _ if is_retimed => Animation::change(animation, |_| Ok(())),
        _ => Ok(()),
    }
}
