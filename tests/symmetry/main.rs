//! What `docs/symmetry.md` promises, against dense arrays and plain loops.

mod charges;
mod check;
mod dense;
mod destinations;
mod draw;
mod errors;
mod explain;
mod factorisations;
mod fermions;
mod functions;
mod gradients;
mod groups;
mod hamiltonian;
#[path = "../memory/heap.rs"]
#[allow(dead_code)]
mod heap;
mod large_blocks;
mod limits;
mod memory;
mod networks;
mod operands;
mod products;
mod reference;
mod slopes;
mod sums;
mod tape;
mod tensors;
mod threads;
mod vectors;
