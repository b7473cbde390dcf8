//! The types of element that kernels have, and values of them.

use einsmith_runtime::num_complex::{Complex32, Complex64};
use std::any::{Any, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    F32,
    F64,
    C32,
    C64,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    Bool,
}

/// Each part of a float as the bits of an `f64`, or else an integer.
#[derive(Clone, Copy)]
pub(crate) struct Value(pub Type, pub [u64; 2]);

macro_rules! types {
    ($($rust:ty => $variant:ident, |$value:ident| $bits:expr;)*) => {
        impl Type {
            #[inline]
            pub fn of<X: 'static>() -> Option<Self> {
                [$((TypeId::of::<$rust>(), Self::$variant)),*].into_iter().find(|own| own.0 == TypeId::of::<X>()).map(|own| own.1)
            }
        }

        impl Value {
            #[inline]
            pub fn of<X: 'static>(value: X) -> Option<Self> {
                $(if let Some(&$value) = (&value as &dyn Any).downcast_ref::<$rust>() {
                    return Some(Self(Type::$variant, $bits));
                })*
                None
            }
        }
    };
}

types! {
    f64 => F64, |value| [value.to_bits(), 0];
    Complex64 => C64, |value| [value.re, value.im].map(f64::to_bits);
    f32 => F32, |value| [f64::from(value).to_bits(), 0];
    Complex32 => C32, |value| [value.re, value.im].map(|part| f64::from(part).to_bits());
    usize => U64, |value| [value as u64, 0];
    u64 => U64, |value| [value, 0];
    u32 => U32, |value| [value.into(), 0];
    u16 => U16, |value| [value.into(), 0];
    u8 => U8, |value| [value.into(), 0];
    isize => I64, |value| [value as u64, 0];
    i64 => I64, |value| [value as u64, 0];
    i32 => I32, |value| [value as u64, 0];
    i16 => I16, |value| [value as u64, 0];
    i8 => I8, |value| [value as u64, 0];
    bool => Bool, |value| [value.into(), 0];
}

impl Type {
    /// The bytes in one element.
    pub fn size(self) -> usize {
        [4, 8, 8, 16, 1, 2, 4, 8, 1, 2, 4, 8, 1][self as usize]
    }

    /// Its name in a kernel.
    pub fn name(self) -> &'static str {
        ["f32", "f64", "c32", "c64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "bool"][self as usize]
    }

    pub fn is_float(self) -> bool {
        self as usize <= Self::C64 as usize
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }

    /// The type in which a long sum keeps its total.
    pub fn widened(self) -> Self {
        match self {
            Self::F32 => Self::F64,
            Self::C32 => Self::C64,
            other => other,
        }
    }

    /// The integer in these bytes.
    pub fn integer(self, bytes: &[u8]) -> i128 {
        let is_negative =
            matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64) && bytes[bytes.len() - 1] >= 0x80;
        bytes.iter().rfold(-i128::from(is_negative), |high, &byte| high << 8 | i128::from(byte))
    }
}
