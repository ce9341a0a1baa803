//! `img` elements. An image is fetched and measured here, and decoded only for a picture that shows it.
//! <https://html.spec.whatwg.org/#images>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use dom::{Change, LocalName, NodeId, Tree, local_name, names, parser::parse_html_document};
use engine::{Deferred, Function, IntoJs, Key, Members, Obj, Recipe, Result, Thrown, Value};
use event_loop::TaskSource;
use protocol::{Destination, Reply, Request, Response};
use render::ImageError;
use url::Url;

use super::{
    Hold, Loading,
    image_source::{picture_of, select_source, source_url},
    lazy_loading, resources,
};
use crate::{
    agent::{Label, Origin, Task},
    dom::nodes::{Node, attributes, document_of, existing_wrapper, receiver, with_tree, with_tree_mut},
    fetch::loader,
    html::{
        GlobalScope,
        elements::{
            embedded::HTML_IMAGE_ELEMENT,
            reactions::{self, CeReactions},
            steps::Steps,
        },
        scripting::LoadFailure,
    },
};

type Size = (u32, u32);

#[derive(Default)]
struct Image {
    /// Counts updates, so that an earlier one can tell that it is out of date.
    update: Cell<u32>,
    is_pending: Cell<bool>,
    /// `None` unless there is an image to show.
    size: Cell<Option<Size>>,
    file: RefCell<Option<render::Image>>,
    url: RefCell<String>,
    /// What the latest update found to load.
    selected: RefCell<Option<String>>,
    load_event: RefCell<Option<Hold>>,
    decodes: RefCell<Vec<Deferred>>,
    origin: RefCell<Origin>,
}

engine::trace!(Image { decodes, origin });

pub static STEPS: Steps = Steps {
    adopted: Some(update),
    inserted: Some(|image| {
        let has_new_source = with_tree(|tree| picture_of(tree, image.id)).is_some()
            && *image.state::<Image>().selected.borrow() != select_source(image);
        if has_new_source { update(image) } else { Ok(()) }
    }),
    attribute_changed: Some(|image, change| {
        let changes_request = change.old != change.new
            && [local_name!("crossorigin"), local_name!("referrerpolicy")].iter().any(|name| change.is(name));
        if changes_request || change.is(&local_name!("src")) || change.is(&local_name!("srcset")) {
            update(image)
        } else {
            if change.is(&local_name!("loading"))
                && !lazy_loading::is_lazy(image)
                && lazy_loading::stop_waiting(image)
            {
                resume(image);
            }
            Ok(())
        }
    }),
    ..Steps::NONE
};

/// The size that an `img` gives an SVG. <https://drafts.csswg.org/css-images/#default-sizing>
fn measure_svg(markup: &str) -> Option<Size> {
    let (start, mut tree) = (&markup[markup.find("<svg")?..], Tree::default());
    let document = parse_html_document(&mut tree, &start[..=start.find('>')?]);
    let svg = tree.descendants(document).find(|&node| tree.node_name(node) == "svg")?;
    let read = |name| tree.attribute(svg, &name).unwrap_or_default();
    let [width, height] = [local_name!("width"), local_name!("height")]
        .map(|name| read(name).trim_end_matches("px").parse::<f64>().ok());
    let view_box: Vec<f64> =
        read(local_name!("viewBox")).split([' ', ',']).filter_map(|number| number.parse().ok()).collect();
    let ratio = if let [_, _, width, height] = view_box[..] { Some(width / height) } else { None };
    let width =
        width.or_else(|| Some(ratio? * height.unwrap_or(150f64.min(300.0 / ratio?)))).unwrap_or(300.0);
    Some((width.round() as u32, height.or(ratio.map(|ratio| width / ratio)).unwrap_or(150.0).round() as u32))
}

pub fn read(response: Response) -> std::result::Result<render::Image, ImageError> {
    let is_svg = loader::mime_essence(&response) == "image/svg+xml";
    if is_svg { render::Image::svg(response.body) } else { render::Image::raster(response.body) }
}

