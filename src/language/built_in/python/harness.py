"""Loads entry.py and calls it as the judge asks. The protocol is in docs/harnesses.md."""

from __future__ import annotations

import _ast
import _signal  # type: ignore[import-not-found]
import builtins
import gc
import site
import sys
from os import _exit, fork, read, waitpid, write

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
PART = 1 << 14
# The most integers in one token.
RUN = 1024
# Lists of single digits are common and long, and as bytes they convert several times faster.
DIGITS = frozenset(range(10))
DIGIT_VALUES = bytes.maketrans(b"0123456789", bytes(range(10)))
COLLECTIONS = (list, tuple, range, set, frozenset, dict, bytes, bytearray)
OTHER_COLLECTIONS = ("deque", "dict_keys", "dict_values", "dict_items", "array")
# The exit status of a copy that has written its reply.
REPLIED = 73

# The functions below look built-ins up in this copy, which the entry cannot patch.
globals()["__builtins__"] = dict(vars(builtins))

Function = type(lambda: None)
stdout = sys.stdout


class Reply(BaseException):
    """Ends a request early, with its argument as the reply."""


class Packages:
    """Sets up the installed packages before the first import, which most functions never make.

    That can take longer than the rest of Python's start, so Python is started without it.
    """

    are_set_up = False

    @classmethod
    def find_spec(cls, *_: Any) -> None:
        if not cls.are_set_up:
            cls.are_set_up = True
            site.main()

    @classmethod
    def put_off(cls) -> None:
        __import__("sitecustomize")
        site.setquit()
        site.setcopyright()
        site.sethelper()
        sys.meta_path.insert(0, cls)


def note(text: str) -> str:
    return "x" + text.encode(errors="backslashreplace").hex()


def receive() -> Iterator[str] | None:
    chunks = [b""]
    while not chunks[-1].endswith(b"\n"):
        chunks.append(read(CHANNEL, 1 << 16))
        if not chunks[-1]:
            return None
    return iter(b"".join(chunks).decode().split())


def send(line: str, end: str = "\n") -> None:
    if not stdout.closed:
        stdout.flush()
    unsent = memoryview(f"{line}{end}".encode())
    while unsent:
        unsent = unsent[write(CHANNEL, unsent) :]


def pause(line: str) -> None:
    """Sends a line, and waits to be told to go on."""
    send(line)
    receive()


def parse(tokens: Iterator[str]) -> list[Any]:
    """Reads values up to a closing bracket or the end."""
    items: list[Any] = []
    for token in tokens:
        if token == "[":
            items.append(parse(tokens))
            continue
        if token == "]":
            break
        tag, text = token[0], token[1:]
        if tag == "I" and text.count(",") * 2 + 1 == len(text):
            items += text.encode().translate(DIGIT_VALUES, b",")
        elif tag == "I":
            items += map(int, text.split(","))
        elif tag == "(":
            items.append(tuple(parse(tokens)))
        elif tag == "{":
            items.append({frozen(item) for item in parse(tokens)})
        elif tag in "<O":
            items.append({frozen(key): value for key, value in parse(tokens)})
        elif tag == "s":
            items.append(bytes.fromhex(text).decode(errors="surrogateescape"))
        elif tag == "y":
            items.append(bytes.fromhex(text))
        elif tag in "TF":
            items.append(tag == "T")
        elif tag == "N":
            items.append(None)
        else:
            items.append(float(text) if tag == "f" else int(text))
    return items


def frozen(value: Any) -> Any:
    """The value in a form that can be a key."""
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, dict):
        return frozen([*value.items()])
    return tuple(map(frozen, value)) if isinstance(value, (list, tuple)) else value


def scalar(value: Any) -> str | None:
    """The token for a value, or None if the value has items."""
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
    if isinstance(value, COLLECTIONS) or kind in OTHER_COLLECTIONS or hasattr(value, "__next__"):
        return None
    return "N" + b"None".hex() if value is None else note(f"a value of type {kind}")


def integers(run: Any) -> str:
    if DIGITS.issuperset(run):
        return "I" + bytes(run).hex(",").replace(",0", ",")[1:]
    return "I" + repr(list(run))[1:-1].replace(" ", "")


