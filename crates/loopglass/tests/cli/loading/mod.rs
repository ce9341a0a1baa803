//! How code gets into a page.

mod modules;
mod source_maps;
mod sources;
