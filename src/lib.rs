//! Tensor contractions in index notation.
#![no_std]
