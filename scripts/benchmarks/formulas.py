"""How soon `judge squeeze` finds a formula for a small table."""

import json
import random
import statistics
from functools import partial
from pathlib import Path

from timing import JUDGE, medians, report, run

TABLES, LENGTH = 10, 10


def table(parent: Path) -> None:
    """Five letters go to 1 to 5. Only a table whose shortest formula has `LENGTH` counts."""
    draw, wholes, searches = random.Random(1), list[float](), list[float]()
    command = [JUDGE, "squeeze", "--cases", "table.txt", "--lang", "python", "--format", "json"]
    node = partial(run, ["node", "-e", ""], parent)
    while len(wholes) < TABLES:
        inputs = draw.sample(range(97, 123), 5)
        lines = (f"{n} -> {at + 1}\n" for at, n in enumerate(inputs))
        (parent / "table.txt").write_text("".join(lines))
        found = json.loads(run(command, parent))["squeezed"]
        if found["after"] - len("lambda a:") == LENGTH:
            whole, start = medians(partial(run, command, parent), node)
            wholes.append(whole / start)
            searches.append(found["seconds"] / start)
            print(f"  {inputs}: {found['source']}, {whole:.2f} s", flush=True)
    for what, all, most in (("the whole command", wholes, 10), ("the search", searches, 6)):
        ratio, detail = statistics.median(all), f"{max(all):.1f} at worst"
        report(f"{what}, in starts of node", f"{ratio:.1f}", str(most), ratio <= most, detail)


PARTS = {"squeeze-formula": table}
