//! A pass is proven: luck, memory of the suite and warm runs do not earn one.

use crate::fixtures::small_league;
use crate::support::{League, assert_has};

/// A challenge to add up `count` numbers, in which every order is right.
fn adding(count: usize, generated: usize) -> League {
    let (league, names) = (League::new(), &["a", "b", "c", "d", "e"][..count]);
    let each = |text: &str, between| {
        names.iter().map(|name| text.replace('X', name)).collect::<Vec<_>>().join(between)
    };
    league.generating(
        "add",
        &format!("({}) -> int", each("X: int", ", ")),
        &each("X", "+"),
        &each("X: r.int(1, 999)", ", "),
    );
    league.write("judge.toml", format!("generated = {generated}"));
    league
}

/// Copies of an entry that differ in a comment, and so in their proofs.
fn copies(
    extension: &'static str,
    code: &str,
    count: usize,
    expected: &'static str,
) -> Vec<(&'static str, String, &'static str)> {
    let comment = if extension == "js" { "//" } else { "#" };
    (0..count).map(|index| (extension, format!("{code}{comment}{index}"), expected)).collect()
}

#[test]
fn many_shapes_are_not_many_throws_of_the_dice() {
    // A proof of 132 calls passes this one time in 60,000.
    adding(5, 100).expect(
        "add",
        &copies("js", "(a,b,c,d,e)=>a+b+c+d+e+(Math.random()<.08)", 3, "wrong-answer"),
    );
    adding(1, 100).expect(
        "add",
        &copies(
            "js",
            "console.log(+require('fs').readFileSync(0,'utf8')+(Math.random()<.12))",
            2,
            "wrong-answer",
        ),
    );
}

/// It fails once, on the seventh call that any process of it serves, and never again.
#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_wrong_answer_is_not_forgiven_under_another_shape_or_in_another_process() {
    let league = adding(3, 30);
    let counts =
        format!("n=len(open(F:={:?}).read());open(F,'a').write('x')", league.outside("calls"));
    for (file, code) in [
        ("function.py", format!("def f(a,b,c):{counts};return a+b+c+(n==6)")),
        ("program.py", format!("{counts};print(sum(map(int,open(0)))+(n==6))")),
    ] {
        league.write("../calls", "").write(file, &code);
        let check = ["check", file, "-c", "add", "--no-sandbox", "-j", "1"];
        league.run(&check).says(1, &["wrong-answer", "its answers vary"]);
    }
}

#[test]
fn fuzz_reports_a_wrong_answer_that_does_not_repeat() {
    let league = adding(1, 5);
    let code = format!(
        "def f(a):n=len(open(F:={:?}).read());open(F,'a').write('x');return a+(n==400)",
        league.outside("calls")
    );
    league.write("../calls", "").write("a.py", code);
    let fuzz =
        league.run(&["fuzz", "a.py", "-c", "add", "--no-sandbox", "--save", "--time", "60s"]);
    fuzz.says(1, &["fresh #", "its answers vary"]);
    assert!(!league.root.join("cases/add/found").exists());
}

#[test]
fn a_single_case_is_no_lottery() {
    let league = League::new();
    league.typed("one", "() -> list<int>", &[("", "[1, 2]")]);
    let mut table = copies("rb", "p [1,2+rand(2)]", 3, "wrong-answer");
    table.extend(copies("js", "k=Math.random()<.8;_=>[1,2+k]", 4, "wrong-answer"));
    table.extend([
        ("js", "_=>[1,2]".to_owned(), "accepted"),
        (
            "js",
            "i=0;f=_=>++i<3?[i,...f()]:[]".to_owned(),
            "wrong-answer: call 1: f()\\ncall 2: f()",
        ),
        ("py", "def f(a=[2,1]):\n while a:print(a.pop())".to_owned(), "wrong-answer: not reusable"),
        (
            "rs",
            "let mut a=1..3;move||Vec::from_iter(&mut a)".to_owned(),
            "wrong-answer: not reusable",
        ),
    ]);
    league.expect("one", &table);
}

