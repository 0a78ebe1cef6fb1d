"""Prints the outline of each source that it is sent, without running it. See docs/harnesses.md."""

from __future__ import annotations

import _ast as ast
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

CHANNEL = 3
FUNCTIONS = (ast.Lambda, ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def children(node: Any) -> Iterator[Any]:
    for field in node._fields:
        value = getattr(node, field, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield child


def descendants(node: Any) -> Iterator[Any]:
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(children(node))


def quoted_words(node: Any) -> list[str]:
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        return []
    return "".join(c if c.isalnum() or c == "_" else " " for c in node.value).split()


class Scope:
    """The names that some code reads, binds, and has in strings, less those of inner scopes."""

    def __init__(self, *nodes: Any) -> None:
        self.read: set[str] = set()
        self.bound: set[str] = set()
        self.quoted: set[str] = set()
        for node in nodes:
            self.visit(node)

    def visit(self, node: Any) -> None:
        if isinstance(node, ast.Name):
            (self.read if isinstance(node.ctx, ast.Load) else self.bound).add(node.id)
        elif isinstance(node, FUNCTIONS):
            decorators = getattr(node, "decorator_list", [])
            for outer in [*node.args.defaults, *node.args.kw_defaults, *decorators]:
                if outer is not None:
                    self.visit(outer)
            inner = Scope(*node.body) if isinstance(node.body, list) else Scope(node.body)
            inner.bound.update(it.arg for it in children(node.args) if isinstance(it, ast.arg))
            self.bound.add(getattr(node, "name", ""))
            self.close(inner)
        elif isinstance(node, COMPREHENSIONS):
            self.visit(node.generators[0].iter)
            self.close(Scope(*children(node)))
        else:
            self.quoted.update(quoted_words(node))
            for child in children(node):
                self.visit(child)

    def close(self, inner: Scope) -> None:
        self.read |= inner.read - inner.bound
        self.quoted |= inner.quoted - inner.bound

    def uses(self) -> set[str]:
        return self.read | self.quoted if self.read & {"eval", "exec"} else self.read


def has_call(node: Any) -> bool:
    return any(isinstance(part, ast.Call) for part in descendants(node))


def define(names: list[str], at: object, value: Any) -> None:
    uses = Scope(value).uses()
    if isinstance(value, FUNCTIONS):
        sort = "function"
    elif isinstance(value, (ast.Name, ast.Attribute)) and not has_call(value):
        sort = "alias"
    else:
        sort = "value"
    for name in names:
        print(sort, name, at, *uses)
    if sort == "value" and has_call(value):
        print("runs", *([] if isinstance(value, ast.ClassDef) else uses))
    elif getattr(value, "decorator_list", None):
        print("runs")


def describe(index: int, statement: Any) -> None:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.NamedExpr):
        define([statement.value.target.id], "-", statement.value.value)
    elif isinstance(statement, ast.Expr):
        define([f"#{index}"], index, statement.value)
    elif isinstance(statement, ast.Assign):
        targets = Scope(*statement.targets)
        define(sorted(targets.bound | targets.read), "-", statement.value)
    elif isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        define([getattr(statement, "name", "")], "-", statement)
    elif isinstance(statement, ast.ImportFrom):
        for alias in statement.names:
            print("alias", alias.asname or alias.name, "-")
    elif not isinstance(statement, ast.Import):
        print("runs", *Scope(statement).uses())


def outline(source: bytes) -> None:
    try:
        tree: Any = compile(source, "entry.py", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        print("runs")
        return
    for index, statement in enumerate(tree.body):
        describe(index, statement)
    fields = ("id", "attr", "name", "module")
    names = (getattr(node, field, None) for node in descendants(tree) for field in fields)
    print("words", *{name for name in names if isinstance(name, str)})


def main() -> None:
    sys.setrecursionlimit(200_000)
    with open(CHANNEL, "rb") as requests, open(CHANNEL, "wb", 0, closefd=False) as replies:
        for line in requests:
            outline(bytes.fromhex(line.decode()))
            sys.stdout.flush()
            replies.write(b"ready\n")


main()
