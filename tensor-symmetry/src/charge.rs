//! The quantities that tensors conserve.

use std::fmt::{self, Debug};
use std::hash::Hash;

/// An element of an abelian group. A tuple of charges is a charge too.
pub trait Charge: Clone + Eq + Hash + Debug + Send + Sync + 'static {
    /// The identity.
    const ZERO: Self;

    /// The sum, or `None` if it overflows.
    fn checked_add(&self, other: &Self) -> Option<Self>;

    /// The inverse, or `None` if it overflows.
    fn checked_neg(&self) -> Option<Self>;

    /// Whether it is that of a fermion. A sum must be odd if exactly one of its terms is.
    fn is_odd(&self) -> bool {
        false
    }
}

/// A whole number, such as a number of particles or twice a spin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct U1(pub i32);

impl Charge for U1 {
    const ZERO: Self = Self(0);

    fn checked_add(&self, other: &Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    fn checked_neg(&self) -> Option<Self> {
        self.0.checked_neg().map(Self)
    }
}

/// A whole number modulo `N`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Zn<const N: usize>(usize);

impl<const N: usize> Zn<N> {
    /// The remainder of an integer of any type, from 0 up.
    ///
    /// # Panics
    ///
    /// If it is a `u128` above `i128::MAX`.
    pub fn new(integer: impl TryInto<i128>) -> Self {
        const { assert!(N > 0, "`Zn<0>` has no elements") };
        let integer = integer.try_into().ok().expect("a charge must fit `i128`");
        Self(integer.rem_euclid(N as i128) as usize)
    }

    /// The remainder, which is below `N`.
    pub const fn get(self) -> usize {
        self.0
    }
}

impl<const N: usize> Debug for Zn<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Z{N}({})", self.0)
    }
}

impl<const N: usize> Charge for Zn<N> {
    const ZERO: Self = Self(0);

    fn checked_add(&self, other: &Self) -> Option<Self> {
        Some(Self::new(self.0 as i128 + other.0 as i128))
    }

    fn checked_neg(&self) -> Option<Self> {
        Some(Self::new(-(self.0 as i128)))
    }
}

/// Whether a number of fermions is even or odd. Odd legs anticommute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Parity {
    /// A boson.
    #[default]
    Even,
    /// A fermion.
    Odd,
}

impl Charge for Parity {
    const ZERO: Self = Self::Even;

    fn checked_add(&self, other: &Self) -> Option<Self> {
        Some(if self == other { Self::Even } else { Self::Odd })
    }

    fn checked_neg(&self) -> Option<Self> {
        Some(*self)
    }

    fn is_odd(&self) -> bool {
        *self == Self::Odd
    }
}

macro_rules! tuples {
    ($(($($name:ident $place:tt),*))*) => {$(
        impl<$($name: Charge),*> Charge for ($($name,)*) {
            const ZERO: Self = ($($name::ZERO,)*);

            fn checked_add(&self, other: &Self) -> Option<Self> {
                Some(($(self.$place.checked_add(&other.$place)?,)*))
            }

            fn checked_neg(&self) -> Option<Self> {
                Some(($(self.$place.checked_neg()?,)*))
            }

            fn is_odd(&self) -> bool {
                $(self.$place.is_odd())^*
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
