//! Shapes that defeat packing and plain streaming, beside NumPy and the loops that one would write first.

use anyhow::Result;
use einsmith::network::Network;
use einsmith::{Scalar, einsum};
use harness::data::{Data, Element};
use harness::python::{Job, NUMPY};
use harness::{Bench, Cores, Race, Row, Table, Unit};
use ndarray::ArrayD;
use num_complex::{Complex32, Complex64};
use std::hint::black_box;
use std::ops::{Add, Mul};

const LOOPS: &str = "plain loops";

/// Overwrites a result, given the elements of the operands.
type Loops<'a, T> = &'a dyn Fn(&mut [T], &[&[T]]);

#[derive(Clone, Copy)]
enum Destination {
    Existing,
    /// `einsum` plans and allocates in every call, and so do the loops.
    New,
}

struct Case<'a, T> {
    /// The extents, in words.
    extents: &'a str,
    subscripts: &'a str,
    /// Those of the operands, then that of the result.
    shapes: &'a [&'a [usize]],
    destination: Destination,
    loops: Loops<'a, T>,
}

trait Number: Element + Scalar + Default + Add<Output = Self> + Mul<Output = Self> {}

impl<T: Element + Scalar + Default + Add<Output = T> + Mul<Output = T>> Number for T {}

impl<T: Number> Case<'_, T> {
    fn race(&self, bench: &Bench, table: &mut Table) -> Result<()> {
        let call = if matches!(self.destination, Destination::New) { " by `einsum`" } else { "" };
        let name = format!("{} `{}`{call}, {}", T::NAME, self.subscripts, self.extents);
        let (Some((&result, shapes)), true) = (self.shapes.split_last(), bench.wants(&name)) else { return Ok(()) };
        let mut data = Data::unaligned();
        let operands: Vec<ArrayD<T>> = shapes.iter().map(|&shape| data.random(shape)).collect();
        let elements: Vec<&[T]> = operands.iter().flat_map(|operand| operand.as_slice()).collect();
        let views: Vec<_> = operands.iter().map(|operand| operand.view()).collect();
        let plan = Network::from_subscripts(self.subscripts, shapes).plan::<T>()?;
        let by_loops = |result: &mut ArrayD<T>| (self.loops)(result.as_slice_mut().expect("row-major"), &elements);

        let (job, mut race) = (Job::new(bench, self.subscripts, &operands), Race::<ArrayD<T>>::new(bench, &name));
        match self.destination {
            Destination::Existing => {
                race.ours(|result| plan.run(&views).overwrite(result).expect("the shapes fit")).peer(LOOPS, by_loops)
            }
            Destination::New => {
                race.ours(|new| *new = einsum(self.subscripts, &views).expect("the shapes fit")).peer(LOOPS, |new| {
                    *new = ArrayD::default(result);
                    by_loops(new);
                })
            }
        };
        let times = race.python(&job, &[NUMPY])?.run(&mut data.zeros(result), 0.5)?;
        table.push(Row::timed(&times, times.speed_over(&[NUMPY, LOOPS])));
        Ok(())
    }
}

/// Races a case whose loops are the result's labels and then the summed ones, in the order written.
macro_rules! nested {
    (
        $bench:ident, $table:ident, $destination:ident, $type:ty,
        [$($kept:ident)*] [$($summed:ident)*] = $([$($label:ident)*])*, $($name:ident = $extent:literal),*
    ) => {{
        struct Labels { $($name: usize),* }
        let extents = black_box(Labels { $($name: $extent),* });
        Case::<$type> {
            extents: &[$(concat!(stringify!($name), "=", $extent)),*].join(" "),
            subscripts: &([$(concat!($(stringify!($label)),*)),*].join(",") + concat!("->", $(stringify!($kept)),*)),
            shapes: &[$(&[$(extents.$label),*],)* &[$(extents.$kept),*]],
            destination: Destination::$destination,
            loops: &move |result, operands| nested!(@for extents [$($kept)*] {
                let mut sum = <$type>::default();
                nested!(@for extents [$($summed)*] {
                    let offsets = [$(nested!(@offset extents 0; $($label)*)),*];
                    let factors = (1..offsets.len()).map(|operand| operands[operand][offsets[operand]]);
                    sum += factors.fold(operands[0][offsets[0]], Mul::mul);
                });
                result[nested!(@offset extents 0; $($kept)*)] = sum;
            }),
        }
        .race($bench, &mut $table)?;
    }};
    (@for $extents:ident [] $body:block) => { $body };
    (@for $extents:ident [$first:ident $($rest:ident)*] $body:block) => {
        for $first in 0..$extents.$first { nested!(@for $extents [$($rest)*] $body) }
    };
    (@offset $extents:ident $sum:expr;) => { $sum };
    (@offset $extents:ident $sum:expr; $first:ident $($rest:ident)*) => {
        nested!(@offset $extents $sum * $extents.$first + $first; $($rest)*)
    };
}

