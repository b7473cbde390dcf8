//! What a statement must give, found from its text by plain loops that know nothing of blocks.

mod model;
mod rules;
mod spelling;

pub use model::{Model, ToModel};
pub use rules::{Factor, contract};
pub use spelling::evaluate;
