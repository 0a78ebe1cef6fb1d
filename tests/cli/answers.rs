//! Whole answers as entries, and the post that `check --format markdown` writes.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec};
use serde_json::{Value, json};

use crate::support::{League, Ran};

fn league() -> League {
    let league = League::new();
    league.pasted("double", "(n: int) -> int", "", "1 -> 2\n5 -> 10\n21 -> 42");
    league
}

/// A link to Try It Online: the language, the header, the code, the footer, and then the options.
fn try_it([language, header, code, footer]: [&[u8]; 4], options: &[u8]) -> String {
    let fields = [
        [language, header, code, footer, b""].join(&0xff),
        b"\xfeoptions\xff".to_vec(),
        options.to_vec(),
    ]
    .concat();
    format!(
        "https://tio.run/##{}",
        BASE64_STANDARD_NO_PAD.encode(compress_to_vec(&fields, 9)).replace('+', "@")
    )
}

fn facts(report: &Value) -> Value {
    json!([
        report["verdict"],
        report["language"],
        report["flags"],
        report["bytes"],
        report["claimed"]
    ])
}

#[test]
fn the_heading_gives_the_language_the_flags_and_the_block() {
    let league = league();
    for (file, post, expected) in [
        (
            "a.md",
            "# [JavaScript (Node.js)], <s>12</s> ~~9~~ 6 bytes\n\n    n=>n*2\n\nUngolfed:\n\n    n => n * 3\n\n[JavaScript (Node.js)]: https://nodejs.org\n",
            json!(["accepted", "javascript", [], 6, 6]),
        ),
        (
            "b.md",
            "##Ruby `-p`, 12 <strike>15</strike> bytes\r\n\r\nThe old one:\r\n\r\n```\r\n$_=$_.to_i*3+0\r\n```\r\n\r\n```ruby\r\n$_=$_.to_i*2\r\n```\r\n",
            json!(["accepted", "ruby", ["-p"], 12, 12]),
        ),
        (
            "c.html",
            "<h1><a href=\"x\">Python 3.8 (pre-release)</a>, <del>14</del> 13 bytes</h1>\n<pre><code>lambda n:n&lt;&lt;1\n</code></pre>",
            json!(["accepted", "python", [], 13, 13]),
        ),
        (
            "d.txt",
            "C (gcc) , 25 24 17 octets\nf(n){return n*2;}\nEssayez-le en ligne !\n",
            json!(["accepted", "c", [], 17, 17]),
        ),
        (
            "e.MD",
            "**Perl 5 -p (5 chars)**\n\n    $_*=2\n\n# Ruby, 3 bytes\n\n    p 2\n",
            json!(["accepted", "perl", ["-p"], 5, 5]),
        ),
        (
            "g.md",
            "# Perl, 6 bytes\n\n5 bytes of code + `-p` flag.\n\n    $_*=2",
            json!(["accepted", "perl", ["-p"], 5, 6]),
        ),
        (
            "h.txt",
            "Python 3, 14 13 bytes\nlambda n:n*2\n\nTry it online!",
            json!(["accepted", "python", [], 12, 13]),
        ),
        (
            "i.md",
            "# Ruby, 8 bytes\n\n`->x{x*3}`\n\nUngolfed:\n\n    ->x{ x * 2 }",
            json!(["wrong-answer", "ruby", [], 8, 8]),
        ),
        (
            "j.md",
            "# <s>Python, 12 bytes</s>\n\n    lambda x:x*3\n\n# Ruby, 8 bytes\n\n    ->x{x*2}",
            json!(["accepted", "ruby", [], 8, 8]),
        ),
        ("f.md", "# ES6, 6\n\n```\nn=>n*3\n```", json!(["wrong-answer", "javascript", [], 6, 6])),
    ] {
        assert_eq!(facts(&league.check("double", file, post, &[])), expected, "{post}");
    }
    let report = league.check("double", "a.md", "# JavaScript, 6 bytes\n\n    f=n=>n*2", &[]);
    assert_eq!(facts(&report), json!(["accepted", "javascript", [], 8, 6]));
    assert_eq!(report["notes"][0], "its heading says 6, but the code has 8 bytes");
}