fn measure(reply: Reply) -> std::result::Result<(Size, render::Image), String> {
    let response = loader::successful(reply)?;
    let file = read(response.clone()).map_err(|error| error.to_string())?;
    let size = file.size().or_else(|| measure_svg(&loader::decode(&response, encoding_rs::UTF_8)));
    Ok((size.ok_or_else(|| ImageError::Unknown.to_string())?, file))
}

/// What the `img` shows.
pub fn shown_by(element: NodeId) -> Option<render::Image> {
    existing_wrapper(element)?.existing_state::<Image>()?.file.borrow().clone()
}

pub fn is_broken(element: NodeId) -> bool {
    let is_alive = |image: &Image| image.is_pending.get() || image.size.get().is_some();
    !existing_wrapper(element).is_some_and(|element| element.existing_state::<Image>().is_some_and(is_alive))
}

/// <https://html.spec.whatwg.org/#update-the-image-data>
fn update(element: &Obj<Node>) -> Result<()> {
    let image = element.state::<Image>();
    image.update.update(|number| number.wrapping_add(1));
    image.is_pending.set(false);
    image.selected.replace(select_source(element));
    image.origin.replace(Origin::here());
    let outdated = image.decodes.take();
    if !outdated.is_empty() {
        engine::queue_microtask(&Function::closure(outdated, |decodes, _| settle_each(decodes, false))?)?;
    }
    let earlier = image.load_event.take();
    let Some(loading) = Loading::of(element) else { return Ok(()) };
    lazy_loading::stop_waiting(element);
    image.load_event.replace((!lazy_loading::is_lazy(element)).then(|| loading.load_event.clone()));
    drop(earlier);
    let url = source_url(element);
    let cached = url.as_ref().and_then(|url| resources::cached_image(&loading.global, url, element));
    if let Some(reply) = cached {
        finish_later(element, &loading, url.zip(Some(reply)));
        return Ok(());
    }
    image.is_pending.set(true);
    with_tree_mut(|tree| tree.note(element.id, Change::DATA));
    // A script often sets several attributes in a row.
    engine::queue_microtask(&Function::closure(
        (element.clone(), image.update.get()),
        |(element, number), _| {
            Loading::of(element).filter(|_| element.state::<Image>().update.get() == *number).inspect(
                |loading| match lazy_loading::is_lazy(element) && source_url(element).is_some() {
                    true => lazy_loading::wait_until_near(&loading.global, element, resume),
                    false => fetch(element, loading),
                },
            );
        },
    )?)
}

fn resume(element: &Obj<Node>) {
    Loading::of(element).inspect(|loading| fetch(element, loading));
}

fn fetch(element: &Obj<Node>, loading: &Rc<Loading>) {
    let url = match source_url(element) {
        None => return finish_later(element, loading, None),
        Some(url) if url.scheme() == "data" => {
            let reply = loader::obtain(Request::get(url.clone(), Destination::Image)).0;
            return finish_later(element, loading, Some((url, reply)));
        }
        Some(url) => url,
    };
    let (element, owner, number) = (element.clone(), loading.clone(), element.state::<Image>().update.get());
    resources::fetch(
        &loading.global,
        Label::detailed("image", &url),
        url.clone(),
        Destination::Image,
        move |reply| {
            if element.state::<Image>().update.get() == number {
                finish_later(&element, &owner, Some((url, reply)));
            }
            owner.check_completion()
        },
    );
}

/// Shows the image now, and tells the page in a task.
fn finish_later(element: &Obj<Node>, loading: &Rc<Loading>, fetched: Option<(Url, Reply)>) {
    let image = element.state::<Image>();
    image.is_pending.set(false);
    image.url.replace(fetched.as_ref().map(|(url, _)| url.to_string()).unwrap_or_default());
    let origin = image.origin.borrow().clone();
    let measured = fetched.and_then(|(url, reply)| {
        measure(reply).map_err(|reason| resources::warn(element, &origin, &LoadFailure { url, reason })).ok()
    });
    let (size, file) = measured.unzip();
    image.size.set(size);
    image.file.replace(file);
    with_tree_mut(|tree| tree.note(element.id, Change::DATA));
    if !needs_decoding(image) {
        settle_decodes(image, size.is_some());
    }
    let (element, owner, number) = (element.clone(), loading.clone(), image.update.get());
    let announce = move || {
        let image = element.state::<Image>();
        if image.update.get() == number {
            let _load_event = image.load_event.take();
            if select_source(&element).is_some() {
                resources::fire(&element, if image.size.get().is_some() { "load" } else { "error" })?;
            }
            if image.update.get() == number {
                settle_decodes(image, image.size.get().is_some());
            }
        }
        owner.check_completion()
    };
    Task::new(&loading.global, "image load", announce)
        .asked_for_at(&origin)
        .queue(TaskSource::DomManipulation);
}

