//! `--cases` and `--like`: work on the cases of a post, with no workspace.

use std::fs;

use serde_json::{Value, json};

use crate::support::{League, Ran};

const LEAP_CASES: &str = "Truthy:\n4\n96\n2024\n\nFalsy:\n1\n99\n2023\n";
const LEAP: &str =
    "def leap(year):\n    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)\n";

/// A folder with a post and a plain solution, and no `judge.toml`.
fn folder(cases: &str, plain: &str) -> League {
    let folder = League::new();
    fs::remove_file(folder.root.join("judge.toml")).unwrap();
    folder.write("post.txt", cases).write("plain.py", plain);
    folder
}

fn like(folder: &League, file: &str, code: &str, more: &[&str]) -> Ran {
    folder
        .write(file, code)
        .run(&[&["check", file, "--cases", "post.txt", "--like", "plain.py"], more].concat())
}

#[test]
fn a_golfed_entry_is_held_to_the_plain_one_and_no_file_is_left() {
    let folder = folder(LEAP_CASES, LEAP);
    like(&folder, "a.js", "y=>y%(y%25?4:16)<1", &[])
        .says(0, &["(n: int) -> bool", "from 1 to 2024"]);
    like(&folder, "a.js", "y=>y%4<1", &[]).says(1, &["n = 100\n", "was made up", "--inputs"]);
    folder.run(&["check", "a.js", "--cases", "post.txt"]).says(0, &["6 of 6"]);
    assert_eq!(folder.root.read_dir().unwrap().count(), 3);
}

#[test]
fn the_inputs_that_a_report_gives_rule_its_input_out() {
    let folder = folder(LEAP_CASES, LEAP);
    let code = "y=>y%(y%25?4:16)<1|y==2";
    let report = like(&folder, "a.js", code, &[]).says(1, &["n = 2\n"]).stdout.clone();
    let inputs = report.split_once("--inputs '").unwrap().1.split_once('\'').unwrap().0;
    let found = like(&folder, "a.js", code, &["--inputs", inputs, "--format", "json"]).json();
    assert_eq!(found["reports"][0]["verdict"], "accepted");
    let inputs = json!({ "n": { "from": 1, "to": 2024, "except": [2] } });
    assert_eq!(found["inferred"]["inputs"], inputs);
}

#[test]
fn a_plain_solution_that_fails_a_posted_case_is_named() {
    let folder = folder(LEAP_CASES, "lambda y:y<50");
    like(&folder, "a.js", "y=>y%4<1", &[]).says(2, &["plain.py is no right solution"]);
}

#[test]
fn inputs_on_which_the_plain_solution_throws_or_runs_long_are_dropped() {
    let plain = "def f(n):\n    while n == 7:\n        pass\n    return 60 // (n - 5)\n";
    let folder = folder("1 -> -15\n6 -> 60\n9 -> 15\n", plain);
    like(&folder, "a.js", "n=>n-7&&Math.floor(60/(n-5))", &[]).says(0, &[]);
}

#[test]
fn made_up_inputs_keep_the_promises_of_the_cases() {
    for (cases, plain, right, wrong) in [
        (
            "[1, 5, 9] -> 8\n[2] -> 0\n[-3, -3, 0, 4] -> 7\n[0, 6] -> 6\n",
            "lambda a:max(a)-min(a)",
            "a=>a.at(-1)-a[0]",
            "a=>Math.abs(a.at(-1))-a[0]",
        ),
        (
            "a1 -> 0\nh8 -> 63\nd4 -> 27\nb7 -> 49\ng2 -> 14\ne5 -> 36\n",
            "lambda s:ord(s[0])-105+int(s[1])*8",
            "s=>'abcdefgh'.search(s[0])+'12345678'.search(s[1])*8",
            "s=>'abcde-gh'.search(s[0])+s[1]*8-8",
        ),
        (
            "3, 4 -> 5.0\n1, 1 -> 1.414\n9, 2 -> 9.220\n2, 7 -> 7.280\n",
            "lambda a,b:(a*a+b*b)**.5",
            "Math.hypot",
            "(a,b)=>Math.hypot(a,b%6||1)",
        ),
    ] {
        let folder = folder(cases, plain);
        like(&folder, "a.js", right, &[]).says(0, &[]);
        like(&folder, "a.js", wrong, &[]).says(1, &["made up"]);
    }
}

