//! A workspace's own language folders, and code pages.

use std::fs;

use crate::fixtures::small_league;
use crate::support::{League, assert_has, repository};

const FUNCTION: &str = "function(a,b)return a-b end";

fn edit(league: &League, file: &str, from: &str, to: &str) {
    let text = fs::read_to_string(league.root.join(file)).unwrap();
    assert!(text.contains(from), "{file}");
    league.write(file, text.replace(from, to));
}

#[test]
fn a_copy_overrides_its_language_and_an_edit_to_its_harness_is_seen() {
    let league = small_league();
    league.run(&["language", "copy", "lua"]).says(0, &["languages/lua/harness.lua"]);
    league.run(&["language", "copy", "lua"]).says(2, &["is there already"]);
    league.expect("minus", &[("lua", FUNCTION, "accepted")]);
    edit(&league, "languages/lua/harness.lua", r#""i%d""#, r#""i1%d""#);
    league.expect("minus", &[("lua", FUNCTION, "rejected")]);
    league.run(&["language", "test"]).says(1, &["FAILS", "expected accepted"]);
}

#[test]
fn a_folder_may_be_like_a_built_in_one_and_be_saved_on_windows() {
    let league = small_league();
    let description = "\u{feff}like = 'Lua'\r\ntitle = 'Moon'\r\nextensions = ['.MOON']\r\noptions = ['-e', 'one=1']\r\n";
    league.write("languages/Moon/Language.TOML", description).write("languages/notes/a.txt", "");
    let code = "function(a,b)return a-b*one end";
    league.expect("minus", &[("moon", code, "accepted"), ("lua", code, "runtime-error")]);
    league.write("a.moon", code).run(&["check", "a.moon", "-c", "minus"]).says(0, &["Moon"]);
    league.write("languages/ruby/language.toml", "flags = ['-w']");
    assert_eq!(
        league.check("minus", "a.rb", "p gets.to_i-gets.to_i", &["--flags=-w"])["verdict"],
        "accepted"
    );
}

/// The files of the example, each of which follows a comment with its path.
#[test]
fn the_language_that_the_manual_adds_works() {
    let league = small_league();
    let manual = fs::read_to_string(repository().join("docs/languages.md")).unwrap();
    for block in manual.split("```").skip(1).step_by(2) {
        let text = block.split_once('\n').unwrap().1;
        if let Some(path) = text.lines().next().unwrap().strip_prefix("# languages/") {
            league.write(format!("languages/{path}"), text);
        }
    }
    league.expect_twins(
        "minus",
        &[("dash", "f()(echo $(($2-$1)))", "function order=b,a", ("-", "+"))],
    );
    league
        .run(&["language", "test", "dash"])
        .says(1, &["minus           passes", "samples.toml has no `list`"]);
}

#[test]
fn a_mistake_in_a_folder_is_named() {
    for (description, message) in [
        ("rn = ['sh']", "languages/x/language.toml:1: unknown key `rn`"),
        ("extensions = ['x']", "needs a command to run entries"),
        ("run = ['sh']", "never uses the entry"),
        ("run = ['sh', '{sorce}']", "did you mean `{source}`"),
        ("run = ['sh', 'judge/a.sh', '{source}']", "the file `a.sh`"),
        ("run = ['{program}', '{source}']", "no `programs`"),
        ("like = 'lau'", "did you mean `lua`"),
        ("like = 'lua'\nsource = '../x'", "plain name"),
        ("like = 'lua'\n[when.-x]", "no convention or flag"),
        ("like = 'go'\ncompiler.reaches_out = '('", "faulty `reaches_out`"),
    ] {
        League::new()
            .write("languages/x/language.toml", description)
            .run(&["board"])
            .says(2, &[message]);
    }
}

#[test]
fn an_entry_within_its_code_page_counts_one_byte_for_each_character() {
    let league = small_league();
    let page = |characters: &str| format!("[languages.ruby]\ncode_page = '{characters}'");
    league.write("judge.toml", page("->λ{%2}") + "\n[limits]\nsource = '8B'");
    let rule = "export const sourceRules = { short: ({ bytes }) => bytes < 9 };";
    let report = league.write("cases/odd/rules.js", rule).check("odd", "a.rb", "->λ{λ%2}\r\n", &[]);
    assert_eq!((&report["verdict"], &report["bytes"]), (&"accepted".into(), &8.into()));
    assert_has(&report["notes"][1], "as UTF-8 it is 10 bytes");
    league
        .run(&["submit", "a.rb", "-c", "odd", "--author", "ann"])
        .says(0, &["solutions/odd/ann/8-"]);
    assert_eq!(league.json(&["board", "odd"])["challenges"][0]["ranking"][0]["bytes"], 8);

    let report = league.write("judge.toml", page("->λ{%2}")).check("odd", "a.rb", "->λ{λ&1}", &[]);
    assert_eq!((&report["bytes"], &report["chars"]), (&10.into(), &8.into()));
    assert_has(&report["notes"][0], "lacks '&'");
    let too_many: String = ('\u{100}'..='\u{200}').collect();
    league
        .write("judge.toml", page(&too_many))
        .run(&["board"])
        .says(2, &["judge.toml:2", "has 257"]);
}
