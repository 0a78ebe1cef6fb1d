//! Rules on a source, and on all of an entry's answers together.

use crate::support::League;

#[test]
fn source_rules_see_what_is_counted() {
    let league = League::new();
    league.pasted("next", "(n: int) -> int", "", "1 -> 2\n41 -> 42").write(
        "cases/next/rules.js",
        r#"export const sourceRules = {
          "it has no digit": ({ text }) => !/\d/.test(text) || `it has ${text.match(/\d/)}`,
          "it is ASCII": ({ bytes }) => bytes.every((byte) => byte < 128),
          "it is short": ({ bytes }) => bytes <= 12,
          "Ruby has -p": ({ language, flags }) => language !== "ruby" || flags.includes("-p"),
        };"#,
    );
    league.expect(
        "next",
        &[
            ("js", "\u{feff}n=>-~n//four\r\n", "accepted"),
            ("js", "n=>-~n//fives", "wrong-answer: it is short"),
            ("js", "n=>n+1", "wrong-answer: it has 1"),
            ("js", "é=>-~é", "wrong-answer: it is ASCII"),
            ("js", "n=>n", "wrong-answer: expected 2"),
            ("rb", "->n{-~n}", "wrong-answer: Ruby has -p"),
        ],
    );
    league.expect_with("next", &["--flags=-p"], &[("rb", "$_=$_.next", "accepted")]);
    league.write("cases/next/rules.js", "export const sourceRules = { odd: () => x };");
    league.expect("next", &[("js", "n=>-~n", "judge-error: rules.js")]);
}

fn dice(repeat: usize) -> League {
    let league = League::new();
    league.pasted("die", "(n: int) -> int", &format!("repeat = {repeat}"), "2\n4").write(
        "cases/die/rules.js",
        r#"import { evenly, everyOutcome } from "judge";
        export const solve = () => 0;
        export const rules = { "it is a face": ({ n }, face) => face >= 0 && face < n };
        export const overallRules = {
          "every face occurs": (calls) => everyOutcome(calls, ({ n }) => n),
          "the die is fair": (calls) => evenly(calls, ({ n }) => n),
        };"#,
    );
    league
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn overall_rules_see_every_repeated_call() {
    dice(300).expect(
        "die",
        &[
            ("js", "n=>Math.random()*n|0", "accepted"),
            ("js", "console.log(Math.random()*process.argv[2]|0)", "accepted"),
            (
                "js",
                "n=>Math.random()*2|0",
                "wrong-answer: for 4, 300 calls gave 2 of the 4 outcomes",
            ),
            ("js", "n=>Math.random()**3*n|0", "wrong-answer: the die is fair"),
            ("rb", "->n{rand n+1}", "wrong-answer: it is a face"),
        ],
    );
    dice(20).run(&["lint"]).says(1, &["takes repeat = 24 or more"]);
    dice(100_001).run(&["show", "die"]).says(2, &["challenge.toml:2", "from 1 to 100000"]);
}

#[test]
fn chance_that_only_a_fresh_process_has_is_enough() {
    let league = dice(70);
    league.expect("die", &[("rs", "fn main(){let n=std::io::stdin().lines().next().unwrap().unwrap();print!(\"{}\",(n.as_ptr()as usize>>12)%n.parse::<usize>().unwrap())}", "accepted")]);
}

/// The exact chance that a fair coin fails `evenly`, by trying every count of heads.
#[test]
fn a_fair_coin_fails_less_than_once_in_a_million() {
    let league = League::new();
    league.pasted("t", "(n: int) -> float", "", "40\n200").write(
        "cases/t/rules.js",
        r#"import { evenly, range } from "judge";
        export function solve({ n }) {
          let [risk, chance] = [0, 2 ** -n];
          for (const heads of range(n + 1)) {
            const calls = range(n).map((at) => ({ input: {}, answer: at < heads }));
            if (evenly(calls, 2) !== true) risk += chance;
            chance *= (n - heads) / (heads + 1);
          }
          return risk;
        }"#,
    );
    for example in league.json(&["show", "t"])["examples"].as_array().unwrap() {
        assert!((1e-10..4e-7).contains(&example["answer"].as_f64().unwrap()), "{example}");
    }
}
