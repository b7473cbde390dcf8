//! Prints how good the planner's orders are, and how long they take. Build it unoptimised to see a macro's times.
//!
//! The optional argument is a JSON file of `cases`, each with a `name`, `inputs`, an `output`, and either `sizes` and
//! a number as `optimal_cost`, or `chi_powers` (`coeff` and `power` by label) and coefficients by power.

#[path = "../tests/common/mod.rs"]
mod common;

use einsmith_plan::{Label, MOST_ORDERS, Network, Size};
use serde_json::Value;
use std::collections::BTreeMap;
use std::error::Error;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(path) = std::env::args().nth(1) {
        let file: Value = serde_json::from_str(&std::fs::read_to_string(path)?)?;
        println!("| Network | Tensors | Cost / optimum (chi = 10) | Same polynomial | Time |\n|---|---|---|---|---|");
        for case in file["cases"].as_array().ok_or("no `cases`")? {
            known_optimum(case).ok_or_else(|| format!("malformed case {}", case["name"]))?;
        }
        return Ok(());
    }

    println!("| Network | Tensors | Orders | Users' extents | Median | 95th percentile | Worst | Time |");
    println!("|---|---|---|---|---|---|---|---|");
    for real in common::REAL {
        let network = real.network();
        let (orders, time) = timed(|| network.portfolio(MOST_ORDERS));
        let (users, draws) = (real.worst_for_users(&orders), real.ratios_on_draws(&orders, 3000));
        print!("| {} | {} | {} | {users:.2} ", real.name, network.inputs.len(), orders.len());
        println!("| {:.2} | {:.2} | {:.1} | {time} |", draws[1500], draws[2850], draws[2999]);
    }

    println!("\n| Tensors of rank 3 | With sizes | Without |\n|---|---|---|");
    for tensors in [12, 60, 256] {
        let network = common::random_cubic(tensors, 0);
        let sizes = vec![Size::number(2); 2 * tensors];
        println!(
            "| {tensors} | {} | {} |",
            timed(|| network.cheapest_order(&sizes)).1,
            timed(|| network.portfolio(MOST_ORDERS)).1
        );
    }
    Ok(())
}

fn timed<T>(run: impl FnOnce() -> T) -> (T, String) {
    let start = Instant::now();
    (run(), format!("{:.1} ms", start.elapsed().as_secs_f64() * 1e3))
}

fn known_optimum(case: &Value) -> Option<()> {
    let table = case.get("sizes").or(case.get("chi_powers"))?.as_object()?;
    let size = |value: &Value| match value.as_f64() {
        Some(coefficient) => Some(Size { coefficient, power: 0 }),
        None => Some(Size { coefficient: value["coeff"].as_f64()?, power: value["power"].as_u64()? as u32 }),
    };
    let sizes: Vec<Size> = table.values().map(size).collect::<Option<_>>()?;
    let label = |name: &Value| table.keys().position(|key| key == name.to_string().trim_matches('"')).map(Label);
    let labels = |names: &Value| names.as_array()?.iter().map(label).collect::<Option<Vec<_>>>();
    let inputs = case["inputs"].as_array()?.iter().map(labels).collect::<Option<_>>()?;
    let network = Network { inputs, output: labels(&case["output"])? };
    let optimum: BTreeMap<u32, f64> = match &case["optimal_cost"] {
        Value::Object(terms) => {
            terms.iter().map(|(power, factor)| Some((power.parse().ok()?, factor.as_f64()?))).collect::<Option<_>>()?
        }
        number => [(0, number.as_f64()?)].into(),
    };

    let (order, time) = timed(|| network.cheapest_order(&sizes));
    let mut cost = BTreeMap::new();
    for step in network.step_labels(&order) {
        let power: u32 = step.iter().map(|label| sizes[label.0].power).sum();
        *cost.entry(power).or_default() += step.iter().map(|label| sizes[label.0].coefficient).product::<f64>();
    }
    let at_ten = |cost: &BTreeMap<u32, f64>| cost.iter().map(|(&p, factor)| factor * 10f64.powi(p as i32)).sum::<f64>();
    let (name, ratio) = (case["name"].as_str()?, at_ten(&cost) / at_ten(&optimum));
    println!("| {name} | {} | {ratio:.6} | {} | {time} |", network.inputs.len(), cost == optimum);
    Some(())
}
