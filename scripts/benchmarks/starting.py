"""What the tuning of Java saves, where starting the runtime is most of the work."""

from functools import partial
from pathlib import Path

from timing import JUDGE, medians, report, run

ENTRY = (
    "interface A{static void main(String[]a){var s=new java.util.Scanner(System.in);"
    'System.out.print(s.nextInt()*2+"\\n");}}'
)
STOCK = """
[languages.compiled]
extensions = ["compiled"]
compile = ["sh", "-c", "cp $0 A.java && javac A.java && jar cfe $1 A A.class", "{source}", "{binary}"]
run = ["java", "-jar", "{binary}"]
read = ["/etc"]

[languages.stock]
extensions = ["stock"]
run = ["java", "--source", "11", "{source}"]
"""


def start(parent: Path) -> None:
    root = parent / "start"
    cases = "".join(f"{n} -> {n * 2}\n" for n in range(100))
    files = {
        "judge.toml": STOCK,
        "cases/double/challenge.toml": 'signature = "(n: int) -> int"',
        "cases/double/all.cases": cases,
    }
    kinds = ("java", "compiled", "stock")
    for name, text in (files | {f"double.{kind}": ENTRY for kind in kinds}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    checks = [partial(run, [JUDGE, "check", f"double.{it}", "--no-cache"], root) for it in kinds]
    tuned, *others = medians(*checks, rounds=3)
    for what, other in zip(("`javac` and a plain `java`", "`java FILE`"), others):
        detail = f"{tuned:.1f} s against {other:.1f} s"
        report(f"Java on 100 cases, against {what}", f"{other / tuned:.1f}x", "none", True, detail)


PARTS = {"start": start}
