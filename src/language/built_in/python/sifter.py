"""Tries many sources in one process, for `judge squeeze`. The protocol is in docs/harnesses.md.

A child does the work. When a source ends it, or will not be interrupted, another takes its place.
"""

from __future__ import annotations

import builtins
import gc
import io
import json
import marshal
import os
import re
import resource
import signal
import sys
import warnings
from collections.abc import Callable
from time import perf_counter
from typing import Any, NamedTuple

from harness import CHANNEL, Packages, Server, parse, send

# After this many seconds, a request starts no further source.
SLICE = 0.05
# How long a source may go on once it has been told to stop.
GRACE = 0.004
LOADING = 0.002
# A call has rows from its first sightings, and from later ones if few have had that value.
FIRST_SIGHTINGS = 40
MOST_SIGHTINGS = 600
MOST_ALIKE = 8
MOST_VALUES = 80
# The sightings in which strings and lists are spelled, and the longest spelling.
DETAILED = (1, 2, 7, 18, 33)
LONGEST_SPELLING = 4000
SEQUENCES = (str, list, tuple, range)
MOST_MEMORY = 400 << 20
LAST_LAMBDA = re.compile(r"(?s)(.*[\n;]|)(?=lambda\b)")

Run = Callable[[bytes], str]
# The start of a row, and whether it spells strings and lists.
Beside = tuple[str, bool]
real_open = open
globals()["__builtins__"] = dict(vars(builtins))


class Stop(BaseException):
    """Ends a call that is out of time or of room."""


class Case(NamedTuple):
    seconds: float
    room: int
    request: bytes


class Call(io.RawIOBase):
    """What one call prints and sees."""

    scope: dict[str, Any] = {}
    printed = bytearray()
    room = 0
    rows: dict[str, set[str]] = {}
    sightings = 0
    is_timed = False
    is_late = False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        Call.printed += data
        if len(Call.printed) > Call.room:
            raise Stop
        return len(data)


def interrupt(*_: Any) -> None:
    if Call.is_timed:
        Call.is_late, Call.is_timed = True, False
        raise Stop


