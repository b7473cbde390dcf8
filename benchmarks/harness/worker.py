"""Times the Python peers for the benchmark harness.

Each request is a line of JSON on standard input, and `load` is followed by the operands' bytes.
Each reply is a line of JSON: `{"Ok": value}` or `{"Err": reason}`.
"""

import importlib
import importlib.metadata
import json
import math
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

Call = Callable[[], Any]

PACKAGES = {
    "NumPy": "numpy",
    "opt_einsum": "opt_einsum",
    "TBLIS": "pytblis",
    "JAX": "jax",
    "LAPACK": "scipy",
    "TeNPy": "physics-tenpy",
}

# Above this many multiplications, NumPy's own loops take too long to be worth trying. Integers have no BLAS.
PLAIN_LOOP_LIMIT = 3e7


def reply(kind: str, value: object) -> None:
    print(json.dumps({kind: value}), flush=True)


try:
    import numpy as np
except ImportError:
    reply("Err", "NumPy is not installed")
    sys.exit()


class Worker:
    """One job's operands, and each peer's prepared call on them."""

    def __init__(self) -> None:
        self.task = ""
        self.operands: list[Any] = []
        self.destination: Any = None
        self.result: Any = None
        self.calls: dict[str, Call] = {}
        self.peak_bytes = 0

    def version(self, peer: str) -> str:
        package = PACKAGES[peer]
        version = importlib.metadata.version(package)
        return f"through {package} {version}" if peer in ("TBLIS", "LAPACK") else version

    def openblas(self) -> str:
        for library in (Path(np.__file__).parent.parent / "numpy.libs").glob("libscipy_openblas64_*"):
            return str(library)
        raise ImportError("this NumPy bundles no OpenBLAS")

    def load(self, task: str, dtype: str, shapes: list[list[int]]) -> None:
        self.calls.clear()
        self.task, self.destination, self.result = task, None, None
        self.operands = [np.empty(shape, dtype) for shape in shapes]
        for operand in self.operands:
            sys.stdin.buffer.readinto(operand.reshape(-1).view(np.uint8))  # type: ignore[union-attr]

    def prepare(self, peer: str) -> None:
        if self.task in FORMULAS:
            self.calls[peer] = formula_call(peer, FORMULAS[self.task], self.operands)
            return
        if peer == "JAX":
            self.calls[peer] = jax_gradients(self.task, self.operands)
            return
        if self.destination is None:
            extents = label_extents(self.task, self.operands)
            shape = [extents[label] for label in self.task.split("->")[1]]
            self.destination = np.empty(shape, self.operands[0].dtype)
        prepare = {"NumPy": numpy_einsum, "opt_einsum": opt_einsum_expression, "TBLIS": tblis_call}[peer]
        self.calls[peer] = prepare(self.task, self.operands, self.destination)
        spoil(self.destination)

    def prepare_script(self, peer: str, script: str, settings: dict[str, Any]) -> None:
        if peer == "JAX":
            synchronous_jax()
        names: dict[str, Any] = {"__name__": "script"}
        exec(script, names)  # noqa: S102 (it is a source file of the suite)
        self.calls[peer], self.peak_bytes = names[self.task](*self.operands, **settings)

    def peak(self) -> int:
        return self.peak_bytes

    def time(self, peer: str, calls: int) -> float:
        call = self.calls[peer]
        start = timeit.default_timer()
        for _ in range(calls):
            self.result = call()
        return timeit.default_timer() - start

    def sample(self, size: int, step: int) -> list[float]:
        """Samples the last result as the harness does, and spoils the destination for the next peer."""
        if self.task in FORMULAS:
            arrays = [self.result]
        elif self.destination is None:
            value, gradients = self.result
            # JAX's complex gradients are the conjugates of einsmith's.
            arrays = [value, *map(np.conj, gradients)]
        else:
            arrays = [self.destination]
        numbers: list[float] = []
        for array in map(np.asarray, arrays):
            parts = array.reshape(-1).view(np.int32 if is_integer(array) else array.real.dtype)
            numbers += parts[np.arange(min(size, parts.size)) * step % parts.size].tolist()
        if self.destination is not None:
            spoil(self.destination)
        return numbers


def is_integer(array: Any) -> bool:
    return bool(array.dtype.kind == "i")


def spoil(destination: Any) -> None:
    destination.fill(-1 if is_integer(destination) else math.nan)


def label_extents(subscripts: str, operands: list[Any]) -> dict[str, int]:
    terms = subscripts.split("->")[0].split(",")
    # Sorted, so that an extent of 1 gives way to the one that it is broadcast to.
    return dict(sorted((label, extent) for term, x in zip(terms, operands) for label, extent in zip(term, x.shape)))


