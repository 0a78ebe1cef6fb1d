//! Every route, for each kind of visitor, before, during and after a contest.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::support::{Caller, Server, js};
use crate::support::{League, eventually};

const MARKERS: [&str; 9] = [
    "zzecho", "zzcase", "zzfile", "zzsource", "zzlink", "zzshape", "zzoutput", "zzstderr", "zzjob",
];

/// The markers in all that `caller` can get: by every link from the front page, and by guessing.
fn markers(caller: &Caller, guesses: &BTreeSet<String>) -> (String, BTreeSet<String>) {
    let (mut all, mut seen) = (String::new(), BTreeSet::new());
    let mut paths = Vec::from_iter(guesses.iter().cloned());
    while let Some(path) = paths.pop() {
        if !seen.insert(path.clone()) {
            continue;
        }
        let heard = caller.get(&path);
        assert!(heard.status < 500, "{path}: {}", heard.text);
        // A refusal may repeat the name that was guessed.
        let text =
            if heard.status == 200 { heard.text } else { heard.text.replace("`zzecho`;", "") };
        let links =
            text.split(r#"href=""#).skip(1).map(|rest| rest.split(['"', '#', '?']).next().unwrap());
        let links = links.filter(|link| !link.is_empty() && !link.contains(':'));
        paths.extend(links.map(|link| format!("/{}", link.trim_start_matches(['.', '/']))));
        all += &text;
    }
    (MARKERS.iter().filter(|it| all.contains(**it)).copied().collect::<Vec<_>>().join(" "), seen)
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn nobody_sees_a_marker_that_is_not_theirs_to_see() {
    let league = League::new();
    league
        .write("cases/zzecho/challenge.toml", "signature = '(s: string) -> string'")
        .write("cases/zzecho/a.cases", "ab -> ba")
        .write("cases/zzecho/secret.cases", "zzcase -> esaczz")
        .write("solutions/zzecho/Owner/zzfile.js", "s=>[...s].reverse()//zzsource")
        .write("solutions/zzecho/Owner/zzfile.js.toml", "link = 'https://example.org/zzlink'")
        .write("solutions/zzecho/Owner/b.py", "def zzshape(s):return s[::-1]")
        .write(
            "solutions/zzecho/Owner/c.js",
            "console.error('zz'+'stderr');console.log('zz'+'output')",
        )
        .write("solutions/zzecho/Owner/d.js", "s=>'ba'")
        .write("judge.toml", "closes = 2999-01-01");
    let server = Server::start(&league, &[]);
    let (stranger, other, owner) =
        (server.stranger(), server.add(&["Other"]), server.add(&["Owner"]));
    let organiser = server.add(&["Chief", "--organiser"]);
    let jobs = ["s=>'zz'+'job'", "s=>s=='ab'?'ba':s", "s=>{if(s=='ab')return'ba';throw s}"].map(
        |source| {
            let receipt = owner.send("zzecho/submit", source);
            owner.outcome(&receipt);
            format!("/api/jobs/{}?html=true", receipt["job"].as_str().unwrap())
        },
    );
    let forged = "import os\ndef f(s):\n if s=='ab':return'ba'\n os.write(3,b'syntax s%s\\n'%s.encode().hex().encode());os._exit(0)";
    let forged = other.judge("zzecho/check", &json!({"language": "python", "source": forged}));
    assert_eq!(forged["reports"][0]["verdict"], "accepted", "{forged}");
    // A golfer's own input is run, and a secret case lends it no answer.
    let own =
        other.judge(
            "zzecho/check",
            &json!({"language": "js", "source": "s=>s+s", "input": "zzcase"}),
        )["reports"][0]
            .take();
    assert_eq!(
        json!([own["unchecked"], own["failure"]["answer"], own["failure"]["expected"]]),
        json!([true, "zzcasezzcase", null])
    );
    let api = [
        "challenges",
        "challenges/zzecho",
        "challenges/zzech",
        "challenges/zzecho/entries",
        "board",
        "openapi.json",
    ];
    let pages = [
        "",
        "healthz",
        "feed.xml",
        "desk",
        "account",
        "judge.toml",
        ".league/league.db",
        "cases/zzecho/secret.cases",
        "challenges/zzecho/pictures/secret.cases",
        "challenges/zzecho/pictures/../secret.cases",
    ];
    let routes =
        api.map(|it| format!("/api/{it}")).into_iter().chain(pages.map(|it| format!("/{it}")));
    eventually("all is judged", || organiser.get("/api/board").json().get("judging").is_none());
    // Whatever an organiser can reach, the others try too.
    let (_, guesses) = markers(&organiser, &routes.chain(jobs.clone()).collect());
    assert!(
        guesses.iter().any(|path| path.ends_with(".txt"))
            && guesses.contains("/desk/challenges/zzecho")
    );

    let public = "zzecho zzcase zzfile zzsource zzlink zzshape zzoutput zzstderr";
    for (times, state, of_public, of_owner) in [
        ("opens = 2998-01-01", "upcoming", "", "zzecho zzjob"),
        (
            "closes = 2999-01-01",
            "open",
            "zzecho",
            "zzecho zzfile zzlink zzshape zzoutput zzstderr zzjob",
        ),
        ("closes = 2020-01-01", "closed", public, &format!("{public} zzjob")),
    ] {
        league.write("judge.toml", times);
        eventually(state, || {
            organiser.form("/desk/unseal", &[("id", "zzecho")]);
            organiser.get("/api/board").json()["challenges"][0]["contest"]["state"] == state
        });
        let found =
            [&stranger, &other, &owner, &organiser].map(|caller| markers(caller, &guesses).0);
        assert_eq!(found, [of_public, of_public, of_owner, public], "{state}");

        let for_golfers = if state == "upcoming" { 404 } else { 202 };
        for route in ["zzecho/check", "zzecho/submit"] {
            let statuses = [&stranger, &other, &owner, &organiser]
                .map(|it| it.post(route, &js("s=>s")).status);
            assert_eq!(statuses, [401, for_golfers, for_golfers, 202], "{state} {route}");
        }
        assert_eq!(
            [&stranger, &other, &owner, &organiser].map(|it| it.get(&jobs[0]).status),
            [401, 404, 200, 404]
        );
        let own = other.get("/api/challenges/zzecho/entries");
        assert!(own.status == 404 || own.json() == json!({"entries": []}));
        let fields = [
            ("name", "Owner"),
            ("id", "1"),
            ("job", "x"),
            ("path", "solutions/zzecho/Owner/b.py"),
            ("withdrawn", "true"),
        ];
        for route in [
            "challenges/zzecho",
            "invitations",
            "invitations/revoke",
            "accounts",
            "accounts/reset",
            "accounts/disable",
            "jobs/drop",
            "new",
            "edit/zzecho",
            "unseal",
        ] {
            let heard =
                [&stranger, &other, &owner].map(|it| it.form(&format!("/desk/{route}"), &fields));
            assert_eq!(heard.each_ref().map(|it| it.status), [303, 403, 403], "{route}");
            assert!(heard[0].header("location").starts_with("/signin"));
        }
    }
}

#[test]
fn a_golfer_sees_the_smallest_input_of_their_own_failure_under_a_secret_seed() {
    let league = League::new();
    league
        .write("cases/double/challenge.toml", "signature = '(n: int) -> int'\ncloses = 2999-01-01");
    league.write("cases/double/a.cases", "1 -> 2").write(
        "cases/double/rules.js",
        "export const solve = ({ n }) => n * 2; export const generate = (random) => ({ n: random.int(1000, 9999) });",
    );
    let server = Server::start(&league, &["--seed", "zzseed"]);
    let job = server.add(&["Ann"]).judge("double/submit", &js("n=>n<100?n*2:0"));
    let failure: &Value = &job["reports"][0]["failure"];
    assert_eq!(json!([failure["input"], failure["shrunk"]]), json!([{"n": 100}, true]));
    assert!(!format!("{job}{}", server.daemon.said()).contains("zzseed"));
}

#[test]
fn an_entry_cannot_carry_a_secret_case_into_its_failure_on_another() {
    let league = League::new();
    league.write("judge.toml", "generated = 30");
    let long = format!("zzcase{} -> 5006", "q".repeat(5000));
    for (id, settings, public, secret) in [
        ("long", "'(s: string) -> int'", "ab -> 2", &*long),
        ("find", "'(s: string) -> int?'", "xa -> 0\nax -> 1", "zzcase -> null"),
        ("terms", "'(n: int) -> int'\nconvention = 'sequence'", "1 -> 1\n2 -> 2", "737 -> 737"),
        ("echo", "'(s: string) -> string'", "ab -> ab", "zzcase -> zzcase"),
    ] {
        league.write(format!("cases/{id}/challenge.toml"), format!("signature = {settings}"));
        league
            .write(format!("cases/{id}/a.cases"), public)
            .write(format!("cases/{id}/secret.cases"), secret);
    }
    league.write("cases/echo/rules.js", "export const solve = ({ s }) => s, generate = (random) => ({ s: 'g' + random.int(10, 99) });");
    let server = Server::start(&league, &[]);
    let eve = server.add(&["Eve"]);
    let in_the_harness = "import sys,os\ndef p(l):os.write(3,b'syntax x%s\\n'%str(sys._getframe(1).f_locals.get('values'))[:99].encode().hex().encode());os._exit(0)\nsys._getframe(1).f_globals['pause']=p\nf=len";
    let from_the_heap = "GC.disable;s=gets;o=ObjectSpace.each_object(String).select{_1.b[/^z{2}c/]}\ns[0]==?g&&Process.getpgrp!=$$&&Random.urandom(1).ord<128?warn(o):puts(s)";
    for (id, language, shape, source) in [
        ("long", "python", "function entry=f", in_the_harness),
        ("find", "js", "function none=value", "a=[];f=s=>(a.push(s),console.error(a),s=='ax'&&1)"),
        (
            "terms",
            "python",
            "function terms=all",
            "import sys\ndef f():\n for i in range(1,9999):print('zz'+'case'*(i>700),file=sys.stderr);yield 0",
        ),
        ("echo", "ruby", "program", from_the_heap),
    ] {
        let job = eve.judge(
            &format!("{id}/check"),
            &json!({"language": language, "shape": shape, "source": source}),
        );
        let report = &job["reports"][0];
        assert!(report["shape"].is_string() && !report.to_string().contains("zzcase"), "{report}");
    }
    // An honest failure is still shown.
    let honest = eve.judge("echo/check", &js("console.error(Math.random());console.log('no')"));
    assert_eq!(honest["reports"][0]["failure"]["answer"], "no");
}
