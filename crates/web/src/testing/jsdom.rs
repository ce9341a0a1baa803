//! What jsdom has and we otherwise lack. Tests spy on these members, and a spy needs something to replace.

use dom::{local_name, names};
use engine::{Function, Interface, IntoJs, Key, Members, Realm, Recipe, Result, Site, Value};
use protocol::{Diagnostic, DiagnosticKind};

use crate::{
    agent::agent,
    dom::{
        events::event_kind,
        nodes::{attributes, document_of},
    },
    html::{
        GlobalScope,
        elements::{
            plain::{HTML_AUDIO_ELEMENT, HTML_CANVAS_ELEMENT, HTML_MEDIA_ELEMENT},
            reactions,
        },
        scripting::point_at,
    },
    ui_events::UI_EVENT,
};

/// Of a media element that never loads anything.
const MEDIA_NUMBERS: [(&str, f64); 7] = [
    ("currentTime", 0.0),
    ("defaultPlaybackRate", 1.0),
    ("duration", f64::NAN),
    ("networkState", 0.0),
    ("playbackRate", 1.0),
    ("readyState", 0.0),
    ("volume", 1.0),
];
const MEDIA_FLAGS: [(&str, bool); 4] =
    [("ended", false), ("muted", false), ("paused", true), ("seeking", false)];

// Tests give it plain objects for its touches.
event_kind!(TOUCH_EVENT: "TouchEvent" extends UI_EVENT {
    altKey: bool,
    changedTouches: Value,
    ctrlKey: bool,
    metaKey: bool,
    shiftKey: bool,
    targetTouches: Value,
    touches: Value,
});

static AUDIO_FACTORY: Recipe = Recipe::Value(|| {
    let factory = Function::builtin("Audio", 0, (), |(), call| {
        let audio =
            reactions::create_element(&document_of(&GlobalScope::current())?, names::html("audio"), None)?;
        attributes::set(audio.id, local_name!("preload"), "auto")?;
        if let Some(source) = call.arguments.first().filter(|source| !source.is_undefined()) {
            attributes::set(audio.id, local_name!("src"), &source.to_text()?)?;
        }
        audio.into_js()
    })?;
    let prototype = HTML_AUDIO_ELEMENT.prototype()?;
    factory.make_constructor(&prototype)?;
    prototype.define_hidden(&Key::literal("constructor"), HTML_AUDIO_ELEMENT.constructor()?)?;
    factory.into_js()
});

/// As in jsdom, each only says that it is not implemented.
fn define_placeholders(members: &mut Members, names: &[&'static str], result: fn() -> Value) {
    for &name in names {
        members.method(name, move || {
            let message = format!("{name}() is not implemented, as in jsdom; mock it if the test needs it");
            let mut note = Diagnostic::new(DiagnosticKind::Note, message);
            point_at(&mut note, &Site::here());
            agent().diagnose(note);
            result()
        });
    }
}

fn members_of(interface: &'static Interface) -> Result<Members> {
    Ok(Members::on(interface.name, interface.prototype()?))
}

pub(super) fn install() -> Result<()> {
    let mut media = members_of(&HTML_MEDIA_ELEMENT)?;
    define_placeholders(&mut media, &["addTextTrack", "load", "pause", "play"], Value::default);
    media.method("canPlayType", || "");
    MEDIA_NUMBERS.into_iter().for_each(|(name, value)| media.replaceable(name, move || value));
    MEDIA_FLAGS.into_iter().for_each(|(name, value)| media.replaceable(name, move || value));
    media.finish()?;

    let mut canvas = members_of(&HTML_CANVAS_ELEMENT)?;
    define_placeholders(&mut canvas, &["getContext", "toBlob", "toDataURL"], || Value::NULL);
    canvas.finish()?;

    let mut window = Members::on("Window", Realm::current_global());
    define_placeholders(&mut window, &["moveBy", "moveTo", "print", "resizeBy", "resizeTo"], Value::default);
    window.lazy_global("Audio", &AUDIO_FACTORY);
    window.finish()?;
    TOUCH_EVENT.interface.expose()
}
