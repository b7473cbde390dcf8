"""TeNPy's two-site DMRG, with a fixed number of Lanczos steps and no mixer.

The argument is the run, as JSON. Each line of input asks for a sweep: it has the residual at which Lanczos stops, and
whether the state has settled, so that both forms can be tried. The answer is the faster sweep's seconds, its energy and
its applications of the effective Hamiltonian.
"""

import json
import logging
import sys
import timeit
from typing import Any

try:
    import tenpy
except ImportError:
    sys.exit()


def model_and_start(run: dict[str, Any]) -> tuple[Any, Any]:
    chain = {"L": run["sites"], "bc_MPS": "finite"}
    if run["repulsion"] is None:
        model = tenpy.SpinChain({**chain, "S": 0.5, "Jx": 1.0, "Jy": 1.0, "Jz": 1.0, "conserve": "Sz"})
    else:
        model = tenpy.FermiHubbardChain({**chain, "t": 1.0, "U": run["repulsion"], "cons_N": "N", "cons_Sz": "Sz"})
    return model, tenpy.MPS.from_lat_product_state(model.lat, [["down"], ["up"]])


def sweep(engine: Any, combine: bool) -> tuple[float, float, int]:
    engine.combine, statistics = combine, engine.update_stats
    updates, start = len(statistics["N_lanczos"]), timeit.default_timer()
    engine.sweep()
    return timeit.default_timer() - start, statistics["E_total"][-1], sum(statistics["N_lanczos"][updates:])


def main() -> None:
    run = json.loads(sys.argv[1])
    # It warns of lost orthogonality wherever the Krylov space is smaller than the steps.
    logging.disable(logging.WARNING)
    tenpy.tools.optimization.set_level("skip_arg_checks")
    model, state = model_and_start(run)
    options = {
        "diag_method": "lanczos",
        "lanczos_params": {"N_min": run["steps"], "N_max": run["steps"]},
        "trunc_params": {"chi_max": run["bond"], "svd_min": None, "trunc_cut": run["cutoff"] ** 0.5},
    }
    engine = tenpy.TwoSiteDMRGEngine(state, model, options)
    compiled = "compiled" if tenpy.tools.optimization.have_cython_functions else "not compiled"
    print(f"{tenpy.__version__}, {compiled}", flush=True)
    for tolerance, is_settled in map(json.loads, sys.stdin):
        engine.lanczos_params["cutoff"] = tolerance
        forms = [True, False] if is_settled else [True]
        print(json.dumps(min(sweep(engine, combine) for combine in forms)), flush=True)


main()
