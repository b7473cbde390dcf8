//! The results page. A run replaces the figures of its own section, and the rest is written anew around them.

use crate::sections::{SECTIONS, Section};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const INTRODUCTION: &str = "# Benchmark results

`cargo run --release -- SUITE` in [this folder](README.md) generates this page; do not edit it. The line under each suite's tables
names its CPU, instruction set and peers. [Performance](../docs/performance.md) has the summary and the method.
";

/// Replaces the figures called `name`: that of a section, with the instruction set after a dot if it was forced.
pub fn publish(page: &Path, name: &str, figures: &str) -> Result<()> {
    let rewrite = || {
        let old = if page.exists() { fs::read_to_string(page)? } else { String::new() };
        anyhow::Ok(fs::write(page, with_figures(&old, name, figures)?)?)
    };
    rewrite().with_context(|| format!("cannot publish to {}", page.display()))
}

fn with_figures(old: &str, name: &str, figures: &str) -> Result<String> {
    ensure!(SECTIONS.iter().any(|section| belongs(name, section)), "`{name}` has no section");
    let mut all = marked_figures(old)?;
    all.insert(name, figures.trim());
    let mut page = INTRODUCTION.to_owned();
    for section in SECTIONS.iter().filter(|section| all.keys().any(|name| belongs(name, section))) {
        page += &format!("\n## {} (`{}`)\n\n{}\n", section.heading, section.name, section.about);
        for (name, figures) in all.iter().filter(|(name, _)| belongs(name, section)) {
            page += &format!("\n<!-- begin {name} -->\n\n{figures}\n\n<!-- end {name} -->\n");
        }
    }
    Ok(page)
}

fn belongs(name: &str, section: &Section) -> bool {
    name.split('.').next() == Some(section.name)
}

/// What stands between each pair of markers, by name.
fn marked_figures(page: &str) -> Result<BTreeMap<&str, &str>> {
    let figures = page.split("<!-- begin ").skip(1).map(|marked| {
        let (name, rest) = marked.split_once(" -->").context("a marker is not closed")?;
        let (figures, _) =
            rest.split_once(&format!("<!-- end {name} -->")).with_context(|| format!("`{name}` has no end"))?;
        Ok((name, figures.trim()))
    });
    figures.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(runs: &[(&str, &str)]) -> Result<String> {
        runs.iter().try_fold(String::new(), |page, (name, figures)| with_figures(&page, name, figures))
    }

    #[test]
    fn a_run_replaces_only_its_own_figures() -> Result<()> {
        let old = [("tiny", "1"), ("dmrg.avx2", "2"), ("dmrg-sweep", "3"), ("dmrg", "4")];
        let rerun = with_figures(&page(&old)?, "dmrg", "5")?;
        assert_eq!(marked_figures(&rerun)?, BTreeMap::from([old[0], old[1], old[2], ("dmrg", "5")]));
        assert_eq!(rerun, page(&[("dmrg", "5"), old[2], old[1], old[0]])?);
        Ok(())
    }

    #[test]
    fn an_unclosed_or_unknown_section_is_refused() {
        assert!(with_figures("<!-- begin dmrg -->\nProse.", "tiny", "new").is_err());
        assert!(page(&[("unknown", "new")]).is_err());
    }
}
