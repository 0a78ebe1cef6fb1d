//! The server keeps up with the files.

use std::fs;

use serde_json::json;

use super::support::{Server, doubling, js};
use crate::support::eventually;

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn changes_to_the_files_are_noticed_and_judged_again() {
    let league = doubling();
    let server = Server::start(&league, &[]);
    let (stranger, ann, chief) =
        (server.stranger(), server.add(&["Ann"]), server.add(&["Chief", "--organiser"]));
    let ranks = |what, names: &[&str]| eventually(what, || stranger.ranked() == json!(names));
    ann.judge("double/submit", &js("n=>n%99*2"));
    league
        .write("b.js", "n=>n*2+0+0")
        .run(&["submit", "b.js", "-c", "double", "--author", "Bob"])
        .says(0, &["2 overall"]);
    ranks("a submit beside the server", &["Ann", "Bob"]);
    league.write("cases/double/b.cases", "100 -> 200");
    ranks("a new case", &["Bob"]);
    assert_eq!(stranger.get("/api/board").json(), league.json(&["board"]));
    // An entry that no longer passes is no best to beat.
    let mended = ann.judge(
        "double/submit",
        &json!({"language": "js", "source": "n=>n*2+0+0+0", "if_better": true}),
    );
    assert_eq!(mended["submission"]["rank"], 2);
    league.run(&["withdraw", mended["submission"]["path"].as_str().unwrap()]).says(0, &[]);
    ranks("a withdrawal", &["Bob"]);

    league.write("cases/double/b.cases", "100 -> zzwrong");
    eventually("the mistake is shown", || chief.get("/desk").text.contains("b.cases:1"));
    chief.get("/").is(200, "1 to mend");
    assert!(!stranger.get("/").is(200, "Left out as broken").text.contains("zzwrong"));
    league
        .write("cases/double/b.cases", "100 -> 200")
        .write("cases/double/rules.js", "export const solve = () => 7;");
    eventually("the audit is shown", || chief.get("/desk").text.contains("solve"));
    fs::remove_file(league.root.join("cases/double/rules.js")).unwrap();
    ranks("the challenge is mended", &["Bob"]);

    league.write("judge.toml", "seed = ");
    eventually("broken settings are shown", || chief.get("/desk").text.contains("judge.toml:1"));
    assert_eq!(ann.judge("double/submit", &js("n=>n+n"))["submission"]["rank"], 1);
    league.write("judge.toml", "");
    fs::remove_dir_all(league.root.join("cases/double")).unwrap();
    eventually("the challenge is gone", || stranger.get("/challenges/double").status == 404);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_time_out_is_not_taken_on_trust() {
    let league = doubling();
    let until = jiff::Timestamp::now().as_millisecond() + 8000;
    league.write("judge.toml", "[limits]\ntime = '300ms'");
    league.write("solutions/double/Ann.js", format!("n=>{{while(Date.now()<{until});return n*2}}"));
    let server = Server::start(&league, &[]);
    eventually("it is judged again", || server.stranger().ranked() == json!(["Ann"]));
}

#[test]
fn the_desk_shows_a_case_that_a_challenge_lacks() {
    let league = doubling();
    league.write("cases/half/challenge.toml", "signature = '(n: int) -> int'");
    league.write("cases/half/examples.cases", "2 -> 1\n8 -> 4\n9 -> 4\n1 -> 0");
    league.write("solutions/half/ann.js", "n=>n>>1").write("solutions/half/bo.js", "n=>n>7?4:n-1");
    let server = Server::start(&league, &[]);
    let chief = server.add(&["Chief", "--organiser"]);
    eventually("the finding is shown", || chief.get("/desk").text.contains("n = 3"));
}
