//! The executor: what expansions call when the first operand is on a device.
//!
//! These types only carry the statement's types to the queue, which has none.

mod arrays;
mod executor;
mod formulas;
mod indices;
mod primitives;
mod recorder;
mod results;
mod slots;
mod views;

use crate::program::{Loop, Type};
use einsmith_runtime::typed::label::Labels;
use executor::Cuda;

/// Every array's type was checked when it was made, and a statement gives no other.
fn element<X: 'static>() -> Type {
    Type::of::<X>().expect("a statement on a GPU has only floats and integers of up to 64 bits")
}

fn loops<L: Labels>(labels: L) -> impl Iterator<Item = Loop> {
    let dims = labels.dims();
    (0..L::IDS.len()).map(move |place| Loop { label: L::IDS[place], extent: dims.as_ref()[place].extent })
}
