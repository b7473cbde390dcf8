//! Contractions and permutations given by NumPy subscripts, and the cap on their size.

use crate::data::{self, Data, Element};
use crate::python::{Job, NUMPY, OPT_EINSUM, TBLIS};
use crate::{Bench, Race, Role, Row, Table, Unit, stream_times};
use anyhow::Result;
use ndarray::ArrayD;
use peers::cpueinsum::CpuEinsum;
use std::collections::BTreeMap;

/// One statement on row-major arrays.
pub struct Case<T> {
    pub name: &'static str,
    pub subscripts: &'static str,
    pub extents: &'static [(char, usize)],
    /// Runs the statement on a destination and its operands.
    pub statement: fn(&mut ArrayD<T>, &[ArrayD<T>]),
}

/// The most that one case may hold. A larger one has its extents scaled down.
#[derive(Clone, Copy)]
struct Cap {
    multiplications: f64,
    elements: f64,
}

/// A case at the size that it runs at.
struct Scaled<'a, T> {
    case: &'a Case<T>,
    extents: BTreeMap<char, usize>,
}

impl<'a, T: Element> Scaled<'a, T> {
    fn new(case: &'a Case<T>, cap: Cap) -> Self {
        let mut scaled = Self { case, extents: case.extents.iter().copied().collect() };
        let labels: String = scaled.extents.keys().collect();
        for term in scaled.terms() {
            scaled.shrink(term, cap.elements);
        }
        scaled.shrink(&labels, cap.multiplications);
        scaled
    }

    /// Takes an eighth off the largest extent until the product fits. Multiples of 8 stay multiples of 8.
    fn shrink(&mut self, labels: &str, most: f64) {
        while labels.chars().map(|label| self.extents[&label] as f64).product::<f64>() > most {
            let among = self.extents.iter_mut().filter(|(label, _)| labels.contains(**label));
            let Some(largest) = among.map(|(_, extent)| extent).max() else { return };
            let step = if *largest > 8 && *largest % 8 == 0 { 8 } else { 1 };
            *largest -= (*largest / 8).next_multiple_of(step).max(step);
        }
    }

    /// The labels of each operand, then those of the destination.
    fn terms(&self) -> Vec<&'static str> {
        self.case.subscripts.split("->").flat_map(|side| side.split(',')).collect()
    }

    fn multiplications(&self) -> f64 {
        self.extents.values().map(|&extent| extent as f64).product()
    }

    fn name(&self) -> String {
        let full: f64 = self.case.extents.iter().map(|&(_, extent)| extent as f64).product();
        match full / self.multiplications() {
            1.0 => self.case.name.to_owned(),
            factor => format!("{} (÷{factor:.1})", self.case.name),
        }
    }

    /// The destination, and the operands.
    fn arrays(&self) -> (ArrayD<T>, Vec<ArrayD<T>>) {
        let shape = |term: &&str| term.chars().map(|label| self.extents[&label]).collect::<Vec<_>>();
        let mut shapes: Vec<_> = self.terms().iter().map(shape).collect();
        let mut data = Data::unaligned();
        let destination = data.zeros(shapes.pop().unwrap_or_default());
        (destination, shapes.into_iter().map(|shape| data.random(shape)).collect())
    }
}

/// Enters `cpueinsum`, which contracts `operands` from left to right.
pub fn enter_cpueinsum<'a, T: Element + CpuEinsum, D: ndarray::Dimension>(
    race: &mut Race<'a, ndarray::Array<T, D>>,
    subscripts: &str,
    operands: &[ndarray::ArrayViewD<'a, T>],
    destination: &ndarray::Array<T, D>,
) -> Result<()> {
    if race.needs_peers() {
        let mut call = T::prepare(subscripts, operands, destination.view().into_dyn())?;
        race.peer("cpueinsum", move |destination| call(destination.view_mut().into_dyn()));
    }
    Ok(())
}

/// Races pairwise contractions against NumPy and TBLIS, among others.
pub fn contractions(bench: &Bench, title: &str, cases: &[Case<f64>]) -> Result<Table> {
    let cap = bench.scale(Cap { multiplications: 3e9, elements: 4e7 }, Cap { multiplications: 2e8, elements: 4e6 });
    let mut table = Table::new(title, "Speed over NumPy or TBLIS", Unit::Ratio);
    for scaled in cases.iter().map(|case| Scaled::new(case, cap)).filter(|scaled| bench.wants(&scaled.name())) {
        let Case { subscripts, statement, .. } = *scaled.case;
        let (mut destination, operands) = scaled.arrays();
        let job = Job::new(bench, subscripts, &operands);
        let mut race = Race::new(bench, &scaled.name());
        race.ours(|destination| statement(destination, &operands)).python(&job, &[NUMPY, OPT_EINSUM, TBLIS])?;
        enter_cpueinsum(&mut race, subscripts, &operands.iter().map(|x| x.view()).collect::<Vec<_>>(), &destination)?;
        let times = race.run(&mut destination, 0.4)?;

        let inputs: Vec<_> = operands.iter().map(data::bytes).collect();
        let [read, fill] = stream_times(&inputs, data::bytes_mut(&mut destination));
        let limit = bench.fma_limit(f64::FLOPS * scaled.multiplications()).max(read).max(fill);
        // `opt_einsum` is NumPy underneath, by way of `tensordot`, which is sometimes its fastest route.
        let row = Row::timed(&times, times.speed_over(&[NUMPY, OPT_EINSUM, TBLIS]));
        table.push(row.limit(times.share_of_limit(limit)));
    }
    table.push_mean_of_rows();
    Ok(table)
}

/// Races permutations against a plain copy, among others.
pub fn permutations(bench: &Bench, title: &str, cases: &[Case<f32>]) -> Result<Table> {
    const COPY: &str = "plain copy";
    let elements = bench.scale(6e7, 1.2e7);
    let cap = Cap { multiplications: elements, elements };
    let mut table = Table::new(title, "Share of a copy's bandwidth", Unit::Share);
    for scaled in cases.iter().map(|case| Scaled::new(case, cap)).filter(|scaled| bench.wants(&scaled.name())) {
        let Case { subscripts, statement, .. } = *scaled.case;
        let (mut destination, operands) = scaled.arrays();
        let job = Job::new(bench, subscripts, &operands);
        let mut race = Race::new(bench, &scaled.name());
        race.ours(|destination| statement(destination, &operands))
            .enter(COPY, Role::Yardstick, |destination| {
                data::bytes_mut(destination).copy_from_slice(data::bytes(&operands[0]));
            })
            .python(&job, &[NUMPY, TBLIS])?;
        enter_cpueinsum(&mut race, subscripts, &[operands[0].view()], &destination)?;
        let times = race.run(&mut destination, 0.3)?;
        table.push(Row::timed(&times, times.speed_over(&[COPY])));
    }
    table.push_mean_of_rows();
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cases_above_the_cap_shrink() {
        let extents = &[('i', 72), ('j', 1001), ('k', 3)];
        let case = Case::<f64> { name: "case", subscripts: "ij,jk->ik", extents, statement: |_, _| {} };
        assert_eq!(Scaled::new(&case, Cap { multiplications: 1e6, elements: 1e5 }).name(), "case");

        let scaled = Scaled::new(&case, Cap { multiplications: 5e3, elements: 1e4 });
        assert!((3e3..=5e3).contains(&scaled.multiplications()));
        assert_eq!((scaled.extents[&'i'] % 8, scaled.extents[&'k']), (0, 3));
        assert!(scaled.name().starts_with("case (÷"));
    }
}
