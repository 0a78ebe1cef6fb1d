"""What an acceptance costs: beside `oj test`, and against the judge itself at other sizes."""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import JUDGE, OJ, REPOSITORY, medians, peak_memory, report, run

SUM_JS = "a=>a.reduce((x,y)=>x+y)"
READ_JS = "eval(require('fs').readFileSync(0)+'')"
RUST = (
    "fn main(){let s=std::io::read_to_string(std::io::stdin()).unwrap();print!("
    "\"{}\\n\",s.split(|c:char|c<'0'||c>'9').flat_map(str::parse::<i64>).sum::<i64>())}"
)

# The work, its target, the entry's file, our entry, and the peer's if it needs a wrapper.
WORK = [
    ("JavaScript function", 15, "a.js", SUM_JS, f"console.log(({SUM_JS})({READ_JS}))"),
    ("Ruby function", 15, "a.rb", "->a{a.sum}", "p ->a{a.sum}[eval gets]"),
    ("Ruby program", 10, "a.rb", "p eval(gets).sum", None),
    ("Python program", 5, "a.py", "print(sum(eval(input())))", None),
    ("JavaScript program", 5, "a.js", f"console.log({READ_JS}.reduce((x,y)=>x+y))", None),
    ("Rust program, with compiling", 3, "a.rs", RUST, None),
]
PEER = {"a.js": "node peer.js", "a.rb": "ruby peer.rb", "a.py": "python3 peer.py", "a.rs": "./peer"}


def league(parent: Path, cases: int, entries: int = 0) -> Path:
    """A challenge to sum a list, with the same cases for both judges."""
    root = Path(tempfile.mkdtemp(dir=parent))
    for folder in ("cases/sum", "solutions/sum", "test"):
        (root / folder).mkdir(parents=True)
    (root / "judge.toml").touch()
    (root / "cases/sum/challenge.toml").write_text('signature = "(xs: list<int>) -> int"')
    draw, tables = random.Random(1), []
    for index in range(cases):
        xs = [draw.randrange(1000) for _ in range(draw.randint(1, 20))]
        tables.append(f"[[case]]\ninput.xs = {xs}\nanswer = {sum(xs)}\n")
        (root / f"test/{index}.in").write_text(json.dumps(xs, separators=(",", ":")) + "\n")
        (root / f"test/{index}.out").write_text(f"{sum(xs)}\n")
    (root / "cases/sum/cases.toml").write_text("".join(tables))
    for index in range(entries):
        name, code = [("js", f"{SUM_JS}//"), ("py", "sum#"), ("rb", "->a{a.sum}#")][index % 3]
        (root / f"solutions/sum/golfer{index}.{name}").write_text(f"{code}{index}")
    return root


def from_scratch(root: Path, *arguments: str) -> Callable[[], object]:
    def task() -> object:
        shutil.rmtree(root / ".judge", ignore_errors=True)
        return run([JUDGE, "-j", "2", *arguments], root)

    return task


def against_the_peer(parent: Path) -> None:
    root = league(parent, 100)
    # The peer looks for updates when it starts, which is no part of judging.
    offline = ["unshare", "-rn"]
    if subprocess.run([*offline, "true"], capture_output=True, check=False).returncode != 0:
        print("This system cannot take the peer off the network; its times may include a look-up.")
        offline = []
    for what, target, file, ours, theirs in WORK:
        (root / file).write_text(ours)
        (root / file.replace("a.", "peer.")).write_text(theirs or ours)

        def peer(file: str = file) -> None:
            if file == "a.rs":
                run(["rustc", "--edition=2024", "-Copt-level=2", "peer.rs"], root)
            run([*offline, OJ, "test", "-j", "2", "-c", PEER[file]], root)

        slow, quick = medians(peer, from_scratch(root, "check", file, "-c", "sum"))
        ratio, detail = slow / quick, f"{quick:.3f} s against {slow:.2f} s"
        report(f"{what}, faster by", f"{ratio:.1f}x", f"{target}x", ratio >= target, detail)


