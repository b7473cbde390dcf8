//! One run of one suite.

use crate::options::SuiteOptions;
use crate::python::Worker;
use crate::turns::{self, Side};
use crate::{Isa, Options, Table, limits, machine, page, plot};
use anyhow::{Result, anyhow, ensure};
use clap::Parser;
use peers::openblas::OpenBlas;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The cores that a suite runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cores {
    /// One thread for everyone, on one core.
    One,
    All,
}

pub struct Bench {
    pub(crate) suite: &'static str,
    pub(crate) options: Options,
    pub(crate) side: Option<Side>,
    page: Option<PathBuf>,
    times_file: Option<PathBuf>,
    times: RefCell<BTreeMap<String, f64>>,
    cores: Cores,
    isa: Isa,
    fma_peak: Cell<f64>,
    python: OnceCell<Result<RefCell<Worker>>>,
    openblas: OnceCell<Option<OpenBlas>>,
    peers: RefCell<BTreeMap<&'static str, String>>,
    notes: RefCell<BTreeSet<&'static str>>,
}

impl Bench {
    /// Reads the command line. Call it first in `main`, before any thread starts.
    pub fn start(suite: &'static str, cores: Cores) -> Result<Self> {
        // SAFETY: no other thread runs yet. The Python worker inherits these settings.
        unsafe {
            ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"].iter().for_each(|name| env::remove_var(name));
            ["MKL", "OPENBLAS", "OMP", "TBLIS"]
                .iter()
                .for_each(|peer| env::set_var(format!("{peer}_NUM_THREADS"), "1"));
        }
        let SuiteOptions { common: options, publish: page, times: times_file, side } = SuiteOptions::parse();
        ensure!(!cfg!(debug_assertions), "build the benchmarks with --release");
        let isa = Isa::in_use()?;
        if cores == Cores::One {
            machine::pin_to_one_core()?;
            rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
        }
        eprintln!("{suite}");
        Ok(Self {
            suite,
            options,
            side,
            page,
            times_file,
            times: RefCell::default(),
            cores,
            isa,
            fma_peak: Cell::new(limits::fma_peak(isa, Duration::from_millis(60))),
            python: OnceCell::new(),
            openblas: OnceCell::new(),
            peers: RefCell::default(),
            notes: RefCell::default(),
        })
    }

    /// Whether the filters let this case run.
    pub fn wants(&self, case: &str) -> bool {
        self.options.filter.is_empty() || self.options.filter.iter().any(|text| case.contains(text))
    }

    /// `quick` under `--quick`, and `full` otherwise.
    pub fn scale<T>(&self, full: T, quick: T) -> T {
        if self.options.quick { quick } else { full }
    }

    /// Calls `turn` with its number for as long as `goes_on`, alternating with the other revision if there is one.
    pub fn in_turns(&self, goes_on: impl Fn(u32) -> bool, turn: impl FnMut(u32) -> Result<()>) -> Result<()> {
        turns::take(self.side, goes_on, turn)
    }

    /// For a case that is no race: false where only einsmith is timed.
    pub fn has_peers(&self) -> bool {
        !self.options.alone && self.side.is_none()
    }

    /// The folder that `--cases` names.
    pub fn cases(&self) -> Option<&Path> {
        self.options.cases.as_deref()
    }

    pub fn seed(&self) -> u64 {
        self.options.seed
    }

    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// The least seconds that so many `f64` flops can take on one core.
    pub fn fma_limit(&self, flops: f64) -> f64 {
        flops / self.fma_peak.get()
    }

    /// The clock may have risen since the start, and a share of too low a peak would flatter us.
    pub(crate) fn update_fma_peak(&self) {
        self.fma_peak.set(self.fma_peak.get().max(limits::fma_peak(self.isa, Duration::from_millis(2))));
    }

    /// Records an optional peer's version, or why it is skipped, and says whether it takes part.
    pub fn admit(&self, peer: &'static str, version: Result<String>) -> bool {
        let text = version.as_ref().map_or_else(|reason| format!("was skipped ({reason})"), String::clone);
        self.peers.borrow_mut().insert(peer, text);
        version.is_ok()
    }

    /// Notes one of einsmith's times, for comparison with another revision's. A race does so by itself.
    pub fn record(&self, case: &str, seconds: f64) {
        self.times.borrow_mut().insert(case.to_owned(), seconds);
    }

    pub(crate) fn note(&self, note: &'static str) {
        self.notes.borrow_mut().insert(note);
    }

    pub(crate) fn ask_python<R: DeserializeOwned>(&self, request: &Value, payload: &[&[u8]]) -> Result<R> {
        match self.python.get_or_init(|| Worker::start(&self.options.python).map(RefCell::new)) {
            Ok(worker) => worker.borrow_mut().ask(request, payload),
            Err(reason) => Err(anyhow!("{reason}")),
        }
    }

    /// OpenBLAS, if NumPy is installed and bundles it.
    pub fn openblas(&self) -> Option<&OpenBlas> {
        let load = || {
            let path: PathBuf = self.ask_python(&json!({"verb": "openblas"}), &[])?;
            // SAFETY: the worker names nothing but a `scipy-openblas64` library.
            let library = unsafe { OpenBlas::load(&path) }?;
            anyhow::Ok((library.version()?, library))
        };
        let library = self.openblas.get_or_init(|| {
            let (version, library) = match load() {
                Ok((version, library)) => (Ok(version), Some(library)),
                Err(reason) => (Err(reason), None),
            };
            self.admit("OpenBLAS", version);
            library
        });
        library.as_ref()
    }

    /// Prints the tables and, if asked, publishes them with their plots.
    pub fn finish(self, tables: &[Table]) -> Result<()> {
        if let Some(file) = &self.times_file {
            return Ok(std::fs::write(file, serde_json::to_string(&self.times)?)?);
        }
        let tables: Vec<_> = tables.iter().filter(|table| !table.rows.is_empty()).collect();
        let mut section = String::new();
        let forced = self.isa != Isa::widest();
        let name = if forced { format!("{}.{}", self.suite, self.isa.key()) } else { self.suite.to_owned() };
        for (number, table) in (1..).zip(&tables) {
            println!("{table}");
            section += &format!("{table}\n");
            if let Some(page) = &self.page
                && table.is_worth_a_plot()
            {
                let file = format!("plots/{name}-{number}.svg");
                plot::draw(table, &page.with_file_name(&file))?;
                section += &format!("![{}]({file})\n\n", table.title);
            }
        }
        let conditions = self.conditions();
        println!("{}\n", if tables.is_empty() { "No case matches the filter." } else { &conditions });
        self.page.as_ref().map_or(Ok(()), |page| page::publish(page, &name, &(section + &conditions)))
    }

    fn conditions(&self) -> String {
        let cores = match self.cores {
            Cores::One => "one thread".to_owned(),
            Cores::All => format!("{} cores", std::thread::available_parallelism().map_or(1, usize::from)),
        };
        let forced = if self.isa == Isa::widest() { "" } else { " (forced for einsmith only)" };
        let peak = self.fma_peak.get() / 1e9;
        let mut text = format!("{}, {}{forced}, {cores}.", machine::cpu_name(), self.isa);
        text += &format!(" FMA peak: {peak:.1} GFLOP/s a core in f64.");
        text.extend(self.peers.borrow().iter().map(|(peer, version)| format!(" {peer} {version}.")));
        text.extend(self.notes.borrow().iter().map(|note| format!(" {note}")));
        if self.options.alone {
            text += " For tuning only: the peers' times are from earlier runs.";
        }
        text
    }
}
