//! Links the program at a fixed address on Linux, as node and bun are.
//!
//! Otherwise the loader would rewrite a megabyte of pointers at every start, which takes longer than a small script.
//! The heap, the stacks and the libraries still lie at random addresses.

fn main() {
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
