//! Who gets in, and how.

use std::fs;

use serde_json::json;

use super::support::{PASSWORD, Server, doubling, filed};
use crate::support::{League, eventually};

#[test]
fn the_first_link_makes_one_organiser_who_invites_the_others() {
    let league = doubling();
    league.write("solutions/double/Old Hand.js", "n=>n*2");
    let server = Server::start(&league, &[]);
    let (stranger, setup) = (server.stranger(), server.setup_link());
    let join = |link: &str, name| stranger.form(link, &[("name", name), ("password", PASSWORD)]);
    stranger.form(&setup, &[("name", "Chief"), ("password", "short")]).is(400, "at least 8");
    let made = join(&setup, "Chief").is(303, "");
    for flag in ["HttpOnly", "SameSite=Lax"] {
        assert!(made.header("set-cookie").contains(flag));
    }
    let chief = stranger.signed_in(&made);
    join(&setup, "Second").is(404, "has been used");
    join("/join", "Ann").is(403, "need a link");

    let invite = |uses| chief.form("/desk/invitations", &[("uses", uses), ("days", "1")]).secret();
    let (many, once) = (invite(""), invite("1"));
    for name in
        ["old hand", "OldHand", " Old\u{a0} Hand ", "Оld Hand", "CHIEF", "CHlEF", "Chi\u{200b}ef"]
    {
        join(&once, name).is(409, "is taken");
    }
    join(&once, "\u{200b}").is(400, "empty");
    let ann = stranger.signed_in(&join(&once, "<b>Ann</b>").is(303, ""));
    ann.get("/desk").is(403, "Only an organiser");
    chief.get("/desk").is(200, "&lt;b&gt;Ann");
    chief.form("/desk/accounts/reset", &[("name", "chief")]).is(400, "your own account");
    join(&once, "Bob").is(404, "has been used");
    ["Bob", "Cy"].into_iter().for_each(|name| _ = join(&many, name).is(303, ""));
    chief.form("/desk/invitations/revoke", &[("id", "2")]).is(303, "");
    join(&many, "Di").is(404, "revoked");

    let last = invite("");
    league.write("judge.toml", "[server]\nsignup = 'Closed'\ntitle = 'Lunch golf'");
    eventually("the title changes", || stranger.get("/").text.contains("Lunch golf"));
    join(&last, "Di").is(403, "Nobody can sign up");
    league.write("judge.toml", "[server]\nsignup = 'open'");
    eventually("anybody may sign up", || join("/join", "Di").status == 303);

    let token = ann.form("/account/token", &[]).secret();
    let cookie = made.header("set-cookie").split([';', '=']).nth(1).unwrap().to_owned();
    let files = fs::read_dir(league.root.join(".league"))
        .unwrap()
        .map(|it| fs::read(it.unwrap().path()).unwrap());
    let stored = String::from_utf8_lossy(&files.collect::<Vec<_>>().concat()).into_owned();
    assert!(stored.contains("$argon2id$"));
    for secret in [PASSWORD, &token, &cookie, &setup, &last] {
        assert!(!stored.contains(secret.rsplit('/').next().unwrap()), "{secret}");
    }
    league.command_of("git", &["init", "-q"]).status().unwrap();
    let listed =
        league.command_of("git", &["status", "--porcelain", "-uall"]).output().unwrap().stdout;
    assert!(!String::from_utf8(listed).unwrap().contains(".league"));
    drop(server);
    assert!(!Server::start(&league, &[]).daemon.said().contains("/join/"));
}

