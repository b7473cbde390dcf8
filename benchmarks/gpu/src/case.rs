//! One contraction, and its operands, which Python makes by the same rule.

use anyhow::{Context, Result, ensure};
use einsmith::Float;
use einsmith::cuda::{Device, DeviceArray};
use ndarray::{Array, IxDyn};
use num_complex::Complex64;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The most multiplications of a case under `--quick`.
const QUICK_WORK: usize = 1 << 18;

pub trait Number: Float<Part = f64> {
    const IS_COMPLEX: bool;

    fn new(re: f64, im: f64) -> Self;
}

impl Number for f64 {
    const IS_COMPLEX: bool = false;

    fn new(re: f64, _: f64) -> Self {
        re
    }
}

impl Number for Complex64 {
    const IS_COMPLEX: bool = true;

    fn new(re: f64, im: f64) -> Self {
        Self { re, im }
    }
}

#[derive(Deserialize, Serialize)]
pub struct Case {
    pub name: String,
    pub expr: String,
    sizes: BTreeMap<char, usize>,
}

/// Those of a file in the format of `suites/cases`.
pub fn parse(file: &str) -> Result<Vec<Case>> {
    #[derive(Deserialize)]
    struct File {
        cases: Vec<Case>,
    }
    let mut cases = serde_json::from_str::<File>(file)?.cases;
    for Case { name, expr, sizes } in &mut cases {
        expr.retain(|own| own != ' ');
        let (inputs, _) = expr.split_once("->").with_context(|| format!("{name} lacks `->`"))?;
        ensure!(inputs.chars().all(|own| own == ',' || sizes.contains_key(&own)), "a label of {name} has no size");
    }
    Ok(cases)
}

impl Case {
    pub fn new(name: String, expr: &str, size: impl Fn(char) -> usize) -> Self {
        let sizes = expr.chars().filter(char::is_ascii_alphabetic).map(|label| (label, size(label))).collect();
        Self { name, expr: expr.to_owned(), sizes }
    }

    pub fn size(&self, label: char) -> usize {
        self.sizes[&label]
    }

    pub fn scale_down(&mut self) {
        while self.sizes.values().fold(1, |work: usize, &size| work.saturating_mul(size)) > QUICK_WORK {
            self.sizes.values_mut().max().into_iter().for_each(|size| *size = size.div_ceil(2));
        }
    }

    pub fn shapes(&self) -> Vec<Vec<usize>> {
        let inputs = self.expr.split(['-', ',']).take_while(|labels| !labels.starts_with('>'));
        inputs.map(|labels| labels.chars().map(|label| self.size(label)).collect()).collect()
    }

    pub fn operands<T: Number>(&self, gpu: &Device) -> Result<Vec<DeviceArray<T, IxDyn>>> {
        let part = |place: usize, factor: usize| (place * factor % 10_007) as f64 / 10_007.0 - 0.5;
        let operand = |(number, shape): (usize, Vec<usize>)| {
            let element = |place| T::new(part(place, 7919 + 2 * number), part(place, 4099 + 2 * number));
            let elements = Array::from_iter((0..shape.iter().product()).map(element));
            Ok(gpu.upload(&elements.into_shape_with_order(shape)?)?)
        };
        self.shapes().into_iter().enumerate().map(operand).collect()
    }
}
