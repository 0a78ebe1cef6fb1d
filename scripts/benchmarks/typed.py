"""What a function costs in a typed language, against a program that does the same."""

import shutil
from functools import partial
from pathlib import Path

from timing import JUDGE, medians, report, run

# A program, a function under its first typing, one under a later typing, and a wrong one.
ENTRIES = {
    "hs": [
        "main=do a<-readLn;n<-readLn;print$sum(0:a)*n",
        "(*).sum",
        "f n=(n*).sum",
        "(+).sum",
    ],
    "java": [
        "interface A{static void main(String[]a){int s=0;"
        'for(var x:a[0].split("\\\\D+"))s+=new Long(0+x);System.out.print(s*new Long(a[1]));}}',
        "(a,n)->{int s=0;for(int x:a)s+=x;return s*n;}",
        "n->a->a.stream().reduce(0,(s,x)->s+x)*n",
        "(a,n)->{int s=0;for(int x:a)s+=x;return s+n;}",
    ],
    "go": [
        'package main;import."fmt";func main(){n,s,x:=0,0,0;'
        "for Scan(&n);n>0;n--{Scan(&x);s+=x};Scan(&n);Print(s*n)}",
        "func(a[]int,n int)(s int){for _,x:=range a{s+=x*n};return}",
        "func f[T int](n T,a[]T)(s T){for _,x:=range a{s+=x*n};return}",
        "func(a[]int,n int)(s int){for _,x:=range a{s+=x+n};return}",
    ],
    "cpp": [
        "#import<iostream>\nmain(){int n,s=0,x;"
        "for(std::cin>>n;n--;s+=x)std::cin>>x;std::cin>>n;std::cout<<s*n;}",
        "[](auto a,int n){int s=0;for(int x:a)s+=x;return s*n;}",
        "[](int n,auto a,auto&s){s=0;for(int x:a)s+=x*n;}",
        "[](auto a,int n){int s=0;for(int x:a)s+=x;return s+n;}",
    ],
}
KINDS = [("a function", 2), ("one under a later typing", 2), ("a wrong one", 4)]


def typed(parent: Path) -> None:
    root = parent / "typed"
    (folder := root / "cases" / "scale").mkdir(parents=True)
    (root / "judge.toml").write_text("")
    (folder / "challenge.toml").write_text('signature = "(xs: list<int>, n: int) -> int"')
    cases = (f"[{n}, {n + 4}, 7], {n + 2} -> {(2 * n + 11) * (n + 2)}\n" for n in range(10))
    (folder / "all.cases").write_text("".join(cases))
    for kind, sources in ENTRIES.items():
        if not shutil.which({"hs": "ghc", "java": "javac", "cpp": "g++"}.get(kind, kind)):
            raise SystemExit(f"the toolchain for .{kind} is missing")
        rounds = iter(range(1000))

        def check(source: str, status: int) -> None:
            # More blanks make it a new source, while the compiler's own set-up stays cached.
            (root / f"scale.{kind}").write_text(source + " " * next(rounds))
            run([JUDGE, "check", f"scale.{kind}"], root, status)

        checks = [partial(check, it, int(at == 3)) for at, it in enumerate(sources)]
        checks[1]()
        program, *others = medians(*checks, rounds=3)
        for (what, most), time in zip(KINDS, others):
            ratio, detail = time / program, f"{time:.2f} s against {program:.2f} s"
            report(f"{kind}: {what}", f"{ratio:.1f}x", f"{most}x", ratio <= most, detail)


PARTS = {"typed": typed}
