//! The languages that are ready with no configuration, each with its real toolchain.

use crate::fixtures::small_league;
use crate::support::{League, Ran, assert_has};

fn conforms(names: &str) {
    let names: Vec<&str> = names.split(' ').collect();
    let league = League::new();
    let ran = league.run(&[&["language", "test", "--format", "json"], &names[..]].concat());
    for language in ran.says(0, &[]).json()["languages"].as_array().unwrap() {
        let run = language["checks"].as_array().unwrap().iter().filter(|it| it["skipped"] == false);
        assert!(run.count() >= 2, "{language}");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_light_languages_pass_the_conformance_suite() {
    conforms("c perl lua bash awk sed brainfuck");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_other_languages_pass_the_conformance_suite() {
    conforms("javascript ruby python rust cpp php java go haskell vyxal");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_rarer_languages_and_the_dialects_pass_the_conformance_suite() {
    conforms("python2 tcc r julia raku zsh jq dc tcl thunno2 powershell");
}

/// Each row is a file, its code, its flags and the verdict.
fn expect_flags(league: &League, challenge: &str, rows: &[(&str, &str, &str, &str)]) {
    for (file, code, flags, verdict) in rows {
        let report = league.check(challenge, file, code, &[&format!("--flags={flags}")]);
        assert_eq!(report["verdict"], *verdict, "{code}: {report}");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn golfers_have_their_usual_flags() {
    let league = small_league();
    league.write("cases/quine/challenge.toml", "convention = 'quine'");
    expect_flags(
        &league,
        "odd",
        &[
            ("a.js", "fs.readFileSync(0)%2", "-p", "accepted"),
            ("a.js", "-process.argv[1]%2*-1+0", "-p", "accepted"),
            ("a.js", "n=>n%2", "-p", "wrong-answer"),
            ("a.js", "1//\0", "-p", "compile-error"),
            ("a.rb", "->n{Date.jd(n).jd%2}", "-rdate", "accepted"),
            ("a.pl", "$_%=2", "-pl", "accepted"),
            ("a.pl", "sub{min max(pop()%2,0),1}", "-MList::Util=min,max", "accepted"),
            ("a.pl", "sub{1}", "-MList::Util=min,print(1)", "judge-error"),
            ("a.pl", "sub{(2**99+pop)%2}", "-Mbigint", "accepted"),
            ("a.c", "f(n){return n%2;}", "-O2", "accepted"),
        ],
    );
    expect_flags(&league, "quine", &[("a.js", "process._eval", "-p", "compile-error")]);
}

#[test]
fn a_quine_cannot_read_its_source() {
    let league = League::new();
    league.write("cases/quine/challenge.toml", "convention = 'quine'").expect(
        "quine",
        &[
            ("pl", r#"$_=q{print"\$_=q{$_};eval"};eval"#, "accepted"),
            ("pl", "open 0;print<0>", "rejected"),
            ("lua", "s=\"s=%qio.write(s:format(s))\"io.write(s:format(s))", "accepted"),
            ("lua", "io.write(io.open(arg[0]):read'a')", "rejected"),
            ("sh", "cat $0 entry.sh", "rejected"),
            ("awk", "BEGIN{getline<\"entry.awk\";printf$0}", "rejected"),
            (
                "c",
                r#"char*s="char*s=%c%s%c;main(){printf(s,34,s,34);}";main(){printf(s,34,s,34);}"#,
                "accepted",
            ),
            (
                "c",
                r#"asm("s:.incbin\"entry.c\";.byte 0");extern s;main(){printf("%s",&s);}"#,
                "rejected",
            ),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn slow_endless_output_is_not_held_in_a_buffer() {
    let league = League::new();
    league
        .pasted(
            "up",
            "(n: int) -> int",
            "convention = 'sequence'\nlimits.time = '1s'",
            "1 -> 1\n3 -> 3",
        )
        .expect(
            "up",
            &[
                ("c", "main(){puts(\"1 2 3\");for(;;);}", "accepted: terms=all"),
                ("c", "f(){puts(\"1 2 3\");for(;;);}", "accepted: terms=all"),
                ("pl", "say for 1..3;1while 1", "accepted: terms=all"),
                ("lua", "io.write'1 2 3 'repeat until nil", "accepted: terms=all"),
                ("awk", "BEGIN{print 1,2,3;for(;;);}", "accepted: terms=all"),
            ],
        );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_heavy_languages_run_as_golfers_expect() {
    let league = small_league();
    let java = |class: &str, body: &str| {
        format!("{class}{{public static void main(String[]a){{{body}}}}}")
    };
    league.expect(
        "odd",
        &[
            (
                "java",
                java("class H{}public class Golf", "System.out.print(new Long(a[0])%2);"),
                "accepted",
            ),
            (
                "java",
                java("class A", "new java.security.SecureRandom().nextInt();System.out.print(1);"),
                "wrong-answer",
            ),
            (
                "java",
                "class A{int f(int n){return n%2;}}".to_owned(),
                "compile-error: outside any class",
            ),
            ("java", java("class A", "int"), "compile-error: entry.java:1"),
            ("go", "package main;func main(){n:=1}".to_owned(), "compile-error: entry.go:1"),
            ("go", "package m;func main(){}".to_owned(), "compile-error: one main package"),
            ("hs", "main=print$1+".to_owned(), "compile-error: entry.hs:1"),
            ("php", "<?=$x.ctype_digit('1')*$argv[1]%2;".to_owned(), "accepted"),
        ],
    );
    expect_flags(
        &league,
        "odd",
        &[
            ("a.php", "echo$argv[1]%2;", "-r", "accepted"),
            ("a.php", "echo$argn%2;", "-nR", "accepted"),
            ("a.php", "<?=$argn%2;", "-F", "accepted"),
            ("a.vy", "ƛ∷;t", "-Ṁ", "wrong-answer"),
            ("a.vy", "ƛ∷;t", "", "accepted"),
            ("a.vy", "∷w", "-s", "accepted"),
        ],
    );
    league.expect("scale", &[("vy", "*", "accepted"), ("vy", "+", "wrong-answer")]);
    let report = league.check("odd", "a.vy", "∷", &[]);
    assert_eq!((&report["verdict"], &report["bytes"]), (&"accepted".into(), &1.into()));

    league.write(
        "judge.toml",
        "exec = false\n[languages.java]\nextensions = ['java']\nrun = ['java', '{source}']",
    );
    let borrowing = "{-#LANGUAGE TemplateHaskell#-}\nmain=print 1";
    league.expect(
        "odd",
        &[
            (
                "java",
                java("class A", "System.out.print(new java.util.Scanner(System.in).nextInt()%2);"),
                "accepted",
            ),
            ("hs", borrowing.to_owned(), "compile-error: run programs"),
            ("php", "<?=`expr $argv[1] % 2`;".to_owned(), "rejected: another program"),
        ],
    );
}

/// Runs the judge with nothing on its path but node.
fn with_node_alone(league: &League, arguments: &[&str]) -> Ran {
    let folder = league.outside("bin");
    if std::fs::create_dir(&folder).is_ok() {
        std::os::unix::fs::symlink(which::which("node").unwrap(), folder.join("node")).unwrap();
    }
    Ran::of(league.command(arguments).env("PATH", folder))
}

#[test]
fn a_stray_file_in_a_missing_language_leaves_a_board_complete() {
    let league = small_league();
    league.write("solutions/odd/a.js", "n=>n%2").write("solutions/odd/notes.hs", "main=print 1");
    with_node_alone(&league, &["board", "odd"])
        .says(0, &["notes.hs is passed over", "apt install ghc"]);
    with_node_alone(&league, &["check", "solutions/odd/notes.hs"]).says(2, &["apt install ghc"]);
    // One that was filed, or whose language the workspace names, is an entry that has been lost.
    league.write("judge.toml", "[languages.haskell]");
    with_node_alone(&league, &["board", "odd"]).says(2, &["apt install ghc"]);
    league.write("judge.toml", "").write("solutions/odd/notes.hs.toml", "submitted = 2020-01-01");
    with_node_alone(&league, &["board", "odd"]).says(2, &["apt install ghc"]);
}

#[test]
fn doctor_lists_the_packages_that_the_entries_lack() {
    let league = small_league();
    league.write("solutions/odd/a.js", "n=>n%2").write("solutions/odd/b.vy", "∷");
    league.write("solutions/odd/c.txt", "").write("solutions/odd/c.txt.toml", "language = 'go'");
    league.write("cases/odd/reference.hs", "main=interact id");
    for (installer, packages) in
        [("apt", "ghc\ngolang-go\n"), ("brew", "ghc\ngo\n"), ("pipx", "vyxal==2.21.5\n")]
    {
        let ran = with_node_alone(&league, &["doctor", "--packages", installer]);
        ran.says(0, &[]);
        assert_eq!(ran.stdout, packages);
    }
    with_node_alone(&league, &["check", "cases/odd/reference.hs"]).says(2, &["brew install ghc"]);
}

#[test]
fn doctor_says_how_to_install_each_missing_language() {
    let found =
        with_node_alone(&League::new(), &["doctor", "--format", "json"]).says(0, &[]).json();
    let toolchains = found["toolchains"].as_array().unwrap();
    assert_eq!(toolchains.len(), 28);
    for toolchain in toolchains.iter().filter(|it| it["language"] != "javascript") {
        assert_has(&toolchain["problem"], "; install ");
    }
}

#[test]
fn a_table_keeps_its_meaning_beside_the_ready_languages() {
    let league = small_league();
    let tables = "[languages.perl]\nextensions = ['perl']\nrun = ['perl', '-p', '{source}']\n\
        [languages.pretend]\nextensions = ['c']\nrun = ['perl', '-p', '{source}']";
    league.write("judge.toml", tables);
    league.expect("odd", &[("perl", "$_%=2", "accepted"), ("c", "$_%=2", "accepted: pretend")]);
    assert_eq!(league.check("odd", "a.txt", "$_%=2", &["--lang", "c"])["language"], "pretend");
    assert_has(
        &league.check("odd", "a.pl", "$_%=2", &[])["failure"]["message"],
        "no known language",
    );
    // With no `run`, a table amends the ready language.
    league.write("judge.toml", "[languages.perl]\nflags = ['-w']");
    expect_flags(
        &league,
        "odd",
        &[("a.pl", "sub{$_[0]%2}", "", "accepted"), ("a.pl", "$_%=2", "-p", "judge-error")],
    );
}
