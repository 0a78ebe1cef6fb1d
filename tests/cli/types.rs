//! Characters, nones, ragged lists, sets and maps, as inputs and as answers.

use crate::support::{League, assert_has};

#[test]
fn characters_and_nones() {
    let league = League::new();
    league.typed(
        "fill",
        "(xs: list<char?>, c: char) -> list<char>",
        &[("xs = ['a', {}, 'é'], c = '-'", "'a-é'"), ("xs = [{}], c = ' '", "[' ']")],
    );
    league.expect(
        "fill",
        &[
            ("js", "(a,c)=>a.map(x=>x??c)", "accepted"),
            ("rb", "->a,c{a.map{_1||c}*''}", "accepted"),
            (
                "py",
                "import json;a=json.loads(input());c=input();print(*[x or c for x in a],sep='')",
                "accepted",
            ),
            (
                "rs",
                "|a,c|a.iter().map(|x|x.unwrap_or(c)).collect::<String>()",
                "accepted: Option<char>",
            ),
            ("js", "(a,c)=>a.map(x=>x)", "wrong-answer: item 2: expected char, found `null`"),
            ("py", "lambda a,c:[x or c*2for x in a+[]]", "wrong-answer: expected char"),
        ],
    );
    league.write("cases/fill/examples.toml", "[[case]]\ninput = { xs = [null], c = 'a' }");
    league.run(&["show", "fill"]).says(2, &["examples.toml:2", "none is written `{}`"]);
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn sets() {
    let league = League::new();
    league.typed(
        "halve",
        "(xs: set<int>) -> set<int>",
        &[("xs = [9, 2, 3]", "[1, 4]"), ("xs = []", "[]")],
    );
    league.expect(
        "halve",
        &[
            ("js", "s=>new Set([...s].map(x=>x>>1))", "accepted"),
            ("js", "a=>console.log(new Set(a.map(x=>x>>1)))", "accepted: set=list"),
            ("rb", "->s{s.to_a.map{_1/2}.uniq}", "accepted"),
            ("rb", "->s{s.map!{_1/2}}", "accepted"),
            ("py", "lambda s:{x//2for x in s|s}", "accepted"),
            ("py", "print({x//2for x in eval(input())})", "accepted"),
            (
                "rs",
                "|s|s.union(&s).map(|x|x/2).collect::<std::collections::BTreeSet<_>>()",
                "accepted: HashSet",
            ),
            ("py", "lambda s:[x//2for x in s]", "wrong-answer: found 1 twice"),
            ("py", "lambda s:{x//2+(x>8)for x in s}", "wrong-answer: 4 is missing"),
        ],
    );
}

#[test]
#[ignore = "slow: run it with `scripts/test -- --ignored`"]
fn maps() {
    let league = League::new();
    league.typed(
        "flip",
        "(m: map<string, int>) -> map<int, string>",
        &[("m = { a = 2, 'b c' = 1 }", "[[1, 'b c'], [2, 'a']]"), ("m = {}", "{}")],
    );
    league.expect(
        "flip",
        &[
            ("js", "m=>new Map([...m].map(p=>p.reverse()))", "accepted"),
            ("js", "o=>{r={};for(k in o)r[o[k]]=k;return r}", "accepted: map=object"),
            ("js", "a=>a.map(p=>p.reverse())", "accepted: map=pairs"),
            ("rb", ":invert.to_proc", "accepted"),
            ("py", "lambda m:{(m[k],k)for k in m}", "accepted"),
            ("py", "print({v:k for k,v in eval(input()).items()})", "accepted"),
            ("rs", "|m|m.keys().map(|&k|(m[k],k)).collect::<Vec<_>>()", "accepted: HashMap"),
            (
                "rb",
                "->m{m.invert.merge 1=>?x}",
                r#"wrong-answer: expected 1: \"b c\", found 1: \"x\""#,
            ),
        ],
    );
}

#[test]
fn ragged_lists_are_judged_shrunk_and_saved() {
    let league = League::new();
    league.typed("depth", "(xs: ragged<int>) -> int", &[("xs = 5", "0"), ("xs = [1, [2]]", "2")]);
    league.write(
        "cases/depth/rules.js",
        "const depth = (x) => (x.map ? 1 + Math.max(0, ...x.map(depth)) : 0);
        const draw = (r, n) => (n && r.bool(0.8) ? [draw(r, n - 1), 7, draw(r, n - 1)] : r.int(0, 99));
        export const solve = ({ xs }) => depth(xs);
        export const generate = (r) => ({ xs: draw(r, 4) });",
    );
    league.expect(
        "depth",
        &[
            ("py", "f=lambda x:x*0==[]and-~max(map(f,x+[0]))", "accepted"),
            (
                "rs",
                "|s|s.bytes().scan(0,|d,c|{*d+=(c==91)as u8;*d-=(c==93)as u8;Some(*d)}).max()",
                "accepted: ragged=text",
            ),
            ("rs", "|a|a.depth()", "compile-error: comes as its JSON text"),
        ],
    );
    league.write("depth.js", "f=x=>x.map?Math.min(2,1+Math.max(0,...x.map(f))):0");
    let report = league.json(&["fuzz", "depth.js", "--time", "1s", "--save"])["reports"][0].take();
    assert_eq!(report["failure"]["input"]["xs"], serde_json::json!([[[]]]));
    assert_has(&report["failure"]["rerun"], "-i '[[[]]]'");
    assert_eq!(league.json(&["show", "depth"])["fixed"], 3);
}

#[test]
fn rules_see_null_arrays_and_maps() {
    let league = League::new();
    league.typed("t", "(m: map<char, set<int>>, n: int?) -> map<char, int?>", &[]);
    league
        .write("cases/t/examples.toml", "[[case]]\ninput = { m = { a = [3, 1] }, n = {} }")
        .write(
            "cases/t/rules.js",
            "export const solve = ({ m, n }) => new Map([['a', m.get('a')[1]], ['b', n]]);",
        );
    let example = league.json(&["show", "t"])["examples"][0].take();
    assert_eq!(example["answer"], serde_json::json!([["a", 1], ["b", null]]));
    league
        .run(&["verify", "t", "-i", "{a: {3, 1}}", "-i", "null", "--answer", "{b: null, a: 1}"])
        .says(0, &[]);
}
