//! Draws a valid statement from a seed.

use crate::statement::{Array, Assignment, Axis, Container, Element, Extent, Factor, Label, Number, Statement, Term};

const ELEMENTS: [Element; 8] = [
    Element { full: "f64", real: "f64" },
    Element { full: "Complex64", real: "f64" },
    Element { full: "f32", real: "f32" },
    Element { full: "Complex32", real: "f32" },
    Element { full: "i64", real: "i64" },
    Element { full: "Complex64", real: "f64" },
    Element { full: "Own", real: "Own" },
    Element { full: "f64", real: "f64" },
];

/// None is zero. Integers take only the first [`WHOLE`].
const NUMBERS: [Number; 10] = [
    Number("2", |_, _| 2.0.into()),
    Number("x", |x, _| x),
    Number("y", |_, y| y),
    Number("-x", |x, _| -x),
    Number("conj(x)", |x, _| x.conj()),
    Number("(y - 7)", |_, y| y - 7.0),
    Number("{x + x}", |x, _| x + x),
    Number("0.25", |_, _| 0.25.into()),
    Number("(1/2)", |_, _| 0.5.into()),
    Number("(y / x)", |x, y| y / x),
];
const WHOLE: usize = 7;

/// No spelling holds the names of the scalars.
const LETTERS: &str = "ijklmnpqrstuvwabcdefghαβγδεζηθλμνξπρστφχψω";

/// A label that a term must leave open.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// On the left or named by `sum`, so it may occur any number of times.
    Named(usize),
    /// Its partner is outside the term.
    Once(usize),
}

impl Open {
    fn label(self) -> usize {
        let (Self::Named(label) | Self::Once(label)) = self;
        label
    }
}

struct Generator {
    random: SplitMix,
    statement: Statement,
    is_ncon: bool,
    /// How many spellings the left side and the current top-level term have taken.
    spelled: usize,
    /// Whether operands may be the destination.
    aliases: bool,
}

pub fn statement(seed: u64) -> Statement {
    let statement = Statement {
        attribute: None,
        assignment: Assignment::New,
        left: Vec::new(),
        right: Vec::new(),
        arrays: Vec::new(),
        labels: Vec::new(),
        extents: Vec::new(),
        element: ELEMENTS[seed as usize % ELEMENTS.len()],
    };
    let mut generator = Generator { random: SplitMix(seed), statement, is_ncon: false, spelled: 0, aliases: false };
    generator.left_side();
    generator.right_side();
    generator.containers();
    generator.attribute();
    generator.statement
}

/// SplitMix64, so that no update of a dependency changes the checked-in statements.
pub struct SplitMix(pub u64);

impl SplitMix {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) % bound as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<V: Copy>(&mut self, choices: &[V]) -> V {
        choices[self.below(choices.len())]
    }

    pub fn insert<V>(&mut self, list: &mut Vec<V>, item: V) {
        list.insert(self.below(list.len() + 1), item);
    }
}

impl Generator {
    fn new_label(&mut self, spelling: String, least: usize) -> usize {
        self.statement.extents.push(Extent::AtLeast(least));
        self.statement.labels.push(Label { spelling, extent: self.statement.extents.len() - 1 });
        self.statement.labels.len() - 1
    }

    fn label(&mut self, sign: &str) -> usize {
        self.spelled += 1;
        let letter = LETTERS.chars().nth(self.spelled - 1).filter(|_| !self.is_ncon);
        self.new_label(letter.map_or(format!("{sign}{}", self.spelled), String::from), 0)
    }

    /// `labels` in some order, at times with a position among them.
    fn axes(&mut self, labels: &[usize], positions: bool) -> Vec<Axis> {
        let mut axes = Vec::new();
        labels.iter().for_each(|&label| self.random.insert(&mut axes, Axis::Label(label)));
        if positions && self.random.one_in(8) {
            let position = Axis::Position(self.random.below(2), self.new_label(String::new(), 2));
            self.random.insert(&mut axes, position);
        }
        axes
    }

