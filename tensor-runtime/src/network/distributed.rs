//! Planning and running on an MPI communicator. Only the calling thread makes MPI calls.

use super::labelling::Labelling;
use super::plan::{Outline, Recipe};
use super::program::Kernels;
use super::ranks::Ranks;
use super::{Network, Plan, Run};
use crate::error::Error;
use crate::error::network::NetworkFault as Fault;
use crate::scalar::Scalar;
use alloc::string::{String, ToString};
use alloc::{vec, vec::Vec};
use core::hash::{Hash, Hasher};
use einsmith_plan::{Label, Order, Sliced};
use mpi::collective::{CommunicatorCollectives, Root, SystemOperation};
use mpi::datatype::Equivalence;
use mpi::topology::Communicator;
use num_complex::Complex;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Sums go through a buffer on the stack, so that they take nothing from the memory limit.
const SUM_BUFFER: usize = 4096;

/// An element type that MPI can add: `f32`, `f64`, their complex numbers, `i32`, `i64`, `u32` and `u64`. Sealed.
pub trait Reducible: Scalar + Equivalence + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! reducible {
    ($($type:ty),*) => {$(
        impl sealed::Sealed for $type {}
        impl Reducible for $type {}
    )*};
}

reducible!(f32, f64, Complex<f32>, Complex<f64>, i32, i64, u32, u64);

impl Network {
    /// Plans on rank 0, and sends the plan to the others. Every rank must call this, with the same network.
    ///
    /// # Errors
    /// On all ranks, if [`plan`](Self::plan) would fail on any, if their networks differ, or on an inter-communicator.
    pub fn plan_across<T: Reducible>(&self, communicator: &impl Communicator) -> Result<Plan<T>, Error> {
        let (ranks, kernels): (&dyn Ranks<T>, _) = (communicator, Kernels::of::<T>());
        check_one_group(communicator)?;
        let labelling = ranks.agree(|| self.checked(kernels))?;
        check_equal(communicator, fingerprint::<T>(labelling, None))?;
        let words = ranks.agree(|| match communicator.rank() {
            0 => self.outline(kernels).map(|outline| encode(&outline)),
            _ => Ok(Vec::new()),
        })?;
        let outline = decode(&broadcast(communicator, 0, words), labelling.operands.len() - 1);
        Ok(Plan::new(ranks.agree(|| self.prepare(outline, kernels))?))
    }
}

impl<'a, T: Reducible> Run<'a, T> {
    /// Shares the slices among the ranks of `communicator`, and gives each the whole result.
    ///
    /// Every rank must start this run, with the same plan and operands. An error, cancellation or panic on one rank is
    /// an error on all. The memory limit holds for each process.
    pub fn across(mut self, communicator: &'a impl Communicator) -> Self {
        self.job.ranks = communicator;
        self
    }
}

impl<T: Reducible, C: Communicator> Ranks<T> for C {
    fn place(&self) -> (u64, u64) {
        (self.rank() as u64, self.size() as u64)
    }

    fn check_same(&self, recipe: &Recipe) -> Result<(), Fault> {
        check_one_group(self)?;
        check_equal(self, fingerprint::<T>(&recipe.labelling, Some(&recipe.outline.sliced)))
    }

    fn together(&self, work: &mut dyn FnMut() -> Result<(), Fault>) -> Result<(), Fault> {
        let outcome = catch_unwind(AssertUnwindSafe(work));
        let vote = if matches!(outcome, Ok(Ok(()))) { self.size() } else { self.rank() };
        let mut first_failed = vote;
        self.all_reduce_into(&vote, &mut first_failed, SystemOperation::min());
        if first_failed == self.size() {
            return Ok(());
        }
        // Cancellation travels as the empty message.
        let message = match &outcome {
            Ok(Ok(()) | Err(Fault::Cancelled)) => String::new(),
            Ok(Err(fault)) => fault.to_string(),
            Err(_) => "a panic".into(),
        };
        let message = broadcast(self, first_failed, message.into_bytes());
        outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
        Err(if message.is_empty() {
            Fault::Cancelled
        } else {
            Fault::OnRank(first_failed, String::from_utf8_lossy(&message).into())
        })
    }

    fn most(&self, value: u64) -> u64 {
        let mut most = value;
        self.all_reduce_into(&value, &mut most, SystemOperation::max());
        most
    }

    fn sum(&self, elements: &mut [T]) {
        let mut buffer = [T::zero(); SUM_BUFFER];
        for piece in elements.chunks_mut(SUM_BUFFER) {
            let own = &mut buffer[..piece.len()];
            own.copy_from_slice(piece);
            self.all_reduce_into(&*own, piece, SystemOperation::sum());
        }
    }
}

fn fingerprint<T: 'static>(labelling: &Labelling, sliced: Option<&Sliced>) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    let plan = sliced.map(|sliced| (&sliced.order, &sliced.labels));
    (core::any::type_name::<T>(), &labelling.operands, &labelling.output, plan).hash(&mut hasher);
    hasher.finish()
}

/// Collective calls between two groups mean something else, and would hang.
fn check_one_group(communicator: &impl Communicator) -> Result<(), Fault> {
    if communicator.test_inter() { Err(Fault::InterCommunicator) } else { Ok(()) }
}

fn check_equal(communicator: &impl Communicator, value: u64) -> Result<(), Fault> {
    // A bit that differs anywhere is set in the union of the values and in that of their complements.
    let mut union = [0u64; 2];
    communicator.all_reduce_into(&[value, !value][..], &mut union[..], SystemOperation::bitwise_or());
    if union[0] & union[1] == 0 { Ok(()) } else { Err(Fault::RanksDisagree) }
}

/// The `items` of rank `root`.
fn broadcast<I: Equivalence + Clone + Default>(
    communicator: &impl Communicator,
    root: i32,
    mut items: Vec<I>,
) -> Vec<I> {
    let (root, mut len) = (communicator.process_at_rank(root), items.len() as u64);
    root.broadcast_into(&mut len);
    items.resize(len as usize, I::default());
    if len > 0 {
        root.broadcast_into(&mut items[..]);
    }
    items
}

fn encode(Outline { sliced, unsliced_multiplications }: &Outline) -> Vec<u64> {
    let mut words = vec![unsliced_multiplications.to_bits()];
    words.extend(sliced.order.pairs.iter().flat_map(|&(left, right)| [left as u64, right as u64]));
    words.extend(sliced.labels.iter().map(|label| label.0 as u64));
    words
}

fn decode(words: &[u64], steps: usize) -> Outline {
    let (pairs, labels) = words[1..].split_at(2 * steps);
    let order = Order { pairs: pairs.chunks(2).map(|pair| (pair[0] as usize, pair[1] as usize)).collect() };
    let labels = labels.iter().map(|&label| Label(label as usize)).collect();
    Outline { sliced: Sliced { order, labels }, unsliced_multiplications: f64::from_bits(words[0]) }
}
