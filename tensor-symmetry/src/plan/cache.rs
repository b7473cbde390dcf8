//! The plans that a thread has used lately, in bounded memory.
//!
//! A plan is found by what its inputs' structures hold, not by where they are, so equal tensors from any source share it.

use super::{Labelling, Plan, Request};
use crate::blocks::{Result, Structure};
use crate::limits::{CACHE_BYTES, CACHE_PLANS};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

struct Kept {
    inputs: Vec<(Arc<Structure>, Labelling, [bool; 3])>,
    pairs: Option<Vec<(usize, usize)>>,
    output: Vec<usize>,
    flags: [bool; 2],
    plan: Rc<Plan>,
    bytes: usize,
    last_use: u64,
}

#[derive(Default)]
struct Cache {
    plans: FxHashMap<u64, Kept>,
    bytes: usize,
    uses: u64,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

fn flags(input: &super::Input<'_>) -> [bool; 3] {
    [input.is_complex, input.is_conjugated, input.is_twisted]
}

impl Request<'_> {
    fn digest(&self) -> u64 {
        let mut hasher = FxBuildHasher.build_hasher();
        self.inputs.iter().for_each(|input| (input.structure.digest, input.labelling, flags(input)).hash(&mut hasher));
        (self.pairs, self.output, self.is_complex, self.is_twisted).hash(&mut hasher);
        hasher.finish()
    }

    fn is(&self, kept: &Kept) -> bool {
        let inputs = self.inputs.iter().map(|input| (&**input.structure, input.labelling, flags(input)));
        inputs.eq(kept.inputs.iter().map(|(structure, labelling, flags)| (&**structure, labelling, *flags)))
            && (self.pairs, self.output, [self.is_complex, self.is_twisted])
                == (kept.pairs.as_deref(), &kept.output, kept.flags)
    }
}

/// A thread that is ending, or a user's `Charge` that runs a statement, does without the cache.
fn with_cache<V>(action: impl FnOnce(&mut Cache) -> Option<V>) -> Option<V> {
    CACHE.try_with(|cache| action(&mut *cache.try_borrow_mut().ok()?)).ok()?
}

pub(super) fn find_or(request: &Request<'_>, make: impl FnOnce() -> Result<Plan>) -> Result<Rc<Plan>> {
    let digest = request.digest();
    let found = with_cache(|cache| {
        let kept = cache.plans.get_mut(&digest).filter(|kept| request.is(kept))?;
        cache.uses += 1;
        kept.last_use = cache.uses;
        Some(kept.plan.clone())
    });
    if let Some(plan) = found {
        return Ok(plan);
    }
    let plan = Rc::new(make()?);
    with_cache(|cache| cache.keep(digest, request, &plan));
    Ok(plan)
}

impl Cache {
    fn keep(&mut self, digest: u64, request: &Request<'_>, plan: &Rc<Plan>) -> Option<()> {
        let bytes = plan.bytes() + request.inputs.iter().map(|input| input.structure.bytes()).sum::<usize>();
        if bytes > CACHE_BYTES {
            return None;
        }
        self.forget(digest);
        while self.bytes + bytes > CACHE_BYTES || self.plans.len() >= CACHE_PLANS {
            self.forget(*self.plans.iter().min_by_key(|(_, kept)| kept.last_use)?.0);
        }
        (self.bytes, self.uses) = (self.bytes + bytes, self.uses + 1);
        let inputs = request
            .inputs
            .iter()
            .map(|input| (input.structure.clone(), input.labelling.clone(), flags(input)))
            .collect();
        let (pairs, output, flags) =
            (request.pairs.map(<[_]>::to_vec), request.output.to_vec(), [request.is_complex, request.is_twisted]);
        self.plans
            .insert(digest, Kept { inputs, pairs, output, flags, plan: plan.clone(), bytes, last_use: self.uses });
        Some(())
    }

    fn forget(&mut self, digest: u64) {
        self.bytes -= self.plans.remove(&digest).map_or(0, |kept| kept.bytes);
    }
}
