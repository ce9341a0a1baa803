//! An animation, with its promises and events. <https://drafts.csswg.org/web-animations-1/#animations>

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use dom::local_name;
use engine::{Obj, Result, Site, Thrown, Value, enumeration, native};
use event_loop::{TaskSource, Time};
use protocol::trace::Mark;

use super::{
    css_events::{self, Css},
    effect::Effect,
    frames::{self, Animations},
    interface::{ANIMATION, ANIMATION_PLAYBACK_EVENT},
    playback::{PlayState, Playback},
    timeline::{Timeline, clock},
    timing::{Phase, Timing},
};
use crate::{
    agent::{Label, Origin, Task, spend},
    dom::{
        events::{Event, EventTarget},
        nodes::with_tree,
    },
    html::GlobalScope,
    layout::Reason,
    webidl::{Promised, next_tick},
};

const CREATION_COST: Duration = Duration::from_micros(10);

enumeration!(
    pub enum ReplaceState {
        Active = "active",
        Removed = "removed",
        Persisted = "persisted",
    }
);

/// A promise that is made only if the page asks for it.
#[derive(Default)]
pub struct LazyPromise {
    promised: RefCell<Option<Promised>>,
    is_resolved: Cell<bool>,
}

engine::trace!(LazyPromise { promised });

impl LazyPromise {
    pub fn get(&self, animation: &Obj<Animation>) -> Result<Value> {
        if let Some(promised) = self.promised.borrow().as_ref() {
            return Ok(promised.promise.clone());
        }
        let promised = Promised::new()?;
        self.promised.replace(Some(promised.clone()));
        if self.is_resolved.get() {
            promised.deferred.settle(animation.clone());
        }
        Ok(promised.promise)
    }

    pub fn is_awaited(&self) -> bool {
        self.promised.borrow().is_some()
    }

    /// Marks it resolved, and gives the promise that is yet to be told so.
    fn take_resolution(&self) -> Option<Promised> {
        let was_resolved = self.is_resolved.replace(true);
        self.promised.borrow().clone().filter(|_| !was_resolved)
    }

    fn resolve(&self, animation: &Obj<Animation>) {
        self.take_resolution().inspect(|promised| promised.deferred.settle(animation.clone()));
    }

    fn renew(&self) {
        self.promised.take();
        self.is_resolved.set(false);
    }

    /// When a change of style is the cause, Chromium leaves it to a task.
    fn abort(&self, animation: &Animation) {
        let Some(promised) = self.promised.take().filter(|_| !self.is_resolved.get()) else { return };
        let reject =
            move || promised.reject_quietly(&Thrown::dom("AbortError", "The user aborted a request.").0);
        if animation.css.as_ref().is_none_or(|css| css.is_owned() || !css.element.is_connected()) {
            return reject();
        }
        let task = move || {
            reject();
            Ok(())
        };
        Task::new(&animation.window, Label::detailed("cancellation", animation.description()), task)
            .asked_for_at(&Origin { site: animation.site.clone(), mark: animation.cause.get() })
            .queue(TaskSource::DomManipulation);
    }
}

pub struct Animation {
    target: EventTarget,
    pub window: Obj<GlobalScope>,
    /// Its place in the order of creation.
    pub serial: u32,
    pub id: RefCell<String>,
    pub timeline: RefCell<Option<Obj<Timeline>>>,
    effect: RefCell<Option<Obj<Effect>>>,
    playback: Cell<Playback>,
    pub ready: LazyPromise,
    pub finished: LazyPromise,
    will_notify: Cell<bool>,
    pub replace_state: Cell<ReplaceState>,
    pub css: Option<Css>,
    /// The line that started it.
    pub site: Site,
    /// The last thing that the page did to it.
    pub cause: Cell<Mark>,
}

native!(Animation: ANIMATION, base target, trace { window, timeline, effect, ready, finished, css, site });

