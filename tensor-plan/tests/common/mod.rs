//! Networks that users bring, and how well a portfolio serves them. Shared with the `figures` example.

use einsmith_plan::{Label, Network, Order, Size};

/// A network in NumPy's subscripts, and sets of extents that its users bring, such as `"abc=64 s=2"`.
pub struct Real {
    pub name: &'static str,
    pub subscripts: &'static str,
    pub extents: &'static [&'static str],
}

pub const REAL: &[Real] = &[
    Real {
        name: "DMRG, one site",
        subscripts: "awb,bsc,wtsv,cvd->atd",
        extents: &[
            "abcd=8 st=4 wv=7",
            "abcd=271 st=3 wv=5",
            "abcd=2000 st=2 wv=5",
            "abcd=500 st=4 wv=900",
            "ab=2 cd=4 st=2 wv=5",
        ],
    },
    Real {
        name: "DMRG, environment",
        subscripts: "awb,bsd,wtsv,atc->cvd",
        extents: &["abcd=271 st=3 wv=5", "ab=64 cd=128 st=2 wv=5", "abcd=16 st=4 wv=30"],
    },
    Real {
        name: "DMRG, two sites",
        subscripts: "awb,bscu,wtsv,vruy,cyd->atdr",
        extents: &[
            "abcd=271 stur=3 wvy=5",
            "abcd=9 stur=2 wvy=5",
            "abcd=2000 stur=2 wvy=3",
            "abcd=500 stur=4 wvy=200",
            "abcd=32 stur=16 wvy=4",
        ],
    },
    Real {
        name: "CTMRG, corner",
        subscripts: "ab,buc,ald,ulef->dfce",
        extents: &["abcd=64 ulef=9", "abcd=200 ulef=36", "abcd=16 ulef=2", "abcd=16 ulef=25"],
    },
    Real {
        name: "CTMRG, two-layer corner",
        subscripts: "ab,buUc,alLd,sulef,sULEF->dfFceE",
        extents: &[
            "abcd=64 ulefULEF=4 s=2",
            "abcd=300 ulefULEF=8 s=3",
            "abcd=8 ulefULEF=2 s=2",
            "abcd=25 ulefULEF=5 s=4",
        ],
    },
    Real {
        name: "CTMRG, projected corner",
        subscripts: "ab,buUc,alLd,sulef,sULEF,dfFx,ceEy->xy",
        extents: &["abcdxy=64 ulefULEF=4 s=2", "abcdxy=300 ulefULEF=8 s=3", "abcdxy=8 ulefULEF=2 s=2"],
    },
    Real {
        name: "CTMRG, two corners",
        subscripts: "ab,buc,ald,ulef,cvg,gh,hri,verj->dfji",
        extents: &["abcdghi=64 ulefvrj=9", "abcdghi=200 ulefvrj=36", "abcdghi=16 ulefvrj=2"],
    },
    Real {
        name: "Integral transform",
        subscripts: "pi,qj,pqrs,rk,sl->ijkl",
        extents: &[
            "pqrsijkl=100",
            "pqrs=100 ik=10 jl=90",
            "pqrs=200 ij=20 kl=180",
            "pqrs=120 i=8 jkl=112",
            "pqrs=300 ijkl=12",
            "pqrs=150 ijk=15 l=135",
        ],
    },
    Real {
        name: "Density-fitted transform",
        subscripts: "pi,qa,pqx,xy,rsy,rj,sb->iajb",
        extents: &["pqrs=100 ij=10 ab=90 xy=300", "pqrs=500 ij=40 ab=460 xy=1500", "pqrs=24 ij=5 ab=19 xy=84"],
    },
    Real {
        name: "Hypercontraction, integrals",
        subscripts: "px,qx,xy,ry,sy->pqrs",
        extents: &["pqrs=50 xy=400", "pr=10 qs=90 xy=600", "pqrs=12 xy=200"],
    },
    Real {
        name: "Hypercontraction, exchange",
        subscripts: "px,qx,xy,ry,sy,qs->pr",
        extents: &["pqrs=50 xy=400", "pqrs=500 xy=3000", "pqrs=12 xy=200"],
    },
    Real {
        name: "Hypercontraction, ladder",
        subscripts: "ax,cx,xy,by,dy,ijcd->ijab",
        extents: &["ij=10 abcd=90 xy=400", "ij=40 abcd=400 xy=2000", "ij=5 abcd=19 xy=200"],
    },
    Real {
        name: "Attention, scores",
        subscripts: "bsm,mhd,btn,nhd->bhst",
        extents: &["b=8 st=512 mn=768 h=12 d=64", "b=32 s=1 t=2048 mn=4096 h=32 d=128", "b=1 st=16 mn=64 h=4 d=16"],
    },
    Real {
        name: "Attention, linear",
        subscripts: "bsm,mhd,btn,nhd,btp,phe,heo->bso",
        extents: &[
            "b=8 st=512 mnpo=768 h=12 de=64",
            "b=2 st=8192 mnpo=512 h=8 de=64",
            "b=16 st=32 mnpo=1024 h=8 de=128",
        ],
    },
    Real {
        name: "Matrix chain",
        subscripts: "ab,bc,cd,de,ef,fg->ag",
        extents: &["abcdefg=100", "abcdef=100 g=1", "aceg=500 bdf=10"],
    },
    Real {
        name: "MERA, ternary ascent",
        subscripts: "Aabc,bdef,aegC,chdi,figj,Bhkl,jklD->ABCD",
        extents: &["ABCDabcdefghijkl=6", "ABCDabcdefghijkl=16", "ABCD=8 abcdefghijkl=2"],
    },
];

