use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn any_type() -> impl Strategy<Value = Type> {
    use Type::*;
    let leaves = vec![Int, BigInt, Float, Bool, Char, String, Grid];
    let is_plain = |ty: &Type| {
        ty.is_scalar() || matches!(ty, Tuple(items) if items.iter().all(|it| *it == Int))
    };
    prop::sample::select(leaves).prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            2 => inner.clone().prop_map(Type::list),
            2 => prop::collection::vec(inner.clone(), 2..4).prop_map(Tuple),
            1 => inner.clone().prop_map(|ty| Maybe(Box::new(ty.present().clone()))),
            1 => inner.clone().prop_map(move |ty| Ragged(Box::new(if is_plain(&ty) { ty } else { Int }))),
            1 => inner.clone().prop_map(|item| Set(Box::new(item))),
            1 => (inner.clone(), inner).prop_map(|(key, value)| Type::map(key, value)),
        ]
    })
}

pub fn value_of(ty: &Type) -> BoxedStrategy<Value> {
    match ty {
        Type::Int => prop_oneof![-9..9i64, -MAX_INT..=MAX_INT].prop_map(Value::Int).boxed(),
        Type::BigInt => any::<i128>().prop_map(|n| Value::BigInt(n.into())).boxed(),
        Type::Float => {
            (prop::num::f64::NORMAL | prop::num::f64::ZERO).prop_map(Value::Float).boxed()
        }
        Type::Bool => any::<bool>().prop_map(Value::Bool).boxed(),
        Type::String | Type::Text => {
            "(?s)(.|[\"'\\\\\n ,\\[]){0,6}".prop_map(Value::String).boxed()
        }
        Type::Grid => prop::collection::vec("[ -~]{1,4}", 0..4).prop_map(Value::Grid).boxed(),
        Type::List(item) => {
            prop::collection::vec(value_of(item), 0..4).prop_map(Value::List).boxed()
        }
        Type::Char => {
            prop_oneof![any::<char>(), Just('\n'), Just('"')].prop_map(Value::Char).boxed()
        }
        Type::Maybe(inner) => prop_oneof![1 => Just(Value::None), 3 => value_of(inner)].boxed(),
        Type::Ragged(leaf) => value_of(leaf)
            .prop_recursive(3, 8, 3, |inner| {
                prop::collection::vec(inner, 0..3).prop_map(Value::List)
            })
            .boxed(),
        Type::Set(item) | Type::Map(item) => {
            let like = Value::sample(ty, 0);
            let distinct = move |mut items: Vec<Value>| {
                while like.with_items(items.clone()).repeated().is_some() {
                    items.pop();
                }
                like.with_items(items)
            };
            prop::collection::vec(value_of(item), 0..4).prop_map(distinct).boxed()
        }
        Type::Tuple(types) => {
            types.iter().map(value_of).collect::<Vec<_>>().prop_map(Value::Tuple).boxed()
        }
    }
}

pub fn typed_value() -> impl Strategy<Value = (Type, Value)> {
    any_type().prop_flat_map(|ty| (Just(ty.clone()), value_of(&ty)))
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_written_form_reads_back((ty, value) in typed_value()) {
        let form = if ty.is_textual() { Form::Quoted } else { Form::typed(&ty) };
        let pretty = serde_json::to_string_pretty(&value.to_json()).unwrap();
        for text in [value.to_string(), value.to_json_line(), pretty] {
            let read = read_printed(text.as_bytes(), &ty, Dialect::WRITTEN, form);
            prop_assert_eq!(read.map(|(value, _)| value), Ok(value.clone()), "{}", text);
        }
    }

    #[test]
    fn damage_changes_the_value_and_keeps_the_type((ty, value) in typed_value()) {
        let copies = damaged(&value, &ty);
        prop_assert!(!copies.is_empty() || value.size() == 0 || value.to_string().contains("[]"));
        for copy in copies {
            prop_assert!(copy.is_of(&ty) && copy.sorted() != value.sorted(), "{}", copy);
        }
    }

    #[test]
    fn a_signature_reads_back(parameter in any_type(), answer in any_type()) {
        let text = format!("(x: {parameter}) -> {answer}");
        prop_assert_eq!(Signature::parse(&text).unwrap().to_string(), text);
    }

    #[test]
    fn whatever_is_read_from_noise_is_stable(ty in any_type(), text in "[-0-9e.,n\\[\\]()'\"\\\\ux{}é \n]{0,14}") {
        if let (Ok(value), false) = (read_typed(&text, &ty), ty.is_textual()) {
            prop_assert_eq!(read_typed(&value.to_string(), &ty), Ok(value));
        }
    }
}

