//! Products in register tiles, for when each element of an operand is used many times.

mod blocked;
mod blocking;
mod buffers;
mod dense;
#[cfg(feature = "alloc")]
mod external;
mod indexed;
mod machine;
mod overlapped;
mod pack;
mod parallel;
mod shapes;
mod small;
mod strided;
mod tile;

pub(super) use blocking::Blocking;
#[cfg(feature = "alloc")]
pub(super) use external::External;
pub(super) use small::Small;
pub(super) use strided::Matrices;
pub(crate) use strided::Matrix;
