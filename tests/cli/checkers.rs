//! Text challenges, with each kind of checker.

use crate::support::League;

/// Each row is an expected text, an output, and whether the checker accepts it.
fn decides(settings: &str, rows: &[(&str, &str, bool)]) {
    let league = League::new();
    for &(expected, output, accepted) in rows {
        league.text("t", &format!("[checker]\n{settings}"), "", expected).write("output", output);
        let ran = league.run(&["verify", "t", "--case", "1", "--answer", "@output"]);
        assert_eq!(
            ran.status,
            i32::from(!accepted),
            "{settings}: {expected:?} {output:?}\n{}{}",
            ran.stdout,
            ran.stderr
        );
    }
}

#[test]
fn lines_exact_and_unordered() {
    decides(
        "kind = 'unordered'",
        &[
            ("\na\nb\n", "a\nb\n\n", true),
            ("\na\nb\n", "a\nb\n", false),
            ("a\nb\n\n", "b \na", true),
            ("a\nb\n\n", "\nb\na", true),
        ],
    );
    decides(
        "",
        &[("a\r\nb\r\n", "a \t\nb\n\n", true), ("a\nb", " a\nb", false), ("a\nb", "a\n\nb", false)],
    );
    decides(
        "kind = 'exact'",
        &[("a\r\n", "a\r\n", true), ("a\r\n", "a\n", false), ("a\n", "a", false)],
    );
    decides(
        "kind = 'unordered'",
        &[
            ("a\r\nb\r\na\r\n", "b\na\na", true),
            ("a\nb\na", "a\nb\nb", false),
            ("a\nb", "a", false),
            ("", "a", false),
        ],
    );
    decides(
        "kind = 'unordered'\nseparator = ', '",
        &[("1, 2\n", "2, 1\n", true), ("1, 2\n", "2,1\n", false)],
    );
}

#[test]
fn tokens_act_like_the_kattis_default_validator() {
    decides(
        "kind = 'tokens'",
        &[
            ("a b\n", "\x0ba\t\x0c\rb", true),
            ("a b", "a\u{a0}b", false),
            ("a", "A", false),
            ("1.0", "1", false),
            ("a", "a b", false),
        ],
    );
    decides("kind = 'tokens'\nignore_case = true", &[("Yes", "yES", true), ("é", "É", false)]);
    decides(
        "kind = 'tokens'\nexact_spaces = true",
        &[
            ("a  b\r\n", "a  b\n", true),
            ("a  b\n", "a b\n", false),
            ("a\n", "a", false),
            ("a\n", " a\n", false),
        ],
    );
    decides(
        "kind = 'tokens'\nabsolute_tolerance = 0.01\nrelative_tolerance = 0.001",
        &[
            ("0.5 1000", "0.509 1.0009e3", true),
            ("0.5", "0.52", false),
            ("1000", "1002", false),
            ("inf nan", "inf nan", true),
            ("inf", "Infinity", false),
            ("1", "nan", false),
            ("0x10", "16", false),
        ],
    );
}

#[test]
fn cases_come_from_any_subfolder_and_may_have_arguments() {
    let league = League::new();
    league
        .write("cases/t/challenge.toml", "")
        .write("cases/t/secret/deep/A.IN", "x\n")
        .write("cases/t/secret/deep/A.ans", "x\n");
    league.write(
        "cases/t/args.toml",
        "[[case]]\nstdin = 'a'\nargs = ['-b', 'c d']\nanswer = 'a-bc d'",
    );
    league.expect("t", &[
        ("py", "import sys;print(input(),*sys.argv[1:],sep='')", "accepted: \"total\":2"),
        ("rs", "fn main(){print!(\"{}\",std::io::read_to_string(std::io::stdin()).unwrap()+&String::from_iter(std::env::args().skip(1)))}", "accepted"),
        ("py", "print('a-bc d')", "wrong-answer: secret/deep/A"),
    ]);
}

