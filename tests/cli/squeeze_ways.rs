//! `judge squeeze` in compiled languages, and the savings that need more than an edit.

use crate::squeeze::{SLOW, allow_only, down_to, league, notes, tricks};

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn rust_and_c_are_compiled_many_at_a_time_and_get_formulas() {
    let league = league();
    league.generating("third", "(n: int) -> int", "+(n % 3 == 2)", "n: r.int(0, 1000)");
    for (file, code, size) in [
        ("a.rs", "fn f(n:i64)->i64{if n%3==2{1}else{0}}", "|n|n%3/2".len()),
        ("a.c", "f(n){return n%3==0?0:n%3==1?0:1;}", "f(n){return n%3>1;}".len()),
        ("b.c", "main(n){scanf(\"%d\",&n);printf(\"%d\",n % 3 == 2);}", 44),
    ] {
        let made = down_to(&league, ("third", file), code, size);
        assert_eq!(made["reports"][0]["verdict"], "accepted");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn functions_and_programs_in_the_typed_languages_are_compiled_together() {
    let league = league();
    // Each case of a program's proof is a process.
    league.write("judge.toml", "generated = 8");
    for (file, code) in [
        ("f.cpp", "[](int n){return n*2+0;}"),
        ("p.cpp", "#include<cstdio>\nmain(int n){scanf(\"%d\",&n);/*it's*/printf(\"%d\",n*2);}"),
        ("f.go", "func(n int)int{return n*2+0}"),
        ("p.go", "package main\nimport.\"fmt\"\nfunc main(){n:=0;Scan(&n);Print(n*2+0)}"),
        ("f.hs", "f n=n*2+0"),
        ("p.hs", "module Main where\nmain=do n<-readLn;print$n*2+0"),
        ("f.java", "n->n*2+0"),
        (
            "p.java",
            "interface M{static void main(String[]a){System.out.print(new java.util.Scanner(System.in).nextInt()*2+ 0);}}",
        ),
    ] {
        let made = down_to(&league, ("double", file), code, code.len() - 1);
        assert!(!notes(&made).contains(SLOW), "{made}");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn what_a_source_does_before_main_costs_no_other_source() {
    let league = league();
    // Many candidates divide by zero while the binary starts.
    let code =
        "#include<cstdio>\nint a=2,b=4/a;main(int n){scanf(\"%d\",&n);printf(\"%d\",n*b+0);}";
    allow_only(&league, "double", r"\/a;");
    down_to(&league, ("double", "a.cpp"), code, code.len() - 2);

    let code = "#include<cstdio>\nint n,a=scanf(\"%d\",&n),b=4/a;main(){printf(\"%d\",n*2 );}";
    let made = down_to(&league, ("double", "b.cpp"), code, code.len() - 1);
    assert!(notes(&made).contains(SLOW), "{made}");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_slice_is_found_by_the_values_of_a_longer_expression() {
    let league = league();
    let input = "s: Array.from({ length: r.int(4, 9) }, () => 'abcdefg'[r.int(0, 6)]).join(''), n: r.int(0, 3)";
    league.generating("tail", "(s: string, n: int) -> string", "s.slice(n)", input);
    for (file, code, short) in [
        ("a.py", "lambda s,n:s.removeprefix(s.ljust(9)[:n])", "lambda s,n:s[n:]"),
        ("a.js", "s=>n=>s.replace(RegExp(`.{${n}}`),'')", "s=>n=>s.slice(n)"),
        ("a.rb", "->s,n{s.sub(/.{#{n}}/,'')}", "->s,n{s[n..]}"),
    ] {
        let made = down_to(&league, ("tail", file), code, short.len());
        assert!(tricks(&made).contains(&"a shorter expression"), "{made}");
    }
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_program_becomes_a_function_and_a_loop_a_recursion() {
    let league = league();
    for (file, code, size) in [
        ("a.py", "print(int(input())*2)", 12),
        ("a.js", "console.log(require('fs').readFileSync(0)*2)", 6),
        ("a.rb", "p gets.to_i*2", 8),
    ] {
        down_to(&league, ("double", file), code, size);
    }
    let gcd = "(function f(a, b) { return b ? f(b, a % b) : a; })(a, b)";
    league.generating("gcd", "(a: int, b: int) -> int", gcd, "a: r.int(1, 999), b: r.int(1, 999)");
    let made = down_to(&league, ("gcd", "b.py"), "def f(a,b):\n while b:a,b=b,a%b\n return a", 35);
    assert!(tricks(&made).contains(&"recursion for a loop on two"), "{made}");
    let squares = "[...`${n}`].reduce((sum, digit) => sum + digit * digit, 0)";
    league.generating("squares", "(n: int) -> int", squares, "n: r.int(0, 999999)");
    let code = "def f(n,t=0):\n while n:t+=(n%10)**2;n//=10\n return t";
    let made = down_to(&league, ("squares", "c.py"), code, 34);
    assert!(tricks(&made).contains(&"an assignment written out"), "{made}");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn an_integer_beyond_the_answers_is_the_same_printed_or_returned() {
    let league = league();
    league.write("t.txt", "1 -> 2\n3 -> 10\n12 -> 145\n7 -> 50");
    league.write("a.py", "print(int(input())**2+1)");
    let made = league.json(&["squeeze", "a.py", "--cases", "t.txt", "--time", "10s"]);
    assert_eq!(made["reports"][0]["shape"], "function", "{made}");
}

#[test]
fn what_a_squeeze_cannot_heed_is_refused() {
    let league = league();
    league.write("t.txt", "1 -> 2\n5 -> 10").write("a.py", "lambda n:n*2").write("b.js", "n=>n*2");
    let squeeze = |more: &[&str]| league.run(&[&["squeeze", "--cases", "t.txt"], more].concat());
    squeeze(&[]).says(2, &["--lang"]);
    squeeze(&["--lang", "python", "--shape", "program"]).says(2, &["need an entry"]);
    squeeze(&["a.py", "b.js"]).says(2, &["b.js and a.py are not in one language"]);
}
