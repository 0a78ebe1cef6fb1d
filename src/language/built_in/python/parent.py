"""The warm parent of a Python program. The protocol is in docs/harnesses.md.

Python imports this before it runs the main script. Each child returns from here, and Python goes
on to run the entry just as it would have.
"""

import atexit
import gc
import os
import sys

CHANNEL = 3


def become_entry(reader: int, args: list[bytes]) -> None:
    os.dup2(reader, 0)
    os.close(reader)
    sys.argv[1:] = [os.fsdecode(arg) for arg in args]


def feed(writer: int, stdin: bytes) -> None:
    try:
        with open(writer, "wb") as pipe:
            pipe.write(stdin)
    except BrokenPipeError:
        pass  # The entry need not read its input.


def spare_modules() -> None:
    """Keeps Python from taking apart, as each child ends, the modules that it started with."""
    names = sys.modules.keys() - {"__main__", "builtins", "sys", __name__}
    # A frozen list that holds itself is never freed.
    kept: list[object] = [sys.modules[name] for name in names]
    kept.append(kept)

    # The first to be registered is the last to run.
    @atexit.register
    def hide() -> None:
        for name in names:
            sys.modules.pop(name, None)


def serve() -> None:
    spare_modules()
    # A child's collector then leaves the parent's objects alone, and so does not copy their pages.
    gc.freeze()
    del sys.modules["gc"]
    os.write(CHANNEL, b"ready\n")
    with open(CHANNEL, "rb") as channel:
        for line in channel:
            stdin, *args = (bytes.fromhex(token[1:]) for token in line.decode().split()[1:])
            reader, writer = os.pipe()
            child = os.fork()
            if child == 0:
                os.close(writer)
                become_entry(reader, args)
                return
            os.close(reader)
            feed(writer, stdin)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            os.write(CHANNEL, b"exit i%d\n" % status if status >= 0 else b"cold\n")
    os._exit(0)


serve()
