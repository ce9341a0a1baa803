//! `document.fonts` <https://drafts.csswg.org/css-font-loading/#FontFaceSet-interface>

use std::cell::{Cell, RefCell};

use engine::{
    Deferred, IntoJs, Members, Obj, Opt, Result, This, Thrown, Value, WellKnown, interface, native,
};
use event_loop::TaskSource;
use render::fonts::{Face, Query, Source, Supplier as _};

use super::{
    Supplier,
    face::{self, FontFace, Status},
};
use crate::{
    agent::Task,
    dom::{
        events::{EVENT, EVENT_TARGET, Event, EventTarget, define_handlers, event_kind},
        nodes::{Node, ThisDocument},
    },
    html::{GlobalScope, loading::Loading, scripting::Callback},
    layout::{self, Reason},
    webidl::{Promised, Rejecting},
};

type Faces = Vec<Obj<FontFace>>;

/// A call of `load` that has yet to settle.
struct Call {
    faces: Faces,
    deferred: Deferred,
}

engine::trace!(Call { faces, deferred });

pub(super) struct FontFaceSet {
    target: EventTarget,
    document: Obj<Node>,
    from_rules: RefCell<Faces>,
    added: RefCell<Faces>,
    /// Those that have begun to load since the last `loadingdone`.
    batch: RefCell<Faces>,
    calls: RefCell<Vec<Call>>,
    ready: RefCell<Promised>,
    has_announced: Cell<bool>,
}

native!(FontFaceSet: FONT_FACE_SET, base target, trace { document, from_rules, added, batch, calls, ready });

#[derive(Default)]
struct Slot {
    set: RefCell<Option<Obj<FontFaceSet>>>,
}

engine::trace!(Slot { set });

event_kind!(pub(super) LOAD_EVENT: "FontFaceSetLoadEvent" extends EVENT { fontfaces: Vec<Value> });

fn existing(global: &GlobalScope) -> Option<Obj<FontFaceSet>> {
    global.document.borrow().as_ref()?.existing_state::<Slot>()?.set.borrow().clone()
}

/// The faces that scripts have added, but for those that are on their way or have failed.
pub fn faces_for_layout(global: &GlobalScope) -> Vec<Face> {
    let usable = |face: &Obj<FontFace>| {
        let mut copy = matches!(face.status.get(), Status::Unloaded | Status::Loaded)
            .then(|| face.face.borrow().clone())?;
        face.font.borrow().iter().for_each(|font| copy.sources = vec![Source::Ready(font.clone())]);
        Some(copy)
    };
    existing(global).map(|set| set.added.borrow().iter().filter_map(usable).collect()).unwrap_or_default()
}

/// The face has begun to load, or is done.
pub(super) fn face_changed(global: &Obj<GlobalScope>, face: &Obj<FontFace>) -> Result<()> {
    let is_in = |list: &RefCell<Faces>| list.borrow().contains(face);
    let Some(set) =
        existing(global).filter(|set| is_in(&set.added) || is_in(&set.from_rules) || is_in(&set.batch))
    else {
        return Ok(());
    };
    layout::style_sheets_changed();
    if face.status.get() == Status::Loading && !is_in(&set.batch) {
        if set.batch.borrow().is_empty() {
            set.ready.replace(Promised::new()?);
        }
        set.batch.borrow_mut().push(face.clone());
    }
    set.settle_calls()?;
    Task::new(global, "font events", move || announce(&set)).queue(TaskSource::DomManipulation);
    Ok(())
}

fn announce(set: &Obj<FontFaceSet>) -> Result<()> {
    let fire = |name, faces: Faces| {
        Event::trusted(&LOAD_EVENT, name).with("fontfaces", faces)?.fire_at(&set.upcast()).map(drop)
    };
    if !set.batch.borrow().is_empty() && !set.has_announced.replace(true) {
        fire("loading", Vec::new())?;
    }
    if set.is_loading() || !set.has_announced.take() {
        return Ok(());
    }
    let ready = set.ready.borrow().clone();
    let (loaded, failed): (Faces, Faces) =
        set.batch.take().into_iter().partition(|face| face.status.get() == Status::Loaded);
    fire("loadingdone", loaded)?;
    if !failed.is_empty() {
        fire("loadingerror", failed)?;
    }
    ready.deferred.settle(set.clone());
    Ok(())
}

impl FontFaceSet {
    fn is_loading(&self) -> bool {
        self.batch.borrow().iter().any(|face| face.status.get() == Status::Loading)
    }

    fn settle_calls(&self) -> Result<()> {
        for call in self.calls.take() {
            let with = |status| call.faces.iter().find(|face| face.status.get() == status);
            if let Some(failed) = with(Status::Error) {
                call.deferred.settle(failed.loaded.promise.clone());
            } else if with(Status::Loading).is_none() {
                call.deferred.settle(call.faces);
            } else {
                self.calls.borrow_mut().push(call);
            }
        }
        Ok(())
    }

    /// Catches up with the style sheets, and with the faces that the page's text needs.
    fn faces(&self) -> Result<Faces> {
        let reason = Reason::Outside;
        let rules = layout::has_css(&self.document)
            .then(|| layout::with_style(&self.document, reason, |mirror| mirror.font_face_rules()));
        let mut old = self.from_rules.take();
        let keep = |rule: Face| match old.iter().position(|face| *face.face.borrow() == rule) {
            Some(index) => Ok(old.remove(index)),
            None => Obj::new(FontFace::new(rule, self.document.global())?),
        };
        let mut faces =
            rules.flatten().unwrap_or_default().into_iter().map(keep).collect::<Result<Faces>>()?;
        self.from_rules.replace(faces.clone());
        faces.extend_from_slice(&self.added.borrow());
        if faces.iter().any(|face| face.status.get() == Status::Unloaded) {
            let used =
                layout::with_layout(&self.document, reason, |mirror| mirror.faces_in_use(&described(&faces)));
            used.into_iter().flatten().try_for_each(|index| self.use_face(&faces[index]))?;
        }
        Ok(faces)
    }

