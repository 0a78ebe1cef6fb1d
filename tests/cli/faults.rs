//! One fault spoils one thing, and its message names the cause.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{CWD, Mode, mkfifoat};
use serde_json::json;

use crate::fixtures::small_league;
use crate::support::{JUDGE, League, Ran};

#[test]
fn a_broken_challenge_is_reported_and_the_others_are_ranked_and_listed() {
    let league = small_league();
    league.write("solutions/odd/a.js", "n=>n%2").write("solutions/minus/a.js", "(a,b)=>a-b");
    league.write("cases/minus/rules.js", "export const = ;").write("cases/draft/README.md", "Soon");
    league.write("cases/empty/challenge.toml", "");
    let causes = ["cases/minus/rules.js", "cases/draft/challenge.toml is missing"];
    for _cached in 0..2 {
        let ran = league.run(&["board", "--format", "json", "--html", "site"]);
        let board = ran.says(2, &causes).says(2, &["`empty` has no cases"]).json();
        assert_eq!(board["broken"], json!(["draft", "empty", "minus"]));
        assert_eq!(board["standings"][0]["solved"], 1);
    }
    assert!(league.root.join("site/challenges/odd.html").exists());
    league.run(&["show"]).says(2, &causes).says(2, &["odd", "Left out"]);
    league.run(&["check", "solutions"]).says(2, &["accepted: solutions/odd/a.js", causes[0]]);
    league.run(&["board", "odd"]).says(0, &[]);
}

#[test]
fn a_golfers_mistake_reads_as_theirs() {
    let league = small_league();
    league.write("solutions/odd/a.rb", "p 1").write("solutions/odd/a.rb.toml", "flags = '-x'");
    let check = ["check", "solutions/odd/a.rb"];
    for (command, status) in
        [(&check[..], 2), (&["board"], 0), (&["board", "--format=markdown"], 0)]
    {
        let ran = league.run(command);
        ran.says(status, &["refused", "is not an allowed flag"]);
        assert!(!ran.stdout.contains("judge-error"), "{}", ran.stdout);
    }
    let report = &league.json(&check)["reports"][0];
    assert_eq!((&report["verdict"], &report["refused"]), (&json!("judge-error"), &json!(true)));
}

#[test]
fn a_fifo_in_a_challenge_is_named_and_not_waited_for() {
    for name in ["rules.js", "README.md", "challenge.toml", "more.toml", "2.in", "1.out"] {
        let league = small_league();
        let path = league.root.join("cases/echo").join(name);
        let _ = fs::remove_file(&path);
        mkfifoat(CWD, &path, Mode::RWXU).unwrap();
        for command in ["board", "lint", "show"] {
            let ran = league.run(&[command, "echo"]);
            assert_ne!(ran.status, 0);
            ran.says(ran.status, &[&format!("cases/echo/{name} is not a plain file")]);
        }
    }
}

#[test]
fn a_folder_name_that_is_not_utf8_works_or_is_named() {
    let (league, name) = (small_league(), OsStr::from_bytes(b"caf\xe9"));
    league.write(Path::new("solutions/odd").join(name).join("a.js"), "n=>n%2");
    league.run(&["board"]).says(0, &["caf\\xe9"]);
    league.write(Path::new("cases").join(name).join("challenge.toml"), "");
    league.write(Path::new("solutions").join(name).join("a.js"), "0");
    league.run(&["board"]).says(2, &["cases/caf\\xe9 is not UTF-8; rename it", "Standings"]);

    let moved = league.root.with_file_name(name);
    fs::rename(&league.root, &moved).unwrap();
    Ran::of(league.command(&["board", "odd", "--no-cache"]).current_dir(moved))
        .says(0, &["Standings"]);
}