#[test]
fn rules_judge_a_text_and_need_no_answer() {
    let league = League::new();
    league
        .write("cases/t/challenge.toml", "[checker]\nkind = 'rules'")
        .write("cases/t/1.in", "12\n");
    league.write("cases/t/rules.js", "export const rules = { divides: ({ stdin }, out) => stdin % out === 0 || `not ${out.trim()}` };");
    league
        .expect("t", &[("py", "print(4)", "accepted"), ("py", "print(5)", "wrong-answer: not 5")]);
}

#[test]
fn kattis_and_testlib_programs_work_unchanged() {
    let league = League::new();
    let secret = league.root.join("judge.toml");
    let kattis = format!(
        "import sys\nn=int(open(sys.argv[1]).read());assert open(sys.argv[2]).read()=='2\\n'\nout=int(input())
sys.stdin.seek(0);assert int(input())==out
open(sys.argv[3]+'judgemessage.txt','w').write('so far')
if out==7:open({secret:?})
if out==8:exit(0)
while out==9:0
open(sys.argv[3]+'judgemessage.txt','w').write('no divisor')\nexit(43 if n%out else 42)"
    );
    let settings =
        "[limits]\nrules_time = '1s'\n[checker]\nkind = 'kattis'\ncommand = 'python3 check.py'";
    league.text("kattis", settings, "12\n", "2\n").write("cases/kattis/check.py", kattis);
    league.expect(
        "kattis",
        &[
            ("py", "print(4)", "accepted"),
            ("py", "print(5)", "wrong-answer: no divisor"),
            ("py", "print(7)", "judge-error: Permission denied"),
            ("py", "print(8)", r"judge-error: status 0\nso far"),
            ("py", "print(9)", r"judge-error: CPU time\nso far"),
        ],
    );

    league.text(
        "testlib",
        "[checker]\nkind = 'testlib'\ncommand = ['sh', 'check.sh']",
        "in\n",
        "ans\n",
    );
    league.write("cases/testlib/check.sh", "cat $1 $3 >&2; exit $(cat $2)");
    let verdicts = [
        (0, "accepted"),
        (1, r"wrong-answer: in\nans"),
        (2, "wrong-answer"),
        (3, "judge-error"),
        (4, "wrong-answer"),
        (7, "judge-error: scored checkers are not supported"),
        (8, "wrong-answer"),
    ];
    league.expect(
        "testlib",
        &verdicts.map(|(status, verdict)| ("py", format!("print({status})"), verdict)),
    );
}

#[test]
fn a_diff_of_a_megabyte_is_short() {
    let league = League::new();
    league.text(
        "t",
        "[checker]\nkind = 'exact'",
        "",
        (0..150_000).map(|n| format!("{n}\n")).collect::<String>(),
    );
    league.write("output", (0..150_000).rev().map(|n| format!("{n} \n")).collect::<String>());
    let ran = league.run(&["verify", "t", "--case", "1", "--answer", "@output"]);
    assert!(ran.says(1, &["+   1 | 149999·"]).stdout.len() < 2000);
}

#[test]
fn a_checker_is_never_handed_an_answer_that_is_not_known() {
    let league = League::new();
    let settings = "[checker]\nkind = 'testlib'\ncommand = 'sh check.sh'\nflags = ['-s']";
    league.text("t", settings, "3\n", "6\n").write("cases/t/check.sh", "cmp $4 $2 $3");
    league.run(&["verify", "t", "-i", "3", "--answer", "6\n"]).says(0, &[]);
    league.run(&["verify", "t", "-i", "4", "--answer", ""]).says(2, &["is not known"]);
    league.write("cases/t/2.in", "4").run(&["board"]).says(2, &["2.in", "has no answer"]);
    league
        .write("cases/t/challenge.toml", settings.replace("check.sh", "chek.sh"))
        .run(&["board"])
        .says(2, &["no file `chek.sh`"]);

    league.text("r", "", "3\n", "6\n").write(
        "cases/r/rules.js",
        "export const rules = { same: ({ answer }, out) => +out === +answer };",
    );
    league.run(&["verify", "r", "-i", "3", "--answer", "6"]).says(0, &[]);
    league.run(&["verify", "r", "-i", "4", "--answer", "8"]).says(2, &["is not known"]);
}
