//! What is done to a block of given extents: its operands copied in, its kernel, and its result copied out.

use super::Staged;
use super::block::{Extents, Role};
use super::layout::{Home, Lanes, buffer_strides, copy_loops};
use super::runs::Runs;
use crate::cpu::axis::{Axis, Groups, MAX_AXES, fuse, sort};
use crate::cpu::context::{Host, Preparation};
use crate::cpu::gemm::Small;
use crate::cpu::permute::shuffle::{Lead, Shuffle};
use crate::cpu::step::{Mode, Step};
use crate::cpu::stream::Pass;
use crate::cpu::table::{Room, Table, uninit};

#[derive(Clone, Copy)]
pub(super) struct Stages<'a> {
    /// From each operand to its buffer.
    pub fetches: [Option<Shuffle<'a>>; 2],
    pub kernel: Kernel<'a>,
    /// From the kernel's result to the destination's own order.
    pub rearrangement: Option<Shuffle<'a>>,
    /// From there to the destination.
    pub runs: Option<Runs<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Kernel<'a> {
    None,
    Tiles(&'a Small<'a>),
    Streamed { pass: &'a Pass<'a>, swapped: bool },
}

impl<'a> Stages<'a> {
    /// `mode` is the kernel's.
    #[inline(never)]
    pub fn new(room: &mut Room<'a>, staged: &Staged<'_>, extents: &Extents, mode: Mode) -> Self {
        let (&Staged { axes, isa, ref model, ref layout, .. }, mut memory) = (staged, uninit::<_, MAX_AXES>());
        let mut loops = Table::over(&mut memory);
        let laid_out = |array, lanes| buffer_strides(model, axes, extents, array, lanes);
        let buffers = [0, 1, 2].map(|array| match layout.homes[array] {
            Home::InPlace => [0; MAX_AXES],
            _ if model.multiplies => laid_out(array, layout.lanes),
            _ => laid_out(2, Lanes::default()),
        });
        let own = |array: usize| move |index: usize| axes[index].stride(array);
        let home = |array: usize| {
            let (is_in_place, buffer) = (layout.homes[array] == Home::InPlace, &buffers[array]);
            move |index: usize| if is_in_place { own(array)(index) } else { buffer[index] as isize }
        };

        let fetches = [0, 1].map(|array| {
            (layout.homes[array] != Home::InPlace).then(|| {
                let target = if model.multiplies { array } else { 2 };
                copy_loops(&mut loops, (axes, extents, target), own(array), home(target));
                Shuffle::new(room, isa, &loops, model.sizes[array], Lead::Source)
            })
        });
        let (block, is_rearranged) = ((axes, extents, 2), layout.homes[2] == Home::Rearranged);
        let ordered = if is_rearranged { laid_out(2, Lanes::default()) } else { buffers[2] };
        let (is_buffered, is_direct) = (layout.homes[2] != Home::InPlace, model.writes_directly);
        let rearrangement = (is_rearranged || is_buffered && is_direct).then(|| {
            copy_loops(
                &mut loops,
                block,
                home(2),
                |index| if is_direct { own(2)(index) } else { ordered[index] as isize },
            );
            Shuffle::new(room, isa, &loops, model.sizes[2], Lead::Destination)
        });
        let runs = (is_buffered && !is_direct).then(|| {
            copy_loops(&mut loops, block, |index| ordered[index] as isize, own(2));
            Runs::new(room, &mut loops)
        });

        let kernel = if model.multiplies {
            let [a, b, c] = [0, 1, 2].map(home);
            let at_home =
                |index: usize| Axis { extent: extents[index] as usize, a: a(index), b: b(index), c: c(index) };
            let step = &mut Preparation { host: Host { isa, has_heap: false }, mode, swapped: false, room };
            Kernel::new(step, staged, &mut loops, &at_home)
        } else {
            Kernel::None
        };
        Self { fetches, kernel, rearrangement, runs }
    }
}

impl<'a> Kernel<'a> {
    /// `at_home` gives each axis as the kernel finds it. `loops` is working space.
    fn new(
        step: &mut Preparation<'_, 'a>,
        staged: &Staged<'_>,
        loops: &mut Table<'_, Axis>,
        at_home: &dyn Fn(usize) -> Axis,
    ) -> Self {
        let mut lengths = [0; 4];
        loops.clear();
        for role in Role::ALL {
            let (start, members) =
                (loops.len(), (0..staged.axes.len()).filter(|&index| Role::of(&staged.axes[index]) == role));
            members.map(at_home).filter(|axis| axis.extent > 1).for_each(|axis| loops.push(axis));
            sort(&mut loops[start..], |axis| if role == Role::Summed { axis.a } else { axis.c }.unsigned_abs());
            lengths[role as usize] = fuse(&mut loops[start..]).len();
            loops.truncate(start + lengths[role as usize]);
        }
        let is_one_element = loops.is_empty();
        let groups = Groups::split(loops, [lengths[0], lengths[1], lengths[2]]);
        let has_lanes = groups.m.last().is_some_and(|axis| axis.a == 1 && axis.c == 1);
        if staged.layout.role == Role::Row && has_lanes && !groups.n.is_empty() || is_one_element {
            Self::Tiles(Small::along_rows(step, &groups))
        } else {
            Self::Streamed { pass: Pass::new(step, loops), swapped: step.swapped }
        }
    }

    /// # Safety
    /// The contract in [`crate::cpu`], for the arrays of a block at their homes, and that of [`Pass::run_with`].
    pub unsafe fn run(&self, step: &Step, buffer: *mut u8) {
        // SAFETY: the caller's contract.
        unsafe {
            match *self {
                Self::None => {}
                Self::Tiles(tiles) => tiles.run(step),
                Self::Streamed { pass, swapped } => {
                    pass.run_with(&if swapped { step.swapped() } else { *step }, buffer)
                }
            }
        }
    }
}