#[test]
fn a_language_that_is_not_here_is_named() {
    let league = league();
    for (heading, name) in [
        ("Jelly, 1 byte", "Jelly"),
        ("C# (.NET Core), 6 bytes", "C# (.NET Core)"),
        ("Vyxal 3, 1 byte", "Vyxal 3"),
    ] {
        league.write("a.md", format!("# {heading}\n\n    n=>n*2\n"));
        league
            .run(&["check", "a.md", "-c", "double"])
            .says(2, &[&format!("it is in {name}, which the judge does not have")]);
    }
    league.run(&["check", "a.md", "-c", "double", "--lang", "js"]).says(0, &[]);
    league
        .write("a.md", "Some words.")
        .run(&["check", "a.md", "-c", "double"])
        .says(2, &["no heading"]);
}

#[test]
fn a_link_gives_back_what_the_block_lost_and_nothing_that_is_not_counted() {
    let league = league();
    let post = |heading: &str, block: &str, link: String| {
        format!(
            "# {heading}\n\n    {block}\n\n[Try it online!][TIO-1]\n\n[TIO-1]: {link} \"Try\"\n"
        )
    };
    let lost = post(
        "Python 3, 20 bytes",
        "lambda n:n*ord('')",
        try_it([b"python3", b"f=\\", b"lambda n:n*ord('\x02')", b"print(f(1))"], b""),
    );
    let report = league.check("double", "a.md", lost.replace("20 bytes", "19 bytes"), &[]);
    assert_eq!(facts(&report), json!(["accepted", "python", [], 19, 19]));
    assert!(report["notes"].to_string().contains("taken from the post's link"));

    let flagged =
        post("Ruby, 12 bytes", "$_=$_.to_i*2", try_it([b"ruby", b"", b"$_=$_.to_i*2", b""], b"-p"));
    assert_eq!(
        facts(&league.check("double", "a.md", flagged, &[])),
        json!(["accepted", "ruby", ["-p"], 12, 12])
    );
    let helped = post(
        "Python 3, 12 bytes",
        "lambda n:n*k",
        try_it([b"python3", b"k=2;f=\\", b"lambda n:n*k", b"k=2"], b""),
    );
    let report = league.check("double", "a.md", helped, &[]);
    assert!(
        report["verdict"] == "runtime-error" && report["notes"].to_string().contains("not run"),
        "{report}"
    );
    let stale = post(
        "Python 3, 12 bytes",
        "lambda n:n*3",
        try_it([b"python3", b"", b"lambda n:n*2", b""], b""),
    );
    assert_eq!(league.check("double", "a.md", stale, &[])["verdict"], "wrong-answer");
    let other = post(
        "Python 3, 13 bytes",
        "lambda n:n*3",
        try_it([b"python3", b"", b"lambda n:n<<1", b""], b""),
    );
    assert_eq!(league.check("double", "a.md", other, &[])["verdict"], "wrong-answer");
    let huge = post(
        "Python 3, 12 bytes",
        "lambda n:n*2",
        try_it([b"python3", b"", &vec![b' '; 2 << 20], b""], b""),
    );
    assert_eq!(
        facts(&league.check("double", "a.md", huge, &[])),
        json!(["accepted", "python", [], 12, 12])
    );
}

#[test]
fn submit_files_the_code_of_a_post() {
    let league = league();
    league.write("a.md", "# Ruby `-p`, 12 bytes\n\n    $_=$_.to_i*2\n");
    let filed = league.json(&["submit", "a.md", "-c", "double", "--author", "a"]);
    assert_eq!(filed["reports"][0]["claimed"], 12);
    let path = league.root.join(filed["submission"]["path"].as_str().unwrap());
    assert_eq!(
        (fs::read(&path).unwrap(), path.extension().unwrap().to_str()),
        (b"$_=$_.to_i*2".to_vec(), Some("rb"))
    );
    league.run(&["board"]).says(0, &["Ruby -p"]);
}

