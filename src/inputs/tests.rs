use proptest::prelude::*;

use super::*;
use crate::value::tests::{any_type, seeded, value_of};
use crate::value::{Dialect, Loose, Parameter};

const WIDTHS: [Width; 5] = [Width::Exact, Width::Usual, Width::Larger, Width::Wide, Width::Widest];

fn stated(signature: &Signature, text: &str) -> Result<Inputs, String> {
    let table: std::collections::BTreeMap<String, Rule> =
        toml::from_str(text).map_err(|error| error.to_string())?;
    Inputs::new(signature, table).map_err(|(_, problem)| problem)
}

fn input(signature: &Signature, text: &str) -> Vec<Value> {
    let types = signature.parameters.iter().map(|it| it.ty.clone()).collect();
    let all =
        Loose::of_literal(&format!("[{text}]")).unwrap().fit(&Type::Tuple(types), Dialect::TOML);
    all.unwrap().items().to_vec()
}

/// Some inputs that are drawn, and two variations of each.
fn drawn(inputs: &Inputs, count: u32) -> Vec<Vec<Value>> {
    let mut random = Random::new("", "test", 0);
    let size = |at| f64::from(at) / f64::from(count);
    let all = (0..count).filter_map(|at| inputs.draw(&mut random, size(at), &[])).collect_vec();
    let varied = all.iter().filter_map(|it| inputs.vary(it, &all[0], &mut random)).collect_vec();
    let mentions = inputs.mentions("f([7, 9], 'ab c', -400)", all.iter().map(|it| &it[..]));
    let near = all.iter().filter_map(|it| inputs.near(it, &mentions, &mut random)).collect_vec();
    [all, varied, near].concat()
}

/// What is inferred must allow the cases, also once it is written and read again.
fn infers_soundly(signature: &Signature, cases: &[Vec<Value>]) {
    for width in WIDTHS {
        let inferred =
            Inputs::infer(signature, &cases.iter().map(|it| &it[..]).collect_vec(), width);
        let text = inferred.written().join("\n");
        let read = stated(signature, &text).unwrap_or_else(|problem| panic!("{text}: {problem}"));
        for case in cases.iter().chain(&drawn(&inferred, 3)) {
            assert!(inferred.allows(case) && read.allows(case), "{text} rules out {case:?}");
        }
    }
}

