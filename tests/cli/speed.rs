//! Speed never changes a verdict: warm runs, the cache and shards. Nothing here is timed.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

use itertools::Itertools;

use crate::fixtures::small_league;
use crate::league::dated_league;
use crate::support::{League, Ran, untimed};

/// A text challenge whose six cases each want their stdin back.
fn echoes() -> League {
    let league = League::new();
    let cases: String =
        (1..=6).map(|n| format!("[[case]]\nstdin = \"é{n}\\n\"\nanswer = 'é{n}'\n")).collect();
    league.write("cases/echo/challenge.toml", "exec = true").write("cases/echo/cases.toml", cases);
    league
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn programs_that_lean_on_process_state_fare_the_same_warm_and_cold() {
    let read = "s=require('fs').readFileSync(0,'utf8');";
    let js = |code: &str, verdict| ("js", format!("{read}{code}"), verdict);
    let other = |extension, code: &str, verdict| (extension, code.to_owned(), verdict);
    let table = [
        js("globalThis.n=-~globalThis.n;console.log(n>1?n:s)", "accepted"),
        js("Math.n=-~Math.n;console.log(Math.n>1?0:s)", "accepted"),
        js("Array.prototype.x=(Array.prototype.x||'')+s;console.log([].x)", "accepted"),
        js("console.log(s);process.exit();console.log(1)", "accepted"),
        js("console.log(s);try{process.exit()}catch{};console.log(1)", "accepted"),
        js("console.log(s);process.on('exit',_=>console.log(1))", "wrong-answer"),
        js("console.log(s);setTimeout(_=>console.log(1),5)", "wrong-answer"),
        js("console.log(s);try{setImmediate(_=>console.log(1))}catch{}", "wrong-answer"),
        js("console.log(s);Promise.resolve(1).then(console.log)", "wrong-answer"),
        js("console.log(s);eval('(as'+'ync _=>console.log(await 1))()')", "wrong-answer"),
        js("setTimeout(_=>console.log(s))", "accepted"),
        js("console.log(typeof Buffer=='undefined'?s:0)", "wrong-answer"),
        js("console.log(require.main==module?s:0)", "accepted"),
        js("var v=s;console.log(Function('return typeof v')()=='string'?s:0)", "wrong-answer"),
        js(
            "f=require('fs');console.log(f.existsSync('x')?0:s);f.writeFileSync('x','')",
            "accepted",
        ),
        other("js", "process.stdin.on('data',d=>console.log(d+''))", "accepted"),
        other(
            "js",
            "s='';process.stdin.on('data',d=>s+=d).on('end',_=>process.stdout.write(s))",
            "accepted",
        ),
        other(
            "js",
            "require('readline').createInterface(process.stdin).on('line',console.log)",
            "accepted",
        ),
        other("js", "console.log(require('fs').readFileSync(0))", "wrong-answer"),
        other("rb", "$n=$n.to_i+1;$><<gets*$n", "accepted"),
        other(
            "rb",
            "class String;alias o chomp;def chomp()=o+($c ?'x':$c='')end;puts gets.chomp",
            "accepted",
        ),
        other("rb", "at_exit{puts$s};$s=gets", "accepted"),
        other("rb", "puts gets;at_exit{p 1}", "wrong-answer"),
        other("rb", "puts gets if$0==__FILE__&&caller==[]&&!$?", "accepted"),
        other(
            "rb",
            &format!("puts gets if DATA.read.size==9000\n__END__\n{}", "x".repeat(9000)),
            "accepted",
        ),
        other("rb", "#!ruby -p\n$_=$s ?0:$s=$_", "accepted"),
        other("rb", "puts gets if$.==0", "accepted"),
        other("rb", "puts File.exist?('x')?0:gets;File.write'x',''", "accepted"),
        other("rb", "puts gets if File.exist?'x';File.write'x',''", "wrong-answer"),
        other("rb", "s=gets;File.write($0,'puts gets');puts s if s[?1]", "wrong-answer"),
        other("rb", "$><<`dd`", "accepted"),
        other("py", "import sys;sys.n=getattr(sys,'n',0)+1;print(input()*sys.n)", "accepted"),
        other("py", "import atexit;atexit.register(print,input())", "accepted"),
        other(
            "py",
            "import threading as t;print(input());t.Timer(.05,print,[1]).start()",
            "wrong-answer",
        ),
        other(
            "py",
            "import sys;__name__=='__main__'==sys.argv[0].replace('entry.py',__name__)!=print(input())",
            "accepted",
        ),
        other(
            "py",
            "import os;s=input();print(s*(s[1]<'2'or os.path.exists('x')));open('x','w')",
            "wrong-answer",
        ),
        other("py", "import os;print(input());os.umask(0o77)==0o22or print(1)", "accepted"),
        other(
            "rs",
            "static mut N:usize=0;fn main(){unsafe{N+=1;print!(\"{}\",std::io::read_to_string(std::io::stdin()).unwrap().repeat(N))}}",
            "accepted",
        ),
    ];
    let league = echoes();
    league.expect("echo", &table);
    let check = |more: &[&str]| {
        untimed(league.json(&[&["check", "table-echo", "-c", "echo"], more].concat()))
    };
    assert_eq!(check(&["--cold"]), check(&[]));
}

/// A warm run is not the first process of its group. Nothing but a test would look, and the
/// usual names for a process id would earn the entry more fresh processes.
const TELLS_WARM: [(&str, &str); 3] = [
    ("rb", "puts gets if(Process.getpgrp!=eval('$'*2))==WARM"),
    ("py", "import os;(os.getpgrp()!=eval('os.getp'+'id()'))==('WARM'=='true')and print(input())"),
    (
        "rs",
        "unsafe extern{safe fn getpgrp()->u32;safe fn getpid()->u32;}fn main(){if(getpgrp()!=getpid())==WARM{std::io::copy(&mut std::io::stdin(),&mut std::io::stdout());}}",
    ),
];

#[test]
fn runs_are_warm_but_a_fresh_process_confirms_a_rejection_and_a_submission() {
    let league = echoes();
    league.text("later", "", "", "");
    for (name, text) in (2..9).zip(["2", "", "", "", "", "", ""]) {
        league
            .write(format!("cases/later/{name}.in"), text)
            .write(format!("cases/later/{name}.out"), text);
    }
    let js = (
        "js",
        "s=require('fs').readFileSync(0)+'';(Error()['sta'+'ck'].includes('parent.js'))==WARM&&console.log(s)",
    );
    let mut node = std::process::Command::new("node");
    let has_contexts = Ran::of(node.args(["-p", "require('vm').constants?.DONT_CONTEXTIFY"]))
        .stdout
        .contains("Symbol");
    if !has_contexts {
        // Before 20.18, node cannot make a faithful context, so every run is cold.
        assert_eq!(
            league.check("echo", "a.js", js.1.replace("WARM", "true"), &[])["verdict"],
            "wrong-answer"
        );
    }
    for (extension, code) in TELLS_WARM.into_iter().chain(has_contexts.then_some(js)) {
        let file = format!("a.{extension}");
        let verdict = |warm: &str, more: &[&str]| {
            league.check("echo", &file, code.replace("WARM", warm), more)["verdict"].take()
        };
        assert_eq!(verdict("false", &[]), "accepted", "{extension}");
        assert_eq!(verdict("true", &[]), "wrong-answer", "{extension}");
        // Only the second case needs an answer here, and `check` gives that one a warm run.
        let later = |more: &[&str]| {
            league.check("later", &file, code.replace("WARM", "true"), more)["verdict"].take()
        };
        assert_eq!([later(&[]), later(&["--cold"])], ["accepted", "wrong-answer"], "{extension}");
        league.run(&["submit", &file, "-c", "later", "--author", "a"]).says(1, &["wrong-answer"]);
    }
}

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

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_slow_function_is_shared_among_cores_and_fares_as_on_one() {
    let league = League::new();
    let cases = (0..400).map(|n| (format!("n = {n}"), n.to_string())).collect_vec();
    league.typed("same", "(n: int) -> int", &cases.iter().map(|(a, b)| (&**a, &**b)).collect_vec());
    let log = league.outside("log");
    let check = |answer: &str, jobs: &str| {
        let data = if answer.contains("kept") { "kept=[]\n" } else { "" };
        fs::write(&log, "").unwrap();
        // Code that names `getpid` would be tried in more processes.
        let code = format!(
            "import os\n{data}def f(n,process=vars(os)['getpid'],seen=[]):\n sum(range(9**5));print(process(),file=open({log:?},'a'));seen.append(n);return {answer}"
        );
        let more = ["--no-sandbox", "--no-cache", "--shape", "function", "-j", jobs];
        let mut report = league.check("same", "a.py", code, &more);
        report.as_object_mut().unwrap().shift_remove("slowest");
        (report, fs::read_to_string(&log).unwrap().lines().unique().count())
    };
    let (alone, shared) = (check("n", "1"), check("n", "3"));
    assert_eq!((&alone.0["verdict"], &alone.0), (&"accepted".into(), &shared.0));
    assert!(alone.1 == 3 && shared.1 == 3, "{} and {} processes", alone.1, shared.1);
    for wrong in
        ["n+(n>200)", "n+(n==399)", "n*(len(seen)<250)", "kept.append(n)or n*(len(kept)<390)"]
    {
        let (alone, shared) = (check(wrong, "1").0, check(wrong, "3").0);
        assert_eq!([&alone["verdict"], &shared["verdict"]], ["wrong-answer"; 2], "{wrong}");
        assert_eq!(alone, shared);
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_slow_function_with_top_level_data_meets_every_case_in_one_process() {
    let league = League::new();
    league.pasted(
        "same",
        "(n: int) -> int",
        "",
        &(0..30).map(|n| format!("{n} -> {n}")).join("\n"),
    );
    let slow = "for i in 0..20000000{std::hint::black_box(i);}";
    for (file, code) in [
        ("a.py", "k:list=[]\ndef f(n):sum(range(9**6*3));k.append(n);return n*(len(k)<28)"),
        ("a.rb", "a,b=0,0\nf=->n{(1..4e5).each{};(a+=1)<28?n:0}"),
        ("a.js", "var k;f=n=>{for(let i=0;i<2e7;i++);return n*((k=-~k)<28)}"),
        ("a.rs", &format!("|n:i64|unsafe{{static mut K:i64=0;{slow}K+=1;n*(K<28)as i64}}")),
        ("b.rs", &format!("let mut k=0;move|n:i64|{{{slow}k+=1;n*(k<28)as i64}}")),
    ] {
        let report = league.check("same", file, code, &["--shape", "function", "-j", "3"]);
        assert_eq!(report["verdict"], "wrong-answer", "{code}");
        assert_eq!(report["passed"], 27, "{code}");
    }
}
