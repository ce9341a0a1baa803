//! Real servers: who may be reached, the process that reaches them, and recordings of what they said.
//!
//! [`serve`] is the network process. It makes single exchanges, and knows no redirects, cookies or CORS.
//! The browser process applies the [`Policy`] and keeps the [`Recording`].

pub mod har;
mod http;
mod policy;
mod recording;
mod secrets;
mod server;
mod socket;
mod tls;

pub use policy::{AllowedHost, Policy};
pub use recording::Recording;
pub use server::serve;
