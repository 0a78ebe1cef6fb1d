//! `judge squeeze`. A test that waits for a saving gives the search ample time, and then interrupts it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{League, assert_has};

pub const SLOW: &str = "so few were tried";

/// How often a squeeze is started before a saving must hold.
const TRIES: usize = 4;

/// The JSON of a squeeze that is interrupted at the first line of its steps that `is_enough`.
///
/// The audit may take that very step back, and an interrupted search has no time to make it good. Such
/// a run shows nothing, so another is started.
fn until(league: &League, arguments: &[&str], is_enough: impl Fn(&str) -> bool) -> Value {
    let mut runs = (1..=TRIES).map(|tried| (tried, interrupted(league, arguments, &is_enough)));
    let has_held = |(tried, (_, later)): &(usize, (Value, String))| {
        *tried == TRIES || !later.contains("took back")
    };
    runs.find(has_held).unwrap().1.0
}

/// The JSON of one such squeeze, and the steps that it printed after it was interrupted.
pub fn interrupted(
    league: &League,
    arguments: &[&str],
    is_enough: impl Fn(&str) -> bool,
) -> (Value, String) {
    let time: &[_] = if arguments.contains(&"--time") { &[] } else { &["--time", "150s"] };
    let all = [&["squeeze", "--format", "json"], time, arguments].concat();
    let mut command = league.command(&all);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut said, mut told_at) = (String::new(), None);
    for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
        said += &format!("{line}\n");
        if told_at.is_none() && is_enough(&line) {
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
            told_at = Some(said.len());
        }
    }
    let ended = child.wait_with_output().unwrap();
    let report = String::from_utf8_lossy(&ended.stdout);
    assert!(told_at.is_some() && ended.status.success(), "{arguments:?}\n{said}\n{report}");
    let made: Value = serde_json::from_slice(&ended.stdout).unwrap();
    assert_eq!(made["reports"][0]["verdict"], "accepted", "{made}");
    eprint!("{said}");
    (made, said.split_off(told_at.unwrap()))
}

/// The JSON of a squeeze of `code` that has got down to `size`.
pub fn down_to(league: &League, (id, file): (&str, &str), code: &str, size: usize) -> Value {
    league.write(file, code);
    let is_small = |line: &str| {
        line.get(..5).and_then(|it| it.trim().parse().ok()).is_some_and(|it: usize| it <= size)
    };
    let made = until(league, &[file, "-c", id], is_small);
    assert!(source(&made).len() <= size, "{made}");
    made
}

pub fn source(made: &Value) -> &str {
    made["squeezed"]["source"].as_str().unwrap()
}

pub fn notes(made: &Value) -> String {
    made["reports"][0]["notes"].to_string()
}

pub fn tricks(made: &Value) -> Vec<&str> {
    let steps = made["squeezed"]["steps"].as_array().unwrap();
    steps.iter().map(|step| step["trick"].as_str().unwrap()).collect()
}

/// Adds a rule that shuts every way but those which a test is about.
pub fn allow_only(league: &League, id: &str, pattern: &str) {
    let path = format!("cases/{id}/rules.js");
    let rules = std::fs::read_to_string(league.root.join(&path)).unwrap_or_default();
    let rule = format!("only: ({{ text }}) => /{pattern}/.test(text)");
    league.write(path, format!("{rules}export const sourceRules = {{ {rule} }};"));
}

