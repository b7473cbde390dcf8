//! Checks the positions of a gather or a scatter, on the host's copy of them.

use super::{Memory, Place, Queue, loops_of};
use crate::Result;
use crate::program::{Gather, Loop, points};
use einsmith_runtime::array::shape::Dim;
use einsmith_runtime::error::Site;
use einsmith_runtime::typed::formula::window::out_of_bounds;

impl Queue {
    pub(super) fn gather(
        &mut self,
        positions: &Place<'_>,
        Dim { extent, stride }: Dim,
        loops: &[Loop],
        known: bool,
    ) -> Result<Gather> {
        let copy = match positions.memory {
            Memory::Stored(storage) if known => Some((storage.buffer.positions(positions.element)?, positions.offset)),
            _ => None,
        };
        Ok(Gather { positions: self.bind(positions, loops, known)?, known: copy, extent, stride })
    }
}

/// Refuses positions that leave the `axis` at `site`.
pub(crate) fn check_positions(positions: &Place<'_>, axis: Dim, site: Site) -> Result<()> {
    let (Memory::Stored(storage), loops) = (positions.memory, loops_of([positions])) else {
        return Err(einsmith_runtime::error::worded("positions must be an array of their own"));
    };
    if storage.buffer.positions(positions.element)?.fit(axis.extent) {
        return Ok(());
    }
    // The statement may use only a part of the buffer.
    let (gather, mut at) = (Queue::new(None).gather(positions, axis, &loops, true)?, vec![0; loops.len()]);
    for _ in 0..points(&loops) {
        let position =
            gather.position(&|label| loops.iter().position(|own| own.label == label).map_or(0, |place| at[place]));
        if !(0..axis.extent as i128).contains(&position) {
            return Err(out_of_bounds(site, position, axis.extent).into());
        }
        Loop::advance(&loops, &mut at);
    }
    Ok(())
}
