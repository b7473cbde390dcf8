//! The procedural macros behind `einsmith`.
