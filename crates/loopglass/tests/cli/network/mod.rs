//! Pages on servers, all of which are the tests' own, on loopback.

mod failures;
mod http;
mod recordings;
mod routes;
pub mod server;
mod streams;
