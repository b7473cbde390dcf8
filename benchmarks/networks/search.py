"""Compares the cost of our orders with cotengra's, given the time that our search took, on one thread.

The argument, if any, is the number of trials for `deep_search`.
"""

import random
import sys

import cotengra
from driver import ask, print_table

Labels = list[list[int]]

# In a fraction of a second cotengra finishes only a trial or two, so it also runs for this many seconds more.
HEAD_START = 20


def cubic(tensors: int) -> Labels:
    """A random 3-regular graph with no loop or double edge."""
    rng = random.Random(tensors)
    while True:
        ends = rng.sample([end // 2 for end in range(3 * tensors)], 3 * tensors)
        labels = [ends[start : start + 3] for start in range(0, len(ends), 3)]
        edges = {frozenset(at // 3 for at, end in enumerate(ends) if end == edge) for edge in set(ends)}
        if len(edges) == len(ends) // 2 and all(len(edge) == 2 for edge in edges):
            return labels


def circuit(rows: int, columns: int, depth: int) -> Labels:
    """One amplitude of a grid of two-qubit gates, into which the other gates and the end states are absorbed."""
    gates: Labels = []
    last_gate: dict[int, int] = {}
    label = 0
    for layer in range(depth):
        for qubit in range(rows * columns):
            row, column = divmod(qubit, columns)
            inside, step = (column + 1 < columns, 1) if layer % 2 == 0 else (row + 1 < rows, columns)
            if inside and (row + column) % 2 == layer // 2 % 2:
                gates.append([])
                for wire in (qubit, qubit + step):
                    if wire in last_gate:
                        gates[last_gate[wire]].append(label)
                        gates[-1].append(label)
                        label += 1
                    last_gate[wire] = len(gates) - 1
    return gates


def compare(labels: Labels, deep_trials: int) -> list[str]:
    shapes = [[2] * len(tensor) for tensor in labels]
    [ours] = ask([{"task": "search", "labels": labels, "shapes": shapes, "deep_trials": deep_trials}])
    inputs = [[cotengra.get_symbol(label) for label in tensor] for tensor in labels]
    sizes = {label: 2 for tensor in inputs for label in tensor}
    if cotengra.ContractionTree.from_path(inputs, [], sizes, path=ours["path"]).contraction_cost() != ours["cost"]:
        raise RuntimeError("cotengra finds another cost for our path")

    def theirs(seconds: float) -> float:
        optimizer = cotengra.HyperOptimizer(
            minimize="flops", max_time=seconds, max_repeats=10**6, parallel=False, reconf_opts={}
        )
        return float(optimizer.search(inputs, [], sizes).contraction_cost())

    theirs(0)  # Loads its optional libraries.
    ratios = [ours["cost"] / theirs(seconds) for seconds in [ours["seconds"], ours["seconds"] + HEAD_START]]
    return [f"{ours['cost']:.2e}", f"{ours['seconds']:.2f}", *(f"{ratio:.2g}" for ratio in ratios)]


def main() -> None:
    deep_trials = int(sys.argv[1]) if len(sys.argv) > 1 else 0
    networks = {"3-regular": cubic(100), "3-regular, larger": cubic(200), "6x7 circuit, 12 layers": circuit(6, 7, 12)}
    rows = [[name, str(len(labels)), *compare(labels, deep_trials)] for name, labels in networks.items()]
    ratios = ["Over cotengra's, equal time", f"With {HEAD_START} s more for cotengra"]
    print_table(["Network", "Tensors", "Our cost", "Seconds", *ratios], rows)


if __name__ == "__main__":
    main()
