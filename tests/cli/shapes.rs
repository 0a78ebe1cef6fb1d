//! The search for a shape, and the pinning of one.

use crate::fixtures::small_league;
use crate::support::assert_has;

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn one_single_shape_must_pass_every_case() {
    small_league().expect(
        "minus",
        &[
            ("js", "(b,a)=>a-b", "accepted: function order=b,a"),
            ("py", "b,a=map(int,open(0));print(a-b)", "accepted: program order=b,a"),
            // Each case passes in one order or the other.
            ("js", "(a,b)=>a>b?a-b:a==4?-3:b==4?9:0", "wrong-answer"),
            // The default order never ends.
            ("js", "(b,a)=>{for(;b==9;);return a-b}", "accepted: order=b,a"),
            ("rb", "b,a=$<.map &:to_i;0while b==9;p a-b", "accepted: order=b,a"),
            // A value that does not fit is never cast.
            ("rs", "|a:u8,b:u8|a-b", "wrong-answer"),
            (
                "rs",
                "|a,b|vec![0;a].len()as i64-vec![0;b].len()as i64",
                "accepted: types=usize,usize",
            ),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_slow_right_shape_gets_its_time() {
    let code = "import time\ndef f(b,a):\n t=time.process_time()\n while b==9or b==2and time.process_time()-t<.3:0\n return a-b";
    assert_eq!(small_league().check("minus", "slow.py", code, &[])["shape"], "function order=b,a");
}

#[test]
fn a_wrong_entry_is_shown_under_the_shape_that_got_furthest() {
    let report = small_league().check("scale", "a.py", "lambda n,a:[x*n or 1for x in a]", &[]);
    assert_eq!((&report["shape"], &report["passed"]), (&"function order=n,xs".into(), &2.into()));
    assert_eq!(report["failure"]["answer"], serde_json::json!([35, 1]));
    assert_eq!(report["called"], "called as a function f(n, xs)");
    let report = small_league().check("odd", "a.rb", "p$*[0].to_i%2+2", &[]);
    assert_eq!(report["shape"], "program input=argv");
}

#[test]
fn a_function_must_be_reusable() {
    let culprit = "wrong-answer: not reusable: it passes this case when freshly loaded, but not after the call for case `examples#2`";
    small_league().expect(
        "scale",
        &[
            ("py", "def f(a,n,r=[]):r+=[x*n for x in a];return r", culprit),
            ("js", "r=[];(a,n)=>(a.map(x=>r.push(x*n)),r)", culprit),
            ("rb", "->a,n{$*.concat a.map{_1*n}}", culprit),
            ("js", "(a,n)=>a.splice(0).map(x=>x*n)", "accepted"),
        ],
    );
}

#[test]
fn a_pinned_shape_is_the_only_one_tried() {
    let league = small_league();
    let pinned = |file, code, shape| league.check("minus", file, code, &["--shape", shape]);
    assert_eq!(pinned("a.js", "(b,a)=>a-b", "function")["verdict"], "wrong-answer");
    assert_eq!(pinned("a.js", "(b,a)=>a-b", "Function order=b, a")["verdict"], "accepted");
    assert_eq!(pinned("a.rs", "|a,b|a-b", "function types=i8,i8")["shape"], "function types=i8,i8");
    assert_eq!(pinned("a.rs", "|a,b|a-b", "function types=u64,u64")["verdict"], "wrong-answer");
    for (shape, problem) in [
        ("function types=[u8;{7}],i8", "not among the allowed types"),
        ("function types=std::num::Wrapping<i8>,i8", "not among the allowed types"),
        ("function ordre=a,b", "did you mean `order`?"),
        ("function order=a,a", "must name each of a,b once"),
        ("program call=curried", "unknown key `call`"),
    ] {
        let report = pinned("a.rs", "|a,b|a-b", shape);
        assert_eq!(report["verdict"], "judge-error");
        assert_has(&report["failure"]["message"], problem);
    }
    league.write("b.js.toml", "shape = 'function order=a,b'");
    assert_eq!(league.check("minus", "b.js", "(b,a)=>a-b", &[])["verdict"], "wrong-answer");
}

#[test]
fn a_trial_that_is_cut_short_inside_node_spoils_no_other() {
    small_league().expect(
        "scale",
        &[
            ("js", "(n,a)=>console.log(a.map(x=>x*n))", "accepted"),
            ("js", "(n,a)=>(require('http2'),require('repl'),a.map(x=>x*n))", "accepted"),
            ("js", "n=>a=>{for(;n.map;)console.log(1);console.log(a.map(x=>x*n))}", "accepted"),
        ],
    );
}
