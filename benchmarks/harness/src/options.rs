//! The command line that every suite takes.

use crate::turns::Side;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// A folder with cases to run instead of the built-in ones, as the README describes
    #[arg(long, value_name = "DIR", env = "EINSMITH_CASES")]
    pub cases: Option<PathBuf>,

    /// Run only the cases whose name contains this text; repeat it to add more
    #[arg(long, short, value_name = "TEXT")]
    pub filter: Vec<String>,

    /// Scale the large cases down and take fewer samples
    #[arg(long, short)]
    pub quick: bool,

    /// Time only einsmith, against the peers' times and results cached by an earlier run
    #[arg(long, short)]
    pub alone: bool,

    /// The seed of the survey's shapes
    #[arg(long, default_value_t = 1)]
    pub seed: u64,

    /// The interpreter that has the Python peers
    #[arg(long, env = "EINSMITH_PYTHON", default_value = "python3")]
    pub python: PathBuf,

    /// Where the peers' times are cached
    #[arg(long, value_name = "DIR", default_value_os_t = std::env::temp_dir().join("einsmith-benchmarks"))]
    pub cache: PathBuf,
}

impl Options {
    /// Whether the run measures everything afresh at full size, as a published one must.
    pub fn is_complete(&self) -> bool {
        self.filter.is_empty() && !self.quick && !self.alone
    }

    /// The arguments that give a suite these options.
    pub fn arguments(&self) -> Vec<OsString> {
        let mut arguments = vec!["--python".into(), (&self.python).into(), "--cache".into(), (&self.cache).into()];
        arguments.push(format!("--seed={}", self.seed).into());
        arguments.extend(self.cases.iter().flat_map(|folder| ["--cases".into(), folder.into()]));
        arguments.extend(self.filter.iter().map(|text| format!("--filter={text}").into()));
        arguments.extend(self.quick.then(|| "--quick".into()));
        arguments.extend(self.alone.then(|| "--alone".into()));
        arguments
    }
}

/// Runs one suite of einsmith's benchmarks.
#[derive(clap::Parser)]
pub(crate) struct SuiteOptions {
    #[command(flatten)]
    pub(crate) common: Options,

    /// Rewrite this suite's section of this Markdown page, and its plots beside it
    #[arg(long, value_name = "PAGE", conflicts_with_all = ["filter", "quick", "alone"])]
    pub(crate) publish: Option<PathBuf>,

    /// Write einsmith's seconds in each case to this file, as JSON
    #[arg(long, value_name = "FILE")]
    pub(crate) times: Option<PathBuf>,

    /// Take turns with another build of this suite, in place of the peers
    #[arg(long, requires = "times")]
    pub(crate) side: Option<Side>,
}
