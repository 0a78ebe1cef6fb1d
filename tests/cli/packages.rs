//! `new --from` and `--cases` on a folder of `.in` files, and on Kattis packages.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::League;

/// Takes any two numbers that add up to the input, and gets the word `loud`.
const VALIDATOR: &str = "import sys
total = int(open(sys.argv[1]).read())
parts = sys.stdin.read().split()
sys.exit(42 if sys.argv[4:] == ['loud'] and len(parts) == 2 and sum(map(int, parts)) == total else 43)
";

const IN_C: &str = "#include <stdio.h>
#include \"codes.h\"
int main(int count, char **words) {
  int total, a, b;
  fscanf(fopen(words[1], \"r\"), \"%d\", &total);
  return scanf(\"%d%d\", &a, &b) == 2 && a + b == total ? RIGHT : 43;
}
";

/// A package in `pack/` whose answer is two numbers that add up to the input.
fn package(settings: &str) -> League {
    let league = League::new();
    for (name, input, answer) in
        [("sample/1", "4", "2 2"), ("secret/a/1", "10", "5 5"), ("secret/a/2", "0", "0 0")]
    {
        league
            .write(format!("pack/data/{name}.in"), input)
            .write(format!("pack/data/{name}.ans"), answer);
    }
    league.write("pack/problem.yaml", settings);
    league
}

fn read(league: &League, file: &str) -> String {
    fs::read_to_string(league.root.join("cases/halves").join(file)).unwrap()
}

fn assert_refused(league: &League, reason: &str) {
    league.run(&["new", "halves", "--from", "pack"]).says(2, &[reason]);
    assert_eq!(league.root.join("cases").read_dir().map_or(0, Iterator::count), 0);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_legacy_package_brings_its_statement_limits_validator_and_submissions() {
    let league = package(
        "author: The setters\nlicense: cc0\nvalidation: custom\nvalidator_flags: loud\nlimits:\n  memory: 256\n",
    );
    league
        .write("pack/.timelimit", "2.5\n")
        .write("pack/problem_statement/problem.en.tex", "\\problemname{Two Parts}\n% a note\nSplit $n$ into \\emph{two} parts.\n\\section*{Input}\nOne line, \\texttt{n}.")
        .write("pack/output_validators/check/check.py", VALIDATOR)
        .write("pack/submissions/accepted/zero.py", "print(input(), 0)")
        .write("pack/submissions/wrong_answer/one.py", "print(input(), 1)")
        .write("pack/submissions/wrong_answer/right.py", "print(0, input())");
    league.run(&["new", "halves", "--from", "pack"]).says(
        0,
        &["reference.py", "wrong/wrong-answer-one.py", "wrong-answer-right.py is left out"],
    );
    assert_eq!(
        read(&league, "README.md"),
        "# Two Parts\n\nSplit \\$n\\$ into *two* parts.\n\n## Input\n\nOne line, `n`.\n\nBy: The setters. Licence: cc0.\n"
    );
    let shown = league.json(&["show", "halves"]);
    assert_eq!(
        (&shown["limits"]["time"], &shown["limits"]["memory"]),
        (&"2s 500ms".into(), &"256.0 MiB".into())
    );
    assert_eq!((&shown["fixed"], &shown["example_count"]), (&3.into(), &1.into()));
    league.run(&["lint", "halves"]).says(0, &[]);
    league.expect(
        "halves",
        &[("rb", "puts gets.to_i-1,1", "accepted"), ("rb", "puts 1,3", "wrong-answer: secret/a/1")],
    );
}

#[test]
fn a_current_package_has_its_validator_built() {
    let league = package(
        "problem_format_version: 2025-09\nname:\n  sv: Delar\n  en: Parts\nconstants:\n  right: 42\n",
    );
    league
        .write("pack/statement/problem.en.md", "Split $n$ in two.")
        .write("pack/output_validator/check.c", IN_C)
        .write("pack/output_validator/codes.h", "#define RIGHT {{right}}\n")
        .write("pack/submissions/accepted/zero.py", "print(input(), 0)");
    league
        .write("a.rb", "puts gets.to_i-1,1")
        .run(&["check", "a.rb", "--cases", "pack"])
        .says(0, &["3 of 3"]);
    league.run(&["new", "halves", "--from", "pack"]).says(0, &["validator/run"]);
    assert!(
        read(&league, "challenge.toml").contains("title = \"Parts\"")
            && read(&league, "challenge.toml").contains("time = \"1s\"")
    );
    league.expect(
        "halves",
        &[("rb", "puts gets.to_i-1,1", "accepted"), ("rb", "puts 1,3", "wrong-answer")],
    );
}

#[test]
fn the_default_validator_keeps_its_flags() {
    let league =
        package("problem_format_version: 2025-09\nname: Halves\nlimits:\n  time_limit: 3\n");
    league.write("pack/data/test_group.yaml", "output_validator_args: [float_tolerance, 0.01]");
    league.run(&["new", "halves", "--from", "pack"]).says(0, &["no statement"]);
    league.expect(
        "halves",
        &[
            ("py", "n=int(input())/2;print(n+.001,n)", "accepted"),
            ("py", "n=int(input())/2;print(n+.1,n)", "wrong-answer"),
        ],
    );
}

#[test]
fn what_cannot_be_judged_is_refused_by_name_and_leaves_nothing() {
    for (settings, file, content, reason) in [
        ("validation: custom interactive", "x", "", "an interactive problem"),
        ("type: [pass-fail, interactive]", "x", "", "an interactive problem"),
        ("", "data/sample/1.interaction", "<4\n>2 2", "an interactive problem"),
        ("type: scoring", "x", "", "a scored problem"),
        ("type: multi-pass", "x", "", "a multi-pass problem"),
        ("", "include/cpp/grader.h", "", "files that are added to each submission"),
        (
            "",
            "data/secret/a/testdata.yaml",
            "output_validator_flags: case_sensitive",
            "the same for all",
        ),
        ("", "data/secret/a/3.in", "6", "3.in has no .ans"),
        ("validation: custom", "output_validators/v/v.c", "int main( {", "could not be built"),
        ("validation: custom", "output_validators/v.py", "exit(0)", "validator does not run"),
        ("a: &a [1]\nb: *a", "x", "", "no aliases"),
    ] {
        assert_refused(package(settings).write(format!("pack/{file}"), content), reason);
    }
}

#[test]
fn an_interactive_package_that_is_copied_in_accepts_nothing() {
    let league = League::new();
    league
        .write("cases/guess/problem.yaml", "validation: custom interactive")
        .write("cases/guess/challenge.toml", "");
    league.write("cases/guess/1.in", "4").write("cases/guess/1.ans", "").write("a.py", "0");
    league.run(&["check", "a.py", "-c", "guess"]).says(2, &["an interactive problem"]);
}

#[test]
fn links_are_followed_only_within_the_source() {
    let league = package("");
    symlink("../../sample/1.in", league.root.join("pack/data/secret/a/3.in")).unwrap();
    symlink("../../sample/1.ans", league.root.join("pack/data/secret/a/3.ans")).unwrap();
    assert_eq!(league.json(&["show", "--cases", "pack"])["fixed"], 4);
    symlink(
        league.write("private/1.in", "1").root.join("private"),
        league.root.join("pack/data/secret/b"),
    )
    .unwrap();
    assert_refused(&league, "leads out of pack");
}

#[test]
fn a_validator_is_built_with_no_way_to_the_workspace() {
    let league = package("validation: custom");
    let source = format!(
        "#include \"{}\"\nint main() {{ return 42; }}",
        league.write("private.h", "").root.join("private.h").display()
    );
    assert_refused(league.write("pack/output_validators/v.c", source), "could not be built");
}

#[test]
fn a_folder_of_inputs_and_answers_is_a_text_challenge() {
    let league = League::new();
    league
        .write("io/1.in", "2\r\n")
        .write("io/1.out", "4\r\n")
        .write("io/more/2.IN", "5\n")
        .write("io/more/2.ans", "10\n")
        .write("io/notes.txt", "");
    league
        .write("a.py", "print(int(input())*2)")
        .run(&["check", "a.py", "--cases", "io"])
        .says(0, &["2 of 2"]);
    league
        .write("b.py", "print(4)")
        .run(&["new", "double", "--from", "io", "--reference", "b.py"])
        .says(2, &["b.py is not accepted"]);
    league
        .run(&["new", "double", "--from", "io/", "--reference", "a.py"])
        .says(0, &["more/2.IN", "reference.py"]);
    league.expect("double", &[("rb", "p gets.to_i*2", "accepted"), ("rb", "p 4", "wrong-answer")]);
}
