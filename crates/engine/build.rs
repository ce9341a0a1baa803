//! Applies `patches/` to the QuickJS-ng sources that rquickjs-sys ships, and compiles them with `c/`.

use std::{env, fs, path::PathBuf};

use patching::Result;

const FLAGS: [&str; 5] = [
    "-fvisibility=hidden",
    // These two would undo `LG_HALVES`.
    "-fno-tree-vectorize",
    "-mno-stv",
    // `rep movs` is slow to start, and the engine copies a few words at a time.
    "-mstringop-strategy=libcall",
    // Each instruction keeps its own jump to the next, which the processor predicts better.
    "-fno-crossjumping",
];

fn main() -> Result<()> {
    println!("cargo:rerun-if-changed=c");
    let stock = patching::stock_sources("rquickjs-sys")?.join("quickjs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("quickjs-patched.c"), &patching::apply_patches(&stock)?["quickjs.c"])?;

    let mut build = cc::Build::new();
    build.include(&out).include(&stock).define("_GNU_SOURCE", None).define("JS_NAN_BOXING", "0");
    build.file("c/engine.c").files(["libregexp.c", "libunicode.c", "dtoa.c"].map(|name| stock.join(name)));
    // Debug builds keep the engine's assertions, among them that a freed runtime leaks nothing.
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        build.define("NDEBUG", None);
    }
    // The engine then takes each block from `malloc`, so it has no arenas and no spare blocks to hide a fault.
    if cfg!(feature = "sanitize") {
        build.flag("-fsanitize=address").opt_level(1).force_frame_pointer(true);
        println!("cargo:rustc-link-lib=asan");
    }
    for flag in FLAGS {
        build.flag_if_supported(flag);
    }
    build.warnings(false).try_compile("loopglass-quickjs")?;
    Ok(())
}
