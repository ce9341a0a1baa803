//! What a frame does for animations, and when one is needed.

use std::{
    cell::{Cell, RefCell},
    cmp::Ordering,
    collections::{BTreeMap, BTreeSet, VecDeque},
    rc::Rc,
    time::Duration,
};

use dom::{NodeId, Tree};
use engine::{Obj, Result, Site};
use event_loop::Time;
use protocol::trace::{Mark, MarkKind};

use super::{
    animation::{Animation, ReplaceState},
    css_events,
    playback::PlayState,
    relevant::Relevant,
    style,
    timing::{TOLERANCE, Timing},
};
use crate::{
    agent::agent,
    dom::{
        events::{Event, EventTarget},
        nodes::with_tree,
    },
    html::{GlobalScope, rendering, scripting::perform_microtask_checkpoint},
    layout::Reason,
    recorder,
};

/// A run goes on until CSS has come to rest, unless that takes longer than this and nobody listens.
const LONGEST_UNHEARD: Duration = Duration::from_secs(60);

struct Queued {
    animation: Obj<Animation>,
    target: Obj<EventTarget>,
    event: Event,
    occasion: &'static str,
    cause: Mark,
    /// The page's own code queued it, at `cause`.
    is_prompt: bool,
}

/// A thread's animations, by their serial numbers.
#[derive(Default)]
pub struct Animations {
    last_serial: Cell<u32>,
    /// Those that a frame may have to update.
    ticking: RefCell<BTreeMap<u32, Obj<Animation>>>,
    /// Those, and the ones that stand still but are relevant.
    pub relevant: RefCell<Relevant>,
    events: RefCell<VecDeque<Queued>>,
    /// Grows with each change to any of them.
    pub revision: Cell<u64>,
    revision_asked: Cell<u64>,
}

impl Animations {
    pub fn get() -> Rc<Self> {
        agent().state()
    }

    pub fn next_serial(&self) -> u32 {
        agent().style_log.has_animations.set(true);
        self.last_serial.update(|serial| serial.wrapping_add(1));
        self.last_serial.get()
    }

    pub fn ticking(&self) -> Vec<Obj<Animation>> {
        self.ticking.borrow().values().cloned().collect()
    }

    pub fn is_ticking(&self) -> bool {
        !self.ticking.borrow().is_empty()
    }
}

/// Transitions, then CSS animations, then the rest. <https://drafts.csswg.org/web-animations-1/#the-effect-stack>
pub fn class_and_rank(animation: &Animation) -> (u8, u64) {
    let owned = animation.css.as_ref().and_then(|css| Some((u8::from(!css.is_transition), css.rank.get()?)));
    owned.unwrap_or((2, animation.serial.into()))
}

/// `elements` orders those of different owners.
pub fn sort_in_composite_order(
    animations: &mut [Obj<Animation>],
    elements: fn(&Tree, NodeId, NodeId) -> Ordering,
) {
    with_tree(|tree| {
        animations.sort_by(|a, b| {
            let ((class, rank), (other_class, other_rank)) = (class_and_rank(a), class_and_rank(b));
            let by_owner = || match a.css.as_ref().zip(b.css.as_ref()).filter(|_| class < 2) {
                Some((a, b)) => elements(tree, a.element.id, b.element.id).then(a.part.cmp(&b.part)),
                None => Ordering::Equal,
            };
            class
                .cmp(&other_class)
                .then_with(by_owner)
                .then(rank.cmp(&other_rank))
                .then(a.serial.cmp(&b.serial))
        });
    });
}

/// The moment, if the page's own code is running.
fn mark_of_script() -> Option<Mark> {
    let site = Site::here();
    site.is_known().then(|| recorder::mark(MarkKind::Request, &site))
}

pub fn changed(animation: &Obj<Animation>) {
    let all = Animations::get();
    all.revision.update(|revision| revision + 1);
    all.ticking.borrow_mut().insert(animation.serial, animation.clone());
    all.relevant.borrow_mut().insert(animation);
    mark_of_script().inspect(|&mark| animation.cause.set(mark));
    rendering::request_layout();
}

