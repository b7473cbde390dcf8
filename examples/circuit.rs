//! One amplitude of a random quantum circuit on a grid, within a memory limit.
//!
//! It checks a 4x4 grid against a state vector, then runs a 6x7 grid.
//! `cargo run --release --example circuit [DEPTH [LIMIT_KIB]]`. With `--features mpi`, it also runs under `mpirun`.
//! With `--features cuda`, `-- --gpu` contracts on the first GPU, and the limit is one on its memory.

use core::ops::ControlFlow;
#[cfg(feature = "mpi-0_8")]
use einsmith::mpi::{Threading, initialize_with_threading, topology::Communicator, topology::SimpleCommunicator};
use einsmith::network::{Network, Progress};
use ndarray::{Array2, ArrayD, array};
use num_complex::Complex64;
use std::error::Error;
use std::f64::consts::TAU;
use std::time::Instant;

enum Gate {
    Single(usize, Array2<Complex64>),
    ControlledZ(usize, usize),
}

struct Circuit {
    qubits: usize,
    gates: Vec<Gate>,
}

impl Circuit {
    /// Each layer turns every qubit at random, then couples a quarter of the neighbours.
    fn random(rows: usize, columns: usize, depth: usize) -> Self {
        let (qubits, mut gates, mut random) = (rows * columns, Vec::new(), fastrand::Rng::with_seed(7));
        for layer in 0..=depth {
            for qubit in 0..qubits {
                let a = Complex64::from_polar(0.5f64.sqrt(), TAU * random.f64());
                let b = Complex64::from_polar(0.5f64.sqrt(), TAU * random.f64());
                gates.push(Gate::Single(qubit, array![[a, b], [-b.conj(), a.conj()]]));
            }
            for qubit in (0..qubits).filter(|_| layer < depth) {
                let (row, column) = (qubit / columns, qubit % columns);
                let (inside, step) = if layer % 2 == 0 { (column + 1 < columns, 1) } else { (row + 1 < rows, columns) };
                if inside && (row + column) % 2 == layer / 2 % 2 {
                    gates.push(Gate::ControlledZ(qubit, qubit + step));
                }
            }
        }
        Self { qubits, gates }
    }

    /// The tensors and labels of <0|circuit|0>. A diagonal gate keeps its wires' labels, so three tensors share them.
    fn tensors(&self) -> (Vec<ArrayD<Complex64>>, Vec<Vec<i32>>) {
        let zero = || array![1.0, 0.0].mapv(Complex64::from).into_dyn();
        let mut wires: Vec<i32> = (0..self.qubits as i32).collect();
        let mut tensors: Vec<_> = wires.iter().map(|&wire| (zero(), vec![wire])).collect();
        for (gate, fresh) in self.gates.iter().zip(self.qubits as i32..) {
            tensors.push(match gate {
                Gate::Single(qubit, matrix) => {
                    (matrix.clone().into_dyn(), vec![fresh, std::mem::replace(&mut wires[*qubit], fresh)])
                }
                Gate::ControlledZ(a, b) => {
                    (array![[1.0, 1.0], [1.0, -1.0]].mapv(Complex64::from).into_dyn(), vec![wires[*a], wires[*b]])
                }
            });
        }
        tensors.into_iter().chain(wires.iter().map(|&wire| (zero(), vec![wire]))).unzip()
    }

    /// The same amplitude, from a state vector.
    fn simulate(&self) -> Complex64 {
        let mut state = vec![Complex64::ZERO; 1 << self.qubits];
        state[0] = Complex64::ONE;
        for (gate, index) in
            self.gates.iter().flat_map(|gate| (0..1usize << self.qubits).map(move |index| (gate, index)))
        {
            match gate {
                Gate::Single(qubit, matrix) if index >> qubit & 1 == 0 => {
                    let pair = [index, index | 1 << qubit];
                    let [low, high] = pair.map(|index| state[index]);
                    (0..2).for_each(|row| state[pair[row]] = matrix[[row, 0]] * low + matrix[[row, 1]] * high);
                }
                Gate::ControlledZ(a, b) if (index >> a) & (index >> b) & 1 == 1 => state[index] = -state[index],
                _ => {}
            }
        }
        state[0]
    }
}

/// Draws a bar, if this process `speaks`.
fn progress_bar(speaks: bool) -> impl FnMut(Progress) -> ControlFlow<()> {
    let mut drawn = None;
    move |progress| {
        let filled = (40 * progress.done / progress.total) as usize;
        if speaks && drawn.replace(filled) != Some(filled) {
            eprint!("\r  [{:40}]{}", "#".repeat(filled), if filled == 40 { "\n" } else { "" });
        }
        ControlFlow::Continue(())
    }
}