#[test]
fn a_reset_or_a_disabled_account_loses_every_way_in() {
    let league = doubling();
    let first = league.json(&["account", "add", "Ann"]);
    league.run(&["account", "add", "a n n"]).says(2, &["is taken"]);
    league.run(&["account", "reset", "Anne"]).says(2, &["no account `Anne`", "Ann"]);
    let server = Server::start(&league, &[]);
    let stranger = server.stranger();
    let set =
        |link: &serde_json::Value| stranger.form(link.as_str().unwrap(), &[("password", PASSWORD)]);
    let sign_in = |password| stranger.form("/signin", &[("name", " aNN "), ("password", password)]);
    let ways_in = |callers: &[super::support::Caller]| {
        Vec::from_iter(callers.iter().map(|it| it.get("/api/jobs/x").status != 401))
    };

    sign_in("").is(403, "is wrong");
    let callers = [
        stranger.signed_in(&set(&first["link"])),
        stranger.signed_in(&sign_in(PASSWORD)),
        server.with_token(&first["token"]),
    ];
    set(&first["link"]).is(404, "has been used");
    assert_eq!(ways_in(&callers), [true; 3]);
    callers[0].form("/signout", &[]);
    assert_eq!(ways_in(&callers), [false, true, true]);
    callers[1]
        .form("/account", &[("current", "wrong"), ("password", "another one")])
        .is(403, "is wrong");
    let changed = stranger.signed_in(
        &callers[1].form("/account", &[("current", PASSWORD), ("password", "another one")]),
    );
    assert_eq!(
        ways_in(&[callers[1].clone(), callers[2].clone(), changed.clone()]),
        [false, false, true]
    );
    let token = server.with_token(&changed.form("/account/token", &[]).secret().into());

    let second = league.json(&["account", "reset", "ann"]);
    assert!(second["link"].as_str().unwrap().starts_with(&server.url));
    assert_eq!(ways_in(&[changed, token]), [false; 2]);
    sign_in("another one").is(403, "is wrong");
    let callers = [stranger.signed_in(&set(&second["link"])), server.with_token(&second["token"])];
    assert_eq!(ways_in(&callers), [true; 2]);
    league.run(&["account", "disable", "Ann"]).says(0, &["Ann (disabled)"]);
    assert_eq!(ways_in(&callers), [false; 2]);
    sign_in(PASSWORD).is(403, "disabled");
    assert_eq!(
        league.json(&["account", "list"]),
        json!({"accounts": [{"name": "Ann", "organiser": false, "disabled": true}]})
    );
    assert!((0..20).any(|_| sign_in("guess").status == 429));
    sign_in(PASSWORD).is(429, "try again in");
}

#[test]
fn forms_refuse_other_sites_and_pages_have_a_strict_policy() {
    let league = doubling();
    let server = Server::start(&league, &["--public-url", "https://Golf.example.org/"]);
    let (stranger, fields) = (server.stranger(), [("name", "Chief"), ("password", PASSWORD)]);
    assert!(server.setup_link().starts_with("https://golf.example.org/join/"));
    let made = stranger
        .with("Origin", "https://golf.example.org")
        .form(&server.setup_link(), &fields)
        .is(303, "");
    assert!(
        made.header("set-cookie").starts_with("__Host-")
            && made.header("set-cookie").contains("Secure")
    );
    for (name, value) in [
        ("Origin", "https://other.example.org"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "same-site"),
    ] {
        for route in ["/desk/accounts", "/signin", "/signout", "/api/challenges/double/submit"] {
            stranger
                .signed_in(&made)
                .with(name, value)
                .form(route, &fields)
                .is(403, "another site");
        }
    }
    for (next, target) in [
        ("/desk", "/desk"),
        ("//other.example.org", "/"),
        ("/%5Cother.example.org", "/"),
        ("https:x", "/"),
    ] {
        assert_eq!(
            stranger.form(&format!("/signin?next={next}"), &fields).header("location"),
            target
        );
    }
    for path in ["/", "/challenges/double", "/signin", "/nothing", "/api/board"] {
        let heard = stranger.get(path);
        let policy = heard.header("content-security-policy");
        assert!(
            policy.starts_with("default-src 'none'")
                && policy.contains("frame-ancestors 'none'")
                && !policy.contains("unsafe")
        );
        assert_eq!(
            [heard.header("x-content-type-options"), heard.header("cache-control")],
            ["nosniff", "no-store"]
        );
    }
    stranger.form("/signin", &[("name", &"x".repeat(20_000))]).is(413, "");
}

/// The fixture was written by the release that brought in the server. It has an organiser with a
/// password, and a golfer with a token, an entry and an unfinished job.
#[test]
fn the_data_of_the_first_server_opens_whole() {
    let league = League::copy_of("tests/leagues/server-1");
    let given: serde_json::Value =
        serde_json::from_slice(&fs::read(league.root.join("given.json")).unwrap()).unwrap();
    let server = Server::start(&league, &["--data", "data"]);
    let ann = server.with_token(&given["token"]);
    assert_eq!(ann.outcome(&given["unfinished"])["submission"]["saved"], 2);
    assert_eq!(filed(&league, "").len(), 2);
    server.stranger().form("/signin", &[("name", "Chief"), ("password", PASSWORD)]).is(303, "");
}
