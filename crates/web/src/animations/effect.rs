//! <https://drafts.csswg.org/web-animations-1/#the-keyframeeffect-interface>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use engine::{Dictionary, New, Obj, Object, Rest, Result, This, Thrown, Value, interface, native};
use render::animation::{Composite, Keyframes, Part};

use super::{
    animation::Animation,
    keyframes::{self, CompositeOperation},
    timing::Timing,
};
use crate::{
    dom::nodes::{ElementArgument, Node},
    html::GlobalScope,
    layout::{self, Reason},
};

/// Those that an effect can name. Only the first two can be seen to change.
const PSEUDO_ELEMENTS: [&str; 9] = [
    "::before",
    "::after",
    "::first-letter",
    "::first-line",
    "::backdrop",
    "::file-selector-button",
    "::marker",
    "::placeholder",
    "::selection",
];

pub struct Effect {
    pub target: RefCell<Option<Obj<Node>>>,
    /// Empty for the element itself.
    pub pseudo_element: Cell<&'static str>,
    pub timing: RefCell<Timing>,
    pub keyframes: RefCell<Rc<Keyframes>>,
    pub composite: Cell<Composite>,
    pub animation: RefCell<Option<Obj<Animation>>>,
}

native!(Effect: KEYFRAME_EFFECT, trace { target, animation });

fn parse_pseudo_element(text: Option<String>) -> Result<&'static str> {
    let Some(text) = text else { return Ok("") };
    // The first four may have one colon.
    let is_it = |&(index, name): &(usize, &str)| {
        text.eq_ignore_ascii_case(name) || (index < 4 && text.eq_ignore_ascii_case(&name[1..]))
    };
    let unknown = || Thrown::dom("SyntaxError", "A valid pseudo-selector must be null or start with ::.");
    PSEUDO_ELEMENTS.into_iter().enumerate().find(is_it).map(|(_, name)| name).ok_or_else(unknown)
}

impl Effect {
    pub fn new(
        target: Option<Obj<Node>>,
        pseudo_element: &'static str,
        timing: Timing,
        keyframes: Rc<Keyframes>,
    ) -> Self {
        Self {
            target: target.into(),
            pseudo_element: pseudo_element.into(),
            timing: timing.into(),
            keyframes: keyframes.into(),
            composite: Composite::Replace.into(),
            animation: RefCell::default(),
        }
    }

    /// `options` is a dictionary or a duration.
    pub fn from_arguments(
        target: Option<Obj<Node>>,
        frames: Option<Object>,
        options: &Value,
    ) -> Result<Self> {
        let (timing, options) = match Dictionary::new(options) {
            Ok(options) => (Timing::default().updated(&options)?, options),
            Err(_) => (Timing::with_duration(options.to()?)?, Dictionary::default()),
        };
        let composite = options.get("composite")?.map_or(Composite::Replace, CompositeOperation::composite);
        let pseudo_element = parse_pseudo_element(options.get("pseudoElement")?.flatten())?;
        let keyframes = keyframes::read(frames, &GlobalScope::current().base_url())?;
        Ok(Self {
            composite: composite.into(),
            ..Self::new(target, pseudo_element, timing, keyframes.into())
        })
    }

    fn copy(&self) -> Self {
        let (target, timing) = (self.target.borrow().clone(), self.timing.borrow().clone());
        let copy = Self::new(target, self.pseudo_element.get(), timing, self.keyframes.borrow().clone());
        Self { composite: self.composite.clone(), ..copy }
    }

    /// What it changes, if that can be seen.
    pub fn subject(&self) -> Option<(Obj<Node>, Part)> {
        let part = Part::ALL.into_iter().find(|part| part.selector() == self.pseudo_element.get());
        self.target.borrow().clone().zip(part)
    }

    fn animation(&self) -> Option<Obj<Animation>> {
        self.animation.borrow().clone()
    }

    fn changed(&self) -> Result<()> {
        self.animation().map_or(Ok(()), |animation| Animation::change(&animation, |_| Ok(())))
    }

    /// Style may have something to say about the effect of a CSS animation.
    fn flushed(&self) -> &Self {
        self.animation().inspect(|animation| animation.flush_style());
        self
    }

    fn keyframe_objects(&self) -> Result<Vec<Value>> {
        let keyframes = self.flushed().keyframes.borrow().clone();
        let computed =
            self.subject().filter(|_| keyframes.implicit_easing.is_some()).and_then(|(element, part)| {
                let reason = Reason::Forced("getKeyframes");
                layout::with_style(&element, reason, |mirror| {
                    mirror.computed_keyframes(element.id, part, &keyframes)
                })?
            });
        computed.as_ref().unwrap_or(&keyframes.frames).iter().map(keyframes::write).collect()
    }
}

interface!(pub ANIMATION_EFFECT: "AnimationEffect", |members| {
    members.method("getTiming", |this: This<Effect>| this.flushed().timing.borrow().specified());
    members.method("getComputedTiming", |this: This<Effect>| {
        let playback = this.flushed().animation().map(|animation| animation.playback());
        let timing = this.timing.borrow().clone();
        timing.computed(playback.and_then(|playback| playback.time()), playback.map_or(1.0, |playback| playback.rate))
    });
    members.method("updateTiming", |this: This<Effect>, given: Dictionary| {
        let timing = this.timing.borrow().clone();
        this.timing.replace(timing.updated(&given)?);
        this.changed()
    });
});

interface!(pub KEYFRAME_EFFECT: "KeyframeEffect" extends ANIMATION_EFFECT, |members| {
    members.constructor(|new: New<Effect>, first: Value, Rest(rest): Rest<Value>| {
        new.create(match rest.split_first() {
            None => first.to::<Obj<Effect>>()?.copy(),
            Some((frames, options)) => {
                let target = first.to::<Option<ElementArgument>>()?.map(|target| target.0);
                Effect::from_arguments(target, frames.to()?, options.first().unwrap_or(&Value::UNDEFINED))?
            }
        })
    });
    members.attribute("target", |this: This<Effect>| this.target.borrow().clone(), |this: This<Effect>, target: Option<ElementArgument>| {
        this.target.replace(target.map(|target| target.0));
        this.changed()
    });
    let pseudo_element = |this: This<Effect>| Some(this.pseudo_element.get()).filter(|name| !name.is_empty());
    members.attribute("pseudoElement", pseudo_element, |this: This<Effect>, name: Option<String>| {
        this.pseudo_element.set(parse_pseudo_element(name)?);
        this.changed()
    });
    members.attribute("composite", |this: This<Effect>| CompositeOperation::of(this.composite.get()), |this: This<Effect>, name: String| {
        this.composite.set(CompositeOperation::parse(&name).map_or(this.composite.get(), CompositeOperation::composite));
        this.changed()
    });
    members.method("getKeyframes", |this: This<Effect>| this.keyframe_objects());
    members.method("setKeyframes", |this: This<Effect>, frames: Option<Object>| {
        this.keyframes.replace(keyframes::read(frames, &GlobalScope::current().base_url())?.into());
        this.changed()
    });
});
