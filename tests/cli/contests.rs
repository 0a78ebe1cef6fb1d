//! Contests: what is published before they open, while they run, and after they close.

use std::fs;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::League;

const PAST: &str = "2020-01-01T00:00:00Z";
const FUTURE: &str = "2999-01-01T00:00:00Z";

/// All that a board says in any format, on either stream, and the names and bytes of its site.
fn published(league: &League, more: &[&str]) -> String {
    let mut all = String::new();
    for format in ["table", "json", "markdown", "csv"] {
        let ran = league.run(&[&["board", "--html", "site", "--format", format], more].concat());
        all.extend([ran.stdout, ran.stderr]);
    }
    for file in WalkDir::new(league.root.join("site")).into_iter().map(Result::unwrap) {
        all += &file.path().to_string_lossy();
        all += &String::from_utf8_lossy(&fs::read(file.path()).unwrap_or_default());
    }
    all
}

fn timed(league: &League, times: &str) {
    league.write(
        "cases/echo/challenge.toml",
        format!("signature = '(s: string) -> string'\n{times}"),
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn no_marker_is_published_until_the_contest_closes() {
    let league = League::new();
    league
        .write("cases/echo/a.cases", "ab -> ba")
        .write("cases/echo/Secret/b.cases", "zzcase -> esaczz")
        .write("cases/echo/README.md", "![](Secret/b.cases) [See](a.cases)")
        .write("solutions/echo/right/zzfile.js", "s=>[...s].reverse()//zzsource")
        .write("solutions/echo/right/zzfile.js.toml", "link = 'https://example.org/zzlink'")
        .write("solutions/echo/named.py", "def zzshape(s):return s[::-1]")
        .write("solutions/echo/flagged.rb", "$_=$_.chop.reverse")
        .write("solutions/echo/flagged.rb.toml", "flags = ['-p', '-rjson']")
        .write("solutions/echo/output.js", "console.log('zz'+'output')")
        .write("solutions/echo/error.js", "s=>{console.error('zz'+'stderr');throw'zz'+'thrown'}")
        .write("solutions/echo/public.js", "s=>'ba'")
        .write("solutions/echo/compiler.js", "zzcompiler(")
        .write("solutions/echo/sidecar.js", "s=>s")
        .write("solutions/echo/sidecar.js.toml", "shape = 'zzsidecar'")
        .write("solutions/echo/zzauthorless.js", "s=>s")
        .write("solutions/echo/zzauthorless.js.toml", "author = 'a")
        .write("solutions/echo/right/zzstray.xyz", "");
    let markers = "zzcase esaczz zzfile zzsource zzlink zzshape -rjson zzoutput zzstderr zzthrown zzcompiler zzsidecar zzstray zzauthorless";
    let found =
        |all: &str| markers.split(' ').filter(|it| all.contains(it)).collect::<Vec<_>>().join(" ");

    // The same site and the same cache serve all along, so what was public must be taken down again.
    timed(&league, "");
    league.write("judge.toml", format!("closes = {PAST}"));
    assert_eq!(found(&published(&league, &[])), markers);
    league.write("judge.toml", format!("closes = {FUTURE}"));
    assert_eq!(found(&published(&league, &[])), "");
    let shard = league.run(&["board", "--shard", "1/1", "--format", "json"]).stdout;
    league.write("shard.json", &shard);
    assert_eq!(found(&(shard + &published(&league, &["--from", "shard.json"]))), "");

    let board = league.json(&["board"]);
    assert_eq!(league.json(&["board", "--from", "shard.json"]), board);
    let (echo, first) = (&board["challenges"][0], &board["challenges"][0]["ranking"][0]);
    assert_eq!(echo["contest"], json!({"state": "open", "opens": null, "closes": FUTURE}));
    let facts = ["author", "language", "bytes", "rank", "path", "shape"].map(|key| &first[key]);
    assert_eq!(json!(facts), json!(["public", "javascript", 7, 1, null, null]));
    assert_eq!(echo["rejected"].as_array().unwrap().len(), 4);
    league.run(&["check", "solutions/echo/public.js"]).says(1, &["zzcase"]);

    league.write("cases/echo/Secret/b.cases", "zzcase -> a -> b");
    assert_eq!(found(&published(&league, &[])), "");
    league.run(&["board"]).says(2, &["`judge lint echo`"]);
    league.write("cases/echo/Secret/b.cases", "zzcase -> esaczz");
    league.write("judge.toml", format!("closes = {PAST}"));
    league.run(&["board", "--from", "shard.json"]).says(2, &["the state of a contest"]);
}

#[test]
fn nothing_names_a_draft_until_it_is_published() {
    let league = League::new();
    league.pasted("plain", "(n: int) -> int", "", "1 -> 2").write("post.txt", "1 -> 2\n4 -> 8");
    league.run(&["new", "zzdraft", "--from", "post.txt"]).says(0, &["judge publish"]);
    league.write("solutions/zzdraft/Ann.js", "n=>n*2");
    assert!(!published(&league, &[]).contains("zzdraft"));
    league.run(&["board", "zzdraft"]).says(0, &["Ann"]);
    league.run(&["publish", "zzdraft", "--opens", FUTURE, "--closes", PAST]).says(2, &["after"]);
    league.run(&["publish", "zzdraft", "--closes", FUTURE]).says(0, &["is published"]);
    assert!(published(&league, &[]).contains("zzdraft"));
}

#[test]
fn with_no_close_a_board_says_only_that_a_secret_case_failed() {
    let league = League::new();
    timed(&league, "");
    league
        .write("cases/echo/secret.cases", "zzcase -> esaczz")
        .write("cases/echo/z.cases", "ab -> ba");
    league.write("solutions/echo/Ann.js", "s=>{if(s!='ab')throw s;return'ba'}");
    let all = published(&league, &[]);
    assert!(all.contains("a secret case") && !all.contains("zzcase") && !all.contains("esaczz"));
}

#[test]
fn nothing_names_a_challenge_before_it_opens() {
    let league = League::new();
    league
        .pasted("zzhidden", "(n: int) -> int", &format!("opens = {PAST}"), "1 -> 2")
        .pasted("plain", "(n: int) -> int", "", "1 -> 2")
        .write("cases/plain/README.md", "Try [the next](../zzhidden/README.md).")
        .write("solutions/zzhidden/zzauthor.js", "n=>n+1")
        .write("solutions/zzhidden/stray.xyz", "")
        .write("solutions/zzhiden/a.js", "");
    let names_it = |all: String| all.contains("zzhidden") || all.contains("zzauthor");
    assert!(names_it(published(&league, &[])));
    for (times, status) in [
        (format!("opens = {FUTURE}"), 0),
        (format!("opens = {FUTURE}\nmistake"), 2),
        (format!("Open = {FUTURE}"), 2),
        ("opens = 'next week'".to_owned(), 2),
    ] {
        league.pasted("zzhidden", "(n: int) -> int", &times, "1 -> 2");
        assert!(!names_it(published(&league, &[])), "{times}");
        league
            .run(&["board"])
            .says(status, &[if status == 0 { "opens at 2999-01-01" } else { "not named" }]);
    }
    league.pasted("zzhidden", "(n: int) -> int", &format!("opens = {FUTURE}"), "1 -> 2");
    assert!(!names_it(league.run(&["board", "zzhiden"]).says(2, &["unknown"]).stderr.clone()));
    league.run(&["check", "solutions/zzhidden/zzauthor.js"]).says(0, &[]);
    league.run(&["show", "zzhidden"]).says(0, &["will be open from 2999-01-01 00:00 UTC"]);
}

#[test]
fn a_late_entry_is_listed_with_no_rank() {
    let league = League::new();
    league.write("cases/echo/a.cases", "ab -> ab\nc -> c");
    timed(&league, "closes = 2020-03-08T19:00:00+02:00");
    for (name, code, date) in [
        ("just", "ss=>ss", "2020-03-08T12:00:00-05:00"),
        ("after", "s=>s", "2020-03-08T17:00:01Z"),
        ("ahead", "s=>0", "2099-01-01"),
    ] {
        league.write(format!("solutions/echo/{name}.js"), code);
        league.write(format!("solutions/echo/{name}.js.toml"), format!("submitted = {date}"));
    }
    league.write("solutions/echo/undated.js", "sss=>sss").write("echo.js", "x=>x");
    let filed = league.json(&["submit", "echo.js", "--author", "just"])["submission"].take();
    assert_eq!(json!([filed["late"], filed["rank"]]), json!([true, null]));
    league.run(&["submit", "echo.js", "--author", "just"]).says(0, &["listed as late"]);

    let ran = league.run(&["board", "--format", "json"]);
    let board =
        ran.says(0, &["ahead.js is dated 2099-01-01T00:00:00Z, which is in the future"]).json();
    let rows = |list: &Value| {
        json!(Vec::from_iter(
            list.as_array().unwrap().iter().map(|row| [&row["author"], &row["rank"]])
        ))
    };
    assert_eq!(rows(&board["challenges"][0]["ranking"]), json!([["just", 1], ["undated", 2]]));
    assert_eq!(
        rows(&board["challenges"][0]["late"]),
        json!([["after", null], ["just", null], ["ahead", null]])
    );
    assert_eq!(rows(&board["standings"]), json!([["just", 1], ["undated", 2]]));
    for (format, text) in
        [("table", "late, accepted: after"), ("markdown", "| Late |"), ("csv", "late: it came")]
    {
        league.run(&["board", "--format", format]).says(0, &[text]);
    }
}

#[test]
fn a_challenge_takes_each_time_that_it_lacks_from_the_league() {
    let league = League::new();
    league
        .write("cases/echo/a.cases", "a -> a")
        .write("judge.toml", format!("opens = {PAST}\ncloses = 2021-01-01"));
    timed(&league, "closes = '2999-01-01 00:00'");
    let contest = json!({"state": "open", "opens": PAST, "closes": FUTURE});
    assert_eq!(league.json(&["show", "echo"])["contest"], contest);
    timed(&league, "opens = 2022-01-01");
    league.run(&["lint"]).says(1, &["challenge.toml:2", "must be after `opens`"]);
}

#[test]
fn a_withdrawn_entry_comes_back_late_after_the_close() {
    let league = League::new();
    league.write("cases/echo/a.cases", "ab -> ab\nc -> c").write("echo.js", "s=>s");
    let submit = ["submit", "echo.js", "--author", "a"];
    timed(&league, &format!("opens = {FUTURE}"));
    league.run(&submit).says(0, &["will be ranked from then"]);
    let path = league.json(&submit)["submission"]["path"].as_str().unwrap().to_owned();
    league.write(format!("{path}.toml"), "submitted = 2019-01-01");
    timed(&league, &format!("closes = {PAST}"));
    assert_eq!(league.json(&submit)["submission"]["rank"], 1);
    league.run(&["withdraw", &path]).says(0, &[]);
    for new in [true, false] {
        let filed = league.json(&submit)["submission"].take();
        assert_eq!(json!([filed["late"], filed["new"], filed["rank"]]), json!([true, new, null]));
    }
    assert_eq!(league.json(&["board"])["challenges"][0]["ranking"], json!([]));
}
