//! The adjoints of one backward pass.

use super::var::{Link, Linked};
use super::{Value, Var};
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;
use core::cell::OnceCell;
use core::fmt;

const ONE_TYPE: &str = "an adjoint has the type of its value";

/// The adjoint of each `Var` by its number, once a step has added to it.
pub struct Adjoints {
    cells: Vec<OnceCell<Rc<dyn Any>>>,
    /// For `Var`s that are made after the pass, and asked about.
    later: OnceCell<Box<Self>>,
}

impl Adjoints {
    pub(super) fn new(count: usize) -> Self {
        Self { cells: (0..count).map(|_| OnceCell::new()).collect(), later: OnceCell::new() }
    }

    fn cell(&self, number: usize) -> &OnceCell<Rc<dyn Any>> {
        let count = self.cells.len();
        let later = || self.later.get_or_init(|| Box::new(Self::new(2 * count + 1))).cell(number - count);
        self.cells.get(number).unwrap_or_else(later)
    }

    /// The adjoint to add to, which starts as zeros. Panics for a constant.
    pub fn of<A: Value>(&mut self, link: &Link<A>) -> &mut A {
        let Linked { number, outline, .. } = link.0.as_ref().expect("a constant has no adjoint");
        self.cells[*number].get_or_init(|| Rc::new(A::zeros_of(outline)));
        let adjoint = self.cells[*number].get_mut().and_then(Rc::get_mut).expect("it is not yet complete");
        adjoint.downcast_mut().expect(ONE_TYPE)
    }

    /// A complete adjoint, unless it is zero. It is kept only if some handle could still ask for it.
    pub fn take<A: Value>(&mut self, link: &Link<A>) -> Option<Rc<A>> {
        let Linked { number, place, .. } = link.0.as_ref()?;
        let cell = &mut self.cells[*number];
        let adjoint = if place.strong_count() > 0 { cell.get().cloned() } else { cell.take() };
        adjoint.map(|adjoint| adjoint.downcast().expect(ONE_TYPE))
    }

    /// Adds `part`, unless `link` is a constant's. Panics with `message` if its extents differ.
    #[track_caller]
    pub(super) fn add<A: Value>(&mut self, link: &Link<A>, part: &A, message: &str) {
        assert!(!link.varies() || A::add_if_alike(self.of(link), part), "{message}");
    }
}

/// The gradients of one loss, from [`Tape::gradients`](super::Tape::gradients).
pub struct Gradients {
    pub(super) tape: Rc<()>,
    pub(super) adjoints: Adjoints,
}

impl Gradients {
    /// The gradient with respect to `var`, an `A`. The `var` may also be a statement's result.
    ///
    /// It is that of the loss's real part, and for a complex `var` it is d/dRe + i d/dIm. It is zero if the loss does
    /// not depend on `var`, and for a constant.
    ///
    /// # Panics
    ///
    /// If `var` belongs to another tape.
    #[track_caller]
    pub fn of<A: Value>(&self, var: &Var<A>) -> &A::Itself {
        assert!(var.is_on(&self.tape), "this `Var` belongs to another tape");
        let zeros = || Rc::new(A::zeros_of(&A::outline(&var.value))) as Rc<dyn Any>;
        self.adjoints.cell(var.place.number).get_or_init(zeros).downcast_ref().expect(ONE_TYPE)
    }
}

impl fmt::Debug for Gradients {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Gradients").finish_non_exhaustive()
    }
}