fn typed_cases() -> impl Strategy<Value = (Vec<Type>, Vec<Vec<Value>>)> {
    prop::collection::vec(any_type(), 1..4).prop_flat_map(|types| {
        let case = types.iter().map(value_of).collect_vec();
        (Just(types), prop::collection::vec(case, 1..7))
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn what_is_inferred_allows_its_cases((types, cases) in typed_cases()) {
        let parameter = |(at, ty)| Parameter { name: format!("p{at}"), ty };
        let parameters = types.into_iter().enumerate().map(parameter).collect();
        infers_soundly(&Signature { parameters, answer: Type::Int }, &cases);
    }

    #[test]
    fn what_is_inferred_from_strings_allows_them(
        all in prop::collection::vec("[0-2]{1,2}:[0-9]{2}|[A-C][a-c]{0,2}([ -][a-c(]{1,2}){0,2}|[()\\[\\]]{0,4}", 1..6)
    ) {
        let signature = Signature::parse("(s: string) -> int").unwrap();
        infers_soundly(&signature, &all.into_iter().map(|it| vec![Value::String(it)]).collect_vec());
    }

    #[test]
    fn what_is_inferred_from_texts_allows_them(
        all in prop::collection::vec("(([0-3]|-?[0-9]{1,2}|[a-c]{1,2})( {1,2}([0-3]|[a-c])){0,2} ?\n){0,3}[1a]?", 1..5)
    ) {
        let case = |text: String| vec![Value::Text(text.into()), Value::List(Vec::new())];
        infers_soundly(&Signature::text(), &all.into_iter().map(case).collect_vec());
    }
}

/// A signature, its rules, an input that they allow, and some that they do not.
const RULES: [(&str, &str, &str, &[&str]); 15] = [
    ("n: int", "n = { from = -3, to = 30, step = 3, except = [9] }", "-3", &["33", "1", "9"]),
    ("n: bigint", "n = { from = 5, to = '1000000000000000000000' }", "5", &["4"]),
    ("x: float", "x = { from = 0, to = 1.5, digits = 1 }", "1.5", &["0.25", "-0.1"]),
    (
        "s: string",
        "s = { pattern = '[a-z]{1,6}( [a-z]{1,6}){0,4}' }",
        r#""a b""#,
        &[r#""a ""#, r#""""#],
    ),
    (
        "s: string",
        "s = { balanced = '()[]', length = [2, 12] }",
        r#""([])""#,
        &[r#""([)]""#, r#""""#],
    ),
    (
        "s: string",
        "s = { characters = 'a-f', distinct = true, length = 3 }",
        r#""fab""#,
        &[r#""aba""#, r#""abg""#],
    ),
    (
        "xs: list<int>",
        "xs = { length = [1, 8], items = { from = -5, to = 20 }, sorted = true }",
        "[1, 1]",
        &["[]", "[2, 1]", "[21]"],
    ),
    ("xs: list<int>", "xs = { permutation = 1, length = [1, 7] }", "[2, 1]", &["[0, 1]", "[1, 3]"]),
    (
        "m: list<list<int>>",
        "m = { rectangle = true, length = [1, 4] }",
        "[[1], [2]]",
        &["[[1], [2, 3]]"],
    ),
    (
        "g: grid",
        "g = { characters = '#.', once = 'S', square = true }",
        r##"["S.", ".#"]"##,
        &[r#"["S."]"#, r#"["SS", ".."]"#],
    ),
    (
        "a: int, b: int",
        "a = { from = 0, to = 50, below = 'b' }\nb = { from = 0, to = 50 }",
        "1, 2",
        &["2, 2"],
    ),
    ("a: list<int>, b: string", "b = { same_length_as = 'a' }", r#"[1], "a""#, &[r#"[1], "ab""#]),
    ("i: int, xs: list<int>", "i = { index_of = 'xs' }", "1, [5, 6]", &["2, [5, 6]", "-1, [5]"]),
    ("xs: list<int>, x: int", "x = { item_of = 'xs' }", "[5, 6], 6", &["[5, 6], 1"]),
    (
        "p: (char, int)",
        "p = { parts = [{ one_of = ['L', 'R'] }, { from = 1, to = 40 }] }",
        r#"["L", 2]"#,
        &[r#"["U", 2]"#],
    ),
];

#[test]
fn each_key_holds_of_all_that_is_drawn_and_rules_out_the_rest() {
    for (parameters, text, good, bad) in RULES {
        let signature = Signature::parse(&format!("({parameters}) -> int")).unwrap();
        let inputs = stated(&signature, text).unwrap();
        assert!(inputs.allows(&input(&signature, good)), "{text}");
        assert!(bad.iter().all(|it| !inputs.allows(&input(&signature, it))), "{text}");
        let all = drawn(&inputs, 200);
        assert!(all.len() >= 200 && all.iter().all(|it| inputs.allows(it)), "{text}");
        assert!(all.iter().unique_by(fingerprint).count() >= 10, "{text}");
    }
}

#[test]
fn draws_reach_the_edges() {
    let signature = Signature::parse("(n: int, s: string) -> int").unwrap();
    let inputs = stated(&signature, "n = { from = -7, to = 1000000 }\ns = { length = [0, 40] }");
    let all = drawn(&inputs.unwrap(), 300);
    let numbers = all.iter().filter_map(|it| it[0].int()).minmax().into_option();
    let lengths = all.iter().map(|it| it[1].plain().len()).minmax().into_option();
    assert_eq!((numbers, lengths), (Some((-7, 1_000_000)), Some((0, 40))));
}

#[test]
fn few_inputs_are_listed_whole() {
    for (parameters, text, count) in [
        ("n: int", "n = { from = 1, to = 1000 }", Some(1000)),
        ("n: int", "n = { from = 0, to = 1000 }", None),
        ("n: int", "n = { from = 1 }", None),
        (
            "a: int, b: int",
            "a = { from = 1, to = 44, at_most = 'b' }\nb = { from = 1, to = 44 }",
            Some(990),
        ),
        ("xs: list<int>", "xs = { permutation = 0, length = [1, 6] }", Some(873)),
        ("s: string", "s = { pattern = '[a-h][1-8]' }", Some(64)),
        ("s: string", "s = { balanced = '()', length = [0, 8] }", Some(23)),
        ("xs: list<bool>", "xs = { length = [0, 3] }", Some(15)),
    ] {
        let signature = Signature::parse(&format!("({parameters}) -> int")).unwrap();
        assert_eq!(stated(&signature, text).unwrap().list().map(|it| it.len()), count, "{text}");
    }
}

#[test]
fn inference_keeps_what_the_cases_have_in_common() {
    for (parameters, cases, found) in [
        ("xs: list<int>", &["[1, 2, 2]", "[0, 4, 9]", "[3]"][..], "sorted = true"),
        ("xs: list<int>", &["[2, 0, 1]", "[1, 0]", "[0]"], "permutation = 0"),
        ("a: int, b: int", &["1, 9", "4, 4", "0, 2", "3, 8"], "at_"),
        (
            "a: list<int>, b: list<int>",
            &["[1], [7]", "[4, 2], [1, 9]", "[3, 3, 1], [0, 5, 2]"],
            "same_length_as",
        ),
        ("xs: list<int>, x: int", &["[10, 70], 70", "[40, 20, 30], 40", "[5], 5"], "item_of"),
        ("s: string", &[r#""()""#, r#""(())()""#, r#""()()""#], "balanced = \"()\""),
        (
            "m: list<list<int>>",
            &["[[1, 2], [3, 1], [0, 0]]", "[[5], [2]]", "[[2, 1, 4]]"],
            "rectangle = true",
        ),
    ] {
        let signature = Signature::parse(&format!("({parameters}) -> int")).unwrap();
        let cases = cases.iter().map(|it| input(&signature, it)).collect_vec();
        let inferred =
            Inputs::infer(&signature, &cases.iter().map(|it| &it[..]).collect_vec(), Width::Usual);
        let text = inferred.written().join("\n");
        assert!(text.contains(found), "{text}");
    }
}

#[test]
fn a_mistake_in_a_rule_is_named() {
    let signature = Signature::parse("(n: int, s: string) -> int").unwrap();
    for (text, problem) in [
        ("m = { from = 1 }", "unknown parameter `m`"),
        ("n = { from = 9, to = 1 }", "`from` is above `to`"),
        ("n = { length = 2 }", "`length` does not go with the type int"),
        ("n = { below = 'n' }", "tied to itself"),
        ("s = { length = [3, 1] }", "the least of a size comes first"),
        ("s = { pattern = '(a' }", "pattern"),
    ] {
        let found = stated(&signature, text).unwrap_err();
        assert!(found.contains(problem), "{found}");
    }
}

#[test]
fn inputs_that_are_to_come_first_take_turns() {
    let signature = Signature::parse("(n: int) -> int").unwrap();
    let inputs = |texts: &[&str]| texts.iter().map(|it| input(&signature, it)).collect_vec();
    let mut supply = Supply::new(Origin::default(), Random::new("", "turns", 0));
    supply.start_with(inputs(&["1", "2", "3"]));
    supply.start_with(inputs(&["-1", "2", "-2"]));
    let proposed = supply.propose_some(9).into_iter().map(|it| match it {
        Proposal::Input(input) => input,
        Proposal::Generate(..) => panic!("there is no generator"),
    });
    assert_eq!(proposed.collect_vec(), inputs(&["-1", "1", "-2", "2", "3"]));
}

#[test]
fn near_inputs_have_what_a_source_or_a_case_mentions() {
    for (signature, source, case, wanted) in [
        ("(y: int, d: int)", "y%4<1<y%100|y%400<1", "2024, 29", "2100, 29"),
        ("(s: string)", "y%400", "'2020-02-29'", "'2000-02-29'"),
        ("(s: string)", "[31,28][m>12]", "'2020-02-29'", "'2020-01-29'"),
        ("(s: string)", "s in('sheep','fish')", "'cat'", "'fish'"),
        ("(s: string)", "%w[neg dup]", "'1 2 add'", "'1 2 neg add'"),
        ("(s: string)", "c==113", "'cat'", "'catq'"),
        ("(a: string, b: string)", "", "'rock', 'paper'", "'paper', 'rock'"),
        ("(a: list<int>)", "a==`1,10,11,12,13`", "[5, 3]", "[1, 10, 11, 12, 13]"),
        ("(a: list<list<int>>)", "", "[[1, 2], [3, 4]]", "[[3, 2], [1, 4]]"),
        ("(g: grid)", "c=='@'", "['..', '..']", "['..', '@.']"),
    ] {
        let signature = Signature::parse(&format!("{signature} -> int")).unwrap();
        let (inputs, case) = (stated(&signature, "").unwrap(), input(&signature, case));
        let mentions = inputs.mentions(source, [&case[..]].into_iter());
        let mut random = Random::new("", "test", 0);
        let mut near = (0..2000).filter_map(|_| inputs.near(&case, &mentions, &mut random));
        assert!(near.contains(&input(&signature, wanted)), "{source} gives no {wanted}");
    }
}
