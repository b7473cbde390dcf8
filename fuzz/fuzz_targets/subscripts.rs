//! No subscripts or shapes make `einsum` panic, and a sliced plan gives what it gives.
#![no_main]

use einsmith::network::Network;
use ndarray::ArrayD;

libfuzzer_sys::fuzz_target!(|input: (u64, &str)| {
    let (mut noise, subscripts) = input;
    let mut next = || {
        noise = noise.rotate_right(3);
        noise as usize % 8
    };
    // Shapes mostly fit their terms, so that most inputs get past the checks.
    let mut shape = |term: &str| {
        let extent = |label: char| [2, 3, 1, 2, 0, 3, 2, 4][label as usize % 8];
        let mut shape: Vec<usize> = term.chars().filter(|letter| !" .".contains(*letter)).map(extent).take(4).collect();
        match (next(), shape.first_mut()) {
            (7, _) => shape.push(next() % 3),
            (6, Some(first)) => *first = 1,
            _ => {}
        }
        shape
    };
    let shapes: Vec<Vec<usize>> = subscripts.split('-').next().unwrap().split(',').map(&mut shape).take(16).collect();
    let filled = |shape: &Vec<usize>| {
        let mut values = [1.0, -1.0, 0.0, 1.0, 1.0].into_iter().cycle();
        ArrayD::<f64>::from_shape_simple_fn(&shape[..], || values.next().unwrap())
    };
    let arrays: Vec<_> = shapes.iter().map(filled).collect();
    let operands: Vec<_> = arrays.iter().map(|array| array.view()).collect();

    let network = Network::from_subscripts(subscripts, &shapes);
    match network.plan::<f64>() {
        Err(error) => assert!(!error.to_string().is_empty()),
        Ok(plan) if plan.explain().multiplications() < 1e5 => {
            let result = einsmith::einsum(subscripts, &operands).unwrap();
            assert!(plan.explain().to_dot().starts_with("digraph"));
            if let Ok(sliced) = network.memory_limit(plan.peak_bytes() - 1).plan::<f64>()
                && sliced.slices() < 1000
            {
                assert_eq!(sliced.run(&operands).to_array().unwrap(), result);
            }
        }
        Ok(_) => {}
    }
});