#[test]
fn a_text_challenge_gets_made_up_lines_and_words() {
    let cases = "\"2\\n5 1\\n\" -> \"5\"\n\"3\\n-1 7 2\\n\" -> \"7\"\n\"1\\n4\\n\" -> \"4\"\n\"4\\n3 -8 9 0\\n\" -> \"9\"\n";
    let folder = folder(cases, "input()\nprint(max(map(int, input().split())))\n");
    let right = "n=gets.to_i;a=gets.split;p (0...n).map{Integer a[_1]}.max";
    like(&folder, "a.rb", right, &["--signature", "text"]).says(0, &[]);
    let wrong = "gets;p [0,*gets.split.map(&:to_i)].max";
    like(&folder, "a.rb", wrong, &["--signature", "text"]).says(1, &["made up"]);
}

#[test]
fn a_post_as_users_save_it_gives_the_same_result() {
    let inferred = |cases: &str| -> Value {
        let mut inferred =
            folder(cases, LEAP).json(&["show", "--cases", "post.txt"])["inferred"].take();
        // A blank line at the start moves these.
        inferred["lines"].take();
        inferred
    };
    assert_eq!(inferred(LEAP_CASES)["convention"], "decision-problem");
    assert_eq!(
        inferred(&format!("\u{feff}\r\n{}", LEAP_CASES.replace('\n', "\r\n"))),
        inferred(LEAP_CASES)
    );
}

#[test]
fn squeeze_keeps_an_entry_right_beyond_the_cases() {
    let folder = folder(LEAP_CASES, LEAP);
    let squeeze = ["squeeze", "plain.py", "--cases", "post.txt", "--time", "3s", "-o", "short.py"];
    folder.run(&squeeze).says(0, &["made-up inputs in which"]);
    assert!(fs::read(folder.root.join("short.py")).unwrap().len() < LEAP.len() * 2 / 3);
    let all =
        ["--cases", "post.txt", "--like", "plain.py", "--inputs", "n = { from = 1201, to = 2200 }"];
    folder.run(&[&["check", "short.py"][..], &all].concat()).says(0, &[]);
}

