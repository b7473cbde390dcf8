//! Two builds of one suite, which time each case in turns so that both meet the same noise.
//!
//! Each one's standard output is the other's input.

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    /// Decides how many turns there are, and compares the results.
    Leader,
    Follower,
}

/// Calls `turn` for as long as `goes_on`, never while the other side has its own.
pub(crate) fn take(
    side: Option<Side>,
    goes_on: impl Fn(u32) -> bool,
    mut turn: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    if side == Some(Side::Leader) {
        receive::<()>()?;
    }
    for round in 0.. {
        let has_turn = match side {
            None => goes_on(round),
            Some(Side::Follower) => send(&()).and_then(|()| receive())?,
            Some(Side::Leader) => {
                let has_turn = goes_on(round);
                send(&has_turn)?;
                has_turn && receive().map(|()| true)?
            }
        };
        if !has_turn {
            break;
        }
        turn(round)?;
    }
    Ok(())
}

/// Gives the leader the follower's `sample`.
pub(crate) fn other_sample(side: Option<Side>, sample: &[f64]) -> Result<Option<Vec<f64>>> {
    match side {
        None => Ok(None),
        Some(Side::Follower) => send(&sample).map(|()| None),
        Some(Side::Leader) => receive().map(Some),
    }
}

fn send(message: &impl Serialize) -> Result<()> {
    println!("{}", serde_json::to_string(message)?);
    Ok(())
}

fn receive<T: DeserializeOwned>() -> Result<T> {
    Ok(serde_json::from_str(&std::io::stdin().lines().next().context("the other build has stopped")??)?)
}
