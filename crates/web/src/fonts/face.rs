//! <https://drafts.csswg.org/css-font-loading/#fontface-interface>

use std::cell::{Cell, RefCell};

use engine::{Dictionary, JsString, New, Obj, Result, This, Thrown, Value, interface, native};
use protocol::{Destination, DiagnosticKind};
use render::fonts::{Face, Font, Source};

use super::set;
use crate::{
    agent::{Label, Origin, agent, spend_on_bytes},
    fetch::loader,
    html::{GlobalScope, loading::resources, scripting::LoadFailure},
    layout,
    webidl::Promised,
};

/// Each attribute, its descriptor and its default.
const DESCRIPTORS: &[(&str, &str, &str)] = &[
    ("ascentOverride", "ascent-override", "normal"),
    ("descentOverride", "descent-override", "normal"),
    ("display", "font-display", "auto"),
    ("featureSettings", "font-feature-settings", "normal"),
    ("lineGapOverride", "line-gap-override", "normal"),
    ("sizeAdjust", "size-adjust", "100%"),
    ("stretch", "font-stretch", "normal"),
    ("style", "font-style", "normal"),
    ("unicodeRange", "unicode-range", "U+0-10FFFF"),
    ("variationSettings", "font-variation-settings", "normal"),
    ("weight", "font-weight", "normal"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Unloaded,
    Loading,
    Loaded,
    Error,
}

pub(super) struct FontFace {
    pub face: RefCell<Face>,
    pub status: Cell<Status>,
    /// Once it has loaded.
    pub font: RefCell<Option<Font>>,
    pub loaded: Promised,
    global: Obj<GlobalScope>,
}

native!(FontFace: FONT_FACE, trace { loaded, global });

fn syntax_error(text: &str) -> Thrown {
    Thrown::dom("SyntaxError", format!("Failed to set '{text}' as a property value."))
}

impl FontFace {
    pub fn new(face: Face, global: Obj<GlobalScope>) -> Result<Self> {
        Ok(Self {
            face: face.into(),
            status: Status::Unloaded.into(),
            font: None.into(),
            loaded: Promised::new()?,
            global,
        })
    }
}

pub(super) fn settle(this: &Obj<FontFace>, outcome: Result<Option<Font>>) -> Result<()> {
    let was_loading =
        this.status.replace(if outcome.is_ok() { Status::Loaded } else { Status::Error }) == Status::Loading;
    match outcome {
        Ok(font) => _ = (this.font.replace(font), this.loaded.deferred.settle(this.clone())),
        Err(error) => this.loaded.reject_quietly(&error.0),
    }
    if was_loading { set::face_changed(&this.global, this) } else { Ok(()) }
}

/// <https://drafts.csswg.org/css-font-loading/#dom-fontface-load>
pub(super) fn load(this: &Obj<FontFace>) -> Result<()> {
    if this.status.get() != Status::Unloaded {
        return Ok(());
    }
    this.status.set(Status::Loading);
    set::face_changed(&this.global, this)?;
    try_source(this, 0, Origin::here())
}

fn try_source(this: &Obj<FontFace>, index: usize, origin: Origin) -> Result<()> {
    let source = this.face.borrow().sources.get(index).cloned();
    let url = match source {
        None => return settle(this, Err(Thrown::dom("NetworkError", "A network error occurred."))),
        Some(Source::Ready(font)) => return settle(this, Ok(Some(font))),
        Some(Source::Url(url)) => url,
    };
    let face = this.clone();
    resources::fetch(
        &this.global,
        Label::detailed("font", &url),
        url.clone(),
        Destination::Font,
        move |reply| match loader::successful(reply)
            .and_then(|response| Font::read(response.body).map_err(|error| error.to_string()))
        {
            Ok(font) => settle(&face, Ok(Some(font))),
            Err(reason) => {
                agent().diagnose(LoadFailure { url, reason }.diagnostic(DiagnosticKind::Warning, &origin));
                try_source(&face, index + 1, origin)
            }
        },
    );
    Ok(())
}

fn construct(new: New<FontFace>, family: String, source: Value, given: Dictionary) -> Result<Obj<FontFace>> {
    let (global, mut face) = (GlobalScope::current(), Face::default());
    let mut texts = Vec::from_iter(
        (!source.is_buffer_source()).then(|| source.to_text()).transpose()?.map(|text| ("src", text)),
    );
    for &(attribute, name, _) in DESCRIPTORS {
        texts.extend(given.get::<String>(attribute)?.map(|text| (name, text)));
    }
    face.family = family;
    texts.retain(|(name, text)| !face.set(name, text, &global.base_url()));
    let this = new.create(FontFace::new(face, global)?)?;
    if let Some((_, invalid)) = texts.first() {
        settle(&this, Err(syntax_error(invalid)))?;
    } else if source.is_buffer_source() {
        let bytes = source.to_bytes();
        spend_on_bytes(bytes.len());
        let invalid = |_| Thrown::dom("SyntaxError", "Invalid font data in ArrayBuffer.");
        settle(&this, Font::read(bytes.into()).map(Some).map_err(invalid))?;
    }
    Ok(this)
}

interface!(pub(super) FONT_FACE: "FontFace", |members| {
    members.constructor(construct);
    members.attribute(
        "family",
        |this: This<FontFace>| this.face.borrow().family.clone(),
        |this: This<FontFace>, family: String| {
            this.face.borrow_mut().family = family;
            layout::style_sheets_changed();
        },
    );
    for &(attribute, name, default) in DESCRIPTORS {
        members.attribute(
            attribute,
            move |this: This<FontFace>| this.face.borrow().get(name).unwrap_or_else(|| default.into()),
            move |this: This<FontFace>, text: JsString| {
                let is_valid = this.face.borrow_mut().set(name, &text.text(), &this.global.base_url());
                layout::style_sheets_changed();
                if is_valid { Ok(()) } else { Err(syntax_error(&text.text())) }
            },
        );
    }
    members.getter("status", |this: This<FontFace>| match this.status.get() {
        Status::Unloaded => "unloaded",
        Status::Loading => "loading",
        Status::Loaded => "loaded",
        Status::Error => "error",
    });
    members.getter("loaded", |this: This<FontFace>| this.loaded.promise.clone());
    members.method("load", |this: This<FontFace>| load(&this).map(|()| this.loaded.promise.clone()));
});
