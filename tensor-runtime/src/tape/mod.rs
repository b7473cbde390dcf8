//! Gradients through whole programs: each statement leaves a closure of its backward steps on a tape.

mod gradients;
pub mod operand;
pub mod refusal;
mod rules;
pub mod value;
mod var;
mod vars;

pub use gradients::Gradients;
pub use value::Value;
pub use var::{Link, Var};
pub use vars::Vars;

use crate::scalar::Scalar;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::fmt;
use gradients::Adjoints;
use var::Place;

/// Takes the adjoints of one statement's results, and adds to those of its operands.
type Record = Rc<dyn Fn(&mut Adjoints)>;

/// Records the statements under `#![tape(&tape)]`, to differentiate through them.
///
/// It keeps what their backward steps need until it is dropped, so use a new one for each evaluation of a loss.
#[derive(Default)]
pub struct Tape {
    /// Each `Var` holds it too, so that no later tape gets its address.
    identity: Rc<()>,
    /// The number of `Var`s so far.
    count: Cell<usize>,
    records: RefCell<Vec<Record>>,
}

impl Tape {
    /// An empty tape.
    pub fn new() -> Self {
        Self::default()
    }

    /// An array or a number to differentiate with respect to.
    pub fn variable<A: Value>(&self, value: A) -> Var<A> {
        self.result(value, true)
    }

    /// A constant with the type of a statement's result, such as the start of a loop.
    ///
    /// A plain array is a constant too, but each statement whose backward steps read one keeps a copy of it.
    pub fn constant<A: Value>(&self, value: A) -> Var<A> {
        self.result(value, false)
    }

    /// The gradients of the real part of `loss`. The tape stays as it is, so it can give those of another.
    ///
    /// # Panics
    ///
    /// If `loss` belongs to another tape.
    #[track_caller]
    pub fn gradients<T: Scalar>(&self, loss: &Var<T>) -> Gradients {
        self.gradients_from(loss, &T::one())
    }

    /// The gradients of the real part of the sum of `conj(seed) * result` over all elements.
    ///
    /// # Panics
    ///
    /// If `result` belongs to another tape, or `seed` has other extents.
    #[track_caller]
    pub fn gradients_from<A: Value>(&self, result: &Var<A>, seed: &A) -> Gradients {
        result.check_on(self);
        let mut adjoints = Adjoints::new(self.count.get());
        adjoints.add(&result.own_link(), seed, "the seed must have the extents of the result");
        self.run_backward(&mut adjoints);
        Gradients { tape: self.identity.clone(), adjoints }
    }

    fn run_backward(&self, adjoints: &mut Adjoints) {
        let count = self.records.borrow().len();
        for place in (0..count).rev() {
            // A user's rule may use the tape, so no borrow lasts through one.
            let record = self.records.borrow()[place].clone();
            record(adjoints);
        }
    }

    fn place(&self, varies: bool) -> Rc<Place> {
        Rc::new(Place { tape: self.identity.clone(), number: self.count.replace(self.count.get() + 1), varies })
    }

    #[doc(hidden)]
    pub fn as_einsmith_tape(&self) -> &Self {
        self
    }

    #[doc(hidden)]
    pub fn result<A: Value>(&self, value: A, varies: bool) -> Var<A> {
        Var { value: Rc::new(value), place: self.place(varies) }
    }

    #[doc(hidden)]
    pub fn record(&self, backward: impl Fn(&mut Adjoints) + 'static) {
        self.records.borrow_mut().push(Rc::new(backward));
    }
}

impl fmt::Debug for Tape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tape").field("statements", &self.records.borrow().len()).finish()
    }
}
