//! What only the stand-in for a card shows: the calls that reach the driver, a second device, and a small one.

use einsmith::cuda::{Device, cudarc};
use einsmith::network::Network;
use einsmith::{grad, tensor, try_tensor};
use ndarray::{Array, Array1};
use num_complex::Complex64;

/// The calls of this thread.
#[repr(C)]
#[derive(Debug, Default, PartialEq)]
struct Counts {
    allocations: u64,
    compilations: u64,
    launches: u64,
    products: u64,
    waits: u64,
}

fn counts() -> Counts {
    // SAFETY: the stand-in defines it so, and NVIDIA's driver lacks it.
    unsafe {
        cudarc::driver::sys::culib().get::<extern "C" fn() -> Counts>(b"stand_in_counts").expect("this is no stand-in")(
        )
    }
}

fn counted<V>(work: impl FnOnce() -> V) -> Counts {
    let (before, _, after) = (counts(), work(), counts());
    Counts {
        allocations: after.allocations - before.allocations,
        compilations: after.compilations - before.compilations,
        launches: after.launches - before.launches,
        products: after.products - before.products,
        waits: after.waits - before.waits,
    }
}

fn warm<V>(mut work: impl FnMut() -> V) -> Counts {
    work();
    counted(work)
}

#[test]
fn a_warm_statement_only_queues_its_steps() -> Result<(), einsmith::Error> {
    let gpu = Device::new(0)?;
    let (mut psi, l, r) =
        (gpu.zeros::<f64, _>((40, 4, 36))?, gpu.zeros::<f64, _>((40, 5, 40))?, gpu.zeros::<f64, _>((36, 5, 36))?);
    let (w, at) = (gpu.zeros::<f64, _>((4, 5, 5, 4))?, gpu.upload(&Array1::from_elem(40, 3u32))?);
    let update = warm(|| tensor!([a,s,b] = ((l[a,x,c] * psi[c,p,d]) * w[s,y,x,p]) * r[b,y,d]));
    assert_eq!(update, Counts { products: 3, ..Counts::default() });
    let formula = warm(|| tensor! { psi[a,s,b] = exp(psi[a,s,b]) / (1 + l[a,{0},at[a]]) - r[b,s in ..4,b]; });
    assert_eq!(formula, Counts { launches: 1, ..Counts::default() });
    let scatter = warm(|| tensor! { psi[at[a],s,b] += l[a,s in 1..,b in 4..]; });
    assert_eq!(scatter, Counts { launches: 1, ..Counts::default() });
    let number = warm(|| tensor!(w[s,y,x,p] * w[p,x,y,s]));
    assert_eq!(number, Counts { launches: 1, waits: 1, ..Counts::default() });
    let gradient = warm(|| grad!(psi[a,s,b] * l[a,x,c] * psi[c,s,d] * r[b,x,d]; psi));
    assert_eq!((gradient.allocations, gradient.compilations, gradient.waits), (0, 0, 1));
    Ok(())
}

#[test]
fn extents_and_scalars_are_arguments() -> Result<(), einsmith::Error> {
    let gpu = Device::new(0)?;
    let run = |(rows, columns), scale: f64| {
        let (a, v) = (gpu.zeros::<f64, _>((rows, columns)).unwrap(), gpu.zeros::<f64, _>(columns).unwrap());
        counted(|| tensor!([j,i] = scale * tanh(a[i,j] * v[j] - scale))).compilations
    };
    assert_eq!([run((3, 4), 1.0), run((70, 50), 2.0), run((2, 2), 0.5)], [1, 0, 0]);
    Ok(())
}

/// Kernels are cached by their source, so the second statement has that of the first.
#[test]
fn no_label_or_name_is_in_a_kernel() -> Result<(), einsmith::Error> {
    let (a, shift) = (Device::new(0)?.zeros::<f64, _>((3, 4))?, 1usize);
    let first = counted(|| tensor!([j,i] = sin(a[i,j]) * (#i + shift) as f64));
    let (__syncthreads, größe) = (&a, 2usize);
    let second = counted(|| tensor!([α,float] = sin(__syncthreads[float,α]) * (#float + größe) as f64));
    assert!(first.compilations > 0 && second.compilations == 0, "{first:?} {second:?}");
    Ok(())
}

#[test]
fn a_chain_on_a_long_batch_is_one_launch() -> Result<(), einsmith::Error> {
    let u = Device::new(0)?.upload(&Array::from_elem((1000, 3, 3), Complex64::I))?;
    let chain = warm(|| tensor!([n,i,m] = u[n,i,j] * u[n,j,k] * conj(u[n,l,k]) * u[n,l,m]));
    assert_eq!(chain, Counts { launches: 1, ..Counts::default() });
    Ok(())
}

#[test]
fn two_devices_take_turns_but_share_no_statement() -> Result<(), einsmith::Error> {
    let ones = Array::<f64, _>::ones((20, 30));
    let (a, mut b) = (Device::new(0)?.upload(&ones)?, Device::new(1)?.upload(&ones)?);
    tensor! { let p[i,j] = a[i,k] * a[j,k]; let q[i,j] = b[i,k] * b[j,k] + 1; }
    assert_eq!((tensor!(p[i,i]), tensor!(q[i,i])), (600.0, 620.0));
    let error = try_tensor!(b[i,j] = 2 * a[i,j]).unwrap_err().to_string();
    assert!(error.starts_with("the arrays of a statement must be on one device, but they are on the GPUs "), "{error}");
    assert!(einsmith::cuda::einsum("ij,ij", &[a.view().into_dyn(), b.view().into_dyn()]).is_err());
    assert_eq!(b.download()?, ones);
    Ok(())
}

/// The second device has 16 MiB.
#[test]
fn a_small_device_gets_its_pool_back_and_runs_a_plan_within_a_limit() -> Result<(), einsmith::Error> {
    let gpu = Device::new(1)?;
    for mebibytes in [9, 13, 10] {
        gpu.zeros::<u8, _>(mebibytes << 20)?;
    }
    let factor = gpu.upload(&Array::<f64, _>::ones(vec![1500, 2]))?;
    let (operands, labels) = (vec![factor.view(); 4], [[0, 1], [2, 1], [2, 3], [0, 3]]);
    let network = Network::new(&[factor.shape(); 4], &labels, &[]).path(&[[0, 1], [0, 2], [0, 1]]);
    let error = gpu.plan::<f64>(&network)?.run(&operands).to_array().unwrap_err();
    assert!(error.to_string().starts_with("the GPU is out of memory"), "{error}");
    let result = gpu.plan::<f64>(&network.memory_limit(12 << 20))?.run(&operands).to_array()?;
    assert_eq!(result.download()?[[]], 9e6);
    Ok(())
}
