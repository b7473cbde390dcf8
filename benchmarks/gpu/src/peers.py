"""`einsum` by PyTorch or CuPy, into a new row-major array. A request either sets up a case or times it."""

import importlib
import json
import math
import sys
import time
from typing import Any

IS_PYTORCH = sys.argv[1] == "PyTorch"
try:
    library = importlib.import_module("torch" if IS_PYTORCH else "cupy")
except ImportError:
    sys.exit()


def synchronize() -> None:
    if IS_PYTORCH:
        library.cuda.synchronize()
    else:
        library.cuda.Device().synchronize()


def release_memory() -> None:
    if IS_PYTORCH:
        library.cuda.empty_cache()
    else:
        library.get_default_memory_pool().free_all_blocks()


def operand(number: int, shape: list[int], is_complex: bool) -> Any:
    """By the rule in `case.rs`. The whole numbers are exact as floats."""
    places = library.arange(math.prod(shape), dtype=library.float64, **({"device": "cuda"} if IS_PYTORCH else {}))

    def part(factor: int) -> Any:
        return places * (factor + 2 * number) % 10_007 / 10_007 - 0.5

    return (part(7919) + 1j * part(4099) if is_complex else part(7919)).reshape(shape)


def contract(subscripts: str, operands: list[Any]) -> Any:
    result = library.einsum(subscripts, *operands)
    return result.contiguous() if IS_PYTORCH else library.ascontiguousarray(result)


def sample(result: Any, count: int) -> Any:
    numbers = result.reshape(-1).view(library.float64)
    return numbers[[place * (len(numbers) - 1) // (count - 1) for place in range(count)]].tolist()


def main() -> None:
    synchronize()
    print(library.__version__, flush=True)
    subscripts = ""
    operands: list[Any] = []
    for request in map(json.loads, sys.stdin):
        if case := request.get("case"):
            operands.clear()
            release_memory()
            subscripts = case["expr"]
            for number, labels in enumerate(subscripts.split("->")[0].split(",")):
                operands.append(operand(number, [case["sizes"][label] for label in labels], request["is_complex"]))
            reply = sample(contract(subscripts, operands), request["samples"])
        else:
            start = time.perf_counter()
            for _ in range(request["calls"]):
                contract(subscripts, operands)
            synchronize()
            reply = (time.perf_counter() - start) / request["calls"]
        print(json.dumps(reply), flush=True)


main()
