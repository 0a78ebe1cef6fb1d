//! Entries as golfers post them. Each right one has a wrong twin.

use crate::fixtures::small_league;
use crate::support::repository;

/// Each row is an extension, a right entry, and the shape that it is found to have. Its twin has
/// `from` replaced by `to`.
fn with_twins(challenge: &str, (from, to): (&str, &str), rows: &[(&str, &str, &str)]) {
    let table = rows.iter().flat_map(|&(extension, code, shape)| {
        assert!(code.contains(from), "{code} has no twin");
        let right = format!("accepted: \"shape\":\"{shape}\"");
        [
            (extension, code.to_owned(), right),
            (extension, code.replace(from, to), "wrong-answer".to_owned()),
        ]
    });
    small_league().expect(challenge, &table.collect::<Vec<_>>());
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn javascript() {
    with_twins(
        "scale",
        ("*n", "+n"),
        &[
            ("js", "(a,n)=>a.map(x=>x*n)", "function"),
            ("js", "function(a,n){return a.map(x=>x*n)}", "function"),
            ("js", "g=(x,n)=>x*n;function(a,n){return a.map(x=>g(x,n))}", "function"),
            (
                "js",
                "function f(a,n){return a.map(x=>g(x,n))}\nfunction g(x,n){return x*n}",
                "function",
            ),
            ("js", "f=([x,...a],n)=>1/x?[x*n,...f(a,n)]:[]", "function"),
            ("js", "const g=f=>f,f=(a,n)=>g(a).map(x=>x*n); // done", "function"),
            ("js", "(a,n)=>a.map(x=>g(x,n));g=(x,n)=>x*n", "function"),
            ("js", "(a,n,r=[])=>{for(f of a)r.push(f*n)\nreturn r}", "function"),
            (
                "js",
                "Array.prototype.m=function(g){return this.map(g)};function f(a,n){return a.m(x=>x*n)}",
                "function",
            ),
            ("js", "n=>a=>a.map(x=>x*n)", "function order=n,xs call=curried"),
            ("js", "([a,n])=>a.map(x=>x*n)", "function call=list"),
            ("js", "(a,n)=>a.map(x=>x*n+0n)", "function ints=bigint"),
            ("js", "function*(a,n){for(x of a)yield x*n}", "function"),
            ("js", "(a,n)=>Int32Array.from(a,x=>x*n)", "function"),
            ("js", "(a,n)=>a.forEach(x=>console.log(x*n))", "function answer=printed"),
            (
                "js",
                "[a,n]=require('fs').readFileSync(0,'utf8').split`\n`.map(eval);console.log(a.map(x=>x*n))",
                "program",
            ),
            (
                "js",
                "[,,n,a]=process.argv;n=+n;console.log(eval(a).map(x=>x*n)+'')",
                "program order=n,xs input=argv",
            ),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn ruby() {
    with_twins(
        "scale",
        ("*n", "+n"),
        &[
            ("rb", "->a,n{a.map{_1*n}}", "function"),
            ("rb", "proc{n=_2;_1.map{|x|x*n}}", "function"),
            ("rb", "def f(a,n)=a.map{_1*n}", "function"),
            ("rb", "def f a,n\na.map{g _1,n}\nend\ndef g(x,n)=x*n # helper", "function"),
            (
                "rb",
                "require'prime';g=->x,n{x*n};f=->a,n,r=[]{x,*a=a;x ?f[a,n,r<<g[x,n]]:r}",
                "function",
            ),
            ("rb", "F=->a,n{a.map{G[_1,n]}};G=->x,n{x*n}", "function"),
            ("rb", "->a,n{a.map{g _1,n}};def g(x,n)=x*n", "function"),
            ("rb", "->n{->a{a.lazy.map{_1*n}}}", "function order=n,xs call=curried"),
            ("rb", "->a,n{a.each{p _1*n}}", "function answer=printed"),
            ("rb", "a=eval gets;n=gets.to_i;p a.map{_1*n}", "program"),
            ("rb", "_,*a,n=$<.read.split.map &:to_i;puts a.map{_1*n}", "program format=numbers"),
            ("rb", "a,n=$*.map{eval _1};p a.map{_1*n}", "program input=argv"),
            ("rb", "#!ruby -p0\na,n=$_.split.map{eval _1};$_=a.map{_1*n}", "program"),
        ],
    );
}

#[test]
fn python() {
    with_twins(
        "scale",
        ("*n", "+n"),
        &[
            ("py", "lambda a,n:[x*n for x in a]", "function"),
            ("py", "f=lambda a,n:a and[a[0]*n]+f(a[1:],n)", "function"),
            ("py", "lambda a,n:[floor(x*n)for x in a]\nfrom math import*", "function"),
            (
                "py",
                "def f(a,n,k=1):\n for x in a:yield g(x,n)*k\ng=lambda x,n:x*n # helper",
                "function",
            ),
            ("py", "lambda n:lambda a:map(lambda x:x*n/1,a)", "function order=n,xs call=curried"),
            ("py", "def f(a,n):print(*[x*n for x in a])", "function answer=printed"),
            ("py", "a,n=map(eval,open(0));print(tuple(x*n for x in a))", "program"),
            (
                "py",
                "import sys;_,*a,n=map(int,sys.argv[1:]);print([x*n for x in a])",
                "program input=argv format=numbers",
            ),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn rust() {
    with_twins(
        "scale",
        ("*n", "+n"),
        &[
            (
                "rs",
                "fn f(a:&[u8],n:u8)->Vec<u8>{a.iter().map(|x|g(*x,n)).collect()}fn g(x:u8,n:u8)->u8{x*n}",
                "function",
            ),
            ("rs", "|n:i32,a:Vec<i32>|a.into_iter().map(move|x|x*n)// done", "function order=n,xs"),
            ("rs", "|a,n|a.into_iter().map(move|x|x*n)", "function types=Vec<i64>,i64"),
            (
                "rs",
                "use std::iter::*;let f=|a:&[usize],n|Vec::from_iter(a.iter().map(|x|x*n));",
                "function types=_,usize",
            ),
            ("rs", "|a:&[i64],n:i64|a.iter().map(|x|x*n).collect()", "function returns=Vec<i64>"),
            (
                "rs",
                "|a:&[i64]|move|n|a.iter().map(move|x|x*n)",
                "function call=curried types=_,i64",
            ),
            (
                "rs",
                "|(a,n):(Vec<i8>,i8)|for x in a{print!(\"{} \",x*n)}",
                "function call=list answer=printed",
            ),
            (
                "rs",
                "fn main(){let v:Vec<i32>=std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace()\
             .flat_map(str::parse).collect();if let[_,a@..,n]=&v[..]{for x in a{println!(\"{}\",x*n)}}}",
                "program format=numbers",
            ),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn grids() {
    with_twins(
        "width",
        ("+0", "+1"),
        &[
            ("js", "g=>g.indexOf`\n`+0", "function"),
            ("rb", "->g{g[0].chars.size+0}", "function grid=rows"),
            ("py", "lambda g:len(g[0]+[])+0", "function grid=matrix"),
            ("py", "print(len(input())+0)", "program"),
            ("py", "print(len(eval(input())[0])+0)", "program grid=rows"),
            ("py", "print(len(open(0).read().split('\\n')[-1])+0)", "program newline=none"),
            ("rs", "|g|g.lines().next().unwrap().len()+0", "function types=&str"),
            ("rs", "|g|g[0].len()+0", "function grid=rows types=Vec<&str>"),
            ("rs", "|g:Vec<Vec<char>>|g[0].len()+0", "function grid=matrix"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn answers_are_liberal_in_form_and_strict_in_value() {
    let league = small_league();
    league.expect(
        "odd",
        &[
            ("js", "n=>n%2>0", "accepted"),
            ("py", "lambda n:n%2>0", "accepted"),
            ("py", "print(int(input())%2>0)", "accepted"),
            ("py", "lambda n:n%2*1.0", "accepted"),
            ("rb", "->n{n.odd?}", "wrong-answer: expected int, found `true`"),
            ("rs", "|n:u8|n%2>0", "wrong-answer: expected int, found `true`"),
            ("js", "n=>n%2||NaN", "wrong-answer: found `NaN`"),
            ("js", "n=>n%2||null", "wrong-answer: found `null`"),
            ("py", "print(int(input())%2,'done')", "wrong-answer: is followed by `done`"),
        ],
    );
    league.expect(
        "power",
        &[
            ("js", "n=>3n**n", "accepted"),
            ("js", "n=>3n**BigInt(n)", "accepted"),
            ("rs", "|n|3u128.pow(n as _)", "accepted"),
            ("js", "n=>3**n", "wrong-answer: is rounded"),
            ("py", "print(3.**int(input()))", "wrong-answer: is rounded"),
        ],
    );
    league.expect(
        "diagonal",
        &[
            ("py", "lambda n:zip(range(n),range(n))", "accepted"),
            ("rb", "->n{(0...n).zip 0..}", "accepted"),
            ("rs", "|n|(0..n).map(|i|[i,i])", "accepted"),
            ("rb", "gets.to_i.times{p [_1,_1]}", "accepted: output=items"),
            ("py", "lambda n:{(i,i)for i in range(n)}", "wrong-answer: a set, which is not a list"),
            ("rb", "->n{(0...n).to_h{[_1,_1]}}", "wrong-answer: a map, which is not a list"),
            ("rb", "->n{(0...n).zip(0..)if n>0}", "wrong-answer: `nil`"),
            (
                "js",
                "n=>[...Array(n).keys()].flatMap(i=>[i,i])",
                "wrong-answer: expected (int, int)",
            ),
            // Brackets may be the list's in every case, or its items' in every case, but not now one and now the other.
            (
                "py",
                "n=int(input());print([0,0]if n==1else[[i,i]for i in range(n)])",
                "wrong-answer",
            ),
        ],
    );
    league.expect(
        "twice",
        &[
            ("rb", "->s{s*2}", "accepted"),
            ("rb", "p gets.chomp*2", "accepted: output=quoted"),
            ("js", "s=>[...s,...s]", "accepted"),
            ("rs", "|s|s.repeat(2)", "accepted"),
            ("py", "print((input()*2).strip())", "wrong-answer"),
        ],
    );
    league.typed("zeros", "(n: int) -> list<int>", &[("n = 101", &format!("{:?}", [0; 101]))]);
    league.expect(
        "zeros",
        &[("js", "console.log(Array(101).fill(0));process", "wrong-answer: cut the list short")],
    );
}

/// Wherever the helper stands, and whatever it calls its parameters, it is right in both twins.
#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_right_helper_does_not_save_a_wrong_entry() {
    with_twins(
        "minus",
        ("+0", "+1"),
        &[
            ("js", "g=(a,b)=>a-b;f=(a,b)=>g(a,b)+0", "function"),
            ("js", "h=(a,b)=>g(a,b)+0\ng=(h,b)=>h-b", "function"),
            ("js", "f=(g,b)=>g-b;g=(a,b)=>f(a,b)+0", "function"),
            ("js", "function(a,b){return g(a,b)+0}\ng=(a,b)=>a-b", "function"),
            (
                "js",
                "// a=>b;c=>d\nM=Math;(a,b,k=M.abs(+0))=>g(a,b)+k,g=(a,b)=>a-b//;x=>0",
                "function",
            ),
            ("js", "(a,b)=>a.g(a,b)+0;Number.prototype.g=function(a,b){return a-b}", "function"),
            ("js", "h=(a,b)=>(b?g:Math.max)(a,b)+0;g=(a,b)=>a-b", "function"),
            (
                "js",
                "function h(a,b){x=[a].map(g)\nreturn x-b+0}\nfunction g(x,i){return x}",
                "function",
            ),
            ("js", "h=(a,b)=>eval('g(a,b)+0');g=(a,b)=>a-b", "function"),
            ("js", "h=(a,b)=>t[0](a,b)+0;t=[];t[0]=(a,b)=>a-b", "function"),
            ("js", "f=(a,b)=>a-b;h=(g=>(a,b)=>g(a,b)+0)(f)", "function"),
            ("js", "f=(a,b)=>a-b\n(a,b)=>f(a,b)+0", "function"),
            ("js", "eval('h=(a,b)=>g(a,b)+0;g=(a,b)=>a-b')", "function"),
            (
                "js",
                "f=(a,b)=>a-b;console.log(f(...(require('fs').readFileSync(0)+'').split`\n`)+0)",
                "program",
            ),
            ("js", "f=(a,b)=>a-b;console.log(f(...process.argv.slice(2))+0)", "program input=argv"),
            ("rb", "def h(a,b)=[b].sum{f a,_1}+0;def f(a,b)=a-b", "function"),
            ("rb", "proc{f(_1,_2)+0};def f(a,b)=a-b", "function"),
            (
                "rb",
                "class Integer;def m(b)=f(self,b)end;def h(a,b)=a.m(b)+0;def f(a,b)=a-b",
                "function",
            ),
            ("rb", "f=->a,b{a-b};p f[gets.to_i,gets.to_i]+0", "program"),
            ("py", "exec('h=lambda a,b:f(a,b)+0\\nf=lambda a,b:a-b')", "function"),
            ("py", "h=lambda a,b:[f for f in[f(a,b)]][0]+0\nf=lambda a,b:a-b", "function"),
            ("py", "f=lambda a=0,b=0:a-b\nprint(f(*map(int,open(0)))+0)", "program"),
            (
                "py",
                "f=lambda a,b:a-b\nif __name__=='__main__':print(f(*map(int,open(0)))+0)",
                "program",
            ),
            ("rb", "eval'def h(a,b)=f(a,b)+0;def f(a,b)=a-b'", "function"),
            ("py", "f=lambda a,b:a-b+0\ndef test():f(3,1)\ntest()", "function"),
            ("py", "f=lambda a,b:a-b+0\nprint(f(3,1))", "function"),
            ("rs", "const F:fn(i8,i8)->i8=|a,b|f(a,b)+0;fn f(a:i8,b:i8)->i8{a-b}", "function"),
            ("rs", "f=|a:i8,b:i8|a-b;h=|a:i8,b:i8|f(a,b)+0", "function"),
            ("js", "g=(a,b)=>a-b;module.exports=(a,b)=>g(a,b)+0", "function"),
            ("rb", "def g(a,b)=a-b;->a,b{g(a,b)+0}", "function"),
            ("rb", "h=->a,b{@g[a,b]+0};@g=->h,b{h-b}", "function"),
            ("rb", "k=0;->a,b{g(a,b)+0};def g(a,b)=a-b", "function"),
            ("py", "h=lambda a,b:g(a,b)+0\ng=lambda h,b:h-b\nr=range", "function"),
            ("py", "h=lambda a,b:g(a,b,0)if b else a+0\ng=lambda a,b,c:h(a-1,b-1)", "function"),
            ("rs", "fn h(a:i8,b:i8)->i8{g(a,b)+0}fn g(h:i8,b:i8)->i8{h-b}", "function"),
            ("rs", "|a:i8,b:i8|g(a,b)+0\nfn g(a:i8,b:i8)->i8{a-b}", "function"),
        ],
    );
    small_league().expect(
        "minus",
        &[("py", "h=lambda a,b:0\ng=lambda a,b:h(a,b)", "wrong-answer: `g` is taken as the entry")],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_lone_list_and_other_habits() {
    let league = small_league();
    league.typed("total", "(xs: list<int>) -> int", &[("xs = [3, 4, 5]", "12"), ("xs = [9]", "9")]);
    league.expect(
        "total",
        &[
            ("py", "print(sum(map(int,input().split())))", "accepted: format=row"),
            ("rb", "p$<.sum(&:to_i)", "accepted: format=column"),
            ("rb", "p$*.sum(&:to_i)", "accepted: input=argv format=row"),
            ("py", "print(sum(map(int,open(0)))+1)", "wrong-answer: program format="),
            ("rs", "|a:&[u64]|a.iter().sum()", "accepted: returns=u64"),
            (
                "rs",
                "fn f(a:impl Iterator<Item=u32>)->u32{a.sum()}",
                "accepted: types=IntoIter<u32>",
            ),
            ("py", "def f(a):print(sum(a));1/0", "accepted: answer=printed"),
            ("py", "def f(a):print(len(a));1/0", "runtime-error"),
        ],
    );
    league.expect(
        "minus",
        &[
            ("py", "a,b=map(int,input().split());print(a-b)", "accepted: format=line"),
            ("py", "from operator import sub", "accepted"),
        ],
    );
    league.expect(
        "echo",
        &[
            ("js", "s=>s", "wrong-answer: takes a full program"),
            ("rs", "|s|s", "compile-error: takes a full program"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn compile_errors_point_at_the_golfers_own_text() {
    small_league().expect(
        "minus",
        &[
            ("rs", "use std::*;\n  |a,b|a-c", "compile-error: entry.rs:2:10: error[E0425]"),
            ("rs", "|a,b|a.nope(b)", "compile-error: entry.rs:1:8: error[E0599]"),
            ("rs", "fn main(){\nlet é:u8=\"\";}", "compile-error: entry.rs:2:10"),
            ("rs", "|a,b,c|a", "compile-error: has 3 parameters"),
            ("rs", "\n|a:i32,b:i32|a/(a-b)", "runtime-error: entry.rs:2:14"),
            ("rs", "let f:No such type=|a:i8,b:i8|a-b;", "compile-error: entry.rs:1:10"),
            ("rs", "let f:No=|a:i8,b:i8|a-b;", "compile-error: entry.rs:1:7"),
            ("js", "console.log(process.argv[2]-)", "compile-error: entry.js:1"),
            ("js", "(a,b)=>\na-)", "compile-error: entry.js:2"),
            ("rb", "->a,b{a-", "compile-error: entry.rb:1"),
            ("py", "lambda a,b:\n a-b", "compile-error: entry.py:1"),
        ],
    );
}

/// Each fenced block in the page that names a language is an entry to `scale`. A comment before it
/// may give its expectation.
#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn the_examples_in_the_docs_hold() {
    let page = std::fs::read_to_string(repository().join("docs/entries.md")).unwrap();
    let parts: Vec<&str> = page.split("```").collect();
    let mut table = Vec::new();
    for pair in parts.chunks_exact(2) {
        let (language, code) = pair[1].split_once('\n').unwrap();
        let languages = [("js", "js"), ("ruby", "rb"), ("python", "py"), ("rust", "rs")];
        if let Some((_, extension)) = languages.iter().find(|(name, _)| *name == language) {
            let comment =
                pair[0].trim_end().strip_suffix(" -->").and_then(|text| text.rsplit_once("<!-- "));
            table.push((*extension, code, comment.map_or("accepted", |(_, expected)| expected)));
        }
    }
    assert!(table.len() > 10);
    small_league().expect("scale", &table);
}
