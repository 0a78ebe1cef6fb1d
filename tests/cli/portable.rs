//! The supervisor that `--no-sandbox` uses on every system, with none of Linux's help.

use std::fs;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::fixtures::small_league;
use crate::support::{JUDGE, League, Ran, eventually};

/// Does `test` on a thread for which, and for all that it starts, the kernel seems to lack these `calls`.
fn without(calls: &[i64], test: impl FnOnce() + Send) {
    let (absent, arch) = (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH);
    let rules = calls.iter().map(|&call| (call, vec![])).collect();
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, absent, arch.try_into().unwrap());
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| seccompiler::apply_filter(&filter).map(|()| test()).unwrap());
    });
}

const LINUX_ONLY: [i64; 4] = [
    libc::SYS_landlock_create_ruleset,
    libc::SYS_seccomp,
    libc::SYS_signalfd4,
    libc::SYS_pidfd_open,
];

/// The judge, with nothing in `/proc`.
fn without_proc(league: &League, arguments: &[&str]) -> Command {
    let cover = "mount -t tmpfs none /proc && exec \"$0\" \"$@\"";
    let user = if rustix::process::geteuid().is_root() { "-m" } else { "-mr" };
    let mut command = league.command_of("unshare", &[user, "sh", "-c", cover, JUDGE]);
    // Without it, a toolchain that finds its libraries by its own path does not start.
    command.env("PATH", "/usr/local/bin:/usr/bin:/bin").args(arguments);
    command
}

/// New memory can cost a virtual machine 3 ms a MiB, so only an entry that is to run out of time has little.
fn limit_for(league: &League, verdict: &str) {
    let time = if verdict == "time-limit" { "300ms" } else { "5s" };
    league.write("judge.toml", format!("[limits]\ntime = '{time}'\nmemory = '200MiB'"));
}

#[test]
fn without_the_kernels_help_the_judge_refuses() {
    let league = small_league();
    league.write("odd.py", "lambda n:n%2");
    for (call, reason) in [(LINUX_ONLY[0], "Landlock"), (LINUX_ONLY[1], "seccomp")] {
        without(&[call], || {
            league.run(&["check", "odd.py"]).says(2, &[reason, "--no-sandbox"]);
            league.run(&["doctor"]).says(2, &["NOT in force"]);
            #[cfg(feature = "server")]
            league
                .run(&["serve", "--listen", "127.0.0.1:0"])
                .says(2, &[reason, "other people's code"]);
        });
    }
    Ran::of(&mut without_proc(&league, &["check", "odd.py"])).says(2, &["/proc", "--no-sandbox"]);
}

#[test]
fn verdicts_and_limits_hold_with_posix_alone() {
    let league = small_league();
    let entries = [
        ("js", "n=>n%2", "accepted"),
        ("rb", "p gets.to_i%2", "accepted"),
        ("rb", "->n{n%2}", "accepted"),
        ("sh", "read n;echo $[n%2]|cat", "accepted"),
        ("c", "f(n){return n%2;}", "accepted"),
        ("py", "lambda n:n%3", "wrong-answer"),
        ("py", "lambda n:1/0", "runtime-error"),
        ("js", "n=>{for(;;);}", "time-limit"),
        ("py", "import time;time.sleep(99)", "time-limit"),
        ("py", "lambda n:len(b'a'*2**28)*0+n%2", "memory-limit"),
        ("py", "import time\na=b'a'*2**28\ntime.sleep(99)", "memory-limit"),
        (
            "py",
            "import os\nif os.fork():os.wait();print(int(input())%2)\nelse:a=b'a'*2**28",
            "memory-limit",
        ),
        ("js", "console.log(require('fs').readFileSync('/dev/stdin')%2)", "judge-error"),
        ("lua", "function(n)return n%2 end", "judge-error"),
        ("c", "main(){if(!vfork())for(;;)pause();}", "time-limit"),
        ("py", "while 1:print('a'*9999)", "output-limit"),
    ];
    without(&LINUX_ONLY, || {
        for (extension, code, verdict) in entries {
            let file = format!("odd.{extension}");
            league.write(&file, code);
            limit_for(&league, verdict);
            let check = ["check", &file, "--no-sandbox", "--format", "json"];
            let report = Ran::of(&mut without_proc(&league, &check)).json()["reports"][0].take();
            assert_eq!(report["verdict"], verdict, "{code}: {report}");
        }
    });
}

#[test]
fn children_are_heard_out_and_then_ended() {
    let (league, late) = (League::new(), "(sleep .2;echo ok)&");
    let pid = league.outside("pid");
    league.text("ok", "", "", "ok");
    league.write("ok.sh", format!("{late}sleep 99 >&- &echo $! >{pid:?}"));
    Ran::of(&mut without_proc(&league, &["check", "ok.sh", "--no-sandbox"])).says(0, &[]);
    let state = format!("/proc/{}/cmdline", fs::read_to_string(pid).unwrap().trim());
    eventually("the child has ended", || fs::read(&state).unwrap_or_default().is_empty());
}

#[test]
fn a_child_counts_though_nobody_waits_for_it() {
    let league = small_league();
    let pid = league.outside("pid");
    let child = "import os,time\nif os.fork():exit()\nprint(int(input())%2,flush=True)\n";
    let entries = [
        ("py", format!("{child}while 1:0"), "time-limit"),
        ("py", format!("{child}a=b'a'*2**28;time.sleep(9)"), "memory-limit"),
        ("sh", format!("read n;timeout 99 sleep 99 >&- &echo $! >{pid:?};echo $[n%2]"), "accepted"),
    ];
    for entry in entries {
        limit_for(&league, entry.2);
        league.expect_with("odd", &["--no-sandbox", "--shape", "program"], &[entry]);
    }
    let state = format!("/proc/{}/cmdline", fs::read_to_string(pid).unwrap().trim());
    eventually("`timeout` has ended", || fs::read(&state).unwrap_or_default().is_empty());
}
