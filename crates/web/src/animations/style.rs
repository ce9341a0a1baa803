//! Where animations meet style.

use std::{cell::Cell, collections::BTreeSet};

use dom::NodeId;
use engine::{Obj, Result, Thrown};
use event_loop::{Time, last_vsync};
use render::{Mirror, animation::Sample};

use super::{
    animation::{Animation, ReplaceState},
    css::Owners,
    frames::{Animations, class_and_rank},
    playback::{PlayState, Playback},
    timeline::{clock, peek_at_clock},
    timing::Timing,
};
use crate::{
    agent::agent,
    cssom,
    dom::nodes::{Node, with_tree},
    html::GlobalScope,
    intersection_observer,
    layout::{self, Reason},
    ui_events::flat_ancestors,
};

fn sample_with(animation: &Animation, playback: &Playback, timing: &Timing) -> Option<Sample> {
    let (effect, progress) = (animation.effect()?, timing.progress(playback.time(), playback.rate)?);
    let (element, part) = effect.subject()?;
    Some(Sample {
        element: element.id,
        part,
        keyframes: effect.keyframes.borrow().clone(),
        composite: effect.composite.get(),
        progress: progress.fraction,
        is_before: progress.is_before,
        is_transition: class_and_rank(animation).0 == 0,
    })
}

/// `None` unless it is in effect.
pub fn sample(animation: &Animation, playback: &Playback) -> Option<Sample> {
    let is_kept = animation.replace_state.get() != ReplaceState::Removed;
    is_kept.then(|| animation.with_timing(|timing| sample_with(animation, playback, timing)))?
}

/// Properties with one of these words in their name change no box.
const PAINT_WORDS: [&str; 13] = [
    "background",
    "color",
    "fill",
    "filter",
    "mask",
    "opacity",
    "outline",
    "radius",
    "shadow",
    "stroke",
    "visibility",
    "index",
    "decoration",
];
const TRANSFORM_WORDS: [&str; 4] = ["rotate", "scale", "transform", "translate"];

/// Whether an observer of layout could see it move, and so needs every frame.
pub fn is_measured(animation: &Animation) -> bool {
    let Some(effect) = animation.effect() else { return false };
    let Some((element, window)) =
        effect.subject().and_then(|(element, _)| element.window().map(|window| (element, window)))
    else {
        return false;
    };
    if !element.is_connected() {
        return false;
    }
    let is_inside = |target: &Node| with_tree(|tree| flat_ancestors(tree, target.id).contains(&element.id));
    effect.keyframes.borrow().properties().iter().any(|property| {
        let has = |words: &[&str]| property.split('-').any(|word| words.contains(&word));
        if has(&TRANSFORM_WORDS) {
            intersection_observer::observes(&window, is_inside)
        } else {
            !has(&PAINT_WORDS)
        }
    })
}

/// In composite order, as far as that matters to any one target.
fn stack(only: Option<&BTreeSet<NodeId>>) -> Vec<Obj<Animation>> {
    let all = Animations::get();
    let relevant = all.relevant.borrow();
    let mut animations =
        only.map_or_else(|| relevant.all(), |elements| relevant.on(elements.iter().copied()));
    animations.sort_by_key(|animation| class_and_rank(animation));
    animations
}

/// Has style start and cancel animations now, if it could.
pub fn flush(window: &Obj<GlobalScope>, reason: Reason) {
    if agent().style_log.is_mentioned() {
        layout::update_base_style(window, reason);
    }
}

/// Base styles are up to date. Starts and cancels what their changes call for.
/// <https://drafts.csswg.org/css-transitions/#style-change-event>
pub fn style_change_event(window: &GlobalScope) {
    let log = &agent().style_log;
    if log.is_mentioned() {
        let (owners, _entered) = (Owners::get(), window.realm.enter());
        let changes = layout::with_mirror(window, |mirror| {
            mirror.take_style_changes(|element, part| owners.has(element, part))
        });
        // It fails only at the memory limit, which ends the run.
        let _ = changes.filter(|changes| !changes.is_empty()).map(|changes| owners.apply(changes));
    }
    log.style_was_updated(window);
}

