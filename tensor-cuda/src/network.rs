//! Networks that are known only at run time.

use crate::array::type_of;
use crate::driver::Card;
use crate::plan::Schedule;
use crate::program::{Loop, Value};
use crate::queue::{Output, Place, Queue};
use crate::{Device, DeviceArray, DeviceView, Result};
use einsmith_runtime::ndarray::{Dimension, IxDyn};
use einsmith_runtime::network::listing::{Home, Listed, Listing, cancelled, limit_of, over_limit};
use einsmith_runtime::network::{self, Network, Progress};
use einsmith_runtime::scalar::float::Float;
use rustc_hash::FxHashMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

type Operands<'a, T> = &'a [DeviceView<'a, T, IxDyn>];

/// `einsmith::einsum`, on a device.
///
/// # Errors
/// Those of that function, operands on two devices, or a full device.
pub fn einsum<T: Float>(subscripts: &str, operands: &[DeviceView<'_, T, IxDyn>]) -> Result<DeviceArray<T, IxDyn>> {
    Job::new(operands, None).value(&Listing::of_einsum::<T>(subscripts, &shapes(operands))?)
}

/// `einsmith::ncon`, on a device.
///
/// # Errors
/// Likewise.
pub fn ncon<T: Float>(
    operands: &[DeviceView<'_, T, IxDyn>],
    labels: &[impl AsRef<[i32]>],
) -> Result<DeviceArray<T, IxDyn>> {
    let labels = Vec::from_iter(labels.iter().map(AsRef::as_ref));
    Job::new(operands, None).value(&Listing::of_ncon::<T>(&shapes(operands), &labels)?)
}

fn shapes<'a, T: Float>(operands: Operands<'a, T>) -> Vec<&'a [usize]> {
    operands.iter().map(|operand| operand.shape()).collect()
}

/// A contraction that [`Device::plan`] has prepared. It runs any number of times, on arrays of the planned shapes.
pub struct Plan<T> {
    host: network::Plan<T>,
    listing: Listing,
    limit: Option<usize>,
    peak_bytes: usize,
}

impl Device {
    /// Plans `network` for a device. Its memory limit is then one on the device's memory, and covers the result.
    ///
    /// # Errors
    /// Those of [`Network::plan`].
    pub fn plan<T: Float>(&self, network: &Network) -> Result<Plan<T>> {
        let (limit, mut host) = (limit_of(network), network.plan::<T>()?);
        let mut listing = Listing::of_plan(&host);
        let mut peak_bytes = peak_bytes::<T>(&listing, None)?;
        if let Some(limit) = limit.filter(|&limit| peak_bytes > limit) {
            // The copies for cuBLAS take at most as much again as the temporaries. With less room, it does without them.
            let result = host.output_shape().iter().product::<usize>() * size_of::<T>();
            if let Ok(smaller) = network.clone().memory_limit(result.midpoint(limit)).plan() {
                (listing, host) = (Listing::of_plan(&smaller), smaller);
            }
            peak_bytes = self::peak_bytes::<T>(&listing, Some(limit))?;
        }
        Ok(Plan { host, listing, limit, peak_bytes })
    }
}

/// The bytes of the result and of one slice's temporaries, for row-major operands.
fn peak_bytes<T: Float>(listing: &Listing, limit: Option<usize>) -> Result<usize> {
    let (element, operands, mut queue) = (type_of::<T>()?, Vec::from_iter(listing.operands()), Queue::new(None));
    let absent = |shape: &[usize]| {
        let loops = shape.iter().enumerate().map(|(label, &extent)| Loop { label, extent });
        Queue::new(None).temporary(loops, element).absent()
    };
    let array = |home| {
        absent(&if let Home::Operand(operand) = home { operands[operand].0.clone() } else { listing.output_shape() })
    };
    add_slice(&mut queue, listing, 0, &array, &|_| None);
    let (mut program, result) = (queue.described()?, listing.output_shape().iter().product::<usize>() * element.size());
    program.limit = limit.map(|limit| limit.saturating_sub(result));
    Ok(Schedule::new(&program)?.bytes.saturating_add(result))
}

/// Adds the steps of one slice. Those that write an `array` add to it, with its `scale`.
fn add_slice<'a>(
    queue: &mut Queue,
    listing: &Listing,
    slice: u64,
    array: &dyn Fn(Home) -> Place<'a>,
    scale: &dyn Fn(Home) -> Option<Value>,
) {
    let mut temporaries = FxHashMap::<usize, Place<'a>>::default();
    let part = |listed: &Listed<'_>| {
        let whole = array(listed.home);
        let moved = listed.positions(slice).map(|(axis, position)| whole.axes[axis].1.stride * position as isize);
        let axes = listed.axes().map(|(label, _, axis)| (label, whole.axes[axis].1));
        Place::new(whole.memory, whole.element, whole.offset + moved.sum::<isize>(), axes)
    };
    for (a, b, c) in listing.steps() {
        let read = |listed: Listed<'_>| {
            temporaries.get(&listed.tensor).cloned().unwrap_or_else(|| part(&listed)).conjugated(listed.is_conjugated)
        };
        let inputs = Vec::from_iter([a].into_iter().chain(b).map(read));
        if let Home::Arena(_) = c.home {
            let made = queue.temporary(c.axes().map(|(label, extent, _)| Loop { label, extent }), inputs[0].element);
            queue.product(Output::over(&made), &inputs, None);
            temporaries.insert(c.tensor, made);
        } else {
            queue.product(Output { place: &part(&c), accumulates: true }, &inputs, scale(c.home));
        }
    }
}

