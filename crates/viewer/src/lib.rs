//! `loopglass view`. It knows nothing of the engine.
//!
//! A [`Recording`] takes the reports of a run that is traced at the level of calls. The narrator turns it into a
//! [`Run`]: a table of steps, and tables of things that each say at which steps they exist. So what the page (in
//! `page/`) draws is a function of the step's number alone. The page is [exported](export) with its data, or comes from
//! the [`Server`], which starts a process for each run.

mod document;
mod gallery;
mod model;
mod narrator;
mod recording;
mod runner;
mod server;

pub use document::export;
pub use model::{Picture, Run, Verdict, verdicts};
pub use narrator::narrate;
pub use recording::{Recording, Trace};
pub use runner::{Launch, Stamps};
pub use server::Server;
