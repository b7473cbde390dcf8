//! Checks gradients against central differences.

use crate::draw::{Draw, Element, Mixed, draws};
use crate::reference::{Model, ToModel, evaluate};
use einsmith::FromFloat;
use einsmith::symmetry::{BlockTensor, LegVector};
use fastrand::Rng;
use num_complex::Complex64;

pub trait Variable: ToModel + Sized {
    /// It is `step` further in a direction that depends only on its legs. A step of zero adds no block.
    fn moved(&self, step: f64) -> Self;
}

fn offset<T: Element>(rng: &mut Rng, step: f64) -> T {
    T::from_real(T::Real::from_float(step)) * T::draw(rng)
}

impl<T: Element, const R: usize> Variable for BlockTensor<T, Mixed, R> {
    fn moved(&self, step: f64) -> Self {
        if step == 0.0 {
            return self.clone();
        }
        let (dense, rng) = (self.to_dense(), &mut Rng::with_seed(1));
        Self::from_fn(self.legs().clone(), self.total(), |index| dense[&index[..]] + offset(rng, step))
    }
}

impl<T: Element> Variable for LegVector<T, Mixed> {
    fn moved(&self, step: f64) -> Self {
        let rng = &mut Rng::with_seed(2);
        Self::from_fn(&self.leg(), |at| self[at] + offset(rng, step))
    }
}

impl Variable for f64 {
    fn moved(&self, step: f64) -> Self {
        self + step
    }
}

impl Variable for Complex64 {
    fn moved(&self, step: f64) -> Self {
        self + Self::new(0.6, -0.8) * step
    }
}

/// The variables, the loss and the gradients, after a step of the variable with some number.
type Run<'a> = &'a dyn Fn(&mut Draw, usize, f64) -> (Vec<Model>, Model, Vec<Model>);

/// The loss of a statement with one of these is checked elsewhere.
const BEYOND_THE_REFERENCE: [&str; 9] = ["svd", "qr(", "eigh", "expm", "det", "max", "min", "ln(", ".sqrt"];

#[track_caller]
pub fn compare(statements: &str, names: &[&str], run: Run<'_>) {
    const STEP: f64 = 1e-6;
    let mut sloped = 0;
    for draw in draws(12) {
        let at = |variable, step| run(&mut draw.clone(), variable, step);
        let (variables, loss, gradients) = at(0, 0.0);
        if !BEYOND_THE_REFERENCE.iter().any(|word| statements.contains(word)) {
            let operands = Vec::from_iter(names.iter().copied().zip(variables.iter().cloned()));
            loss.assert_is(&evaluate(statements, &operands), statements);
        }
        for (place, (variable, gradient)) in variables.iter().zip(gradients).enumerate() {
            let [(ahead, higher, _), (_, lower, _)] = [STEP, -STEP].map(|step| at(place, step));
            let expected = (higher.at(&[]) - lower.at(&[])).re / (2.0 * STEP);
            let got = (gradient.inner(&ahead[place]) - gradient.inner(variable)).re / STEP;
            let is_near = (got - expected).abs() <= 1e-5 * (1.0 + expected.abs() + loss.norm());
            assert!(
                is_near,
                "the slope by variable {place} is {got}, not {expected}: {statements}, draw {}",
                draw.seed
            );
            sloped += usize::from(expected.abs() > 1e-3);
        }
    }
    assert!(sloped >= 3, "{statements} is nearly always flat");
}

/// Checks the gradient by each operand, from `grad!` or from a `tape`.
macro_rules! check_slopes {
    ($way:ident; $($name:ident: $kind:ident $legs:tt),* => $($statements:tt)*) => {
        $crate::slopes::compare(stringify!($($statements)*), &[$(stringify!($name)),*], &|draw, moved, step| {
            use $crate::{reference::ToModel, slopes::Variable};
            $crate::draw::operands!(draw; $($name: $kind $legs),*);
            let mut steps = (0..).map(|place| if place == moved { step } else { 0.0 });
            $(let $name = $name.moved(steps.next().unwrap());)*
            let variables = vec![$($name.model()),*];
            let (loss, gradients) = check_slopes!(@$way $($name)*; $($statements)*);
            (variables, loss, gradients)
        })
    };
    (@grad $($name:ident)*; $($statements:tt)*) => {{
        let (loss, $($name),*) = einsmith::grad! { $($statements)*; $($name),* };
        (loss.model(), vec![$($name.model()),*])
    }};
    (@tape $($name:ident)*; $($statements:tt)*) => {{
        let tape = einsmith::Tape::new();
        $(let $name = tape.variable($name);)*
        let loss = einsmith::tensor! { #![tape(&tape)] $($statements)* };
        let gradients = tape.gradients(&loss);
        (loss.value().model(), vec![$(gradients.of(&$name).model()),*])
    }};
}
pub(crate) use check_slopes;
