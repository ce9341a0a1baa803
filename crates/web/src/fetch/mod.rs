//! <https://fetch.spec.whatwg.org/>

pub mod loader;
