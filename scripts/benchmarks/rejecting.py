"""What a rejection costs, against the same with its shape pinned or against an acceptance."""

import json
import random
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import JUDGE, REPOSITORY, medians, peak_memory, report, run

RUST_READS = (
    "fn main(){let v:Vec<i64>=std::io::stdin().lines().map(|l|l.unwrap().parse().unwrap())"
    '.collect();let[a,b,c,d,e]=v[..]else{panic!()};print!("{}",BODY)}'
)
JS_READS = "[a,b,c,d,e]=require('fs').readFileSync(0,'utf8').split`\\n`.map(eval)"

# Entries of five parameters, each with the extension of its file.
FIVE = {
    "JavaScript function": ("js", "(a,b,c,d,e)=>BODY"),
    "Ruby function": ("rb", "->a,b,c,d,e{BODY}"),
    "Python function": ("py", "lambda a,b,c,d,e:BODY"),
    "Rust function": ("rs", "|a,b,c,d,e|BODY"),
    "JavaScript program": ("js", f"{JS_READS};console.log(BODY)"),
    "Ruby program": ("rb", "a,b,c,d,e=$<.map &:to_i;p BODY"),
    "Python program": ("py", "a,b,c,d,e=map(int,open(0));print(BODY)"),
    "Rust program": ("rs", RUST_READS),
}

# What never answers, with the number of parameters that it is given.
ENDLESS = [
    ("JavaScript function, looping", 5, "js", "(a,b,c,d,e)=>{for(;;);}", "function"),
    ("Python function, looping", 2, "py", "def f(a,b):\n while 1:0", "function"),
    ("Ruby function, sleeping", 6, "rb", "->a,b,c,d,e,f{sleep}", "function"),
    ("Rust function, looping", 5, "rs", "|a,b,c,d,e|while a+b+c+d+e>-1{}", "function"),
    ("Python program, looping", 5, "py", "input()\nwhile 1:0", "program"),
    ("JavaScript program, sleeping", 3, "js", "setInterval(_=>0,99)", "program"),
]


def workspace(parent: Path, signature: str, files: dict[str, str]) -> Path:
    root = Path(tempfile.mkdtemp(dir=parent))
    (root / "cases/it").mkdir(parents=True)
    (root / "judge.toml").touch()
    for name, text in {"challenge.toml": f'signature = "{signature}"', **files}.items():
        (root / "cases/it" / name).write_text(text)
    return root


def weighing(parent: Path, count: int, fixed: int = 0) -> Path:
    """A challenge to weigh each parameter by its place, so that only one order is right."""
    names = "abcdef"[:count]
    total = "+".join(f"{name}*{3**place}" for place, name in enumerate(names))
    drawn = ",".join(f"{name}:r.int(1,99)" for name in names)
    files = {"rules.js": f"export const solve=({{{','.join(names)}}})=>{total};"}
    if fixed:
        draw = random.Random(1)
        inputs = (", ".join(f"{n} = {draw.randint(1, 99)}" for n in names) for _ in range(fixed))
        files["examples.toml"] = "".join(f"[[case]]\ninput = {{ {it} }}\n" for it in inputs)
    else:
        files["rules.js"] += f"export const generate=r=>({{{drawn}}});"
    return workspace(parent, f"({', '.join(f'{name}: int' for name in names)}) -> int", files)


def command(file: str, *more: str) -> list[str]:
    return [JUDGE, "-j", "2", "check", file, "--no-cache", "--format", "json", *more]


def check(root: Path, status: int, file: str, *more: str) -> Callable[[], str]:
    return lambda: run(command(file, *more), root, status)


def compare(what: str, slow: float, quick: float, target: int) -> None:
    ratio, detail = slow / quick, f"{slow:.2f} s against {quick:.2f} s"
    report(what, f"{ratio:.1f}x", f"<= {target}x", ratio <= target, detail)


def bundled(_: Path) -> None:
    ratios = {}
    for path in sorted(REPOSITORY.glob("cases/*/wrong/*")):
        searched = check(REPOSITORY, 1, str(path))
        shape = json.loads(searched())["reports"][0]["shape"]
        if shape is None:  # It broke a rule on its source, and never ran.
            continue
        slow, quick = medians(searched, check(REPOSITORY, 1, str(path), "--shape", shape), rounds=3)
        ratios[path.name] = slow / quick
    median, worst = statistics.median(ratios.values()), max(ratios, key=lambda name: ratios[name])
    detail = f"{len(ratios)} entries"
    report("Bundled wrong entry, median", f"{median:.1f}x", "<= 3x", median <= 3, detail)
    report(
        "Bundled wrong entry, worst", f"{ratios[worst]:.1f}x", "<= 8x", ratios[worst] <= 8, worst
    )


def five_parameters(parent: Path) -> None:
    body = "a+b*3+c*9+d*27+e*81"
    for cases, root in [(100, weighing(parent, 5)), (3, weighing(parent, 5, fixed=3))]:
        for what, (extension, code) in FIVE.items():
            right, wrong = f"right.{extension}", f"wrong.{extension}"
            (root / right).write_text(code.replace("BODY", body))
            (root / wrong).write_text(code.replace("BODY", f"{body}+1000000"))
            tasks = check(root, 1, wrong, "-c", "it"), check(root, 0, right, "-c", "it")
            slow, quick = medians(*tasks, rounds=3)
            compare(f"Wrong {what}, {cases} cases", slow, quick, 10)


def endless(parent: Path) -> None:
    for what, count, extension, code, shape in ENDLESS:
        root, file = weighing(parent, count, fixed=3), f"a.{extension}"
        (root / file).write_text(code)
        pinned = check(root, 1, file, "-c", "it", "--shape", shape)
        slow, quick = medians(check(root, 1, file, "-c", "it"), pinned, rounds=1)
        compare(f"{what}, {count} parameters", slow, quick, 3)


def long_list(parent: Path) -> None:
    draw = random.Random(1)
    numbers = [draw.randrange(10**6) for _ in range(100_000)]
    files = {
        "rules.js": "export const solve = ({ xs }) => xs.toSorted((a, b) => a - b);",
        "cases.toml": f"[[case]]\ninput.xs = {numbers}\n",
    }
    root = workspace(parent, "(xs: list<int>) -> list<int>", files)
    (root / "right.py").write_text("sorted")
    wrong = {
        "always": "lambda a:sorted(a,key=str)",
        "only when long": "lambda a:sorted(a)[:50000]",
    }
    for what, code in wrong.items():
        (root / "wrong.py").write_text(code)
        tasks = check(root, 1, "wrong.py", "-c", "it"), check(root, 0, "right.py", "-c", "it")
        slow, quick = medians(*tasks, rounds=3)
        compare(f"100,000 numbers, wrong {what}: time", slow, quick, 5)
        more = peak_memory(command("wrong.py", "-c", "it"), root, status=1)
        less = peak_memory(command("right.py", "-c", "it"), root)
        figure, detail = f"{more / less:.1f}x", f"{more} MiB against {less} MiB"
        report(f"100,000 numbers, wrong {what}: memory", figure, "<= 2x", more <= 2 * less, detail)


PARTS = {"wrong": bundled, "five": five_parameters, "endless": endless, "list": long_list}
