//! `blitz-paint` with our patches. See the README in the folder above.

// Blitz's own code is not ours to tidy, and the patches leave some of it unused.
#![allow(dead_code, unreachable_code, unused_imports, unused_variables, unexpected_cfgs, clippy::all)]

#[warn(unused, clippy::all)]
mod inline;

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));
