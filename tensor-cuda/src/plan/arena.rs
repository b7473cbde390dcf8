//! Places the temporaries in one buffer, by their lifetimes.

use super::{Work, temporary};

/// cuBLAS is fastest at such addresses, and rounds alike at all of them.
const ALIGNMENT: usize = 256;

/// Where each temporary starts, and the bytes of all, saturated.
///
/// The largest are placed first, each in the lowest gap among those that live at the same time.
pub(super) fn lay_out(works: &[Work], sizes: &[usize]) -> (Vec<usize>, usize) {
    let mut lives = vec![None; sizes.len()];
    for (place, work) in works.iter().enumerate() {
        work.each_access(&mut |access| {
            temporary(access).into_iter().for_each(|own| lives[own].get_or_insert([place; 2])[1] = place)
        });
    }
    let mut order = Vec::from_iter((0..sizes.len()).filter_map(|own| Some((own, lives[own]?))));
    order.sort_by_key(|&(own, _)| std::cmp::Reverse(sizes[own]));
    // From the lowest start up.
    let (mut placed, mut starts) = (Vec::<(usize, usize, [usize; 2])>::new(), vec![0; sizes.len()]);
    for (own, life @ [first, last]) in order {
        let (size, mut start) = (sizes[own].checked_next_multiple_of(ALIGNMENT).unwrap_or(usize::MAX), 0usize);
        for &(from, to, _) in placed.iter().filter(|other| other.2[0] <= last && first <= other.2[1]) {
            if start.saturating_add(size) > from {
                start = start.max(to);
            }
        }
        placed.insert(placed.partition_point(|other| other.0 < start), (start, start.saturating_add(size), life));
        starts[own] = start;
    }
    (starts, placed.iter().map(|own| own.1).max().unwrap_or(0))
}
