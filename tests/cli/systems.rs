//! The judge agrees with the kernels, interpreters and sites that it works with.

use pulldown_cmark::{Event, Options, Parser, TextMergeStream};

use crate::fixtures::small_league;
use crate::support::{JUDGE, Ran};

#[test]
fn markdown_turns_no_name_into_a_mention_or_a_mail_link() {
    let (league, author) = (small_league(), "@someone a@example.org #12 GH-3");
    league
        .write("solutions/odd/a.js", "n=>n%2")
        .write("solutions/odd/a.js.toml", format!("author = '{author}'"));
    let markdown = league.run(&["board", "--format", "markdown"]).stdout;
    let texts = TextMergeStream::new(Parser::new_ext(&markdown, Options::ENABLE_TABLES));
    let text: String = texts
        .filter_map(
            |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None },
        )
        .collect();
    assert!(text.replace('\u{200b}', "").contains(author), "{text}");
    assert!(["@s", "@e", "#1", "GH-3"].iter().all(|start| !text.contains(start)), "{text}");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_oldest_landlock_takes_every_kind_of_entry() {
    let league = small_league();
    for (file, code) in [
        ("width/closure.rs", "|g|g.find('\\n').unwrap()"),
        ("scale/closure.rs", "|a,n|a.iter().map(|x|x*n).collect::<Vec<_>>()"),
        ("diagonal/closure.rs", "|n|(0..n).map(|i|(i,i)).collect()"),
        ("echo/program.rs", "fn main(){print!(\"hello\")}"),
        ("odd/function.js", "n=>n%2"),
        ("odd/program.rb", "p gets.to_i%2"),
        ("odd/function.py", "lambda n:n%2"),
    ] {
        league.write(format!("solutions/{file}"), code);
    }
    let oldest =
        |arguments: &[&str]| Ran::of(league.command(arguments).env("JUDGE_OLDEST_KERNEL", "1"));
    oldest(&["check", "solutions"]).says(0, &["7 of 7"]);
    oldest(&["doctor"]).says(0, &[]);
    // This shows that the old Landlock is the one in force.
    league.write("echo.py", "import os;os.mkdir('a');os.rename('entry.py','a/b');print('hello')");
    oldest(&["check", "echo.py", "--no-cache"]).says(1, &["cross-device"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn node_keeps_within_a_hard_limit_on_the_stack() {
    let league = small_league();
    let check =
        |code: &str| league.write("odd.js", code).run_after("ulimit -s 8192", &["check", "odd.js"]);
    check("n=>{try{(f=_=>f())()}catch{return n%2}}").says(0, &[]);
    check("n=>(f=i=>i?f(i-1):n%2)(3e5)").says(1, &["RangeError", "only 8.0 MiB of stack"]);
    league.run(&["check", "odd.js"]).says(0, &[]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn young_garbage_is_not_held_against_node() {
    let league = small_league();
    league.write("judge.toml", "limits.memory = '160MiB'");
    let churn = "n=>{for(a=[],i=0;i<6e6;)a[i++%9e4]=[i,i,i];return n%2}";
    league.expect("odd", &[("js", churn, "accepted")]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn python_recurses_deeply_through_c_unless_its_version_cannot() {
    let league = small_league();
    let version = league.json(&["doctor"])["toolchains"][3]["version"].take().to_string();
    let has_fixed_limit = version.contains(" 3.12.") || version.contains(" 3.13.");
    let verdict = if has_fixed_limit { "runtime-error: RecursionError" } else { "accepted" };
    let deep = "g=lambda i:i and sum(map(g,[i-1]))\n";
    league.expect(
        "odd",
        &[
            ("py", format!("{deep}f=lambda n:g(100000)+n%2"), verdict),
            ("py", format!("{deep}print(g(100000)+int(input())%2)"), verdict),
        ],
    );
}

#[test]
fn a_seccomp_listener_that_is_there_already_is_named_with_its_cure() {
    let league = small_league();
    // Like WSL 2, it holds the listener of a filter that the judge inherits. This one allows all.
    let listens = format!(
        "import ctypes as c,struct,subprocess,sys
libc=c.CDLL(None);allow=c.create_string_buffer(struct.pack('HBBI',6,0,0,0x7fff0000))
libc.prctl(38,*map(c.c_long,(1,0,0,0)))
assert libc.syscall(*map(c.c_long,({},1,8)),struct.pack('HP',1,c.addressof(allow)))>0
exit(subprocess.call(sys.argv[1:]))",
        libc::SYS_seccomp
    );
    league.write("odd.js", "n=>n%2");
    for command in [&["check", "odd.js"][..], &["doctor"]] {
        let ran = Ran::of(league.command_of("python3", &["-c", &listens, JUDGE]).args(command));
        ran.says(2, &["WSL 2", "networkingMode=nat"]);
    }
}

#[test]
fn a_python_function_has_all_that_a_script_has() {
    let sees = "n%2*any('-packages'in p for p in sys.path)";
    small_league().expect(
        "odd",
        &[
            ("py", format!("import sys\nlambda n:{sees}"), "accepted"),
            ("py", format!("exec('im''port json,sys')\nlambda n:{sees}"), "accepted"),
            (
                "py",
                "lambda n:n%2*len([exit,quit,help,credits,license,copyright])//6".into(),
                "accepted",
            ),
        ],
    );
}
