"""Runs a Vyxal program: `run.py FLAG... -- FILE INPUT...`, or with `--warm` first as its warm parent.

With no input on the command line, each line of stdin is one, as in Vyxal's online interpreter.
The protocol of a warm parent is in docs/harnesses.md.
"""

import gc
import os
import sys

from vyxal.encoding import vyxal_to_utf8  # type: ignore[import-not-found]
from vyxal.main import execute_vyxal  # type: ignore[import-not-found]

CHANNEL = 3


def serve() -> list[str]:
    """Returns in each child, with that run's command line."""
    gc.freeze()
    os.write(CHANNEL, b"ready\n")
    with open(CHANNEL, "rb") as channel:
        for line in channel:
            stdin, *inputs = (bytes.fromhex(token[1:]) for token in line.decode().split()[1:])
            reader, writer = os.pipe()
            # The judge sends no more than a pipe holds.
            os.write(writer, stdin)
            os.close(writer)
            child = os.fork()
            if child == 0:
                os.dup2(reader, 0)
                return [os.fsdecode(text) for text in inputs]
            os.close(reader)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            os.write(CHANNEL, b"exit i%d\n" % status if status >= 0 else b"cold\n")
    os._exit(0)


def source(path: str) -> str:
    """A file that is not UTF-8 is in Vyxal's own encoding."""
    with open(path, "rb") as file:
        saved = file.read()
    try:
        return saved.decode()
    except UnicodeDecodeError:
        return str(vyxal_to_utf8(saved))


def main(words: list[str]) -> None:
    end = words.index("--")
    flags = "".join(word[1:] for word in words[:end] if word != "--warm")
    path, *inputs = words[end + 1 :]
    if words[0] == "--warm":
        inputs = serve()
    code = source(path)
    if not inputs and (text := sys.stdin.read()):
        inputs = text.removesuffix("\n").split("\n")
    sys.setrecursionlimit(200_000)
    execute_vyxal(code, flags + "e", inputs)
    # Taking all of SymPy apart would cost more than most programs do.
    sys.stdout.flush()
    os._exit(0)


main(sys.argv[1:])
