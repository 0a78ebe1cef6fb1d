"""How fast `judge squeeze` is, what it saves, and whether its results hold."""

import json
import random
import shutil
import statistics
import subprocess
import time
import tomllib
import warnings
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path
from typing import Any

from timing import JUDGE, OJ, REPOSITORY, report, run

PLAIN = tomllib.loads((Path(__file__).parent / "plain.toml").read_text())
PEERS = Path(OJ).parent
TIME = "10s"
COMPILED_TIME = "30s"
# A squeeze of TIME ends with about 2 s of fresh cases.
FUZZ_TIME = "20s"

# Many candidates of a recursive function never end, which makes it the dearer kind.
SHORT = {
    "best-stretch.js": "a=>Math.max(...a.map(x=>s=s>0?s+x:x,s=0))",
    "best-stretch.py": "lambda a,s=0:max(s:=max(s,0)+x for x in a)",
    "best-stretch.rb": "->a{s=0;a.map{s=[s,0].max+_1}.max}",
    "collatz.js": "f=n=>n>1&&1+f(n%2?3*n+1:n/2)",
    "collatz.py": "f=lambda n:n>1and-~f([n//2,3*n+1][n%2])",
    "collatz.rb": "f=->n{n<2?0:1+f[n%2<1?n/2:3*n+1]}",
}
SHORT_RUST = "|a|{let mut s=0;a.iter().map(|x|{s=s.max(0)+x;s}).max().unwrap()}"
COMPILED = {
    "c": "f(n,k){for(k=0;n>1;k++)n=n%2?3*n+1:n/2;return k;}",
    "cpp": "[](int n){int k=0;for(;n>1;k++)n=n%2?3*n+1:n/2;return k;}",
    "go": "func(n int)(k int){for;n>1;k++{if n%2>0{n=6*n+2};n/=2};return}",
    "hs": "f n|n<2=0|odd n=1+f(3*n+1)|1>0=1+f(div n 2)",
    "java": "n->{int k=0;for(;n>1;k++)n=n%2>0?3*n+1:n/2;return k;}",
}
MINIFIERS = {
    "js": [
        [str(PEERS / "terser"), "--compress", f"passes=5,unsafe,unsafe_arrows,ecma=2020{more}"]
        + ["--mangle", "toplevel", "--"]
        # Those for a program would drop a function that nothing calls.
        for more in ("", ",booleans_as_integers,unsafe_comps,unsafe_math", ",toplevel")
    ],
    "py": [
        [str(PEERS / "pyminify"), "--rename-globals", "--remove-literal-statements", *more]
        for more in ([], ["--no-hoist-literals"])
    ],
}


def plain_league(parent: Path, kinds: tuple[str, ...] = ("js", "py")) -> Path:
    root = parent / "-".join(("plain", *kinds))
    for name, challenge in PLAIN.items():
        files = {
            "judge.toml": "",
            f"cases/{name}/challenge.toml": f'signature = "{challenge["signature"]}"',
            f"cases/{name}/rules.js": challenge["rules"],
        } | {f"solutions/{name}/plain.{kind}": challenge[kind] for kind in kinds}
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
    return root


def squeeze(root: Path, entry: Path, *more: str) -> Any:
    """The figures of a squeeze. Its result is put beside the entry."""
    result = entry.with_stem(f"{entry.stem}-squeezed")
    if (sidecar := Path(f"{entry}.toml")).exists():
        shutil.copy(sidecar, f"{result}.toml")
    command = [JUDGE, "squeeze", str(entry), "-o", str(result), "--format", "json", *more]
    figures = json.loads(run(command, root))["squeezed"]
    if figures["after"] == figures["before"]:
        result.unlink()
    return figures


def minified(root: Path, entry: Path) -> int:
    """The fewest bytes that the language's minifier makes of the entry, and that still pass."""
    sizes = []
    for command in MINIFIERS[entry.suffix[1:]]:
        small = entry.with_stem("minified")
        small.write_text(run([*command, str(entry)], root).rstrip(";\n"))
        checked = subprocess.run([JUDGE, "check", small], cwd=root, capture_output=True)
        if checked.returncode == 0:
            sizes.append(small.stat().st_size)
    return min(sizes)


def broken(root: Path) -> None:
    def is_broken(result: Path) -> bool:
        command = [JUDGE, "fuzz", str(result), "--time", FUZZ_TIME, "--jobs", "1"]
        return subprocess.run(command, cwd=root, capture_output=True).returncode != 0

    results = sorted(root.glob("solutions/*/*-squeezed.??"))
    with ThreadPoolExecutor(cpu_count()) as pool:
        failed = [it for it, fails in zip(results, pool.map(is_broken, results)) if fails]
    for result in failed:
        print(f"  broken: {result.relative_to(root)}: {result.read_bytes()!r}")
    what = f"results that {FUZZ_TIME} of fuzz breaks"
    report(what, str(len(failed)), "0", not failed, f"of {len(results)}")


def rate(parent: Path) -> None:
    root = plain_league(parent)
    for name, code in SHORT.items():
        (entry := root / name).write_text(code)
        figures = squeeze(root, entry, "--time", "10s")
        each = figures["candidates"] / figures["seconds"] / (cpu_count() or 1)
        detail = f"{figures['candidates']} in {figures['seconds']:.1f} s"
        report(f"candidates a second a core, {name}", f"{each:.0f}", "5000", each >= 5000, detail)