def numpy_einsum(subscripts: str, operands: list[Any], out: Any) -> Call:
    """The faster of the BLAS route, with its path found beforehand, and NumPy's own loops."""
    if len(operands) == 1:
        view = np.einsum(subscripts, operands[0])
        return lambda: np.copyto(out, view)
    path = np.einsum_path(subscripts, *operands, optimize="optimal")[0]

    def optimised() -> Any:
        return np.einsum(subscripts, *operands, out=out, optimize=path)

    def plain() -> Any:
        return np.einsum(subscripts, *operands, out=out)

    if not is_integer(out) and math.prod(label_extents(subscripts, operands).values()) > PLAIN_LOOP_LIMIT:
        return optimised
    return min([optimised, plain], key=lambda call: min(timeit.repeat(call, number=1, repeat=2)))


def opt_einsum_expression(subscripts: str, operands: list[Any], out: Any) -> Call:
    shapes = [operand.shape for operand in operands]
    expression = importlib.import_module("opt_einsum").contract_expression(subscripts, *shapes)
    if out.ndim == 0:
        # Its `out` argument needs at least one axis.
        return lambda: np.copyto(out, expression(*operands, backend="numpy"))
    return lambda: expression(*operands, out=out, backend="numpy")


def tblis_call(subscripts: str, operands: list[Any], out: Any) -> Call:
    """Calls the bindings themselves, so that nothing is parsed or allocated."""
    tblis = importlib.import_module("pytblis")
    inputs, output = subscripts.split("->")
    terms = inputs.split(",")
    if len(operands) == 1:
        return lambda: tblis.add(operands[0], out, terms[0], output, alpha=1.0, beta=0.0)
    if (set(terms[0]) ^ set(terms[1])) - set(output):
        return lambda: tblis.contract(subscripts, *operands, out=out, allow_partial_trace=True)
    return lambda: tblis.mult(*operands, out, *terms, output)


def softmax(xp: Any, s: Any) -> Any:
    e = xp.exp(s - s.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def layer_norm(xp: Any, x: Any, gain: Any, bias: Any) -> Any:
    centred = x - x.mean(axis=-1, keepdims=True)
    return centred / xp.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-5) * gain + bias


def gaussian(xp: Any, x: Any, y: Any) -> Any:
    return xp.exp(x @ y.T - (x * x).sum(axis=1)[:, None] / 2 - (y * y).sum(axis=1) / 2)


def mp2(xp: Any, b: Any, eo: Any, ev: Any) -> Any:
    g = xp.tensordot(b, b, axes=(2, 2))
    gaps = eo[:, None] - ev - 4
    return (g * (2 * g - g.transpose(0, 3, 2, 1)) / (gaps[:, :, None, None] + gaps)).sum()


def attention(xp: Any, q: Any, k: Any, v: Any) -> Any:
    scores = q @ k.transpose(0, 2, 1) / 8
    return softmax(xp, xp.where(xp.tri(q.shape[1], dtype=bool), scores, -math.inf)) @ v


FORMULAS: dict[str, Callable[..., Any]] = {
    "softmax": softmax,
    "layer_norm": layer_norm,
    "gaussian": gaussian,
    "mp2": mp2,
    "attention": attention,
}


def synchronous_jax() -> Any:
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    return jax


def formula_call(peer: str, formula: Callable[..., Any], operands: list[Any]) -> Call:
    """The formula on NumPy, or compiled beforehand by `jit`, on operands that JAX already holds."""
    if peer == "NumPy":
        return lambda: formula(np, *operands)
    jax = synchronous_jax()
    arguments = [jax.device_put(operand) for operand in operands]
    compiled = jax.jit(lambda *arrays: formula(jax.numpy, *arrays))
    compiled(*arguments)
    return lambda: compiled(*arguments).block_until_ready()


def jax_gradients(loss: str, operands: list[Any]) -> Call:
    """`jit` of `value_and_grad` for every operand, compiled beforehand, on operands that JAX already holds."""
    jax = synchronous_jax()

    def einsum(subscripts: str, *factors: Any) -> Any:
        return jax.numpy.einsum(subscripts, *factors, optimize="dp")

    def dmrg(psi: Any, left: Any, operator: Any, right: Any) -> Any:
        return einsum("atb,xsy,axw,tswv,byv->", psi.conj(), psi, left, operator, right).real

    def cp(a: Any, b: Any, c: Any, target: Any) -> Any:
        residual = einsum("ir,jr,kr->ijk", a, b, c) - target
        return (residual * residual).sum()

    def ring(*matrices: Any) -> Any:
        return einsum("ab,bc,cd,de,ef,fg,gh,ha->", *matrices)

    losses: dict[str, tuple[Callable[..., Any], int]] = {"dmrg": (dmrg, 4), "cp": (cp, 3), "ring": (ring, 8)}
    function, variables = losses[loss]
    arguments = [jax.device_put(operand) for operand in operands]
    compiled = jax.jit(jax.value_and_grad(function, argnums=tuple(range(variables))))

    def call() -> Any:
        result = compiled(*arguments)
        # All results come from one computation, so waiting for one waits for all.
        result[0].block_until_ready()
        return result

    call()
    return call


def main() -> None:
    worker = Worker()
    reply("Ok", None)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            reply("Ok", getattr(worker, request.pop("verb"))(**request))
        except ImportError as error:
            reply("Err", str(error))


main()
