//! Jobs: their verdicts, their limits, and that none is lost.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::{SignedDuration, Timestamp};
use rustix::process::{Resource, Rlimit, getrlimit, prlimit};
use serde_json::json;

use super::support::{Server, doubling, filed, js, sleeper};
use crate::support::{Ran, assert_has, eventually, untimed};

#[test]
fn the_api_gives_what_the_command_line_does() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let (ann, bob) = (server.add(&["Ann"]), server.add(&["Bob"]));
    for source in ["n=>n*2", "n=>n+1", "n=>("] {
        league.write("entry.js", source);
        let mut local = untimed(league.json(&["check", "entry.js", "-c", "double"]));
        local[0]["failure"].get_mut("rerun").map(serde_json::Value::take);
        assert_eq!(untimed(ann.judge("double/check", &js(source))), local);
    }
    assert_eq!(filed(&league, ""), []);

    let bytes = BASE64_STANDARD.encode(b"#coding:binary\r\np $_.to_i*2#\xff\x01\n");
    let post = json!({"language": "rb", "source_base64": bytes, "flags": "-n"});
    assert_eq!(ann.judge("double/submit", &post)["submission"]["rank"], 1);
    assert_eq!(BASE64_STANDARD.encode(&filed(&league, "double/Ann")[0].0), post["source_base64"]);
    assert_eq!(
        ann.get("/api/challenges/double/entries").json()["entries"][0]["source_base64"],
        post["source_base64"]
    );
    assert_eq!(bob.judge("double/submit", &js("n=>n*3"))["submission"], json!(null));
    bob.judge("double/submit", &js("n=>n*2"));
    let placed = ann.judge("double/submit", &js("n=>n+n+0"))["submission"].take();
    assert_eq!(json!([placed["new"], placed["rank"], placed["gap"]]), json!([true, 2, 2]));
    assert_eq!(ann.judge("double/submit", &js("n=>n+n+0\n"))["submission"]["new"], false);
    let no_better = ann.judge(
        "double/submit",
        &json!({"language": "js", "source": "n=>2*n+0", "if_better": true}),
    );
    assert_eq!(
        (&no_better["reports"][0]["verdict"], no_better.get("submission")),
        (&json!("accepted"), None)
    );

    for (route, command) in [
        ("board", &["board"][..]),
        ("challenges", &["show"]),
        ("challenges/double", &["show", "double"]),
    ] {
        assert_eq!(
            server.stranger().get(&format!("/api/{route}")).json(),
            league.json(command),
            "{route}"
        );
    }
    let own = |input| {
        ann.judge("double/check", &json!({"language": "js", "source": "n=>n*2", "input": input}))["reports"][0].take()
    };
    assert_eq!(
        [&own(json!(["5"]))["tried"]["answer"], &own(json!(40))["tried"]["answer"]],
        [10, 80]
    );
    assert_has(&own(json!(["five"]))["failure"]["message"], "for `n`");

    let description = server.stranger().get("/api/openapi.json").json();
    for route in ["/api/board", "/api/challenges/{id}/submit", "/api/jobs/{job}", "/healthz"] {
        assert!(description["paths"][route].is_object(), "{route}");
    }
    for name in description.to_string().split("#/components/schemas/").skip(1) {
        assert!(
            description["components"]["schemas"][name.split('"').next().unwrap()].is_object(),
            "{name:.30}"
        );
    }
}