/// Only a bitmap does. For an SVG or a failure, Chromium settles `decode()` without a task.
fn needs_decoding(image: &Image) -> bool {
    image.file.borrow().as_ref().is_some_and(|file| file.size().is_some())
}

fn settle_decodes(image: &Image, has_succeeded: bool) {
    settle_each(&image.decodes.take(), has_succeeded);
}

fn settle_each(decodes: &[Deferred], has_succeeded: bool) {
    let failure = || Thrown::dom("EncodingError", "The source image cannot be decoded.");
    decodes.iter().for_each(|decode| decode.settle(has_succeeded.then_some(()).ok_or_else(failure)));
}

/// <https://html.spec.whatwg.org/#dom-img-decode>
fn decode(this: ThisImage) -> Result<Value> {
    let (promise, deferred) = Deferred::promise()?;
    let (image, element) = (this.state::<Image>(), this.0.clone());
    image.decodes.borrow_mut().push(deferred);
    fn settle(element: &Obj<Node>) {
        let image = element.state::<Image>();
        if !image.is_pending.get() {
            settle_decodes(image, image.size.get().is_some());
        }
    }
    if !needs_decoding(image) {
        engine::queue_microtask(&Function::closure(element, |element, _| settle(element))?)?;
    } else if !image.is_pending.get() {
        let task = move || {
            settle(&element);
            Ok(())
        };
        Task::new(&this.global(), "decode", task).queue(TaskSource::DomManipulation);
    }
    Ok(promise)
}

receiver!(ThisImage: html "img");

/// What `HTMLImageElement` has beyond reflection.
pub fn define(members: &mut Members) {
    type Side = fn(Size) -> u32;
    let sides: [(_, _, Side); 2] =
        [("width", "naturalWidth", |size| size.0), ("height", "naturalHeight", |size| size.1)];
    for (name, natural_name, side) in sides {
        let natural = move |this: ThisImage| this.state::<Image>().size.get().map_or(0, side);
        members.getter(natural_name, natural);
        members.attribute(
            name,
            move |this: ThisImage| {
                let given =
                    this.attribute(&name.into()).and_then(|text| text.trim_end_matches("px").parse().ok());
                given.unwrap_or_else(|| natural(this))
            },
            move |this: ThisImage, length: u32, _: CeReactions| {
                attributes::set(this.id, name.into(), &length.to_string())
            },
        );
    }
    members.getter("complete", |this: ThisImage| {
        !this.state::<Image>().is_pending.get() || select_source(&this).is_none_or(|text| text.is_empty())
    });
    members.getter("currentSrc", |this: ThisImage| this.state::<Image>().url.borrow().clone());
    members.method("decode", decode);
}

/// `new Image(width, height)` <https://html.spec.whatwg.org/#dom-image>
pub static IMAGE_FACTORY: Recipe = Recipe::Value(|| {
    let factory = Function::builtin("Image", 0, (), |(), call| {
        if !call.is_new {
            return Err(Thrown::type_error("Failed to construct 'Image': Please use the 'new' operator."));
        }
        let image =
            reactions::create_element(&document_of(&GlobalScope::current())?, names::html("img"), None)?;
        for (name, length) in
            ["width", "height"].into_iter().zip(call.arguments).filter(|(_, length)| !length.is_undefined())
        {
            attributes::set(image.id, LocalName::from(name), &length.to::<u32>()?.to_string())?;
        }
        image.into_js()
    })?;
    let prototype = HTML_IMAGE_ELEMENT.prototype()?;
    factory.make_constructor(&prototype)?;
    prototype.define_hidden(&Key::literal("constructor"), HTML_IMAGE_ELEMENT.constructor()?)?;
    factory.into_js()
});
