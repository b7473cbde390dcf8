//! Prints the cost of the default plan for each network in a folder, in `Complex64`, with and without memory limits.
//! Costs, bytes and slices are binary logarithms.

use einsmith::network::Network;
use num_complex::Complex64;
use serde::Deserialize;
use std::error::Error;
use std::time::Instant;

/// A network is also planned within each of these that it exceeds.
const LIMITS_GIB: [usize; 4] = [64, 16, 4, 1];

#[derive(Deserialize)]
struct Case {
    labels: Vec<Vec<i32>>,
    output: Vec<i32>,
    extent: usize,
    best: Option<f64>,
}

/// The last five cells of a row, and the plan's bytes.
fn figures(network: &Network) -> (String, usize) {
    let start = Instant::now();
    let plan = network.plan::<Complex64>();
    let seconds = start.elapsed().as_secs_f64();
    let Ok(plan) = plan else { return (format!("Refused | | | | {seconds:.1}"), usize::MAX) };
    let cost = plan.explain().multiplications();
    let [unsliced, cost, bytes, slices] =
        [cost / plan.slicing_overhead(), cost, plan.peak_bytes() as f64, plan.slices() as f64].map(f64::log2);
    (format!("{unsliced:.2} | {cost:.2} | {bytes:.1} | {slices:.0} | {seconds:.1}"), plan.peak_bytes())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("name a folder of networks")?;
    let mut files = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    println!("| Network | Tensors | Published | Limit, GiB | Unsliced | Cost | Bytes | Slices | Seconds |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for file in files {
        let case: Case = serde_json::from_str(&std::fs::read_to_string(&file)?)?;
        let name = file.file_stem().ok_or("a file needs a name")?.display();
        let published = case.best.map_or(String::new(), |best| format!("{best:.2}"));
        let shapes: Vec<_> = case.labels.iter().map(|labels| vec![case.extent; labels.len()]).collect();
        let network = Network::new(&shapes, &case.labels, &case.output);
        let (cells, bytes) = figures(&network);
        println!("| `{name}` | {} | {published} | | {cells} |", shapes.len());
        for limit in LIMITS_GIB.into_iter().filter(|limit| bytes > limit << 30) {
            println!("| | | | {limit} | {} |", figures(&network.clone().memory_limit(limit << 30)).0);
        }
    }
    Ok(())
}
