//! What is kept between runs: the cache, and the shards of a board.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

use itertools::Itertools;

use crate::fixtures::small_league;
use crate::league::dated_league;
use crate::support::{League, Ran};

/// A league whose one language tells its version from a file, and notes each run.
fn logged() -> (League, impl Fn(&League, &[&str]) -> String) {
    let league = League::new();
    let (tool, log) = (league.outside("tool"), league.outside("log"));
    let script = format!(
        "#!/bin/sh\n[ $1 = --version ] && exec cat {}.version\nhead -c2 $1 | tail -c1 >>{log:?}\nexec sh $1",
        tool.display()
    );
    league.write("../tool", script).write("../tool.version", "1");
    fs::set_permissions(&tool, fs::Permissions::from_mode(0o755)).unwrap();
    league.write(
        "judge.toml",
        format!("[languages.sh]\nextensions = ['sh']\nrun = [{tool:?}, '{{source}}']\n"),
    );
    league
        .text("ok", "[limits]\ntime = '100ms'", "", "ok")
        .write("solutions/ok/a.sh", "#a\necho ok")
        .write("solutions/ok/b.sh", "#b\necho no");
    let ran = move |league: &League, more: &[&str]| {
        fs::write(&log, "").unwrap();
        league.run(&[&["board", "--no-sandbox", "-j", "1"], more].concat()).says(0, &[]);
        fs::read_to_string(&log).unwrap().chars().dedup().collect()
    };
    (league, ran)
}

#[test]
fn only_what_changed_runs_again() {
    let (league, ran) = logged();
    assert_eq!(ran(&league, &["--no-cache"]), "ab");
    assert!(!league.root.join(".judge").exists());
    assert_eq!(
        [ran(&league, &[]), ran(&league, &[]), ran(&league, &["--no-cache"])],
        ["ab", "", "ab"]
    );

    // The same size and the same time, but another content.
    let entry = league.root.join("solutions/ok/b.sh");
    let time = entry.metadata().unwrap().modified().unwrap();
    league.write(&entry, "#b\necho ok").write("solutions/ok/a.sh", "#a\necho ok");
    fs::File::open(&entry).unwrap().set_modified(time).unwrap();
    assert_eq!(ran(&league, &[]), "b");

    let settings =
        fs::read_to_string(league.root.join("judge.toml")).unwrap() + "[limits]\noutput = '1KiB'";
    for (file, content) in [
        ("cases/ok/1.out", "ok\n"),
        ("cases/ok/README.md", "x"),
        ("../tool.version", "2"),
        ("judge.toml", &settings),
    ] {
        assert_eq!(ran(league.write(file, content), &[]), "ab", "{file}");
    }
    assert_eq!([ran(&league, &["--seed", "2"]), ran(&league, &["--cold"])], ["ab", "ab"]);
    league.write("solutions/ok/c.sh", "#c\nsleep 5");
    assert_eq!([ran(&league, &[]), ran(&league, &[])], ["c", "c"]);
}

#[test]
fn a_damaged_or_foreign_cache_is_only_a_miss() {
    let (league, ran) = logged();
    let files = || {
        fs::read_dir(league.root.join(".judge/cache"))
            .unwrap()
            .map(|file| file.unwrap().path())
            .collect::<Vec<_>>()
    };
    assert_eq!(ran(&league, &[]), "ab");
    let forged = |bytes: Vec<u8>| bstr::ByteSlice::replace(&bytes[..], "wrong-answer", "accepted");
    type Damage = fn(Vec<u8>) -> Vec<u8>;
    let damages: [(Damage, &str); 3] =
        [(forged, "b"), (|bytes| bytes[..9].to_vec(), "ab"), (|_| Vec::new(), "ab")];
    for (damage, again) in damages {
        files().iter().for_each(|file| fs::write(file, damage(fs::read(file).unwrap())).unwrap());
        assert_eq!(ran(&league, &[]), again);
    }
    // Each file gets another's content, whole and sound.
    let contents: Vec<_> = files().iter().map(|file| fs::read(file).unwrap()).collect();
    files()
        .iter()
        .zip(contents.iter().cycle().skip(1))
        .for_each(|(file, content)| fs::write(file, content).unwrap());
    assert_eq!(ran(&league, &[]), "ab");

    let key = league.outside("state/golf-judge/cache-key");
    assert_eq!(key.metadata().unwrap().mode() & 0o077, 0);
    fs::remove_file(key).unwrap();
    assert_eq!(ran(&league, &[]), "ab");
    fs::remove_dir_all(league.root.join(".judge")).unwrap();
    std::os::unix::fs::symlink(league.outside("tmp"), league.root.join(".judge")).unwrap();
    assert_eq!(
        (ran(&league, &[]), fs::read_dir(league.outside("tmp")).unwrap().count()),
        ("ab".to_owned(), 0)
    );
}

