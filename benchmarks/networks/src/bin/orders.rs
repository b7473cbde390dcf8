//! Prints the cost of the default plan for each network named, in `Complex64`, with and without memory limits.
//! Costs, bytes and slices are binary logarithms.
//!
//! An argument is `FILE` or `FILE:GIB,GIB,..`. A file is JSON: `labels` for each tensor, `output`, one `extent` for all
//! labels, and perhaps `best`, the binary logarithm of the lowest published cost.

use einsmith::network::Network;
use num_complex::Complex64;
use serde::Deserialize;
use std::error::Error;
use std::path::Path;
use std::time::Instant;

const GIB: f64 = (1u64 << 30) as f64;

#[derive(Deserialize)]
struct Case {
    labels: Vec<Vec<i32>>,
    output: Vec<i32>,
    extent: usize,
    best: Option<f64>,
}

/// The last five cells of a row.
fn figures(network: &Network) -> String {
    let start = Instant::now();
    let plan = network.plan::<Complex64>();
    let seconds = start.elapsed().as_secs_f64();
    let plan = match plan {
        Ok(plan) => plan,
        Err(error) => return format!("Refused: {error} | | | | {seconds:.1}"),
    };
    let cost = plan.explain().multiplications();
    let [unsliced, cost, bytes, slices] =
        [cost / plan.slicing_overhead(), cost, plan.peak_bytes() as f64, plan.slices() as f64].map(f64::log2);
    format!("{unsliced:.2} | {cost:.2} | {bytes:.1} | {slices:.0} | {seconds:.1}")
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("| Network | Tensors | Limit, GiB | Published | Unsliced | Cost | Bytes | Slices | Seconds |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for argument in std::env::args().skip(1) {
        let (file, limits) = argument.rsplit_once(':').unwrap_or((&argument, ""));
        let case: Case = serde_json::from_str(&std::fs::read_to_string(file)?)?;
        let name = Path::new(file).file_stem().ok_or("a file needs a name")?.display();
        let published = case.best.map_or(String::new(), |best| format!("{best:.2}"));
        let shapes: Vec<_> = case.labels.iter().map(|labels| vec![case.extent; labels.len()]).collect();
        for limit in limits.split(',') {
            let mut network = Network::new(&shapes, &case.labels, &case.output);
            if !limit.is_empty() {
                network = network.memory_limit((limit.parse::<f64>()? * GIB) as usize);
            }
            println!("| `{name}` | {} | {limit} | {published} | {} |", shapes.len(), figures(&network));
        }
    }
    Ok(())
}
