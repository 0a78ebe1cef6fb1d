//! What an organiser does at the desk, and what waits for them there.

use std::fs;

use serde_json::{Value, json};

use super::support::{Caller, PASSWORD, Server, doubling, filed, js};
use crate::support::{assert_has, eventually};

/// Opens the form of the challenge `twice`. Gives the hash that it has for a part.
fn version(chief: &Caller, part: &str) -> String {
    let page = chief.get("/desk/edit/twice").is(200, "").text;
    page.split_once(&format!(r#"name="from:{part}" value=""#)).unwrap().1[..64].to_owned()
}

fn save(chief: &Caller, part: &str, from: &str, text: &str) -> super::support::Heard {
    let fields = [(&*format!("text:{part}"), text), (&format!("from:{part}"), from)];
    chief.form("/desk/edit/twice", &fields)
}

#[test]
fn a_challenge_is_written_tried_and_published_without_a_shell() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let (ann, chief) = (server.add(&["Ann"]), server.add(&["Chief", "--organiser"]));
    let read = |name| fs::read_to_string(league.root.join("cases/twice").join(name)).unwrap();
    let post =
        "# Twice\r\n\r\nGive zzprose.\r\n\r\n```\r\n3 -> 6\r\n7 -> 14\r\n20 -> 40\r\n```\r\n";
    let mut fields =
        [("name", "twice"), ("cases", post), ("reference", "n=>n+n"), ("language", "js")];
    ann.form("/desk/new", &fields).is(403, "");
    chief.form("/desk/new", &fields).is(303, "");
    chief.form("/desk/new", &fields).is(400, "zzprose");
    fields[0].1 = "../languages/twice";
    chief.form("/desk/new", &fields).is(400, "");
    assert!(
        read("README.md").contains("zzprose") && read("challenge.toml").contains("draft = true")
    );

    let tried = chief.judge("twice/submit", &js("n=>2*n"));
    assert_has(&tried["reports"][0]["notes"].to_string().into(), "nothing is filed");
    assert_eq!(filed(&league, ""), []);
    for path in ["/", "/api/board", "/api/challenges", "/feed.xml"] {
        assert!(!ann.get(path).text.to_lowercase().contains("twice"), "{path}");
    }
    ann.post("twice/check", &js("n=>2*n")).is(404, "");

    let old = version(&chief, "README.md");
    league.write("cases/twice/README.md", "From the disk.");
    save(&chief, "README.md", &old, "From the desk.").is(400, "From the desk.");
    assert_eq!(read("README.md"), "From the disk.");
    save(&chief, "README.md", &version(&chief, "README.md"), "Both.").is(303, "");
    assert_eq!(read("README.md"), "Both.");

    let (blank, settings) = (version(&chief, "opens"), read("challenge.toml"));
    for part in [
        "../../judge.toml",
        "../double/a.cases",
        "challenge.toml",
        "rules.js",
        "check.py",
        "checker",
    ] {
        save(&chief, part, &blank, "exec = true").is(400, "cannot be");
    }
    let escape = "n = { from = 1, to = 9 }\n[checker]\ncommand = ['true']";
    save(&chief, "inputs", &version(&chief, "inputs"), escape).is(400, "");
    assert_eq!(read("challenge.toml"), settings);

    let more = [("new-name", "secret.cases"), ("new-text", "9 -> 19")];
    chief.form("/desk/edit/twice", &more).is(303, "");
    eventually("lint finds it", || chief.get("/desk/edit/twice").text.contains("expected 19"));
    save(&chief, "secret.cases", &version(&chief, "secret.cases"), "9 -> 18").is(303, "");
    chief.get("/desk/edit/twice").is(200, "9 -&gt; 18");
    chief.form("/desk/edit/twice", &more).is(400, "is there already");
    save(&chief, "secret.cases", &version(&chief, "secret.cases"), "").is(303, "");
    assert!(!league.root.join("cases/twice/secret.cases").exists());
    let last = [("text:closes", "2999-01-01"), ("from:closes", &blank), ("publish", "true")];
    chief.form("/desk/edit/twice", &last).is(303, "");
    assert_eq!(ann.judge("twice/submit", &js("n=>n*2"))["submission"]["rank"], 1);
}

#[test]
fn a_change_that_would_unseal_a_contest_waits_for_an_organiser() {
    let league = doubling();
    league.write("judge.toml", "closes = 2999-01-01");
    league.write("solutions/double/Bob.js", "n=>n*2//zzsource");
    let is_shown = |server: &Server| {
        eventually("Bob is ranked", || server.stranger().ranked() == json!(["Bob"]));
        server.stranger().get("/challenges/double.html").text.contains("zzsource")
    };
    let server = Server::start(&league, &[]);
    let token = league.json(&["account", "add", "Chief", "--organiser"])["token"].take();
    assert!(!is_shown(&server));
    league.write("judge.toml", "");
    eventually("it asks", || server.with_token(&token).get("/desk").text.contains("Unseal"));
    assert!(!is_shown(&server));
    league.run(&["board", "--html", "site"]).says(2, &["confirm the change at the desk"]);
    assert!(!league.root.join("site").exists());
    drop(server);
    let server = Server::start(&league, &[]);
    assert!(!is_shown(&server));
    server.add(&["Ann"]).form("/desk/unseal", &[("id", "double")]).is(403, "");
    server.with_token(&token).form("/desk/unseal", &[("id", "double")]).is(303, "");
    eventually("it is shown", || is_shown(&server));
}

#[test]
fn a_challenge_that_has_not_opened_stays_hidden_when_it_loses_a_time_or_is_closed() {
    for (times, is_held) in [
        ("", true),
        ("closes = 2999-01-01", true),
        ("closes = 2020-01-01", true),
        ("opens = 2020-01-01", false),
    ] {
        let league = doubling();
        league.write("judge.toml", "opens = 2998-01-01\ncloses = 2999-01-01");
        let server = Server::start(&league, &[]);
        let chief = server.add(&["Chief", "--organiser"]);
        league.write("judge.toml", format!("{times}\nserver.title = 'Changed'"));
        let is_shown = || server.stranger().get("/api/challenges/double").status == 200;
        eventually(times, || is_shown() || chief.get("/desk").text.contains("Unseal"));
        assert_eq!(is_shown(), !is_held, "{times}");
    }
}

#[test]
fn a_draft_that_was_served_may_run_its_course_without_the_server() {
    let league = doubling();
    league.write("cases/double/challenge.toml", "draft = true\nsignature = '(n: int) -> int'");
    drop(Server::start(&league, &[]));
    league.run(&["publish", "double", "--closes", "2020-01-01"]).says(0, &["at the desk"]);
    league.run(&["board"]).says(2, &["at the desk"]);
    let closes = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(1);
    league.run(&["publish", "double", "--closes", &closes.to_string()]).says(0, &[]);
    eventually("it closes", || {
        league.json(&["board"])["challenges"][0]["contest"]["state"] == "closed"
    });
}

#[test]
fn the_links_of_a_disabled_organiser_end() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let [chief, rogue] = ["Chief", "Rogue"].map(|name| server.add(&[name, "--organiser"]));
    server.add(&["Third", "--organiser"]);
    let links = [
        rogue.form("/desk/invitations", &[]),
        rogue.form("/desk/accounts", &[("name", "Mask"), ("organiser", "true")]),
        rogue.form("/desk/accounts/reset", &[("name", "Third")]),
        chief.form("/desk/invitations", &[]),
    ];
    chief.form("/desk/accounts/disable", &[("name", "Rogue")]).is(303, "");
    let fields = [("name", "Back"), ("password", PASSWORD)];
    assert_eq!(
        links.map(|it| server.stranger().form(&it.secret(), &fields).status),
        [404, 404, 404, 303]
    );
}

