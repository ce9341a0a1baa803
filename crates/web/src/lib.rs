//! The web APIs, on the event loop. This crate knows no processes, files or sockets: it has an [`Embedder`](protocol::Embedder).
//!
//! `agent` runs one thread's loop, and `recorder` traces and steers it. `user`, `layout`, `painting` and `testing` are ours
//! too. Every other folder is a standard. All follow these rules:
//!
//! - Later work is an `agent::Task`, with a label that a user would know, such as `setTimeout`.
//! - A page's function is taken as a `Callback` and called through it, which puts errors and microtasks in Chromium's order.
//! - An API keeps its data in `GlobalScope::state` or `Agent::state`, and makes its objects on first use.
//! - Native work that takes Chromium noticeable time is charged to the virtual clock with `agent::spend`.

mod agent;
mod animations;
mod console;
mod crypto;
mod cssom;
mod cssom_view;
mod dom;
mod encoding;
mod fetch;
mod file_api;
mod fonts;
mod geometry;
mod html;
mod intersection_observer;
mod layout;
mod painting;
mod recorder;
mod resize_observer;
mod scheduling;
mod streams;
mod svg;
mod testing;
mod thread;
mod timing;
mod ui_events;
mod url;
mod user;
mod web_locks;
mod webidl;
mod xhr;

pub use agent::{STACK_SIZE, Tab};
pub use html::scripting::CodeCache;
pub use intl::read_system_zone;
pub use thread::{PageThread, observe_stacks};
