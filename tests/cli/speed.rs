//! Speed never changes a verdict: warm runs, and cases shared among cores. Nothing here is timed.

use std::fs;

use itertools::Itertools;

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
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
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
