//! The first source that a golfer is given.

use itertools::Itertools;
use serde_json::Value;

use crate::support::League;

/// Each type, with a value that no starter gives.
const TYPES: [(&str, &str); 15] = [
    ("int", "7"),
    ("bigint", "77777777777777777777777"),
    ("float", "7.25"),
    ("bool", "false"),
    ("char", "\"z\""),
    ("string", "\"zz\""),
    ("grid", "[\"zz\", \"zz\"]"),
    ("list<int>", "[7, 8]"),
    ("list<string>", "[\"z\", \"y\"]"),
    ("list<list<int>>", "[[7], [8, 9]]"),
    ("(int, string)", "[7, \"z\"]"),
    ("int?", "7"),
    ("ragged<int>", "[7, [8]]"),
    ("set<int>", "[7, 8]"),
    ("map<string, int>", "[[\"z\", 7]]"),
];

fn run_all(languages: &[(&str, &str)]) {
    run_some(languages, 1);
}

/// Every starter runs for each `step`th type, and gives an answer that can be read and is wrong.
fn run_some(languages: &[(&str, &str)], step: usize) {
    let league = League::new();
    let other = |value: &str| value.replace('7', "9").replace('z', "q");
    let typed = TYPES.map(|(ty, value)| {
        (
            format!("signature = '(type: {ty}, N: int) -> {ty}'"),
            "a.cases",
            format!("{value}, 3 -> {}", other(value)),
        )
    });
    let text = (String::new(), "a.toml", "[[case]]\nstdin = 'z'\nanswer = 'zz'".to_owned());
    let mut faults = Vec::new();
    for (at, (settings, file, cases)) in typed.into_iter().chain([text]).enumerate().step_by(step) {
        let id = format!("c{at}");
        league.write(format!("cases/{id}/challenge.toml"), &settings);
        league.write(format!("cases/{id}/{file}"), cases);
        for (language, extension) in languages {
            let starter = league.run(&["show", &id, "--starter", language]);
            league.write(format!("{id}/a.{extension}"), &starter.says(0, &[]).stdout);
        }
        let checked = league.json(&["check", &id, "-c", &id]);
        let reports = checked["reports"].as_array().unwrap();
        assert_eq!(reports.len(), languages.len());
        let is_sound = |it: &&Value| it["verdict"] == "wrong-answer" && it["shape"].is_string();
        faults.extend(
            reports.iter().filter(|it| !is_sound(it)).map(|it| format!("{settings}: {it:.700}")),
        );
    }
    assert!(faults.is_empty(), "{}", faults.iter().join("\n"));
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_starters_of_two_languages_run_for_every_type() {
    run_all(&[("javascript", "js"), ("perl", "pl")]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_other_starters_run_for_every_type() {
    run_all(&[
        ("rust", "rs"),
        ("ruby", "rb"),
        ("python", "py"),
        ("c", "c"),
        ("lua", "lua"),
        ("cpp", "cpp"),
        ("java", "java"),
        ("go", "go"),
        ("haskell", "hs"),
        ("php", "php"),
        ("bash", "sh"),
        ("awk", "awk"),
        ("vyxal", "vy"),
    ]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_starters_of_the_rarer_languages_run() {
    run_all(&[
        ("python2", "py2"),
        ("tcc", "tcc"),
        ("zsh", "zsh"),
        ("dc", "dc"),
        ("tcl", "tcl"),
        ("thunno2", "thunno"),
        ("sed", "sed"),
    ]);
    run_some(&[("r", "r"), ("julia", "jl"), ("raku", "raku")], 15);
}

#[test]
fn a_rust_function_is_found_beside_a_main_that_reads_nothing() {
    let league = League::new();
    league.write("cases/double/challenge.toml", "signature = '(n: int) -> int'");
    league.write("cases/double/a.cases", "1 -> 2\n5 -> 10");
    let reading = "fn f(n:i64)->i64{n*2}fn main(){let n:i64=std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();print!(\"{}\",f(n)+1)}";
    league.expect(
        "double",
        &[
            ("rs", "fn f(n:i64)->i64{n*2}fn main(){}", "accepted"),
            ("rs", "fn f(n:i64)->i64{n*3}fn main(){}", "wrong-answer"),
            ("rs", reading, "wrong-answer"),
            ("js", "def f(n):\n return n*2", "rejected: looks like Python"),
        ],
    );
}
