//! The Python peers, which wait in one worker process so that they can take turns with the others.

use crate::Bench;
use crate::data::{self, Element};
use crate::outcome::{SAMPLE_SIZE, SAMPLE_STEP};
use anyhow::{Context, Result, anyhow};
use ndarray::{Array, Dimension};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::cell::Cell;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

pub const NUMPY: &str = "NumPy";
pub const OPT_EINSUM: &str = "opt_einsum";
pub const TBLIS: &str = "TBLIS";
pub const JAX: &str = "JAX";
pub const LAPACK: &str = "LAPACK";
pub const TENPY: &str = "TeNPy";
pub const BLOCK2: &str = "block2";

pub(crate) struct Worker {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    pub(crate) fn start(python: &Path) -> Result<Self> {
        let mut process = Command::new(python)
            .args(["-c", include_str!("../worker.py")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("Python did not start")?;
        let replies = BufReader::new(process.stdout.take().context("the worker has no output")?);
        let mut worker = Self { process, replies };
        worker.reply::<()>()?;
        Ok(worker)
    }

    pub(crate) fn ask<R: DeserializeOwned>(&mut self, request: &Value, payload: &[&[u8]]) -> Result<R> {
        let requests = self.process.stdin.as_mut().context("the worker has no input")?;
        requests.write_all(format!("{request}\n").as_bytes())?;
        payload.iter().try_for_each(|bytes| requests.write_all(bytes))?;
        self.reply()
    }

    fn reply<R: DeserializeOwned>(&mut self) -> Result<R> {
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        let reply: Result<R, String> = serde_json::from_str(&line).context("the Python worker failed")?;
        reply.map_err(|reason| anyhow!(reason))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.process.wait();
    }
}

/// Work for the Python peers. The worker holds one job at a time.
pub struct Job<'a> {
    bench: &'a Bench,
    task: &'a str,
    script: Option<&'a str>,
    settings: Value,
    dtype: &'static str,
    shapes: Vec<&'a [usize]>,
    payload: Vec<&'a [u8]>,
    sent: Cell<bool>,
}

impl<'a> Job<'a> {
    /// `task` is explicit einsum subscripts or the name of one of the worker's formulas or losses.
    pub fn new<T: Element, D: Dimension>(bench: &'a Bench, task: &'a str, operands: &'a [Array<T, D>]) -> Self {
        let shapes = operands.iter().map(|operand| operand.shape()).collect();
        let payload = operands.iter().map(data::bytes).collect();
        Self {
            bench,
            task,
            script: None,
            settings: json!({}),
            dtype: T::DTYPE,
            shapes,
            payload,
            sent: Cell::new(false),
        }
    }

    /// Makes the task a function of this Python source. From the operands, it gives a call that returns a value
    /// and its gradients, and the peak bytes of that call.
    pub fn defined_in(self, script: &'a str) -> Self {
        Self { script: Some(script), ..self }
    }

    /// Gives the function of [`Self::defined_in`] the fields of this object as keyword arguments.
    pub fn with_settings(self, settings: Value) -> Self {
        Self { settings, ..self }
    }

    /// What the function of [`Self::defined_in`] gave, if it has run.
    pub fn peak_bytes(&self) -> Result<Option<u64>> {
        self.sent.get().then(|| self.bench.ask_python(&json!({"verb": "peak"}), &[])).transpose()
    }

    /// Whether `peer` is installed, and so has been prepared.
    pub(crate) fn prepare(&self, peer: &'static str) -> Result<bool> {
        let version = self.bench.ask_python::<String>(&json!({"verb": "version", "peer": peer}), &[]);
        if !self.bench.admit(peer, version) {
            return Ok(false);
        }
        if !self.sent.replace(true) {
            let request = json!({"verb": "load", "task": self.task, "dtype": self.dtype, "shapes": self.shapes});
            self.bench.ask_python::<()>(&request, &self.payload)?;
        }
        let request = match self.script {
            Some(script) => {
                json!({"verb": "prepare_script", "peer": peer, "script": script, "settings": self.settings})
            }
            None => json!({"verb": "prepare", "peer": peer}),
        };
        self.bench.ask_python::<()>(&request, &[])?;
        Ok(true)
    }

    pub(crate) fn time(&self, peer: &str, calls: u64) -> Result<f64> {
        self.bench.ask_python(&json!({"verb": "time", "peer": peer, "calls": calls}), &[])
    }

    pub(crate) fn sample(&self, peer: &str) -> Result<Vec<f64>> {
        let request = json!({"verb": "sample", "size": SAMPLE_SIZE, "step": SAMPLE_STEP});
        self.bench.ask_python(&request, &[]).with_context(|| format!("{peer} gave no result"))
    }
}