    fn left_side(&mut self) {
        use Assignment::*;
        self.is_ncon = self.random.one_in(5);
        self.statement.assignment = self.random.pick(&[Overwrite, Overwrite, Add, Subtract, New, New]);
        let exists = self.statement.assignment != New;
        self.aliases = exists && self.random.one_in(2);
        let mut labels: Vec<_> = (0..self.random.pick(&[0, 1, 1, 2, 2, 2, 3, 3, 4])).map(|_| self.label("-")).collect();
        if !labels.is_empty() && self.random.one_in(8) {
            labels.push(self.random.pick(&labels));
        }
        self.statement.left = self.axes(&labels, exists);
        let (axes, element) = (self.statement.left.clone(), self.statement.element.full);
        self.statement.arrays.push(Array { axes, element, container: Container::Ndarray });
    }

    fn right_side(&mut self) {
        let outputs: Vec<_> = (0..self.spelled).map(Open::Named).collect();
        let mut terms = Vec::new();
        for place in 0..self.random.pick(&[1, 1, 1, 2, 2, 3]) {
            // Terms reuse one another's spellings, with other extents.
            self.spelled = outputs.len();
            let may_broadcast = place > 0 || self.statement.assignment != Assignment::New;
            let term =
                if may_broadcast && self.random.one_in(6) { self.broadcast(&outputs) } else { self.term(&outputs, 0) };
            self.random.insert(&mut terms, term);
        }
        if self.aliases && self.random.one_in(2) {
            let in_place = self.with_scalars(Vec::new(), vec![Factor::Operand(0, self.statement.left.clone())]);
            // A repeated label is a diagonal, which is no broadcast, so every such term is whole.
            self.random.insert(&mut terms, in_place);
        }
        self.statement.right = terms;
    }

    fn broadcast(&mut self, outputs: &[Open]) -> Term {
        let labels: Vec<_> = outputs.iter().map(|open| open.label()).filter(|_| self.random.one_in(2)).collect();
        let factor = if self.random.one_in(3) { Factor::Times(self.number()) } else { self.operand(&labels) };
        self.with_scalars(Vec::new(), vec![factor])
    }

    fn term(&mut self, open: &[Open], depth: usize) -> Term {
        let count = self.random.pick(if depth == 0 { &[1, 1, 2, 2, 2, 2, 3, 3, 4] } else { &[1, 1, 1, 2, 2, 3] });
        let mut slots = vec![Vec::new(); count];
        for &label in open {
            let times = if matches!(label, Open::Named(_)) { self.random.pick(&[1, 1, 1, 1, 2, 2, 3]) } else { 1 };
            let first = self.random.below(count);
            let step = usize::from(!self.random.one_in(5));
            (0..times.min(count + 1 - step)).for_each(|time| slots[(first + time * step) % count].push(label));
        }
        let paired: Vec<_> = (0..count - 1 + self.random.pick(&[0, 0, 1])
            - usize::from(count > 1 && self.random.one_in(8)))
            .map(|_| self.label(""))
            .collect();
        for (place, &label) in paired.iter().enumerate() {
            let other = if place + 1 < count { self.random.below(place + 1) } else { self.random.below(count) };
            slots[(place + 1) % count].push(Open::Once(label));
            slots[other].push(Open::Once(label));
        }
        let factors = slots.iter().map(|slot| self.factor(slot, depth)).collect();
        self.with_scalars(paired, factors)
    }

    fn factor(&mut self, open: &[Open], depth: usize) -> Factor {
        let repeats = open.iter().enumerate().any(|(place, label)| open[..place].contains(label));
        if repeats || self.statement.arrays.len() > 5 || !self.random.one_in(4 + 4 * depth) {
            let operand = self.operand(&open.iter().map(|open| open.label()).collect::<Vec<_>>());
            let alone = |operand| vec![Term { negated: false, paired: Vec::new(), factors: vec![operand] }];
            return if self.random.one_in(5) { Factor::Conj(alone(operand)) } else { operand };
        }
        let summed: Vec<_> = (0..self.random.pick(&[0, 0, 0, 1, 1, 2])).map(|_| self.label("")).collect();
        let open: Vec<_> = open.iter().copied().chain(summed.iter().copied().map(Open::Named)).collect();
        let terms = (0..self.random.pick(&[1, 2])).map(|_| self.term(&open, depth + 1)).collect();
        match self.random.below(3) {
            _ if !summed.is_empty() => Factor::SumOver(summed, terms),
            0 => Factor::Conj(terms),
            _ => Factor::Parentheses(terms),
        }
    }