impl<T: Float> Plan<T> {
    /// A run on `operands`, which starts once it is told where the result goes.
    pub fn run<'a>(&'a self, operands: &'a [DeviceView<'a, T, IxDyn>]) -> Run<'a, T> {
        Run { plan: self, job: Job::new(operands, self.limit) }
    }

    /// The shape of the result.
    pub fn output_shape(&self) -> Vec<usize> {
        self.host.output_shape()
    }

    /// The order, in `opt_einsum`'s path format.
    pub fn path(&self) -> Vec<Vec<usize>> {
        self.host.path()
    }

    /// The number of slices: 1, unless a memory limit asks for more.
    pub fn slices(&self) -> u64 {
        self.host.slices()
    }

    /// The multiplications of all slices, over those of the order found without a limit.
    pub fn slicing_overhead(&self) -> f64 {
        self.host.slicing_overhead()
    }

    /// The device memory that a run on row-major operands asks for, its result included.
    pub fn peak_bytes(&self) -> usize {
        self.peak_bytes
    }
}

impl<T: Float> fmt::Debug for Plan<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plan = out.debug_struct("Plan");
        plan.field("output_shape", &self.output_shape()).field("path", &self.path());
        plan.field("slices", &self.slices()).field("peak_bytes", &self.peak_bytes()).finish_non_exhaustive()
    }
}

/// One run of a [`Plan`]. Set any options, then say where the result goes.
#[must_use = "nothing is computed until `to_array`, `overwrite`, `accumulate` or `gradients_from` is called"]
pub struct Run<'a, T> {
    plan: &'a Plan<T>,
    job: Job<'a, T>,
}

struct Job<'a, T> {
    operands: Operands<'a, T>,
    limit: Option<usize>,
    scale: Option<T>,
    progress: Option<&'a mut dyn FnMut(Progress) -> ControlFlow<()>>,
}

impl<'a, T: Float> Run<'a, T> {
    /// Multiplies the result by `scale`.
    pub fn scale(mut self, scale: T) -> Self {
        self.job.scale = Some(scale);
        self
    }

    /// Calls `report` at the start, between slices and at the end, and waits for the stream before each call.
    ///
    /// Until the end, [`ControlFlow::Break`] cancels the run with an error, and leaves the destination as it was.
    pub fn progress(mut self, report: &'a mut dyn FnMut(Progress) -> ControlFlow<()>) -> Self {
        self.job.progress = Some(report);
        self
    }

    /// Returns the result as a new row-major array.
    ///
    /// # Errors
    /// Operands that differ from the plan in number or shape or are on two devices, a full device, or cancellation.
    pub fn to_array(self) -> Result<DeviceArray<T, IxDyn>> {
        self.job.value(&self.plan.listing)
    }