def plain(parent: Path) -> None:
    root = plain_league(parent)
    shares: dict[bool, list[float]] = {False: [], True: []}
    for entry in sorted(root.glob("solutions/*/plain.*")):
        figures, peer = squeeze(root, entry, "--time", TIME), minified(root, entry)
        shares[PLAIN[entry.parent.name].get("held_out", False)].append(figures["after"] / peer)
        sizes = f"{figures['before']}, minified {peer}, squeezed {figures['after']}"
        print(f"  {entry.relative_to(root)}: {sizes}", flush=True)
    for what, some in (("all", shares[False] + shares[True]), ("held out", shares[True])):
        saved = 1 - statistics.geometric_mean(some)
        what = f"shorter than the minifiers, {what}"
        report(what, f"{saved:.0%}", "25%", saved >= 0.25, f"{len(some)} solutions")
    broken(root)


def rust(parent: Path) -> None:
    root, shares, overruns = plain_league(parent, ("rs",)), [], []
    (entry := root / "best-stretch.rs").write_text(SHORT_RUST)
    figures = squeeze(root, entry, "--time", COMPILED_TIME)
    each = figures["candidates"] / figures["seconds"] / (cpu_count() or 1)
    detail = f"{figures['candidates']} in {figures['seconds']:.1f} s"
    report("Rust candidates a second a core", f"{each:.0f}", "100", each >= 100, detail)
    for name in PLAIN:
        start = time.monotonic()
        figures = squeeze(root, root / "solutions" / name / "plain.rs", "--time", COMPILED_TIME)
        overruns.append((time.monotonic() - start) / float(COMPILED_TIME.removesuffix("s")))
        shares.append(figures["after"] / figures["before"])
        print(f"  {name}: {figures['before']}, {figures['after']}: {figures['source']}", flush=True)
    for what, some in (("all", shares), ("held out", shares[len(shares) // 2 :])):
        saved, detail = 1 - statistics.geometric_mean(some), f"{len(some)} solutions"
        report(f"plain Rust gets shorter, {what}", f"{saved:.0%}", "35%", saved >= 0.35, detail)
    worst = max(overruns)
    report("a run against its --time, at worst", f"{worst:.2f}x", "1.2x", worst <= 1.2, "")


def compiled(parent: Path) -> None:
    root = plain_league(parent, ())
    for kind, code in COMPILED.items():
        (entry := root / f"collatz.{kind}").write_text(code)
        figures = squeeze(root, entry, "--time", COMPILED_TIME)
        each = figures["candidates"] / figures["seconds"] / (cpu_count() or 1)
        detail = f"{figures['before']} to {figures['after']} bytes"
        report(f"candidates a second a core, {entry.name}", f"{each:.0f}", "none", True, detail)


def grids(parent: Path) -> None:
    entries = tomllib.loads((Path(__file__).parent / "grids.toml").read_text())
    draw, savings = random.Random(1), []
    for name, source in entries.items():
        scope: dict[str, Any] = {}
        with warnings.catch_warnings(action="ignore"):
            exec(source, scope)
        lines = []
        for _ in range(60):
            digits = [0] * draw.randint(4, 30) + draw.sample(range(1, 10), 4)
            grid = [draw.choices(digits, k=7) for _ in range(6)]
            grid[0][0] = 1
            lines.append(f"{json.dumps(grid)} -> {json.dumps(scope['p'](grid))}\n")
        (parent / f"{name}.txt").write_text("".join(lines))
        (entry := parent / f"{name}.py").write_text(source)
        # As in a contest that calls the function by its name.
        held = ("--fixed-cases", "--shape", "function entry=p")
        figures = squeeze(parent, entry, "--cases", f"{name}.txt", "--time", "10s", *held)
        savings.append(figures["before"] - figures["after"])
        print(f"  {name}: {figures['before']}, {-savings[-1]}: {figures['source']}", flush=True)
    figure = f"{sum(saved > 0 for saved in savings)} of {len(savings)}"
    report("functions on grids that get shorter", figure, "none", True, f"{sum(savings)} bytes")


def golfed(parent: Path) -> None:
    run([JUDGE, "init", "golfed", "--examples"], parent)
    root, savings = parent / "golfed", []
    for original in sorted(REPOSITORY.glob("solutions/*/*")):
        if original.suffix in (".js", ".py", ".rb"):
            entry = root / original.relative_to(REPOSITORY)
            figures = squeeze(root, entry, "--time", TIME)
            savings.append(figures["before"] - figures["after"])
            print(f"  {entry.relative_to(root)}: {figures['before']}, {-savings[-1]}", flush=True)
    shorter = sum(saved > 0 for saved in savings)
    figure, detail = f"{shorter} of {len(savings)}", f"{sum(savings)} bytes in all"
    report("bundled entries that get shorter", figure, "half", shorter * 2 >= len(savings), detail)
    broken(root)


PARTS = {"squeeze-rate": rate, "squeeze-plain": plain, "squeeze-golfed": golfed}
PARTS |= {"squeeze-rust": rust, "squeeze-compiled": compiled, "squeeze-grids": grids}
