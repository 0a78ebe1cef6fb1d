"""The plain loop that a contest's entrants write for themselves: no sandbox, and two processes.

Its arguments are a league's root and the names of challenges. It exits 0 if every entry passes.
"""

import json
import sys
from multiprocessing import Pool
from pathlib import Path
from typing import Any


def passes(name: str) -> bool:
    root = Path(sys.argv[1])
    scope: dict[str, Any] = {}
    exec((root / f"solutions/{name}/golfer.py").read_text(), scope)
    cases = json.loads((root / f"loop/{name}.json").read_text())
    return all([[*row] for row in scope["p"](given)] == answer for given, answer in cases)


if __name__ == "__main__":
    with Pool(2) as pool:
        sys.exit(not all(pool.map(passes, sys.argv[2:], chunksize=1)))
