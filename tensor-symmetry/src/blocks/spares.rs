//! The buffers that a thread keeps for temporaries, so that a repeated statement allocates none.

use super::{Elements, Result};
use crate::limits::{SPARE_BUFFERS, SPARE_BYTES};
use einsmith_runtime::scalar::FloatKind;
use std::cell::RefCell;
use std::sync::Arc;

// From the oldest on. Each is free once nothing else holds it.
thread_local!(static SPARES: RefCell<Vec<Arc<Elements>>> = const { RefCell::new(Vec::new()) });

/// A buffer that nothing shares, with any values. It may end in a user's tensor, so it wastes at most half its room.
pub(crate) fn take(float: FloatKind, size: usize) -> Result<Arc<Elements>> {
    let bytes = size.saturating_mul(float.size());
    let suits = |own: &Arc<Elements>| {
        Arc::strong_count(own) == 1 && own.float() == float && (bytes..=bytes.saturating_mul(2)).contains(&own.bytes())
    };
    let find = |spares: &mut Vec<Arc<Elements>>| {
        let place = (0..spares.len()).filter(|&place| suits(&spares[place])).min_by_key(|&place| spares[place].bytes());
        place.map(|place| spares.remove(place))
    };
    let spare = SPARES.try_with(|spares| find(&mut spares.borrow_mut())).ok().flatten();
    let mut elements = spare.unwrap_or_else(|| Arc::new(Elements::empty(float)));
    Arc::make_mut(&mut elements).resize(size).map(|()| elements)
}

/// Takes a share in a buffer that nothing will write again.
pub(crate) fn keep(elements: &Arc<Elements>) {
    _ = SPARES.try_with(|spares| {
        let mut spares = spares.borrow_mut();
        if elements.bytes() <= SPARE_BYTES && !spares.iter().any(|own| Arc::ptr_eq(own, elements)) {
            spares.push(elements.clone());
        }
        while spares.len() > SPARE_BUFFERS || spares.iter().map(|own| own.bytes()).sum::<usize>() > SPARE_BYTES {
            spares.remove(0);
        }
    });
}
