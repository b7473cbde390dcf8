"""The algorithm of `examples/science/tebd/chain.rs` in NumPy, as matrix products that permute nothing.

The arguments are the spins, the bond and the time step. Each line of input is a number of steps to take.
One more is then taken on a copy, and the answer is its seconds and the magnetisations after it.
"""

import json
import sys
import timeit
from typing import Any

try:
    import numpy as np
except ImportError:
    sys.exit()


def half_step(dt: float) -> Any:
    z, up = np.diag([0.5, -0.5]), np.diag([1.0], 1)
    levels, states = np.linalg.eigh(np.kron(z, z) + (np.kron(up, up.T) + np.kron(up.T, up)) / 2)
    return (states * np.exp(-0.5j * dt * levels)) @ states.T


def split(left: Any, right: Any, gate: Any, bond: int) -> tuple[Any, Any, Any]:
    a, c, b = len(left), len(right), right.shape[2]
    pair = gate @ (left.reshape(2 * a, c) @ right.reshape(c, 2 * b)).reshape(a, 4, b)
    u, values, v = np.linalg.svd(pair.reshape(2 * a, 2 * b), full_matrices=False)
    return u[:, :bond].reshape(a, 2, -1), values[:bond], v[:bond].reshape(-1, 2, b)


def step(sites: list[Any], gate: Any, bond: int) -> None:
    bonds = range(len(sites) - 1)
    for n in bonds:
        u, values, v = split(sites[n], sites[n + 1], gate, bond)
        sites[n], sites[n + 1] = u, values[:, None, None] * v
    for n in reversed(bonds):
        u, values, v = split(sites[n], sites[n + 1], gate, bond)
        sites[n], sites[n + 1] = u * values, v


def magnetisations(sites: list[Any]) -> list[float]:
    environment, means = np.ones((1, 1)), []
    for site in sites:
        density = np.einsum("ac,asb,csd->sbd", environment, site.conj(), site, optimize=True)
        up, down = np.trace(density, axis1=1, axis2=2).real
        means.append((up - down) / (up + down) / 2)
        environment = density.sum(axis=0)
    return means


def main() -> None:
    spins, bond, gate = int(sys.argv[1]), int(sys.argv[2]), half_step(float(sys.argv[3]))
    sites = [np.eye(2, dtype=complex)[n % 2].reshape(1, 2, 1) for n in range(spins)]
    print(np.__version__, flush=True)
    for steps in map(int, sys.stdin):
        for _ in range(steps):
            step(sites, gate, bond)
        copy, start = list(sites), timeit.default_timer()
        step(copy, gate, bond)
        print(json.dumps([timeit.default_timer() - start, magnetisations(copy)]), flush=True)


main()