def spell(answer: Any, in_parts: bool) -> str:
    tokens: list[str] = []
    room = PART

    def put(token: str) -> None:
        nonlocal room
        tokens.append(token)
        room -= len(token) + 1
        if room < 0 and in_parts:
            pause("part " + " ".join(tokens))
            tokens.clear()
            room = PART

    def add(value: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Reply("unfit " + note(f"a list that is cyclic or more than {MAX_DEPTH} deep"))
        if type(value) in (list, tuple) and set(map(type, value)) == {int}:
            if len(value) <= RUN:
                return put(f"[ {integers(value)} ]")
            put("[")
            for start in range(0, len(value), RUN):
                put(integers(value[start : start + RUN]))
        elif token := scalar(value):
            return put(token)
        else:
            is_map = isinstance(value, dict)
            put("<" if is_map else "{" if isinstance(value, (set, frozenset)) else "[")
            for item in value.items() if is_map else value:
                add(item, depth + 1)
        put("]")

    add(answer, 0)
    return " ".join(tokens)


def first_terms(terms: Any, count: int) -> Any:
    if isinstance(terms, range) or hasattr(terms, "__next__"):
        return (term for _, term in zip(range(count), terms))
    if scalar(terms) is None:
        raise Reply("unfit " + note("a list, where the terms must have no end"))
    return terms


def names_in(code: CodeType) -> str:
    inner = [names_in(part) for part in code.co_consts if isinstance(part, type(code))]
    return " ".join([*code.co_names, *inner])


def mentions(function: Any) -> str:
    """The global names that a function uses."""
    function = getattr(function, "__wrapped__", function)
    return names_in(function.__code__) if isinstance(function, Function) else ""


def compiled(definitions: list[list[Any]]) -> CodeType:
    """The source, made to keep each value that no variable holds under the name given for it."""
    with open(ENTRY, "rb") as file:
        source = file.read()
    if b"import" in source:
        # Here it is not on the entry's clock.
        Packages.find_spec()
    try:
        tree: Any = compile(source, ENTRY, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        for name, at in definitions:
            if at >= 0:
                statement = tree.body[at]
                place: Any = {"lineno": statement.lineno, "col_offset": statement.col_offset}
                target = _ast.Name(name, _ast.Store(), **place)
                tree.body[at] = _ast.Assign([target], statement.value, **place)
        code: CodeType = compile(tree, ENTRY, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        message = f"{ENTRY}:{line}: {type(error).__name__}: {getattr(error, 'msg', error)}"
        raise Reply("syntax " + note(message)) from None
    return code


def arity(function: Any) -> str:
    least, most = 0, ANY_NUMBER
    if isinstance(function, Function):
        code = function.__code__
        least = code.co_argcount - len(function.__defaults__ or ())
        most = ANY_NUMBER if code.co_flags & VARIADIC else code.co_argcount
    return f" [ i{least} i{most} i{least} F ]"


class Server:
    code: CodeType
    defined: set[str]
    functions: list[Callable[..., Any]]
    entry: Callable[..., Any]
    # The functions that the present call has met.
    chain: list[Any] = []

    def load(self) -> str:
        scope: dict[str, Any] = {"__name__": "entry", "__builtins__": builtins}
        exec(self.code, scope)
        found = {
            name: value
            for name, value in list(scope.items())
            if callable(value)
            and (name in self.defined or getattr(value, "__globals__", None) is scope)
        }
        self.functions = list(found.values())
        return "functions" + "".join(
            f" [ {scalar(name)} {scalar(mentions(value))}{arity(value)} ]"
            for name, value in found.items()
        )

    def call(self, request: list[list[Any]], in_parts: bool) -> str:
        """Calls the entry with the first group of arguments, its result with the next, and so on."""
        (place, terms, wants_truth), *groups = request
        result: Any = self.entry
        self.chain = []
        for group in groups:
            if not callable(result):
                return "ended" + self.arities()
            self.chain.append(result)
            result = result(*group)
        if callable(result):
            return "function" + self.arities() + arity(result)
        if place >= 0:
            result = [argument for group in groups for argument in group][place]
        if terms >= 0:
            result = first_terms(result, terms)
        truth = " " + "FT"[bool(result)] if wants_truth else ""
        return "value " + spell(result, in_parts) + truth

    def arities(self) -> str:
        return "".join(map(arity, self.chain))

    def trial(self, request: list[list[Any]]) -> str:
        """One call in a copy of this process. The copy writes its reply, and this one ends the line."""
        child = fork()
        if child == 0:
            try:
                pause("ready")
                send(self.attempt(lambda: self.call(request, in_parts=False)), end="")
                _exit(REPLIED)
            finally:
                _exit(1)
        return "" if waitpid(child, 0)[1] == REPLIED << 8 else " stopped"

    def answer(self, verb: str, values: list[Any]) -> str:
        if verb == "parse":
            self.code, self.defined = compiled(values), {name for name, _ in values}
            return "ready"
        if verb == "load":
            return self.load()
        if verb == "pick":
            self.entry = self.functions[values[0]]
            return "ready"
        if verb == "try":
            return self.trial(values)
        if verb == "hold":
            pause("ready")
        return self.call(values, in_parts=True)

    def attempt(self, work: Callable[[], str]) -> str:
        try:
            return work()
        except Reply as reply:
            return str(reply)
        except SystemExit:
            return "error " + note("it exited before it returned")
        except BaseException as error:
            place, frame = "", error.__traceback__
            while frame:
                if frame.tb_frame.f_code.co_filename == ENTRY:
                    place = f" on line {frame.tb_lineno}"
                frame = frame.tb_next
            message = f"it raised {type(error).__name__}{place}: {str(error)[:1000]}"
            return "error " + note(message) + self.arities()

    def serve(self) -> None:
        # An interrupt is meant for a copy. Raised here, it would draw a second reply.
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
        Packages.put_off()
        # Golfed code makes many short-lived lists, and Python looks for cycles after every few hundred.
        gc.set_threshold(10_000)
        send("ready")
        while tokens := receive():
            send(self.attempt(lambda: self.answer(next(tokens), parse(tokens))))


if __name__ == "__main__":
    Server().serve()
