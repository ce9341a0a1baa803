//! Tests of the built binary.

mod actions;
mod bad_input;
mod clocks;
mod explore;
mod guide;
mod in_process;
mod legality;
mod limits;
mod loading;
mod network;
mod order;
mod page;
mod reference;
mod rendering;
mod robustness;
mod sandbox;
mod support;
mod tabs;
mod test_command;
mod why;
