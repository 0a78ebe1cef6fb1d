"""Runs a program under `python -S`, which spares the start of `site`. See docs/harnesses.md.

If the program names anything by which it could tell, this asks for an ordinary start instead.
"""

import _sitebuiltins
import builtins
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

ORDINARY = 213

# The modules that are the same without `site`. Of `sys`, only the streams and a little more are.
PLAIN = """base64 bisect calendar cmath collections datetime decimal fractions functools heapq
itertools json math operator random re statistics string sys textwrap time unicodedata zlib"""
HARMLESS = "__name__ argv exit maxsize stderr stdin stdout"
PRYING = """Formatter attrgetter breakpoint copyright cr_frame credits dir format format_map getattr
gi_frame globals help license locals methodcaller tb_frame vars"""

modules = getattr(sys, "stdlib_module_names", None) or posix._exit(ORDINARY)
telling = {*modules, *dir(sys), *PRYING.split()} - {*PLAIN.split(), *HARMLESS.split()}
# Past this many events, watching them costs more than a start does.
events = [0] * 500


def can_tell(code: "CodeType") -> bool:
    for name in code.co_names:
        if name.partition(".")[0] in telling or (name[:2] == "__" and name != "__name__"):
            return True
    return any(can_tell(part) for part in code.co_consts if type(part) is type(code))


def watch(event: str, args: "tuple[Any, ...]") -> None:
    if event == "exec":
        is_seen = args[0].co_filename in (path, "<string>") and can_tell(args[0])
    elif event == "import":
        is_seen = args[0].partition(".")[0] not in modules
    else:
        is_seen = event == "open" and "proc" in str(args[0])
    if is_seen or not events:
        posix._exit(ORDINARY)
    events.pop()


del sys.argv[0]
sys.path[0] = posix.getcwd()
path = f"{sys.path[0]}/{sys.argv[0]}"
with open(path, "rb") as file:
    source = file.read()
if b"coding" in source or b"\r" in source or b"\0" in source:
    posix._exit(ORDINARY)
__import__("sitecustomize")
# This file's frame is below the program's. Before Python 3.12, the call of `exec` counts too.
sys.setrecursionlimit(sys.getrecursionlimit() + (1 if sys.version_info >= (3, 12) else 2))
for name in ("exit", "quit"):
    setattr(builtins, name, _sitebuiltins.Quitter(name, "Ctrl-D (i.e. EOF)"))
program = compile(source, path, "exec")
sys.modules["__main__"] = type(sys)("__main__")
sys.addaudithook(watch)
exec(program, vars(sys.modules["__main__"]))
