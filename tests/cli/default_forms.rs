//! Forms that the default rules of golf allow. Each has a wrong twin, and a challenge can refuse it.

use crate::support::League;

const SHOUT: (&str, &str) = ("(s: string) -> string", "\"ab c\" -> \"AB C\"\n\"golf\" -> \"GOLF\"");
const COUNT: (&str, &str) = ("(n: int) -> list<int>", "1 -> [1]\n3 -> [1, 2, 3]\n2 -> [1, 2]");

/// The challenge as `open`, and as `strict` with `choice` refused.
fn refusing((signature, cases): (&str, &str), choice: &str) -> League {
    let league = League::new();
    league.pasted("open", signature, "", cases);
    league.pasted("strict", signature, &format!("refuse = [\"{choice}\"]"), cases);
    league
}

#[test]
fn one_blank_may_follow_every_printed_string() {
    let league = refusing(SHOUT, "output=blank");
    let code = "for w in input().split():print(w.upper(),end=' ')";
    league.expect_twins("open", &[("py", code, "output=blank", ("' '", "'  '"))]);
    league.expect("open", &[("py", "s=input();print(s.upper()+' '*(' 'in s))", "wrong-answer")]);
    league.expect("strict", &[("py", code, "wrong-answer: `output=blank`")]);
}

#[test]
fn a_list_as_text_may_be_a_bare_number() {
    let league = refusing(COUNT, "output=number");
    let code = "f=n=>n>1?f(n-1)+','+n:1";
    league.expect_twins("open", &[("js", code, "output=number", ("','", "0"))]);
    league.expect("open", &[("js", "n=>n", "wrong-answer")]);
    league.expect("strict", &[("js", code, "wrong-answer: `output=number`")]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_function_may_read_stdin() {
    let league = refusing(SHOUT, "input=stdin");
    let rows = [
        ("py", "def f():print(input().upper())", "input=stdin", ("upper", "title")),
        ("c", "f(c){for(;~(c=getchar());)putchar(toupper(c));}", "input=stdin", ("upp", "low")),
        ("rb", "->{gets.chop.upcase}", "input=stdin", ("upcase", "capitalize")),
        ("js", "_=>prompt().toUpperCase()", "input=stdin", ("Upper", "Lower")),
        ("lua", "function()return io.read():upper()end", "input=stdin", ("upper", "lower")),
        ("pl", "sub{print uc<>}", "input=stdin", ("uc", "lc")),
    ];
    league.expect_twins("open", &rows);
    league.expect("strict", &[("py", rows[0].1, "rejected: `input=stdin`")]);
    let pinned = ["--shape", "function input=stdin answer=printed"];
    league.expect_with("open", &pinned, &[("py", rows[0].1, "accepted")]);
}

#[test]
fn a_string_may_be_passed_to_realloc() {
    let cases = "\"ab\" -> \"ab!\"\n\"\" -> \"!\"\n\"golf\" -> \"golf!\"";
    let league = refusing((SHOUT.0, cases), "style=malloc");
    let code = "*f(char*s){return strcat(realloc(s,99999),\"!\");}";
    league.expect_twins("open", &[("c", code, "style=malloc", ("!", "?"))]);
    league.expect("strict", &[("c", code, "rejected")]);
    // Whether this block grows in place is up to the state of the heap.
    league.expect("open", &[("c", "f(char*s){strcat(realloc(s,9),\"!\");return 0;}", "rejected")]);
}

#[test]
fn awk_takes_any_separator_that_it_cannot_read_as_text() {
    let cases = "\"a:b;c\" -> \"b\"\n\"x;yy\" -> \"yy\"";
    let league = refusing((SHOUT.0, cases), "flag=free");
    let check = |challenge, code, flags: &str| {
        league.write("a.awk", code);
        league.run(&["check", "a.awk", "-c", challenge, &format!("--flags={flags}")])
    };
    check("open", "$0=$2", "-F[:;]").says(0, &["accepted"]);
    check("open", "$0=$2", "-F:").says(1, &["wrong"]);
    check("open", "$0=FS", "-Fyy").says(2, &["costs no bytes"]);
    check("open", "$0=$2", "-F: -F;").says(2, &["twice"]);
    check("strict", "$0=$2", "-F[:;]").says(2, &["`flag=free`"]);
}