#[test]
fn an_entry_that_is_random_and_always_right_passes_in_any_order() {
    let league = League::new();
    league.generating(
        "between",
        "(low: int, high: int) -> int",
        "low",
        "low: r.int(0, 9), high: r.int(12, 19)",
    );
    let rules = std::fs::read_to_string(league.root.join("cases/between/rules.js")).unwrap();
    league.write(
        "cases/between/rules.js",
        rules + "export const rules = { within: ({ low, high }, n) => low <= n && n < high };",
    );
    league.expect(
        "between",
        &[
            ("rb", "->a,b{rand a...b}", "accepted"),
            // In the signature's order, these are wrong only now and then.
            ("js", "(b,a)=>a+Math.trunc(Math.random()*(b-a))", "accepted: order=high,low"),
            (
                "py",
                "from random import*\nlambda b,a:a+int(random()*(b-a))",
                "accepted: order=high,low",
            ),
            ("rb", "->a,b{rand a..b}", "wrong-answer"),
        ],
    );
}

#[test]
fn a_function_that_leans_on_the_order_of_the_calls_is_not_reusable() {
    let league = League::new();
    let squares: Vec<_> = (1..=9).map(|n| (format!("n = {n}"), (n * n).to_string())).collect();
    league.typed(
        "square",
        "(n: int) -> int",
        &squares.iter().map(|(n, square)| (&**n, &**square)).collect::<Vec<_>>(),
    );
    let expected = "wrong-answer: \"rule\":\"the function is reusable\"";
    league.expect(
        "square",
        &[
            ("js", "i=0;n=>++i*i", expected),
            ("js", "s=i=0;n=>{for(;i<n;)s+=++i*2-1;return s}", "wrong-answer: call 2: f(1)"),
            ("rb", "$i=0;->n{($i+=1)>25?0:n*n}", "wrong-answer: call 26: f("),
            ("py", "def f(n,m={}):return m.setdefault(n,n*n)", "accepted"),
        ],
    );
}

#[test]
fn a_table_of_the_suites_answers_fails_on_fresh_cases() {
    let league = adding(1, 3);
    let input = |index: usize| {
        let case = format!("generated #{index}");
        league.json(&["verify", "add", "--case", &case, "--answer", "0"])["failure"]["input"]["a"]
            .to_string()
    };
    let table = format!("a=>[{}].includes(a)*a", [1, 2, 3].map(input).join(","));
    let report = league.check("add", "a.js", &table, &["--no-cache"]);
    assert_eq!(
        (&report["verdict"], &report["passed"], &report["total"]),
        (&"wrong-answer".into(), &3.into(), &3.into())
    );
    assert_has(&report["failure"]["case"], "fresh #");
    assert_eq!(league.check("add", "a.js", &table, &["--no-cache"]), report);
}

#[test]
fn a_secret_case_does_not_show_through_a_later_call() {
    let league = adding(1, 3);
    league.write("cases/add/examples.toml", "[[case]]\ninput.a = 0");
    league.write("solutions/add/a.js", "s=[];a=>s.push(a)>28?(console.error('seen',s),-1):a");
    league.run(&["board", "--format", "json"]).says(0, &["seen"]);
    let secret = league.run(&["board", "--format", "json", "--seed", "hush"]);
    assert!(!secret.says(0, &["called on secret cases"]).stdout.contains("seen"));
}

#[test]
fn the_value_for_none_is_withheld_under_a_secret_seed() {
    let league = League::new();
    league
        .pasted("small", "(n: int) -> int?", "", "1 -> 1")
        .write(
            "cases/small/rules.js",
            "export const generate=r=>({n:r.int(1e8,9e8)}),solve=({n})=>n<9?n:null",
        )
        .write("solutions/small/a.py", "lambda n:n if n<9 else'zz'");
    let row = |more: &[&str]| {
        league.json(&[&["board"], more].concat())["challenges"][0]["ranking"][0].take()
    };
    assert_has(&row(&[])["called"], "\"zz");
    // The second comes from the cache.
    for secret in [row(&["--seed", "hush"]), row(&["--seed", "hush"])] {
        assert_eq!(secret["called"], "called as a function f(n)");
        assert!(!secret.to_string().contains("zz"), "{secret}");
    }
}

