//! Limits give their verdicts, and nothing outlives its run. Every loop here has its own bound.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::support::{JUDGE, League, eventually};

const SPIN: &str = "import os,signal,time\ndef spin(s):\n t=time.process_time()\n while time.process_time()-t<s:0\n";

/// Judging on an own input spares these costly entries the twenty calls of a proof.
const UNREPEATED: &[&str] = &["-i", ""];

/// Each entry gets its verdict under the `tight` limits, and is accepted under the `loose` ones.
fn bounded(tight: &str, loose: &str, table: &[(&str, String, &str)]) {
    let league = League::new();
    league.text("tight", &format!("[limits]\n{tight}"), "", "ok").expect("tight", table);
    let accepted: Vec<_> =
        table.iter().map(|(extension, code, _)| (*extension, code, "accepted")).collect();
    league
        .text("loose", &format!("[limits]\n{loose}"), "", "ok")
        .expect_with("loose", UNREPEATED, &accepted);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn time() {
    let children = "for _ in range(5):\n if os.fork()<1:spin(.25);os._exit(0)\n";
    bounded(
        "time = '500ms'",
        "time = '10s'",
        &[
            ("py", format!("{SPIN}print('ok',flush=True);spin(1)"), "time-limit: CPU time"),
            ("py", format!("{SPIN}{children} os.wait()\nprint('ok')"), "time-limit: CPU time"),
            // Children that nobody waits for count too.
            (
                "py",
                format!(
                    "{SPIN}signal.signal(17,signal.SIG_IGN)\n{children}try:os.wait()\nexcept:print('ok')"
                ),
                "time-limit: CPU time",
            ),
            ("py", format!("{SPIN}time.sleep(4);print('ok')"), "time-limit: slept or waited"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn time_is_per_case_and_compiling_has_its_own() {
    let league = League::new();
    league
        .typed("same", "(n: int) -> int", &[("n = 1", "1"); 6])
        .write("judge.toml", "[limits]\ntime = '600ms'");
    league.expect(
        "same",
        &[
            ("py", format!("{SPIN}def f(n):spin(.2);return n"), "accepted"),
            ("py", format!("{SPIN}def f(n):spin(9);return n"), "time-limit"),
            ("py", "import sys;lambda n:len(sys.stdin.read())+n".to_owned(), "accepted"),
        ],
    );
    league.write("judge.toml", "[limits]\ncompile_time = '1ms'");
    league.expect("same", &[("rs", "|n:u8|n", "compile-error: the compiler was stopped")]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_run_that_is_kept_from_the_processor_is_not_blamed() {
    let league = League::new();
    league
        .text("ok", "[limits]\ntime = '1s'", "", "ok")
        .write("a.py", format!("{SPIN}spin(.6);print('ok')"));
    // Eighteen at once on one core: each takes longer than the wall clock allows, and so runs again alone.
    let mut one = rustix::thread::CpuSet::new();
    one.set(rustix::thread::sched_getcpu());
    rustix::thread::sched_setaffinity(None, &one).unwrap();
    league
        .run(&[&["check", "-c", "ok", "-j", "18"][..], &["a.py"; 18]].concat())
        .says(0, &["18 of 18"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn memory() {
    let forks = "import os,time\nfor _ in range(4):\n if os.fork()<1:a=b'x'*(60<<20);time.sleep(3);os._exit(0)\n";
    bounded("memory = '128MiB'", "memory = '2GiB'", &[
        ("py", "a=b'x'*(200<<20);print('ok')".into(), "memory-limit"),
        ("rb", "a='x'*(200<<20);puts'ok'".into(), "memory-limit"),
        ("js", "a=Buffer.alloc(2e8,1);console.log('ok')".into(), "memory-limit"),
        ("js", "a=[];for(i=0;i<300;i++)a.push(Array(1e5).fill(.5));console.log('ok')".into(), "memory-limit"),
        ("rs", "fn main(){std::hint::black_box(vec![1u8;200<<20]);print!(\"ok\")}".into(), "memory-limit"),
        ("py", format!("{forks}os.wait();print('ok')"), "memory-limit"),
        // Pages of a shared mapping stay allocated when they leave the resident set.
        (
            "py",
            "import mmap\nk=[mmap.mmap(-1,20<<20)for _ in range(10)]\nfor m in k:m.write(b'x'*len(m));m.madvise(4)\nprint('ok')".into(),
            "memory-limit",
        ),
    ]);
    let league = League::new();
    league.text("ok", "", "", "ok").expect(
        "ok",
        &[
            ("py", "[0]*(1<<40)", "memory-limit"),
            (
                "rs",
                "fn main(){std::hint::black_box(Vec::<u8>::with_capacity(1<<45));}",
                "memory-limit",
            ),
        ],
    );
}

#[test]
fn output() {
    bounded(
        "output = '1KiB'",
        "output = '2KiB'",
        &[("py", "print('ok'+' '*1022)".into(), "output-limit")],
    );
    League::new()
        .text("ok", "[limits]\noutput = '1KiB'", "", "ok")
        .expect("ok", &[("py", "print('ok'+' '*1021)", "accepted")]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn scratch_space_and_threads() {
    let league = League::new();
    let files = |count: usize, megabytes: usize, then: &str| {
        format!(
            "import os\nk=[]\nfor i in range({count}):f=open(str(i),'wb');f.write(b'x'*({megabytes}<<20));{then}\nprint('ok')"
        )
    };
    let threads = "import threading as t,time\nfor _ in range(N):t.Thread(target=time.sleep,args=[20],daemon=True).start()\nprint('ok')";
    let processes =
        "import os,time\nfor _ in range(N):os.fork()or time.sleep(20)or os._exit(0)\nprint('ok')";
    league.text("ok", "", "", "ok").expect_with(
        "ok",
        UNREPEATED,
        &[
            ("py", files(3, 10, "f.close()"), "accepted"),
            ("py", files(1, 80, "f.close()"), "output-limit: scratch folder"),
            ("py", files(8, 10, "f.close()"), "output-limit: scratch folder"),
            ("py", files(8, 10, "k+=f,;os.remove(str(i))"), "output-limit: scratch folder"),
            ("py", files(600, 0, "f.close()"), "output-limit: scratch folder"),
            ("py", threads.replace("(N)", "(50)"), "accepted"),
            ("py", threads.replace("(N)", "(200)"), "runtime-error: can't start new thread"),
            ("py", processes.replace("(N)", "(50)"), "accepted"),
            ("py", processes.replace("(N)", "(200)"), "runtime-error: temporarily unavailable"),
            (
                "py",
                "import os\nfor _ in range(200):os.fork()or os._exit(0);os.wait()\nprint('ok')"
                    .into(),
                "accepted",
            ),
        ],
    );
    assert_eq!(
        league.check("ok", "a.py", processes.replace("(N)", "(200)"), &["--no-sandbox", "-i", ""])
            ["verdict"],
        "accepted"
    );
    assert_eq!(fs::read_dir(league.outside("tmp")).unwrap().count(), 0);
}

/// How many processes are at work in this league's scratch folders.
fn working(league: &League) -> usize {
    let folders = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|process| fs::read_link(process.ok()?.path().join("cwd")).ok());
    folders.filter(|folder| folder.starts_with(league.outside("tmp"))).count()
}

#[test]
fn nothing_outlives_its_run() {
    let league = League::new();
    let lingers = "import os,signal,time\nfor s in 1,2,15:signal.signal(s,signal.SIG_IGN)\nos.fork();os.fork();time.sleep(100)";
    league.text("short", "[limits]\ntime = '200ms'", "", "ok").text(
        "long",
        "[limits]\ntime = '100s'",
        "",
        "ok",
    );
    let is_clear =
        || working(&league) == 0 && fs::read_dir(league.outside("tmp")).unwrap().count() == 0;
    assert_eq!(league.check("short", "a.py", lingers, &[])["verdict"], "time-limit");
    assert!(is_clear());

    let ends: [fn(Pid) -> rustix::io::Result<()>; 3] = [
        |judge| kill_process_group(judge, Signal::INT),
        |judge| kill_process(judge, Signal::KILL),
        |judge| kill_process_group(judge, Signal::KILL),
    ];
    for end in ends {
        // A shell's background job would hand down an ignored SIGINT.
        let heeding = "$SIG{INT} = 'DEFAULT'; exec @ARGV";
        let mut judge = league
            .command_of("perl", &["-e", heeding, JUDGE, "check", "a.py", "-c", "long"])
            .process_group(0)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually("the entry has forked", || working(&league) >= 4);
        end(Pid::from_child(&judge)).unwrap();
        eventually("the judge is gone", || judge.try_wait().unwrap().is_some());
        judge.wait().unwrap();
        eventually("the entry and its folder are gone", is_clear);
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn only_memory_that_the_entry_holds_is_held_against_it() {
    let league = League::new();
    league.write("judge.toml", "[languages.perl]\nextensions = ['pl']\nrun = ['perl', '{source}']");
    league.text("big", "[limits]\nmemory = '16MiB'", "123456789\n".repeat(2_000_000), "2000000");
    league.expect("big", &[("pl", "1while<>;print$.", "accepted")]);
    league.typed("same", "(n: int) -> int", &[("n = 1", "1"); 12]);
    league.expect(
        "same",
        &[("py", "import mmap\nlambda n:mmap.mmap(-1,64<<20).close()or n", "accepted")],
    );
}