impl Animation {
    pub fn new(timeline: Option<Obj<Timeline>>, css: Option<Css>, Origin { site, mark }: Origin) -> Self {
        spend(CREATION_COST);
        Self {
            target: EventTarget::default(),
            window: GlobalScope::current(),
            serial: Animations::get().next_serial(),
            id: RefCell::default(),
            timeline: timeline.into(),
            effect: RefCell::default(),
            playback: Playback::IDLE.into(),
            ready: LazyPromise { is_resolved: true.into(), ..LazyPromise::default() },
            finished: LazyPromise::default(),
            will_notify: false.into(),
            replace_state: ReplaceState::Active.into(),
            css,
            site,
            cause: mark.into(),
        }
    }

    pub fn effect(&self) -> Option<Obj<Effect>> {
        self.effect.borrow().clone()
    }

    pub fn with_timing<R>(&self, read: impl FnOnce(&Timing) -> R) -> R {
        match self.effect() {
            Some(effect) => read(&effect.timing.borrow()),
            None => read(&Timing::default()),
        }
    }

    pub fn playback(&self) -> Playback {
        self.playback_at(clock())
    }

    pub fn playback_at(&self, clock: Time) -> Playback {
        let mut playback = self.playback.get();
        playback.now = self.timeline.borrow().as_ref().and_then(|timeline| timeline.time_at(clock));
        playback.end = self.with_timing(Timing::end);
        playback
    }

    /// Whether it is changing something, or is going to. <https://drafts.csswg.org/web-animations-1/#relevant-animations-section>
    pub fn is_relevant(&self) -> bool {
        let playback = self.playback();
        let (time, rate) = (playback.time(), playback.rate);
        let matters = |timing: &Timing| match timing.phase(time, rate) {
            Phase::Before if rate > 0.0 => true,
            Phase::After if rate < 0.0 => true,
            _ => timing.progress(time, rate).is_some(),
        };
        self.replace_state.get() != ReplaceState::Removed
            && self.effect().is_some()
            && self.with_timing(matters)
    }

    pub fn is_awaited(&self) -> bool {
        self.finished.is_awaited() || self.target.has_listener("finish")
    }

    /// A change of style may be waiting to pause, alter or cancel what CSS made.
    pub fn flush_style(&self) {
        if self.css.as_ref().is_some_and(Css::is_owned) {
            super::style::flush(&self.window, Reason::Forced("Animation"));
        }
    }

    /// Such as ``the `width` transition on div#box``.
    pub fn description(&self) -> String {
        let name = match (&self.css, self.id.borrow().as_str()) {
            (Some(css), _) => format!("`{}` {}", css.name, css.noun()),
            (None, "") => "animation".into(),
            (None, id) => format!("`{id}` animation"),
        };
        let subject = self
            .effect()
            .and_then(|effect| Some((effect.target.borrow().clone()?, effect.pseudo_element.get())));
        let Some((element, pseudo_element)) = subject else { return format!("the {name}") };
        let tag = with_tree(|tree| tree.node_name(element.id).to_lowercase());
        let id = element.attribute(&local_name!("id")).map(|id| format!("#{id}"));
        format!("the {name} on {tag}{}{pseudo_element}", id.unwrap_or_default())
    }

    /// Runs one of the standard's procedures for the page, and then all that follows from it.
    pub fn change(this: &Obj<Self>, procedure: impl FnOnce(&mut Playback) -> Result<()>) -> Result<()> {
        let mut playback = this.playback();
        let was_pending = playback.pending.is_some();
        procedure(&mut playback)?;
        frames::changed(this);
        match (was_pending, playback.pending.is_some()) {
            (false, true) => this.ready.renew(),
            (true, false) => {
                this.playback.set(playback);
                this.ready.resolve(this);
                // Resolving looks for `then`, which can be the page's getter.
                playback = this.playback();
            }
            _ => {}
        }
        Self::update_finished_state(this, playback)
    }

