# Sourced by each stage.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

root=$PWD
# Where `install` puts the oldest supported Rust and the Python tools.
old_rust=${OLD_RUST:-$root/target/ci/rust}
venv=${VENV:-$root/target/ci/venv}
# Every optional feature but `cuda` and `mpi`, which have stages of their own.
optional=faer-0_24,mdarray-0_8,nalgebra-0_35,num-dual-0_16,num-rational-0_4,omeco-0_2

use_old_rust() {
    export PATH=$old_rust/bin:$PATH CARGO_TARGET_DIR=$root/target/ci/old
    rustc --version | grep -F " $(minimum_rust)."
}

minimum_rust() {
    sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml"
}

# Runs the main example as a crate of its own, which calls the library NAME and has these LINES in its manifest.
run_outside() (
    name=$1 lines=$2 crate=$(mktemp -d)
    trap 'rm -rf "$crate"' EXIT
    cd "$crate"
    cargo init --quiet --name outside --vcs none
    printf 'fastrand = "2"\n%s\n' "$lines" >> Cargo.toml
    sed "s/einsmith::/$name::/" "$root/examples/dmrg_update.rs" > src/main.rs
    CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} cargo run -- 1
)
