//! Finding a shape: orders, groupings, the time that each gets, and the ways of being cut short.

use crate::fixtures::small_league;
use crate::support::{League, assert_has};

/// A challenge in which only one order of the digits is right.
fn digits(count: usize, limit: &str) -> League {
    let league = League::new();
    let names = || ('a'..='z').take(count).zip(1..);
    let list = |each: fn((char, u8)) -> String, between| {
        names().map(each).collect::<Vec<_>>().join(between)
    };
    league.typed(
        "digits",
        &format!("({}) -> int", list(|(name, _)| format!("{name}: int"), ", ")),
        &[(&list(|(name, n)| format!("{name} = {n}"), ", "), &list(|(_, n)| n.to_string(), ""))],
    );
    league.write("judge.toml", format!("[limits]\ntime = '{limit}'"));
    league
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn every_order_of_six_parameters_is_found() {
    let (found, number) = ("accepted: order=f,d,e,b,a,c", "((((a*10+b)*10+c)*10+d)*10+e)*10+f");
    digits(6, "5s").expect(
        "digits",
        &[
            ("js", format!("f=>d=>(e,b)=>(a,c)=>{number}"), "accepted: call=f(f)(d)(e,b)(a,c)"),
            ("rb", format!("->f,d,e,b,a,c{{{number}}}"), found),
            ("rs", format!("|f,d,e,b,a,c|{number}"), found),
            ("py", format!("f,d,e,b,a,c=map(int,input().split());print({number})"), found),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn orders_that_hang_crash_or_spoil_the_process_do_not_hide_the_right_one() {
    let found = "accepted: order=c,a,d,b";
    digits(4, "5s").expect("digits", &[
        ("js", "(c,a,d,b)=>{for(;a>b|b>c|c>d;);return+[a,b,c,d].join``}", found),
        ("js", "s='';(c,a,d,b)=>(r=+(s+=[a,b,c,d].join``),r==1234&&(s=''),r)", found),
        ("js", "(c,a,d,b)=>a<b&b<c&c<d?1234:process.exit()", found),
        ("py", "import os,time\nlambda c,a,d,b:1234if a<b<c<d else time.sleep(99)if a<b else os.abort()", found),
        ("js", "([c,a,d,b],i)=>+[a,b,c,d].join``", found),
        ("rb", "->c,a,d,b{$x||=[a,b,c,d].join.to_i}", found),
        ("rb", "c,a,d,b=$<.map &:to_i;0until a<b&&b<c&&c<d;p 1234", found),
        ("rs", "|c:u8,a:u8,d:u8,b:u8|{assert!(a<b);while b>c||c>d{std::hint::black_box(0);}1234}", found),
    ]);
}

#[test]
fn ways_that_hang_do_not_use_up_the_time_of_one_that_answers() {
    let found = "accepted: order=c,a,d,b";
    digits(4, "500ms").expect(
        "digits",
        &[
            ("rb", "1while$*[0];c,a,d,b=*$<;p (a+b+c+d).split.join.to_i", found),
            // It names no command line, and prints nothing in any order but its own.
            (
                "py",
                "exec('import sys;_,c,a,d,b=sys.ar'+'gv;a<b<c<d==print(1234)if a<b<c<d else 0')",
                found,
            ),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn curried_functions_take_any_grouping_and_spare_parameters() {
    let league = League::new();
    league.typed(
        "at",
        "(xs: list<int>, i: int, k: int) -> int",
        &[("xs = [4, 5, 6], i = 2, k = 10", "16"), ("xs = [7, 8], i = 0, k = 1", "8")],
    );
    let rows = [
        ("js", "(a,i)=>k=>a[i]+k", "function call=f(xs,i)(k)", "f(xs, i)(k)"),
        ("js", "(a,z)=>(k,i,y)=>a[i]+k", "function call=f(xs)(k,i)", "f(xs)(k, i)"),
        ("js", "g=(a,z)=>(i,y)=>(k,x)=>a[i]+k", "function call=curried", "g(xs)(i)(k)"),
        ("js", "(a,i,k)=>(z=0)=>a[i]+k+z", "function call=f(xs,i,k)()", "f(xs, i, k)()"),
        ("py", "lambda k,z=0:lambda a,i,y=0:a[i]+k+z+y", "function call=f(k)(xs,i)", "f(k)(xs, i)"),
        ("py", "lambda*t:lambda k:t[0][t[1]]+k", "function call=f(xs,i)(k)", "f(xs, i)(k)"),
        ("rb", "->k{proc{|a,z|->i{a[i]+k}}}", "function call=f(k)(xs,_)(i)", "f(k)(xs, nil)(i)"),
        (
            "rs",
            "|a:Vec<u8>|{let z=0;move|i:usize,k:u8|a[i]+k+z}",
            "function call=f(xs)(i,k)",
            "f(xs)(i, k)",
        ),
    ];
    for (extension, code, shape, call) in rows {
        let file = format!("a.{extension}");
        let report = league.check("at", &file, code, &[]);
        assert_eq!(
            (&report["verdict"], &report["shape"]),
            (&"accepted".into(), &shape.into()),
            "{report}"
        );
        assert_has(&report["called"], call);
        assert_eq!(
            league.check("at", &file, code, &["--shape", shape])["called"],
            report["called"]
        );
        assert_eq!(
            league.check("at", &file, code.replace("+k", "-k"), &[])["verdict"],
            "wrong-answer",
            "{code}"
        );
    }
    // As released, `curried` is whatever grouping the function declares.
    assert_eq!(
        league.check("at", "a.js", rows[0].1, &["--shape", "function call=curried"])["verdict"],
        "accepted"
    );
    for (shape, problem) in [
        ("function call=f(xs)(i)", "must name each"),
        ("function call=f(xs)()(i,k)", "only the last call"),
        ("function call=f(i)(xs,k) order=xs,i,k", "two different orders"),
        ("function call=curry", "did you mean `curried`?"),
    ] {
        assert_has(
            &league.check("at", "a.js", "1", &["--shape", shape])["failure"]["message"],
            problem,
        );
    }
}

const SPIN: &str =
    "import time\ndef spin(s):\n t=time.process_time()\n while time.process_time()-t<s:0\n";

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_default_shape_always_gets_the_full_time() {
    let league = League::new();
    league.typed(
        "power",
        "(a: int, b: int) -> int",
        &[("a = 2, b = 4", "16"), ("a = 2, b = 3", "8")],
    );
    league.write("judge.toml", "[limits]\ntime = '1s'");
    league.expect(
        "power",
        &[
            // The other order passes the first case at once.
            (
                "py",
                format!("{SPIN}def f(a,b):spin(.6*(b==4));return a**b"),
                "accepted: \"shape\":\"function\"",
            ),
            (
                "py",
                format!("{SPIN}a,b=map(int,open(0));spin(.6*(b==4));print(a**b)"),
                "accepted: \"shape\":\"program\"",
            ),
            // So does the likeliest other shape, while there are few.
            ("py", format!("{SPIN}def f(b,a):spin(.6*(b==3));return a**b"), "accepted: order=b,a"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn each_way_of_being_cut_short_is_told() {
    digits(3, "400ms").expect(
        "digits",
        &[(
            "py",
            "def f(a,b,c):\n while 1:0",
            "time-limit: other shapes ran long and did not get the full time",
        )],
    );
    digits(6, "400ms").expect(
        "digits",
        &[("py", "def f(*a):\n while 1:0", "time-limit: too many of them ran long")],
    );
    digits(7, "5s").expect(
        "digits",
        &[
            ("py", "lambda*a:int(('%d'*7%a)[::-1])", "accepted: order=g,f,e,d,c,b,a"),
            (
                "rs",
                "|a:u8,b:u8,c:u8,d:u8,e:u8,f:u8,g:u8|0",
                "wrong-answer: there are too many to try them all",
            ),
        ],
    );

    let league = digits(3, "5s");
    league.write("judge.toml", "[limits]\nrules_time = '100ms'");
    league.write(
        "cases/digits/rules.js",
        "export const rules = { ends: (_, n) => { while (n != 123); return true; } };",
    );
    league.expect(
        "digits",
        &[("py", "lambda a,b,c:a*99+b*9+c", "judge-error: the rules kept failing on its answers")],
    );

    // Each order fails one case, and each a different one.
    let orders = itertools::Itertools::permutations(1..=4, 4);
    let inputs: Vec<_> =
        orders.map(|n| format!("a = {}, b = {}, c = {}, d = {}", n[0], n[1], n[2], n[3])).collect();
    league.typed(
        "late",
        "(a: int, b: int, c: int, d: int) -> int",
        &inputs.iter().map(|input| (&**input, "0")).collect::<Vec<_>>(),
    );
    league.expect(
        "late",
        &[(
            "py",
            "lambda a,b,c,d:(a,b,c,d)==(4,3,2,1)",
            "wrong-answer: too many of them failed only late",
        )],
    );
}

#[test]
fn a_plain_rejection_is_not_cut_short() {
    let report =
        small_league().check("minus", "a.js", "(a,b)=>{for(;a<b&&b>4;);return a>b?a-b:0}", &[]);
    assert_eq!((&report["passed"], &report["notes"]), (&3.into(), &serde_json::json!([])));
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn entry_names_the_function_that_is_meant() {
    let league = small_league();
    for (file, code) in [
        ("a.js", "g=(a,b)=>a-b;h=(a,b)=>g(b,b)"),
        ("a.rb", "def g(a,b)=a-b;h=->a,b{g b,b}"),
        ("a.py", "g=lambda a,b:a-b\nlambda a,b:g(b,b)"),
        ("a.rs", "fn g(a:i8,b:i8)->i8{a-b}|a:i8,b:i8|g(b,b)"),
    ] {
        assert_eq!(league.check("minus", file, code, &[])["verdict"], "wrong-answer");
        let pinned = league.check("minus", file, code, &["--shape", "function entry=g"]);
        assert_eq!(
            (&pinned["verdict"], &pinned["called"]),
            (&"accepted".into(), &"called as a function g(a, b)".into())
        );
        let unknown = league.check("minus", file, code, &["--shape", "function entry=gg"]);
        assert_has(&unknown["failure"]["message"], "no function `gg`; did you mean `g`?");
    }
}
