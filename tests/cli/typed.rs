//! Functions in the typed languages, as golfers post them.

use crate::support::League;

const CHALLENGES: [(&str, &str, &str); 9] = [
    ("shout", "(s: string) -> string", "\"ab c\" -> \"AB C\"\n\"golf\" -> \"GOLF\""),
    ("mirror", "(s: string) -> string", "\"ab c\" -> \"c ba\"\n\"golf\" -> \"flog\""),
    ("order", "(xs: list<int>) -> list<int>", "[3, 1, 2] -> [1, 2, 3]\n[5, -5] -> [-5, 5]"),
    ("total", "(xs: list<int>) -> int", "[3, 1, 2] -> 6\n[5, -6] -> -1\n[] -> 0"),
    ("count", "(n: int) -> list<int>", "1 -> [1]\n3 -> [1, 2, 3]\n4 -> [1, 2, 3, 4]"),
    ("pick", "(xs: list<int>, at: int) -> int", "[7, 8, 9], 1 -> 8\n[4, 5], 0 -> 4"),
    ("power", "(a: int, b: int) -> int", "2, 5 -> 32\n3, 2 -> 9\n10, 12 -> 1000000000000"),
    ("twice", "(n: int) -> int", "2 -> 4\n21 -> 42\n0 -> 0"),
    ("sums", "(m: list<list<int>>) -> list<int>", "[[1, 2], [3, 4]] -> [3, 7]\n[[5]] -> [5]"),
];

fn league() -> League {
    let league = League::new();
    for (name, signature, cases) in CHALLENGES {
        league.pasted(name, signature, "", cases);
    }
    league.pasted(
        "evens",
        "(n: int) -> int",
        "convention = \"sequence\"",
        "1 -> 2\n2 -> 4\n5 -> 10",
    );
    league
}

