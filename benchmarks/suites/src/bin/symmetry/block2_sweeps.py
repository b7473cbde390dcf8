"""block2's two-site DMRG with abelian charges, a fixed number of Davidson steps and no noise.

The argument is the run, as JSON. The line `apply` asks for the seconds of one application of the effective Hamiltonian
at the middle bond. Any other asks for a sweep, and the answer is its seconds, its energy and its applications.
"""

import importlib.metadata
import json
import os
import sys
import tempfile
import timeit
from collections.abc import Callable
from typing import Any

try:
    from pyblock2.driver.core import DMRGDriver, SymmetryTypes
except ImportError:
    sys.exit()

# No residual is this small, so every step is taken.
RESIDUAL = 1e-40


def driver_and_hamiltonian(run: dict[str, Any], scratch: str) -> tuple[Any, Any]:
    sites, repulsion = run["sites"], run["repulsion"]
    symmetry = SymmetryTypes.SGB if repulsion is None else SymmetryTypes.SZ
    driver = DMRGDriver(scratch=scratch, symm_type=symmetry, n_threads=1)
    if repulsion is None:
        driver.initialize_system(n_sites=sites, heis_twos=1, heis_twosz=0)
        terms = [
            (name, [n, n + 1], 1.0 if name == "ZZ" else 0.5) for name in ("PM", "MP", "ZZ") for n in range(sites - 1)
        ]
    else:
        driver.initialize_system(n_sites=sites, n_elec=sites, spin=0)
        hops = [pair for n in range(sites - 1) for pair in ([n, n + 1], [n + 1, n])]
        terms = [(name, pair, -1.0) for name in ("cd", "CD") for pair in hops]
        terms += [("cdCD", [n] * 4, repulsion) for n in range(sites)]
    builder = driver.expr_builder()
    for term in terms:
        builder.add_term(*term)
    return driver, driver.get_mpo(builder.finalize(), add_ident=False)


class Run:
    def __init__(self, run: dict[str, Any], scratch: str) -> None:
        self.driver, self.hamiltonian = driver_and_hamiltonian(run, scratch)
        self.bond, self.middle = run["bond"], run["sites"] // 2 - 1
        self.state = self.driver.get_random_mps("state", bond_dim=self.bond)
        # With -1 sweeps, this only sets the engine up.
        settings = {"dav_max_iter": run["steps"], "cutoff": 0.0, "store_wfn_spectra": False}
        self.driver.dmrg(self.hamiltonian, self.state, n_sweeps=-1, noises=[0.0], **settings)
        self.engine = self.driver._dmrg
        self.engine.me.init_environments(False)

    def sweep(self) -> tuple[float, float, int]:
        applications, start = 0, timeit.default_timer()
        pairs = range(self.state.n_sites - 1)
        for forward in (True, False):
            self.engine.me.prepare()
            for pair in pairs if forward else reversed(pairs):
                update = self.engine.blocking(pair, forward, self.bond, 0.0, RESIDUAL)
                applications += update.ndav
        return timeit.default_timer() - start, float(update.energies[0]), applications

    def apply(self) -> float:
        seconds = []

        def timed(scale: float, apply: Callable[..., None], vector: Any, product: Any, _: Any) -> None:
            start = timeit.default_timer()
            apply(vector, product, scale)
            if self.engine.me.center == self.middle:
                seconds.append(timeit.default_timer() - start)

        self.kernel = self.engine.eff_kernel = self.driver.make_kernel(timed)
        self.sweep()
        return min(seconds)


def main() -> None:
    # It writes a file for each bond, so it gets a folder in memory where there is one.
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.path.isdir("/dev/shm") else None) as scratch:
        run = Run(json.loads(sys.argv[1]), scratch)
        print(importlib.metadata.version("block2"), flush=True)
        for request in sys.stdin:
            print(json.dumps(run.apply() if request.strip() == "apply" else run.sweep()), flush=True)


main()