#[test]
fn a_broken_or_half_made_challenge_is_not_misreported() {
    let league = doubling();
    league.write("cases/later/challenge.toml", "signature = '(n: int) -> int'\nopens = 2998-01-01");
    league.write("cases/later/a.cases", "1 -> 1").write("cases/zzhalf/README.md", "Soon.");
    league.write("cases/double/a.cases", "1 -> zzwrong").write("solutions/double/Ann.js", "n=>n*2");
    let server = Server::start(&league, &[]);
    let stranger = server.stranger();
    assert!(!stranger.get("/").text.contains("zzhalf"));
    assert!(!stranger.get("/challenges/double.html").is(503, "broken").text.contains("2998"));
    stranger.get("/challenges/later.html").is(404, "countdown");
    assert_eq!(stranger.get("/api/board").json()["broken"], json!(["double"]));
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn secret_cases_count_from_the_close_or_else_at_once_and_are_never_spelled_out() {
    let league = doubling();
    league.write(
        "cases/double/b.cases",
        String::from_iter((100..140).map(|n| format!("{n} -> {}\n", n * 2))),
    );
    let server = Server::start(&league, &[]);
    let eve = server.add(&["Eve"]);
    // It keeps the secret input, and fails so many calls later.
    let speller = js("k=0;n=>n>999?(k=n%1000,n%2?0:n*2):k&&!--k?0:n*2");
    let told = |secret: u32| {
        let cases = format!("{secret} -> {}\n2001 -> 4002", secret * 2);
        league.write("cases/double/secret.cases", cases);
        let mut report = Value::Null;
        eventually("it is read", || {
            report = eve.judge("double/check", &speller)["reports"][0].take();
            report["failure"]["secret"] == true
        });
        assert!(!report.to_string().contains("2001"), "{report}");
        json!([report["verdict"], report["passed"], report["failure"]])
    };
    assert_eq!(told(1002), told(1019));
    let closes = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(8);
    league.write("judge.toml", format!("closes = {closes}"));
    league.write("solutions/double/Ann.js", "n=>n%999*2");
    eventually("the secret cases play no part", || eve.ranked() == json!(["Ann"]));
    eventually("they count", || eve.ranked() == json!([]));
    eve.get("/api/board").is(200, "1019");
}
