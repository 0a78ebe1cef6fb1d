//! The challenges and entries that come with the judge.

use std::collections::BTreeSet;

use crate::support::League;

#[test]
fn every_entry_is_accepted_warm_and_cold_alike() {
    let league = League::bundled(&["cases", "solutions"]);
    let board = league.json(&["board"]);
    assert_eq!(league.json(&["board", "--cold"]), board);
    assert_eq!(board["challenges"].as_array().unwrap().len(), 5);
    for challenge in board["challenges"].as_array().unwrap() {
        assert_eq!(challenge["rejected"], serde_json::json!([]));
        let rows = challenge["ranking"].as_array().unwrap();
        let languages: BTreeSet<_> = rows.iter().map(|row| row["language"].as_str()).collect();
        assert_eq!((languages.len(), rows.len()), (4, 8), "{}", challenge["id"]);
    }
}

#[test]
fn every_rule_stops_a_wrong_entry() {
    let league = League::bundled(&["cases"]);
    for challenge in league.json(&["show"])["challenges"].as_array().unwrap() {
        let wrong = format!("cases/{}/wrong", challenge["id"].as_str().unwrap());
        let reports = league.json(&["check", &wrong])["reports"].take();
        assert_eq!(league.json(&["check", &wrong, "--cold"])["reports"], reports);
        let reports = reports.as_array().unwrap();
        assert!(reports.iter().all(|report| report["verdict"] == "wrong-answer"), "{reports:?}");
        let broken: BTreeSet<_> =
            reports.iter().map(|report| report["failure"]["rule"].as_str()).collect();
        assert_eq!(
            broken,
            challenge["rules"].as_array().unwrap().iter().map(|rule| rule.as_str()).collect()
        );
    }
}

#[test]
fn verify_stays_exact_on_inputs_beyond_the_cases() {
    let league = League::bundled(&["cases"]);
    let field = |answer| {
        league.run(&["verify", "minefield", "-i", "40", "-i", "40", "-i", "[]", "--answer", answer])
    };
    field("27217014869199032015600").says(0, &[]);
    field("27217014869199032015601").says(1, &[]);
    field("2.7217014869199033e+22").says(1, &["rounded"]);

    let line: String = (0..20_000).map(|x| format!("{x} 0\n")).collect();
    league.write("line", &line).write("spur", line + "77 1");
    let slime = |answer| {
        league.run(&[
            "verify",
            "slime-mold",
            "-i",
            "[(0,0),(19999,0)]",
            "-i",
            "2",
            "--answer",
            answer,
        ])
    };
    slime("@line").says(0, &[]);
    slime("@spur").says(1, &["every cell is needed", "[77, 0]"]);

    let masses = format!("{:?}", [199; 101]);
    let teams = |left: usize| format!("({:?}, {:?})", vec![199; left], vec![199; 101 - left]);
    league.run(&["verify", "tug-of-war", "-i", &masses, "--answer", &teams(50)]).says(0, &[]);
    league
        .run(&["verify", "tug-of-war", "-i", &masses, "--answer", &teams(49)])
        .says(1, &["a gap of 199"]);
}
