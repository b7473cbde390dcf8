//! The libraries and hand-written code that einsmith is measured against.
//!
//! Nothing here depends on einsmith, and the peers' heavy generic code is instantiated here, so a
//! change to a kernel never recompiles it.

pub mod cpueinsum;
pub mod dmrg;
pub mod gemm;
pub mod libxsmm;
pub mod loops;
pub mod openblas;
