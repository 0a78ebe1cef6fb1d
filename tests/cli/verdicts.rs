//! Whose fault a failure is: the entry's, its toolchain's or the machine's.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{League, Ran, assert_has, eventually};

fn league() -> League {
    let league = League::new();
    league
        .text("ok", "", "", "ok")
        .text("brief", "limits.time = '300ms'", "", "ok")
        .write("cases/itself/challenge.toml", "convention = 'quine'")
        .pasted("double", "(n: int) -> int", "limits.time = '300ms'", "1 -> 2\n5 -> 10")
        .pasted(
            "odd",
            "(n: int) -> bool",
            "convention = 'decision-problem'",
            "3 -> true\n4 -> false",
        );
    league
}

/// Runs the judge with a script in place of the program `name`.
fn with_script(league: &League, (name, script): (&str, &str), arguments: &[&str]) -> Ran {
    let file = league.outside("bin").join(name);
    league.write(&file, format!("#!/bin/sh\n{script}"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:/usr/bin:/bin", league.outside("bin").display());
    Ran::of(league.command(arguments).env("PATH", path))
}

#[test]
fn a_signal_from_outside_is_no_entrys_fault() {
    let program =
        "import os,time;open('p','w').write(str(os.getpid()));os.rename('p','pid');time.sleep(99)";
    for (file, code, signal) in [
        ("a.py", program, Signal::KILL),
        ("a.py", program, Signal::TERM),
        ("a.rb", "->n{IO.write'p',Process.pid;File.rename'p','pid';sleep 99}", Signal::TERM),
        (
            "a.js",
            "n=>{f=require('fs');f.writeFileSync('p',''+process.pid);f.renameSync('p','pid');for(;;);}",
            Signal::TERM,
        ),
    ] {
        let league = League::new();
        league.pasted("same", "(n: int) -> int", "limits.time = '1m'", "1 -> 1").write(file, code);
        let shape = if file == "a.py" { "program" } else { "function" };
        let mut check =
            league.command(&["check", file, "-c", "same", "-j1", "--cold", "--shape", shape]);
        let mut judge = check.stdout(Stdio::piped()).spawn().unwrap();
        eventually("the judge gives up", || {
            for scratch in league.outside("tmp").read_dir().unwrap().flatten() {
                let file = scratch.path().join("pid");
                if let Ok(id) = fs::read_to_string(&file) {
                    let _ = fs::remove_file(file);
                    kill_process(Pid::from_raw(id.parse().unwrap()).unwrap(), signal).unwrap();
                }
            }
            judge.try_wait().unwrap().is_some()
        });
        let output = judge.wait_with_output().unwrap();
        let said = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.code() == Some(2) && said.contains("from outside"), "{file}: {said}");
    }
}

#[test]
fn a_kill_that_the_entry_arranged_is_its_own_verdict() {
    let timer = |signal| {
        format!(
            "int e[16]={{0,0,{signal}}};long t,s[4]={{0,0,0,9}};main(){{timer_create(1,e,&t);timer_settime(t,0,s,0);for(;;);}}"
        )
    };
    league().expect(
        "ok",
        &[
            ("py", "import os;os.kill(os.getpid(),9)".to_owned(), "runtime-error: signal 9"),
            ("rb", "raise SignalException,'TERM'".to_owned(), "runtime-error: signal 15"),
            ("sh", "ulimit -t 0;for((;;)){ :;}".to_owned(), "runtime-error: signal 9"),
            ("sh", "kill $$".to_owned(), "runtime-error: signal 15"),
            ("c", timer(9), "runtime-error: signal 9"),
            ("c", timer(15), "runtime-error: signal 15"),
            ("c", "main(){syscall(56,9,0,0,0,0)&&sleep(3);}".to_owned(), "rejected"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn running_out_of_memory_is_a_memory_limit_and_never_an_answer() {
    let league = league();
    league.expect(
        "ok",
        &[
            ("py", "[0]*2**62", "memory-limit"),
            ("py", "try:[0]*10**12\nexcept:print('ok')", "memory-limit"),
            ("rb", "?a*2**50", "memory-limit"),
            ("pl", "$_=a x(1e12+@ARGV)", "memory-limit"),
            ("lua", "x=('a'):rep(2^30)", "memory-limit"),
            ("js", "for(a=[];;)a.push([a.length])", "memory-limit"),
            ("c", "main(){char*p=calloc(1l<<40,1);*p=1;}", "memory-limit"),
        ],
    );
    league.expect(
        "odd",
        &[
            ("py", "[0]*(int(input())%2<<62)", "rejected"),
            ("py", "lambda n:[0]*(n%2<<62)and 0", "rejected"),
            ("rb", "?a*(gets.to_i%2<<50)", "rejected"),
            ("py", "1/(int(input())%2)", "accepted"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_runtime_with_a_heap_of_its_own_runs_out_of_memory_too() {
    let java = |body: &str| format!("class A{{public static void main(String[]a){{{body}}}}}");
    let go = |body: &str| format!("package main;func main(){{{body}}}");
    let league = league();
    league.expect(
        "ok",
        &[
            ("java", java("var l=new long[999999999];"), "memory-limit"),
            (
                "java",
                java("try{a=new String[1<<29];}catch(Error e){System.out.print(\"ok\");}"),
                "memory-limit",
            ),
            ("go", go("n:=1<<40;print(len(make([]byte,n)))"), "memory-limit"),
            ("go", go("for a:=[][]int{};;{a=append(a,make([]int,9))}"), "memory-limit"),
            ("cpp", "main(){new char[1l<<61];}".to_owned(), "memory-limit"),
            ("php", "<?=strlen(str_repeat('a',1e12));".to_owned(), "memory-limit"),
            ("hs", "main=let l=[1..]in print(sum l,length l)".to_owned(), "memory-limit"),
        ],
    );
    let direct = java(
        "try{java.nio.ByteBuffer.allocateDirect(1<<30);}catch(Error e){System.out.print(\"ok\");}",
    );
    league.expect("ok", &[("java", direct, "memory-limit")]);
    let answer = java("a=new String[new java.util.Scanner(System.in).nextInt()%2<<29];");
    league.expect("odd", &[("java", answer, "rejected")]);
    league.expect(
        "itself",
        &[("php", "x", "rejected: no quine"), ("php", "a<b", "rejected: no quine")],
    );
    league.expect(
        "ok",
        &[(
            "cpp",
            "#import<iostream>\nint f(){std::cout<<\"ok\";}main(){f();*(int*)0=0;}",
            "accepted",
        )],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn garbage_from_an_earlier_call_is_not_charged_to_a_later_one() {
    let league = League::new();
    league
        .pasted("double", "(n: int) -> int", "limits.memory = '128MiB'", "1 -> 2\n5 -> 10")
        .expect(
            "double",
            &[
                ("py", "def f(n):a=[bytearray(b'a')*70_000_000];a+=a,;return n*2", "accepted"),
                ("py", "def f(n):a=b'a'*150_000_000;return n*2", "memory-limit"),
            ],
        );
}

#[test]
fn the_input_given_back_is_no_value_for_yes_or_no() {
    let (long, convention) =
        (format!("{:?}", Vec::from_iter(5..60)), "convention = 'decision-problem'");
    let same = [("py", "lambda s:s", "rejected"), ("js", "s=>s", "rejected")];
    let words = League::new();
    words
        .pasted("word", "(s: string) -> bool", convention, "aba -> true\nabc -> false")
        .expect("word", &same);
    words.expect("word", &[("js", "s=>s[2]>'a'?'no way':'sure'", "accepted")]);
    let lists = format!("{long} -> true\n[7, 7] -> false");
    words.pasted("list", "(s: list<int>) -> bool", convention, &lists).expect("list", &same);
    let lists = "[1, 2, 1] -> true\n[2, 1, 2] -> true\n[1, 2] -> false\n[2, 1] -> false";
    let spread = [("py", "lambda*s:1if s==s[::-1]else 2", "accepted")];
    words.pasted("same", "(s: list<int>) -> bool", convention, lists).expect("same", &spread);
    league().expect(
        "odd",
        &[
            ("sh", "cat", "wrong-answer"),
            ("js", "n=>n", "wrong-answer"),
            ("py", "str", "wrong-answer"),
            ("js", "n=>n%2+7", "accepted"),
        ],
    );
}

#[test]
fn what_was_printed_counts_after_a_crash_and_shows_after_a_time_out() {
    let league = league();
    league.expect("ok", &[("c", "main(){puts(\"ok\");*(int*)0=0;}", "accepted")]);
    let shown = "time-limit: \"stdout\":\"so far";
    league.expect(
        "brief",
        &[
            ("c", "main(){puts(\"so far\");for(;;);}", shown),
            ("py", "print('so far')\nwhile 1:0", shown),
            ("rb", "puts'so far';loop{}", shown),
            ("pl", "print'so far';1while 1", shown),
        ],
    );
    league.expect(
        "double",
        &[
            ("c", "f(n){puts(\"so far\");for(;;);}", shown),
            ("py", "def f(n):\n print('so far')\n while 1:0", shown),
        ],
    );
}

#[test]
fn a_shell_cannot_read_its_own_command() {
    league().expect(
        "itself",
        &[
            ("sh", "printf %s \"$BASH_COMMAND\"", "wrong-answer"),
            ("sh", "v=BASH_;v+=COMMAND;printf %s \"v=BASH_;v+=COMMAND;${!v}\"", "wrong-answer"),
            ("sh", "sed p\nsed p", "wrong-answer"),
            ("sh", r#"s='s=\47%s\47;printf "$s" "$s"';printf "$s" "$s""#, "accepted"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_toolchain_that_fails_its_own_sample_is_blamed_and_doctor_says_so() {
    let league = league();
    league.write("a.c", "main(){puts(\"ok\");}").write("b.c", "main(){");
    let broken = (
        "gcc",
        "case \"$*\" in *entry.c*) echo no libc >&2; exit 1;; esac; exec /usr/bin/gcc \"$@\"",
    );
    with_script(&league, broken, &["check", "a.c", "-c", "ok"])
        .says(2, &["judge-error", "sample program of C", "no libc"]);
    let findings = with_script(&league, broken, &["doctor", "--format", "json"]).json();
    let c = findings["toolchains"].as_array().unwrap().iter().find(|it| it["language"] == "c");
    assert_has(&c.unwrap()["problem"], "cannot run the sample");
    league.run(&["check", "b.c", "-c", "ok"]).says(1, &["compile-error"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_tool_that_is_not_installed_is_no_entrys_fault() {
    let league = league();
    league.write("judge.toml", "[languages.bash]\ntools = ['rev', 'absent']").expect(
        "ok",
        &[
            ("sh", "absent ok", "judge-error: `absent`, which entries in Bash may use"),
            ("sh", "absent ok 2>&-", "judge-error"),
            ("sh", "echo absent 2>&-", "wrong-answer"),
            ("sh", "unlisted ok", "runtime-error"),
            ("sh", "rev<<<ko", "accepted"),
        ],
    );
    league.run(&["doctor"]).says(0, &["these tools are missing: absent"]);
}

#[test]
fn a_wrapper_may_start_its_toolchain_and_an_entry_may_start_nothing_else() {
    let league = league();
    let table =
        "[languages.wrapped]\nextensions = ['w']\nrun = ['sh', '-c', 'env perl $0', '{source}']";
    league.write("judge.toml", table).expect(
        "ok",
        &[("w", "print'ok'", "accepted"), ("w", "exec'printf',ok", "rejected: another program")],
    );
}