fn permutation(bench: &Bench, table: &mut Table) -> Result<()> {
    const RANK: usize = 21;
    let labels: Vec<char> = ('a'..).take(RANK).collect();
    let mut order: Vec<usize> = (0..RANK).collect();
    fastrand::Rng::with_seed(bench.seed()).shuffle(&mut order);
    let subscripts =
        format!("{}->{}", String::from_iter(&labels), String::from_iter(order.iter().map(|&axis| labels[axis])));
    let strides: Vec<usize> = order.iter().rev().map(|axis| 1 << (RANK - 1 - axis)).collect();
    // When a counter's lowest bits carry, the source's offset loses their strides and gains the next.
    let jumps: Vec<usize> = (1..=RANK).map(|bits| strides[..bits].iter().sum()).chain([0]).collect();
    let loops: Loops<'_, f32> = &|result, operands| {
        let mut offset = 0;
        for (index, element) in result.iter_mut().enumerate() {
            *element = operands[0][offset];
            offset ^= jumps[index.trailing_ones() as usize];
        }
    };
    let shapes: &[&[usize]] = &[&[2; RANK], &[2; RANK]];
    Case { extents: "all 2", subscripts: &subscripts, shapes, destination: Destination::Existing, loops }
        .race(bench, table)
}

fn gate(bench: &Bench, table: &mut Table) -> Result<()> {
    let qubits = bench.scale(26, 22);
    let state: String = ('a'..).take(qubits).collect();
    let mut random = fastrand::Rng::with_seed(bench.seed());
    let places = random.choose_multiple(0..qubits, 2);
    let [first, second] = [0, 1].map(|index| &state[places[index]..=places[index]]);
    let subscripts = format!("AB{first}{second},{state}->{}", state.replace(first, "A").replace(second, "B"));
    let [high, low] = [0, 1].map(|index| 1 << (qubits - 1 - places[index]));
    let loops: Loops<'_, Complex32> = &|result, operands| {
        for (index, element) in result.iter_mut().enumerate() {
            let (row, rest) =
                (2 * usize::from(index & high != 0) + usize::from(index & low != 0), index & !(high | low));
            let terms = [0, low, high, high | low].into_iter().zip(&operands[0][4 * row..]);
            *element = terms.map(|(bits, factor)| factor * operands[1][rest | bits]).sum();
        }
    };
    let shapes: &[&[usize]] = &[&[2; 4], &vec![2; qubits], &vec![2; qubits]];
    Case { extents: "all 2", subscripts: &subscripts, shapes, destination: Destination::Existing, loops }
        .race(bench, table)
}

/// Dot products of 8 terms between two arrays that broadcast along different axes.
fn broadcast_dots(bench: &Bench, table: &mut Table) -> Result<()> {
    let loops: Loops<'_, f32> = &|result, operands| {
        for (index, element) in result.iter_mut().enumerate() {
            let (outer, own) = (index >> 15, index & 0x7fff);
            let shared = (own >> 10 & 1) << 2 | (own >> 5 & 1) << 1 | own & 1;
            let [a, b] = [&operands[0][8 * own..][..8], &operands[1][8 * (8 * outer + shared)..][..8]];
            *element = a.iter().zip(b).map(|(a, b)| a * b).sum();
        }
    };
    let shapes: &[&[usize]] =
        &[&[1, 1, 16, 2, 16, 2, 16, 2, 2, 2, 2], &[729, 1, 1, 2, 1, 2, 1, 2, 2, 2, 2], &[729, 1, 16, 2, 16, 2, 16, 2]];
    for destination in [Destination::Existing, Destination::New] {
        Case { extents: "broadcast", subscripts: "abcdefghijk,abcdefghijk->abcdefgh", shapes, destination, loops }
            .race(bench, table)?;
    }
    Ok(())
}

fn table(bench: &Bench) -> Result<Table> {
    let mut table = Table::new("Awkward shapes", "Speed over NumPy or plain loops", Unit::Ratio);
    macro_rules! race {
        ($($case:tt)*) => { nested!(bench, table, $($case)*) };
    }
    race!(Existing, f32, [a b d] [c] = [a b c] [a c d], a = 230000, b = 2, c = 7, d = 2);
    race!(Existing, Complex64, [a c] [e d] = [a e c d] [a e d], a = 63952, c = 3, d = 3, e = 7);
    race!(Existing, f32, [e d c b] [a] = [b a d] [a e b c], a = 8, b = 1024, c = 16, d = 16, e = 8);
    race!(Existing, f64, [c b d] [a] = [c a d] [b a d], a = 512, b = 1024, c = 64, d = 4);
    race!(Existing, f64, [b e f a c] [d] = [f d a] [d f c e b], a = 2, b = 2, c = 1024, d = 2, e = 64, f = 16);
    race!(Existing, f32, [n m x y] [c] = [n x y c] [m x y c], c = 3, m = 200, n = 100, x = 20, y = 20);
    race!(Existing, Complex32, [c b a] [d] = [a b c d], a = 1024, b = 32, c = 32, d = 4);
    race!(New, Complex64, [j m] [i k l] = [i j k l] [j m i k] [j m i l], i = 1166, j = 400, k = 3, l = 3, m = 6);
    permutation(bench, &mut table)?;
    gate(bench, &mut table)?;
    broadcast_dots(bench, &mut table)?;
    Ok(table)
}

fn main() -> Result<()> {
    let bench = Bench::start("awkward", Cores::One)?;
    let table = table(&bench)?;
    bench.finish(&[table])
}
