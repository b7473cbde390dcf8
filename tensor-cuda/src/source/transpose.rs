//! A permutation, tile by tile through shared memory, so that both arrays are walked in the order of their addresses.
//!
//! A tile holds the fastest loops of both arrays: all of each but the last two, of which it may hold a part. A thread
//! finds its elements in a tile once, and then only moves the tile's corner.

use super::writer::{Writer, counter, emit};
use crate::plan::tuning::{THREADS, TILE_ELEMENTS, WARP};
use crate::program::{Access, Loop, Loops, Step, Strides, points};

/// The places of the step's loops, fastest first in `access`.
fn fastest_first(step: &Step, access: &Access) -> Vec<usize> {
    let mut places = Vec::from_iter(0..step.kept.len());
    places.sort_by_key(|&place| access.distance(step.kept[place].label));
    places
}

/// The extent of a tile along each loop. The array with the shorter run in it gets a longer one, for as long as that fits.
fn tile(step: &Step, orders: &[Vec<usize>; 2]) -> Vec<usize> {
    let mut tile = vec![1; step.kept.len()];
    loop {
        let (size, is_whole) =
            (tile.iter().product::<usize>(), |&place: &usize| tile[place] == step.kept[place].extent);
        let run = |order: &Vec<usize>| {
            let whole = order.iter().take_while(|place| is_whole(place)).count();
            order.get(whole).map(|&next| (order[..=whole].iter().map(|&place| tile[place]).product::<usize>(), next))
        };
        let grown = |(_, place): (usize, usize)| (place, (2 * tile[place]).min(step.kept[place].extent));
        match orders.iter().filter_map(run).min_by_key(|run| run.0).map(grown) {
            Some((place, extent)) if size / tile[place] * extent <= TILE_ELEMENTS => tile[place] = extent,
            _ => return tile,
        }
    }
}

impl Writer {
    /// Gives the number of blocks.
    pub(super) fn transpose(&mut self, step: &Step) -> usize {
        let (input, output, each) = (&step.inputs[0], &step.output, TILE_ELEMENTS / THREADS);
        let orders = [input, output].map(|access| fastest_first(step, access));
        let tile = tile(step, &orders);
        let within = |&place: &usize| (tile[place] > 1).then_some(Loop { extent: tile[place], ..step.kept[place] });
        let [read, written] = orders.each_ref().map(|order| Loops::from_iter(order.iter().rev().filter_map(within)));
        let cut = Vec::from_iter(
            step.kept.iter().zip(&tile).filter(|(own, extent)| **extent > 1 && own.extent % **extent != 0),
        );
        let corners =
            step.kept.iter().zip(&tile).map(|(own, &extent)| Loop { extent: own.extent.div_ceil(extent), ..*own });
        let corners = Loops::from_iter(corners.filter(|own| own.extent > 1));
        let in_tile = Strides::row_major(read.iter().map(|own| (own.label, own.extent)));

        // One more element after each warp's spreads a column over all banks.
        emit!(self, "__shared__ {} tile[{}];", input.element.name(), TILE_ELEMENTS + TILE_ELEMENTS / WARP);
        // Registers limit the blocks that run at once. So one bit says if an element is in a tile, or in the last along a cut.
        emit!(self, "u32 places[{each}], inside[{}] = {{}};", cut.len() + 1);
        let size = self.number(points(&read));
        let each_element =
            format!("#pragma unroll\nfor (u32 turn = 0, own = threadIdx.x; turn < {each}; turn++, own += {THREADS})");
        for (side, (access, loops)) in [(input, &read), (output, &written)].into_iter().enumerate() {
            let strides = Strides::from_iter(loops.iter().map(|own| (own.label, access.strides.of(own.label))));
            loops.iter().for_each(|&own| _ = self.declare(own));
            emit!(self, "{} offsets{side}[{each}];\n{each_element} {{", self.offset_type(0, &strides));
            self.digits(&format!("own < u32({size}) ? own : 0"), loops, true);
            emit!(self, "offsets{side}[turn] = {};", self.linear(access, 0, &strides));
            emit!(self, "inside[0] |= u32(own < u32({size})) << (2 * turn + {side});");
            for (place, &(own, &extent)) in (1..).zip(&cut) {
                let (index, left) = (self.index(own.label), self.number(own.extent % extent));
                emit!(self, "inside[{place}] |= u32(u32({index}) < u32({left})) << (2 * turn + {side});");
            }
            if side == 1 {
                emit!(
                    self,
                    "places[turn] = {};\nplaces[turn] += places[turn] / {WARP};",
                    self.linear(access, 0, &in_tile)
                );
            }
            self.close(1);
        }

        let (count, end) =
            (counter(points(&corners)).expect("an array has fewer elements"), self.number(points(&corners)));
        emit!(self, "for ({count} corner = blockIdx.x; corner < {count}({end}); corner += gridDim.x) {{");
        self.digits("corner", &corners, true);
        let extent = |own: &Loop| tile[step.kept.iter().take_while(|kept| kept.label != own.label).count()] as isize;
        let [from, to] = [input, output].map(|access| {
            let strides = corners.iter().map(|own| (own.label, access.strides.of(own.label) * extent(own)));
            format!("{} + ({})", self.array(access), self.linear(access, access.shift, &strides.collect()))
        });
        emit!(self, "const auto from = {from};\nconst auto to = {to};\nu32 live = inside[0];");
        for (place, (own, &extent)) in (1..).zip(cut) {
            emit!(
                self,
                "if ({} == {}) live &= inside[{place}];",
                self.index(own.label),
                self.number(own.extent / extent)
            );
        }
        // The barrier for the last tile comes after the loads, so that they are all under way at once.
        emit!(self, "{} loaded[{each}] = {{}};", input.element.name());
        emit!(self, "{each_element} if (live >> (2 * turn) & 1) loaded[turn] = from[offsets0[turn]];");
        emit!(self, "__syncthreads();\n{each_element} tile[own + own / {WARP}] = loaded[turn];");
        emit!(self, "__syncthreads();\n{each_element} if (live >> (2 * turn + 1) & 1) {{");
        let value = format!("{}(tile[places[turn]])", if input.is_conjugated { "conj" } else { "" });
        self.finish(step, "to[offsets1[turn]]", value);
        self.close(2);
        points(&corners)
    }
}
