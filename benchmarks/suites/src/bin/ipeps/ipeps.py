"""The energy of the iPEPS example, in JAX."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp

# Keeps the gradient finite where eigenvalues are equal. They are at most one in magnitude.
BROADENING = 1e-28


def einsum(subscripts: str, *factors: Any) -> Any:
    return jnp.einsum(subscripts, *factors, optimize="optimal")


def eigh_forward(matrix: Any, keep: int) -> tuple[Any, Any]:
    values, vectors = jnp.linalg.eigh(matrix)
    order = jnp.argsort(-jnp.abs(values))
    values, vectors = values[order], vectors[:, order]
    return (values[:keep], vectors[:, :keep]), (values, vectors)


def eigh_backward(keep: int, saved: Any, adjoints: Any) -> tuple[Any]:
    (values, vectors), (value_adjoints, vector_adjoints) = saved, adjoints
    gaps = values[:keep] - values[:, None]
    mixing = gaps / (gaps * gaps + BROADENING * values[0] ** 2) * (vectors.T @ vector_adjoints)
    half = (vectors @ mixing + vectors[:, :keep] * value_adjoints) @ vectors[:, :keep].T
    return ((half + half.T) / 2,)


# JAX's own rule divides by zero at equal eigenvalues, and spends time on the vectors that are dropped.
truncated_eigh = jax.custom_vjp(lambda matrix, keep: eigh_forward(matrix, keep)[0], nondiff_argnums=(1,))
truncated_eigh.defvjp(eigh_forward, eigh_backward)


def normalised(x: Any) -> Any:
    return x / jnp.linalg.norm(x.ravel())


def step(bulk: Any, chi: int, environment: tuple[Any, Any]) -> tuple[Any, Any]:
    corner, edge = environment
    side = corner.size * bulk.shape[0]
    keep = min(chi, side)
    quadrant = einsum("c,cua,clb,uldr->arbd", corner, edge, edge, bulk)
    values, vectors = truncated_eigh(quadrant.reshape(side, side), keep)
    isometry = vectors.reshape(corner.size, -1, keep)
    return normalised(values), normalised(einsum("aub,alx,uldr,bry->xdy", edge, isometry, bulk, isometry))


def energy(parameters: Any, hamiltonian: Any, chi: int, steps: int) -> Any:
    a = parameters + parameters.transpose(0, 1, 4, 3, 2)
    a = a + a.transpose(0, 3, 2, 1, 4)
    a = normalised(a + a.transpose(0, 2, 1, 4, 3))
    bond = a.shape[1]
    open_site = einsum("suldr,tULDR->stuUlLdDrR", a, a).reshape(2, 2, *[bond * bond] * 4)
    advance = functools.partial(step, jnp.trace(open_site), chi)

    environment = jnp.ones(1), jnp.eye(bond).reshape(1, -1, 1)
    # `scan` needs fixed shapes, so the environment grows outside it.
    while steps > 0 and environment[0].size < chi:
        environment, steps = advance(environment), steps - 1
    (corner, edge), _ = jax.lax.scan(lambda state, _: (advance(state), None), environment, length=steps)

    half = einsum("a,alb,b,aux,bdy,stuldr->stxry", corner, edge, corner, edge, edge, open_site)
    density = einsum("stxry,pqxry->sptq", half, half)
    return einsum("sptq,sptq->", density, hamiltonian) * 2 / einsum("spsp->", density)


def energy_and_gradient(parameters: Any, hamiltonian: Any, sizes: Any) -> tuple[Callable[[], Any], int]:
    """The compiled call, and the bytes of the buffers that XLA has planned for it."""
    chi, steps = map(int, sizes)
    arguments = jax.device_put((parameters, hamiltonian))
    function = jax.value_and_grad(functools.partial(energy, chi=chi, steps=steps), argnums=(0,))
    compiled = jax.jit(function).lower(*arguments).compile()
    memory = compiled.memory_analysis()
    return lambda: jax.block_until_ready(compiled(*arguments)), memory.temp_size_in_bytes + memory.output_size_in_bytes