/// If it is the same, so are the animations' values.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Moment {
    revision: u64,
    /// `None` if they all stand still.
    clock: Option<Time>,
}

impl Moment {
    pub fn at(time: Time) -> Self {
        let Some(all) = agent().style_log.has_animations.get().then(Animations::get) else {
            return Self::default();
        };
        Self { revision: all.revision.get(), clock: all.is_ticking().then(|| last_vsync(time)) }
    }

    pub fn is_moving(self) -> bool {
        self.clock.is_some()
    }

    /// Puts the values into a mirror whose base styles are up to date.
    pub fn show_in(self, mirror: &mut Mirror) {
        self.show_on(mirror, None);
    }

    fn show_on(self, mirror: &mut Mirror, only: Option<&BTreeSet<NodeId>>) {
        if self != Self::default() {
            let clock = self.clock.unwrap_or_else(peek_at_clock);
            let mut samples: Vec<_> =
                stack(only).iter().filter_map(|one| sample(one, &one.playback_at(clock))).collect();
            with_tree(|tree| samples.retain(|sample| tree.is_connected(sample.element)));
            mirror.animate(samples, only);
        }
    }
}

/// What a window's own mirror shows, and the revision of its base styles then.
#[derive(Default)]
struct Shown {
    state: Cell<(Moment, u64)>,
    change_count: Cell<usize>,
}

/// Puts the animations' present values into a window's styles.
pub fn show(window: &GlobalScope, reason: Reason, mirror: &mut Mirror) {
    if agent().style_log.has_animations.get() {
        let moment = Moment::at(if reason == Reason::Outside { peek_at_clock() } else { clock() });
        let state = (moment, mirror.base_style_revision());
        let (shown, all) = (window.state::<Shown>(), Animations::get());
        let was = shown.state.replace(state);
        if was == state {
            return;
        }
        // While the clock stands, only what has changed needs new values. Pages read style after each thing they start.
        let only = mirror.take_bare_nodes().filter(|_| was.0.clock == moment.clock).and_then(|mut nodes| {
            nodes.extend(all.relevant.borrow().changed_since(shown.change_count.get())?);
            Some(nodes)
        });
        shown.change_count.set(all.relevant.borrow().change_count());
        moment.show_on(mirror, only.as_ref());
    }
}

/// <https://drafts.csswg.org/web-animations-1/#dom-animation-commitstyles>
pub fn commit(animation: &Obj<Animation>) -> Result<()> {
    let Some(effect) = animation.effect() else { return Ok(()) };
    let Some(element) = effect.target.borrow().clone() else { return Ok(()) };
    if !effect.pseudo_element.get().is_empty() {
        return Err(Thrown::dom(
            "NoModificationAllowedError",
            "Animation not associated with a style attribute.",
        ));
    }
    let reason = Reason::Forced("commitStyles");
    if layout::with_style(&element, reason, |mirror| mirror.is_displayed(element.id)) != Some(true) {
        return Err(Thrown::dom("InvalidStateError", "Target element is not rendered."));
    }
    let below = stack(Some(&[element.id].into()))
        .into_iter()
        .filter(|other| class_and_rank(other) < class_and_rank(animation));
    let mut samples: Vec<_> = below.filter_map(|other| sample(&other, &other.playback())).collect();
    samples.retain(|sample| sample.element == element.id && sample.part.selector().is_empty());
    // An animation that has just finished commits its last values, even if it does not fill.
    let (playback, timing) = (animation.playback(), animation.with_timing(Timing::clone));
    let timing = if playback.state() == PlayState::Finished { timing.filling() } else { timing };
    samples.extend(sample_with(animation, &playback, &timing));
    let own = effect.keyframes.borrow().properties();
    let values = layout::with_existing(&element, |mirror| mirror.combine(&samples)).unwrap_or_default();
    let entries = values.iter().map(|value| (value.property().name(), value.to_string()));
    cssom::set_inline_properties(&element, entries.filter(|(name, _)| own.contains(name)))
}
