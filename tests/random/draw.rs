//! Draws extents and values for a statement, hands them over in its types, and checks its result.

use crate::arrays::{Container, Element};
use crate::loops::{Inputs, work};
use crate::statement::{self, Extent, Statement};
use fastrand::Rng;
use num_complex::Complex64;

/// The most products that the loop nest forms for one draw, unless fixed extents force more.
const WORK: f64 = 12_000.0;

/// The most elements of one array; a diagonal or a position holds more than the loops visit.
const ELEMENTS: f64 = 6_000.0;

fn extents(statement: &Statement, rng: &mut Rng) -> Vec<usize> {
    let of_labels = |extents: &[usize]| statement.labels.iter().map(|label| extents[label.extent]).collect::<Vec<_>>();
    let fits = |extents: &[usize]| {
        let extents = of_labels(extents);
        let len =
            |array: &statement::Array| array.axes.iter().map(|axis| extents[axis.label()] as f64).product::<f64>();
        len(&statement.arrays[0]) * work(&statement.right, &extents) <= WORK
            && statement.arrays.iter().all(|array| len(array) <= ELEMENTS)
    };
    let least = |extent: &Extent| match *extent {
        Extent::Fixed(extent) => extent,
        Extent::AtLeast(least) => least.max(1),
    };
    let mut extents: Vec<_> = statement.extents.iter().map(least).collect();
    let mut free: Vec<_> = (0..extents.len()).collect();
    free.retain(|&place| matches!(statement.extents[place], Extent::AtLeast(_)));
    rng.shuffle(&mut free);
    // First a little for every label, then much for those that still find room.
    for most in [3, 9, 40] {
        for &place in &free {
            let mut grown = extents.clone();
            grown[place] = rng.usize(1..=most).max(extents[place]);
            if fits(&grown) && !extents.contains(&grown[place]) || fits(&grown) && most == 3 {
                extents = grown;
            }
        }
    }
    if let Some(&place) = free.first().filter(|_| rng.u8(..3) == 0)
        && let Extent::AtLeast(least) = statement.extents[place]
    {
        extents[place] = rng.usize(0..=1).max(least);
    }
    of_labels(&extents)
}

/// A value that the type named holds exactly, and that is not zero.
fn value(element: &str, rng: &mut Rng) -> Complex64 {
    let mut part = |most: i32| f64::from(rng.i32(1..=most) * if rng.bool() { 1 } else { -1 });
    match element {
        "i64" => part(5).into(),
        "Complex32" | "Complex64" => Complex64::new(part(1000), part(1000)) / 512.0,
        _ => (part(1000) / 512.0).into(),
    }
}

impl<'a> Inputs<'a> {
    pub fn draw(statement: &'a Statement, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let (x, y) = (value(statement.element.full, rng), value(statement.element.real, rng));
        let mut inputs = Self { statement, extents: extents(statement, rng), arrays: Vec::new(), x, y, seed };
        for (place, array) in statement.arrays.iter().enumerate() {
            let shape = inputs.shape(place);
            let period = shape.iter().skip(usize::from(array.container == statement::Container::Repeated)).product();
            let values: Vec<_> = (0..period).map(|_| value(array.element, rng)).collect();
            inputs.arrays.push(values.iter().copied().cycle().take(shape.iter().product()).collect());
        }
        inputs
    }

    pub fn array<A: Container>(&self, place: usize) -> A {
        A::new(&self.shape(place), &self.arrays[place], &mut Rng::with_seed(self.seed * 64 + place as u64))
    }

    pub fn x<T: Element>(&self) -> T {
        T::narrow(self.x)
    }

    pub fn y<T: Element>(&self) -> T {
        T::narrow(self.y)
    }

    pub fn check<A: Container>(&self, result: A) {
        self.compare(&result.into_values(&self.shape(0)));
    }

    fn compare(&self, result: &[Complex64]) {
        let precision = match self.statement.element.real {
            "i64" => 0.0,
            "f32" => 2e-6,
            _ => 1e-13,
        };
        let expected = self.expected();
        assert_eq!(result.len(), expected.len());
        for (place, (got, expected)) in result.iter().zip(expected).enumerate() {
            assert!(
                (got - expected.value).norm() <= precision * expected.magnitude,
                "{}\nelement {place} is {got}, not {}, in draw {} with the shapes {:?}",
                self.statement,
                expected.value,
                self.seed,
                (0..self.arrays.len()).map(|array| self.shape(array)).collect::<Vec<_>>(),
            );
        }
    }
}
