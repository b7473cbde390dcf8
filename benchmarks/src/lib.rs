//! What the programs of this package share.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// The root of the checkout that `cargo run` was started in.
///
/// It is read at run time, because checkouts that share a target folder also share these programs.
pub fn repository() -> Result<PathBuf> {
    let package = std::env::var_os("CARGO_MANIFEST_DIR").context("start the benchmarks with `cargo run --release`")?;
    Ok(Path::new(&package).join("..").canonicalize()?)
}

/// Names another checkout of einsmith for the compile-time suite to build.
pub const LIBRARY_VARIABLE: &str = "EINSMITH_LIBRARY";
