//! Functions in C, Perl and Lua, as golfers post them.

use crate::fixtures::small_league;
use crate::support::{League, assert_has};

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn c_takes_old_style_definitions() {
    let league = small_league();
    league.expect_twins(
        "minus",
        &[
            ("c", "f(a,b){a=-b+a*1+0*b;return a;}", "function", ("-b", "b")),
            ("c", "f(b,a,t){t=a-b;a=t;}", "order=b,a", ("t=a-b", "t+=a-b")),
            ("c", "g(x){return-x;}f(a,b){return a+g(b);}", "f(a, b)", ("-x", "~x")),
            (
                "c",
                "#define int long\ntypedef float F;F f(a,b)F a;int b;{return a-b;}",
                "function",
                ("a-b", "a*b"),
            ),
            ("c", "f(int*a,int b){*a-=b;}", "through-pointer", ("-=", "+=")),
            ("c", "$(a,b){return a-b;}", "$(a, b)", ("a-b", "a+b")),
            ("c", "é(a,b){return a-b;}", "é(a, b)", ("a-b", "a+b")),
            ("c", "read;write(a,b){return a-b;}", "write(a, b)", ("a-b", "a+b")),
        ],
    );
    league.expect(
        "minus",
        &[
            ("c", "main(a,b){g(a,b);}", "compile-error: undefined reference"),
            ("c", "f(a,b){a=a-b}", "compile-error: entry.c:1"),
            ("c", "x;", "rejected: no function"),
            ("c", "#define f(a,b)a-b", "rejected: a macro is not taken"),
            ("awk", "func f(a,b){return a-b}", "rejected: AWK takes only full programs"),
        ],
    );
    league.pasted("big", "(n: int) -> int", "", "1 -> 1\n4294967297 -> 1");
    league.expect(
        "big",
        &[
            ("c", "f(n){return n%2;}", "rejected: does not fit"),
            ("c", "f(long n){return n%2;}", "accepted"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn c_takes_arrays_with_a_length_and_strings() {
    let league = small_league();
    // A wrong entry that takes an address for a length runs until its time is up.
    league.write("judge.toml", "[limits]\ntime = '1s'");
    league.expect_twins(
        "scale",
        &[
            ("c", "f(a,l,n)int*a;{for(;l--;)a[l]*=n;}", "answer=mutated", ("l--;", "--l>0;")),
            (
                "c",
                "f(l,a,n)long*a;{for(;l--;)printf(\"%ld \",*a++*n);}",
                "length-before",
                ("*n", "+n"),
            ),
            (
                "c",
                "f(int*a,int*e,int n,int*o){for(;a<e;)*o++=*a++*n;}",
                "end-pointer,buffer",
                ("*n", "+n"),
            ),
        ],
    );
    league.expect_twins(
        "twice",
        &[
            ("c", "f(s){printf(\"%s%s\",s,s);}", "answer=printed", ("%s%s", "%s")),
            ("c", "void f(char*s){strcat(s,strdup(s));}", "answer=mutated", ("strcat", "strcpy")),
            ("c", "b[99];f(int*s){s=wcscat(wcscpy(b,s),s);}", "function", ("wcscat", "wcscpy")),
        ],
    );
    league.expect_twins(
        "width",
        &[("c", "f(char**g){g=strlen(*g);}", "grid=rows", ("(*g)", "(*g)|2"))],
    );
    league.pasted(
        "evens",
        "(xs: list<int>) -> list<int>",
        "",
        "[1, 2, 0] -> [2, 0]\n[4, 3] -> [4]\n[1] -> []",
    );
    let filter = "i,j;f(a,n)int*a;{for(i=j=0;i<n;i++)a[i]%2?:(a[j++]=a[i]);n=j;}";
    league.expect_twins("evens", &[("c", filter, "returned-length", ("n=j", "n=i"))]);
    league.pasted(
        "corner",
        "(m: list<list<int>>) -> int",
        "",
        "[[1, 2, 3], [4, 5, 6]] -> 6\n[[7], [8], [9]] -> 9\n[[1, 2], [3, 4]] -> 4",
    );
    league.expect_twins(
        "corner",
        &[
            ("c", "f(m,h,w)int**m;{h=m[h-1][w-1];}", "height-width", ("w-1", "0")),
            ("c", "f(int h,int w,int(*m)[w]){h=m[h-1][w-1];}", "length-before", ("w-1", "0")),
            ("c", "f(int w,int h,int m[h][w]){w=m[h-1][w-1];}", "length-before", ("[w-1]", "[0]")),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn perl_takes_subs() {
    let league = small_league();
    league.expect_twins(
        "scale",
        &[
            ("pl", "sub{$n=pop;map$_*$n,@{+pop}}", "function", ("*", "+")),
            ("pl", "sub f{$n=pop;[map$_*$n,@_]}", "scalar-context", ("*", "+")),
            ("pl", "$,=$\\=$/=$\"=0;$f=sub{$_*=$_[1]for@{$_[0]}}", "answer=mutated", ("*=", "+=")),
            ("pl", "sub{$n=pop;$_*=$n for@_}", "answer=mutated", ("*=", "+=")),
        ],
    );
    league.expect_twins("twice", &[("pl", "sub{$_[0]x2}", "function", ("x2", "x3"))]);
    let newer = [("pl", "sub($s){$s x2}", "accepted"), ("pl", "sub{$_[0]x2|''}", "wrong-answer")];
    league.expect_with("twice", &["--flags", "-E"], &newer);
    league.expect_with("twice", &["--flags", "-e"], &[("pl", "sub{$_[0]x2|''}", "accepted")]);
    league.pasted("back", "(s: string) -> string", "", "'aé' -> 'éa'\n'12' -> '21'\n'' -> ''");
    league.expect_twins("back", &[("pl", "sub{''.reverse@_}", "decoded", ("reverse", "pop"))]);
    league.expect(
        "minus",
        &[
            ("pl", "sub{$_[0]-$_[1]-1e-15}", "wrong-answer"),
            ("pl", "sub{$_[0]-$_[1]||''}", "wrong-answer"),
            ("pl", "sub{$_[0]-$_[1],0}", "wrong-answer"),
            ("pl", "sub g{$_[0]-$_[1]}print 1+g pop,pop", "wrong-answer"),
            ("pl", "sub g{$_[0]-$_[1]}print 1+g<>,<>", "wrong-answer"),
            ("pl", "sub{last}", "runtime-error"),
        ],
    );
}

#[test]
fn lua_takes_functions() {
    let league = small_league();
    league.expect_twins(
        "minus",
        &[
            ("lua", "load'a,b=...return a-b'", "function", ("a-b", "a+b")),
            ("lua", "m=math.abs function(a,b)return m(a)-b end", "function", ("-b", "+b")),
            (
                "lua",
                "local function g(x)return-x end local function f(a,b)return a+g(b)end",
                "f(a, b)",
                ("-x", "x"),
            ),
            (
                "lua",
                "return function(b,a)type,next=0 return a-b end --function",
                "order=b,a",
                ("a-b", "a*b"),
            ),
        ],
    );
    league.expect(
        "minus",
        &[
            ("lua", "function g(a,b)return a-b end print(1+g(...))", "wrong-answer"),
            (
                "lua",
                "function g(a,b)return a-b end print(1+g(io.read(),io.read()))",
                "wrong-answer",
            ),
            ("lua", "function(a,b)return''..a-b end", "wrong-answer"),
        ],
    );
    league.expect_twins(
        "twice",
        &[("lua", "function(s)return s:gsub('.+','%0%0')end", "function", ("%0%0", "%0"))],
    );
    league.pasted("both", "(a: int, b: int) -> (int, int)", "", "7, 2 -> (3, 1)\n9, 5 -> (1, 4)");
    league.expect_twins(
        "both",
        &[("lua", "function(a,b)return a//b,a%b end", "many-values", ("a%b", "b"))],
    );
}

#[test]
fn c_may_return_bytes_through_an_int_pointer_unless_its_strings_are_wide() {
    let league = League::new();
    league.pasted("first", "(s: string) -> string", "", "\"hello\" -> \"h\"\n\"x\" -> \"x\"");
    let rows = [
        ("c", "*f(char*s){return*s<120?\"h\":\"x\";}", "accepted: style=as-chars"),
        ("c", "*f(int*s){s[1]=0;return s;}", "accepted"),
        ("c", "*f(char*s){return s;}", "rejected"),
        ("c", "*f(int*s){return s;}", "rejected"),
        ("c", "#include<wchar.h>\nwchar_t*f(char*s){return*s<120?L\"hello\":L\"x\";}", "rejected"),
        ("c", "f(char*s,int*o){for(;*o++=*s++;);}", "rejected"),
    ];
    league.expect("first", &rows);
    let cases = "\"ab cd\" -> [\"ab\", \"cd\"]\n\"code golf\" -> [\"code\", \"golf\"]";
    league.pasted("split", "(s: string) -> list<string>", "", cases);
    let body = "f(char*s){*r=strtok(s,\" \");r[1]=strtok(0,\" \");return r;}";
    for stars in ["*", "**"] {
        let code = format!("char*r[3];{stars}{body}");
        league.expect_twins("split", &[("c", &code, "as-chars", ("0,\" ", "0,\"dl"))]);
    }
}

#[test]
fn a_style_can_be_pinned_only_where_the_language_has_it() {
    let league = small_league();
    let code = "f(l,a,n)int*a;{for(;l--;)a[l]*=n;}";
    let found = league.check("scale", "a.c", code, &[]);
    assert_has(&found["called"], "each array after its length");
    let pinned = |shape: &str| league.check("scale", "a.c", code, &["--shape", shape]);
    assert_eq!(pinned(found["shape"].as_str().unwrap())["verdict"], "accepted");
    let with_default = found["shape"].as_str().unwrap().replace("style=", "style=same-length,");
    assert_eq!(pinned(&with_default)["verdict"], "accepted");
    assert_has(&pinned("function style=length-befor")["failure"]["message"], "`length-before`");
    assert_has(
        &pinned("function style=no-length,end-pointer")["failure"]["message"],
        "rule each other out",
    );
    assert_eq!(
        league.check("scale", "a.rb", "1", &["--shape", "function style=buffer"])["verdict"],
        "judge-error"
    );
}
