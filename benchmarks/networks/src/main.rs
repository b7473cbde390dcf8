//! Reads one JSON request on each line, and answers each on a line.

mod speed;

use einsmith::network::Network;
use ndarray::ArrayD;
use serde::Deserialize;
use serde_json::{Value, json};
use std::error::Error;
use std::time::Instant;

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "snake_case")]
enum Request {
    Einsum { subscripts: String, shapes: Vec<Vec<usize>>, elements: Vec<Vec<f64>> },
    Search { labels: Vec<Vec<i32>>, shapes: Vec<Vec<usize>>, deep_trials: usize },
    Time { subscripts: String, shapes: Vec<Vec<usize>>, complex: bool },
    TimeMacro,
}

fn answer(request: Request) -> Result<Value, Box<dyn Error>> {
    Ok(match request {
        Request::Einsum { subscripts, shapes, elements } => {
            let arrays =
                shapes.into_iter().zip(elements).map(|(shape, elements)| ArrayD::from_shape_vec(shape, elements));
            let arrays: Vec<_> = arrays.collect::<Result<_, _>>()?;
            match einsmith::einsum(&subscripts, &arrays.iter().map(|array| array.view()).collect::<Vec<_>>()) {
                Ok(result) => json!({ "shape": result.shape(), "elements": result.as_slice() }),
                Err(error) => json!({ "error": error.to_string() }),
            }
        }
        Request::Search { labels, shapes, deep_trials } => {
            let start = Instant::now();
            let plan = Network::new(&shapes, &labels, &[]).deep_search(deep_trials).plan::<f32>()?;
            json!({ "seconds": start.elapsed().as_secs_f64(), "path": plan.path(), "cost": plan.explain().multiplications() })
        }
        Request::Time { subscripts, shapes, complex: false } => speed::beside_cpueinsum::<f64>(&subscripts, &shapes)?,
        Request::Time { subscripts, shapes, .. } => {
            speed::beside_cpueinsum::<num_complex::Complex64>(&subscripts, &shapes)?
        }
        Request::TimeMacro => speed::beside_the_macro()?,
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    for line in std::io::stdin().lines() {
        println!("{}", answer(serde_json::from_str(&line?)?)?);
    }
    Ok(())
}
