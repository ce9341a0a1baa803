//! <https://drafts.csswg.org/web-animations-1/#the-animation-interface>

use engine::{New, Obj, Opt, Result, This, Thrown, interface};

use super::{
    animation::{Animation, ReplaceState},
    css_events::Css,
    effect::Effect,
    frames,
    playback::Playback,
    style,
    timeline::{Timeline, shown_speed},
    timing::Finite,
};
use crate::{
    agent::Origin,
    dom::{
        events::{EVENT, EVENT_TARGET, define_handlers, event_kind},
        nodes::document_of,
    },
    html::{GlobalScope, elements::reactions::CeReactions},
};

type Receiver = This<Animation>;

event_kind!(pub ANIMATION_PLAYBACK_EVENT: "AnimationPlaybackEvent" extends EVENT {
    currentTime: Option<f64>,
    timelineTime: Option<f64>,
});

/// From then on, `animation-play-state` has no say.
fn take_over(this: &Receiver, procedure: fn(&mut Playback) -> Result<()>) -> Result<()> {
    this.flush_style();
    Animation::change(this, procedure)?;
    this.css.iter().for_each(|css| css.follows_play_state.set(false));
    Ok(())
}

fn flushed_playback(this: &Receiver) -> Playback {
    this.flush_style();
    this.playback()
}

fn set_current_time(this: Receiver, time: Option<Finite>) -> Result<()> {
    match time {
        Some(Finite(time)) => Animation::change(&this, |playback| {
            playback.seek(time);
            Ok(())
        }),
        None if this.playback().time().is_none() => Ok(()),
        None => Err(Thrown::type_error("currentTime may not be changed from resolved to unresolved")),
    }
}

/// <https://drafts.csswg.org/web-animations-2/#the-overall-progress-of-an-animation>
fn overall_progress(this: Receiver) -> Option<f64> {
    let playback = this.playback();
    let time = playback.time().filter(|_| this.effect().is_some())?;
    Some(if playback.end == 0.0 { f64::from(time >= 0.0) } else { (time / playback.end).clamp(0.0, 1.0) })
}

interface!(pub ANIMATION: "Animation" extends EVENT_TARGET, |members| {
    members.constructor(|new: New<Animation>, Opt(effect): Opt<Option<Obj<Effect>>>, Opt(timeline): Opt<Option<Obj<Timeline>>>| {
        let timeline = timeline.map_or_else(|| Timeline::of(&*document_of(&GlobalScope::current())?).map(Some), Ok)?;
        let animation = new.create(Animation::new(timeline, None, Origin::here()))?;
        Animation::set_effect(&animation, effect.flatten()).map(|()| animation)
    });
    members.attribute("id", |this: Receiver| this.id.borrow().clone(), |this: Receiver, id: String| drop(this.id.replace(id)));
    members.attribute("effect", |this: Receiver| this.effect(), |this: Receiver, effect| Animation::set_effect(&this, effect));
    members.attribute("timeline", |this: Receiver| this.timeline.borrow().clone(), |this: Receiver, timeline| {
        let is_same = this.timeline.replace(timeline) == *this.timeline.borrow();
        if is_same { Ok(()) } else { Animation::change(&this, |playback| {
            playback.timeline_changed();
            Ok(())
        }) }
    });
    let start_time = |this: Receiver| this.playback().start.map(|start| start * shown_speed());
    members.attribute("startTime", start_time, |this: Receiver, start: Option<Finite>| {
        Animation::change(&this, |playback| {
            playback.set_start(start.map(|start| start.0 / shown_speed()));
            Ok(())
        })
    });
    members.attribute("currentTime", |this: Receiver| this.playback().time(), set_current_time);
    members.attribute("playbackRate", |this: Receiver| this.playback().rate, |this: Receiver, Finite(rate)| {
        Animation::change(&this, |playback| {
            playback.set_rate(rate);
            Ok(())
        })
    });
    members.getter("playState", |this: Receiver| flushed_playback(&this).state());
    members.getter("pending", |this: Receiver| flushed_playback(&this).pending.is_some());
    members.getter("replaceState", |this: Receiver| this.replace_state.get());
    members.getter("overallProgress", overall_progress);
    members.getter("ready", |this: Receiver| {
        this.flush_style();
        this.ready.get(&this)
    });
    members.getter("finished", |this: Receiver| {
        if this.css.is_some() && !this.finished.is_awaited() {
            frames::plan_again();
        }
        this.finished.get(&this)
    });
    define_handlers(members, &["onfinish", "oncancel", "onremove"]);
    members.method("cancel", |this: Receiver| Animation::cancel(&this));
    members.method("finish", |this: Receiver| Animation::finish(&this));
    members.method("play", |this: Receiver| take_over(&this, |playback| playback.play(true)));
    members.method("pause", |this: Receiver| take_over(&this, Playback::pause));
    members.method("reverse", |this: Receiver| Animation::change(&this, Playback::reverse));
    members.method("updatePlaybackRate", |this: Receiver, Finite(rate)| {
        Animation::change(&this, |playback| playback.update_rate(rate))
    });
    members.method("persist", |this: Receiver| {
        this.replace_state.set(ReplaceState::Persisted);
        frames::changed(&this);
    });
    members.method("commitStyles", |this: Receiver, _: CeReactions| style::commit(&this));
});

fn css_name(this: &Receiver, is_transition: bool) -> Result<String> {
    let css: Option<&Css> = this.css.as_ref().filter(|css| css.is_transition == is_transition);
    css.map(|css| css.name.clone()).ok_or_else(|| Thrown::type_error("Illegal invocation"))
}

// <https://drafts.csswg.org/css-animations-2/#the-CSSAnimation-interface>
interface!(pub CSS_ANIMATION: "CSSAnimation" extends ANIMATION, |members| {
    members.getter("animationName", |this: Receiver| css_name(&this, false));
});

// <https://drafts.csswg.org/css-transitions-2/#the-CSSTransition-interface>
interface!(pub CSS_TRANSITION: "CSSTransition" extends ANIMATION, |members| {
    members.getter("transitionProperty", |this: Receiver| css_name(&this, true));
});
