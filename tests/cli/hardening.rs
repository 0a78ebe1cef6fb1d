//! `judge harden`

use serde_json::json;

use crate::support::League;

/// A sum of digits, whose cases have no number of three.
fn digits(more: &str) -> League {
    let league = League::new();
    league.write("cases/t/challenge.toml", format!("signature = '(n: int) -> int'\n{more}"));
    league.write("cases/t/examples.cases", "1 -> 1\n12 -> 3\n90 -> 9\n45 -> 9\n");
    league.write("solutions/t/ann/a.rb", "->n{n.digits.sum}");
    league
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn it_saves_the_case_on_which_a_passing_entry_is_wrong() {
    let league = digits("generated = 0\n[inputs]\nn = { from = 1, to = 99999 }\n");
    league.write("cases/t/reference.py", "lambda n:sum(map(int,str(n)))");
    league.write("solutions/t/bo/b.rb", "->n{n/10+n%10}");
    league.run(&["check", "solutions/t/bo/b.rb"]).says(0, &[]);
    league
        .run(&["harden", "--time", "2s", "--save"])
        .says(1, &["n = 100\n", "b.rb answers 10", "saved"]);
    league.run(&["check", "solutions/t/bo/b.rb"]).says(1, &[]);
    league.run(&["check", "solutions/t/ann/a.rb"]).says(0, &[]);
}

#[test]
fn with_no_reference_it_shows_who_says_what() {
    let league = digits("[inputs]\nn = { from = 1, to = 5000 }\n");
    league.run(&["harden", "--time", "1s"]).says(0, &["takes two passing entries"]);
    league.write("solutions/t/bo/b.js", "n=>n%9||9");
    let found = league.run(&["harden", "t", "--time", "2s", "--save", "--format", "json"]);
    let found = found.says(1, &[]).json()["challenges"][0].take();
    let finding = &found["findings"][0];
    assert_eq!(
        json!([finding["input"], finding["settled"], found["saved"]]),
        json!([{ "n": 19 }, false, []])
    );
    assert_eq!(
        json!([finding["answers"][0]["answer"], finding["answers"][1]["answer"]]),
        json!([1, 10])
    );
}