#[test]
fn answers_of_0_and_1_are_integers_if_the_plain_solution_gives_others() {
    let holes = "lambda n:sum(c in'0469'for c in str(n))+2*str(n).count('8')";
    let folder = folder("0 -> 1\n1 -> 0\n14 -> 1\n27 -> 0\n91 -> 1\n35 -> 0\n", holes);
    like(&folder, "a.js", "n=>+/[04689]/.test(n)", &[]).says(1, &["-> int", "n = 8\n"]);
    folder
        .run(&["squeeze", "plain.py", "--cases", "post.txt", "--time", "1s"])
        .says(0, &["-> int"]);
    like(&folder, "a.js", "n=>/[04689]/.test(n)", &["--convention", "decision-problem"])
        .says(0, &["-> bool"]);

    for post in [
        "0 -> true\n1 -> false\n14 -> true\n27 -> false\n91 -> true\n",
        "True:\n0\n14\n91\n\nFalse:\n1\n27\n",
        "| n | out |\n|---|---|\n| 0 | yes |\n| 1 | no |\n| 27 | no |\n| 91 | yes |\n",
        "# Holes\n\nGive a truthy value for one.\n\n```\n0 -> 1\n1 -> 0\n27 -> 0\n91 -> 1\n```\n",
    ] {
        folder.write("post.txt", post);
        like(&folder, "a.js", "n=>/[04689]/.test(n)", &[]).says(0, &["-> bool"]);
    }
    folder
        .write("post.txt", "0 -> 0\n1 -> 1\n14 -> 0\n27 -> 1\n")
        .write("plain.py", "lambda n:n%2");
    like(&folder, "a.js", "n=>n%2*7", &[]).says(0, &["-> bool"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn squeeze_keeps_a_value_that_no_posted_answer_is_like() {
    let cases = "6, 2 -> 3\n9, 3 -> 3\n8, 1 -> 8\n20, 4 -> 5\n2, 2 -> 1\n";
    for (file, code, wanted) in [
        ("a.py", "lambda a,b: a//b if a%b<1 else None", "None"),
        ("a.py", "lambda a,b: a//b if a%b<1 else float('inf')", "inf"),
        ("a.js", "(a,b) => a%b ? 'no' : a/b", "no"),
        ("a.rb", "a,b=gets.split.map &:to_i; puts a%b>0 ? :no : a/b", "no"),
    ] {
        let folder = folder(cases, "");
        let squeeze = ["squeeze", file, "--cases", "post.txt", "--time", "2s", "--format", "json"];
        let made = folder.write(file, code).run(&squeeze).json();
        let source = made["squeezed"]["source"].as_str().unwrap();
        assert!(source.contains(wanted), "{made}");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn squeeze_keeps_a_third_value_apart_from_yes_and_no() {
    let cases = "1, 2 -> 0\n5, 3 -> 1\n2, 9 -> 0\n8, 1 -> 1\n4, 7 -> 0\n";
    for (file, code) in [
        ("a.js", "(a,b) => a==b ? null : a>b ? 1 : 0"),
        ("a.js", "(a,b) => a==b ? 'tie' : a>b ? 1 : 0"),
        ("a.py", "lambda a,b: None if a==b else 1 if a>b else 0"),
        ("a.rb", "->a,b{a==b ? 'no' : a>b}"),
    ] {
        let folder = folder(cases, "");
        let squeeze = ["squeeze", file, "--cases", "post.txt", "--time", "3s", "--format", "json"];
        let made = folder.write(file, code).run(&squeeze).json();
        // Any other way to read it would make yes or no of the third value.
        assert!(!made["reports"][0]["shape"].as_str().unwrap().contains("truth="), "{made}");
        assert!(made["squeezed"]["after"].as_u64() < made["squeezed"]["before"].as_u64(), "{made}");
    }
}

#[test]
fn squeeze_replaces_no_file_that_holds_other_work() {
    let folder = folder(LEAP_CASES, LEAP);
    folder.write("other.py", "print('a day of work')");
    let squeeze = ["squeeze", "plain.py", "--cases", "post.txt", "--time", "1s", "-o", "other.py"];
    folder.run(&squeeze).says(2, &["other.py"]);
    assert_eq!(fs::read(folder.root.join("other.py")).unwrap(), b"print('a day of work')");
}

#[test]
fn a_formula_is_found_with_no_entry() {
    let folder = folder("1 -> 2\n2 -> 5\n3 -> 10\n10 -> 101\n", "");
    folder
        .run(&["squeeze", "--cases", "post.txt", "--lang", "js", "-o", "f.js"])
        .says(0, &["8 bytes"]);
    folder.run(&["check", "f.js", "--cases", "post.txt"]).says(0, &[]);
}

#[test]
fn squeeze_tries_far_larger_numbers_and_what_the_source_deals_with() {
    for (cases, plain, wider) in [
        (
            "Truthy:\n1\n8\n16\nFalsy:\n6\n12\n",
            "lambda n:bin(n).count('1')==1",
            "1024 -> true\n4096 -> true\n3000 -> false",
        ),
        ("[1, 2] -> 3\n[7, 0, 4] -> 11\n", "lambda a:sum(abs(x)for x in a)", "[-5, 2] -> 7"),
        (
            "\"golf\" -> 1\n\"audio\" -> 4\n\"tree\" -> 2\n",
            "lambda s:sum(c in'aAeEiIoOuU'for c in s)",
            "\"AEIOU\" -> 5",
        ),
    ] {
        let folder = folder(cases, plain);
        folder
            .run(&["squeeze", "plain.py", "--cases", "post.txt", "--time", "2s", "-o", "a.py"])
            .says(0, &[]);
        folder
            .write("wider.txt", wider)
            .run(&["check", "a.py", "--cases", "wider.txt"])
            .says(0, &[]);
    }
}

#[test]
fn the_tolerance_is_no_wider_than_the_digits_show() {
    let tiny =
        folder("1 -> 0.5\n5 -> 0.03125\n20 -> 9.5367e-07\n30 -> 9.3132e-10\n", "lambda n:.5**n");
    like(&tiny, "a.js", "n=>2**-n", &[]).says(0, &[]);
    like(&tiny, "a.js", "n=>n>16?0:2**-n", &[]).says(1, &["n = 17"]);
    for cases in [
        "1 -> 1.0\n3 -> 0.333\n30 -> 0.033\n30000 -> 0.00003",
        "3 -> 0.333333\n8 -> 0.125\n3000 -> 0.000333",
    ] {
        let mixed = folder(cases, "lambda n:1/n");
        like(&mixed, "a.js", "n=>1/n", &[]).says(0, &[]);
        like(&mixed, "a.js", "n=>1.002/n", &[]).says(i32::from(cases.contains("0.125")), &[]);
    }
    let areas = folder("1 -> 3.14\n2 -> 12.57\n3 -> 28.27\n", "lambda r:round(r*r*3.14159,2)");
    like(&areas, "a.js", "r=>r*r*Math.PI", &[]).says(0, &[]);
    let exact = folder("1 -> 1.0\n2 -> 0.5\n10 -> 0.1\n", "lambda n:1/n");
    like(&exact, "a.js", "n=>n>6?.1:1/n", &[]).says(1, &["n = 7"]);
    let rounded = folder("3 -> 0.3\n6 -> 0.2\n9 -> 0.1\n", "lambda n:1/n");
    like(&rounded, "a.js", "n=>1/n", &[]).says(0, &["within 0.05"]);
}

#[test]
fn a_string_of_lines_keeps_its_count_and_is_ruled_out_on_one_line() {
    let cases = r#""3\n1 2 3" -> 6
"1\n9" -> 9
"2\n4 0" -> 4"#;
    let folder = folder(cases, "lambda s:sum(map(int,s.split()[1:]))");
    like(&folder, "a.rb", "->s{n,*a=s.split.map &:to_i;(0...n).sum{a[_1]}}", &[]).says(0, &[]);
    folder
        .write("post.txt", r#""a\nb" -> 2"#.to_owned() + "\n\"b\" -> 1")
        .write("plain.py", "lambda s:s.count('\\n')+1");
    let ran = like(&folder, "a.js", "s=>s[1]?s[0]<s[2]?2:0:1", &[]);
    assert!(!ran.says(1, &["--inputs"]).stdout.contains("\"\"\""));
}

#[test]
fn inputs_that_the_plain_solution_leaves_unanswered_are_counted() {
    let folder = folder("1 -> 2\n2 -> 4\n500 -> 1000\n", "lambda n:{1:2,2:4,3:6,500:1000}[n]");
    like(&folder, "a.js", "n=>n*2", &[]).says(0, &["496 of 497 made-up inputs are left out"]);
    folder
        .write("post.txt", "1 -> 1\n2 -> 2\n20 -> 20\n")
        .write("plain.py", "lambda n:n+(n==7)*.5");
    like(&folder, "a.js", "n=>n", &[]).says(0, &["1 of 17 made-up inputs", "7.5"]);
}

#[test]
fn the_function_that_answers_is_named_if_there_are_several() {
    let plain = "def square(n):\n    return n * n\ndef first_try(n):\n    return 3 * n - 2\n";
    let folder = folder("1 -> 1\n2 -> 4\n", plain);
    like(&folder, "a.js", "n=>n*n", &["--inputs", "n = { to = 9 }"])
        .says(1, &["`first_try` in plain.py"]);
}