def first_boards(parent: Path) -> None:
    """The other side only starts the program for each case, and looks at no answer."""
    for what, target, program, file, code in [
        ("Ruby", 3, "ruby", "a.rb", "p eval(gets).sum"),
        ("Python", 1.3, "python3", "a.py", "print(sum(eval(input())))"),
    ]:
        root = league(parent, 100)
        (root / "solutions/sum" / file).write_text(code)

        def start(
            case: Path, command: tuple[str, Path] = (program, root / "solutions/sum" / file)
        ) -> None:
            with case.open() as stdin:
                subprocess.run(command, stdin=stdin, capture_output=True, check=True)

        def plain(root: Path = root, start: Callable[[Path], None] = start) -> None:
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(start, root.glob("test/*.in")))

        theirs, ours = medians(plain, from_scratch(root, "board"))
        if not json.loads(run([JUDGE, "board", "--format", "json"], root))["standings"]:
            sys.exit(f"the {what} program was rejected")
        speed, detail = theirs / ours, f"{ours:.2f} s against {theirs:.2f} s"
        what = f"A first board of a {what} program"
        report(what, f"{speed:.2f}x", f">= {target}x", speed >= target, detail)


def an_unchanged_board(parent: Path) -> None:
    root = league(parent, 100, 1000)
    run([JUDGE, "board"], root)
    board, node = medians(
        lambda: run([JUDGE, "board"], root), lambda: run(["node", "-e", ""], root), rounds=15
    )
    starts, detail = board / node, f"{board:.3f} s against {node:.3f} s"
    report("Unchanged board of 1,000, in node starts", f"{starts:.1f}", "< 5", starts < 5, detail)


def growth(parent: Path) -> None:
    sizes = {"cases": [(1000, 3), (10_000, 3)], "entries": [(100, 30), (100, 300)]}
    for what, pair in sizes.items():
        tasks = [from_scratch(league(parent, *size), "board") for size in pair]
        small, large = medians(*tasks, rounds=3)
        ratio, detail = large / small, f"{large:.2f} s against {small:.2f} s"
        report(f"Ten times the {what} costs", f"{ratio:.1f}x", "<= 11x", ratio <= 11, detail)


def memory(parent: Path) -> None:
    root = league(parent, 100, 10_000)
    peak = peak_memory([JUDGE, "board", "--format", "json"], root)
    report("Peak memory on a board of 10,000", f"{peak} MiB", "< 200", peak < 200, "all judged")


def checking(parent: Path) -> None:
    """The cost of the rules is what a board takes beyond one whose single rule is `true`."""
    real, bare = (Path(tempfile.mkdtemp(dir=parent)) for _ in range(2))
    for root in (real, bare):
        (root / "judge.toml").touch()
        shutil.copytree(REPOSITORY / "cases/slime-mold", root / "cases/slime-mold")
    rules = bare / "cases/slime-mold/rules.js"
    unused = rules.read_text().replace("export const rules =", "const unused =")
    rules.write_text(f"{unused}\nexport const rules = {{ anything: () => true }};\n")
    for file in ("bitboard.js", "flood-fill.js"):
        entry = str(REPOSITORY / "solutions/slime-mold" / file)
        check = ["check", entry, "-c", "slime-mold", "--no-cache"]

        def timed(root: Path, check: list[str] = check) -> Callable[[], object]:
            return lambda: run([JUDGE, "-j", "1", *check], root)

        def making_cases() -> object:
            answer = ["--case", "generated #1", "--answer", "?"]
            command = [JUDGE, "verify", "slime-mold", *answer]
            return subprocess.run(command, cwd=bare, capture_output=True, check=False)

        with_rules, without, fixed = medians(timed(real), timed(bare), making_cases, rounds=15)
        checked, produced = with_rules - without, without - fixed
        ratio, detail = checked / produced, f"{checked:.3f} s against {produced:.3f} s"
        report(f"slime-mold's rules against {file}", f"{ratio:.2f}x", "< 1x", ratio < 1, detail)


PARTS = {
    "peer": against_the_peer,
    "first": first_boards,
    "board": an_unchanged_board,
    "growth": growth,
    "rules": checking,
    "memory": memory,
}
