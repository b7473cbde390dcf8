//! `einsum`, `ncon` and plans.

use crate::support::{assert_same, complex, gpu, real, upload};
use einsmith::cuda::{self, DeviceArray, DeviceView};
use einsmith::network::{Network, Progress};
use fastrand::Rng;
use ndarray::{ArrayD, Dimension, IxDyn, indices};
use num_complex::Complex64;
use std::ops::ControlFlow;

fn views<T: einsmith::Scalar>(arrays: &[DeviceArray<T, IxDyn>]) -> Vec<DeviceView<'_, T, IxDyn>> {
    arrays.iter().map(DeviceArray::view).collect()
}

fn by_loops(
    arrays: &[ArrayD<Complex64>],
    inputs: &[Vec<usize>],
    output: &[usize],
    extents: &[usize],
) -> ArrayD<Complex64> {
    let pick = |labels: &[usize], values: &[usize]| IxDyn(&Vec::from_iter(labels.iter().map(|&label| values[label])));
    let mut result = ArrayD::zeros(pick(output, extents));
    for at in indices(extents) {
        let factors = arrays.iter().zip(inputs).map(|(array, labels)| array[pick(labels, at.slice())]);
        result[pick(output, at.slice())] += factors.product::<Complex64>();
    }
    result
}

/// These are large enough for cuBLAS, its copies and the tiled transpose, in any layout.
#[test]
fn random_networks_against_plain_loops() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let mut extents =
            [vec![2, 3, 4, 5, 6, 7, 9], vec![2, 3, 9, 10, 13], vec![3, 11, 17, 33]][random.usize(..3)].clone();
        random.shuffle(&mut extents);
        let (mut inputs, mut output) = (vec![Vec::new(); random.choice([1, 2, 2, 2, 3, 3]).unwrap()], Vec::new());
        for label in 0..extents.len() {
            let (first, count, kind) = (random.usize(..inputs.len()), inputs.len(), random.u8(..8));
            inputs[first].push(label);
            inputs[(first + 1) % count].extend((kind < 3 && count > 1).then_some(label));
            output.extend((kind >= 2 || count == 1).then_some(label));
        }
        inputs.iter_mut().chain([&mut output]).for_each(|labels| random.shuffle(labels));
        let arrays =
            Vec::from_iter(inputs.iter().map(|labels| complex(Vec::from_iter(labels.iter().map(|&own| extents[own])))));
        let letters =
            |labels: &Vec<usize>| String::from_iter(labels.iter().map(|&label| char::from(b'a' + label as u8)));
        let subscripts = format!("{}->{}", Vec::from_iter(inputs.iter().map(letters)).join(","), letters(&output));
        println!("{subscripts} at {extents:?}");
        let on_device = Vec::from_iter(arrays.iter().map(|array| upload(array)));
        assert_same(
            &cuda::einsum(&subscripts, &views(&on_device)).unwrap(),
            &by_loops(&arrays, &inputs, &output, &extents),
        );
    }
}

#[test]
fn ncon_and_ellipses_are_the_host_s() {
    let arrays = [real(vec![3, 4, 4, 5]), real(vec![5, 1, 6])];
    let (on_host, on_device) =
        (arrays.each_ref().map(|array| array.view()), arrays.each_ref().map(|array| upload(array)));
    let labels: [&[i32]; 2] = [&[-3, 1, 1, 2], &[2, -1, -2]];
    assert_same(&cuda::ncon(&views(&on_device), &labels).unwrap(), &einsmith::ncon(&on_host, &labels).unwrap());
    for subscripts in ["a...b,b...c", "aiib,bjc->ica", "abcd,dcf->"] {
        assert_same(
            &cuda::einsum(subscripts, &views(&on_device)).unwrap(),
            &einsmith::einsum(subscripts, &on_host).unwrap(),
        );
    }
}