/// Each line is a challenge, a source with `⏎` for a newline, and perhaps ` ⇒ ` and what to expect.
fn expect(extension: &str, table: &str) {
    let rows = table.lines().filter_map(|line| line.trim().split_once(' '));
    let (league, mut by_challenge) = (league(), std::collections::BTreeMap::<_, Vec<_>>::new());
    for (challenge, rest) in rows {
        let (code, expected) = rest.split_once(" ⇒ ").unwrap_or((rest, "accepted"));
        by_challenge.entry(challenge).or_default().push((
            extension,
            code.replace('⏎', "\n"),
            expected,
        ));
    }
    by_challenge.iter().for_each(|(challenge, rows)| league.expect(challenge, rows));
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn forty_rust_closures_are_taken() {
    expect(
        "rs",
        r#"
        order |a:&mut[_]|a.sort() ⇒ accepted: types=&mut[i64]
        order <[_]>::sort
        order <[i32]>::sort_unstable
        order |a:&mut Vec<_>|a.sort()
        order |mut a:Vec<_>|{a.sort();a}
        order |a|std::collections::BTreeSet::from_iter(a).into_iter()
        order |a:&[_],r:&mut Vec<_>|{r.extend(a);r.sort()} ⇒ accepted: answer=argument
        order |a:&mut std::collections::VecDeque<_>|a.make_contiguous().sort()
        order fn f<T:Ord>(a:&mut[T]){a.sort()}
        shout |s|s.flat_map(char::to_uppercase).collect::<String>() ⇒ accepted: types=Chars
        shout |s:std::str::Chars|s.map(|c|c.to_ascii_uppercase())
        shout str::to_uppercase
        shout str::make_ascii_uppercase
        shout <[u8]>::make_ascii_uppercase
        shout |s:&mut[u8]|for c in s{if*c>96{*c-=32}}
        shout |s:&mut Vec<u8>|s.make_ascii_uppercase()
        shout |s:&mut dyn Iterator<Item=char>|s.for_each(|c|print!("{}",c.to_uppercase()))
        shout |s:&str,r:&mut String|*r=s.to_uppercase()
        shout fn f(){for l in std::io::stdin().lines(){print!("{}",l.unwrap().to_uppercase())}} ⇒ accepted: input=stdin
        mirror |s|s.rev()
        mirror |s:&mut[_]|s.reverse()
        mirror |s|s.chars().rev().collect()
        mirror |s:&str|s.rsplit("").collect()
        total |a:&mut dyn Iterator<Item=i32>|a.sum()
        total |a:&mut dyn Iterator<Item=_>|a.fold(0,|s,x|s+x)
        total |a:Box<dyn Iterator<Item=i64>>|a.sum()
        total fn f(a:impl Iterator<Item=i32>)->i32{a.sum()}
        total Iterator::sum
        total |a:&Vec<_>|a.iter().sum()
        total |a:&[_],r:&mut _|for x in a{*r+=x}
        count |n|(1..=n).map(|i|format!("{i}").parse().unwrap())
        count |n|1..=n
        count |n,v:&mut Vec<_>|v.extend(1..=n)
        pick |a:&[_],i|a[i]
        pick |i|move|a:Vec<_>|a[i]
        pick macro_rules!f{($a:expr,$i:expr)=>{$a[$i]}}
        power i64::pow
        power |a,b|a.pow(b as _)
        twice |n:&mut i32|*n*=2
        twice |n|*n*=2
        twice macro_rules!f{($n:tt)=>{$n+$n}}
        sums |m:&[&[_]]|m.iter().map(|r|r.iter().sum())
        sums |m:Vec<Vec<_>>|m.into_iter().map(|r|r.into_iter().sum())
        evens |_|(2..).step_by(2) ⇒ accepted: unused=one
        order |a:&mut[_]|a.reverse() ⇒ wrong-answer
        shout |s:&mut[u8]|for c in s{*c-=32} ⇒ wrong-answer
        count |n,v:&mut Vec<_>|v.extend(1..n) ⇒ wrong-answer
        twice macro_rules!f{($n:tt)=>{$n*$n}} ⇒ wrong-answer
        "#,
    );
}

#[test]
fn a_closure_that_no_types_suit_gets_one_error() {
    let report = league().check("twice", "a.rs", "|n|n.a()+n.b()+n.c()", &[]).to_string();
    assert!(report.contains("none of the parameter types that were tried"), "{report}");
    assert_eq!(report.matches("error[").count(), 1, "{report}");
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn haskell_takes_names_operators_and_expressions() {
    expect(
        "hs",
        r#"
        shout import Data.Char⏎map toUpper
        shout (toUpper<$>)⏎import Data.Char
        shout import Data.Char;f s=putStr$toUpper<$>s ⇒ accepted: returns=IO
        shout map toUpper ⇒ compile-error: toUpper
        order f[]=[]⏎f(x:r)=f[y|y<-r,y<x]++x:f[y|y<-r,y>=x]
        order foldr(#)[]⏎x#l|(a,b)<-span(<x)l=a++x:b
        order reverse ⇒ wrong-answer
        total f=foldr(+)0
        count (`take`[1..])
        count f n=read$show[1..n]
        pick f::Int->[a]->a⏎f n⏎  |n<1=head⏎  |1>0=f(n-1).tail ⇒ accepted: order=at,xs
        power a!0=1;a!b=a*a!(b-1)
        power uncurry(^) ⇒ accepted: call=list
        twice {-#LANGUAGE LambdaCase#-}⏎\case 0->0;n->n/0.5
        sums map sum
        count f n=do x<-[1..n];[x]
        total f l=sum l⏎(a#b)c=f a+1 ⇒ rejected
        mirror interact reverse ⇒ accepted: newline=none
        evens [2,4..] ⇒ accepted: terms=all
        "#,
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn java_takes_lambdas_references_and_methods() {
    expect(
        "java",
        r#"
        shout String::toUpperCase
        shout s->{for(int c:s)System.out.printf("%c",c>96?c-32:c);}
        shout s->s.split(" ")[0].toUpperCase() ⇒ wrong-answer
        mirror StringBuffer::reverse
        order a->java.util.Arrays.sort(a)
        order import java.util.*;⏎L->{Collections.sort(L);return L;};
        order a->Arrays.sort(a) ⇒ compile-error: Arrays
        order s->s.sorted()
        total int f(int...a){int s=0;for(int x:a)s+=x;return s;}
        pick i->l->l.get(i) ⇒ accepted: order=at,xs call=curried
        power (a,b)->{var r=a;for(;b-->1;)r*=a;return r;} ⇒ accepted: types=long,long
        power java.util.function.IntBinaryOperator f=(a,b)->(int)Math.pow(a,b); ⇒ wrong-answer
        power a->b->(long)g(a,b)⏎double g(int a,int b){return Math.pow(a,b);}
        twice int f(int n,int...a){return n*2;}
        twice v->new java.util.Scanner(System.in).nextInt()*2 ⇒ accepted: input=stdin
        twice (Long n)->n*2
        sums m->java.util.Arrays.stream(m).map(r->{int s=0;for(int x:r)s+=x;return s;})
        evens v->{for(int i=0;;)System.out.println(i+=2);} ⇒ accepted: unused=one
        "#,
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn go_takes_declarations_and_literals() {
    expect(
        "go",
        r#"
        shout import."strings"⏎func f(s string)string{return ToUpper(s)}
        shout import("bytes";"os");func(s[]byte){os.Stdout.Write(bytes.ToUpper(s))}
        shout func(s string)string{return strings.ToUpper(s)} ⇒ compile-error: strings
        mirror func(s[]rune)(r[]rune){for _,c:=range s{r=append([]rune{c},r...)};return}
        order import"sort"⏎sort.Ints
        total func f[T int](a[]T)(s T){for _,x:=range a{s+=x};return}
        total f:=func(a...int)(s int){for _,x:=range a{s-=x};return} ⇒ wrong-answer
        power import."math/big";func f(a,b*Int)*Int{return a.Exp(a,b,nil)}
        power func f(a,b int32)int32{if b<1{return 1};return a*f(a,b-1)} ⇒ wrong-answer
        twice package main⏎func f(n*int){*n*=2}
        "#,
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn cpp_takes_functions_lambdas_and_references() {
    expect(
        "cpp",
        r#"
        shout [](auto&s){for(auto&c:s)c-=c>96?32:0;}
        shout [](auto s){for(;*s;s++)*s-=*s>96?32:0;}
        shout #import<iostream>⏎#define S std::string⏎void f(S s){for(char c:s)std::cout<<char(toupper(c));}
        shout [](std::string s){return s;} ⇒ compile-error
        mirror template<class T>T f(T s){return{s.rbegin(),s.rend()};}
        order #import<algorithm>⏎[](auto b,auto e){std::sort(b,e);} ⇒ accepted: lengths=after
        order [](auto&l){l.sort();}
        total [](auto a,int&r){r=0;for(int x:a)r+=x;} ⇒ accepted: answer=argument
        total int f(int*a,int n){return n?*a+f(a+1,n-1):0;}
        total [](auto a,int r){for(int x:a)r+=x;} ⇒ rejected
        count [](int n,auto&v){for(int i=0;i<n;)v.push_back(++i);}
        power long f(int a,int b,long r=1){return b?f(a,b-1,r*a):r;}
        power auto f=[](int a,int b){int r=1;for(;b--;)r*=a;return r;}; ⇒ wrong-answer
        pick [](auto v,int i){return v.shift(i)[0];}
        shout [](auto s,auto&o){for(int c:s)o<<char(c>96?c-32:c);}
        order #import<algorithm>⏎std::ranges::sort
        twice [](int&n){n*=2;}
        sums #import<vector>⏎using namespace std;[](vector<vector<int>>m){vector<int>r;for(auto l:m){r.push_back(0);for(int x:l)r.back()+=x;}return r;}
        "#,
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn a_pinned_type_carries_no_code() {
    let league = league();
    let check =
        |shape| league.check("twice", "a.cpp", "[](auto n){return n*2;}", &["--shape", shape]);
    assert_eq!(check("function types=long")["verdict"], "accepted");
    assert_eq!(check("function types=decltype(1)")["verdict"], "compile-error");
}
