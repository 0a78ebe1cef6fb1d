//! Languages as data, flags, and the counting of sizes.

use std::io::Write;
use std::process::Stdio;

use crate::fixtures::small_league;
use crate::support::{League, Ran, assert_has};

const PERL_AND_C: &str = r#"
[languages.perl]
extensions = ["pl"]
run = ["perl", "{source}"]
flags = ["-p", "-l"]

[languages.c]
extensions = ["c"]
compile = ["gcc", "-w", "-std=gnu89", "{source}", "-o", "{binary}", "-lm"]
run = ["{binary}"]
"#;

#[test]
fn a_table_adds_a_language() {
    let league = small_league();
    league.write("judge.toml", PERL_AND_C);
    let secret = league.root.join("cases/minus/examples.toml").display().to_string();
    league.expect(
        "minus",
        &[
            ("pl", "print<>-<>", "accepted"),
            ("pl", "use List::Util sum;print sum pop,-pop", "accepted: order=b,a input=argv"),
            ("pl", "print<>+<>", "wrong-answer"),
            ("c", "main(a,b){scanf(\"%d%d\",&a,&b);return printf(\"%d\",a-b);}", "accepted"),
            ("c", "main(a,b){scanf(\"%d%d\",&a,&b);return printf(\"%d\",a+b);}", "wrong-answer"),
            ("c", "main(){*(int*)0=0;}", "runtime-error: segmentation fault"),
            ("c", "main({", "compile-error: entry.c:1"),
            ("c", &format!("#include \"{secret}\""), "compile-error: Permission denied"),
        ],
    );
    assert_eq!(league.check("minus", "a.pl", "$_-=<>", &["--flags", "-pl"])["verdict"], "accepted");
}

#[test]
fn a_built_in_language_can_be_pointed_at_another_binary() {
    let league = small_league();
    std::os::unix::fs::symlink(which::which("ruby").unwrap(), league.outside("my-ruby")).unwrap();
    league.write("judge.toml", "[languages.ruby]\nrun = ['../my-ruby', '-rset', '{source}']");
    assert_eq!(league.check("minus", "a.rb", "->a,b{Set[a].sum-b}", &[])["verdict"], "accepted");
}

#[test]
fn a_missing_toolchain_leaves_the_other_languages_judged() {
    let league = small_league();
    league.write("judge.toml", "[languages.ruby]\nrun = ['no-such-ruby', '{source}']");
    league.write("solutions/minus/a.rb", "->a,b{a-b}").write("solutions/minus/b.js", "a=>b=>a-b");
    let ran = league.run(&["board", "minus", "--format", "json"]);
    let board =
        &ran.says(2, &["`no-such-ruby` was not found", "apt install ruby"]).json()["challenges"][0];
    assert_eq!(
        (&board["ranking"][0]["author"], &board["rejected"][0]["verdict"]),
        (&"b".into(), &"judge-error".into())
    );
}

#[test]
fn flags_are_free_but_only_from_the_list() {
    let league = small_league();
    let report = league.check("odd", "a.rb", "p$_.to_i%2", &["--flags", "-n"]);
    assert_eq!((&report["verdict"], &report["bytes"]), (&"accepted".into(), &10.into()));
    league
        .write("a.rb.toml", "flags = ['-n']")
        .run(&["check", "a.rb", "-c", "odd"])
        .says(0, &["Ruby -n"]);
    for flags in ["-ep(1)", "-ne", "-r./x", "-nlnl"] {
        assert_eq!(
            league.check("odd", "a.rb", "1", &["--flags", flags])["verdict"],
            "judge-error",
            "{flags}"
        );
    }
    let old = "|async:u8|async%2";
    assert_eq!(league.check("odd", "a.rs", old, &[])["verdict"], "compile-error");
    assert_eq!(
        league.check("odd", "a.rs", old, &["--flags", "--edition=2015"])["verdict"],
        "accepted"
    );
}