    /// In Chromium, the fonts that a page begins with hold up its `load` event.
    fn use_face(&self, face: &Obj<FontFace>) -> Result<()> {
        let is_late = Loading::of(&self.document).is_some_and(|loading| loading.is_completely_loaded());
        let take = |source: &Source| match source {
            Source::Url(url) => Supplier.font(url),
            Source::Ready(font) => Some(font.clone()),
        };
        let font = (is_late && face.status.get() == Status::Unloaded)
            .then(|| face.face.borrow().sources.iter().find_map(take));
        font.flatten().map_or_else(|| face::load(face), |font| face::settle(face, Ok(Some(font))))
    }

    /// <https://drafts.csswg.org/css-font-loading/#find-the-matching-font-faces>
    fn matching(&self, font: &str, Opt(text): Opt<String>) -> Result<Faces> {
        let invalid = || Thrown::dom("SyntaxError", format!("Could not resolve '{font}' as a font."));
        let (query, faces) =
            (Query::parse(font, &self.document.base_url()).ok_or_else(invalid)?, self.faces()?);
        let candidates = query.candidates(&described(&faces)).into_iter().map(|index| faces[index].clone());
        Ok(candidates.filter(|face| face.face.borrow().is_for(text.as_deref().unwrap_or(" "))).collect())
    }

    fn remove(&self, test: impl Fn(&Obj<FontFace>) -> bool) -> bool {
        layout::style_sheets_changed();
        let removed: Faces = self.added.borrow_mut().extract_if(.., |face| test(face)).collect();
        !removed.is_empty()
    }
}

fn described(faces: &Faces) -> Vec<Face> {
    faces.iter().map(|face| face.face.borrow().clone()).collect()
}

fn add(this: This<FontFaceSet>, face: Obj<FontFace>) -> Result<Value> {
    if !this.added.borrow().contains(&face) && !this.from_rules.borrow().contains(&face) {
        this.added.borrow_mut().push(face.clone());
        layout::style_sheets_changed();
        if face.status.get() == Status::Loading {
            face_changed(&this.document.global(), &face)?;
        }
    }
    Ok(this.as_value().clone())
}

fn load(this: This<FontFaceSet>, font: String, text: Opt<String>) -> Result<Value> {
    let (faces, (promise, deferred)) = (this.matching(&font, text)?, Deferred::promise()?);
    faces.iter().try_for_each(face::load)?;
    this.calls.borrow_mut().push(Call { faces, deferred });
    this.settle_calls().map(|()| promise)
}

interface!(pub(super) FONT_FACE_SET: "FontFaceSet" extends EVENT_TARGET, |members| {
    define_handlers(members, &["onloading", "onloadingdone", "onloadingerror"]);
    members.getter("ready", |this: This<FontFaceSet>| this.faces().map(|_| this.ready.borrow().promise.clone()));
    members.getter("status", |this: This<FontFaceSet>| this.faces().map(|_| if this.is_loading() { "loading" } else { "loaded" }));
    members.getter("size", |this: This<FontFaceSet>| this.faces().map(|faces| faces.len() as u32));
    members.method("add", add);
    members.method("has", |this: This<FontFaceSet>, face: Obj<FontFace>| this.faces().map(|faces| faces.contains(&face)));
    members.method("delete", |this: This<FontFaceSet>, face: Obj<FontFace>| this.remove(|other| *other == face));
    members.method("clear", |this: This<FontFaceSet>| _ = this.remove(|_| true));
    members.method("load", Rejecting(load));
    members.method("check", |this: This<FontFaceSet>, font: String, text: Opt<String>| {
        this.matching(&font, text).map(|faces| faces.iter().all(|face| face.status.get() == Status::Loaded))
    });
    for name in ["entries", "keys", "values"] {
        members.method(name, move |this: This<FontFaceSet>| {
            let copy = Value::new_set()?;
            this.faces()?.into_iter().try_for_each(|face| copy.invoke("add", &[face.into_js()?]).map(drop))?;
            copy.invoke(name, &[])
        });
    }
    members.alias(WellKnown::Iterator, "values");
    members.method("forEach", |this: This<FontFaceSet>, callback: Callback, Opt(receiver): Opt<Value>| {
        let receiver = receiver.unwrap_or_default();
        this.faces()?.into_iter().try_for_each(|face| {
            let arguments = [face.as_value(), face.as_value(), this.as_value()].map(Value::clone);
            callback.enter("forEach", |visit| visit.call(&receiver, &arguments)).map(drop)
        })
    });
});

pub fn define_on_document(members: &mut Members) {
    members.getter("fonts", |this: ThisDocument| -> Result<Obj<FontFaceSet>> {
        if let Some(set) = this.state::<Slot>().set.borrow().clone() {
            return Ok(set);
        }
        let set = Obj::new(FontFaceSet {
            target: EventTarget::default(),
            document: this.0.clone(),
            from_rules: RefCell::default(),
            added: RefCell::default(),
            batch: RefCell::default(),
            calls: RefCell::default(),
            ready: Promised::new()?.into(),
            has_announced: Cell::new(false),
        })?;
        set.ready.borrow().deferred.settle(set.clone());
        Ok(this.state::<Slot>().set.borrow_mut().insert(set).clone())
    });
}
