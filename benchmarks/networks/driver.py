"""Talks to this folder's Rust program."""

import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

PROGRAM = ["cargo", "run", "--release", "--quiet", "--manifest-path", str(Path(__file__).with_name("Cargo.toml"))]


def ask(requests: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Returns the answer to each request, computed on one thread."""
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    environment = os.environ | {"RAYON_NUM_THREADS": "1"}
    done = subprocess.run(PROGRAM, input=lines, stdout=subprocess.PIPE, text=True, check=True, env=environment)
    return [json.loads(line) for line in done.stdout.rstrip("\n").split("\n")]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print()