    /// Replaces the elements of `destination`.
    ///
    /// # Errors
    /// As [`to_array`](Self::to_array), or a destination of the wrong shape.
    pub fn overwrite<D: Dimension>(self, destination: &mut DeviceArray<T, D>) -> Result<()> {
        self.write(Output::over(&destination.place()), destination.shape())
    }

    /// Adds the result to `destination`.
    ///
    /// # Errors
    /// Likewise.
    pub fn accumulate<D: Dimension>(self, destination: &mut DeviceArray<T, D>) -> Result<()> {
        self.write(Output { place: &destination.place(), accumulates: true }, destination.shape())
    }

    fn write(self, output: Output<'_>, shape: &[usize]) -> Result<()> {
        self.plan.listing.check_result(Home::Result, shape)?;
        let (result, mut queue) = (self.to_array()?, Queue::new(None));
        queue.product(output, &[result.place()], None);
        queue.commit()
    }

    /// The gradient of the real part of `sum(conj(seed) * result)` by each operand, as on the host.
    ///
    /// # Errors
    /// As [`to_array`](Self::to_array), a seed of the wrong shape, or gradients that cannot fit the memory limit.
    pub fn gradients_from<D: Dimension>(self, seed: &DeviceArray<T, D>) -> Result<Vec<DeviceArray<T, IxDyn>>> {
        let (listing, scale) = (Listing::of_gradients(&self.plan.host)?, self.job.scale);
        let (card, operands) = (self.job.check(&listing)?, Vec::from_iter(listing.operands()));
        listing.check_result(Home::Seed, seed.shape())?;
        let zeros = |(shape, _, is_constant): &(Vec<usize>, _, _)| {
            DeviceArray::zeros(&card, IxDyn(if *is_constant { &[0] } else { shape }))
        };
        let gradients = operands.iter().map(zeros).collect::<Result<Vec<DeviceArray<T, _>>>>()?;
        let array = |home| if let Home::Gradient(operand) = home { gradients[operand].place() } else { seed.place() };
        let scale =
            |home| {
                scale.map(|scale| {
                    if matches!(home, Home::Gradient(operand) if operands[operand].1) { scale } else { scale.conj() }
                })
            };
        self.job.slices(&listing, gradients.iter().map(DeviceArray::len).sum(), &array, &scale)?;
        Ok(gradients)
    }
}

impl<'a, T: Float> Job<'a, T> {
    fn new(operands: Operands<'a, T>, limit: Option<usize>) -> Self {
        Self { operands, limit, scale: None, progress: None }
    }

    /// The card of the first operand.
    fn check(&self, listing: &Listing) -> Result<Arc<Card>> {
        listing.check_operands(&shapes(self.operands)).map(|()| self.operands[0].storage.card.clone())
    }

    fn value(self, listing: &Listing) -> Result<DeviceArray<T, IxDyn>> {
        let (result, scale) = (DeviceArray::zeros(&self.check(listing)?, IxDyn(&listing.output_shape()))?, self.scale);
        self.slices(listing, result.len(), &|_| result.place(), &|_| scale)?;
        Ok(result)
    }

    /// Runs each slice. `array` gives those that are no operands, whose results have so many `elements`.
    fn slices<'p>(
        mut self,
        listing: &Listing,
        elements: usize,
        array: &dyn Fn(Home) -> Place<'p>,
        scale: &dyn Fn(Home) -> Option<T>,
    ) -> Result<()>
    where
        'a: 'p,
    {
        let (operands, card, bytes) = (self.operands, self.operands[0].storage.card.clone(), elements * size_of::<T>());
        let limit =
            self.limit.map(|limit| limit.checked_sub(bytes).ok_or_else(|| over_limit(bytes, limit))).transpose()?;
        let array = |home| if let Home::Operand(operand) = home { operands[operand].place() } else { array(home) };
        let mut queue = Queue::new(Some(card.clone()));
        for done in 0..=listing.slices() {
            if let Some(report) = &mut self.progress {
                card.synchronize()?;
                if report(listing.progress(done)).is_break() && done < listing.slices() {
                    return Err(cancelled());
                }
            }
            if done < listing.slices() {
                queue.program.limit = limit;
                add_slice(&mut queue, listing, done, &array, &|home| scale(home).and_then(Value::of));
                queue.commit()?;
            }
        }
        Ok(())
    }
}
