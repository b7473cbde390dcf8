//! `cpueinsum` over `tcontract`, with its plan, scratch and workspace made once and reused.

use anyhow::{Context, Result};
use cpueinsum::strided_view::{StridedView, StridedViewMut};
use cpueinsum::{ArenaProvider, EinsumPlan, EinsumSpec, Exec, Layout, Scratch};
use ndarray::{ArrayViewD, ArrayViewMutD};
use num_complex::Complex64;

pub type Call<'a, T> = Box<dyn FnMut(ArrayViewMutD<T>) + 'a>;

/// An element type that `cpueinsum` is compiled for here.
pub trait CpuEinsum: Sized {
    /// Contracts row-major `inputs` from left to right, as NumPy's explicit `subscripts` say.
    fn prepare<'a>(
        subscripts: &str,
        inputs: &[ArrayViewD<'a, Self>],
        output: ArrayViewD<Self>,
    ) -> Result<Call<'a, Self>>;
}

macro_rules! instantiate {
    ($($type:ty),*) => {$(
        impl CpuEinsum for $type {
            #[inline(never)]
            fn prepare<'a>(subscripts: &str, inputs: &[ArrayViewD<'a, Self>], output: ArrayViewD<Self>) -> Result<Call<'a, Self>> {
                prepare(subscripts, inputs, output)
            }
        }
    )*};
}

instantiate!(f32, f64, Complex64);

fn prepare<'a, T: cpueinsum::Scalar>(
    subscripts: &str,
    inputs: &[ArrayViewD<'a, T>],
    output: ArrayViewD<T>,
) -> Result<Call<'a, T>> {
    let views = inputs
        .iter()
        .map(|input| {
            Ok(StridedView::new(input.to_slice().context("not row-major")?, input.shape(), input.strides(), 0)?)
        })
        .collect::<Result<Vec<_>>>()?;
    let layouts: Vec<_> = views.iter().map(Layout::of).collect();
    let (shape, strides) = (output.shape().to_vec(), output.strides().to_vec());
    let plan = EinsumPlan::<T>::new(&left_to_right(subscripts)?, &layouts, Layout::new(&shape, &strides)?)?;
    let mut scratch = Scratch::with_len(plan.scratch_len());
    let workspace = ArenaProvider::new();
    Ok(Box::new(move |output| {
        let elements = output.into_slice().expect("the destination is row-major");
        let mut view = StridedViewMut::new(elements, &shape, &strides, 0).expect("the destination keeps its shape");
        plan.execute_into(&mut Exec::serial_with_workspace(&workspace), &views, &mut view, &mut scratch)
            .expect("the plan was made for these layouts");
    }))
}

fn left_to_right(subscripts: &str) -> Result<EinsumSpec> {
    let labels = |term: &str| term.chars().map(|label| label as i64).collect::<Vec<_>>();
    let (inputs, output) = subscripts.split_once("->").context("the subscripts lack `->`")?;
    let inputs: Vec<_> = inputs.split(',').map(labels).collect();
    let inputs: Vec<_> = inputs.iter().map(Vec::as_slice).collect();
    // Each step's result takes the next free number after the inputs.
    let count = inputs.len();
    let path: Vec<_> = (1..count).map(|next| [if next == 1 { 0 } else { count + next - 2 }, next]).collect();
    Ok(EinsumSpec::new(&inputs, &labels(output), &path)?)
}
