//! Writes what all kernels have: indices, loads and stores.

use super::{Word, text};
use crate::Result;
use crate::plan::tuning::THREADS;
use crate::program::{Access, Body, Home, Loop, Reduction, Step, Strides, points};
use einsmith_runtime::cpu::map::edge::Beyond;
use einsmith_runtime::error::Fault;

/// Adds a line of source.
macro_rules! emit {
    ($writer:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $writer.code += &line;
        $writer.code.push('\n');
    }};
}
pub(super) use emit;

#[derive(Default)]
pub(super) struct Writer {
    pub code: String,
    pub words: Vec<Word>,
    /// The labels so far, each with the extent of its latest loop. Its variable is named after its place here.
    labels: Vec<Loop>,
    /// The temporaries that are variables of the kernel.
    pub private: Vec<usize>,
    names: usize,
}

/// The type that counts so many points. Its divisions are far quicker in 32 bits.
pub(super) fn counter(count: usize) -> Result<&'static str> {
    match count {
        ..0x8000_0000 => Ok("u32"),
        _ if count <= isize::MAX as usize => Ok("u64"),
        _ => Err(Fault::ShapeTooLarge.into()),
    }
}

/// What `digit` in the prelude divides by `extent` with, by the method of Granlund and Montgomery.
fn magic(extent: usize) -> i64 {
    let Ok(extent @ 1..) = u32::try_from(extent).map(u128::from) else { return 0 };
    let shift = extent.next_power_of_two().ilog2();
    ((((1 << shift) - extent) << 32) / extent + 1) as i64 | i64::from(shift) << 32
}

impl Writer {
    pub fn word(&mut self, word: Word) -> String {
        // Numbers that happen to be equal are not shared, or the source would depend on them.
        let known = self.words.iter().position(|&own| own == word).filter(|_| !matches!(word, Word::Number(_)));
        let place = known.unwrap_or_else(|| {
            self.words.push(word);
            self.words.len() - 1
        });
        format!("w[{place}]")
    }

    pub fn number(&mut self, number: impl TryInto<i64>) -> String {
        self.word(Word::Number(number.try_into().unwrap_or(i64::MAX)))
    }

    pub fn fresh(&mut self, word: &str) -> String {
        self.names += 1;
        format!("{word}{}", self.names)
    }

    /// The variable that holds the value of `label`.
    pub fn index(&self, label: usize) -> String {
        format!("index{}", self.number_of(label))
    }

    fn number_of(&self, label: usize) -> usize {
        self.labels.iter().position(|own| own.label == label).expect("its loop is open")
    }

    /// The variable for a loop that is opened.
    pub fn declare(&mut self, opened: Loop) -> String {
        match self.labels.iter_mut().find(|own| own.label == opened.label) {
            Some(known) => known.extent = opened.extent,
            None => self.labels.push(opened),
        }
        self.index(opened.label)
    }

    /// Opens a loop in which all threads together visit `count` points, and gives the blocks that have one.
    pub fn each_point(&mut self, count: usize) -> Result<usize> {
        let (counter, end) = (counter(count)?, self.number(count));
        emit!(
            self,
            "for ({counter} point = blockIdx.x * {THREADS} + threadIdx.x; point < {counter}({end}); point += gridDim.x * {THREADS}) {{"
        );
        Ok(count.div_ceil(THREADS))
    }

    /// Sets the variables of `loops` from the number of their `point`, and gives what is left of that if they are not `all`.
    pub fn digits(&mut self, point: &str, loops: &[Loop], are_all: bool) -> String {
        let rest = self.fresh("rest");
        emit!(self, "auto {rest} = {point};");
        for (place, own) in loops.iter().enumerate().rev() {
            let digit = match place {
                0 if are_all => rest.clone(),
                _ => format!("digit({rest}, {}, {})", self.number(own.extent), self.number(magic(own.extent))),
            };
            emit!(self, "const i64 {} = {digit};", self.declare(*own));
        }
        rest
    }