#[test]
fn check_and_submit_use_a_server_with_no_workspace() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let token = league.json(&["account", "add", "Ann"])["token"].take();
    let run = |token: &str, source: &str, arguments: &[&str]| {
        fs::write(league.outside("tmp/double.js"), source).unwrap();
        let mut command = league.command(arguments);
        command.args(["double.js", "--server", &server.url]).current_dir(league.outside("tmp"));
        Ran::of(command.env("JUDGE_TOKEN", token))
    };
    let token = token.as_str().unwrap();
    run(token, "n=>n+1", &["check"])
        .says(1, &["wrong-answer: double.js", "judge check double.js --server"]);
    run(token, "n=>n*2", &["check", "-i", "5"]).says(0, &["answer  10"]);
    run(token, "n=>n*2", &["submit"]).says(0, &["solutions/double/Ann/6-", "1 overall"]);
    run(token, "n=>n*2", &["submit", "-c", "treble"]).says(2, &["unknown challenge `treble`"]);
    run("", "n=>n*2", &["check"]).says(2, &["JUDGE_TOKEN"]);
    run("guess", "n=>n*2", &["check"]).says(2, &["the token is not valid"]);
}

#[test]
fn an_acknowledged_job_survives_a_kill_and_is_filed_once_with_its_own_time() {
    let league = doubling();
    let server = Server::start(&league, &["-j", "1"]);
    let golfers = ["Zed", "Yan", "Xia", "Wes"].map(|name| server.add(&[name]));
    let receipts = golfers.each_ref().map(|golfer| golfer.send("double/submit", &sleeper(300)));
    eventually("a job runs", || golfers[0].job(&receipts[0], 0)["state"] != "queued");
    let address = server.kill();
    assert!(filed(&league, "").len() < 4);
    // The contest closed between the third and the fourth.
    league.write("judge.toml", format!("closes = {}", receipts[2]["received"].as_str().unwrap()));

    let server = Server::at(&league, &address, &[]);
    for (at, (golfer, receipt)) in golfers.iter().zip(&receipts).enumerate() {
        let placed = golfer.outcome(receipt)["submission"].take();
        assert_eq!(json!([placed["new"], placed["late"]]), json!([true, at == 3]));
    }
    assert_eq!(filed(&league, "").len(), 4);
    assert_eq!(server.stranger().ranked(), json!(["Zed", "Yan", "Xia"]));
    assert_eq!(
        league.json(&["board"])["challenges"][0]["ranking"][1]["submitted"],
        receipts[1]["received"]
    );
}

#[test]
fn a_job_that_is_done_again_files_nothing_more() {
    let league = doubling();
    league.write("solutions/double", "in the way");
    let server = Server::start(&league, &[]);
    let ann = server.add(&["Ann"]);
    let receipt = ann.send("double/submit", "n=>n*2");
    eventually("the job is held", || {
        ann.job(&receipt, 0)["note"].as_str().is_some_and(|it| it.contains("cannot store"))
    });
    let address = server.kill();
    fs::remove_file(league.root.join("solutions/double")).unwrap();
    // Each start finds the job unfinished, as it would after a kill between filing and saying so.
    let data = ["league.db", "league.db-wal"].map(|name| {
        (format!(".league/{name}"), fs::read(league.root.join(".league").join(name)).unwrap())
    });
    for _ in 0..2 {
        data.iter().for_each(|(name, bytes)| _ = league.write(name, bytes));
        let _server = Server::at(&league, &address, &[]);
        assert_eq!(ann.outcome(&receipt)["submission"]["new"], true);
        assert_eq!(filed(&league, "").len(), 1);
    }
}

#[test]
fn a_full_disk_gives_an_error_and_no_acknowledgement() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let (ann, usual) = (server.add(&["Ann"]), getrlimit(Resource::Fsize));
    prlimit(Some(server.daemon.pid()), Resource::Fsize, Rlimit { current: Some(1), ..usual })
        .unwrap();
    ann.post("double/submit", &js("n=>n+n")).is(507, "disk is full");
    server.stranger().get("/").is(200, "Standings");
    prlimit(Some(server.daemon.pid()), Resource::Fsize, usual).unwrap();
    ann.judge("double/submit", &js("n=>n*2"));
    assert_eq!(Vec::from_iter(filed(&league, "").into_iter().map(|it| it.0)), [b"n=>n*2"]);
}