#[test]
fn each_works_in_a_text_challenge() {
    let league = small_league();
    let cases = |table: &str| league.write("cases/echo/more.toml", format!("[[case]]\n{table}"));
    cases("each.stdin = ['a', 'b']\neach.args = [[], ['-x']]\nanswer = 'a'");
    let report = league.check("echo", "a.py", "print(input())", &[]);
    assert_eq!((&report["passed"], &report["total"]), (&json!(3), &json!(5)), "{report}");
    for (table, problem) in [
        ("each.n = [1]", "`each.n` needs a signature"),
        ("each.stdin = 'a'", "each.stdin must list one text or more"),
        ("stdin = 'a'\neach.stdin = ['b']", "both `stdin` and `each.stdin`"),
    ] {
        cases(table).run(&["show", "echo"]).says(2, &[problem]);
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_tiny_temporary_folder_is_no_entrys_fault() {
    let league = small_league();
    let check = |options: &str, file: &str, code: &str| {
        let script = format!("mount -t tmpfs -o {options} none $TMPDIR && exec $0 check {file}");
        Ran::of(
            &mut league
                .write(file, code)
                .command_of("unshare", &["-rm", "sh", "-c", &script, JUDGE]),
        )
    };
    let short = ["judge-error", "temporary folder", "TMPDIR"];
    check("size=4k", "odd.js", "n=>n%2").says(2, &short);
    check("size=300k", "odd.rs", "|n|n%2").says(2, &short);
    let writes = "n=>{try{for(i=50;i--;)require('fs').writeFileSync(''+i,'x'.repeat(1e5))}catch{return 7}return n%2}";
    check("size=2m", "odd.js", writes).says(2, &short);
    check("nr_inodes=40", "odd.js", writes).says(2, &short);
    check("size=200m", "odd.js", writes).says(0, &[]);
    check("size=2m", "odd.js", "n=>n%2").says(0, &[]);
    check("size=2m", "odd.js", "n=>n%3").says(1, &["wrong-answer"]);
}

#[test]
fn an_argument_that_is_too_long_for_the_system_is_no_entrys_fault() {
    let league = League::new();
    let (long, reads) = ("x".repeat(200_000), "import sys;print(len(sys.argv[1]))");
    league
        .text("text", "", "", "0")
        .write("cases/text/0.toml", format!("[[case]]\nargs = ['{long}']\nanswer = '200000'"));
    league.expect("text", &[("py", reads, "judge-error: too long for the system")]);
    league.typed(
        "typed",
        "(s: string) -> int",
        &[("s = 'ab'", "2"), (&format!("s = '{long}'"), "200000")],
    );
    league.expect(
        "typed",
        &[
            ("py", reads, "judge-error: too long for the system"),
            ("py", "print(len(input()))", "accepted"),
            ("py", "print(len(input())%9)", "wrong-answer"),
        ],
    );
}

#[test]
fn a_low_hard_limit_is_no_entrys_fault() {
    let league = small_league();
    league.write("odd.js", "n=>Buffer.alloc(2e8).length&&n%2");
    league.run_after("ulimit -v 600000", &["check", "odd.js", "-j", "1"]).says(2, &["ulimit -Hv"]);
    league.run_after("ulimit -Sv 600000", &["check", "odd.js", "-j", "1"]).says(0, &[]);
}

#[test]
fn a_site_is_replaced_whole_or_not_at_all_and_other_files_stay() {
    let league = small_league();
    let site = league.root.join("site");
    let files = || -> Vec<_> {
        let found = walkdir::WalkDir::new(&site).sort_by_file_name().into_iter();
        found.map(|it| it.unwrap().into_path()).map(|path| (fs::read(&path).ok(), path)).collect()
    };
    let publish = ["board", "--html", "site", "--no-cache"];
    league.run(&publish).says(0, &[]);
    let own =
        ["CNAME", "challenges/notes.html", "challenges/art/odd.html", "challenges/odd copy.html"];
    for name in own {
        league.write(site.join(name), fs::read(site.join("challenges/odd.html")).unwrap());
    }
    fs::remove_dir_all(league.root.join("cases/odd")).unwrap();
    league
        .write("cases/echo/README.md", "New.")
        .write("cases/width/README.md", "Long. ".repeat(50_000));

    let before = files();
    league.run_after("trap '' XFSZ; ulimit -f 100", &publish).says(2, &["cannot write the site"]);
    assert_eq!(files(), before);

    league.run(&publish).says(0, &[]);
    assert!(fs::read_to_string(site.join("challenges/echo.html")).unwrap().contains("New."));
    assert!(!site.join("challenges/odd.html").exists());
    assert!(own.iter().all(|name| site.join(name).exists()));
    assert_eq!(files().len(), before.len() - 1);

    league.text("new", "", "", "").write("site/challenges/new.html/mine", "");
    let before = files();
    league.run(&publish).says(2, &["challenges/new.html is a folder"]);
    assert_eq!(files(), before);
}

#[test]
fn a_broken_challenge_quotes_no_secret_case() {
    let league = small_league();
    league.typed("leaky", "(n: int) -> int", &[]);
    league.write("cases/leaky/rules.js", "export const generate = (r) => ({ n: r.int(1e8, 9e8) });\nexport function solve({ n }) { throw `at ${n}.` }");
    let said = |command: &str, seed: &str| {
        let ran = league.run(&[command, "leaky", "--seed", seed]);
        (ran.stdout + &ran.stderr).split_once("threw at ").unwrap().1[..9].to_owned()
    };
    assert_eq!(said("board", "secret"), said("lint", "1"));
    assert_ne!(said("board", "secret"), said("lint", "secret"));
}