/// A 3x3 grid with one open leg at each of two corners.
fn grid() -> (Vec<ArrayD<Complex64>>, Network) {
    let legs = |site: i32| {
        let (row, column) = (site / 3, site % 3);
        let all = [
            (column > 0, site),
            (column < 2, site + 1),
            (row > 0, site + 7),
            (row < 2, site + 10),
            (site % 8 == 0, -1 - site),
        ];
        Vec::from_iter(all.into_iter().filter_map(|(exists, label)| exists.then_some(label)))
    };
    let labels = Vec::from_iter((0..9).map(legs));
    let arrays = Vec::from_iter(
        labels.iter().map(|legs| complex(Vec::from_iter(legs.iter().map(|&label| 5 + label.rem_euclid(3) as usize)))),
    );
    let network = Network::new(&Vec::from_iter(arrays.iter().map(|array| array.shape())), &labels, &[-9, -1]);
    (arrays, network)
}

#[test]
fn a_plan_slices_to_fit_its_limit() {
    let (arrays, network) = grid();
    let (on_host, on_device) =
        (Vec::from_iter(arrays.iter().map(|own| own.view())), Vec::from_iter(arrays.iter().map(|own| upload(own))));
    let (operands, host) = (views(&on_device), network.plan::<Complex64>().unwrap());
    let (whole, expected) = (gpu().plan::<Complex64>(&network).unwrap(), host.run(&on_host).to_array().unwrap());
    let limit = whole.peak_bytes() / 6;
    let sliced = gpu().plan::<Complex64>(&network.memory_limit(limit)).unwrap();
    assert!(whole.slices() == 1 && sliced.slices() > 1 && sliced.peak_bytes() <= limit, "{sliced:?}");
    let (seed, scale) = (complex(expected.raw_dim()), Complex64::new(0.5, 2.0));
    let gradients = host.run(&on_host).scale(scale).gradients_from(&seed).unwrap();
    for plan in [&whole, &sliced] {
        assert_same(&plan.run(&operands).to_array().unwrap(), &expected);
        let mut sum = upload(&seed);
        plan.run(&operands).scale(scale).accumulate(&mut sum).unwrap();
        assert_same(&sum, &(&expected * scale + &seed));
        plan.run(&operands).overwrite(&mut sum).unwrap();
        assert_same(&sum, &expected);
    }
    let got = whole.run(&operands).scale(scale).gradients_from(&upload(&seed)).unwrap();
    assert_eq!(got.len(), gradients.len());
    got.iter().zip(&gradients).for_each(|(got, expected)| assert_same(got, expected));

    let (mut kept, mut seen) = (upload(&seed), Vec::new());
    let mut cancel = |progress: Progress| {
        seen.push(progress.done);
        if seen.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let error = sliced.run(&operands).progress(&mut cancel).overwrite(&mut kept).unwrap_err();
    assert!(error.to_string().contains("cancelled") && seen[0] == 0 && seen[1] > 0, "{error}");
    assert_same(&kept, &seed);
}

#[test]
fn mistakes_are_the_host_s() {
    let arrays = [real(vec![3, 4]), real(vec![5, 2])];
    let (on_host, on_device) =
        (arrays.each_ref().map(|array| array.view()), arrays.each_ref().map(|array| upload(array)));
    for (subscripts, count) in [("ij,jk", 2), ("ij,kl->m", 2), ("ij,kl", 1), ("", 0)] {
        let error = cuda::einsum(subscripts, &views(&on_device[..count])).unwrap_err();
        assert_eq!(error.to_string(), einsmith::einsum(subscripts, &on_host[..count]).unwrap_err().to_string());
    }
    let network = Network::new(&[[3, 4], [4, 2]], &[[0, 1], [1, 2]], &[0, 2]);
    let error = gpu().plan::<f64>(&network).unwrap().run(&views(&on_device)).to_array().unwrap_err();
    assert_eq!(error.to_string(), network.plan::<f64>().unwrap().run(&on_host).to_array().unwrap_err().to_string());
}