#[test]
fn one_golfers_endless_loops_hold_up_nobody_else() {
    let league = doubling();
    league.write("judge.toml", "[limits]\ntime = '10m'");
    let server = Server::start(&league, &["-j", "1"]);
    let (hog, ann) = (server.add(&["Hog"]), server.add(&["Ann"]));
    let first = hog.send("double/check", &sleeper(3_000_000));
    eventually("the loop runs", || hog.job(&first, 0)["state"] == "running");
    let [replaced, waiting] = [1, 2].map(|n| hog.send("double/check", &format!("for(;;){n}")));
    assert_eq!(hog.outcome(&replaced)["replaced"], true);
    (2..20).for_each(|n| _ = hog.send("double/submit", &format!("for(;;){n}")));
    let refused = hog.post("double/submit", &js("for(;;);")).is(429, "20 jobs waiting");
    assert_eq!(refused.header("retry-after"), "5");

    assert_eq!(ann.judge("double/submit", &js("n=>n*2"))["submission"]["rank"], 1);
    assert_eq!(
        [&first, &waiting].map(|job| hog.job(job, 0)["state"].take()),
        ["running", "queued"]
    );
    assert!((0..1000).any(|_| hog.post("double/check", &js("")).text.contains("too many jobs")));
}

#[test]
fn a_bad_request_is_refused_at_once_with_its_cause() {
    let league = doubling();
    league.write("cases/torn/challenge.toml", "signature = '('").write("solutions/torn/a.js", "1");
    let server = Server::start(&league, &[]);
    let ann = server.add(&["Ann"]);
    for (route, body, status, text) in [
        ("double/check", js(&"1".repeat(70_000)), 413, "source limit of 64"),
        ("double/check", js(&"1".repeat(5_000_000)), 413, "an entry may have 64"),
        (
            "double/check",
            json!({"language": "js", "source": "1", "shape": "x".repeat(5000)}),
            413,
            "the shape",
        ),
        ("double/check", json!({"language": "cobol", "source": "1"}), 400, "unknown language"),
        ("double/check", json!({"language": "js"}), 400, "either `source`"),
        ("double/check", json!({"language": "js", "source_base64": "?"}), 400, "not base64"),
        ("double/check", json!([]), 400, "not the JSON of an entry"),
        (
            "double/submit",
            json!({"language": "js", "source": "1", "input": ["1"]}),
            400,
            "`input` is for a check",
        ),
        ("torn/submit", js("1"), 503, "`torn` is broken"),
        ("..%2Fdouble/check", js("1"), 404, "unknown challenge"),
    ] {
        assert!(ann.post(route, &body).is(status, text).json()["error"].is_string());
    }
    assert!(ann.get("/api/jobs/x?wait=soon").is(400, "wait").json()["error"].is_string());
    let flagged =
        ann.judge("double/check", &json!({"language": "rb", "source": "1", "flags": ["-e"]}));
    assert_has(&flagged["reports"][0]["failure"]["message"], "not an allowed flag");
    league.run(&["serve", "--no-sandbox"]).says(2, &["--no-sandbox is refused"]);
    league.run(&["serve", "--listen", "127.0.0.1:0"]).says(2, &["another server is using"]);
    league.run(&["serve", "--help"]).says(0, &["127.0.0.1:8080"]);
}

