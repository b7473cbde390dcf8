//! A Python peer that keeps a state between its turns, in a process of its own.

use crate::Bench;
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// A program that prints its peer's version, or ends if that is not installed. It then answers each line with JSON.
pub struct Script {
    pub peer: &'static str,
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Script {
    /// `None` if the peer is not installed, or only einsmith is timed.
    pub fn start(bench: &Bench, peer: &'static str, source: &str, arguments: &[String]) -> Option<Self> {
        let mut script = None;
        let mut version = || {
            let mut python = Command::new(&bench.options.python);
            python.args(["-c", source]).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
            let mut process = python.spawn().context("Python did not start")?;
            let replies = BufReader::new(process.stdout.take().context("it has no output")?).lines();
            let first_line = script.insert(Self { peer, process, replies }).replies.next();
            anyhow::Ok(first_line.with_context(|| format!("{peer} is not installed"))??)
        };
        let takes_part = bench.has_peers() && bench.admit(peer, version());
        script.filter(|_| takes_part)
    }

    pub fn ask<R: DeserializeOwned>(&mut self, request: impl Display) -> Result<R> {
        writeln!(self.process.stdin.as_mut().context("it has no input")?, "{request}")?;
        let reply = self.replies.next().with_context(|| format!("{}'s run failed", self.peer))??;
        Ok(serde_json::from_str(&reply)?)
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.process.wait();
    }
}
