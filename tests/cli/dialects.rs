//! Dialects, and the languages that golfers use besides the common ones, each with its real toolchain.

use crate::fixtures::small_league;
use crate::support::{League, assert_has};

fn shouting() -> League {
    let league = small_league();
    league.pasted(
        "shout",
        "(s: string) -> string",
        "",
        "\"ab c\" -> \"AB C\"\n\"golf\" -> \"GOLF\"",
    );
    league.pasted(
        "order",
        "(xs: list<int>) -> list<int>",
        "",
        "[3, 1, 2] -> [1, 2, 3]\n[5, -5] -> [-5, 5]\n[7] -> [7]",
    );
    league
        .write("cases/hi/challenge.toml", "")
        .write("cases/hi/a.in", "")
        .write("cases/hi/a.out", "hi");
    league
}

#[test]
fn a_rejection_names_the_flag_with_which_an_entry_passes() {
    let league = small_league();
    for (file, code) in [("a.pl", "$_%=2"), ("a.rb", "$_=$_.to_i%2")] {
        let report = league.check("odd", file, code, &[]);
        assert_ne!(report["verdict"], "accepted");
        assert_has(&report["notes"].to_string().into(), "`--flags=-p`");
        let wrong = league.check("odd", file, code.replace('2', "3"), &[]);
        assert!(!wrong["notes"].to_string().contains("it passes"), "{wrong}");
    }
}

#[test]
fn brainfuck_has_bytes_that_wrap_and_a_tape_that_goes_both_ways() {
    let hi = "<++++++++[<+++++++++++++>-]<.+.";
    shouting().expect(
        "hi",
        &[
            ("bf", hi, "accepted"),
            ("bf", &format!("-[-],[.]{hi}"), "accepted"),
            ("bf", &format!("{hi}."), "wrong-answer"),
            ("bf", &format!("{hi}["), "compile-error: no partner"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_dialect_is_named_and_never_chosen() {
    let league = shouting();
    for (challenge, file, code, dialect) in [
        ("shout", "a.py", "print raw_input().upper()", "python2"),
        ("hi", "a.c", "i,main(){puts(\"hi\n\");}", "tcc"),
    ] {
        let report = league.check(challenge, file, code, &[]);
        assert_eq!(report["verdict"], "compile-error");
        assert_has(&report["notes"].to_string().into(), &format!("`--lang {dialect}`"));
        let report = league.check(challenge, file, code, &["--lang", dialect]);
        assert_eq!(
            (&report["verdict"], &report["language"]),
            (&"accepted".into(), &dialect.into())
        );
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn php_is_taken_as_it_is_posted() {
    let league = shouting();
    league.expect(
        "hi",
        &[
            ("php", "echo\"hi\"", "accepted"),
            ("php", "echo\"ho\"", "wrong-answer"),
            ("php", "hi", "accepted"),
            ("php", "echo\"h\"?>i", "accepted"),
        ],
    );
    league.expect_twins(
        "shout",
        &[
            ("php", "fn($s)=>strtoupper($s)", "function", ("upper", "lower")),
            ("php", "strtoupper", "function", ("upper", "lower")),
            ("php", "function($s){?><?=strtoupper($s);}", "printed", ("upper", "lower")),
            (
                "php",
                "<?$f=fn($s)=>$s>''?ucfirst($s[0]).$GLOBALS['f'](substr($s,1)):'';",
                "function",
                ("ucf", "lcf"),
            ),
            ("php", "echo strtoupper($argv[1])", "program", ("upper", "lower")),
        ],
    );
    league.expect_twins(
        "order",
        &[("php", "function(&$a){sort($a);}", "mutated", ("sort", "rsort"))],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn functions_are_taken_as_their_golfers_write_them() {
    let league = small_league();
    league.expect(
        "odd",
        &[
            ("r", "\\(n)tail(median(n),1)%%2", "accepted"),
            ("py2", "lambda n:n%2#é", "compile-error"),
        ],
    );
    let report = league.check("odd", "a.r", "cat(scan()%%3)", &[]);
    assert!(!report["notes"].to_string().contains("another program"), "{report}");
    shouting().expect_twins(
        "order",
        &[
            ("py2", "f=lambda l:l and[l.pop(l.index(min(l)))]+f(l)", "function", ("min", "max")),
            ("r", "\\(x)x[order(x)]", "function", ("order(x", "order(-x")),
            ("jl", "!l=l[sortperm(l)]", "function", ("perm(l", "perm(-l")),
            ("raku", "*.sort(+*)", "function", ("+", "-")),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn programs_in_the_rarer_languages_are_judged() {
    let league = shouting();
    league.expect_twins(
        "shout",
        &[
            ("zsh", "<<<${1:u}", "program", (":u", ":l")),
            ("sed", "s/.*/\\U&/", "program", ("U", "u")),
            ("tcl", "puts [string tou [gets stdin]]", "program", ("tou", "tol")),
        ],
    );
    league.expect_twins("order", &[("jq", "sort", "program", ("sort", "reverse"))]);
    league.expect_twins("odd", &[("dc", "?2%p", "program", ("2", "3"))]);
    let report = league.check("order", "a.thunno", "Ṡ", &[]);
    assert_eq!((&report["verdict"], &report["bytes"]), (&"accepted".into(), &1.into()));
    league.write("cases/quine/challenge.toml", "convention = 'quine'").expect(
        "quine",
        &[
            ("zsh", "cat $0 entry.sh", "rejected"),
            ("zsh", "printf %s $ZSH_EXECUTION_STRING", "rejected"),
            ("r", "cat(readLines('entry.r'))", "rejected"),
            ("dc", "[dx]P", "rejected"),
            ("py2", "s='s=%r;import os;os.write(1,s%%s)';import os;os.write(1,s%s)", "accepted"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_language_that_evaluates_its_input_gets_it_as_literals() {
    let league = shouting();
    let cases = "\"120\" -> \"021\"\n\"ab\" -> \"ba\"";
    league.pasted("flip", "(s: string) -> string", "", cases).expect_twins(
        "flip",
        &[
            ("py2", "print input()[::-1]", "format=quoted", ("-1", "1")),
            ("vy", "Ṙ", "format=quoted", ("Ṙ", "s")),
        ],
    );
    league.pasted("gap", "(a: int, b: int) -> int", "", "7, 2 -> 5\n1, 9 -> -8");
    league.expect_twins("gap", &[("py2", "a,b=input();print a-b", "format=commas", ("-", "+"))]);
    league.pasted("bare", "(s: string) -> string", "refuse = ['format=quoted']", cases);
    league.expect("bare", &[("py2", "print input()[::-1]", "rejected")]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn powershell_has_its_cmdlets() {
    let code = "\"$args\".Trim('[',']')-split','|%{$_|iex}|sort";
    let rows = [("ps1", code, "accepted"), ("ps1", &code.replace("sort", "gu"), "wrong-answer")];
    shouting().expect_with("order", &["--shape", "program input=argv"], &rows);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_function_in_r_or_julia_may_read_stdin() {
    let rows = [
        ("r", "function()toupper(readLines())", "accepted: input=stdin"),
        ("jl", "f()=uppercase(readline())", "accepted: input=stdin"),
    ];
    shouting().expect("shout", &rows);
}
