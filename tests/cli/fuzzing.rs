//! Counterexamples: shrinking, `fuzz`, `-i` and `--watch`.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::fixtures::small_league;
use crate::support::{JUDGE, League, Ran, assert_has, eventually};

/// A challenge unlike the bundled ones, from files alone: each label with the mean of its row.
fn means(generated: usize) -> League {
    let league = League::new();
    league.typed(
        "means",
        "(labels: list<string>, rows: list<list<float>>) -> list<(string, float)>",
        &[("labels = ['a'], rows = [[1.0]]", "[['a', 1.0]]")],
    );
    league.write("judge.toml", format!("generated = {generated}")).write(
        "cases/means/rules.js",
        "import { range, sum } from 'judge';
        export const requires = {
          'each row has a label': ({ labels, rows }) => labels.length === rows.length,
          'no row is empty': ({ rows }) => rows.every((row) => row.length > 0),
        };
        export const solve = ({ labels, rows }) => rows.map((row, i) => [labels[i], sum(row) / row.length]);
        export function generate(random) {
          const rows = range(random.int(2, 5)).map(() => range(random.int(3, 6)).map(() => random.float(-50, 50)));
          return { rows, labels: rows.map(() => random.shuffle([...'it\\'s é']).join('')) };
        }",
    );
    league
}

/// Each is right with `KEEP` as 99, and looks at only two numbers of a row with it as 2.
const MEANS: [(&str, &str); 4] = [
    ("js", "(l,r)=>r.map((a,i)=>[l[i],a.slice(0,KEEP).reduce((x,y)=>x+y)/a.length])"),
    ("rb", "l,r=$<.map{eval _1};p l.zip r.map{_1[0,KEEP].sum/_1.size}"),
    ("py", "lambda r,l:zip(l,[sum(a[:KEEP])/len(a)for a in r])"),
    (
        "rs",
        "|l:Vec<String>,r:Vec<Vec<f64>>|l.into_iter().zip(r).map(|(l,a)|(l,a.iter().take(KEEP).sum::<f64>()/a.len()as f64))",
    ),
];

#[test]
fn a_hunt_that_starts_late_still_tries_a_fresh_case() {
    let league = means(0);
    let (extension, code) = MEANS[0];
    let wrong = format!("wrong.{extension}");
    league.write(&wrong, code.replace("KEEP", "1"));
    league.run(&["check", &wrong, "-c", "means"]).says(0, &[]);
    league.run(&["fuzz", &wrong, "-c", "means", "--time", "1ms"]).says(1, &["wrong-answer"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_new_kind_of_challenge_is_judged_fuzzed_and_shrunk_in_every_language() {
    let league = means(0);
    for (extension, code) in MEANS {
        let (right, wrong) = (format!("right.{extension}"), format!("wrong.{extension}"));
        league.write(&right, code.replace("KEEP", "99"));
        assert_eq!(
            league.check("means", &wrong, code.replace("KEEP", "2"), &[])["verdict"],
            "accepted"
        );
        league
            .run(&["fuzz", &right, "-c", "means", "--time", "1s"])
            .says(0, &["no failure in", "seed "]);
        let report =
            league.json(&["fuzz", &wrong, "-c", "means", "--seed", "7"])["reports"][0].take();
        assert_eq!(
            report["failure"]["input"],
            json!({"labels": [""], "rows": [[0.0, 0.0, 1.0]]}),
            "{report}"
        );
    }
}

#[test]
fn check_shrinks_the_same_way_each_time_and_prints_a_command_that_reruns_it() {
    let league = means(5);
    league
        .write("it's.js", MEANS[0].1.replace("l[i]", "l[i].replace(`'`,'')").replace("KEEP", "99"));
    let check = || {
        Ran::of(
            league
                .command(&["check", "it's.js", "-c", "means", "--no-cache", "--format", "json"])
                .env("JUDGE_SEED", "hush-hush"),
        )
    };
    let (first, second) = (check(), check());
    assert_eq!(first.stdout, second.stdout);
    assert!(!first.stdout.contains("hush") && !first.stderr.contains("hush"));
    let failure = &first.json()["reports"][0]["failure"];
    assert_eq!(
        (&failure["input"], &failure["shrunk"]),
        (&json!({"labels": ["'"], "rows": [[0.0]]}), &json!(true))
    );

    let line = failure["rerun"].as_str().unwrap().replacen("judge", JUDGE, 1)
        + " --no-cache --format json";
    let again = Ran::of(Command::new("bash").args(["-c", &line]).current_dir(&league.root));
    assert_eq!(again.says(1, &[]).json()["reports"][0]["failure"]["input"], failure["input"]);
}

#[test]
fn check_shrinks_a_large_fixed_case_and_names_it() {
    let league = League::new();
    let numbers = Vec::from_iter((0..5000).map(|n| n * 7 % 1009));
    league.typed(
        "most",
        "(xs: list<int>) -> int",
        &[("xs = [1, 2]", "2"), (&format!("xs = {numbers:?}"), "1008")],
    );
    let failure = |code| league.check("most", "a.py", code, &[])["failure"].take();
    // With no reference, no other input can be judged.
    assert_eq!(failure("lambda a:max(a)%1000")["shrunk"], false);
    league.write("cases/most/rules.js", "export const solve = ({ xs }) => Math.max(0, ...xs);");
    let large = failure("lambda a:max(a)%1000");
    assert_eq!((&large["case"], &large["input"]), (&"examples#2".into(), &json!({"xs": [1000]})));
    assert_eq!(failure("lambda a:0")["input"], json!({"xs": [1, 2]}));
}

#[test]
fn shrinking_keeps_the_verdict() {
    let league = means(5);
    let crashes_when_small =
        "lambda l,r:[(x,sum(a)/len(a)+(len(a)>1)+0/len(x))for x,a in zip(l,r)]";
    let report = league.check("means", "a.py", crashes_when_small, &[]);
    assert_eq!(report["verdict"], "wrong-answer");
    assert_eq!(report["failure"]["input"]["labels"][0].as_str().unwrap().chars().count(), 1);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_saved_counterexample_demotes_what_it_breaks() {
    let league = means(0);
    for (author, keep) in [("whole", "99"), ("cut", "2"), ("also-cut", "+2")] {
        league.write(format!("solutions/means/{author}.js"), MEANS[0].1.replace("KEEP", keep));
    }
    let ranked = || league.json(&["board"])["challenges"][0]["ranking"].as_array().unwrap().len();
    assert_eq!(ranked(), 3);
    for _ in 0..2 {
        league
            .run(&["fuzz", "solutions", "--time", "4s", "--save"])
            .says(1, &["1 of 3 entries accepted"]);
        assert_eq!(fs::read_dir(league.root.join("cases/means/found")).unwrap().count(), 1);
    }
    assert_eq!(ranked(), 1);
    league.run(&["lint"]).says(0, &["2 cases"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn fuzz_does_not_blame_an_entry_for_a_shape_that_the_cases_let_through() {
    let league = League::new();
    league
        .typed("minus", "(a: int, b: int) -> int", &[("a = 1, b = 1", "0")])
        .write("judge.toml", "generated = 0");
    league.write("cases/minus/rules.js", "export const solve = ({ a, b }) => a - b;\nexport const generate = (r) => ({ a: r.int(0, 99), b: r.int(0, 99) });");
    league
        .write("a.js", "(b,a)=>a-b")
        .run(&["fuzz", "a.js", "-c", "minus", "--time", "2s"])
        .says(0, &["order=b,a"]);
    league
        .write("b.js", "n=0;(a,b)=>++n>350?-1:a-b")
        .run(&["fuzz", "b.js", "-c", "minus", "--save"])
        .says(1, &["not reusable"]);
    assert!(!league.root.join("cases/minus/found").exists());
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn bundled_wrong_entries_shrink_to_their_smallest_inputs() {
    let league = League::bundled(&["cases"]);
    for (entry, input) in [
        ("haystack/wrong/biggest-pile-only.py", json!({"grid": ["#N#"]})),
        ("minefield/wrong/ignores-mines.py", json!({"n": 1, "m": 3, "mines": [[0, 1]]})),
        ("slime-mold/wrong/only-the-food.rb", json!({"food": [[0, 0], [0, 2]], "n": 2})),
        ("tug-of-war/wrong/loses-repeated-masses.rb", json!({"masses": [1, 1]})),
        ("fizz-buzz/wrong/never-says-fizzbuzz.js", json!({"stdin": "15\n", "args": []})),
    ] {
        let report = league.json(&[
            "fuzz",
            &format!("cases/{entry}"),
            "--time",
            "4s",
            "--seed",
            "1",
        ])["reports"][0]
            .take();
        assert_eq!(&report["failure"]["input"], &input, "{entry}");
    }
}

#[test]
fn an_own_input_shows_the_answer_stderr_and_verdict() {
    let league = small_league();
    league.write("cases/minus/rules.js", "export const solve = ({ a, b }) => a - b;\nexport const requires = { 'a is small': ({ a }) => a < 99 };");
    league.write("a.js", "(b,a)=>(console.error('a is',a),a<0?0:a-b)");
    let own = |a: &str| league.run(&["check", "a.js", "-c", "minus", "-i", a, "-i", "3"]);
    own("50").says(0, &["accepted", "answer  47", "a is 50", "order=b,a"]);
    own("-3").says(1, &["expected -6, found 0"]);
    own("100").says(2, &["a is small"]);
    league
        .write("b.rb", "->n{n%2}")
        .run(&["check", "b.rb", "-c", "odd", "-i", "77"])
        .says(2, &["answer  1", "is not known"]);
    assert_has(
        &league.check("echo", "c.py", "print(input())", &["-i", "hello"])["tried"]["answer"],
        "hello\n",
    );
}

#[test]
fn watch_follows_saves_in_place_and_by_renaming() {
    let league = small_league();
    league
        .write("solutions/odd/leader.js", "n=>n%2")
        .write("solutions/odd/broken.js", "n=>1")
        .write("judge.toml", "[limits]\ntime = '15m'")
        .write("a.js", "n=>n%2?1:0");
    let log = league.outside("log");
    let mut judge = league
        .command(&["check", "a.js", "-c", "odd", "--watch"])
        .stdout(Stdio::from(fs::File::create(&log).unwrap()))
        .spawn()
        .unwrap();
    let seen = std::panic::catch_unwind(|| {
        let shows =
            |text: &str| eventually(text, || fs::read_to_string(&log).unwrap().contains(text));
        shows("examples  2 of 2 pass");
        shows("4 bytes behind leader");
        // A check that would take a quarter of an hour gives way to the next save.
        league.write("a.js", "n=>{for(;;);}");
        eventually("it runs", || fs::read_dir(league.outside("tmp")).unwrap().count() > 0);
        league.write("a.js", "n=>n%2|0");
        shows("-2 bytes, from 10");
        shows("2 bytes behind leader");
        league.write("a.js.new", "n=>0");
        fs::rename(league.root.join("a.js.new"), league.root.join("a.js")).unwrap();
        shows("`examples#1` fails");
        shows("-4 bytes, from 8, the best passing save, if it passed");
        league.write("a.js", "n=>n%2|+0");
        shows("+1 byte, from 8");
        assert!(!fs::read_to_string(&log).unwrap().contains("-limit"));
    });
    judge.kill().unwrap();
    judge.wait().unwrap();
    seen.unwrap();
}
