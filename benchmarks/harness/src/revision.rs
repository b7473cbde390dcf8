//! Earlier revisions of einsmith, unpacked beside the benchmark programs.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Unpacks the library at `revision`, unless it is there, and returns its folder.
pub fn check_out(revision: &str) -> Result<PathBuf> {
    let package = env::var_os("CARGO_MANIFEST_DIR").context("start the benchmarks with `cargo run --release`")?;
    let root = PathBuf::from(output("git", package.as_ref(), &["rev-parse", "--show-toplevel"])?);
    let commit = output("git", &root, &["rev-parse", "--verify", "--end-of-options", revision])
        .with_context(|| format!("git knows no `{revision}`"))?;
    let library = env::current_exe()?.with_file_name("against").join(&commit);
    if !library.join("Cargo.toml").exists() {
        fs::create_dir_all(&library)?;
        let archive = library.with_file_name("library.tar").display().to_string();
        output("git", &root, &["archive", "--output", &archive, &commit, ":!benchmarks", ":!fuzz"])?;
        output("tar", &library, &["-xf", &archive])?;
    }
    ["linalg", "symmetry"].iter().try_for_each(|feature| declare(&library.join("Cargo.toml"), feature))?;
    Ok(library)
}

/// The package of the suites asks for this feature, so without it not even those that do not use it would build.
fn declare(manifest: &Path, feature: &str) -> Result<()> {
    let text = fs::read_to_string(manifest)?;
    if !text.contains(&format!("\n{feature} = ")) {
        fs::write(manifest, text.replacen("\n[features]\n", &format!("\n[features]\n{feature} = []\n"), 1))?;
    }
    Ok(())
}

fn output(program: &str, folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new(program).current_dir(folder).args(arguments).output();
    let output = output.with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
