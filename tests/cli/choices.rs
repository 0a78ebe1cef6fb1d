//! Shape choices that a challenge may allow or refuse. Each has a wrong twin.

use crate::support::{League, assert_has};

const SORT: &str = "[3, 1, 2] -> [1, 2, 3]\n[10, -1, 9, 9] -> [-1, 9, 9, 10]\n[] -> []";
const FLIP: &str = "aé b -> b éa\nGolf -> floG\n\"\" -> \"\"";

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_list_may_be_spread_changed_in_place_or_returned_as_text() {
    let league = League::new();
    league.pasted("sort", "(xs: list<int>) -> list<int>", "", SORT).expect_twins(
        "sort",
        &[
            ("js", "(...a)=>a.sort((a,b)=>a-b)", "call=spread", ("(a,b)=>a-b", "")),
            ("rb", "->*a{a.sort}", "call=spread", ("sort", "sort.uniq")),
            ("js", "a=>{a.sort((a,b)=>a-b)}", "xs changed in place", ("a.sort", "[...a].sort")),
            ("py", "list.sort", "answer=mutated", ("sort", "reverse")),
            ("rs", "|a|a.sort()", "answer=mutated", ("sort()", "reverse()")),
            ("py", "lambda a:str(sorted(a))[1:-1]", "answer=text", ("(a)", "({*a})")),
        ],
    );
    league.pasted(
        "add",
        "(xs: list<int>, ys: list<int>) -> list<int>",
        "",
        "[1], [2, 3] -> [2, 3, 1]\n[], [4] -> [4]",
    );
    league.expect_twins(
        "add",
        &[
            ("js", "y=>(...x)=>[...y.flat(),...x]", "call=f(ys)(...xs)", ("...x]", "x[0]]")),
            ("rb", "proc{|x,y|y.concat x;0}", "mutated=ys", ("y.concat x", "y+x")),
        ],
    );
    league
        .pasted("split", "(n: int) -> list<string>", "", "1 -> [ab]\n2 -> [ab, ab]")
        .expect_twins(
            "split",
            &[
                ("py", "lambda n:'ab '*n", "output=words", ("ab", "a b")),
                ("js", "n=>Array(n).fill`ab`+''", "output=commas", ("+''", "+',,'")),
            ],
        );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn text_may_be_characters_and_codes_only_if_allowed() {
    let league = League::new();
    league.pasted("flip", "(s: string) -> string", "", FLIP).expect_twins(
        "flip",
        &[
            ("js", "a=>a.reverse()", "string=chars", ("reverse", "sort")),
            ("rb", "->s{s.reverse!;0}", "answer=mutated", ("!", "")),
        ],
    );
    let missed =
        "wrong-answer: this passes with `string=codes`, which this challenge does not allow";
    league.expect("flip", &[("py", "lambda s:map(ord,s[::-1])", missed)]);
    let report = league.check("flip", "a.py", "lambda s:map(ord,s)", &[]);
    assert_eq!(report["notes"], serde_json::json!([]));

    league.pasted("flip", "(s: string) -> string", "allow = ['string=codes']", FLIP).expect_twins(
        "flip",
        &[
            ("py", "lambda a:[x+0for x in a[::-1]]", "text as code points", ("+0", "&127")),
            (
                "py",
                "lambda b:b.decode()[::-1].encode()",
                "UTF-8 bytes",
                ("encode()", "encode('l1')"),
            ),
            ("rs", "|s|s.chars().rev().map(u32::from)", "string=codes", (".rev()", "")),
        ],
    );
    league.expect_with(
        "flip",
        &["--shape", "function string=codes"],
        &[("rb", "->s{s.reverse.codepoints}", "accepted")],
    );
}

#[test]
fn a_grid_may_end_in_a_newline() {
    League::new()
        .pasted("rows", "(g: grid) -> int", "", "[ab, cd] -> 2\n[abc] -> 1")
        .expect_twins("rows", &[("py", "lambda g:g.count('\\n')", "grid=lines", ("\\n", "c"))]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn none_may_be_a_throw_or_a_value_that_is_no_answer() {
    let league = League::new();
    let cases = "[4, 5], 4 -> 0\n[4, 5], 7 -> null\n[4, 5], 5 -> 1\n[], 1 -> null";
    league.pasted("find", "(xs: list<int>, t: int) -> int?", "", cases).expect_twins(
        "find",
        &[
            (
                "js",
                "(a,t)=>a.includes(t)&&a.indexOf(t)",
                "`false` for none",
                ("a.indexOf(t)", "a.indexOf(t)>0"),
            ),
            ("rb", "->a,t{a.index t}", "function", ("index t", "index(t)||0")),
            (
                "js",
                "(a,t)=>a.indexOf(t)",
                "`-1` for none",
                ("a.indexOf(t)", "(i=a.indexOf(t))<0?~a.length:i"),
            ),
            (
                "py",
                "list.index",
                "an error for none",
                ("list.index", "lambda a,t:a.index(t)//a.index(t)"),
            ),
            (
                "py",
                "print(eval(input()).index(int(input())))",
                "none=throw",
                ("print(", "print(1+"),
            ),
            (
                "rs",
                "|a,t|a.iter().position(|&x|x==t).unwrap()",
                "none=throw",
                ("unwrap()", "unwrap_or(1)"),
            ),
        ],
    );
    league.pasted("second", "(s: string) -> char?", "", "\"a b\" -> \" \"\nabc -> b\na -> None");
    league.expect_twins(
        "second",
        &[("py", "print(input()[1:2])", "no output for none", ("[1:2]", "[1:2].strip()"))],
    );
    // One choice holds for all the cases.
    league.expect("find", &[("js", "(a,t)=>a[0]?(i=a.indexOf(t))<0?null:i:-1", "wrong-answer")]);
    let more = ["--shape", "function none=value", "-i", "[]", "-i", "1"];
    let report = league.check("find", "a.js", "(a,t)=>a[0]?a.indexOf(t):-2", &more);
    assert_eq!(report["verdict"], "wrong-answer");
}

#[test]
fn the_value_for_none_holds_for_the_cases_before_it() {
    let league = League::new();
    league.pasted("half", "(n: int) -> int?", "", "0 -> 0\n2 -> 1\n4 -> 2\n3 -> null\n5 -> null");
    let false_for_both = "lambda n:n>0 and(n%2<1 and n//2)";
    for (code, more, passed) in [
        (false_for_both, &[][..], 3),
        (false_for_both, &["--shape", "function none=value"], 0),
        ("n=int(input())\nif n%2<1 and n:print(n//2)", &[], 0),
    ] {
        let report = league.check("half", "a.py", code, more);
        assert_eq!(report["verdict"], "wrong-answer", "{report}");
        assert_eq!(report["passed"], passed, "{report}");
        assert!(!report.to_string().contains("vary"), "{report}");
    }
    league.expect("half", &[("py", "lambda n:n%2<1 and n//2", "accepted: `false` for none")]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn javascript_may_be_written_for_a_shell() {
    let league = League::new();
    league
        .pasted("minus", "(a: int, b: int) -> int", "", "5, 2 -> 3\n1, 4 -> -3\n9, 9 -> 0")
        .expect_twins(
            "minus",
            &[
                ("js", "print(readline()-readline())", "shell=v8", ("-", "+")),
                ("js", "[b,a]=arguments;write(a-b)", "input=argv shell=v8", ("-", "+")),
                ("js", "alert(prompt(7)-prompt())", "shell=browser", ("-", "+")),
                ("js", "p=print;a=>b=>p(a-b)", "call=curried shell=v8", ("-", "+")),
                (
                    "js",
                    "eval(atob`cHJpbnQocmVhZGxpbmUoKS1yZWFkbGluZSgpKQ`)",
                    "shell=v8",
                    ("KS1y", "KSty"),
                ),
            ],
        );
    let tables = ["args = ['ab', 'c']\nanswer = \"a,b 2\\nc 1\"", "args = ['d']\nanswer = 'd 1'"];
    league
        .write("cases/golf/challenge.toml", "")
        .write("cases/golf/a.toml", tables.map(|it| format!("[[case]]\n{it}\n")).concat());
    let rows = [
        ("js", "for(a of arguments)print([...a],a.length)", "program shell=v8", ("...a", "a")),
        (
            "js",
            "this.arguments.map(a=>console.log([...a],BigInt(a.length)))",
            "shell=v8",
            ("...a", "a"),
        ),
    ];
    league.expect_twins("golf", &rows);
    league.expect_with(
        "golf",
        &["--cold", "--shape", "program shell=v8"],
        &[("js", rows[0].1, "accepted")],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_refusal_names_the_near_miss() {
    let league = League::new();
    let refuse = "refuse = ['answer=mutated', 'Answer=Printed', 'call=curried']";
    league.pasted("sort", "(xs: list<int>) -> list<int>", refuse, SORT).expect(
        "sort",
        &[
            ("py", "sorted", "accepted"),
            ("py", "list.sort", "wrong-answer: it changed its argument in place"),
            (
                "py",
                "lambda a:print(sorted(a))",
                "wrong-answer: passes with `answer=printed`, which",
            ),
            ("py", "lambda a:lambda:sorted(a)", "wrong-answer: passes with `call=curried`, which"),
            ("rs", "|a:Vec<i8>|move||{let mut a=a;a.sort();a}", "wrong-answer: `call=curried`"),
        ],
    );
    let pinned = league.check("sort", "a.py", "list.sort", &["--shape", "function answer=mutated"]);
    assert_has(&pinned["failure"]["message"], "does not allow");
    league.run(&["show", "sort"]).says(0, &["may not have answer=mutated"]);
    for (keys, problem) in [
        ("refuse = ['answer=mutate']", "did you mean `answer=mutated`?"),
        ("allow = ['string=codes']\nrefuse = ['string=codes']", "both allowed and refused"),
    ] {
        league.pasted("sort", "(xs: list<int>) -> list<int>", keys, SORT);
        league.run(&["show", "sort"]).says(2, &["challenge.toml:", problem]);
    }
}
