//! A statement's steps as data, with no address and no scalar's value. Equal programs share what is prepared for them.

mod access;
mod element;
mod positions;

pub(crate) use access::{Access, Gather, Home, Strides};
pub(crate) use element::{Type, Value};
pub(crate) use positions::Positions;

use smallvec::SmallVec;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub steps: Vec<Step>,
    /// The bytes of each.
    pub temporaries: Vec<usize>,
    /// Steps that the expansion would run block by block, and the label of those blocks.
    pub batches: Vec<(Range<usize>, usize)>,
    /// The most bytes that temporaries may take.
    pub limit: Option<usize>,
}

/// No loop has the extent 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Loop {
    pub label: usize,
    pub extent: usize,
}

impl Loop {
    /// Moves on to the next point of `loops`, the last fastest.
    pub fn advance(loops: &[Self], at: &mut [usize]) {
        for (value, own) in at.iter_mut().zip(loops).rev() {
            *value = (*value + 1) % own.extent;
            if *value > 0 {
                break;
            }
        }
    }
}

pub(crate) type Loops = SmallVec<[Loop; 6]>;

/// The points of some loops, saturated.
pub(crate) fn points(loops: &[Loop]) -> usize {
    loops.iter().fold(1, |points, own| points.saturating_mul(own.extent))
}

/// What a step computes at each point.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    /// Its first input.
    Copy,
    /// That of its two inputs.
    Product,
    /// As in the seam's `Text`.
    Text(Cow<'static, str>),
}

/// What it does with the values along its other loops.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reduction {
    Sum,
    Prod,
    Extreme {
        is_max: bool,
    },
    Position {
        is_max: bool,
    },
    /// Writes each in turn, so that the next gets it as `old`.
    Replace,
}

/// One loop nest. Each access stays inside its array at every point.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    /// Loops along which it writes distinct elements.
    pub kept: Loops,
    /// Loops along which a scatter may come back to an element.
    pub scattered: Loops,
    /// The other loops.
    pub reduced: Loops,
    pub output: Access,
    pub inputs: SmallVec<[Access; 2]>,
    pub body: Body,
    pub reduction: Reduction,
    /// The type that values are reduced in.
    pub element: Type,
    /// A value that multiplies what is reduced.
    pub scale: Option<Access>,
    pub accumulates: bool,
}

impl Step {
    /// Writes `input` to `output` along `loops`.
    pub fn copy(loops: &[Loop], input: Access, output: Access) -> Self {
        let (kept, element, inputs) = (loops.into(), input.element, smallvec::smallvec![input]);
        let (scattered, reduced, reduction) = (Loops::new(), Loops::new(), Reduction::Sum);
        Self {
            kept,
            scattered,
            reduced,
            output,
            inputs,
            body: Body::Copy,
            reduction,
            element,
            scale: None,
            accumulates: false,
        }
    }

    pub fn loops(&self) -> impl Iterator<Item = Loop> {
        self.kept.iter().chain(&self.scattered).chain(&self.reduced).copied()
    }

    /// Visits its arrays, and those that hold their positions.
    pub fn each_access<'s>(&'s self, visit: &mut dyn FnMut(&'s Access)) {
        self.inputs.iter().chain([&self.output]).for_each(|access| access.each(visit));
    }

    /// Likewise.
    pub fn each_access_mut(&mut self, visit: &mut dyn FnMut(&mut Access)) {
        self.inputs.iter_mut().chain([&mut self.output]).for_each(|access| access.each_mut(visit));
    }

    /// The elements of `access` that the loops reach, repeats included.
    pub fn reach(&self, access: &Access) -> usize {
        self.loops().filter(|own| access.moves_with(own.label)).fold(1, |count, own| count.saturating_mul(own.extent))
    }

    /// The input that most of the reading goes to.
    pub fn largest_input(&self) -> Option<&Access> {
        self.inputs.iter().filter(|input| input.is_array()).rev().max_by_key(|input| self.reach(input))
    }
}
