//! <https://fetch.spec.whatwg.org/#fetch-api>

mod body;
pub mod body_init;
pub mod consume;
pub mod headers;
pub mod method;
pub mod request;
pub mod response;
