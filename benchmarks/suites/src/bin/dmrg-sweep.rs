//! The DMRG update when its extents change on every call.

use anyhow::Result;
use einsmith::tensor;
use harness::data::Data;
use harness::{Bench, Cores, Race, Role, Row, Table, Unit};
use ndarray::{Array1, ArrayView3, ArrayView4, ArrayViewMut3};
use num_complex::Complex64;

const LETTERS: &str = "with letters";

/// A name, the least and the greatest bond extent, and how many sites go by before a shape comes again.
const CASES: [(&str, usize, usize, usize); 4] = [
    ("bonds 2 to 8, 12 sites", 2, 8, 12),
    ("bonds 2 to 8, no shape kept", 2, 8, 7 * 7 * 27),
    ("bonds 6 to 16, 40 sites", 6, 16, 40),
    ("bonds 6 to 16, no shape kept", 6, 16, 11 * 11 * 9),
];

struct Site<'a> {
    psi: ArrayView3<'a, Complex64>,
    l: ArrayView3<'a, Complex64>,
    o: ArrayView4<'a, Complex64>,
    r: ArrayView3<'a, Complex64>,
}

impl<'a> Site<'a> {
    /// All sites share one buffer, so that they stay in the cache as a real sweep's current site does.
    fn new(numbers: &'a [Complex64], [x, y, s, w, v]: [usize; 5]) -> Result<Self> {
        let (psi, l) = (ArrayView3::from_shape((x, s, y), numbers)?, ArrayView3::from_shape((x, x, w), &numbers[1..])?);
        let (o, r) =
            (ArrayView4::from_shape((s, s, w, v), &numbers[2..])?, ArrayView3::from_shape((y, y, v), &numbers[3..])?);
        Ok(Self { psi, l, o, r })
    }

    fn destination<'d>(&self, buffer: &'d mut [Complex64]) -> ArrayViewMut3<'d, Complex64> {
        ArrayViewMut3::from_shape(self.psi.dim(), buffer).expect("the buffer fits the largest site")
    }

    #[inline(never)]
    fn update_with_numbers(&self, buffer: &mut [Complex64]) {
        let (Self { psi, l, o, r }, mut next) = (self, self.destination(buffer));
        tensor! { next[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * r[-3,5,4]; }
    }

    #[inline(never)]
    fn update_with_letters(&self, buffer: &mut [Complex64]) {
        let (Self { psi, l, o, r }, mut next) = (self, self.destination(buffer));
        tensor! { next[a,t,b] = psi[x,s,y] * l[a,x,w] * o[t,s,w,v] * r[b,y,v]; }
    }
}

fn main() -> Result<()> {
    let bench = Bench::start("dmrg-sweep", Cores::One)?;
    let mut table = Table::new("DMRG updates with new extents at every site", "For each site", Unit::Seconds);
    for (name, least, most, count) in CASES.into_iter().filter(|case| bench.wants(case.0)) {
        let numbers: Array1<Complex64> = Data::unaligned().random(8 * most * most + 1024);
        let numbers = numbers.as_slice().expect("a new array is dense");
        let bonds = most - least + 1;
        let extents = |site: usize| {
            let (other, bond) = (site / (bonds * bonds) + site, |number: usize| least + number % bonds);
            [bond(site), bond(site / bonds + 3 * site), 2 + other % 3, 3 + other / 3 % 3, 3 + other / 9 % 3]
        };
        let sites = (0..count).map(extents).chain([[most, most, 4, 5, 5]]);
        let sites = sites.map(|extents| Site::new(numbers, extents)).collect::<Result<Vec<_>>>()?;

        let mut race = Race::<Vec<Complex64>>::new(&bench, name);
        race.ours(|buffer| sites.iter().for_each(|site| site.update_with_numbers(buffer)));
        race.enter(LETTERS, Role::Ours, |buffer| sites.iter().for_each(|site| site.update_with_letters(buffer)));
        let times = race.run(&mut vec![Complex64::ZERO; 4 * most * most], 0.6)?;
        table.push(Row::timed(&times, times.ours().max(times.of(LETTERS)) / sites.len() as f64));
    }
    bench.finish(&[table])
}