    /// <https://drafts.csswg.org/web-animations-1/#update-an-animations-finished-state>
    pub fn update_finished_state(this: &Obj<Self>, mut playback: Playback) -> Result<()> {
        playback.update_limit(false);
        this.playback.set(playback);
        match (playback.state() == PlayState::Finished, this.finished.is_resolved.get()) {
            (true, false) if !this.will_notify.replace(true) => {
                next_tick(this.clone(), |this| {
                    if this.will_notify.get() { Self::notify_of_finish(this) } else { Ok(()) }
                })?;
            }
            (false, true) => this.finished.renew(),
            _ => {}
        }
        Ok(())
    }

    /// <https://drafts.csswg.org/web-animations-1/#finish-notification-steps>
    fn notify_of_finish(this: &Obj<Self>) -> Result<()> {
        // Chromium has `ready` settle first.
        if this.playback().state() == PlayState::Finished && this.playback().pending.is_some() {
            Self::change(this, |playback| {
                playback.become_ready();
                Ok(())
            })?;
        }
        this.will_notify.set(false);
        if this.playback().state() == PlayState::Finished && !this.finished.is_resolved.get() {
            this.finished.resolve(this);
            Self::send(this, "finish", "end")?;
        }
        Ok(())
    }

    /// Queues an `AnimationPlaybackEvent` for the next frame.
    pub fn send(this: &Obj<Self>, event_type: &'static str, occasion: &'static str) -> Result<()> {
        if this.target.has_listener(event_type) {
            let playback = this.playback();
            let event =
                Event::trusted(&ANIMATION_PLAYBACK_EVENT, event_type).with("currentTime", playback.time())?;
            frames::queue_event(this, this.upcast(), event.with("timelineTime", playback.now)?, occasion);
        }
        Ok(())
    }

    /// Ends a pending play or pause, in a frame. Chromium runs no script there, so the promise waits for a task.
    pub fn become_ready(this: &Obj<Self>) -> Result<()> {
        let mut playback = this.playback();
        playback.become_ready();
        if let Some(promised) = playback.pending.is_none().then(|| this.ready.take_resolution()).flatten() {
            let (animation, label) = (this.clone(), Label::detailed("ready", this.description()));
            Task::new(&this.window, label, move || {
                promised.deferred.settle(animation);
                Ok(())
            })
            .asked_for_at(&Origin { site: this.site.clone(), mark: this.cause.get() })
            .queue(TaskSource::DomManipulation);
        }
        Self::update_finished_state(this, playback)
    }

    pub fn finish(this: &Obj<Self>) -> Result<()> {
        // The notification is not left to a microtask.
        let was_waiting = this.will_notify.replace(true);
        Self::change(this, Playback::finish).inspect_err(|_| this.will_notify.set(was_waiting))?;
        Self::notify_of_finish(this)
    }

    /// Runs no script. <https://drafts.csswg.org/web-animations-1/#cancel-an-animation>
    pub fn cancel(this: &Obj<Self>) -> Result<()> {
        let before = this.playback();
        if before.state() == PlayState::Idle {
            return Ok(());
        }
        if before.pending.is_some() {
            this.ready.abort(this);
            this.ready.is_resolved.set(true);
        }
        this.finished.abort(this);
        this.finished.renew();
        this.playback.update(|mut playback| {
            playback.cancel();
            playback
        });
        frames::changed(this);
        Self::send(this, "cancel", "cancellation")?;
        css_events::send_cancellation(this, before.time())
    }

    /// <https://drafts.csswg.org/web-animations-1/#setting-the-associated-effect>
    pub fn set_effect(this: &Obj<Self>, effect: Option<Obj<Effect>>) -> Result<()> {
        let robbed = effect.as_ref().and_then(|effect| effect.animation.take()).filter(|other| other != this);
        robbed.as_ref().inspect(|other| drop(other.effect.take()));
        this.effect.replace(effect.clone()).inspect(|old| drop(old.animation.take()));
        effect.inspect(|effect| drop(effect.animation.replace(Some(this.clone()))));
        let mut affected =
            robbed.iter().chain([this]).filter(|one| one.playback().state() != PlayState::Idle);
        affected.try_for_each(|animation| Self::change(animation, |_| Ok(())))
    }
}