/// Someone has begun to wait for an event or a promise.
pub fn plan_again() {
    if agent().style_log.has_animations.get() && Animations::get().is_ticking() {
        rendering::request_layout();
    }
}

/// `occasion` is a noun, such as `end`.
pub fn queue_event(
    animation: &Obj<Animation>,
    target: Obj<EventTarget>,
    event: Event,
    occasion: &'static str,
) {
    let mark = mark_of_script();
    let (cause, is_prompt) = (mark.unwrap_or(animation.cause.get()), mark.is_some());
    let queued = Queued { animation: animation.clone(), target, event, occasion, cause, is_prompt };
    Animations::get().events.borrow_mut().push_back(queued);
    rendering::request_layout();
}

fn traced<R>(animation: &Animation, occasion: &str, cause: (Mark, bool), body: impl FnOnce() -> R) -> R {
    let _entered = animation.window.realm.enter();
    let what = || format!("the {occasion} of {}", animation.description());
    let is_transition = animation.css.as_ref().is_some_and(|css| css.is_transition);
    recorder::in_animation_step((animation.serial, is_transition), what, &animation.site, cause, body)
}

pub fn has_queued_events() -> bool {
    agent().style_log.has_animations.get() && !Animations::get().events.borrow().is_empty()
}

/// <https://drafts.csswg.org/web-animations-1/#update-animations-and-send-events>
pub fn update_and_send_events() -> Result<()> {
    let agent = agent();
    if !agent.style_log.has_animations.get() {
        return Ok(());
    }
    let all = Animations::get();
    let mut due = all.ticking();
    // Most have only moved on, and sorting is dear.
    due.retain(|animation| {
        let playback = animation.playback();
        !playback.is_moving()
            || playback.state() == PlayState::Finished
            || animation.css.as_ref().is_some_and(|css| css.has_news(animation, &playback))
    });
    // Here Chromium compares the elements' addresses, which mostly grow as they are made.
    sort_in_composite_order(&mut due, |tree, a, b| tree.serial(a).cmp(&tree.serial(b)));
    for animation in &due {
        let step = (animation.cause.get(), false);
        traced(animation, "end", step, || Animation::update_finished_state(animation, animation.playback()))?;
        css_events::send_news(animation, false)?;
        retire_if_still(&all, animation);
    }
    let replaced = replaced_by(&all, &due);
    perform_microtask_checkpoint(&agent);
    for animation in replaced {
        animation.replace_state.set(ReplaceState::Removed);
        all.relevant.borrow_mut().remove(&animation);
        all.revision.update(|revision| revision + 1);
        Animation::send(&animation, "remove", "removal")?;
    }
    for Queued { animation, target, event, occasion, cause, is_prompt } in all.events.take() {
        traced(&animation, occasion, (cause, is_prompt), || event.fire_at(&target))?;
    }
    Ok(())
}

fn retire_if_still(all: &Animations, animation: &Animation) {
    let playback = animation.playback();
    if playback.is_moving() || (playback.pending.is_some() && playback.now.is_some()) {
        return;
    }
    all.revision.update(|revision| revision + 1);
    all.ticking.borrow_mut().remove(&animation.serial);
    all.relevant.borrow_mut().note_change_to_all();
    if !animation.is_relevant() || animation.window.is_discarded.get() {
        all.relevant.borrow_mut().remove(animation);
    }
    animation
        .css
        .iter()
        .for_each(|css| css.has_ended.update(|had| had || playback.state() == PlayState::Finished));
}

