//! The four conventions. Each choice has a wrong twin.

use crate::support::League;

const DECISION: &str = "convention = 'decision-problem'";
const SEQUENCE: &str = "convention = 'sequence'";

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_decision_is_given_in_one_way_throughout() {
    let league = League::new();
    let cases = "Truthy:\n3\n6\n12\n\nFalsy:\n1\n5\n7";
    league.pasted("third", "(n: int) -> bool", DECISION, cases).expect_twins(
        "third",
        &[
            ("js", "n=>n%3?'':[n]", "truthy for yes", ("''", "[]")),
            ("py", "lambda n:[n]*(n%3)", "falsy for yes", ("%3", "%4")),
            ("py", "print(int(input())%3)", "falsy for yes", ("%3", "%3+1")),
            ("rb", "->n{n%3>0?:no: :yes}", "the symbol :yes for yes", (":no", "n")),
            ("rb", "p gets.to_i**2%3", "`0` for yes, `1` for no", ("**2", "")),
            ("rs", "|n|n*n%3", "truth=values", ("n*n", "n")),
            ("rs", "|n|n%3>0", "falsy for yes", (">0", ">1")),
            ("rb", "->n{1/(n%3)}", "throwing for yes", ("%3", "%6")),
            ("rs", "|n|assert!(n%3<1)", "throwing for no", ("<1", "<2")),
            (
                "js",
                "process.exit(process.argv[2]%3)",
                "an exit status other than 0 for no",
                ("%3", "%2"),
            ),
        ],
    );
    league.expect(
        "third",
        &[
            ("py", "1/0", "runtime-error"),
            ("js", "n=>n<2?x:n%3<1", "rejected"),
            ("js", "n=>{for(a=[];n%3;)a.push(Buffer.alloc(5e7,1))}", "rejected"),
        ],
    );
    league.write("third.js", "n=>n%3");
    league.run(&["check", "third.js", "--format", "markdown"]).says(0, &["falsy for yes"]);

    league.pasted("third", "(n: int) -> bool", "", cases).run(&["check", "third.js"]).says(1, &[]);
    league.pasted("third", "(n: int) -> bool", DECISION, "Falsy:\n1\n2");
    league.run(&["check", "third.js"]).says(2, &["can accept nothing"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_sequence_may_be_given_by_term_by_list_or_for_ever() {
    let league = League::new();
    league.pasted("odd", "(n: int) -> int", SEQUENCE, "5 -> 9\n2 -> 3\n3 -> 5\n11 -> 21");
    league.write("cases/odd/rules.js", "export const solve = ({ n }) => 2 * n - 1;");
    league.expect_twins(
        "odd",
        &[
            ("js", "n=>2*n-1", "2-indexed", ("-1", "+5")),
            ("rb", "p gets.to_i*2+3", "0-indexed", ("+3", "+2")),
            ("py", "lambda n:range(3,2*n+2,2)", "terms=first index=1", ("2*n+2", "2*n+6")),
            ("js", "n=>[...Array(n)].map((_,i)=>2*i+3)", "terms=first", ("2*i+3", "i==6||2*i+3")),
            ("js", "function*(){for(i=1;;)yield i+=2}", "terms=all", ("i=1", "i=-1")),
            ("rb", "->{3.step by:2}", "for ever", ("3.step by:2", "[*3.step(99,2)]")),
            (
                "py",
                "i=1\nwhile 1:i+=2;print(end=f'{i},')",
                "program terms=all",
                ("while 1", "while i<19"),
            ),
            ("py", "def f(i=3):print(i);f(i+2)", "answer=printed terms=all", ("i+2", "i+2+(i>15)")),
            ("rs", "||(3..).step_by(2)", "terms=all", ("3..", "3..20")),
            ("rs", "fn main(){for i in 1..{println!(\"{}\",i*2+1)}}", "terms=all", ("1..", "2..")),
        ],
    );
    league.expect(
        "odd",
        &[
            // Nothing comes after the last term that is needed, and none of it fills a buffer.
            ("py", "for i in range(10):print(2*i+3)\nwhile 1:0", "accepted"),
            (
                "rb",
                "->{Class.new{include Enumerable;def each(&b)=3.step(by:2,&b)}.new}",
                "accepted",
            ),
            ("rb", "10.times{puts _1*2+3};sleep", "accepted"),
            ("py", "for i in range(999):print(2*i+3+(i==5))", "wrong-answer: term 6, for n = 7"),
            ("js", "i=1;function*f(){for(;;)yield i+=2}", "rejected"),
        ],
    );
    league
        .write("odd.js", "n=>2*n-1")
        .run(&["check", "odd.js", "-i", "1"])
        .says(2, &["before the first"]);
    league
        .pasted("odd", "(n: int) -> int", SEQUENCE, "")
        .run(&["show", "odd"])
        .says(2, &["its first term"]);
}

#[test]
fn a_picture_may_have_any_form_and_any_blanks_at_its_ends() {
    let league = League::new();
    let cases = "1 -> \"[]\"\n2 -> \" []  \\n[][]\\n\"";
    for answer in ["grid", "string"] {
        league
            .pasted("pile", &format!("(n: int) -> {answer}"), "convention = 'ascii-art'", cases)
            .expect_twins(
                "pile",
                &[
                    (
                        "py",
                        "n=int(input())\nfor i in range(n+2):print(('[]'*-~i*(i<n)).center(2*n))",
                        "program",
                        (".center", ".ljust"),
                    ),
                    (
                        "js",
                        "n=>[' []','[][]'].slice(0,n).map(s=>[...n<2?'[]':s])",
                        "function",
                        ("[' []',", "['',"),
                    ),
                    ("rb", "->n{p n<2?['[]']:[' [] ','[][]']}", "function", ("' [] '", "'[] '")),
                    (
                        "py",
                        "lambda n:[*['[]',' []\\n[][]'][n-1]+'\\n']",
                        "function",
                        ("[*[", "['\\n',*["),
                    ),
                ],
            );
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_quine_cannot_read_its_own_file() {
    let league = League::new();
    league.write("judge.toml", "[languages.perl]\nextensions = ['pl']\nrun = ['perl', '{source}']");
    let with_newline = "q='print(f\"{q=};exec(q)\")';exec(q)\n";
    league.write("cases/quine/challenge.toml", "convention = 'quine'").expect(
        "quine",
        &[
            ("js", "console.log=s=>process.stdout.write(s);(f=_=>console.log(`console.log=${console.log};(f=${f})()`))()", "accepted"),
            ("pl", "$_=q(print\"\\$_=q($_);eval\");eval", "accepted"),
            ("js", "(f=_=>alert(`(f=${f})()`))()", "accepted: shell=browser"),
            ("js", "(f=_=>alert(`(f=${f})()\\n`))()", "wrong-answer"),
            ("py", with_newline, "wrong-answer: pass --raw"),
            ("py", "print(end=open('entry.py').read())", "rejected"),
            ("py", "print(end=open(0).read())", "rejected"),
            ("rb", "$><<IO.read($0)", "rejected"),
            ("js", "process.stdout.write(require('fs').readFileSync('entry.js'))", "rejected"),
            ("js", "write(process._eval)", "rejected"),
            ("rs", "fn main(){print!(\"{}\",include_str!(\"entry.rs\"))}", "compile-error"),
            ("pl", "open 0;print<0>", "rejected"),
        ],
    );
    league.expect_with("quine", &["--raw"], &[("py", with_newline, "accepted")]);
    league
        .write("cases/quine/a.cases", "a -> b")
        .run(&["show", "quine"])
        .says(2, &["a quine has no cases"]);
}

#[test]
fn new_starts_each_convention_in_an_empty_league() {
    let league = League::new();
    league.run(&["init", "empty", "--empty"]).says(0, &[]);
    let run = |arguments: &[&str]| league.run(&[&["-C", "empty"], arguments].concat());
    assert_eq!(run(&["show", "--format", "json"]).json()["challenges"], serde_json::json!([]));
    for (name, cases) in [
        ("decision-problem", "Truthy:\n[2]\nFalsy:\n[1]\n"),
        ("sequence", "1 -> 2\n2 -> 5\n"),
        ("ascii-art", "1 -> [\"#\"]\n"),
        ("quine", ""),
    ] {
        run(&["new", name, "--convention", name]).says(0, &[]);
        league.write(format!("empty/cases/{name}/examples.cases"), cases);
        assert_eq!(run(&["show", name, "--format", "json"]).json()["convention"], name);
    }
    run(&["lint"]).says(0, &["0 errors"]);
    run(&["new", "x", "--convention", "sequense"]).says(2, &["did you mean `sequence`?"]);
    run(&["new", "x", "--convention", "sequence", "--signature", "(s: string) -> int"])
        .says(2, &["one `int`"]);
}

#[test]
fn lint_names_the_refusal_that_stops_a_trivial_entry() {
    let league = League::new();
    let cases = "1 -> 0\n2 -> 1\n4 -> 3";
    league.pasted("less", "(n: int) -> int", SEQUENCE, cases);
    let refusal = r#"refuse = ["index=0"]"#;
    league.run(&["lint"]).says(0, &["gives back its input passes", refusal, "term 3 is not known"]);
    league.pasted("less", "(n: int) -> int", &format!("{SEQUENCE}\n{refusal}"), cases);
    assert!(!league.run(&["lint"]).stdout.contains("passes as"));
    league.pasted("less", "(n: int) -> int", "", "1 -> 7\n2 -> 7");
    league.run(&["lint"]).says(0, &["always answers 7", "no `refuse` stops it"]);
}
