//! The host's copy of an array of positions.

use super::Type;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

struct Copied {
    element: Type,
    bytes: Vec<u8>,
    ends: [i128; 2],
}

/// Two are equal only if they are one copy.
#[derive(Clone)]
pub(crate) struct Positions(Arc<Copied>);

impl Positions {
    pub fn new(element: Type, bytes: Vec<u8>) -> Self {
        let each = bytes.chunks_exact(element.size()).map(|bytes| element.integer(bytes));
        let ends = each.fold([0; 2], |[least, most], own| [least.min(own), most.max(own)]);
        Self(Arc::new(Copied { element, bytes, ends }))
    }

    pub fn get(&self, place: usize) -> i128 {
        let Copied { element, bytes, .. } = &*self.0;
        element.integer(&bytes[place * element.size()..][..element.size()])
    }

    /// Whether zero and all of them lie on an axis with this extent.
    pub fn fit(&self, extent: usize) -> bool {
        self.0.ends[0] >= 0 && self.0.ends[1] < extent as i128
    }
}

impl PartialEq for Positions {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Positions {}

impl Hash for Positions {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0).hash(hasher);
    }
}
