//! What a page can do, and what a run says of it.

mod console;
mod dom;
mod growth;
mod missing_apis;
mod outcome;
mod requests;
