//! The challenges and entries that come with the judge.

use std::collections::BTreeSet;

use walkdir::WalkDir;

use crate::support::League;

/// Judges the entries that are, or are not, for node, Python or Ruby. Gives their languages.
fn accepted_warm_and_cold(is_sifted: bool, count: usize) -> BTreeSet<String> {
    let league = League::bundled(&["cases", "solutions"]);
    for file in WalkDir::new(league.root.join("solutions")).min_depth(2) {
        let path = file.unwrap().into_path();
        let extension = path.extension().unwrap().to_str().unwrap();
        if ["js", "py", "rb"].contains(&extension) != is_sifted {
            std::fs::remove_file(path).unwrap();
        }
    }
    league.run(&["check", "solutions"]).says(0, &[&format!("{count} of {count}")]);
    // A board starts a process for each call, so it gets only the fixed cases here.
    let board = league.write("judge.toml", "generated = 0").json(&["board"]);
    assert_eq!(board["challenges"].as_array().unwrap().len(), 9);
    let mut all = BTreeSet::new();
    for challenge in board["challenges"].as_array().unwrap() {
        assert_eq!(challenge["rejected"], serde_json::json!([]));
        let rows = challenge["ranking"].as_array().unwrap();
        let languages: BTreeSet<_> = rows.iter().map(|row| row["language"].to_string()).collect();
        assert!(languages.len() >= if is_sifted { 3 } else { 1 }, "{}", challenge["id"]);
        all.extend(languages);
    }
    all
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn every_entry_for_node_python_or_ruby_is_accepted_warm_and_cold_alike() {
    assert_eq!(accepted_warm_and_cold(true, 42).len(), 3);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_other_entries_are_accepted_warm_and_cold_alike() {
    assert_eq!(accepted_warm_and_cold(false, 25).len(), 12);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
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
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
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

/// A requirement that forbids an extreme is broken only if the generator reaches that extreme.
#[test]
fn generators_reach_the_extremes_of_their_statements() {
    for (id, parameters, extremes) in [
        (
            "haystack",
            "grid",
            &[
                "grid.length == 12 && grid[0].length == 12",
                "grid.length == 1 && grid[0].length == 12",
                "grid.length == 12 && grid[0].length == 1",
                "/^#{9,}N#*$|^#*N#{9,}$/.test(grid.join(''))",
            ][..],
        ),
        (
            "minefield",
            "n, m, mines",
            &[
                "n == 25 && m == 25",
                "n == 1 && m > 12",
                "m == 1 && n > 12",
                "n * m > 99 && !mines.length",
                "mines.length > 40",
            ],
        ),
        (
            "slime-mold",
            "food, n",
            &[
                "n == 18",
                "n == 0 && food.length > 5",
                "food.flat().includes(-20)",
                "food.flat().includes(20)",
            ],
        ),
        (
            "tug-of-war",
            "masses",
            &[
                "masses.length == 1",
                "masses.length == 16",
                "masses.includes(200)",
                "masses.includes(1)",
            ],
        ),
    ] {
        let league = League::new();
        let folder = crate::support::repository().join("cases").join(id);
        let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
        league.write(format!("cases/{id}/challenge.toml"), read("challenge.toml"));
        for extreme in extremes {
            let rules = format!(
                "{}\nrequires['is extreme'] = ({{ {parameters} }}) => !({extreme});",
                read("rules.js")
            );
            let ran = league.write(format!("cases/{id}/rules.js"), rules).run(&["board"]);
            assert!(ran.stderr.contains("is extreme"), "{id}: {extreme}");
        }
    }
}
