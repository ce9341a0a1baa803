//! Tests of the built binary.

mod actions;
mod bad_input;
mod clocks;
mod console;
mod dom;
mod explore;
mod guide;
mod in_process;
mod legality;
mod limits;
mod missing_apis;
mod network;
mod order;
mod pages;
mod processes;
mod requests;
mod sandbox;
mod soundness;
mod source_maps;
mod sources;
mod support;
mod tabs;
mod test_command;
mod trace_file;
mod why;