def open_file(file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
    if file in (0, "/dev/stdin"):
        return io.BytesIO(sys.stdin.buffer.read()) if "b" in mode else sys.stdin
    if isinstance(file, int) or mode not in ("r", "rb"):
        raise OSError("a source may not have the sifter's files")
    return real_open(file, mode, *more, **named)


def sighted(value: Any, is_detailed: bool) -> str:
    if is_detailed and isinstance(value, SEQUENCES) and len(value) < LONGEST_SPELLING:
        try:
            plain = list(value) if isinstance(value, range) else value
            text = json.dumps(plain, separators=(",", ":"))
        except Exception:
            return "?"
        return "j" + text.encode().hex() if len(text) < LONGEST_SPELLING else "?"
    if isinstance(value, bool):
        return "FT"[value]
    return str(value) if isinstance(value, int) and abs(value) < 1 << 53 else "?"


def peek(thunks: list[Callable[[], Any]]) -> Beside | None:
    Call.sightings += 1
    if Call.sightings > MOST_SIGHTINGS and Call.sightings % 37 or len(Call.rows) > MOST_VALUES:
        return None
    row, is_detailed = "", Call.sightings in DETAILED
    for thunk in thunks:
        try:
            row += sighted(thunk(), is_detailed) + " "
        except Exception:
            row += "? "
    return row, is_detailed


def see(beside: Beside | None, value: Any) -> Any:
    if beside is not None:
        own = sighted(value, beside[1])
        alike = Call.rows.setdefault(own, set())
        if Call.sightings <= FIRST_SIGHTINGS or len(alike) < MOST_ALIKE:
            alike.add(beside[0] + own)
    return value


BUILT_IN = vars(builtins) | {"open": open_file, "judge_peek": peek, "judge_see": see}


def new_scope(name: str) -> dict[str, Any]:
    """It must be emptied after use. Its functions refer to it, so it would be freed much later."""
    Call.scope = {"__name__": name, "__builtins__": BUILT_IN}
    return Call.scope


def load_function(name: str, code: str) -> Run:
    scope = new_scope("entry")
    if before := "lambda" in code and LAST_LAMBDA.match(code):
        code = f"{before[1]}judge_entry={code[before.end() :]}"
    exec(code, scope)
    server, found = Server(), [it for it in scope.values() if callable(it)]
    if callable(scope.get(name)) or found:
        server.entry = scope[name] if callable(scope.get(name)) else found[-1]
    else:
        server.entry = eval(code, scope)
    return lambda request: server.call(marshal.loads(request), in_parts=False)


def load_program(_: str, code: str) -> Run:
    program = compile(code, "entry.py", "exec", dont_inherit=True)

    def run(request: bytes) -> str:
        stdin, *args = marshal.loads(request)
        sys.argv = ["entry.py", *args]
        given = io.BytesIO(stdin.encode(errors="surrogateescape"))
        sys.stdin = io.TextIOWrapper(given, "utf-8", "surrogateescape", "\n")
        try:
            exec(program, new_scope("__main__"))
        except SystemExit as ending:
            return f"exit i{int(bool(ending.code))}"
        finally:
            Call.scope.clear()
        return "exit i0"

    return run


def try_source(is_program: bool, cases: list[Case], name: str, code: str) -> str:
    run: Run | None = None
    calls: list[str] = []
    for seconds, room, request in cases:
        Call.printed, Call.room, Call.rows, Call.sightings = bytearray(), room, {}, 0
        Call.is_late = False
        signal.setitimer(signal.ITIMER_PROF, seconds + GRACE)
        start = perf_counter()
        try:
            try:
                signal.setitimer(signal.ITIMER_REAL, seconds + LOADING)
                Call.is_timed = True
                run = run or (load_program if is_program else load_function)(name, code)
                signal.setitimer(signal.ITIMER_REAL, seconds)
                reply = run(request)
            finally:
                Call.is_timed = False
        except BaseException:
            if not run and not Call.is_late:
                return ""
            reply = "exit i1" if is_program else "error"
        if Call.is_late:
            return ";".join([*calls, "0|late||"])
        if len(Call.printed) > room or len(reply) > room + 64:
            reply = "full"
        micros = int((perf_counter() - start) * 1e6)
        rows = ",".join(map(",".join, Call.rows.values()))
        calls.append(f"{micros}|{reply}|{Call.printed[: room + 1].hex()}|{rows}")
    return ";".join(calls)


def read_case(text: str) -> Case:
    micros, room, *request = text.split()
    return Case(int(micros) / 1e6, int(room), marshal.dumps(parse(iter(request))))


def work(results: int) -> None:
    signal.signal(signal.SIGALRM, interrupt)
    # A Mac refuses a limit below the vast space that each process has reserved.
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    for line in real_open(CHANNEL, "rb"):
        os.ftruncate(results, 0)
        if line == b"renew\n":
            return
        kind, listed, sources = line.decode().split("|")
        cases, end = [read_case(text) for text in listed.split(";")], perf_counter() + SLICE
        sys.stdout = io.TextIOWrapper(Call(), "utf-8", "surrogateescape", "\n", write_through=True)
        for source in sources.split(";"):
            name, code = (bytes.fromhex(part).decode() for part in source.split(","))
            start = perf_counter()
            calls = try_source(kind == "program", cases, name, code)
            # What it has built is freed on its own time, and not on the next one's.
            signal.setitimer(signal.ITIMER_PROF, (perf_counter() - start) * 2 + GRACE)
            Call.scope.clear()
            os.write(results, calls.encode() + b"\n")
            if perf_counter() > end:
                break
        for timer in (signal.ITIMER_REAL, signal.ITIMER_PROF):
            signal.setitimer(timer, 0)
        send("ready")


def serve() -> None:
    warnings.simplefilter("ignore")
    Packages.put_off()
    BUILT_IN.update({name: getattr(builtins, name) for name in ("exit", "quit")})
    gc.freeze()
    gc.set_threshold(10_000)
    results = os.open("sifted", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    send("ready")
    while True:
        if (child := os.fork()) == 0:
            try:
                work(results)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        send("lost")


serve()