#[test]
fn a_compiled_binary_outlasts_a_new_case() {
    let league = small_league();
    let stamped = "[languages.stamp]\nextensions = ['st']\ncompile = ['sh', '-c', 'date +\"echo %N\" >{binary}', '{source}']\nrun = ['sh', '{binary}']";
    league.write("judge.toml", stamped);
    let stamp = |more: &[&str]| league.check("echo", "a.st", "x", more)["failure"]["answer"].take();
    let first = stamp(&[]);
    league.write("cases/echo/1.in", "changed");
    assert!(first.is_string() && stamp(&[]) == first && stamp(&["--no-cache"]) != first);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn shards_merge_into_the_very_board_of_one_run() {
    let league = dated_league();
    league
        .write("solutions/odd/EARLY/wrong.js", "n=>1")
        .write("solutions/minus/Late.py", "lambda a,b:a/b");
    let shard = |name: &str, share: &str, more: &[&str]| {
        league.write(
            name,
            &league
                .run(&[&["board", "--shard", share, "--format", "json"], more].concat())
                .says(0, &[])
                .stdout,
        );
    };
    ["1", "2", "3"].iter().for_each(|name| shard(name, &format!("{name}/3"), &[]));
    for format in ["json", "table", "csv"] {
        let merged =
            league.run(&["board", "--format", format, "--html", "merged", "--from", "3", "1", "2"]);
        assert_eq!(
            merged.says(0, &[]).stdout,
            league.run(&["board", "--format", format, "--html", "whole"]).stdout
        );
    }
    let page = |site: &str| fs::read(league.root.join(site).join("challenges/odd.html")).unwrap();
    assert_eq!(page("merged"), page("whole"));

    league.run(&["board", "--seed", "2", "--from", "1", "2", "3"]).says(2, &["another seed"]);
    shard("ruby", "1/1", &["--seed", "2", "--lang", "ruby"]);
    league.run(&["board", "--seed", "2", "--from", "ruby"]).says(0, &["made with --lang ruby"]);

    shard("half", "1/2", &[]);
    shard("seeded", "3/3", &["--seed", "2"]);
    league
        .write("solutions/odd/late.js", "n=>1&n")
        .write("all", league.run(&["board", "--format", "json"]).stdout)
        .write("cut", "{");
    shard("later", "3/3", &[]);
    for (last, problem) in [
        ("1", "both shard 1/3"),
        ("half", "one of 2"),
        ("seeded", "different"),
        ("later", "different"),
        ("all", "not the result of"),
        ("cut", "not the whole JSON"),
    ] {
        league.run(&["board", "--from", "1", "2", last]).says(2, &[problem]);
    }
    league
        .run(&["board", "--html", "stale", "--from", "1", "2", "3"])
        .says(2, &["entries have changed"]);
    league.run(&["board", "--from", "1", "3"]).says(2, &["missing: shard 2/3"]);
    league.run(&["board", "--shard", "0/3"]).says(2, &["K from 1 to N"]);
}

#[test]
fn a_later_board_gives_an_endless_entry_one_call() {
    let league = small_league();
    let (log, cure) = (league.outside("log"), league.outside("cure"));
    let code = format!(
        "import os\ndef f(a,b):\n open({log:?},'a').write('.')\n while not os.path.exists({cure:?}):0\n return a-b"
    );
    league.write("judge.toml", "limits.time = '400ms'").write("solutions/minus/a.py", code);
    let board = || {
        fs::write(&log, "").unwrap();
        (league.json(&["board", "minus", "--no-sandbox"]), fs::read(&log).unwrap().len())
    };
    let (first, calls) = board();
    assert_eq!(first["challenges"][0]["rejected"][0]["verdict"], "time-limit");
    assert!(calls > 1);
    assert_eq!(board(), (first, 1));
    fs::write(&cure, "").unwrap();
    assert_eq!(board().0["challenges"][0]["ranking"][0]["verdict"], "accepted");
}

#[test]
fn a_time_out_is_looked_for_again_after_the_same_calls() {
    let league = small_league();
    let cure = league.outside("cure");
    // The second case ends only after the first, and once the machine is well.
    let code = format!(
        "import os\nseen=[]\ndef f(n):\n while n==8and not(seen and os.path.exists({cure:?})):0\n seen.append(n);return n%2"
    );
    league.write("judge.toml", "limits.time = '400ms'").write("solutions/odd/a.py", code);
    let board = || league.json(&["board", "odd", "--no-sandbox"])["challenges"][0].take();
    assert_eq!(board()["rejected"][0]["verdict"], "time-limit");
    fs::write(&cure, "").unwrap();
    assert_eq!(board()["ranking"][0]["verdict"], "accepted");
}

#[test]
fn the_cache_keeps_to_its_size_and_keeps_what_is_in_use() {
    let (league, ran) = logged();
    let cache = league.root.join(".judge/cache");
    let files = || cache.read_dir().unwrap().map(|file| file.unwrap().path()).collect_vec();
    let settings = fs::read_to_string(league.root.join("judge.toml")).unwrap();
    league.write(cache.join("left-by-an-older-judge"), vec![0; 1 << 20]);
    league.write("judge.toml", format!("cache = '64KiB'\n{settings}"));
    assert_eq!(ran(&league, &[]), "ab");
    for round in 0..12 {
        for file in files().into_iter().map(|path| fs::File::open(path).unwrap()) {
            let earlier =
                file.metadata().unwrap().modified().unwrap() - std::time::Duration::from_secs(600);
            file.set_modified(earlier).unwrap();
        }
        league.write("solutions/ok/c.sh", format!("#c\necho {round}"));
        league.write("solutions/ok/d.sh", format!("#d\necho {round}"));
        assert_eq!(ran(&league, &[]), "cd");
        let sizes = files().into_iter().map(|file| file.metadata().unwrap().len());
        assert!(sizes.map(|size| size.next_multiple_of(4096)).sum::<u64>() <= 64 << 10);
    }
}

#[test]
fn another_build_takes_nothing_from_the_cache() {
    let (league, _) = logged();
    let log = league.outside("log");
    let (mut binary, hash) = (fs::read(env!("CARGO_BIN_EXE_judge")).unwrap(), env!("BUILD_HASH"));
    let ran_more = |binary: &[u8]| {
        let (judge, before) = (league.outside("judge"), fs::read(&log).unwrap_or_default());
        league.write("../written", binary);
        // A file that this process has had open for writing may be too busy to start.
        let mut install = Command::new("install");
        assert!(install.arg(league.outside("written")).arg(&judge).status().unwrap().success());
        let mut board = league.command_of(judge.to_str().unwrap(), &["board", "--no-sandbox"]);
        Ran::of(&mut board).says(0, &["Standings"]);
        fs::read(&log).unwrap() != before
    };
    assert_eq!([ran_more(&binary), ran_more(&binary)], [true, false]);
    let at = bstr::ByteSlice::find(&binary[..], hash).unwrap();
    binary[at] = b'-';
    assert!(ran_more(&binary));
}