#[test]
fn an_entry_can_neither_read_the_servers_data_nor_reach_it() {
    for data in [".league", "../data"] {
        let league = doubling();
        let server = Server::start(&league, &["--data", data]);
        let ann = server.add(&["Ann", "--data", data]);
        let (file, port) =
            (league.root.join(data).join("league.db"), server.url.rsplit(':').next().unwrap());
        for attempt in [
            format!("open({file:?},'rb')"),
            format!("__import__('socket').create_connection(('127.0.0.1',{port}))"),
        ] {
            let source = format!("{attempt};print(int(input())*2)");
            let job = ann.judge("double/check", &json!({"language": "python", "source": source}));
            assert_eq!(job["reports"][0]["verdict"], "runtime-error", "{job}");
            assert_eq!(
                league.check("double", "a.py", &source, &["--no-sandbox"])["verdict"],
                "accepted"
            );
        }
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_contest_opens_and_closes_with_no_restart_and_no_change_of_a_file() {
    let league = doubling();
    league.write("solutions/double/ann.js", "n=>n*2//zzsource").run(&["board"]);
    let [opens, closes] =
        [4, 8].map(|seconds| Timestamp::now() + SignedDuration::from_secs(seconds));
    league.write("judge.toml", format!("opens = {opens}\ncloses = {closes}"));
    let server = Server::start(&league, &[]);
    // Whenever an answer is made, it shows no more than the time allows.
    eventually("the source is shown", || {
        let (page, now) = (server.stranger().get("/challenges/double.html"), Timestamp::now());
        let is_shown = page.text.contains("zzsource");
        assert!((page.status == 404 || now >= opens) && (!is_shown || now > closes));
        is_shown
    });
}

#[test]
fn a_held_submit_keeps_its_time_and_an_organiser_can_see_why_and_drop_it() {
    let league = doubling();
    league.write("solutions/double", "in the way");
    let server = Server::start(&league, &[]);
    let (ann, chief) = (server.add(&["Ann"]), server.add(&["Chief", "--organiser"]));
    let [first, dropped] = ["n=>n*2", "n=>n+n"].map(|source| ann.send("double/submit", source));
    eventually("both are held", || chief.get("/desk").text.matches("/desk/jobs/drop").count() == 2);
    chief.get("/desk").is(200, "solutions/double");
    chief.form("/desk/jobs/drop", &[("job", dropped["job"].as_str().unwrap())]).is(303, "");
    assert_has(&ann.outcome(&dropped)["reports"][0]["failure"]["message"], "dropped");

    // The contest closes with the first still on its way, and a later twin overtakes that.
    let later = Timestamp::now();
    league.write("judge.toml", format!("closes = {later}"));
    eventually("the board is not final", || ann.get("/api/board").json()["judging"] == 1);
    let twin = format!("submitted = {later}\nlanguage = 'javascript'");
    league.write("twin/Ann/a.js", "n=>n*2").write("twin/Ann/a.js.toml", twin);
    fs::remove_file(league.root.join("solutions/double")).unwrap();
    fs::rename(league.root.join("twin"), league.root.join("solutions/double")).unwrap();
    ann.outcome(&first);
    let board = ann.get("/api/board").json();
    assert_eq!(
        json!([board["judging"], board["challenges"][0]["ranking"][0]["submitted"]]),
        json!([null, first["received"]])
    );
}

#[test]
fn a_submit_gets_past_a_changed_file_and_a_sidecar_that_was_left_behind() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let ann = server.add(&["Ann"]);
    let submit = || {
        ann.judge("double/submit", &js("n=>n*2"))["submission"]["path"].as_str().unwrap().to_owned()
    };
    let first = submit();
    league.write(&first, "n=>n");
    let second = submit();
    assert_ne!(first, second);
    league.run(&["withdraw", &second]).says(0, &[]);
    fs::remove_file(league.root.join(&second)).unwrap();
    let before = fs::read(league.root.join(format!("{second}.toml"))).unwrap();
    assert_eq!((&submit(), ann.ranked()), (&second, json!(["Ann"])));
    let date =
        |sidecar: &str| sidecar.lines().find(|it| it.starts_with("submitted")).unwrap().to_owned();
    assert_ne!(date(&String::from_utf8(before).unwrap()), date(&filed(&league, "")[1].1));
    league.write(format!("{second}.toml"), "shape = 'program'");
    assert_ne!(submit(), second);
    assert_eq!(ann.ranked(), json!(["Ann"]));
}
