//! Workers, with a real PostgreSQL.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Signal, geteuid, kill_process};
use serde_json::json;

use super::support::{Daemon, Server, doubling, filed, in_manual, js, sleeper};
use crate::support::{League, Ran, assert_has, eventually};

struct Postgres {
    daemon: Daemon,
    url: String,
    _folder: tempfile::TempDir,
}

impl Postgres {
    fn start() -> Self {
        let of_debian = fs::read_dir("/usr/lib/postgresql")
            .into_iter()
            .flatten()
            .map(|it| it.unwrap().path().join("bin/initdb"));
        let initdb = of_debian.filter(|it| it.exists()).max().or(which::which("initdb").ok());
        let programs = initdb.expect("PostgreSQL is missing; run scripts/test").with_file_name("");
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        let command = |program: &str| {
            let mut command = Command::new(programs.join(program));
            // PostgreSQL refuses to run as root.
            if geteuid().is_root() {
                command.uid(65534).gid(65534);
            }
            command.current_dir(&folder).env("LC_ALL", "C").args(["-D", "data"]);
            command
        };
        Ran::of(command("initdb").args(["--auth=trust", "--username=chief", "--no-sync"]))
            .says(0, &[]);
        let port =
            TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let daemon = Daemon::start(
            command("postgres").args(["-h", "127.0.0.1", "-p", &port, "-k", "", "-F"]),
            "ready to accept",
        );
        // The league's user has only the rights that the manual lists.
        let create = "CREATE USER judge; CREATE DATABASE golf;";
        let rights = format!("REVOKE ALL ON DATABASE golf FROM PUBLIC;\n{}", in_manual("sql"));
        for (database, script) in [("postgres", create), ("golf", &rights)] {
            let mut psql = Command::new(programs.join("psql"));
            psql.args(["-X", "-h", "127.0.0.1", "-p", &port, "-U", "chief", database]);
            psql.args(script.split_inclusive(';').flat_map(|it| ["-c", it]));
            Ran::of(psql.args(["-v", "ON_ERROR_STOP=1"])).says(0, &[]);
        }
        Postgres { daemon, url: format!("postgres://judge@127.0.0.1:{port}/golf"), _folder: folder }
    }

    fn worker(&self, league: &League, more: &[&str]) -> Daemon {
        Daemon::start(
            league.command(&["worker", "-j", "1", "--queue", &self.url]).args(more),
            "ready for jobs",
        )
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // A kill would leave its shared memory behind.
        let _ = kill_process(self.daemon.pid(), Signal::QUIT);
        let _ = self.daemon.process.wait();
    }
}

fn taken(worker: &Daemon) -> usize {
    worker.said().matches("judging an entry").count()
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_job_outlives_its_worker_and_the_server_runs_no_entry() {
    let (postgres, league, copy) = (Postgres::start(), doubling(), doubling());
    league.write("solutions/double/Old.js", "n=>n+n");
    let server = Server::start(&league, &["--queue", &postgres.url]);
    let ann = server.add(&["Ann"]);
    server.stranger().get("/healthz").is(503, "No worker");
    let check = ann.send("double/check", "n=>n*2");
    let waiting = ann.job(&check, 2);
    assert_eq!(
        json!([waiting["state"], waiting["note"]]),
        json!(["queued", "No worker is running."])
    );
    let later = ann.send("double/check", "n=>n*3");
    assert_eq!(ann.outcome(&check)["replaced"], true);

    let mut workers = vec![postgres.worker(&copy, &[]), postgres.worker(&copy, &[])];
    assert_eq!(ann.outcome(&later)["reports"][0]["verdict"], "wrong-answer");
    eventually("the filed entry is ranked", || ann.ranked() == json!(["Old"]));
    server.stranger().get("/healthz").is(200, "");
    let before = Vec::from_iter(workers.iter().map(taken));
    let receipt = ann.send("double/submit", &sleeper(1000));
    let busy = |workers: &[Daemon]| (0..2).find(|&at| taken(&workers[at]) > before[at]);
    eventually("a worker has the job", || busy(&workers).is_some());
    drop(workers.remove(busy(&workers).unwrap()));
    let so_far = taken(&workers[0]);
    assert_eq!(ann.outcome(&receipt)["submission"]["rank"], 2);
    assert_eq!(
        (taken(&workers[0]), filed(&league, "").len(), filed(&copy, "").len()),
        (so_far + 1, 1, 0)
    );

    // What the workers have found is kept for the next start.
    drop(workers);
    let server = Server::at(&league, &server.kill(), &["--queue", &postgres.url]);
    assert_eq!(server.stranger().ranked(), json!(["Old", "Ann"]));
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_worker_that_differs_refuses_and_says_why() {
    let (postgres, league, copy) = (Postgres::start(), doubling(), doubling());
    let server = Server::start(&league, &["--queue", &postgres.url]);
    let (ann, chief) = (server.add(&["Ann"]), server.add(&["Chief", "--organiser"]));
    let receipt = ann.send("double/submit", "n=>n*2");
    let is_refused = |worker: &Daemon, why: &str| {
        eventually(why, || {
            worker.said().contains(why) && ann.job(&receipt, 0).to_string().contains(why)
        });
        chief.get("/desk").is(200, why);
    };
    let worker = postgres.worker(&copy, &["--seed", "zzseed"]);
    is_refused(&worker, "its seed differs");
    let check = chief.judge("double/check", &js("n=>n*2"))["reports"][0].take();
    assert_has(&check["failure"]["message"], "its seed differs");
    assert_eq!(check["verdict"], "judge-error");
    kill_process(worker.pid(), Signal::TERM).unwrap();

    copy.write("cases/double/b.cases", "7 -> 15");
    let worker = postgres.worker(&copy, &[]);
    is_refused(&worker, "its challenge `double` differs");
    fs::remove_file(copy.root.join("cases/double/b.cases")).unwrap();
    assert_eq!(ann.outcome(&receipt)["submission"]["rank"], 1);
    league.run(&["worker", "--queue", "sqlite://queue.db"]).says(2, &["postgres://"]);
}
