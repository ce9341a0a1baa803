//! <https://fetch.spec.whatwg.org/>
//!
//! An `exchange` is one request to the embedder, and a `flow` follows its redirects. `loader` gets whole replies for
//! elements. For scripts, `transfer` reads a reply in parts, a `receiver` makes tasks of them, `patience` waits for
//! late ones, and a `feed` holds a body's bytes until the page reads them.

pub mod beacon;
mod body;
mod body_init;
mod consume;
mod cors;
mod event_source;
mod exchange;
pub mod feed;
mod flow;
pub mod header_list;
mod headers;
pub mod loader;
mod method;
pub mod patience;
mod receiver;
mod referrer;
mod request;
mod response;
pub mod transfer;
mod web_socket;

pub use body_init::Payload;
pub use consume::Format;
use engine::Interface;
pub use flow::Rules;
pub use method::define;
pub use request::normalize_method;

pub const EXPOSED: &[&Interface] = &[
    &headers::HEADERS,
    &request::REQUEST,
    &response::RESPONSE,
    &event_source::EVENT_SOURCE,
    &web_socket::CLOSE_EVENT.interface,
    &web_socket::WEB_SOCKET,
];
