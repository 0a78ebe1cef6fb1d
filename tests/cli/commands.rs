//! What `board`, `check`, `verify` and `show` print, and how they exit.

use std::process::Stdio;

use serde_json::json;

use crate::fixtures::small_league;
use crate::support::{League, Ran};

fn ranked_league() -> League {
    let league = small_league();
    league.write("solutions/odd/modulo.js", "n=>n%2\n").write("solutions/odd/mask.js", "n=>n&1");
    league
        .write("solutions/odd/index.rb", "->n{n[0]}")
        .write("solutions/odd/long.js", "n=>n%2?1:0");
    league.write("solutions/odd/always.py", "lambda n:1");
    league
}

#[test]
fn equal_sizes_share_a_rank() {
    let league = ranked_league();
    let board = league.json(&["board", "odd"]);
    let rows = board["challenges"][0]["ranking"].as_array().unwrap().iter();
    let rows: Vec<_> = rows
        .map(|row| json!([row["rank"], row["language_rank"], row["author"], row["bytes"]]))
        .collect();
    assert_eq!(
        json!(rows),
        json!([[1, 1, "mask", 6], [1, 1, "modulo", 6], [3, 1, "index", 9], [4, 3, "long", 10]])
    );
    insta::assert_snapshot!(league.run(&["board", "odd", "minus"]).says(0, &[]).stdout);
}

#[test]
fn a_report_has_the_designed_fields() {
    let league = ranked_league();
    let ran = league.run(&["check", "solutions/odd/always.py", "--format", "json"]);
    insta::assert_snapshot!(ran.says(1, &[]).stdout);
    league.run(&["check", "solutions/odd/mask.js"]).says(0, &["accepted"]);
    league.run(&["check", "solutions"]).says(1, &["4 of 5 entries accepted"]);
}

#[test]
fn a_rejection_names_the_cell_and_draws_the_network() {
    let league = League::bundled(&["cases/slime-mold"]);
    let ran = league.run(&[
        "verify",
        "slime-mold",
        "-i",
        "[(0,0),(2,0)]",
        "-i",
        "2",
        "--answer",
        "0 0\n1 0\n1 1\n2 0",
    ]);
    insta::assert_snapshot!(ran.says(1, &[]).stdout);
}

#[test]
fn a_text_rejection_shows_a_diff() {
    let league = League::new();
    let count: String = (1..=5000).map(|n| format!("{n}\n")).collect();
    league.text("count", "", "", count).write("a.rb", "1.upto(5000){puts _1==4000?\"\\t4e3\":_1}");
    insta::assert_snapshot!(league.run(&["check", "a.rb", "-c", "count"]).says(1, &[]).stdout);
    league.expect(
        "count",
        &[
            ("rb", "1.upto(5000){$><<_1<<\" \\r\\n\"};puts", "accepted"),
            ("rb", "puts'',*1..5000", "wrong-answer"),
        ],
    );
}

#[test]
fn verify_takes_values_cases_and_files() {
    let league = small_league();
    league.write("answer.txt", "\u{feff}35\r\n0\r\n");
    let ran = league.run(&[
        "verify",
        "scale",
        "--case",
        "examples#3",
        "--answer",
        "@answer.txt",
        "--format",
        "json",
    ]);
    assert_eq!(ran.says(0, &[]).json(), json!({"verdict": "accepted", "failure": null}));
    league.run(&["verify", "minus", "-i", "1", "-i", "4", "--answer", "-3"]).says(0, &[]);
    league
        .run(&["verify", "minus", "-i", "1", "-i", "4", "--answer", "three"])
        .says(1, &["expected int, found `three`"]);
    league
        .run(&["verify", "minus", "-i", "1", "--answer", "1"])
        .says(2, &["once for each parameter"]);
    league
        .run(&["verify", "minus", "-i", "1", "-i", "x", "--answer", "1"])
        .says(2, &["-i for `b`"]);
}

#[test]
fn floats_compare_within_a_tolerance_at_any_depth() {
    let league = League::new();
    league.typed(
        "third",
        "(x: float, up: bool) -> list<(float, bool)>",
        &[("x = 1, up = true", "[[0.3333333333333, true]]")],
    );
    league.expect(
        "third",
        &[
            ("py", "lambda x,u:[(x/3,u)]", "accepted"),
            ("rs", "|x,u|[(x/3.,u)]", "accepted"),
            ("rb", "->x,u{[[0.333,u]]}", "wrong-answer: item 1: item 1: expected 0.3333333333333"),
            ("rb", "->x,u{[[x/3,1]]}", "wrong-answer: expected bool"),
        ],
    );
}

#[test]
fn the_seed_alone_decides_the_generated_cases() {
    let league = League::new();
    league.typed("draw", "(xs: list<int>) -> int", &[]);
    league.write(
        "cases/draw/rules.js",
        "export const solve = () => 1;
         export const generate = (r) => ({ xs: [r.int(0, 1e9), Math.floor(r.float() * 1e6), ...r.shuffle([1, 2, 3, 4])] });",
    );
    let first = |seed: &str, more: &[&str]| {
        let mut verify = league.command(&[
            "verify",
            "draw",
            "--case",
            "generated #1",
            "--answer",
            "0",
            "--format",
            "json",
        ]);
        Ran::of(verify.args(more).env("JUDGE_SEED", seed)).json()["failure"]["input"]["xs"].take()
    };
    // A change here changes every league's cases.
    assert_eq!(first("", &[]), json!([250546703, 918987, 4, 3, 2, 1]));
    assert_eq!(first("2", &["--seed", "1"]), first("", &[]));
    assert_eq!(first("2", &[]), first("", &["--seed", "2"]));
    assert_ne!(first("2", &[]), first("", &[]));
}

#[test]
fn show_prints_the_statement_the_rules_and_the_examples() {
    let league = League::bundled(&["cases/haystack", "cases/fizz-buzz"]);
    league.run(&["show"]).says(0, &["fizz-buzz", "(grid: grid) -> int"]);
    league
        .run(&["show", "Haystack"])
        .says(0, &["needle", "2. no haystack holds more hay", "grid = N#N#N"]);
    assert_eq!(league.json(&["show", "haystack"])["examples"][0]["answer"], 11);
}

#[test]
fn colour_is_for_terminals_only() {
    let league = ranked_league();
    assert!(!league.run(&["board", "odd"]).stdout.contains('\x1b'));
    let on_terminal = |no_color: &str| {
        let mut command = std::process::Command::new("python3");
        command.args([
            "-c",
            "import pty,sys;pty.spawn(sys.argv[1:])",
            crate::support::JUDGE,
            "show",
        ]);
        command
            .current_dir(&league.root)
            .stdin(Stdio::null())
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color);
        Ran::of(&mut command).says(0, &["scale"]).stdout.contains('\x1b')
    };
    assert_eq!((on_terminal(""), on_terminal("1")), (true, false));
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let (_, writer) = std::io::pipe().unwrap();
    assert_eq!(Ran::of(ranked_league().command(&["board"]).stdout(writer)).says(0, &[]).stderr, "");
}
