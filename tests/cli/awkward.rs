//! Awkward but ordinary entries get the right verdict.

use crate::fixtures::small_league;
use crate::support::{League, assert_has};

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn programs_that_are_careless_with_their_streams() {
    let league = League::new();
    league.text("big", "", "x".repeat(1 << 20), "ok");
    league.expect("big", &[
        ("py", "print('ok')", "accepted"),
        ("py", "import sys;print('ok'+' '*500_000,flush=True);sys.stderr.write('e'*500_000);sys.stdin.read()", "accepted"),
        ("py", "import os,time\nprint('ok',flush=True)\nif os.fork()<1:time.sleep(60)", "accepted"),
        ("py", "print('ok');1/0", "accepted"),
("py", "import os;os.fork()or sum(range(3_000_000))and print('ok')", "accepted"),
("py", "import os;print('ok'if os.fork()else sum(range(3_000_000)))", "wrong-answer"),
        ("rs", "fn main(){print!(\"ok\");panic!()}", "accepted"),
        ("py", "print('ok'+' '*(2<<20)+'junk')", "output-limit"),
        ("py", "import sys\nfor _ in range(50):sys.stderr.write('e'*(1<<20))\nprint('ok')", "accepted"),
        ("rb", "puts'ok'if File.read('/dev/stdin').size==1<<20", "accepted"),
        ("js", "require('fs').readFileSync('/dev/stdin').length>1e6&&console.log('ok')", "accepted"),
    ]);
    league.text("long", "", "", "y".repeat(600_000));
    league.expect(
        "long",
        &[("js", "process.stdout.write('y'.repeat(6e5));process.exit(1)", "accepted")],
    );
    league.text("strict", "exit = 'zero'", "", "ok");
    league.expect(
        "strict",
        &[
            ("py", "print('ok');exit(3)", "runtime-error: status 3"),
            ("py", "print('ok')", "accepted"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn threads_libraries_children_and_deep_recursion_work() {
    let league = League::new();
    league.text("ok", "exec = true", "", "ok");
    league.expect("ok", &[
        ("py", "from concurrent.futures import*;import decimal,re,tempfile\ntempfile.TemporaryFile()\n[*ThreadPoolExecutor(8).map(abs,range(99))];print('ok')", "accepted"),
        ("rb", "require'prime';require'matrix';require'set';(1..8).map{Thread.new{7.prime?}}.map &:join;puts'ok'", "accepted"),
        ("rb", "File.write'f','ok';puts`cat f`", "accepted"),
        ("js", "new(require('worker_threads').Worker)('console.log(`ok`)',{eval:true})", "accepted"),
        ("js", "console.log(require('child_process').execFileSync('echo',['ok'])+'')", "accepted"),
        ("rs", "fn main(){std::thread::spawn(||print!(\"ok\")).join();}", "accepted"),
        ("js", "f=n=>n?f(n-1)+'':'ok';console.log(f(1e5))", "accepted"),
        ("rb", "f=->n{n>0?f[n-1]+'':'ok'};puts f[100000]", "accepted"),
        ("py", "f=lambda n:f(n-1)+''if n else'ok';print(f(100000))", "accepted"),
        ("rs", "fn f(n:u32)->u32{let a=[n;20];if n>0{f(n-1);}std::hint::black_box(a)[0]}fn main(){f(500000);print!(\"ok\")}", "accepted"),
    ]);
}

#[test]
fn a_child_that_ends_keeps_no_shell_from_starting_the_next() {
    let league = League::new();
    league.text("ok", "", "", "ok");
    let pipelines = "sh -ec 'for i in $(seq 200);do :|:|:|:|:|:;done;echo ok'";
    league.expect("ok", &[("sh", pipelines, "accepted")]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn functions_that_misbehave() {
    small_league().expect("scale", &[
        ("js", "(a,n)=>(console.log('value [ ]'),console.error(1),a.map(x=>x*n))", "accepted"),
        ("rb", "->a,n{p a;a.map{_1*n+$.}}", "accepted"),
        ("py", "lambda a,n:print(a)or[x*n for x in a]", "accepted"),
        ("js", "(a,n)=>n==7?process.exit():a.map(x=>x*n)", "runtime-error: exited before it returned"),
        ("rb", "->a,n{n==7?exit: a.map{_1*n}}", "runtime-error: exited before it returned"),
        ("py", "lambda a,n:exit()if n==7else[x*n for x in a]", "runtime-error: exited before it returned"),
        ("js", "(a,n)=>{throw a}", "runtime-error"),
        ("js", "(a,n)=>(a.push(a,a),a)", "wrong-answer: cyclic"),
        ("rb", "->a,n{a<<a}", "wrong-answer: cyclic"),
        ("py", "def f(a,n):\n for _ in range(10**5):a=[a]\n return a", "wrong-answer: more than 32 deep"),
        ("js", "(a,n)=>a.map(x=>NaN)", "wrong-answer: NaN"),
        ("js", "(a,n)=>{}", "wrong-answer: `undefined`"),
        ("js", "function*(a,n){for(i=0;i<1e7;i++)yield 1}", "output-limit"),
        ("rs", "|_:Vec<u8>,_:u8|0..10_000_000", "output-limit"),
        ("js", "m=[].map;K=Reflect.ownKeys;for(o of[Array.prototype,String.prototype,JSON,Object,Reflect])for(k of K(o))try{k=='length'||k=='constructor'||k==Symbol.iterator||(o[k]=0)}catch{};require=process=Buffer=0;(a,n)=>m.call(a,x=>x*n)", "accepted"),
        ("js", "JSON.stringify=_=>'[2,4,6]';Array.prototype.toJSON=_=>[];(a,n)=>[1]", "wrong-answer"),
        ("rb", "module Kernel;def p(*)=0;def puts(*)=0;def raise(*)=0 end;class Array;def join(*)='';def inspect()='';def each()=0 end;class Integer;def to_s()='' end;$,=$/=$\\='x';->a,n{a.map{_1*n}}", "accepted"),
        ("py", "import builtins as b,sys;b.len=b.int=b.isinstance=sys.stdout=None\nlambda a,n:[x*n for x in a]", "accepted"),
    ]);
}

#[test]
fn strange_bytes_are_shown_escaped() {
    let league = League::new();
    league.text("ok", "", "", "ok\u{fffd}\n");
    let code = "import os;os.write(1,b'ok\\xff\\0\\x1b[2J\\xc2\\x9b\\xe2\\x80\\xae');os.write(2,b'\\x1b]0;x\\7')";
    assert_eq!(league.check("ok", "\x1b[1m.py", code, &[])["verdict"], "wrong-answer");
    let text = league.run(&["check", "\x1b[1m.py", "-c", "ok"]);
    text.says(1, &[r"ok\xff\x00\x1b[2J\u{9b}\u{202e}", r"\x1b]0;x\x07", r"\x1b[1m.py"]);
    let json = league.run(&["check", "\x1b[1m.py", "-c", "ok", "--format", "json"]);
    for output in [text.stdout, json.stdout] {
        assert!(!output.contains(['\x1b', '\0', '\u{9b}', '\u{202e}']), "{output}");
    }
    league.expect("ok", &[("py", "import os;os.write(1,b'ok\\xff')", "wrong-answer")]);
}

#[test]
fn an_empty_or_oversized_entry_is_refused() {
    let league = League::new();
    league.text("quiet", "", "", "");
    league.expect(
        "quiet",
        &[
            ("py", "0", "accepted"),
            ("py", "\n", "compile-error: the entry is empty"),
            ("py", &"#".repeat(65_537), "compile-error: source limit of 64.0 KiB"),
        ],
    );
    league
        .run(&["check", "/dev/zero", "--lang", "python", "-c", "quiet"])
        .says(1, &["source limit"]);
}

#[test]
fn an_answer_that_breaks_the_rules_code_never_passes() {
    let league = League::new();
    league
        .typed("trap", "(n: int) -> int", &[("n = 1", "0")])
        .write("judge.toml", "[limits]\nrules_time = '1s'");
    league.write(
        "cases/trap/rules.js",
        "export const rules = { 'is zero': (_, answer) => {
            if (answer == 1) throw new Error('boom');
            if (answer == 2) try { for (;;); } finally { return true; }
            if (answer == 3) new ArrayBuffer(1e9);
            if (answer == 4) (function deeper() { deeper(); })();
            return answer == 5 ? 1 : true;
        } };",
    );
    for answer in 0..6 {
        league.write(format!("solutions/trap/{answer}.py"), format!("lambda n:{answer}"));
    }
    let ran = league.run(&["board", "--format", "json"]);
    let board = &ran
        .says(0, &["warning: solutions/trap/1.py is set aside: cases/trap/rules.js:2"])
        .json()["challenges"][0];
    assert_eq!(board["ranking"].as_array().unwrap().len(), 1);
    for (row, reason) in board["rejected"].as_array().unwrap().iter().zip([
        "boom",
        "rules_time",
        "out of memory",
        "stack",
    ]) {
        assert_eq!(row["verdict"], "judge-error");
        assert_has(&row["failure"]["message"], reason);
    }
    assert_eq!(board["rejected"][4]["verdict"], "wrong-answer");
    league.run(&["check", "solutions/trap/1.py"]).says(2, &["judge-error"]);
}