/// <https://drafts.csswg.org/web-animations-1/#removing-replaced-animations>
fn replaced_by(all: &Animations, updated: &[Obj<Animation>]) -> Vec<Obj<Animation>> {
    let filling = |animation: &Obj<Animation>| {
        let playback = animation.playback();
        let is_replaceable = playback.state() == PlayState::Finished
            && playback.now.is_some()
            && class_and_rank(animation).0 == 2;
        is_replaceable.then(|| style::sample(animation, &playback))?
    };
    let targets: BTreeSet<_> = updated.iter().filter_map(filling).map(|sample| sample.element).collect();
    let (mut covered, mut replaced) = (BTreeSet::new(), Vec::new());
    let mut rivals = all.relevant.borrow().on(targets);
    rivals.sort_by_key(|animation| animation.serial);
    for animation in rivals.into_iter().rev() {
        let Some(sample) = filling(&animation) else {
            continue;
        };
        let before = covered.len();
        covered.extend(
            sample.keyframes.properties().into_iter().map(|name| (sample.element, sample.part, name)),
        );
        if covered.len() == before && animation.replace_state.get() == ReplaceState::Active {
            replaced.push(animation);
        }
    }
    replaced.reverse();
    replaced
}

/// The frame's style change event.
pub fn update_style(windows: &[Obj<GlobalScope>]) {
    windows.iter().for_each(|window| style::flush(window, Reason::Frame));
}

/// Pending animations start, and the next frame is planned.
pub fn end_frame() -> Result<()> {
    let agent = agent();
    agent.style_log.frame_ended();
    if !agent.style_log.has_animations.get() {
        return Ok(());
    }
    let all = Animations::get();
    all.relevant.borrow_mut().note_change_to_all();
    let (ticking, mut has_news) = (all.ticking(), !all.events.borrow().is_empty());
    for animation in &ticking {
        if animation.playback().pending.is_some() {
            traced(animation, "start", (animation.cause.get(), false), || {
                Animation::become_ready(animation)
            })?;
        }
        let playback = animation.playback();
        has_news |= playback.now.is_some() && !playback.is_moving();
        has_news |= animation.css.as_ref().is_some_and(|css| css.has_news(animation, &playback));
    }
    let next = ticking.iter().filter_map(|animation| Some((next_occasion(animation)?, animation)));
    let next = next.min_by_key(|((time, _), _)| *time);
    rendering::plan_frame(next.map(|((time, occasion), animation)| {
        (time, move || format!("the {occasion} of {}", animation.description()))
    }));
    if has_news {
        rendering::request_frame();
    }
    Ok(())
}

/// Whether any animation has moved or changed since the last call.
pub fn has_moved_on() -> bool {
    let Some(all) = agent().style_log.has_animations.get().then(Animations::get) else { return false };
    all.revision_asked.replace(all.revision.get()) != all.revision.get() || all.is_ticking()
}

/// Whether an animation is moving what an observer could see, and will stop.
pub fn is_heading_for_an_end() -> bool {
    let will_stop = |animation: &Obj<Animation>| {
        let playback = animation.playback();
        playback.is_moving()
            && (playback.rate < 0.0 || playback.end.is_finite())
            && style::is_measured(animation)
    };
    agent().style_log.has_animations.get() && Animations::get().ticking().iter().any(will_stop)
}

/// When a moving animation next has something to tell, and what.
fn next_occasion(animation: &Animation) -> Option<(Time, &'static str)> {
    let playback = Some(animation.playback()).filter(|playback| playback.is_moving())?;
    let (timing, timeline) = (animation.with_timing(Timing::clone), animation.timeline.borrow().clone()?);
    let limit = if playback.rate > 0.0 { playback.end } else { 0.0 };
    let is_awaited = animation.css.is_none() || animation.is_awaited();
    let events = animation.css.iter().flat_map(|css| css.occasions(&timing, &playback));
    let (now, time) = (playback.now?, playback.time()?);
    let occasions =
        [(limit, is_awaited, "end")].into_iter().chain(events).filter_map(|(then, is_heard, occasion)| {
            let wait = (then - time) / playback.rate;
            let is_worth_it = is_heard || (then == limit && wait < LONGEST_UNHEARD.as_millis() as f64);
            (is_worth_it && (wait > -TOLERANCE || then == limit))
                .then(|| Some((timeline.moment_of(now + wait - TOLERANCE)?, occasion)))?
        });
    occasions.min_by_key(|(time, _)| *time)
}
