//! `[inputs]`, and a challenge's own programs: its reference, its generator and its check.

use std::fs;

use crate::support::League;

const INPUTS: &str = "[inputs]\nn = { from = 1, to = 5000 }\n";

/// Doubling, with two cases.
fn doubling(inputs: &str) -> League {
    let league = League::new();
    league.write("cases/t/challenge.toml", format!("signature = '(n: int) -> int'\n{inputs}"));
    league
        .write("cases/t/examples.cases", "1 -> 2\n3 -> 6\n")
        .write("cases/t/README.md", "Double it.");
    league
}

const TABLE: &str = "n=>n>1?6:2";

#[test]
fn new_makes_a_challenge_that_no_table_passes() {
    let league = League::new();
    league
        .write("post.txt", "1 -> 2\n2 -> 4\n3 -> 6\n")
        .write("plain.py", "def f(n):\n    return n * 2\n");
    league
        .run(&["new", "t", "--from", "post.txt", "--reference", "plain.py"])
        .says(0, &["reference.py"]);
    let settings = fs::read_to_string(league.root.join("cases/t/challenge.toml")).unwrap();
    assert!(settings.contains("[inputs]\n# n is an integer from 1 to 100\n"), "{settings}");
    league.run(&["lint"]).says(0, &["0 errors, 0 warnings"]);
    league.run(&["show", "t"]).says(0, &["n is an integer from 1 to 100"]);
    league.expect("t", &[("js", "n=>n*2", "accepted"), ("js", "n=>[,2,4,6][n]", "rejected")]);

    league.write("plain.py", "lambda n:n*3");
    league
        .run(&["new", "u", "--from", "post.txt", "--reference", "plain.py"])
        .says(2, &["plain.py"]);
    assert!(!league.root.join("cases/u").exists());
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_function_faces_all_of_few_inputs() {
    let league = doubling("[inputs]\nn = { from = 1, to = 1000 }\n");
    league.write("cases/t/reference.rb", "p gets.to_i*2");
    league.expect(
        "t",
        &[("js", "n=>n*2", "accepted"), ("js", "n=>n*2+(n==617)", "wrong-answer: 617")],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn each_program_may_be_in_any_language_that_takes_functions() {
    for (extension, reference, generate, check) in [
        ("js", "n=>n*2", "(s,z)=>[s%900+1]", "(n,a)=>a==n*2||'not twice'"),
        (
            "py",
            "lambda n:n*2",
            "def generate(seed,size):\n return [seed%900+1]",
            "def check(n,a):\n return a==n*2 or 'not twice'",
        ),
        ("rb", "->n{n*2}", "def generate(s,z)=[s%900+1]", "def check(n,a)=a==n*2||'not twice'"),
        ("pl", "sub{2*pop}", "sub{[$_[0]%900+1]}", "sub{$_[1]==$_[0]*2||'not twice'}"),
        (
            "lua",
            "function f(n)return n*2 end",
            "function f(s,z)return{s%900+1}end",
            "function f(n,a)return a==n*2 or'not twice'end",
        ),
        (
            "rs",
            "|n|n*2",
            "fn generate(s:i64,_:f64)->Vec<i64>{vec![s%900+1]}",
            "fn check(n:i64,a:i64)->String{if a==n*2{\"true\"}else{\"not twice\"}.into()}",
        ),
        (
            "c",
            "f(n){return n*2;}",
            "a[1];int*generate(int s,double z){*a=s%900+1;return a;}",
            "char*check(int n,int a){return a==n*2?\"true\":\"not twice\";}",
        ),
    ] {
        let league = doubling("");
        let file = |name: &str| format!("cases/t/{name}.{extension}");
        league.write(file("reference"), reference).write(file("generate"), generate);
        league.run(&["check", &file("reference"), "-c", "t"]).says(0, &[]);
        league.expect("t", &[("js", TABLE, "wrong-answer")]);
        league.write(file("check"), check);
        league
            .expect("t", &[("js", "n=>n+n", "accepted"), ("js", TABLE, "wrong-answer: not twice")]);
    }
}

#[test]
fn a_check_alone_judges_made_up_inputs() {
    let league = doubling(INPUTS);
    league.write("cases/t/check.py", "lambda n,a:a>n and a%n==0");
    league.expect("t", &[("js", "n=>n*7", "accepted"), ("js", TABLE, "wrong-answer")]);
}

#[test]
fn a_text_challenge_has_programs_too() {
    let league = League::new();
    league
        .write("cases/t/challenge.toml", "")
        .write("cases/t/a.in", "1 2\n")
        .write("cases/t/a.out", "3\n");
    league.write("cases/t/reference.py", "print(sum(map(int,input().split())))");
    league.write("cases/t/generate.py", "lambda seed,size:[f'{seed%97} {seed%89}\\n']");
    let table = [("rb", "p eval gets.tr' ',?+", "accepted"), ("rb", "p 3", "wrong-answer")];
    league.expect("t", &table);
    league.write("cases/t/check.rb", "->i,o{o.to_i==i.split.sum(&:to_i)}").expect("t", &table);
}

#[test]
fn a_broken_program_is_the_fault_of_the_challenge() {
    for (file, code, problem) in [
        ("reference.py", "lambda n:n*3", "cases/t/reference.py"),
        ("reference.py", "lambda n:", "cases/t/reference.py"),
        ("generate.py", "lambda s,z:1/0", "cases/t/generate.py"),
        ("check.py", "lambda n,a:1/0", "cases/t/check.py"),
        ("rules.js", "export const solve = ({ n }) => n * 2;", "`solve`"),
        ("reference.rb", "->n{n*2}", "cases/t/reference.py and cases/t/reference.rb"),
    ] {
        let league = doubling(INPUTS);
        league.write("cases/t/reference.py", "lambda n:n*2").write(format!("cases/t/{file}"), code);
        let ran = league.write("a.js", "n=>n*2").run(&["check", "a.js", "-c", "t"]);
        assert!(ran.says(ran.status, &[problem]).status > 1, "{code}");
    }
}

#[test]
fn a_program_that_nothing_runs_gets_a_warning() {
    let league = doubling(INPUTS);
    league
        .write("cases/t/solve.py", "lambda n:n*2")
        .run(&["lint"])
        .says(0, &["solve.py is passed over", "reference.py"]);
}

#[test]
fn a_reference_is_run_once_and_never_published() {
    let league = doubling(INPUTS);
    league.write(
        "cases/t/reference.py",
        "import time\nwell_kept=lambda n:n*2+(n>3)*(time.time_ns()%999983)",
    );
    let expected =
        |file| league.check("t", file, "n=>n<4?n*2:0", &[])["failure"]["expected"].take();
    let first = expected("a.js");
    assert!(first.is_number() && first == expected("b.js"));
    league.run(&["board", "--html", "site"]).says(0, &[]);
    let files = walkdir::WalkDir::new(league.root.join("site"))
        .into_iter()
        .map(|it| it.unwrap().into_path());
    let texts: Vec<String> = files.filter_map(|it| fs::read_to_string(it).ok()).collect();
    assert!(texts.iter().any(|it| it.contains("from 1 to 5000")));
    assert!(!texts.iter().any(|it| it.contains("well_kept")));
}

#[test]
fn like_works_in_a_workspace() {
    let league = doubling("");
    league.write("plain.py", "lambda n:n*2");
    league.expect("t", &[("js", TABLE, "accepted")]);
    league.expect_with("t", &["--like", "plain.py"], &[("js", TABLE, "wrong-answer: made up")]);
}
