//! One sort for every kind of item. Each use of the standard library's would be compiled anew, in every user's build.

use alloc::vec::Vec;

/// Sorts by ascending keys, and keeps ties in their order.
pub(crate) fn sort_by_key<T: Copy>(items: &mut [T], mut key: impl FnMut(T) -> u64) {
    let given = items.to_vec();
    let mut places = Vec::with_capacity(given.len());
    for (place, &item) in given.iter().enumerate() {
        places.push((key(item), place));
    }
    places.sort_unstable();
    for (item, (_, place)) in items.iter_mut().zip(places) {
        *item = given[place];
    }
}