fn read_typed(text: &str, ty: &Type) -> Result<Value, String> {
    read_printed(text.as_bytes(), ty, Dialect::WRITTEN, Form::typed(ty)).map(|(value, _)| value)
}

fn read(ty: &str, text: &str) -> Result<String, String> {
    let ty = Signature::parse(&format!("() -> {ty}")).unwrap().answer;
    read_typed(text, &ty).map(|value| value.to_string())
}

#[test]
fn forms_of_one_value() {
    let points = "list<(int, int)>";
    for (ty, text, expected) in [
        (points, "[[0,0],[1,1]]", "[(0, 0), (1, 1)]"),
        (points, "[\n  [ 0, 0 ],\n  [ 1, 1 ]\n]\n", "[(0, 0), (1, 1)]"),
        (points, "0 0\r\n1 1\r\n\r\n", "[(0, 0), (1, 1)]"),
        (points, "(0, 0)\n(1, 1)\n", "[(0, 0), (1, 1)]"),
        (points, "0,0,1,1", "[(0, 0), (1, 1)]"),
        (points, "0\n0\n1\n1\n", "[(0, 0), (1, 1)]"),
        (points, "(2, 3)\n", "[(2, 3)]"),
        (points, "((2, 3),)", "[(2, 3)]"),
        (points, "\n", "[]"),
        ("(list<int>, list<int>)", "7\n\n", "([7], [])"),
        ("(list<int>, list<int>)", "\n7 8\n", "([], [7, 8])"),
        ("(list<int>, list<int>)", "[ 1 ] [ 2, 3 ]", "([1], [2, 3])"),
        ("list<list<int>>", "1 2\n\n3\n", "[[1, 2], [], [3]]"),
        ("list<int>", "Int32Array(2) [ 1, -0 ]", "[1, 0]"),
        ("int", " 3.0\n", "3"),
        ("int", "1200e-2", "12"),
        ("bigint", "1e+21", "1000000000000000000000"),
        ("bigint", "-99999999999999999999n", "-99999999999999999999"),
        ("bool", "True", "true"),
        ("string", " a b \n", "\" a b \""),
        ("list<string>", "it's\n[x\n", r#"["it's", "[x"]"#),
        ("list<string>", r#"['\x41', "\u{1f601}\ud83d\ude01"]"#, r#"["A", "😁😁"]"#),
        ("list<(string, int)>", "a 1\nb 2", r#"[("a", 1), ("b", 2)]"#),
        ("(string, int)", "a b\n2\n", r#"("a b", 2)"#),
        ("grid", "#N\n##\n", r###"["#N", "##"]"###),
        ("grid", "[['#', 'N']]", r##"["#N"]"##),
        ("grid", "[#]\n", r#"["[#]"]"#),
        ("char", " \n", r#"" ""#),
        ("list<char>", "a b", r#"["a", "b"]"#),
        ("int?", "nil\n", "null"),
        ("list<int?>", "[Some(1), None]", "[1, null]"),
        ("list<int>?", "1 2", "[1, 2]"),
        ("ragged<int>", "[1, [[], (2,)]]", "[1, [[], [2]]]"),
        ("ragged<int>", "7", "7"),
        ("set<int>", "Set(2) { 2, 1 }", "{2, 1}"),
        ("set<int>", "#<Set: {2, 1}>", "{2, 1}"),
        ("set<int>", "Set[2]", "{2}"),
        ("set<int>", "set()", "{}"),
        ("set<int>", "2\n1\n", "{2, 1}"),
        ("map<string, int>", "{ a: 1, 'b c': 2 }", r#"{"a": 1, "b c": 2}"#),
        ("map<string, int>", "a 1\nb 2\n", r#"{"a": 1, "b": 2}"#),
        ("map<int, int>", "{1=>2, 3 => 4}", "{1: 2, 3: 4}"),
        ("map<int, int>", "Counter({1: 2})", "{1: 2}"),
        ("map<int, int>", "Map(1) { 1 => 2 }", "{1: 2}"),
        ("map<(int, int), int>", r#"{"1,2": 3}"#, "{(1, 2): 3}"),
    ] {
        assert_eq!(read(ty, text).as_deref(), Ok(expected), "{text:?} as {ty}");
    }
}

#[test]
fn near_misses_are_refused_with_the_reason() {
    let points = "list<(int, int)>";
    let deep = "[".repeat(100_000);
    for (ty, text, reason) in [
        (points, "[0, 0, 1, 1]", "expected (int, int), found `0`"),
        (points, "[2, 3]", "expected (int, int), found `2`"),
        (points, "[[[0, 0]]]", "which has 1 item"),
        (points, "0 0 1\n1", "which has 3 items"),
        (points, "0 0 1", "which has 1 item"),
        (points, "{(0, 0)}", "a set, which is not a list"),
        ("set<int>", "[1, 2, 1]", "found 1 twice"),
        ("set<set<int>>", "[[1, 2], [2, 1]]", "twice"),
        ("map<int, int>", "[[1, 2], [1, 3]]", "found 1 twice"),
        ("map<int, int>", "{1: 2, 3}", "a key has no value"),
        ("char", "ab", "expected char"),
        ("int?", "-", "expected int"),
        ("list<int>", "[1, None]", "expected int"),
        ("ragged<int>", "1 2", "is followed by"),
        (points, "[[0, 0]] done", "expected"),
        (points, "[ [ 0, 0 ], ... 12 more items ]", "console.log cut the list short"),
        (points, "[(0, 0]", "closes nothing"),
        (points, &deep, "nest more than 32 deep"),
        ("(list<int>, list<int>)", "1\n2\n3\n", "`3` is left over"),
        ("list<int>", "[[1], [2]]", "item 1: expected int"),
        ("list<int>", "1,,2", "an item is missing"),
        ("int", "", "nothing was printed"),
        ("int", "3 apples", "`3` is followed by `apples`"),
        ("int", "[3]", "found `[3]`"),
        ("int", "3.0000000000000000001", "expected int"),
        ("int", "true", "expected int"),
        ("int", "\"3\"", "the string"),
        ("int", "9007199254740993", "beyond ±2^53"),
        ("bigint", "1e999999999", "more than 100000 digits"),
        ("list<bigint>", &"1e99999 ".repeat(3000), "more than 100000 digits"),
        ("list<bool>", &"1e99999 ".repeat(3000), "more than 100000 digits"),
        ("float", "NaN", "found `NaN`"),
        ("float", "inf", "found `inf`"),
    ] {
        let problem = read(ty, text).expect_err(text);
        assert!(problem.contains(reason), "{ty}: {problem}");
    }
}

#[test]
fn exponents_are_bounded_over_the_whole_value() {
    let digits = |text: &str| read("list<bigint>", text).map(|list| list.len());
    assert_eq!(digits("1e50000 1e40000"), Ok(90_006));
    assert_eq!(digits(&"1e308 ".repeat(1000)), Ok(311_000));
    assert!(digits("1e50000 1e40000 1e20000").is_err());
}

#[test]
fn a_bad_signature_says_what_would_be_right() {
    for (text, reason) in [
        ("(n: integer) -> int", "did you mean `int`?"),
        ("(n: int, n: int) -> int", "two parameters are called `n`"),
        ("(n int) -> int", "expected `:`"),
        ("(n: list) -> int", "expected `<`"),
        ("(n: map<int>) -> int", "expected `,`"),
        ("(n: int??) -> int", "expected `,` or `)`"),
        ("(n: ragged<list<ragged<int>>>) -> int", "cannot hold another"),
        ("(n: int)", "expected `->`, but the signature ends"),
        ("(n: (int)) -> int", "two types or more"),
        (&format!("() -> {}", "list<".repeat(99)), "at most 32 deep"),
    ] {
        let problem = Signature::parse(text).unwrap_err();
        assert!(problem.contains(reason), "{problem}");
    }
}

#[test]
fn a_joiner_stays_only_within_a_name() {
    let artist = "👨\u{200d}🎨";
    assert_eq!(
        text::one_line(&format!("{artist} a\u{200d}b\n")),
        format!("{artist} a\\u{{200d}}b\\n")
    );
    assert_eq!(text::visible(artist), "👨\\u{200d}🎨");
}