pub fn league() -> League {
    let league = League::new();
    league.generating("double", "(n: int) -> int", "n * 2", "n: r.int(0, 100000)");
    league
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_plain_function_or_program_gets_short_in_each_language_with_a_sifter() {
    let league = league();
    league.write("n.rb.toml", "flags = '-pl'");
    for (file, code, size) in [
        ("n.rb", "$_ = ($_.to_i * 2)", 12),
        ("f.js", "// Doubles.\nfunction twice(number) {\n  return number * 2;\n}\n", 6),
        ("f.py", "def twice(number):\r\n    result = number * 2\r\n    return result\r\n", 12),
        ("f.rb", "def twice(number)\n  return number * 2\nend\n", 8),
        ("p.js", "const n = require('fs').readFileSync(0, 'utf8');\nconsole.log(n * 2);", 44),
        ("p.py", "number = int(input())\nprint(number * 2)", 21),
        ("p.rb", "number = gets.to_i\nputs number * 2", 13),
    ] {
        let made = down_to(&league, ("double", file), code, size);
        assert!(!notes(&made).contains(SLOW), "{made}");
        assert_eq!(std::fs::read_to_string(league.root.join(file)).unwrap(), code);
        let (figures, report) = (&made["squeezed"], &made["reports"][0]);
        assert_eq!(figures["before"], code.trim_end().replace('\r', "").len());
        assert_eq!(figures["after"], report["bytes"]);
        let steps = figures["steps"].as_array().unwrap();
        let saved: i64 = steps.iter().map(|step| step["saved"].as_i64().unwrap()).sum();
        assert_eq!(figures["before"].as_i64().unwrap() - saved, source(&made).len() as i64);
        assert!(figures["fresh"].as_u64().unwrap() > 0);
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_source_that_is_slow_to_load_has_the_time_for_that() {
    let league = League::new();
    // Without the last case, the first saving may be a smaller table, which the audit takes back.
    league.pasted("double", "(n: int) -> int", "", "1 -> 2\n5 -> 10\n9 -> 18\n999998 -> 1999996");
    down_to(&league, ("double", "a.py"), "T=[i*2for i in range(999999)]\nlambda n:T[ n ]", 43);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn what_one_candidate_has_built_takes_no_room_from_the_next() {
    let league = league();
    // Three of these are more than a sifter may hold.
    let code = "T=b'x'*150000000\nlambda n:T[ n ]*n//60";
    allow_only(&league, "double", "150000000");
    let made = down_to(&league, ("double", "a.py"), code, code.len() - 2);
    assert!(!notes(&made).contains(SLOW), "{made}");
}

#[test]
fn no_step_is_shown_that_loses_a_pinned_name() {
    let league = league();
    league.write("a.py", "p=lambda n:sum(map(abs,[n,n]))");
    let pinned = ["a.py", "-c", "double", "--shape", "function entry=p", "--time", "2s"];
    let ran = league.run(&[&["squeeze"], &pinned[..]].concat());
    assert!(!ran.stderr.contains("process of its own"), "{}", ran.stderr);
    ran.says(0, &["p=lambda"]);
}

#[test]
fn a_language_with_no_grammar_is_squeezed_by_its_tokens() {
    let made = down_to(&league(), ("double", "a.pl"), "sub { ( $_[0] * 2 ) + 0 }", 12);
    assert!(tricks(&made).contains(&"delete"), "{made}");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn rust_and_node_with_its_print_flag_are_squeezed_by_real_runs() {
    let league = league();
    down_to(&league, ("double", "a.rs"), "|number: i64| -> i64 {\n    return number * 2;\n}", 17);
    league.write("a.js.toml", "flags = '-p'");
    let made = down_to(&league, ("double", "a.js"), "(require('fs').readFileSync(0) * 2)", 31);
    assert!(notes(&made).contains(SLOW), "{made}");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn it_crosses_a_step_that_saves_nothing_finds_a_formula_and_changes_the_shape() {
    let league = league();
    league.generating("third", "(n: int) -> int", "n % 3 == 2 ? 4 : 0", "n: r.int(0, 999)");
    let made = down_to(&league, ("third", "a.py"), "lambda n:[0,0,4][n%3]", 17);
    assert!(tricks(&made).contains(&"a shorter formula"), "{made}");

    league.generating("flip", "(n: int) -> int", "n ^ 5", "n: r.int(0, 999)");
    league.write("languages/python/language.toml", "").write(
        "languages/python/my-idioms.toml",
        "[idioms]
        there = { from = 'int.__xor__($X,5)', to = 'int.__rxor__($X,5)', before = 'n=1;int.__xor__(n,5)', after = 'n=1;int.__rxor__(n,5)' }
        back = { from = 'int.__rxor__($X,5)', to = '$X^0b101', before = 'n=1;int.__rxor__(n,5)', after = 'n=1;n^0b101' }",
    );
    // No formula has a binary number, so only the two idioms lead there.
    allow_only(&league, "flip", r"^lambda n:(int.__r?xor__\(n,5\)|n\^0b101)$");
    let made = down_to(&league, ("flip", "a.py"), "lambda n:int.__xor__(n,5)", 16);
    assert_eq!(tricks(&made), ["there", "back"]);

    league.generating(
        "less",
        "(a: int, b: int) -> int",
        "a - b",
        "a: r.int(0, 99), b: r.int(0, 99)",
    );
    let made = down_to(&league, ("less", "a.js"), "(a,b)=>a-b", 9);
    assert_eq!(made["reports"][0]["shape"], "function call=curried");
}

#[test]
fn it_keeps_to_a_pinned_shape_and_to_the_source_rules() {
    let league = League::new();
    league.pasted("less", "(a: int, b: int) -> int", "", "5, 1 -> 4\n2, 9 -> -7\n0, 0 -> 0");
    league.write(
        "cases/less/rules.js",
        "export const sourceRules = { 'it has a comment': ({ text }) => text.includes('//') };",
    );
    league.write("a.js", "(a, b) => a - b // why");
    let made =
        league.json(&["squeeze", "a.js", "-c", "less", "--shape", "function", "--time", "3s"]);
    assert!(source(&made).starts_with("(a,b)=>") && source(&made).contains("//"), "{made}");
    assert!(notes(&made).contains("made-up inputs in which"), "{made}");
    let made = league.json(&["squeeze", "a.js", "-c", "less", "--fixed-cases", "--time", "1s"]);
    assert!(notes(&made).contains("only known to pass the fixed cases"), "{made}");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_candidate_that_hangs_crashes_or_spoils_its_process_affects_no_other() {
    for (language, file, code, size, idioms) in [
        (
            "javascript",
            "a.js",
            "n=>Math.max(n,0)*2+0*1111111111111111111111111111111",
            6,
            ["{for(;;);}", "(Math.max=_=>0)", "process.exit()", "Array(2**31).join`..`"],
        ),
        (
            "python",
            "a.py",
            "lambda n:max(n,0)*2+0*1111111111111111111111111111111",
            12,
            [
                "sum(range(9**99))",
                "__builtins__.pop('max')",
                "__import__('os')._exit(0)",
                "[0]*9**9",
            ],
        ),
        (
            "ruby",
            "a.rb",
            "->n{[n,0].max*2+0*1111111111111111111111111111111}",
            8,
            ["loop{}", "Array.undef_method(:max)", "exit!", "?a*9**10"],
        ),
    ] {
        let league = league();
        let big = "0*1111111111111111111111111111111";
        let listed = idioms.iter().enumerate().map(|(index, bad)| {
            format!("bad{index} = {{ from = {big:?}, to = {bad:?}, before = {big:?}, after = {bad:?} }}\n")
        });
        league.write(format!("languages/{language}/language.toml"), "");
        league.write(
            format!("languages/{language}/idioms.toml"),
            format!("[idioms]\n{}", listed.collect::<String>()),
        );
        let made = down_to(&league, ("double", file), code, size + 2);
        assert!(!notes(&made).contains(SLOW), "{made}");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn it_takes_nothing_much_slower_and_nothing_that_leans_on_chance() {
    let league = league();
    league.write("languages/python/language.toml", "").write(
        "languages/python/idioms.toml",
        "[idioms]
        slow = { from = '$X.__mul__(1+1+0+0+0+0+0+0)', to = 'sum(range(9**6))*0+$X*2', before = 'n=1;n.__mul__(1+1+0+0+0+0+0+0)', after = 'n=1;sum(range(9**6))*0+n*2' }
        lucky = { from = '$X.__mul__(1+1+0+0+0+0+0+0)', to = '$X*2*(id($X)>0)', before = 'n=1;n.__mul__(1+1+0+0+0+0+0+0)', after = 'n=1;n*2*(id(n)>0)' }
        fair = { from = '$X.__mul__(1+1+0+0+0+0+0+0)', to = '$X.__mul__(1+1+0+0+0+0+0)', before = 'n=1;n.__mul__(1+1+0+0+0+0+0+0)', after = 'n=1;n.__mul__(1+1+0+0+0+0+0)' }",
    );
    allow_only(
        &league,
        "double",
        r"^lambda n:(n.__mul__\(1\+1(\+0){5,6}\)|sum\(range\(9\*\*6\)\)\*0\+n\*2|n\*2\*\(id\(n\)>0\))$",
    );
    league.write("a.py", "lambda n:n.__mul__(1+1+0+0+0+0+0+0)");
    let made = until(&league, &["a.py", "-c", "double"], |line| line.contains("  -"));
    assert_eq!(source(&made), "lambda n:n.__mul__(1+1+0+0+0+0+0)");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn sequences_and_quines_are_squeezed_too() {
    let league = League::bundled(&["cases/golomb", "cases/quine"]);
    for (place, code, size) in [
        (("golomb", "a.rb"), "a = 0, 1\nloop { a << 1 + a[-a[p a[-1]]] }", 35),
        (("quine", "a.py"), "q='print(end=f\"{q=};exec(q)  \")';exec(q)  ", 40),
    ] {
        let made = down_to(&league, place, code, size);
        assert!(!notes(&made).contains(SLOW), "{made}");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_long_source_is_compressed_and_a_compressed_one_is_squeezed_again() {
    let league = League::new();
    let lines =
        (0..24).map(|n| format!("Verse {} of the song goes round and round.", n * n * 37 % 101));
    let text = lines.collect::<Vec<_>>().join(" ");
    league.text("sing", "", "", &text);
    for (extension, call) in [("js", "console.log"), ("py", "print"), ("rb", "puts")] {
        let (file, packed) = (format!("a.{extension}"), format!("packed.{extension}"));
        league.write(&file, format!("{call}('{text}')"));
        let made = league.json(&["squeeze", &file, "-c", "sing", "--time", "1s", "-o", &packed]);
        let report = &league.json(&["check", &packed, "-c", "sing"])["reports"][0];
        assert_eq!(
            (&report["verdict"], &report["bytes"]),
            (&"accepted".into(), &made["squeezed"]["after"])
        );
        assert!(report["bytes"].as_u64().unwrap() < 300, "{made}");
        assert_eq!(made["squeezed"]["source_base64"].is_string(), extension != "js");
    }
    let padded = format!("unused = 'qzjxkvbwpfmg 8151623 yhcdl'\nprint('{text}')");
    let pack = "import sys,zlib;print('import zlib;exec(zlib.decompress(%r))'%zlib.compress(sys.argv[1].encode()))";
    league.write(
        "b.py",
        crate::support::Ran::of(&mut league.command_of("python3", &["-c", pack, &padded])).stdout,
    );
    let made = league.json(&["squeeze", "b.py", "-c", "sing", "--time", "2s"]);
    assert_eq!(tricks(&made)[0], "unpack");
    assert!(made["squeezed"]["after"].as_u64().unwrap() < 300, "{made}");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn by_chars_it_packs_where_that_pays() {
    let league = League::new();
    let text = "Pack my box with five dozen liquor jugs, while the jay, pig, fox, zebra and wolves quack at a vexed nymph";
    league.text("say", "", "", text);
    for (file, call) in [("a.js", "console.log"), ("a.py", "print"), ("a.rb", "puts")] {
        league.write(file, format!("{call}('{text}')"));
        let made = league.json(&["squeeze", file, "-c", "say", "--by", "chars", "--time", "1s"]);
        assert!(tricks(&made).last().unwrap().ends_with(" in one"), "{made}");
        assert_eq!(made["squeezed"]["after"], made["reports"][0]["chars"]);
        assert!(
            made["squeezed"]["after"].as_u64().unwrap()
                < made["squeezed"]["before"].as_u64().unwrap() - 4
        );
    }
}

#[test]
fn it_writes_only_to_its_output_and_says_what_stops_it() {
    let league = league();
    league.write("a.js", "n=>n*2").write("wrong.js", "n=>n*3").write("b.js", b"n=>n*2//\xff");
    let squeeze =
        |more: &[&str]| league.run(&[&["squeeze", "-c", "double", "--time", "1s"], more].concat());
    squeeze(&["a.js", "-o", "out.js"])
        .says(0, &["Nothing shorter than 6 bytes", "written to out.js"]);
    assert_eq!(std::fs::read(league.root.join("out.js")).unwrap(), b"n=>n*2");
    squeeze(&["wrong.js", "-o", "none.js"]).says(1, &["wrong-answer", "must pass before"]);
    assert!(!league.root.join("none.js").exists());
    let failed = league.json(&["squeeze", "wrong.js", "-c", "double"]);
    assert!(failed["squeezed"].is_null());
    assert_has(&failed["reports"][0]["verdict"], "wrong-answer");

    std::os::unix::fs::symlink("a.js", league.root.join("link.js")).unwrap();
    squeeze(&["a.js", "-o", "link.js"]).says(2, &["is the entry itself"]);
    squeeze(&["a.js", "-o", "no/out.js"]).says(2, &["its folder does not exist"]);
    squeeze(&["b.js"]).says(2, &["UTF-8"]);
    league.write("c.js", format!("n=>n*2//{}", "x".repeat(17 << 10)));
    squeeze(&["c.js"]).says(2, &["up to 16"]);
    league.write("languages/javascript/language.toml", "");
    league.write(
        "languages/javascript/Idioms.toml",
        "\u{feff}[idioms]\r\nx = { from = 'a', to = 'b', before = 'c', after = 'b' }\r\n",
    );
    squeeze(&["a.js"]).says(2, &["languages/javascript/Idioms.toml: the idiom `x` does not match"]);
}

#[test]
fn a_table_gets_its_formula_and_keeps_the_result_for_another() {
    let league = League::new();
    league.write("a.txt", "1 -> 2\n5 -> 6\n-7 -> -6").write("b.txt", "3 -> 7\n3 -> 8\n4 -> 1");
    let find = |table, language| {
        league.run(&["squeeze", "--cases", table, "--lang", language, "-o", "found"])
    };
    find("a.txt", "c").says(0, &["f(a){"]);
    find("a.txt", "python").says(2, &["holds other work"]);
    std::fs::remove_file(league.root.join("found")).unwrap();
    find("b.txt", "python").says(2, &["two different answers"]);
}
