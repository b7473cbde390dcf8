"""TeNPy's two-site effective Hamiltonian, on the tensors of `structure.rs`."""

import timeit
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import tenpy
from tenpy.algorithms.mps_common import TwoSiteH
from tenpy.linalg import np_conserved as npc

LABELS = {
    "L": ["vR*", "wR", "vR"],
    "theta": ["vL", "p0", "p1", "vR"],
    "W1": ["wL", "wR", "p", "p*"],
    "W2": ["wL", "wR", "p", "p*"],
    "R": ["vL*", "wL", "vL"],
}


def block_tensor(elements: Any, outline: Any, labels: list[str], spaces: Any, charges: Any) -> Any:
    legs = [
        npc.LegCharge.from_qind(charges, np.cumsum([0, *spaces[name]["dims"]]), spaces[name]["charges"], arrow)
        for name, arrow in zip(outline["spaces"], outline["arrows"])
    ]
    tensor = npc.zeros(legs, qtotal=outline["total"], labels=labels)
    for sectors in sorted(outline["blocks"]):
        block = tensor.get_block(np.array(sectors), insert=True)
        block.flat, elements = elements[: block.size], elements[block.size :]
    return tensor


def environment(arrays: dict[str, Any]) -> Any:
    """An `MPOEnvironment` of two sites, without the state and the model that its constructor asks for."""
    made = object.__new__(tenpy.MPOEnvironment)
    made.H = SimpleNamespace(get_W=lambda site: arrays[f"W{site + 1}"], dtype=np.dtype(float))
    made.get_LP = lambda *_, **__: arrays["L"].copy()
    # The order in which TeNPy's own sweeps leave it.
    made.get_RP = lambda *_, **__: arrays["R"].transpose(["vL", "wL", "vL*"])
    return made


class Form:
    """One of the two forms, which keeps its last result."""

    def __init__(self, arrays: dict[str, Any], combine: bool) -> None:
        self.hamiltonian = TwoSiteH(environment(arrays), 0, combine)
        self.theta = self.result = self.hamiltonian.combine_theta(arrays["theta"].copy())

    def apply(self) -> tuple["Form", tuple[()]]:
        self.result = self.hamiltonian.matvec(self.theta)
        return self, ()

    def __array__(self, *_: Any, **__: Any) -> Any:
        return self.result.split_legs().transpose(LABELS["theta"]).to_ndarray()


def application(*elements: Any, charge_names: list[str], spaces: Any, tensors: Any) -> tuple[Callable[[], Any], int]:
    tenpy.tools.optimization.set_level("skip_arg_checks")
    charges = npc.ChargeInfo([1] * len(charge_names), charge_names)
    arrays = {
        name: block_tensor(own, tensors[name], labels, spaces, charges)
        for own, (name, labels) in zip(elements, LABELS.items())
    }
    calls = [Form(arrays, combine).apply for combine in (True, False)]
    return min(calls, key=lambda call: min(timeit.repeat(call, number=1, repeat=5))), 0
