"""Times one-shot and prepared contractions beside cpueinsum, NumPy and opt_einsum. Set OPENBLAS_NUM_THREADS=1."""

import timeit
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

import numpy as np
import opt_einsum
from driver import ask, print_table

# Name, subscripts, extents, and whether the elements are complex.
CASES = [
    ("dot, 100", "i,i->", "i=100", False),
    ("matrix product, 4", "ij,jk->ik", "ijk=4", False),
    ("matrix product, 32", "ij,jk->ik", "ijk=32", False),
    ("matrix product, 256", "ij,jk->ik", "ijk=256", False),
    ("batch of products", "bij,bjk->bik", "b=200 ijk=6", False),
    ("scrambled pair", "aebf,dfce->abcd", "abcdef=12", False),
    ("matrix chain", "ab,bc,cd,de,ef->af", "ace=40 bdf=12", False),
    ("DMRG update", "xsy,axw,bswv,cyv->abc", "xyac=8 sb=4 wv=7", True),
    ("DMRG, two sites", "awb,bscu,wtsv,vruy,cyd->atdr", "abcd=64 stur=2 wvy=5", False),
    ("integral transform", "pi,qj,pqrs,rk,sl->ijkl", "pqrsijkl=16", False),
    ("CTMRG corner", "ab,buc,ald,ulef->dfce", "abcd=24 ulef=4", True),
    ("MERA ascent", "Aabc,bdef,aegC,chdi,figj,Bhkl,jklD->ABCD", "ABCDabcdefghijkl=4", False),
]


def seconds(call: Callable[[], object]) -> float:
    calls = max(1, int(3e-3 / min(timeit.repeat(call, number=1, repeat=2))))
    return min(timeit.repeat(call, number=calls, repeat=7)) / calls


def measure(subscripts: str, sizes: str, is_complex: bool) -> dict[str, list[float]]:
    groups = (group.split("=") for group in sizes.split())
    extents = {label: int(extent) for labels, extent in groups for label in labels}
    shapes = [tuple(extents[label] for label in term) for term in subscripts.split("->")[0].split(",")]
    arrays = [np.random.default_rng(0).random(shape).astype(complex if is_complex else float) for shape in shapes]
    [rust] = ask([{"task": "time", "subscripts": subscripts, "shapes": shapes, "complex": is_complex}])

    # NumPy gets the faster of its two modes, and no limit on its temporaries.
    einsum = partial(np.einsum, subscripts, *arrays)
    plain = seconds(einsum) if len(arrays) == 2 else float("inf")
    path = np.einsum_path(subscripts, *arrays, optimize=("optimal", 2**40))[0]
    expression = opt_einsum.contract_expression(subscripts, *shapes, optimize="dp")
    return {
        "One-shot": [
            *rust["once"],
            min(plain, seconds(partial(einsum, optimize=("greedy", 2**40)))),
            seconds(partial(opt_einsum.contract, subscripts, *arrays)),
        ],
        "Prepared": [
            *rust["prepared"],
            min(plain, seconds(partial(einsum, optimize=path))),
            seconds(partial(expression, *arrays)),
        ],
    }


def main() -> None:
    times = {name: measure(subscripts, sizes, is_complex) for name, subscripts, sizes, is_complex in CASES}
    for mode in ["One-shot", "Prepared"]:
        rows = [[name, *(f"{time * 1e6:.2f}" for time in row[mode])] for name, row in times.items()]
        means = (geometric_mean(row[mode][peer] / row[mode][0] for row in times.values()) for peer in range(4))
        rows.append(["geometric mean, over einsmith", *(f"{mean:.2f}" for mean in means)])
        print_table([f"{mode}, us", "einsmith", "cpueinsum", "NumPy", "opt_einsum"], rows)
    [dmrg] = ask([{"task": "time_macro"}])
    row = [f"{dmrg['plan'] * 1e6:.2f}", f"{dmrg['macro'] * 1e6:.2f}", f"{dmrg['plan'] / dmrg['macro']:.2f}"]
    print_table(["DMRG update as a plan, us", "As `tensor!`, us", "Ratio"], [row])


if __name__ == "__main__":
    main()
