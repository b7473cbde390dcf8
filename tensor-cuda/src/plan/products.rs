//! Gives a product to cuBLAS, and picks the layout of its result so that the next product need not copy that.

use super::loops::slowest_first;
use super::matrices::{BATCH, Choice, Gemm, Matrix, SIDES, choices};
use super::{Planner, Work, row_major, temporary};
use crate::program::{Access, Body, Home, Loops, Step, points};

impl Planner {
    /// Adds the work of a product, and names its route, if cuBLAS suits it.
    pub(super) fn by_cublas(&mut self, place: usize) -> Option<&'static str> {
        let (choice, layout) = self.choose(place)?;
        let is_free = |access: &Access| layout.is_some() && access.home == self.steps[place].output.home;
        let copies = choice.cost(&self.steps[place], &is_free) > 0;
        if copies && !self.may_add {
            return None;
        }
        if let Some((made, layout)) = layout {
            self.lay_out(made, &layout);
        }
        let step = self.steps[place].clone();
        let [a, b] = [0, 1].map(|array| self.operand(&step, &choice, array));
        let extents = choice.groups.each_ref().map(|group| points(group));
        let scale = step
            .scale
            .as_ref()
            .map(|scale| if let Home::Value(place) = scale.home { place } else { unreachable!("a value") });
        if let Some(c) = choice.matrix(&step, 2, &step.output) {
            self.works
                .push(Work::Gemm(Gemm { matrices: [a, b, c], extents, scale, accumulates: step.accumulates }.into()));
        } else {
            let result = self.add(&choice.layouts().next().expect("there is one"), step.element);
            let c = choice.matrix(&step, 2, &result).expect("it is laid out to suit");
            self.works.push(Work::Gemm(Gemm { matrices: [a, b, c], extents, scale: None, accumulates: false }.into()));
            self.by_kernel(Step {
                scale: step.scale,
                accumulates: step.accumulates,
                ..Step::copy(&step.kept, result, step.output)
            });
        }
        Some(if copies { "cuBLAS, with copies" } else { "cuBLAS" })
    }

    /// An operand as it lies, or else a copy that is fastest along the same side.
    fn operand(&mut self, step: &Step, choice: &Choice, array: usize) -> Matrix {
        let access = choice.array(step, array);
        choice.matrix(step, array, access).unwrap_or_else(|| {
            let mut sides = SIDES[array].map(|side| &choice.groups[side]);
            let nearest =
                |side: &&Loops| side.iter().map(|own| access.distance(own.label)).filter(|&own| own > 0).min();
            sides.sort_by_key(|side| std::cmp::Reverse(nearest(side).unwrap_or(usize::MAX)));
            let batch =
                Some(&choice.groups[BATCH]).filter(|batch| batch.iter().any(|own| access.moves_with(own.label)));
            let loops = Loops::from_iter(batch.into_iter().chain(sides).flatten().copied());
            let copy = self.add(&loops, step.element);
            self.by_kernel(Step::copy(&loops, access.clone(), copy.clone()));
            choice.matrix(step, array, &copy).expect("it is laid out to suit")
        })
    }

    /// The choice that copies least in this product and in the next, and the layout of its result if that is free.
    fn choose(&self, place: usize) -> Option<(Choice, Option<(usize, Loops)>)> {
        let step = &self.steps[place];
        let made = self.free_result(place).filter(|_| step.output.element == step.element);
        let is_product = |&&user: &&usize| user > place && self.steps[user].body == Body::Product;
        let next = made.and_then(|made| self.uses[made].iter().find(is_product)).map(|&user| &self.steps[user]);
        let is_free = |access: &Access| made.is_some() && temporary(access) == made;
        let wishes = next.map_or(Vec::new(), |next| wishes(step, next));
        let mut all =
            Vec::from_iter(choices(step, &wishes).into_iter().map(|choice| (choice.cost(step, &is_free), choice)));
        all.sort_by_key(|own| own.0);
        let Some(made) = made else { return all.into_iter().next().map(|own| (own.1, None)) };
        let (mut best, mut tried) = (None::<(usize, Choice, Loops)>, Vec::new());
        for (cost, choice) in all {
            for layout in choice.layouts() {
                if best.as_ref().is_none_or(|best| cost < best.0) && !tried.contains(&layout) {
                    tried.push(layout.clone());
                    let total = cost.saturating_add(next.map_or(0, |next| self.cost_after(place, next, &layout)));
                    best = best.filter(|best| best.0 <= total).or(Some((total, choice.clone(), layout)));
                }
            }
        }
        best.map(|(_, choice, layout)| (choice, Some((made, layout))))
    }

    /// The least that `next` copies if the result of the step at `place` has this layout.
    fn cost_after(&self, place: usize, next: &Step, layout: &Loops) -> usize {
        let (mut next, home) = (next.clone(), self.steps[place].output.home);
        next.inputs.iter_mut().filter(|input| input.home == home).for_each(|input| input.strides = row_major(layout));
        let is_later = |access: &Access| temporary(access).is_some_and(|own| self.uses[own][0] > place);
        choices(&next, &[]).iter().map(|choice| choice.cost(&next, &is_later)).min().unwrap_or(0)
    }
}

/// The result of `step` as `next` would have it: with its terms last or first, and each group as a neighbour orders it.
fn wishes(step: &Step, next: &Step) -> Vec<Access> {
    let other = next.inputs.iter().find(|input| input.home != step.output.home).unwrap_or(&next.output);
    let own = |loops: &Loops, like| {
        Loops::from_iter(slowest_first(loops, like).into_iter().filter(|own| step.kept.contains(own)))
    };
    let (kept, terms) = (own(&next.kept, &next.output), own(&next.reduced, other));
    let wish = |sides: [&Loops; 2]| Access {
        strides: row_major(&Loops::from_iter(sides.into_iter().flatten().copied())),
        ..step.output.clone()
    };
    vec![wish([&kept, &terms]), wish([&terms, &kept])]
}
