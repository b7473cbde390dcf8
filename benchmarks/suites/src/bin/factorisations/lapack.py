"""A tensor's factorisations by a reshape and LAPACK, for the harness's worker."""

import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg

# A call gives the numbers to compare, and no gradients. Its memory is not measured.
Prepared = tuple[Callable[[], Any], int]

# Larger matrices take too long to try twice, and SciPy copies them less.
TRIAL_SIDE = 256


def faster(tensor: Any, by_scipy: Callable[[Any], Any], by_numpy: Callable[[Any], Any]) -> Callable[[], Any]:
    side = tensor.shape[0] * tensor.shape[1]
    calls = [lambda: by_scipy(tensor.reshape(side, -1)), lambda: by_numpy(tensor.reshape(side, -1))]
    return min(calls, key=lambda call: min(timeit.repeat(call, number=1, repeat=5))) if side <= TRIAL_SIDE else calls[0]


def svd(tensor: Any) -> Prepared:
    factorise = faster(
        tensor,
        lambda matrix: scipy.linalg.svd(matrix, full_matrices=False, check_finite=False),
        lambda matrix: np.linalg.svd(matrix, full_matrices=False),
    )

    def call() -> Any:
        u, values, v = factorise()
        u.reshape(*tensor.shape[:2], -1), v.reshape(-1, *tensor.shape[2:])
        return values, []

    return call, 0


def qr(tensor: Any) -> Prepared:
    factorise = faster(
        tensor, lambda matrix: scipy.linalg.qr(matrix, mode="economic", check_finite=False), np.linalg.qr
    )

    def call() -> Any:
        q, r = factorise()
        q.reshape(*tensor.shape[:2], -1), r.reshape(-1, *tensor.shape[2:])
        return abs(r.diagonal()), []

    return call, 0


def eigh(tensor: Any) -> Prepared:
    factorise = faster(
        tensor, lambda matrix: scipy.linalg.eigh(matrix, driver="evd", check_finite=False), np.linalg.eigh
    )

    def call() -> Any:
        values, vectors = factorise()
        vectors.reshape(*tensor.shape[:2], -1)
        return values, []

    return call, 0
