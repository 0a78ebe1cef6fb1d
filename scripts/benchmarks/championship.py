"""A league the size of a large contest: 265 cases to a challenge, each of up to 30 by 30 digits."""

import json
import random
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from timing import JUDGE, medians, peak_memory, report, run

CASES = 265

# Entries that only move or recolour cells.
QUICK = [
    "p=lambda g:[*zip(*g)]",
    "p=lambda g:[r[::-1]for r in g[::-1]]",
    "p=lambda g:[[x and 10-x for x in r]for r in g]",
    "p=lambda g:[*zip(*[sorted(c,key=bool)for c in zip(*g)])]",
]

# Entries that golf as contestants do, by turning the grid many times, searching its text, or counting anew.
GOLFED = [
    "p=lambda g,n=39:-n*g or p([[x or y*(y>7)for x,y in zip(r,(0,)+r)]for r in zip(*g[::-1])],n-1)",
    "import re\np=lambda g,n=7:-n*g or p(eval(re.sub('0(?=, 3)','4',str([*zip(*g[::-1])]))),n-1)",
    "p=lambda g:[[x*(sum(g,[]).count(x)%2)for x in r]for r in g]",
    "p=lambda g:[[x or max(r+[*c],key=(r+[*c]).count)for x,c in zip(r,zip(*g))]for r in g]",
]

SLOW = GOLFED[0].replace("n=39", "n=399")


@cache
def cases(code: str) -> tuple[str, str]:
    """The same cases in TOML and in JSON. The entry itself gives the answers."""
    scope: dict[str, Any] = {}
    exec(code, scope)
    draw, pairs = random.Random(code), []
    for _ in range(CASES):
        height, width = (round(draw.triangular(1, 30, 11)) for _ in range(2))
        grid = [[max(0, draw.randint(-12, 9)) for _ in range(width)] for _ in range(height)]
        pairs.append((grid, scope["p"](grid)))
    text = json.JSONEncoder(separators=(",", ":")).encode
    tables = (f"[[case]]\ninput.g = {text(g)}\nanswer = {text(answer)}\n" for g, answer in pairs)
    return "".join(tables), text(pairs)


def league(parent: Path, entries: list[str], count: int) -> Path:
    root = Path(tempfile.mkdtemp(dir=parent))
    files = {"judge.toml": ""}
    for index in range(count):
        name, code = f"task{index:03}", entries[index % len(entries)]
        files[f"cases/{name}/challenge.toml"] = (
            'signature = "(g: list<list<int>>) -> list<list<int>>"'
        )
        files[f"cases/{name}/cases.toml"], files[f"loop/{name}.json"] = cases(code)
        files[f"solutions/{name}/golfer.py"] = code
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def first_board(root: Path) -> Callable[[], None]:
    def task() -> None:
        shutil.rmtree(root / ".judge", ignore_errors=True)
        board = json.loads(run([JUDGE, "-j", "2", "board", "--format", "json"], root))
        if not all(challenge["ranking"] for challenge in board["challenges"]):
            sys.exit(f"an entry in {root} was rejected")

    return task


def against_the_loop(parent: Path) -> None:
    for what, entries, count, target in [
        ("A first board of 20 golfed functions", GOLFED, 20, 1),
        ("One slow function", [SLOW], 1, 1.5),
        ("A first board of 20 quick functions", QUICK, 20, None),
    ]:
        root = league(parent, entries, count)
        names = sorted(path.name for path in (root / "cases").iterdir())
        command = ["python3", "-B", str(Path(__file__).with_name("loop.py")), ".", *names]

        def loop(command: list[str] = command, root: Path = root) -> None:
            run(command, root)

        theirs, ours = medians(loop, first_board(root))
        speed, detail = theirs / ours, f"{ours:.2f} s against {theirs:.2f} s"
        goal = f">= {target}x" if target else "none"
        report(what, f"{speed:.2f}x", goal, speed >= (target or 0), detail)


def large_leagues(parent: Path) -> None:
    for count in (200, 400):
        root = league(parent, QUICK, count)
        size = sum(path.stat().st_size for path in root.glob("cases/*/cases.toml")) / 1e6
        board = [JUDGE, "-j", "2", "board"]
        for which in ("first", "unchanged"):
            peak = peak_memory([*board, "--html", f"site-{which}"], root)
            what, detail = f"Peak memory, {which} board of {count}", f"{size:.0f} MB of cases"
            report(what, f"{peak} MiB", "<= 200", peak <= 200, detail)
        if count == 200:

            def again(board: list[str] = board, root: Path = root) -> None:
                run(board, root)

            ours, node = medians(again, lambda: run(["node", "-e", ""], parent), rounds=15)
            starts, detail = ours / node, f"{ours:.3f} s against {node:.3f} s"
            what = "Unchanged board of 200, in node starts"
            report(what, f"{starts:.1f}", "<= 10", starts <= 10, detail)


PARTS = {"loop": against_the_loop, "large": large_leagues}
