//! <https://fetch.spec.whatwg.org/>
//!
//! An `exchange` is one request to the embedder, and a `flow` follows its redirects. `loader` gets whole replies for
//! elements. For scripts, `transfer` reads a reply in parts, a `receiver` makes tasks of them, `patience` waits for
//! late ones, and a `feed` holds a body's bytes until the page reads them. `api` is `fetch()` and its classes.

mod api;
pub mod beacon;
mod cors;
mod event_source;
mod exchange;
pub mod feed;
mod flow;
pub mod header_list;
pub mod loader;
pub mod patience;
mod receiver;
mod referrer;
pub mod transfer;
mod web_socket;

pub use api::{body_init::Payload, consume::Format, method::define, request::normalize_method};
use engine::Interface;
pub use flow::Rules;

pub const EXPOSED: &[&Interface] = &[
    &api::headers::HEADERS,
    &api::request::REQUEST,
    &api::response::RESPONSE,
    &event_source::EVENT_SOURCE,
    &web_socket::CLOSE_EVENT.interface,
    &web_socket::WEB_SOCKET,
];
