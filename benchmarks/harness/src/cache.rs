//! The peers' times and result for each case, kept for `--alone`.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) seconds: Vec<(String, f64)>,
    pub(crate) sample: Vec<f64>,
}

/// The file of one case. Its name holds the extents, so a scaled-down case has its own.
pub(crate) struct Slot(PathBuf);

impl Slot {
    pub(crate) fn new(folder: &Path, suite: &str, case: &str) -> Self {
        Self(folder.join(suite).join(case.replace(|c: char| !c.is_alphanumeric(), "_") + ".json"))
    }

    pub(crate) fn load(&self) -> Option<Record> {
        serde_json::from_slice(&fs::read(&self.0).ok()?).ok()
    }

    pub(crate) fn store(&self, record: &Record) -> Result<()> {
        let json = serde_json::to_vec(record)?;
        (self.0.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(&self.0, json))
            .with_context(|| format!("cannot write {}", self.0.display()))
    }
}
