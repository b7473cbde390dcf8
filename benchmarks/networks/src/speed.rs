//! Seconds for one contraction, on one thread.

use cpueinsum::strided_view::{StridedView, StridedViewMut};
use cpueinsum::{EinsumPlan, EinsumSpec, Exec, Layout, Scratch};
use einsmith::Workspace;
use einsmith::network::Network;
use ndarray::ArrayD;
use num_complex::Complex64;
use serde_json::{Value, json};
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

/// The least time of a call, over seven batches of about 3 ms.
fn seconds(mut call: impl FnMut()) -> f64 {
    let mut batch = |calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| call());
        start.elapsed().as_secs_f64() / f64::from(calls)
    };
    let calls = ((3e-3 / batch(1).min(batch(1))) as u32).max(1);
    (0..7).map(|_| batch(calls)).fold(f64::MAX, f64::min)
}

/// Small whole numbers, so that all libraries must give exactly the same result.
fn filled<T: From<f64>>(shape: &[usize]) -> ArrayD<T> {
    let mut state = shape.len();
    ArrayD::from_shape_simple_fn(shape, || {
        state = (state * 75 + 74) % 65537;
        T::from((state % 5) as f64 - 2.0)
    })
}

/// `cpueinsum` has no parser and no search, so it gets its labels and our order for nothing.
pub fn beside_cpueinsum<T>(subscripts: &str, shapes: &[Vec<usize>]) -> Result<Value, Box<dyn Error>>
where
    T: einsmith::Scalar + cpueinsum::Scalar + From<f64> + PartialEq + Default,
{
    let arrays: Vec<ArrayD<T>> = shapes.iter().map(|shape| filled(shape)).collect();
    let operands: Vec<_> = arrays.iter().map(|array| array.view()).collect();
    let plan = Network::from_subscripts(subscripts, shapes).plan::<T>()?;
    let (mut ours, mut workspace) = (ArrayD::<T>::default(plan.output_shape()), Workspace::new());
    let once = seconds(|| drop(black_box(einsmith::einsum(black_box(subscripts), &operands).unwrap())));
    let prepared =
        seconds(|| plan.run(black_box(&operands)).serial().workspace(&mut workspace).overwrite(&mut ours).unwrap());

    let (inputs, output) = subscripts.split_once("->").ok_or("the output must be explicit")?;
    let numbers = |term: &str| term.bytes().map(i64::from).collect::<Vec<_>>();
    let (inputs, output): (Vec<_>, _) = (inputs.split(',').map(numbers).collect(), numbers(output));
    let inputs: Vec<&[i64]> = inputs.iter().map(Vec::as_slice).collect();
    let (mut remaining, mut pairs): (Vec<usize>, Vec<[usize; 2]>) = ((0..shapes.len()).collect(), Vec::new());
    for entry in plan.path().iter().filter(|entry| entry.len() == 2) {
        let pair = [remaining[entry[0]], remaining[entry[1]]];
        remaining.retain(|tensor| !pair.contains(tensor));
        remaining.push(shapes.len() + pairs.len());
        pairs.push(pair);
    }
    let views =
        arrays.iter().map(|array| StridedView::new(array.as_slice().unwrap(), array.shape(), array.strides(), 0));
    let views: Vec<_> = views.collect::<Result<_, _>>()?;
    let their_once = seconds(|| {
        let (spec, mut elements) = (EinsumSpec::new(&inputs, &output, &pairs).unwrap(), vec![T::default(); ours.len()]);
        let mut result = StridedViewMut::new(&mut elements, ours.shape(), ours.strides(), 0).unwrap();
        cpueinsum::einsum_into(&mut Exec::serial(), &spec, &views, &mut result).unwrap();
        black_box(elements);
    });
    let mut theirs = vec![T::default(); ours.len()];
    let mut result = StridedViewMut::new(&mut theirs, ours.shape(), ours.strides(), 0)?;
    let layouts: Vec<_> = views.iter().map(Layout::of).collect();
    let their_plan =
        EinsumPlan::<T>::new(&EinsumSpec::new(&inputs, &output, &pairs)?, &layouts, Layout::of_mut(&result))?;
    let (arena, mut scratch) = (cpueinsum::ArenaProvider::new(), Scratch::new());
    let mut exec = Exec::serial_with_workspace(&arena);
    let their_prepared =
        seconds(|| their_plan.execute_into(&mut exec, black_box(&views), &mut result, &mut scratch).unwrap());
    if ours.as_slice() != Some(&theirs) {
        return Err(format!("the results for {subscripts} differ").into());
    }
    Ok(json!({ "once": [once, their_once], "prepared": [prepared, their_prepared] }))
}

/// The DMRG update, as a plan and as `tensor!`.
pub fn beside_the_macro() -> Result<Value, Box<dyn Error>> {
    let shapes = [&[8, 4, 8][..], &[8, 8, 7], &[4, 4, 7, 7], &[8, 8, 7]];
    let arrays = shapes.map(filled::<Complex64>);
    let operands = arrays.each_ref().map(|array| array.view());
    let labels = [&[1, 3, 5][..], &[-1, 1, 2], &[-2, 3, 2, 4], &[-3, 5, 4]];
    let plan = Network::new(&shapes, &labels, &[-1, -2, -3]).plan::<Complex64>()?;
    let [psi, l, r] = [0, 1, 3].map(|operand| operands[operand].clone().into_dimensionality::<ndarray::Ix3>().unwrap());
    let o = operands[2].clone().into_dimensionality::<ndarray::Ix4>()?;
    let (mut planned, mut expanded) =
        (ndarray::Array3::zeros([8, 4, 8]), ndarray::Array3::<Complex64>::zeros([8, 4, 8]));
    let mut times = [f64::MAX; 2];
    for _ in 0..5 {
        times[0] = times[0].min(seconds(|| plan.run(black_box(&operands)).overwrite(&mut planned).unwrap()));
        times[1] = times[1].min(seconds(|| {
            let (psi, l, o, r) = black_box((&psi, &l, &o, &r));
            einsmith::tensor! { expanded[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * r[-3,5,4]; }
        }));
    }
    if planned != expanded {
        return Err("the plan and the macro differ".into());
    }
    Ok(json!({ "plan": times[0], "macro": times[1] }))
}
