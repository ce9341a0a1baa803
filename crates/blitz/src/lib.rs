//! `blitz-dom` with our patches, and the code that they call. See the README.

// Blitz's own code is not ours to tidy, and the patches leave some of it unused.
#![allow(dead_code, unreachable_code, unused_imports, unused_variables, unexpected_cfgs, clippy::all)]

#[warn(unused, clippy::all)]
pub mod animation;
#[warn(unused, clippy::all)]
pub mod extras;
#[warn(unused, clippy::all)]
pub mod flow;
#[warn(unused, clippy::all)]
mod svg_limits;

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));
