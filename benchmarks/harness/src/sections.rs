//! The sections of the results page, in its order, each with what a reader needs to know about its cases.

/// What measures a section.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The program of the section's name.
    Suite,
    /// An example of `einsmith-plan` that prints tables.
    PlannerExample(&'static str),
    /// A script in `networks/` that prints tables.
    NetworkScript(&'static str),
    /// The program in `networks/` that plans the folder `orders` of the cases.
    Orders,
    /// The program in `gpu/`, which needs a card.
    Gpu,
    /// Every suite, built against two revisions.
    Revisions,
}

pub struct Section {
    pub name: &'static str,
    pub source: Source,
    pub(crate) heading: &'static str,
    pub(crate) about: &'static str,
}

const fn suite(name: &'static str, heading: &'static str, about: &'static str) -> Section {
    Section { name, source: Source::Suite, heading, about }
}

pub const SECTIONS: &[Section] = &[
    suite(
        "dmrg",
        "The DMRG update",
        "`psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * r[-3,5,4]` on `Complex64`, with extents known only at \
         run time. \"With letters\" is the same statement with identifiers for labels, so its order is picked on each \
         call. The share of peak is that of the slower spelling, at 8 flops per complex multiplication. einsmith's \
         times include restoring `psi` before each call; the peers write to another array instead.",
    ),
    suite(
        "dmrg-sweep",
        "DMRG with extents that change",
        "A thread keeps the steps that it has prepared. \"No shape kept\" has over a thousand shapes, so every step is \
         prepared afresh.",
    ),
    suite(
        "tiny",
        "Tiny work",
        "The first four cases are nested Rust arrays. \"By hand\" is a plain loop nest with constant extents, except \
         for the dot product.",
    ),
    suite(
        "first-call",
        "The first call",
        "Each process runs one statement. The time includes detecting the CPU, the first use of scratch, and the page \
         faults that load the code.",
    ),
    suite(
        "gemm-small",
        "Small matrix products",
        "A case `MxNxK` is `c[i,j] = a[i,k] * b[k,j]` with these extents of `i`, `j` and `k`. `c32` and `c64` are \
         `Complex32` and `Complex64`. `nano-gemm`'s plan and LIBXSMM's compiled kernel are made before the clock \
         starts. LIBXSMM has no complex kernels.",
    ),
    suite(
        "gemm-large",
        "Large matrix products",
        "Products above 10¹⁰ `f64` multiplications, or their cost in another type, are left out.",
    ),
    suite(
        "mixed",
        "Real times complex, and conjugates",
        "The baseline and `faer` get the operands already converted or conjugated.",
    ),
    suite("matvec", "Matrix times vector", "A case names the rows and columns of `A`."),
    suite(
        "tccg",
        "Large contractions",
        "The `tccg` cases are from Springer and Bientinesi's benchmark (github.com/HPAC/tccg). Each is compiled as a \
         `tensor!` statement on `ArrayD`. A case above 3·10⁹ multiplications, or 4·10⁷ elements in one array, has its \
         largest extents scaled down; `÷4.0` after its name means a quarter of the work.\n\n\
         NumPy runs `einsum` with its path found beforehand or, where that is faster, with its own loops. TBLIS is \
         called through `pytblis.mult`. `opt_einsum` and `cpueinsum` run a prepared plan. All write into an existing \
         row-major array. `opt_einsum` calls NumPy, so it counts as NumPy where it is the faster of the two.",
    ),
    suite(
        "einbench",
        "Irregular contractions",
        "The `einbench` cases are those above a million multiplications in a subset of github.com/jcmgray/einbench. \
         They run as the large contractions do.",
    ),
    suite(
        "batched",
        "Batched contractions",
        "Attention, and a batch label on the fastest axis. They run as the large contractions do.",
    ),
    suite(
        "hptt",
        "Permutations",
        "The `hptt` cases are from the benchmark of github.com/springer13/hptt, about 200 MiB an array. The plain copy \
         is `copy_from_slice` between the same two arrays.",
    ),
    suite(
        "survey",
        "Random steps",
        "Seeded random steps of each family, in all four float types, beside their limits. Here the limit is the \
         longer of the arithmetic at the FMA peak and a copy that moves as many bytes. `--seed` draws other steps.",
    ),
    suite(
        "awkward",
        "Awkward shapes",
        "Shapes that defeat packing and plain streaming, beside NumPy and the loops that one would write first. \
         einsmith runs a prepared `Plan`, or `einsum` where the case makes a new array.",
    ),
    suite(
        "generic",
        "Integers and other types",
        "Products are named `MxNxK`, and their loop has the order whose innermost axis is dense. Each loop is safe Rust \
         over slices, built for the default target. Max-plus is a type of the suite's own, on `f64`.",
    ),
    suite(
        "threads",
        "Threads",
        "Two independent FMA loops show the most that arithmetic can gain on the machine. The last two cases are bound \
         by memory.",
    ),
    suite(
        "factorisations",
        "Factorisations",
        "A case of side `n` is a tensor of shape `[n/4, 4, n/4, 4]`, split in the middle, with all its vectors. LAPACK \
         is a reshape and the faster of `numpy.linalg` and `scipy.linalg`: `gesdd`, `geqrf` with `orgqr`, and `heevd`. \
         Its times include Python's, which is much of them at side 16. Truncated cases have random singular vectors, \
         and their values are checked against the full decomposition's.",
    ),
    suite(
        "grad",
        "Gradients",
        "The `einsmith` column is `grad!` for every variable. JAX runs `jit` of `value_and_grad`, compiled beforehand, \
         on the same core.",
    ),
    suite(
        "ipeps",
        "Gradients through a whole program",
        "The code of the example `ipeps`: an energy after 20 steps of CTMRG from a random tensor, and its gradient, in \
         `f64`. JAX runs `jit` of `value_and_grad` over a `scan`, compiled beforehand, with a hand-written rule for the \
         truncated `eigh`. einsmith's memory is all heap, scratch included. JAX's is the buffers that XLA plans, \
         without LAPACK's workspace.",
    ),
    suite(
        "formulas",
        "Formulas",
        "The loops are safe Rust over slices, built for the default target, with every short extent a constant; \
         einsmith learns the extents of its `ndarray` operands only at run time. The Fock matrix's peer is the same \
         statement multiplied out by hand. Gather and scatter include einsmith's check of all indices before it \
         writes. In DF-MP2, NumPy sees that its two factors are one array, and halves the product.",
    ),
    suite(
        "programs",
        "Whole programs",
        "The code of the examples `ising_trg` and `tebd`. TRG runs beside the example of the release, which takes whole \
         SVDs from `faer`; errors are in the free energy, against Onsager's. TEBD starts from a Néel \
         state, and runs in `Complex64`, beside the same sweeps as NumPy's matrix products and `linalg.svd`.",
    ),
    suite(
        "symmetry",
        "Symmetric tensors",
        "The code of the example `hubbard`, in `f64`. A case names its chain and its bond: Heisenberg's has 32 sites and \
         conserves spin; Hubbard's has 16 at U = 4 and half filling, and conserves charge too.\n\n\
         An application is `l[a,x,c] * psi[c,p,q,d] * w1[x,y,s,p] * w2[y,z,t,q] * r[b,z,d]`, into an existing tensor. It \
         has the blocks of the middle bond of einsmith's converged run, or those of a file, with random elements. \
         \"As fermions\" has the same blocks with a parity. TeNPy gets the same tensors, and runs the faster of its two \
         forms without argument checks; what `combine=True` contracts beforehand is not timed. block2 takes no tensors \
         from outside, so its time is that at the middle bond of its own run. A first application runs on a new thread, \
         which has no plan but has applied a structure with larger sectors.\n\n\
         A sweep goes to the right and back, with 8 Krylov steps at each bond; TeNPy visits the two end bonds once. \
         The runs take turns, and a sweep's time is the best of the last three of eight. einsmith and TeNPy \
         start from a Néel state, and in the first five sweeps stop at a residual of 10⁻¹⁰. TeNPy has no mixer; it \
         runs those five with `combine=True`, and the others in both forms. block2 (abelian charges, Davidson, no \
         noise) starts from a random state at full bonds.\n\n\
         The heap is measured after each sweep, on a new thread, and no two sweeps have the same bond.",
    ),
    suite(
        "compile-time",
        "Compile time",
        "A crate holds zero, one or five different statements without hints, on `Complex64` arrays. Each time is the \
         best of three builds, linking included; the clean build is timed once, after the downloads.",
    ),
    Section {
        name: "planner",
        source: Source::PlannerExample("figures"),
        heading: "The planner",
        about: "Without hints, `tensor!` picks from up to 64 orders. The first table gives the pick's cost over the \
                optimum on real networks: at the extents that their users bring, and over 3,000 draws of extents, half \
                log-uniform from 2 to 128 and half repeating three sizes. Times are unoptimised, as a macro's are.",
    },
    Section {
        name: "networks",
        source: Source::NetworkScript("speed.py"),
        heading: "Run-time networks",
        about: "`einsum` and a prepared `Plan`, on contractions from a dot product to a MERA layer.",
    },
    Section {
        name: "search",
        source: Source::NetworkScript("search.py"),
        heading: "Orders of large networks",
        about: "The cost of the default search's order, in multiplications, over that of cotengra's. In a fraction of \
                a second cotengra finishes only a trial or two, so the last column is the fairer one.",
    },
    Section {
        name: "orders",
        source: Source::Orders,
        heading: "Orders beside published costs",
        about: "The default plan in `Complex64`, without a limit and within each that it exceeds. Costs in \
                multiplications, bytes and slices are given as log2. The networks with a published cost are those of \
                github.com/TensorBFS/OMEinsumContractionOrdersBenchmark, and `sycamore_simplified` is cotengra's.",
    },
    Section {
        name: "gpu",
        source: Source::Gpu,
        heading: "On a GPU",
        about: "A turn queues calls for 20 ms and then waits for the card, and a time is the best of eight turns. All \
                results are row-major. The matrix products write into an existing array, as bare cuBLAS does. All other \
                calls take a new one from their library's pool. Cases from files run as prepared plans, in `f64`.",
    },
    Section {
        name: "against",
        source: Source::Revisions,
        heading: "Beside the last release",
        about: "From `--against`. Both builds of a suite run at once, and take turns at each case on one core. \
                Differences of a few percent are within the noise.",
    },
];
