//! What a server must not lose.

use std::fs;

use serde_json::{Value, json};

use super::support::{Server, doubling, filed, js};
use crate::support::{assert_has, eventually};

fn with(source: &str, field: &str, value: Value) -> Value {
    let mut post = js(source);
    post[field] = value;
    post
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_latest_ten_spares_are_kept_and_one_takes_a_broken_bests_place() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let ann = server.add(&["Ann"]);
    let spares = (10..22).map(|n| format!("n=>n*2//{n}"));
    for source in ["n=>n%99*2".to_owned()].into_iter().chain(spares) {
        ann.judge("double/submit", &with(&source, "spare", json!(true)));
    }
    let mut kept = Vec::from_iter(filed(&league, "").into_iter().map(|it| it.0));
    kept.sort();
    assert_eq!((kept.len(), &*kept[0], &*kept[1]), (11, &b"n=>n%99*2"[..], &b"n=>n*2//12"[..]));
    league.write("cases/double/b.cases", "100 -> 200");
    eventually("a spare is ranked", || {
        ann.get("/api/board").json()["challenges"][0]["ranking"][0]["bytes"] == 10
    });
    // It keeps its place against later entries of its size.
    for n in 30..42 {
        ann.judge("double/submit", &with(&format!("n=>n*2//{n}"), "spare", json!(n > 30)));
    }
    assert!(filed(&league, "").iter().any(|it| it.0 == b"n=>n*2//12"));
}

#[test]
fn a_post_that_is_made_again_is_one_job() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let (ann, post) = (server.add(&["Ann"]), with("n=>n*2", "job", json!("a".repeat(24))));
    let [first, second] = [(); 2].map(|()| ann.post("double/submit", &post).is(202, "").json());
    assert_eq!(first, second);
    server.add(&["Bob"]).post("double/submit", &post).is(400, "is taken");
    ann.with("X-Judge-Account", "Bob").post("double/submit", &js("n=>n+n")).is(409, "reload");
    assert_eq!(ann.outcome(&first)["submission"]["new"], true);
}

#[test]
fn a_submit_on_which_the_rules_throw_is_filed_with_its_time_once_they_are_mended() {
    let league = doubling();
    let rules = |fault| {
        format!("export const rules = {{ 'is even': (_, n) => {{ {fault}; return n % 2 == 0 }} }}")
    };
    league.write("cases/double/a.cases", "1\n5");
    league.write("cases/double/rules.js", rules("if (n == 44) null.oops"));
    let server = Server::start(&league, &[]);
    let (ann, chief) = (server.add(&["Ann"]), server.add(&["Chief", "--organiser"]));
    let receipt = ann.send("double/submit", "n=>44");
    eventually("the organiser is told", || chief.get("/desk").text.contains("oops"));
    chief.get("/").is(200, "to mend");
    league.write("cases/double/rules.js", rules(""));
    assert_eq!(ann.outcome(&receipt)["submission"]["rank"], 1);
    assert!(filed(&league, "")[0].1.contains(&receipt["received"].as_str().unwrap()[..19]));
}

#[test]
fn a_withdrawal_sticks_and_its_author_sees_why() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let (ann, chief) = (server.add(&["Ann"]), server.add(&["Chief", "--organiser"]));
    let first = ann.judge("double/submit", &js("n=>n*2"));
    let path = first["submission"]["path"].as_str().unwrap();
    let fields = [("path", path), ("withdrawn", "true"), ("reason", "It is copied.")];
    chief.form("/desk/challenges/double", &fields).is(303, "");
    for post in [
        js("n=>n*2"),
        js("n=>n*2\n"),
        with("n=>n*2\n", "raw", json!(true)),
        with("n=>n*2", "shape", json!("function")),
    ] {
        let again = ann.judge("double/submit", &post);
        assert_has(&again["reports"][0]["failure"]["message"], "withdrawn it: It is copied.");
        assert_eq!(again["submission"], Value::Null);
    }
    assert_eq!(ann.ranked(), json!([]));
    ann.get("/api/challenges/double/entries").is(200, "It is copied.");
    ann.get(&format!("/api/jobs/{}?html=true", first["job"].as_str().unwrap()))
        .is(200, "has withdrawn this entry");
}

#[test]
fn a_reload_hands_out_nothing_new() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let (ann, chief) = (server.add(&["Ann"]), server.add(&["Chief", "--organiser"]));
    let poster = chief.with("Content-Type", "application/x-www-form-urlencoded");
    for (route, form) in [("/desk/invitations", "days=1"), ("/desk/accounts", "name=Bob")] {
        let made = poster.call("POST", route, form.to_owned()).is(303, "");
        let [first, second] = [(); 2].map(|()| chief.get(made.header("location")));
        assert_eq!(first.secret(), second.secret());
        assert!(first.text.contains("works only on the server"), "{}", first.text);
        server.stranger().get(&first.secret()).is(200, "");
        ann.get(made.header("location")).is(404, "");
    }
}

#[test]
fn known_verdicts_do_not_wait_behind_a_slow_entry() {
    let league = doubling();
    league.write("judge.toml", "[limits]\ntime = '1h'");
    for name in ["challenge.toml", "a.cases"] {
        let text = fs::read(league.root.join("cases/double").join(name)).unwrap();
        league.write(format!("cases/other/{name}"), text);
    }
    league.write("solutions/double/Ann.js", "n=>n*2").run(&["board"]).says(0, &["Ann"]);
    league.write("solutions/double/A0.js", super::support::sleeper(600_000));
    league.write("solutions/other/Bob.js", "n=>n+n");
    let server = Server::start(&league, &[]);
    for (page, name) in [("double", "Ann"), ("other", "Bob")] {
        eventually(name, || {
            server.stranger().get(&format!("/challenges/{page}.html")).text.contains(name)
        });
    }
    server.stranger().get("/challenges/double.html").is(200, r#"class="partial""#);
}
