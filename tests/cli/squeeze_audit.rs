//! The fresh cases that keep the result of `judge squeeze` right.

use crate::squeeze::{allow_only, down_to, interrupted, notes, source};
use crate::support::{League, assert_has};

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

/// Has the challenge refuse every source but these, so that the search has one step to take.
fn allow_just(league: &League, id: &str, sources: [&str; 2]) {
    let [one, other] = sources.map(|it| regex::escape(it).replace('/', "\\/"));
    allow_only(league, id, &format!("^({one}|{other})$"));
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_step_that_is_wrong_only_where_chance_seldom_leads_is_taken_back() {
    for (signature, cases, right, [from, to]) in [
        (
            "(n: int) -> int",
            "2 -> 1\n3 -> 2\n6 -> 2\n27 -> 4\n97 -> 3",
            "lambda n:sum(n>>i&1for i in range(400))",
            ["400", "40"],
        ),
        (
            "(s: string) -> string",
            "'cat' -> 'cats'\n'sheep' -> 'sheep'\n'horse' -> 'horses'",
            "lambda s:s+'s'*(s not in('sheep','moose'))",
            [",'moose'", ","],
        ),
    ] {
        let league = League::new();
        league.pasted("rare", signature, "", cases).write("a.py", right);
        allow_just(&league, "rare", [right, &right.replace(from, to)]);
        let arguments = ["a.py", "-c", "rare", "--time", "40s"];
        let (made, _) =
            interrupted(&league, &arguments, |it| it.contains("a fresh case breaks it"));
        assert_eq!(source(&made), right);
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_result_for_a_slow_entry_meets_a_hundred_fresh_cases_however_short_the_time() {
    let league = League::new();
    league.pasted("slow", "(n: int) -> int", "", "1 -> 1\n70 -> 70\n400 -> 400");
    let slow = "lambda  n:n+0*sum(range(999999))";
    allow_just(&league, "slow", [slow, &slow.replace("  ", " ")]);
    let made = league.write("a.py", slow).json(&["squeeze", "a.py", "-c", "slow", "--time", "4s"]);
    assert!(made["squeezed"]["fresh"].as_u64().unwrap() >= 100, "{made}");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_fresh_case_that_the_entry_fails_too_takes_nothing_back_and_none_counts_twice() {
    let league = League::new();
    league.generating("cap", "(n: int) -> int", "n * (n % 50 != 7)", "n: r.int(0, 400)");
    let settings = "generated = 0\n[inputs]\nn = { from = 0, to = 400 }";
    league.pasted("cap", "(n: int) -> int", settings, "1 -> 1\n70 -> 70\n400 -> 400");
    allow_just(&league, "cap", ["lambda  n:n", "lambda n:n"]);
    league.write("a.py", "lambda  n:n");
    let made = league.json(&["squeeze", "a.py", "-c", "cap", "--time", "8s"]);
    assert_eq!(source(&made), "lambda n:n");
    let fresh = made["squeezed"]["fresh"].as_u64().unwrap();
    assert!((1..=401 - 3 - 8).contains(&fresh), "{made}");
}

#[test]
fn where_a_yes_is_rare_no_condition_is_dropped() {
    let league = League::new();
    // Only 1281, 1640, 2081 and a few like it need the last condition.
    let entry = "f = (a, b, c) => a * a + b * b == c * c && a * b != 2100840";
    let cases = "3, 4, 5 -> true\n20, 99, 101 -> true\n65, 72, 97 -> true\n2, 7, 90 -> false";
    league.pasted("sides", "(a: int, b: int, c: int) -> bool", "", cases);
    let made = down_to(&league, ("sides", "a.js"), entry, 36);
    assert_has(&made["squeezed"]["source"], "2100840");
    assert!(notes(&made).contains("nearly all made-up inputs have one answer"), "{made}");
}

#[test]
fn a_float_takes_the_place_of_an_exact_integer_only_where_every_input_is_met() {
    // The loop is too slow for the inputs on which the division rounds.
    let exact = "lambda n:sum(6*i*i for i in range(n+1))//6";
    let rounding = &exact.replace("//", "/");
    for (settings, result) in [
        ("", exact),
        ("[inputs]\nn = { from = 0, to = 9999 }", exact),
        ("[inputs]\nn = { from = 0, to = 99 }", rounding),
    ] {
        let league = League::new();
        league.pasted("squares", "(n: int) -> int", settings, "1 -> 1\n2 -> 5\n10 -> 385");
        allow_just(&league, "squares", [exact, rounding]);
        let made =
            league.write("a.py", exact).json(&["squeeze", "a.py", "-c", "squares", "--time", "2s"]);
        assert_eq!(source(&made), result);
    }
}
