//! <https://fetch.spec.whatwg.org/>
//!
//! `loader` gets replies for every API, `transfer` turns one into tasks, and a `feed` holds a body's bytes until
//! the page reads them.

pub mod beacon;
mod body;
mod body_init;
mod consume;
pub mod feed;
pub mod header_list;
mod headers;
pub mod loader;
mod method;
mod request;
mod response;
pub mod transfer;

pub use body_init::Payload;
pub use consume::Format;
use engine::Interface;
pub use method::define;
pub use request::normalize_method;

pub const EXPOSED: &[&Interface] = &[&headers::HEADERS, &request::REQUEST, &response::RESPONSE];
