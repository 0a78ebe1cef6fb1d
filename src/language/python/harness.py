"""Loads entry.py and calls it as the judge asks. The protocol is described in wire.rs."""

from __future__ import annotations

import _ast
import builtins
import sys
from os import read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType
    from typing import Any

CHANNEL = 3
ENTRY = "entry.py"
MAX_DEPTH = 32
ANY_NUMBER = 99
VARIADIC = 0x04

# The functions below look built-ins up in this copy, which the entry cannot patch.
globals()["__builtins__"] = dict(vars(builtins))

Function = type(lambda: None)
stdout = sys.stdout


class Reply(BaseException):
    """Ends a request early, with its argument as the reply."""


def note(text: str) -> str:
    return "x" + text.encode(errors="backslashreplace").hex()


def receive() -> Iterator[str] | None:
    chunks = [b""]
    while not chunks[-1].endswith(b"\n"):
        chunks.append(read(CHANNEL, 1 << 16))
        if not chunks[-1]:
            return None
    return iter(b"".join(chunks).decode().split())


def send(line: str) -> None:
    unsent = memoryview(f"{line}\n".encode())
    while unsent:
        unsent = unsent[write(CHANNEL, unsent) :]


def parse(tokens: Iterator[str]) -> list[Any]:
    """Reads values up to a closing bracket or the end."""
    items: list[Any] = []
    for token in tokens:
        tag, text = token[0], token[1:]
        if tag == "]":
            break
        if tag in "[(":
            items.append(parse(tokens) if tag == "[" else tuple(parse(tokens)))
        elif tag == "s":
            items.append(bytes.fromhex(text).decode(errors="surrogateescape"))
        elif tag in "TF":
            items.append(tag == "T")
        else:
            items.append(float(text) if tag == "f" else int(text))
    return items


def scalar(value: Any) -> str | None:
    """The token for a value, or None if the value is a sequence."""
    if isinstance(value, bool):
        return "T" if value else "F"
    if isinstance(value, int):
        return "i" + int.__repr__(value)
    if isinstance(value, float):
        return "f" + float.__repr__(value)
    if isinstance(value, str):
        return "s" + value.encode(errors="surrogatepass").hex()
    kind = type(value).__name__
    if kind in ("Fraction", "Decimal"):
        return scalar(int(value) if value == int(value) else float(value))
    if isinstance(value, (list, tuple, range)) or hasattr(value, "__next__"):
        return None
    if kind in ("deque", "dict_values", "array"):
        return None
    if isinstance(value, (set, frozenset, dict)):
        return note(f"a {kind}, which is not a list")
    return note("`None`" if value is None else f"a value of type {kind}")


def spell(answer: Any, room: int) -> str:
    tokens: list[str] = []

    def add(value: Any, depth: int) -> None:
        nonlocal room
        if depth > MAX_DEPTH:
            raise Reply("value " + note(f"a list that is cyclic or more than {MAX_DEPTH} deep"))
        token = scalar(value)
        tokens.append(token or "[")
        room -= len(token or "[ ]") + 1
        if room < 0:
            raise Reply("large")
        if token is None:
            for item in value:
                add(item, depth + 1)
            tokens.append("]")

    add(answer, 0)
    return " ".join(tokens)


def names_in(code: CodeType) -> str:
    inner = [names_in(part) for part in code.co_consts if isinstance(part, type(code))]
    return " ".join([*code.co_names, *inner])


def mentions(function: Callable[..., Any], scope: dict[str, Any]) -> str:
    """The global names that a function uses, itself or through its defaults."""
    function = getattr(function, "__wrapped__", function)
    if not isinstance(function, Function):
        return ""
    defaults = [id(value) for value in function.__defaults__ or ()]
    given = [name for name, value in scope.items() if id(value) in defaults]
    return " ".join([function.__name__, names_in(function.__code__), *given])


def load() -> list[tuple[str, str, Callable[..., Any]]]:
    """Runs the source, and gives the name, the mentions and the value of each function in it."""
    with open(ENTRY, "rb") as file:
        source = file.read()
    assigned: set[str] = set()
    try:
        tree: Any = compile(source, ENTRY, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        for index, statement in enumerate(tree.body):
            # A bare expression is kept under a name that no source can spell.
            if isinstance(statement, _ast.Expr) and not isinstance(statement.value, _ast.NamedExpr):
                place: Any = {"lineno": statement.lineno, "col_offset": statement.col_offset}
                target = _ast.Name(f"<{index}>", _ast.Store(), **place)
                statement = tree.body[index] = _ast.Assign([target], statement.value, **place)
            if isinstance(statement, _ast.Assign):
                assigned.update(getattr(target, "id", "") for target in statement.targets)
            elif isinstance(statement, _ast.ImportFrom) and len(tree.body) == 1:
                assigned.update(alias.asname or alias.name for alias in statement.names)
            elif isinstance(statement, _ast.FunctionDef):
                assigned.add(statement.name)
        code = compile(tree, ENTRY, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        message = f"{ENTRY}:{line}: {type(error).__name__}: {getattr(error, 'msg', error)}"
        raise Reply("syntax " + note(message)) from None

    scope: dict[str, Any] = {"__name__": "entry", "__builtins__": builtins}
    exec(code, scope)
    return [
        ("" if name.startswith("<") else name, mentions(value, scope), value)
        for name, value in list(scope.items())
        if callable(value) and (name in assigned or getattr(value, "__globals__", None) is scope)
    ]


def arity(function: Callable[..., Any]) -> tuple[int, int]:
    if not isinstance(function, Function):
        return 0, ANY_NUMBER
    code = function.__code__
    least = code.co_argcount - len(function.__defaults__ or ())
    return least, ANY_NUMBER if code.co_flags & VARIADIC else code.co_argcount


def curry(function: Any, values: list[Any]) -> Any:
    """Passes the arguments a few at a time, as many as each function in the chain requires."""
    while values:
        if not callable(function):
            raise Reply("misfit " + note("it is not curried"))
        count = arity(function)[0] or 1
        function, values = function(*values[:count]), values[count:]
    return function


def failure(error: BaseException) -> str:
    if isinstance(error, Reply):
        return str(error)
    if isinstance(error, SystemExit):
        return "error " + note("it exited before it returned")
    place, frame = "", error.__traceback__
    while frame:
        if frame.tb_frame.f_code.co_filename == ENTRY:
            place = f" on line {frame.tb_lineno}"
        frame = frame.tb_next
    return "error " + note(f"it raised {type(error).__name__}{place}: {str(error)[:1000]}")


class Server:
    room: int
    functions: list[tuple[str, str, Callable[..., Any]]]
    entry: Callable[..., Any]

    def answer(self, verb: str, values: list[Any]) -> str:
        if verb == "load":
            self.room, self.functions = values[0] * 3 + (1 << 19), load()
            return "functions " + " ".join(
                spell([n, t, arity(f)[0]], self.room) for n, t, f in self.functions
            )
        if verb == "pick":
            self.entry = self.functions[values[0]][2]
            least, most = arity(self.entry)
            return f"arity i{least} i{most} i{least or 1}"
        result = curry(self.entry, values) if verb == "curry" else self.entry(*values)
        if callable(result):
            return "misfit " + note("it returned a function")
        return "value " + spell(result, self.room)

    def serve(self) -> None:
        while tokens := receive():
            try:
                line = self.answer(next(tokens), parse(tokens))
            except BaseException as error:
                line = failure(error)
            if not stdout.closed:
                stdout.flush()
            send(line)


Server().serve()
