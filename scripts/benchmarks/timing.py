"""Running and timing commands. Each figure is a ratio of medians, from things that take turns."""

import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

ROUNDS = 5
REPOSITORY = Path(__file__).resolve().parents[2]
JUDGE, OJ = (str(Path(argument).absolute()) for argument in sys.argv[1:3])


def run(command: Sequence[str], folder: Path, status: int = 0) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != status:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def medians(*tasks: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    times: list[list[float]] = [[] for _ in tasks]
    for _ in range(rounds):
        for task, taken in zip(tasks, times):
            start = time.perf_counter()
            task()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def report(what: str, figure: str, target: str, met: bool, detail: str) -> None:
    verdict = "" if target == "none" else "met" if met else "MISSED"
    print(f"{what:<46} {figure:>9}  target {target:<9} {verdict:<6}  {detail}", flush=True)


def peak_memory(command: Sequence[str], folder: Path, status: int = 0) -> int:
    """The most MiB that the command's own process holds."""
    peak = 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) >> 10 for line in lines if "VmHWM" in line)])
            time.sleep(0.002)
    if process.returncode != status:
        sys.exit(f"{shlex.join(command)} exited with status {process.returncode}")
    return peak
