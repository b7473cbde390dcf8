//! The generated sections of the performance page.

use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

pub fn publish(page: &Path, section: &str, body: &str) -> Result<()> {
    let rewrite = || anyhow::Ok(fs::write(page, with_section(&fs::read_to_string(page)?, section, body)?)?);
    rewrite().with_context(|| format!("cannot publish to {}", page.display()))
}

/// Replaces what stands between the section's markers, or appends the section if there are none.
fn with_section(page: &str, section: &str, body: &str) -> Result<String> {
    let (begin, end) = (format!("<!-- begin {section} -->"), format!("<!-- end {section} -->"));
    let marked = format!("{begin}\n\n{body}\n\n{end}");
    let Some((before, rest)) = page.split_once(&begin) else { return Ok(format!("{page}\n{marked}\n")) };
    let (_, after) = rest.split_once(&end).with_context(|| format!("`{end}` is missing"))?;
    Ok(format!("{before}{marked}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_and_other_sections_survive() -> Result<()> {
        let page =
            |first, second| with_section(&(with_section("Intro.\n", "dmrg-avx2", first)? + "Prose.\n"), "dmrg", second);
        assert_eq!(with_section(&page("old", "old")?, "dmrg", "new")?, page("old", "new")?);
        assert_eq!(with_section(&page("old", "old")?, "dmrg-avx2", "new")?, page("new", "old")?);
        Ok(())
    }

    #[test]
    fn an_unclosed_section_is_refused() {
        assert!(with_section("<!-- begin dmrg -->\nProse.", "dmrg", "new").is_err());
    }
}
