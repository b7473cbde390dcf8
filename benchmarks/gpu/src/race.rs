//! Times the entrants of one case in turns, and checks that they agree.

use crate::case::{Case, Number};
use anyhow::{Result, ensure};
use einsmith::cuda::{Device, DeviceArray};
use harness::{Bench, EINSMITH, Row, Script, Unit};
use ndarray::IxDyn;
use serde_json::json;
use std::time::Instant;

pub const PYTORCH: &str = "PyTorch";
const CUPY: &str = "CuPy";

/// So many real numbers of each result are compared.
const SAMPLES: usize = 256;

/// Queues one call.
pub type Call<'a> = &'a mut dyn FnMut() -> Result<()>;

pub struct Track {
    pub bench: Bench,
    pub gpu: Device,
    peers: Vec<Script>,
}

/// The seconds of each entrant, with einsmith's first.
pub struct Times(Vec<(&'static str, f64)>);

impl Times {
    pub fn ours(&self) -> f64 {
        self.0[0].1
    }

    pub fn speed_over(&self, peer: &str) -> Option<f64> {
        self.0.iter().find(|own| own.0 == peer).map(|own| own.1 / self.ours())
    }

    pub fn row(&self, case: &Case, figure: Option<f64>) -> Row {
        self.0.iter().fold(Row::new(&case.name, figure), |row, &(name, seconds)| row.cell(name, Unit::Seconds, seconds))
    }
}

impl Track {
    pub fn new(bench: Bench) -> Result<Self> {
        let gpu = Device::new(0)?;
        bench.admit("GPU:", gpu.stream().context().name().map_err(Into::into));
        let start = |peer: &'static str| Script::start(&bench, peer, include_str!("peers.py"), &[peer.to_owned()]);
        Ok(Self { peers: [PYTORCH, CUPY].into_iter().filter_map(start).collect(), bench, gpu })
    }

    /// Evenly spread real numbers of a row-major array.
    pub fn sample<T: Number>(&self, result: &DeviceArray<T, IxDyn>) -> Result<Vec<f64>> {
        let all = result.as_cuda_view()?;
        let places = (0..SAMPLES).map(|sample| sample * (all.len() - 1) / (SAMPLES - 1));
        let numbers = places.map(|place| self.gpu.stream().clone_dtoh(&all.slice(place..=place)));
        let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
        self.gpu.synchronize()?;
        Ok(numbers.concat())
    }

    /// The seconds for each of so many calls, until the card has done them all.
    fn time(&self, call: Call<'_>, calls: usize) -> Result<f64> {
        let start = Instant::now();
        (0..calls).try_for_each(|_| call())?;
        self.gpu.synchronize()?;
        Ok(start.elapsed().as_secs_f64() / calls as f64)
    }

    /// `sample` is that of einsmith's result. `other` is an entrant in this process.
    pub fn race<T: Number>(
        &mut self,
        case: &Case,
        sample: &[f64],
        ours: Call<'_>,
        other: Option<(&'static str, Call<'_>)>,
    ) -> Result<Times> {
        let mut own: Vec<(_, Call<'_>)> = vec![(EINSMITH, ours)];
        own.extend(other.map(|(name, call)| (name, call as Call<'_>)));
        let mut times = Vec::from_iter(own.iter().map(|own| (own.0, f64::INFINITY)));
        for peer in &mut self.peers {
            let request = json!({"case": case, "is_complex": T::IS_COMPLEX, "samples": SAMPLES});
            check(case, peer.peer, sample, &peer.ask::<Vec<f64>>(request)?)?;
            times.push((peer.peer, f64::INFINITY));
        }
        // The first turn is one call, which tells how many fill a later turn.
        let turn_seconds = self.bench.scale(0.02, 0.002);
        for _ in 0..self.bench.scale(8, 3) {
            for (place, (_, best)) in times.iter_mut().enumerate() {
                let calls = (turn_seconds / *best) as usize + 1;
                *best = best.min(match place.checked_sub(own.len()) {
                    None => self.time(own[place].1, calls)?,
                    Some(peer) => self.peers[peer].ask(json!({"calls": calls}))?,
                });
            }
        }
        self.gpu.release_memory()?;
        eprintln!("  {}: {}", case.name, Unit::Seconds.show(times[0].1));
        Ok(Times(times))
    }
}

pub fn check(case: &Case, peer: &str, ours: &[f64], theirs: &[f64]) -> Result<()> {
    let allowed = 1e-10 * ours.iter().fold(0.0, |most, own| own.abs().max(most));
    let agree =
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(own, other)| (own - other).abs() <= allowed);
    ensure!(agree, "{peer} and einsmith differ on {}", case.name);
    Ok(())
}