impl Real {
    pub fn network(&self) -> Network {
        let labels = |term: &str| term.bytes().map(|letter| Label(letter.into())).collect();
        let (inputs, output) = self.subscripts.split_once("->").unwrap();
        Network { inputs: inputs.split(',').map(labels).collect(), output: labels(output) }
    }

    /// The cost of the best of `orders` over the optimum, at its worst among the users' extents.
    pub fn worst_for_users(&self, orders: &[Order]) -> f64 {
        let table = |text: &&str| {
            let mut extents = vec![0; 128];
            for (letters, extent) in text.split(' ').filter_map(|group| group.split_once('=')) {
                letters.bytes().for_each(|letter| extents[usize::from(letter)] = extent.parse().unwrap());
            }
            extents
        };
        *ratios(&self.network(), orders, self.extents.iter().map(table)).last().unwrap()
    }

    /// The same ratio, ascending, for extents from 2 to 128: half of them log-uniform, half repeating three sizes.
    pub fn ratios_on_draws(&self, orders: &[Order], draws: usize) -> Vec<f64> {
        let mut random = fastrand::Rng::with_seed(3);
        let table = |draw| {
            let sizes: Vec<usize> = (0..128).map(|_| (2.0 * 64f64.powf(random.f64())).round() as usize).collect();
            if draw % 2 == 0 { sizes } else { (0..128).map(|_| sizes[random.usize(0..3)]).collect() }
        };
        ratios(&self.network(), orders, (0..draws).map(table))
    }
}

fn ratios(network: &Network, orders: &[Order], tables: impl Iterator<Item = Vec<usize>>) -> Vec<f64> {
    let steps: Vec<_> = orders.iter().map(|order| network.step_labels(order)).collect();
    let ratio = |extents: Vec<usize>| {
        let step_cost = |labels: &Vec<Label>| labels.iter().map(|label| extents[label.0] as f64).product::<f64>();
        let picked = steps.iter().map(|steps| steps.iter().map(step_cost).sum()).fold(f64::MAX, f64::min);
        let sizes: Vec<Size> = extents.iter().map(|&extent| Size::number(extent)).collect();
        picked / network.multiplications(&network.cheapest_order(&sizes), &extents)
    };
    let mut ratios: Vec<f64> = tables.map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    ratios
}

/// A closed network of tensors of rank 3, joined at random.
pub fn random_cubic(tensors: usize, seed: u64) -> Network {
    let mut ends: Vec<Label> = (0..3 * tensors).map(|end| Label(end / 2)).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut ends);
    Network { inputs: ends.chunks(3).map(<[Label]>::to_vec).collect(), output: Vec::new() }
}