fn network(tensors: &[ArrayD<Complex64>], labels: &[Vec<i32>]) -> Network {
    Network::new(&tensors.iter().map(|tensor| tensor.shape()).collect::<Vec<_>>(), labels, &[])
}

/// The amplitude, and the number of slices that it took.
type Amplitude = Result<(Complex64, u64), Box<dyn Error>>;

fn on_the_host(circuit: &Circuit, limit: usize) -> Amplitude {
    #[cfg(feature = "mpi-0_8")]
    let world = &SimpleCommunicator::world();
    #[cfg(feature = "mpi-0_8")]
    let (speaks, plan) = (world.rank() == 0, |network: &Network| network.plan_across::<Complex64>(world));
    #[cfg(not(feature = "mpi-0_8"))]
    let (speaks, plan) = (true, Network::plan::<Complex64>);

    let (tensors, labels) = circuit.tensors();
    let network = network(&tensors, &labels);
    let unsliced_peak = plan(&network)?.peak_bytes();
    let plan = plan(&network.memory_limit(limit))?;
    if speaks {
        println!(
            "{} qubits, {} tensors, {:.2e} multiplications",
            circuit.qubits,
            tensors.len(),
            plan.explain().multiplications()
        );
        println!("  unsliced peak {} KiB, limit {} KiB", unsliced_peak >> 10, limit >> 10);
        println!("  {} slices, at {:.2} times the arithmetic", plan.slices(), plan.slicing_overhead());
    }

    let mut bar = progress_bar(speaks);
    let (operands, start) = (tensors.iter().map(|tensor| tensor.view()).collect::<Vec<_>>(), Instant::now());
    let run = plan.run(&operands).progress(&mut bar);
    #[cfg(feature = "mpi-0_8")]
    let run = run.across(world);
    let amplitude = run.to_array()?[[]];
    if speaks {
        println!("  contracted in {:.2?}\n  amplitude {amplitude:.6e}", start.elapsed());
    }
    Ok((amplitude, plan.slices()))
}

#[cfg(feature = "cuda")]
fn on_a_gpu(circuit: &Circuit, limit: usize) -> Amplitude {
    let (gpu, (tensors, labels)) = (einsmith::cuda::Device::new(0)?, circuit.tensors());
    let plan = gpu.plan::<Complex64>(&network(&tensors, &labels).memory_limit(limit))?;
    println!(
        "{} qubits, {} tensors, {} KiB of the GPU's memory",
        circuit.qubits,
        tensors.len(),
        plan.peak_bytes() >> 10
    );
    println!("  {} slices, at {:.2} times the arithmetic", plan.slices(), plan.slicing_overhead());

    let tensors = tensors.iter().map(|tensor| gpu.upload(tensor)).collect::<Result<Vec<_>, _>>()?;
    let (operands, start) = (tensors.iter().map(|tensor| tensor.view()).collect::<Vec<_>>(), Instant::now());
    let amplitude = plan.run(&operands).progress(&mut progress_bar(true)).to_array()?.download()?[[]];
    println!("  contracted in {:.2?}, kernels' compilation included\n  amplitude {amplitude:.6e}", start.elapsed());
    Ok((amplitude, plan.slices()))
}

#[cfg(not(feature = "cuda"))]
fn on_a_gpu(_: &Circuit, _: usize) -> Amplitude {
    Err("`--gpu` needs `--features cuda`".into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, numbers): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--gpu");
    let amplitude = if flags.is_empty() { on_the_host } else { on_a_gpu };
    let mut numbers = numbers.iter().map(|argument| argument.parse::<usize>());
    let depth = numbers.next().unwrap_or(Ok(14))?;
    let limit = numbers.next().unwrap_or(Ok(16 << 10))?.saturating_mul(1 << 10);
    #[cfg(feature = "mpi-0_8")]
    let _universe = initialize_with_threading(Threading::Funneled);

    let small = Circuit::random(4, 4, 16);
    let ((contracted, slices), simulated) = (amplitude(&small, 32 << 10)?, small.simulate());
    assert!(slices > 1 && (contracted - simulated).norm() < 1e-12, "the state vector gives {simulated:e}");

    amplitude(&Circuit::random(6, 7, depth), limit)?;
    Ok(())
}
