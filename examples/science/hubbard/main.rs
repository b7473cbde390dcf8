//! Two-site DMRG for the open Hubbard chain, on tensors that conserve charge and spin and know the signs of fermions.
//!
//!     cargo run --release --example hubbard [-- --sites 16 --up 8 --down 8 --repulsion 4 --bond 512]

#[path = "../lanczos.rs"]
mod lanczos;
mod model;
mod operator;
mod plot;
mod profile;
mod sweep;
#[cfg(test)]
mod tests;

use clap::Parser;
use indicatif::ProgressBar;
use model::{OCCUPATIONS, hubbard, spread};
use profile::{Profile, profile};
use std::error::Error;
use std::path::PathBuf;
use sweep::{Chain, Sweep};

/// Finds the ground state of the Hubbard chain, and plots its density and entanglement.
#[derive(Parser)]
#[command(allow_negative_numbers = true)]
struct Parameters {
    /// The length of the chain
    #[arg(long, default_value_t = 32)]
    sites: usize,
    /// The electrons with spin up [default: half the sites]
    #[arg(long)]
    up: Option<usize>,
    /// The electrons with spin down [default: as many]
    #[arg(long)]
    down: Option<usize>,
    /// The hopping t to neighbours, then that to next neighbours, and so on
    #[arg(long, num_args = 1.., default_value = "1")]
    hopping: Vec<f64>,
    /// The energy U of two electrons on one site
    #[arg(long, default_value_t = 4.0)]
    repulsion: f64,
    /// The most states that a bond keeps
    #[arg(long, default_value_t = 128)]
    bond: usize,
    /// How often to go to the right and back
    #[arg(long, default_value_t = 8)]
    sweeps: u64,
    /// Where to write the plot
    #[arg(long, default_value = "hubbard.svg")]
    plot: PathBuf,
}

fn run(parameters: &Parameters) -> Result<(f64, Profile), Box<dyn Error>> {
    let &Parameters { sites, repulsion, bond, sweeps, .. } = parameters;
    let up = parameters.up.unwrap_or(sites / 2);
    let down = parameters.down.unwrap_or(up);
    if sites < 2 || up.max(down) > sites || bond == 0 || sweeps == 0 {
        return Err("it takes two sites, a site for each electron of one spin, a state on a bond, and a sweep".into());
    }
    if !parameters.hopping.iter().chain([&repulsion]).all(|energy| energy.is_finite()) {
        return Err("the hopping and the repulsion must be finite".into());
    }
    let mut chain = Chain::new(hubbard(&parameters.hopping, repulsion), &spread(sites, up, down));
    let (bar, mut last) = (ProgressBar::new(sweeps), Sweep::default());
    println!("sweep          energy  discarded  Lanczos steps");
    for number in bar.wrap_iter(1..=sweeps) {
        last = chain.sweep(bond);
        let Sweep { energy, discarded, applications } = last;
        bar.suspend(|| println!("{number:5} {energy:15.10} {discarded:10.1e} {applications:14}"));
    }
    bar.finish_and_clear();
    let profile = profile(&chain.sites, &OCCUPATIONS);
    let title = format!("{} electrons on {sites} sites, at U = {repulsion}", up + down);
    plot::plot(&parameters.plot, &title, &profile)?;
    Ok((last.energy, profile))
}

fn main() -> Result<(), Box<dyn Error>> {
    let parameters = Parameters::parse();
    run(&parameters)?;
    println!("wrote {}", parameters.plot.display());
    Ok(())
}