    fn operand(&mut self, labels: &[usize]) -> Factor {
        let axes = self.axes(labels, true);
        if self.aliases && axes.len() == self.statement.left.len() && !self.random.one_in(3) {
            for (read, written) in axes.iter().zip(self.statement.left.clone()) {
                self.equate(read.label(), written.label());
            }
            return if self.random.one_in(4) { Factor::HiddenDestination(axes) } else { Factor::Operand(0, axes) };
        }
        let Element { full, real } = self.statement.element;
        let element = self.random.pick(&[full, full, real]);
        self.statement.arrays.push(Array { axes: axes.clone(), element, container: Container::Ndarray });
        Factor::Operand(self.statement.arrays.len() - 1, axes)
    }

    /// Gives two labels one extent.
    fn equate(&mut self, first: usize, second: usize) {
        let Statement { labels, extents, .. } = &mut self.statement;
        let (kept, dropped) = (labels[first].extent, labels[second].extent);
        if !matches!(extents[dropped], Extent::AtLeast(0)) {
            extents[kept] = extents[dropped];
        }
        labels.iter_mut().filter(|label| label.extent == dropped).for_each(|label| label.extent = kept);
    }

    fn is_integer(&self) -> bool {
        self.statement.element.full == "i64"
    }

    fn number(&mut self) -> Number {
        let numbers = if self.is_integer() { &NUMBERS[..WHOLE] } else { &NUMBERS };
        self.random.pick(numbers)
    }

    fn with_scalars(&mut self, paired: Vec<usize>, mut factors: Vec<Factor>) -> Term {
        for _ in 0..self.random.pick(&[0, 0, 1, 1, 2]) {
            let (place, number) = (self.random.below(factors.len() + 1), self.number());
            let divides = place > 0 && !self.is_integer() && self.random.one_in(2);
            factors.insert(place, if divides { Factor::Over(number) } else { Factor::Times(number) });
        }
        Term { negated: self.random.one_in(4), paired, factors }
    }

    fn containers(&mut self) {
        let fixed_in_four = self.random.pick(&[0, 0, 0, 3, 4]);
        // Keeps nested arrays small enough for the stack, and the loop nest quick.
        let mut room = 4000;
        for place in 0..self.statement.extents.len() {
            let Extent::AtLeast(least) = self.statement.extents[place] else { continue };
            let uses = self.statement.labels.iter().filter(|label| label.extent == place).count() as u32;
            if self.random.below(4) < fixed_in_four {
                let wanted: usize =
                    if self.random.one_in(25) { 0 } else { self.random.pick(&[1, 2, 2, 3, 3, 4, 5, 7]) };
                let extent = if wanted.saturating_pow(uses) <= room { wanted.max(least) } else { least.max(1) };
                room /= extent.max(1).saturating_pow(uses);
                self.statement.extents[place] = Extent::Fixed(extent);
            }
        }
        for place in 0..self.statement.arrays.len() {
            let axes = self.statement.arrays[place].axes.clone();
            let fixed =
                |axes: &[Axis]| axes.iter().all(|&axis| matches!(self.statement.extent_of(axis), Extent::Fixed(_)));
            let (all_fixed, rest_fixed) = (fixed(&axes), axes.get(1..).is_some_and(fixed));
            self.statement.arrays[place].container = match self.random.below(10) {
                0 => Container::NdarrayOfAnyRank,
                1 if place > 0 && fixed_in_four < 4 => Container::Repeated,
                _ if all_fixed && !self.random.one_in(8) => Container::Nested,
                _ if rest_fixed && !self.random.one_in(3) => Container::Vec,
                _ if axes.len() > 6 => Container::NdarrayOfAnyRank,
                _ => Container::Ndarray,
            };
        }
    }

    fn attribute(&mut self) {
        let last = self.statement.labels.iter().map(|label| label.spelling.clone()).rfind(|name| !name.is_empty());
        self.statement.attribute = match self.random.below(16) {
            0 => Some("serial".to_owned()),
            1 => Some("workspace(&mut Workspace::new())".to_owned()),
            2 => Some("backend(Loops)".to_owned()),
            3 => Some("backend(MatrixMultiply)".to_owned()),
            4 => last.map(|label| format!("order({label})")),
            5 => last.map(|label| format!("sizes({label} = chi, _ = 3)")),
            _ => None,
        };
    }
}