#[test]
fn an_entry_may_come_on_stdin_or_under_any_name() {
    let league = small_league();
    assert_eq!(
        league.check("odd", "entry.txt", "n=>n%2", &["--lang", "JavaScript"])["verdict"],
        "accepted"
    );
    assert_eq!(league.check("odd", "ENTRY.JS", "n=>n%2", &[])["verdict"], "accepted");
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"->n{n%2}\n").unwrap();
    drop(writer);
    Ran::of(
        league.command(&["check", "-", "--lang", "ruby", "-c", "odd"]).stdin(Stdio::from(reader)),
    )
    .says(0, &["8 bytes"]);
    league.run(&["check", "-", "-c", "odd"]).says(2, &["--lang"]);
}

#[test]
fn what_is_counted_is_what_runs() {
    let league = small_league();
    // It prints its own size, so it passes only if the bytes that ran are the ones that count.
    league.text("size", "", "", "44");
    let windows = "\u{feff}#😁\r\nprint(len(open(__file__,'rb').read()))\r\n\r\n";
    let report = league.check("size", "a.py", windows, &[]);
    assert_eq!(
        (&report["verdict"], &report["bytes"], &report["chars"]),
        (&"accepted".into(), &44.into(), &41.into())
    );
    assert_has(&report["notes"][0], "8 bytes not counted or run: a BOM, the CRs");
    let raw = league.check("size", "a.py", windows, &["--raw"]);
    assert_eq!((&raw["bytes"], &raw["failure"]["answer"]), (&52.into(), &"52\n".into()));

    let report = league.check("echo", "a.rb", b"$><<gets#\xff\0\r\n", &[]);
    assert_eq!(
        (&report["verdict"], &report["bytes"], &report["chars"]),
        (&"accepted".into(), &13.into(), &13.into())
    );
    let utf16: Vec<u8> = "\u{feff}n=>n%2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_has(&league.check("odd", "a.js", utf16, &[])["failure"]["message"], "UTF-16");
}

#[test]
fn entries_run_as_golfers_expect() {
    let league = small_league();
    std::fs::write(league.outside("package.json"), r#"{"type":"module"}"#).unwrap();
    assert_eq!(
        league.check("odd", "a.js", "n=>{with(Math)x=n%2;return x}", &["--no-sandbox"])["verdict"],
        "accepted"
    );
    league.expect(
        "odd",
        &[("rs", "|n:u8|n*128/128", "accepted"), ("rs", "fn main(){let gen=1;}", "compile-error")],
    );
}

/// A language whose wrapper has a file of the toolchain filter what an entry prints.
fn wrapped(more: &str) -> League {
    let league = League::new();
    league
        .write("../tools/wrap", "#!/bin/sh\nsh ${0%/*}/real < $1\n")
        .write("../tools/real", "cat");
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(league.outside("tools/wrap"), executable).unwrap();
    let table = "[languages.cat]\nextensions = ['cat']\nrun = ['../tools/wrap', '{source}']\nread = ['../tools']";
    league
        .text("ok", "", "", "ok")
        .write("ok.cat", "ok")
        .write("judge.toml", format!("{table}\n{more}"));
    league
}

#[test]
fn a_toolchain_behind_a_wrapper_leaves_no_stale_pass() {
    for (more, warns) in [("version = ['cksum', '../tools/real']", false), ("", true)] {
        let league = wrapped(more);
        let ran = league.run(&["check", "ok.cat"]);
        assert_eq!(ran.says(0, &[]).stderr.contains("are not cached"), warns, "{}", ran.stderr);
        league.write("../tools/real", "rev").run(&["check", "ok.cat"]).says(1, &["ko"]);
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_version_command_is_contained_and_has_a_time_limit() {
    let league = wrapped("version = ['sh', '-c', 'echo 1 > $0 || echo kept out', 'MARK']");
    let settings = std::fs::read_to_string(league.root.join("judge.toml")).unwrap();
    league.write("judge.toml", settings.replace("MARK", league.outside("mark").to_str().unwrap()));
    assert_eq!(league.json(&["doctor"])["toolchains"][4]["version"], "kept out");
    assert!(!league.outside("mark").exists());
    wrapped("version = ['sleep', '999']")
        .run(&["check", "ok.cat"])
        .says(0, &["did not answer within 5 s"]);
    wrapped("version = ['absent']")
        .run(&["check", "ok.cat"])
        .says(2, &["`version`", "was not found"]);
}
