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

fn any_type() -> impl Strategy<Value = Type> {
    let leaves = vec![Type::Int, Type::BigInt, Type::Float, Type::Bool, Type::String, Type::Grid];
    prop::sample::select(leaves).prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|item| Type::List(Box::new(item))),
            prop::collection::vec(inner, 2..4).prop_map(Type::Tuple),
        ]
    })
}

fn value_of(ty: &Type) -> BoxedStrategy<Value> {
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
        let form = if ty == Type::String { Form::Quoted } else { Form::Plain };
        let pretty = serde_json::to_string_pretty(&value.to_json()).unwrap();
        for text in [value.to_string(), value.to_json_line(), pretty] {
            let read = read_printed(text.as_bytes(), &ty, Dialect::WRITTEN, form);
            prop_assert_eq!(read.map(|(value, _)| value), Ok(value.clone()), "{}", text);
        }
    }

    #[test]
    fn a_signature_reads_back(parameter in any_type(), answer in any_type()) {
        let text = format!("(x: {parameter}) -> {answer}");
        prop_assert_eq!(Signature::parse(&text).unwrap().to_string(), text);
    }

    #[test]
    fn whatever_is_read_from_noise_is_stable(ty in any_type(), text in "[-0-9e.,n\\[\\]()'\"\\\\ux{}é \n]{0,14}") {
        if let (Ok(value), false) = (read_typed(&text, &ty), ty == Type::String) {
            prop_assert_eq!(read_typed(&value.to_string(), &ty), Ok(value));
        }
    }
}

fn read_typed(text: &str, ty: &Type) -> Result<Value, String> {
    read_printed(text.as_bytes(), ty, Dialect::WRITTEN, Form::Plain).map(|(value, _)| value)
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
        (points, "{(0, 0)}", "a set or hash is not a list"),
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
