//! From the labels of a step's arrays to its loops, at run time, so that the caller's crate compiles none of this.
//!
//! Expansions are safe code, so nothing here trusts that labels have equal extents.

use crate::array::shape::Dim;
use crate::cpu::table::{Table, uninit};
use crate::cpu::{Axis, Groups, Loops, MAX_AXES};

/// The labels, extents and strides of an array, without its types.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout<'a> {
    /// The number of each axis's label. Axes with one label are walked together, along their diagonal.
    pub labels: &'a [usize],
    pub dims: &'a [Dim],
}

impl Layout<'_> {
    /// Stands for an operand that a step does not have.
    pub const NONE: Self = Self { labels: &[], dims: &[] };
}

/// The group of a label, by one bit for each of `a`, `b` and `c` that carries it. A label of the result alone
/// broadcasts. One of `b` alone is in a fifth group, which must stay empty.
const GROUPS: [u8; 8] = [4, 3, 4, 3, 1, 1, 2, 0];

/// The loops that walk every axis of `a`, `b` and `c`. An axis of extent 1 needs none, whatever its label.
///
/// Panics if a label has two other extents.
#[inline(always)]
pub(crate) fn gather<'l>(arrays: &[Layout<'_>; 3], loops: &'l mut Loops) -> Groups<'l> {
    let mut memory = uninit::<_, { 2 * MAX_AXES }>();
    let mut found: Table<'_, (usize, Axis, u8)> = Table::over(&mut memory);
    // By the remainder of a label's number: whether one was met, and where the last is.
    let (mut met, mut places) = (0u64, [0u8; 64]);
    macro_rules! walk {
        ($($array:literal $stride:ident),*) => {$(
            for (&label, dim) in arrays[$array].labels.iter().zip(arrays[$array].dims).filter(|(_, dim)| dim.extent != 1) {
                let place = match (met >> (label % 64) & 1, usize::from(places[label % 64])) {
                    (0, _) => None,
                    (_, place) if found[place].0 == label => Some(place),
                    _ => found.iter().position(|known| known.0 == label),
                };
                match place.map(|place| &mut found[place]) {
                    Some((_, axis, carriers)) if axis.extent == dim.extent => {
                        (axis.$stride, *carriers) = (axis.$stride.wrapping_add(dim.stride), *carriers | 1 << $array);
                    }
                    Some(_) => mismatch(),
                    None => {
                        (met, places[label % 64]) = (met | 1 << (label % 64), found.len() as u8);
                        found.push((label, Axis { extent: dim.extent, $stride: dim.stride, ..Axis::UNIT }, 1 << $array));
                    }
                }
            }
        )*};
    }
    walk!(2 c, 0 a, 1 b);

    // A counting sort, with one byte for each group. `shift` leaves other groups' bytes above its own, which a wrapping
    // shift ignores. A count in the fifth group does not fit a `u32`.
    let shift = |carriers: u8| const { 8 * u64::from_le_bytes(GROUPS) }.wrapping_shr(8 * u32::from(carriers)) as u32;
    let counts: u64 = found.iter().map(|known| 1u64.wrapping_shl(shift(known.2))).sum();
    let Ok(counts) = u32::try_from(counts) else { mismatch() };
    let mut next = counts.wrapping_mul(0x0101_0100);
    for &(_, axis, carriers) in found.iter() {
        loops.0[usize::from(next.wrapping_shr(shift(carriers)) as u8)].write(axis);
        next = next.wrapping_add(1u32.wrapping_shl(shift(carriers)));
    }
    // SAFETY: each place below this length was just written.
    let axes = unsafe { core::slice::from_raw_parts_mut(loops.0.as_mut_ptr().cast(), found.len()) };
    let [batch, m, n, _] = counts.to_le_bytes().map(usize::from);
    Groups::split(axes, [batch, m, n])
}

#[cold]
#[inline(never)]
pub(crate) fn mismatch() -> ! {
    panic!("a step's labels do not match its arrays")
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::vec::Vec;

    #[test]
    fn each_label_gets_one_loop_in_the_group_of_its_carriers() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let mut axes: [Vec<(usize, Dim)>; 3] = Default::default();
            let mut expected: [Vec<Axis>; 4] = Default::default();
            for place in 0..random.usize(0..9) {
                let choices = [(0, &[0, 1, 2][..]), (1, &[0, 2]), (1, &[2]), (2, &[1, 2]), (3, &[0, 1]), (3, &[0, 0])];
                let ((group, carriers), mut strides) = (choices[random.usize(..choices.len())], [0; 3]);
                for &array in carriers {
                    let stride = random.isize(-9..9);
                    // Every fourth label has the same remainder.
                    axes[array].push((16 * place, Dim { extent: place, stride }));
                    strides[array] += stride;
                }
                let [a, b, c] = strides;
                expected[group].extend((place != 1).then_some(Axis { extent: place, a, b, c }));
            }
            axes.iter_mut().for_each(|axes| random.shuffle(axes));
            let lists: [(Vec<_>, Vec<_>); 3] = axes.map(|axes| axes.into_iter().unzip());
            let (arrays, mut loops) = (lists.each_ref().map(|(labels, dims)| Layout { labels, dims }), Loops::new());
            let mut groups = gather(&arrays, &mut loops).each().map(<[Axis]>::to_vec);
            groups.iter_mut().for_each(|group| group.sort_by_key(|axis| axis.extent));
            assert_eq!(groups, expected);
        }
    }

    #[test]
    #[should_panic = "do not match"]
    fn unequal_extents_are_refused() {
        let [short, long] = [2, 3].map(|extent| [Dim { extent, stride: 1 }]);
        gather(
            &[Layout { labels: &[0], dims: &short }, Layout::NONE, Layout { labels: &[0], dims: &long }],
            &mut Loops::new(),
        );
    }
}