    /// Opens one loop for each. Those that are `unrolled` have their extents in the source.
    pub fn open(&mut self, loops: &[Loop], unrolled: bool) {
        for own in loops {
            let (index, extent) =
                (self.declare(*own), if unrolled { own.extent.to_string() } else { self.number(own.extent) });
            emit!(
                self,
                "#pragma unroll{}",
                if unrolled {
                    ""
                } else if Some(own) == loops.last() {
                    " 4"
                } else {
                    " 1"
                }
            );
            emit!(self, "for (i64 {index} = 0; {index} < {extent}; {index}++) {{");
        }
    }

    pub fn close(&mut self, count: usize) {
        emit!(self, "{}", "}".repeat(count));
    }

    fn is_private(&self, access: &Access) -> bool {
        matches!(access.home, Home::Temporary(own) if self.private.contains(&own))
    }

    /// A number that belongs to `access`. Registers have no addresses, so those of a private one are constants.
    fn part_of(&mut self, access: &Access, number: isize) -> String {
        if self.is_private(access) { number.to_string() } else { self.number(number) }
    }

    /// The type of each partial sum of `linear`. A card multiplies 32 bits in one instruction, and 64 in three.
    pub fn offset_type(&self, first: isize, strides: &Strides) -> &'static str {
        let reach = |(label, stride): (usize, isize)| {
            stride.unsigned_abs().saturating_mul(self.labels[self.number_of(label)].extent.saturating_sub(1))
        };
        let most = strides.iter().map(reach).fold(first.unsigned_abs(), usize::saturating_add);
        if i32::try_from(most).is_ok() { "i32" } else { "i64" }
    }

    /// `first`, and the value of each label times its stride.
    pub fn linear(&mut self, access: &Access, first: isize, strides: &Strides) -> String {
        let width = self.offset_type(first, strides);
        let mut text = format!("{width}({})", self.part_of(access, first));
        for (label, stride) in strides.iter() {
            text += &format!(" + {width}({}) * {width}({})", self.index(label), self.part_of(access, stride));
        }
        text
    }

    /// The offset of an element, and the condition that it is not beyond a padded edge.
    fn offset(&mut self, access: &Access) -> (String, String) {
        let (mut offset, mut inside) = (self.linear(access, access.shift, &access.strides), "true".to_owned());
        for edge in &access.edges {
            let (name, index) = (self.fresh("edge"), self.linear(access, edge.first, &edge.steps));
            let extent = self.part_of(access, edge.extent);
            match edge.beyond {
                Beyond::Wrap => emit!(self, "const i64 {name} = wrapped({index}, {extent});"),
                Beyond::Pad => {
                    emit!(self, "const i64 {name} = {index};");
                    inside += &format!(" && u64({name}) < u64({extent})");
                }
            }
            offset += &format!(" + {name} * {}", self.part_of(access, edge.stride));
        }
        for gather in &access.gathers {
            let position = self.load(&gather.positions);
            offset +=
                &format!(" + clamped({position}, {}) * {}", self.number(gather.extent), self.number(gather.stride));
        }
        (offset, inside)
    }

    /// The array, to be indexed.
    pub fn array(&mut self, access: &Access) -> String {
        match access.home {
            Home::Temporary(own) if self.is_private(access) => {
                format!("private{}", self.private.iter().take_while(|&&other| other != own).count())
            }
            home => format!("(({}*){})", access.element.name(), self.word(Word::Address(home))),
        }
    }

    /// An element as a place, and the condition that it exists.
    pub fn place(&mut self, access: &Access) -> (String, String) {
        let (offset, inside) = self.offset(access);
        (format!("{}[{offset}]", self.array(access)), inside)
    }

    pub fn load(&mut self, access: &Access) -> String {
        let name = access.element.name();
        let loaded = match access.home {
            Home::Value(place) => {
                format!("value<{name}>({}, {})", self.word(Word::Value(place, 0)), self.word(Word::Value(place, 1)))
            }
            Home::Counter => format!("u64({})", self.offset(access).0),
            _ => match self.place(access) {
                (place, _) if access.edges.is_empty() => place,
                (place, inside) => format!("({inside} ? {place} : convert<{name}>(0))"),
            },
        };
        if access.is_conjugated { format!("conj({loaded})") } else { loaded }
    }

    /// Loads the inputs, and gives the expression for the step's value.
    pub fn body(&mut self, step: &Step) -> Result<String> {
        for (place, input) in step.inputs.iter().enumerate() {
            let loaded = self.load(input);
            emit!(self, "const auto x{place} = {loaded};");
        }
        Ok(match &step.body {
            Body::Copy => "x0".to_owned(),
            Body::Product => "times(x0, x1)".to_owned(),
            Body::Text(text) => text::check(text).map(|()| text.to_string())?,
        })
    }

    /// Writes `value` to `place`, as the step scales and accumulates.
    pub fn finish(&mut self, step: &Step, place: &str, mut value: String) {
        if let Some(scale) = &step.scale {
            value = format!("times({value}, {})", self.load(scale));
        }
        let name = step.output.element.name();
        match step.accumulates {
            true => emit!(self, "{{ {name}& sum = {place}; sum = plus(sum, convert<{name}>({value})); }}"),
            false => emit!(self, "{place} = convert<{name}>({value});"),
        }
    }

    /// Declares the `state` of a reduction.
    pub fn start(&mut self, step: &Step, is_wide: bool) {
        let element = if is_wide { step.element.widened() } else { step.element }.name();
        match step.reduction {
            Reduction::Extreme { is_max } | Reduction::Position { is_max } => {
                emit!(self, "auto state = Best<{element}, {is_max}>::start();")
            }
            Reduction::Prod => emit!(self, "auto state = Prod<{element}>::start();"),
            Reduction::Sum | Reduction::Replace => emit!(self, "auto state = Sum<{element}>::start();"),
        }
    }

    /// Adds the value at this point to it.
    pub fn add(&mut self, step: &Step) -> Result<()> {
        let (value, at) = (self.body(step)?, step.reduced.last().map_or("0".to_owned(), |last| self.index(last.label)));
        emit!(self, "state.add(like(state.total, {value}), {at});");
        Ok(())
    }

    /// Writes its result.
    pub fn store(&mut self, step: &Step) {
        let (place, inside) = self.place(&step.output);
        emit!(self, "if ({inside})");
        let total = format!("convert<{}>(state.total)", step.element.name());
        self.finish(
            step,
            &place,
            if let Reduction::Position { .. } = step.reduction { "state.at".to_owned() } else { total },
        );
    }

    /// All that one thread does for one element, once the kept loops have their values.
    pub fn element(&mut self, step: &Step, is_wide: bool, unrolled: bool) -> Result<()> {
        let is_replaced = step.reduction == Reduction::Replace;
        if is_replaced || step.reduced.is_empty() && !matches!(step.reduction, Reduction::Position { .. }) {
            let (place, inside) = self.place(&step.output);
            emit!(self, "if ({inside}) {{");
            self.open(&step.reduced, unrolled);
            if is_replaced {
                emit!(self, "const auto old = {place};");
            }
            let value = self.body(step)?;
            self.finish(step, &place, value);
            self.close(step.reduced.len() + 1);
            return Ok(());
        }
        counter(points(&step.reduced))?;
        self.start(step, is_wide);
        self.open(&step.reduced, unrolled);
        self.add(step)?;
        self.close(step.reduced.len());
        self.store(step);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::magic;

    #[test]
    fn a_multiplier_and_a_shift_divide_all_numbers_below_two_to_the_31() {
        const END: u64 = 1 << 31;
        for extent in
            (1..70).chain((7..31).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1, 3 << (bits - 1)]))
        {
            let (magic, top) = (magic(extent as usize) as u64, (END - 1) / extent * extent);
            for whole in [0, 1, extent - 1, extent, top - 1, top, END - 1] {
                let sum = ((whole * (magic & 0xffff_ffff)) >> 32) + whole;
                assert!(sum < 1 << 32 && sum >> (magic >> 32) == whole / extent, "{whole} / {extent}");
            }
        }
    }
}
