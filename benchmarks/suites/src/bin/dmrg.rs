//! The DMRG update, against the core's FMA peak.

use anyhow::Result;
use einsmith::tensor;
use harness::contraction::enter_cpueinsum;
use harness::data::{Data, Element, bytes, bytes_mut};
use harness::{Bench, Cores, Race, Role, Row, Table, Unit};
use ndarray::{Array3, Array4};
use num_complex::Complex64;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

const LETTERS: &str = "with letters";

/// Bond, physical and operator extents.
const CASES: [[usize; 3]; 11] = [
    [8, 4, 7],
    [7, 2, 5],
    [7, 3, 7],
    [9, 3, 5],
    [10, 2, 6],
    [11, 5, 7],
    [12, 4, 6],
    [13, 3, 5],
    [14, 5, 7],
    [32, 4, 7],
    [128, 4, 7],
];

struct Site {
    start: Array3<Complex64>,
    l: Array3<Complex64>,
    o: Array4<Complex64>,
    r: Array3<Complex64>,
}

impl Site {
    /// The update overwrites its operand, which would overflow if it were not put back for each call.
    fn restore(&self, psi: &mut Array3<Complex64>) {
        bytes_mut(psi).copy_from_slice(bytes(&self.start));
    }

    #[inline(never)]
    fn update_with_numbers(&self, psi: &mut Array3<Complex64>) {
        self.restore(psi);
        let Self { l, o, r, .. } = self;
        tensor! { psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * r[-3,5,4]; }
    }

    #[inline(never)]
    fn update_with_letters(&self, psi: &mut Array3<Complex64>) {
        self.restore(psi);
        let Self { l, o, r, .. } = self;
        tensor! { psi[a,t,b] = psi[x,s,y] * l[a,x,w] * o[t,s,w,v] * r[b,y,v]; }
    }
}

fn main() -> Result<()> {
    let bench = Bench::start("dmrg", Cores::One)?;
    let title = format!("The DMRG update on {}, by bond, physical and operator extent", bench.isa());
    let mut speed = Table::new(title, "Share of FMA peak", Unit::Share);
    let mut allocations = None;
    for [bond, physical, operator] in CASES {
        let name = format!("{bond}, {physical}, {operator}");
        if !bench.wants(&name) {
            continue;
        }
        let mut data = Data::unaligned();
        let site @ Site { start, l, o, r } = &Site {
            start: data.random((bond, physical, bond)),
            l: data.random((bond, bond, operator)),
            o: data.random((physical, physical, operator, operator)),
            r: data.random((bond, bond, operator)),
        };
        let mut psi = data.zeros(start.dim());

        let mut race = Race::new(&bench, &name);
        race.ours(|psi| site.update_with_numbers(psi))
            .enter(LETTERS, Role::Ours, |psi| site.update_with_letters(psi))
            .peer("ndarray by hand", |psi| peers::dmrg::update(psi, start, l, o, r).expect("the extents match"));
        let operands = [start.view().into_dyn(), l.view().into_dyn(), o.view().into_dyn(), r.view().into_dyn()];
        enter_cpueinsum(&mut race, "xsy,axw,tswv,byv->atb", &operands, &psi)?;
        let times = race.run(&mut psi, 0.4)?;

        let multiplications = bond * bond * physical * operator * (2 * bond + physical * operator);
        let limit = bench.fma_limit(Complex64::FLOPS * multiplications as f64);
        let row = Row::timed(&times, limit / times.ours().max(times.of(LETTERS)));
        speed.push(row.cell("FMA limit", Unit::Seconds, limit));

        let region = Region::new(ALLOCATOR);
        site.update_with_numbers(&mut psi);
        site.update_with_letters(&mut psi);
        let change = region.change();
        allocations = allocations.max(Some(change.allocations + change.reallocations));
    }
    let mut heap = Table::new("Heap allocations after the first call", "Allocations", Unit::Count);
    if let Some(most) = allocations {
        heap.push(Row::new("The most in any case above", most as f64));
    }
    bench.finish(&[speed, heap])
}
