"""Checks that `einsum` accepts, refuses and computes what `numpy.einsum` does.

Each argument is a JSON file of further `cases`, each with an `expr` and `sizes` by label.
"""

import json
import random
import re
import sys
from pathlib import Path

import numpy as np
from driver import ask, print_table

Case = tuple[str, list[list[int]]]

# NumPy takes the diagonal of a 0 by n array to have n elements. We refuse it, like any other that is not square.
EMPTY_DIAGONAL = re.compile(r"extent 0 in (operand \d+) \(axis \d+\) but \d+ in \1 ")


def well_formed(rng: random.Random) -> Case:
    """Mostly valid, with ellipses, diagonals, broadcasts, empty axes, and now and then a wrong extent."""
    extents = {label: rng.choice([0, 1, 2, 2, 3, 3, 4, 5]) for label in "abcXY"}
    covered = [rng.randint(1, 3) for _ in range(2)]

    def blurred(extent: int) -> int:
        return rng.choices([extent, 1, rng.randint(0, 4)], [30, 4, 1])[0]

    terms, shapes = [], []
    for _ in range(rng.randint(1, 4)):
        parts = [(label, [extents[label]]) for label in rng.choices(list(extents), k=rng.randint(0, 3))]
        if rng.random() < 0.35:
            parts.insert(rng.randint(0, len(parts)), ("...", covered[rng.randint(0, 2) :]))
        terms.append("".join(text for text, _ in parts))
        shapes.append([blurred(extent) for _, axes in parts for extent in axes])
    subscripts = ",".join(terms)
    if rng.random() < 0.6:
        output = [label for label in extents if label in subscripts and rng.random() < 0.5]
        output += ["..."] * (rng.random() < 0.7)
        subscripts += "->" + "".join(rng.sample(output, len(output)))
    return subscripts, shapes


def mutated(rng: random.Random) -> Case:
    subscripts, shapes = well_formed(rng)
    for _ in range(rng.randint(1, 2)):
        at = rng.randint(0, len(subscripts))
        inserted = rng.choice(["", " ", " ", " ", ",", ".", "...", "-", ">", "->", "a", "z", "1", "\t", "_"])
        subscripts = subscripts[:at] + inserted + subscripts[at + (rng.random() < 0.3) :]
    return subscripts, shapes


def from_file(path: Path) -> list[Case]:
    return [
        (case["expr"], [[case["sizes"][label] for label in term] for term in case["expr"].split("->")[0].split(",")])
        for case in json.loads(path.read_text())["cases"]
    ]


def compare(cases: list[Case]) -> tuple[int, int, int, int]:
    """Counts each outcome. Elements are whole numbers, so results must be exactly equal."""
    rng = np.random.default_rng(0)
    operands = [[np.asarray(rng.integers(-3, 4, shape), float) for shape in shapes] for _, shapes in cases]
    answers = ask(
        {"task": "einsum", "subscripts": text, "shapes": shapes, "elements": [a.ravel().tolist() for a in arrays]}
        for (text, shapes), arrays in zip(cases, operands, strict=True)
    )
    equal = refused = out_of_bounds = 0
    for (subscripts, shapes), arrays, answer in zip(cases, operands, answers, strict=True):
        try:
            result = np.einsum(subscripts, *arrays)
            expected = {"shape": list(result.shape), "elements": result.ravel().tolist()}
        except ValueError as error:
            expected = {"error": str(error)}
        if "error" in expected and "error" in answer:
            refused += 1
        elif answer == expected:
            equal += 1
        elif EMPTY_DIAGONAL.search(answer.get("error", "")):
            out_of_bounds += 1
        else:
            print(f"{subscripts!r} {shapes}: NumPy {expected!s:.150}, einsmith {answer!s:.150}", file=sys.stderr)
    return equal, refused, out_of_bounds, len(cases) - equal - refused - out_of_bounds


def main() -> None:
    rng = random.Random(0)
    suites = {
        "random": [well_formed(rng) for _ in range(20_000)],
        "random, then mistyped": [mutated(rng) for _ in range(20_000)],
    } | {Path(path).name: from_file(Path(path)) for path in sys.argv[1:]}
    rows = [(name, *compare(cases)) for name, cases in suites.items()]
    print_table(["Cases", "Same result", "Both refuse", "NumPy reads past an empty array", "Differ"], rows)
    sys.exit(any(row[-1] for row in rows))


if __name__ == "__main__":
    main()