/// What Attempt This Online would print for the link in the post of `code`.
fn attempted(league: &League, challenge: &str, file: &str, code: &str) -> String {
    let post = league
        .write(file, code)
        .run(&["check", file, "-c", challenge, "--format", "markdown"])
        .says(0, &[])
        .stdout
        .clone();
    assert_eq!(facts(&league.check(challenge, "post.md", &post, &[]))[3], code.len(), "{post}");
    let packed =
        post.split_once("https://ato.pxeger.com/run?1=").unwrap().1.trim_end_matches([')', '\n']);
    let fields = decompress_to_vec(&BASE64_URL_SAFE_NO_PAD.decode(packed).unwrap()).unwrap();
    let [language, options, header, _, own, _, footer, _, arguments, input, _]: [String; 11] =
        rmp_serde::from_slice(&fields).unwrap();
    assert_eq!(own, code);
    league.write(
        "code",
        [header, own, footer]
            .into_iter()
            .filter(|it| !it.is_empty())
            .collect::<Vec<_>>()
            .join("\n"),
    );
    let list = |text: &str| serde_json::from_str::<Vec<String>>(text).unwrap_or_default();
    let mut command: Command = match &*language {
        "rust" => {
            Ran::of(league.command_of("rustc", &["code", "-o", "exe"]).args(list(&options)))
                .says(0, &[]);
            league.command_of(league.root.join("exe").to_str().unwrap(), &[])
        }
        name => {
            let mut command =
                league.command_of(if name == "python" { "python3" } else { name }, &[]);
            command.args(list(&options)).arg("code");
            command
        }
    };
    let mut child = command
        .args(list(&arguments))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout)
        .unwrap()
        .replace([' ', '\'', '"'], "")
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_link_in_a_post_runs_the_examples() {
    let league = league();
    league.pasted(
        "cut",
        "(s: string, xs: list<int>) -> list<int>",
        "",
        "\"#{é\", [3, 1, 2] -> [3, 1, 2, 3]\n\"\", [5] -> [5, 0]",
    );
    for (file, code) in [
        ("a.js", "xs=>s=>[...xs,s.length]"),
        ("a.js", "g=s=>s.length,(s,xs)=>xs.push(g(s))"),
        ("a.py", "import math\nlambda s,x:iter(x+[len(s)])"),
        ("a.py", "def go(s,*x):return[*x,len(s)]"),
        ("a.rb", "->s{->x{x<<s.size}}"),
        ("a.rb", "def g(x,s)=x+[s.size]"),
        ("a.rs", "|s:&str,x:&[u8]|[x,&[s.chars().count()as _]].concat()"),
        ("a.rs", "fn n(s:&str)->i64{s.chars().count()as _}|s,x|{let _:&mut Vec<_>=x;x.push(n(s))}"),
    ] {
        assert_eq!(
            attempted(&league, "cut", file, code),
            "#{é,[3,1,2]->[3,1,2,3]\n,[5]->[5,0]\n",
            "{code}"
        );
    }
    league.pasted(
        "even",
        "(n: int) -> bool",
        "convention = 'decision-problem'",
        "1 -> false\n2 -> true\n3 -> false",
    );
    for (file, code) in
        [("a.py", "lambda n:1/(n%2)"), ("a.js", "n=>n%2||x"), ("a.rb", "->n{1/(n%2)}")]
    {
        assert_eq!(attempted(&league, "even", file, code).lines().count(), 3, "{code}");
    }
    assert_eq!(attempted(&league, "double", "a.rb", "p gets.to_i*2"), "2\n");
    assert_eq!(attempted(&league, "double", "a.py", "lambda n:print(n*2)"), "2\n10\n42\n");
}

#[test]
fn a_post_has_the_version_and_its_code_in_spans() {
    let league = league();
    let post = league
        .write("a.js", "n=>n*2")
        .run(&["check", "a.js", "-c", "double", "--format", "markdown"])
        .stdout;
    let version = Ran::of(Command::new("node").arg("--version")).stdout;
    assert!(
        post.starts_with(&format!(
            "# JavaScript (Node.js {}), 6 bytes",
            version.trim().trim_start_matches('v')
        )),
        "{post}"
    );
    assert!(post.contains("It is called as a function `f(n)`."), "{post}");
}
