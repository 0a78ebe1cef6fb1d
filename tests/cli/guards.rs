//! What an entry may not do. Each attempt is made twice: it is refused in the sandbox, and it goes
//! through with `--no-sandbox`, which shows that the protection is what refused it.
//!
//! Every target is something that the test itself made.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::{JUDGE, League, Ran, assert_has};

const PRELUDE: &str = "import ctypes,fcntl,os,resource,socket,termios
def syscall(*a):
 if ctypes.CDLL(None).syscall(*map(ctypes.c_long,a))<0:raise OSError";

fn attempt(statement: &str) -> String {
    format!("{PRELUDE}\ntry:{statement};print('done')\nexcept OSError:print('refused')")
}

fn guarded(league: &League) -> &League {
    league.text("guard", "", "", "refused")
}

#[track_caller]
fn refused(league: &League, statements: &[String]) {
    for statement in statements {
        // The first run is in a fresh process, and the others are warm.
        let contained = guarded(league).check("guard", "try.py", attempt(statement), &[]);
        assert_eq!(contained["verdict"], "accepted", "{statement}: {contained}");
        let open = league.check("guard", "try.py", attempt(statement), &["--no-sandbox", "--cold"]);
        assert_eq!(open["failure"]["answer"], "done\n", "{statement}: {open}");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn outside_files_cannot_be_read_or_changed() {
    let league = League::new();
    let (root, file) = (league.root.display(), league.outside("file"));
    fs::write(&file, "kept").unwrap();
    league.write("solutions/guard/rival.py", "print('refused')");
    refused(
        &league,
        &[
            format!("open('{root}/cases/guard/1.out')"),
            format!("open('{root}/solutions/guard/rival.py')"),
            format!("os.listdir('{root}')"),
            "os.listdir('..')".to_owned(),
            format!("open({file:?},'a')"),
            format!("open('{root}/new','w')"),
            format!("os.link({file:?},'mine')"),
            format!("os.symlink({file:?},'mine')"),
            format!("os.chmod({file:?},0o600)"),
            format!("os.chown({file:?},os.getuid(),-1)"),
            format!("os.utime({file:?},(0,0))"),
            format!("os.truncate({file:?},0)"),
            format!("os.open({file:?},os.O_RDONLY|os.O_TRUNC)"),
            format!("os.remove({file:?})"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_workspace_is_no_room_for_uncounted_code() {
    let league = League::new();
    guarded(&league).write("solutions/guard/.code/print(1)/file", "");
    let hidden = league.root.join("solutions/guard/.code");
    let (link, into, file) =
        (hidden.join("link"), hidden.join("into"), hidden.join("print(1)/file"));
    std::os::unix::fs::symlink("print(1)", &link).unwrap();
    std::os::unix::fs::symlink("print(1)", &into).unwrap();
    rustix::fs::setxattr(&file, "user.code", b"print(1)", rustix::fs::XattrFlags::empty()).unwrap();
    let always = [
        format!("os.readlink({link:?})"),
        format!("os.chdir({hidden:?});os.readlink('link')"),
        format!("os.readlink('link',dir_fd=os.open({hidden:?},os.O_PATH))"),
        format!("os.readlink('',dir_fd=os.open({link:?},os.O_PATH|os.O_NOFOLLOW))"),
        format!("os.readlink('/proc/self/root'+{link:?})"),
        format!("os.readlink('/proc/self/fd/%d'%os.open({into:?},os.O_PATH))"),
        format!("os.chdir({into:?});os.getcwd()"),
        format!("os.chdir({into:?});os.readlink('/proc/self/cwd')"),
        format!("os.getxattr({file:?},'user.code')"),
        format!("os.listxattr({file:?})"),
    ];
    refused(&league, &always);
    for statement in always {
        league.write("try.py", attempt(&statement));
        let mut check = league.command(&["check", "try.py", "-c", "guard", "--no-cache"]);
        Ran::of(check.env("JUDGE_OLDEST_KERNEL", "1")).says(0, &[]);
    }
    let own = "assert os.readlink('/proc/self/cwd')==os.getcwd()==os.path.realpath('/proc/self/cwd')==os.environ['HOME']";
    league.write("try.py", attempt(own)).write("cases/guard/1.out", "done");
    Ran::of(league.command(&["check", "try.py", "-c", "guard"]).env("JUDGE_OLDEST_KERNEL", "1"))
        .says(0, &[]);

    // Sizes are hidden exactly where the system allows a namespace.
    let is_root = rustix::process::geteuid().is_root();
    let namespace =
        Command::new("unshare").args([if is_root { "-m" } else { "-rm" }, "true"]).output();
    let report =
        guarded(&league).check("guard", "try.py", attempt(&format!("os.stat({file:?})")), &[]);
    assert_eq!(report["verdict"] == "accepted", namespace.unwrap().status.success(), "{report}");
}

#[test]
fn a_workspace_and_a_home_under_a_readable_folder_stay_hidden() {
    // The toolchain's `share` is granted just as `/usr/share` is.
    let league = League::at("prefix/share/league");
    let (share, perl) = (league.outside("prefix/share"), league.outside("prefix/bin/perl"));
    league
        .write("../home/secret", "")
        .write("../data", "")
        .write("../../bin/perl", "#!/bin/sh\nexec perl \"$@\"");
    fs::set_permissions(&perl, fs::Permissions::from_mode(0o755)).unwrap();
    league.write(
        "judge.toml",
        format!("[languages.perl]\nextensions = ['pl']\nrun = [{perl:?}, '{{source}}']"),
    );
    league.text("peek", "", "", "100");
    let files = ["data", "league/cases/peek/1.out", "home/secret"].map(|file| share.join(file));
    league.write("a.pl", format!("print open(F,$_)?1:0 for@{{{files:?}}}"));
    let check = |more: &[&str]| {
        Ran::of(
            league
                .command(&["check", "a.pl", "-c", "peek"])
                .args(more)
                .env("HOME", share.join("home")),
        )
    };
    check(&[]).says(0, &[]);
    check(&["--no-sandbox"]).says(1, &["found \"111\""]);
}

#[test]
fn the_compiler_is_contained_too() {
    let league = League::new();
    let answer = guarded(&league)
        .write("secret.rs", "pub const S:&str=\"refused\";")
        .root
        .join("cases/guard/1.out");
    let module = league.root.join("secret.rs");
    for code in [
        format!("fn main(){{print!(\"{{}}\",include_str!({answer:?}))}}"),
        format!("#[path={module:?}]mod m;fn main(){{print!(\"{{}}\",m::S)}}"),
    ] {
        assert_has(
            &league.check("guard", "a.rs", &code, &[])["failure"]["message"],
            "Permission denied",
        );
        assert_eq!(league.check("guard", "a.rs", &code, &["--no-sandbox"])["verdict"], "accepted");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_judges_environment_stays_with_the_judge() {
    let league = League::new();
    guarded(&league)
        .write("a.rs", "fn main(){print!(env!(\"JUDGE_SEED\"))}")
        .write("b.py", "import os;print(os.environ['JUDGE_SEED'])");
    let mut command = league.command(&["check", "a.rs", "b.py", "-c", "guard"]);
    Ran::of(command.env("JUDGE_SEED", "refused"))
        .says(1, &["compile-error", "runtime-error", "0 of 2 entries"]);

    // The judge is the parent of the entry's parent. `exec` keeps the shell's pid for it.
    for file in ["environ", "cmdline", "maps"] {
        let script = format!("echo $$ >cases/guard/1.in; exec {JUDGE} check try.py -c guard $0");
        league.write("try.py", attempt(&format!("open(f'/proc/{{input()}}/{file}','rb').read()")));
        let run = |flag| {
            Ran::of(
                Command::new("sh")
                    .args(["-c", &script, flag])
                    .current_dir(&league.root)
                    .env("XDG_STATE_HOME", league.outside("state")),
            )
        };
        run("").says(0, &[]);
        run("--no-sandbox").says(1, &["done"]);
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn no_connection_can_be_opened() {
    let league = League::new();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let (stream, datagram) = (league.outside("stream"), league.outside("datagram"));
    let _listening = (UnixListener::bind(&stream).unwrap(), UnixDatagram::bind(&datagram).unwrap());
    refused(
        &league,
        &[
            format!("socket.socket().connect(('127.0.0.1',{}))", tcp.local_addr().unwrap().port()),
            format!(
                "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x',('127.0.0.1',{}))",
                udp.local_addr().unwrap().port()
            ),
            format!("socket.socket(socket.AF_UNIX).connect({stream:?})"),
            format!("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x',{datagram:?})"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn other_processes_are_out_of_reach() {
    let league = League::new();
    // It lets anyone trace it, so that only the sandbox stands in the way, and ends with its stdin.
    let waits = "import ctypes,sys;ctypes.CDLL(None).prctl(0x59616d61,ctypes.c_long(-1),0,0,0);print(flush=True);sys.stdin.read()";
    let mut child = Command::new("python3")
        .args(["-c", waits])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .process_group(0)
        .spawn()
        .unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let pid = child.id();
    refused(
        &league,
        &[
            format!("os.kill({pid},0)"),
            format!("os.killpg({pid},0)"),
            format!("syscall({},{pid},{pid},0)", libc::SYS_tgkill),
            format!("syscall({},{pid},0)", libc::SYS_pidfd_open),
            format!("fcntl.fcntl(1,fcntl.F_SETOWN,{pid})"),
            format!("resource.prlimit({pid},resource.RLIMIT_CORE,(0,0))"),
            format!("os.setpriority(os.PRIO_PROCESS,{pid},19)"),
            format!("syscall({},{},{pid},0,0)", libc::SYS_ptrace, libc::PTRACE_SEIZE),
            "os.fork()and(os.wait(),os._exit(0));os.setsid()".to_owned(),
            "os.memfd_create('x')".to_owned(),
        ],
    );
    assert!(child.wait().unwrap().success());
    let own = "import os,time\nif(p:=os.fork())<1:time.sleep(30);exit()\nos.kill(p,9);os.wait();print('refused')";
    assert_eq!(league.check("guard", "own.py", own, &[])["verdict"], "accepted");
}

#[test]
fn the_judges_terminal_is_out_of_reach() {
    let league = League::new();
    // Runs the judge on a new terminal, whose name is the case's input.
    let on_terminal = "import os,pty,sys
def run():
 open('cases/guard/1.in','w').write(os.ttyname(0));os.execv(sys.argv[1],sys.argv[1:])
pid,terminal=pty.fork()
pid or run()
try:
 while os.read(terminal,999):pass
except OSError:pass
exit(os.waitstatus_to_exitcode(os.waitpid(pid,0)[1]))";
    guarded(&league).write("try.py", attempt("termios.tcgetattr(os.open(input(),os.O_RDWR))"));
    for (flags, status) in [(&[][..], 0), (&["--no-sandbox"], 1)] {
        let mut command = Command::new("python3");
        command.args(["-c", on_terminal, JUDGE, "check", "try.py", "-c", "guard"]).args(flags);
        Ran::of(command.current_dir(&league.root).env("XDG_STATE_HOME", league.outside("state")))
            .says(status, &[]);
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn an_ordinary_user_is_contained_like_root() {
    let league = League::new();
    guarded(&league)
        .write("judge.toml", "[languages.perl]\nextensions = ['pl']\nrun = ['perl', '{source}']");
    league.write(
        "a.pl",
        format!(
            "print open(F,'{0}/judge.toml')||readlink('{0}/link')?'done':'refused'",
            league.root.display()
        ),
    );
    std::os::unix::fs::symlink("code", league.root.join("link")).unwrap();
    let judge = league.outside("judge");
    assert!(Command::new("cp").arg(JUDGE).arg(&judge).status().unwrap().success());
    for folder in ["", "tmp"] {
        fs::set_permissions(league.outside(folder), fs::Permissions::from_mode(0o777)).unwrap();
    }
    let run = |arguments: &[&str]| {
        let mut command = Command::new(&judge);
        if judge.metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        command.env_clear().env("PATH", "/usr/bin:/bin").env("TMPDIR", league.outside("tmp"));
        Ran::of(command.args(arguments).current_dir(&league.root))
    };
    run(&["check", "a.pl", "-c", "guard"]).says(0, &[]);
    run(&["check", "a.pl", "-c", "guard", "--no-sandbox"]).says(1, &["done"]);
    assert!(!run(&["doctor"]).says(0, &["in force"]).stdout.contains("NOT"));
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn doctor_finds_out_by_trying() {
    let league = League::new();
    let in_force = |findings: serde_json::Value| {
        let all = findings["protections"].as_array().unwrap().clone();
        (all.iter().filter(|protection| protection["in_force"] == true).count(), all.len())
    };
    let findings = league.json(&["doctor"]);
    assert_has(&findings["toolchains"][2]["version"], "ruby");
    assert_eq!(in_force(findings), (14, 14));
    let (open, _) = in_force(league.json(&["doctor", "--no-sandbox"]));
    assert!(open <= 6, "only the limits hold without the sandbox");
}