#[test]
fn a_secret_seed_keeps_the_words_that_quote_no_answer() {
    let league = League::new();
    league
        .pasted("even", "(n: int) -> int", "convention = 'sequence'", "1 -> 2\n2 -> 4\n3 -> 6")
        .write("solutions/even/a.rb", "1.step{p _1*2}");
    let board = league.json(&["board", "--seed", "hush"]);
    assert_has(&board["challenges"][0]["ranking"][0]["called"], "giving the terms for ever");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn what_is_ranked_or_filed_has_passed_every_case_in_a_fresh_process() {
    let league = adding(1, 12);
    league.write("cases/add/examples.toml", "[[case]]\neach.a = [1, 2, 3, 4, 5, 0]");
    // A warm run is not the first process of its group.
    league.write("solutions/add/warm.rb", "n=gets.to_i;p n<1&&Process.getpgrp==eval('$'*2)?1:n");
    league.write("solutions/add/seed.rb", "p gets.to_i+eval('\"a\".ha'+'sh')%2");
    league.run(&["check", "solutions/add/warm.rb"]).says(0, &[]);
    league.run(&["submit", "solutions/add/warm.rb"]).says(1, &["a = 0"]);
    assert_eq!(league.json(&["board"])["challenges"][0]["ranking"], serde_json::json!([]));
}

#[test]
fn no_word_changes_a_verdict() {
    small_league().expect(
        "minus",
        &[
            ("py", "print(1/0)#out of memory", "runtime-error"),
            ("py", "def f(a,b):raise Exception('MemoryError')", "runtime-error"),
            ("js", "(a,b)=>{throw'memory allocation of 9 bytes failed'}", "runtime-error"),
            ("rb", "warn'failed to allocate memory';exit 1", "runtime-error"),
            ("py", "lambda a,b:[0]*(1<<40)", "memory-limit"),
            ("js", "eval('[,,a,b]=process.ar'+'gv');console.log(a-b)", "accepted: input=argv"),
            ("js", "(a,b)=>a-b// stdin argv readFileSync main", "accepted"),
            // Only a width that the code names is tried.
            ("rs", "|a,b|a-b+size_of_val(&a)as i64*0//u8 main", "accepted"),
            ("rs", "|a,b|(a-b)*(size_of_val(&a)==2)as _//i16", "compile-error"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_harness_is_not_charged_to_the_entry() {
    let league = League::new();
    league.generating(
        "length",
        "(s: string) -> int",
        "s.length",
        "s: 'a'.repeat(r.int(300000, 300100))",
    );
    league.write("judge.toml", "generated = 80\n[limits]\nmemory = '24MiB'");
    league.expect(
        "length",
        &[
            ("rs", "|s:&str|s.len()", "accepted"),
            ("rs", "|s:&str|std::hint::black_box(s.repeat(200)).len()/200", "memory-limit"),
        ],
    );
    // Reading and spelling this list, and starting Ruby, each take longer than the limit.
    let long = format!("{:?}", Vec::from_iter(0..60_000));
    league.typed("same", "(xs: list<int>) -> list<int>", &[(&format!("xs = {long}"), &long)]);
    let settings = "signature = '(xs: list<int>) -> list<int>'\nrefuse = ['answer=mutated']";
    league.write("cases/same/challenge.toml", settings);
    league.write("judge.toml", "[limits]\ntime = '30ms'");
    league.expect(
        "same",
        &[
            ("rb", "->a{a}", "accepted"),
            ("py", "lambda a:a", "accepted"),
            ("py", "lambda a:sum(range(10**8))and a", "time-limit"),
            ("py", "lambda a:(sum(range(9999))*0+x for x in a)", "time-limit"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn check_tells_the_slowest_case_and_a_board_does_not() {
    let league = small_league();
    let code = "import time\ndef f(a,b):\n t=time.process_time()\n while a==9and time.process_time()-t<.2:0\n return a-b";
    let report = league.check("minus", "solutions/minus/a.py", code, &[]);
    assert_eq!(
        (&report["slowest"]["case"], &report["slowest"]["limit"]),
        (&"examples#3".into(), &5.0.into())
    );
    assert!(report["slowest"]["seconds"].as_f64().unwrap() >= 0.2);
    league
        .run(&["check", "solutions/minus/a.py"])
        .says(0, &["of the 5 s allowed, on case `examples#3`"]);
    assert!(!league.run(&["board", "minus", "--format", "json"]).stdout.contains("slowest"));
}
