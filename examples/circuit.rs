//! One amplitude of a random quantum circuit on a grid, within a memory limit.
//!
//! `cargo run --release --example circuit [DEPTH [LIMIT_KIB]]`. With `--features mpi`, it also runs under `mpirun`.

use core::ops::ControlFlow;
use einsmith::network::{Network, Plan, Progress};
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

/// This process, and with MPI its peers.
struct Processes {
    #[cfg(feature = "mpi-0_8")]
    universe: einsmith::mpi::environment::Universe,
}

#[cfg(feature = "mpi-0_8")]
impl Processes {
    fn start() -> Self {
        let (universe, _) = einsmith::mpi::initialize_with_threading(einsmith::mpi::Threading::Funneled).unwrap();
        Self { universe }
    }

    fn is_first(&self) -> bool {
        einsmith::mpi::topology::Communicator::rank(&self.universe.world()) == 0
    }

    fn plan(&self, network: &Network) -> Result<Plan<Complex64>, einsmith::Error> {
        network.plan_across(&self.universe.world())
    }

    fn finish(&self, run: einsmith::network::Run<'_, Complex64>) -> Result<ArrayD<Complex64>, einsmith::Error> {
        run.across(&self.universe.world()).to_array()
    }
}

#[cfg(not(feature = "mpi-0_8"))]
impl Processes {
    fn start() -> Self {
        Self {}
    }

    fn is_first(&self) -> bool {
        true
    }

    fn plan(&self, network: &Network) -> Result<Plan<Complex64>, einsmith::Error> {
        network.plan()
    }

    fn finish(&self, run: einsmith::network::Run<'_, Complex64>) -> Result<ArrayD<Complex64>, einsmith::Error> {
        run.to_array()
    }
}

fn amplitude(circuit: &Circuit, limit: usize, processes: &Processes) -> Result<(Complex64, u64), einsmith::Error> {
    let (tensors, labels) = circuit.tensors();
    let network = Network::new(&tensors.iter().map(|tensor| tensor.shape()).collect::<Vec<_>>(), &labels, &[]);
    let unsliced_peak = processes.plan(&network)?.peak_bytes();
    let plan = processes.plan(&network.memory_limit(limit))?;
    let speaks = processes.is_first();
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

    let mut drawn = None;
    let mut bar = |progress: Progress| {
        let filled = (40 * progress.done / progress.total) as usize;
        if speaks && drawn.replace(filled) != Some(filled) {
            eprint!("\r  [{:40}]{}", "#".repeat(filled), if filled == 40 { "\n" } else { "" });
        }
        ControlFlow::Continue(())
    };
    let (operands, start) = (tensors.iter().map(|tensor| tensor.view()).collect::<Vec<_>>(), Instant::now());
    let amplitude = processes.finish(plan.run(&operands).progress(&mut bar))?[[]];
    if speaks {
        println!("  contracted in {:.2?}\n  amplitude {amplitude:.6e}", start.elapsed());
    }
    Ok((amplitude, plan.slices()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut numbers = std::env::args().skip(1).map(|argument| argument.parse::<usize>());
    let depth = numbers.next().unwrap_or(Ok(20))?;
    let limit = numbers.next().unwrap_or(Ok(16 << 10))?.saturating_mul(1 << 10);
    let processes = Processes::start();

    let small = Circuit::random(4, 4, 16);
    let ((contracted, slices), simulated) = (amplitude(&small, 32 << 10, &processes)?, small.simulate());
    assert!(slices > 1 && (contracted - simulated).norm() < 1e-12, "the state vector gives {simulated:e}");
    if processes.is_first() {
        println!("  the state vector agrees");
    }

    amplitude(&Circuit::random(6, 7, depth), limit, &processes)?;
    Ok(())
}
