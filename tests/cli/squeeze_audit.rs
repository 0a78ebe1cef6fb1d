//! The fresh cases that keep the result of `judge squeeze` right.

use crate::squeeze::{interrupted, source};
use crate::support::League;

/// So many inputs that the first fresh cases, which every candidate meets, lack most of them.
const RARELY_SEEN: &str = "generated = 0\n[inputs]\nn = { from = 0, to = 2000 }";

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_fresh_case_takes_back_what_the_suite_lets_through() {
    let league = League::new();
    league.generating("cap", "(n: int) -> int", "n * (n != 1357)", "n: r.int(0, 2000)");
    league.pasted("cap", "(n: int) -> int", RARELY_SEEN, "1 -> 1\n70 -> 70\n400 -> 400");
    league.write("a.py", "lambda  n:n*(n!=1357)");
    let is_back = std::cell::Cell::new(false);
    let (made, _) =
        interrupted(&league, &["a.py", "-c", "cap", "--jobs", "1", "--seed", "1"], |line| {
            is_back.set(is_back.get() || line.contains("a fresh case breaks it"));
            is_back.get()
        });
    league.write("b.py", source(&made));
    league.run(&["check", "b.py", "-c", "cap", "-i", "1357"]).says(0, &["accepted"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_wrong_answer_to_a_decision_problem_is_not_read_the_other_way_round() {
    let league = League::new();
    league.generating("odd", "(n: int) -> bool", "n % 2 > 0 || n == 1358", "n: r.int(0, 2000)");
    let settings = &format!("convention = 'decision-problem'\n{RARELY_SEEN}");
    league.pasted(
        "odd",
        "(n: int) -> bool",
        settings,
        "1 -> true\n2 -> false\n7 -> true\n8 -> false",
    );
    league.write("a.js", "n=>n%2||n==1358");
    let (made, _) =
        interrupted(&league, &["a.js", "-c", "odd", "--jobs", "1", "--seed", "1"], |line| {
            line.contains("a fresh case breaks it")
        });
    league.write("b.js", source(&made)).write("cases/odd/more.cases", "1358 -> true\n90 -> false");
    league.run(&["check", "b.js", "-c", "odd"]).says(0, &["accepted"]);
}
