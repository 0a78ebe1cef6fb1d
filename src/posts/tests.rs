use proptest::prelude::*;

use super::*;
use crate::value::tests::{seeded, typed_value};

/// The cases in `text`, as literals with `; ` between them.
fn cases(signature: &str, text: &str) -> Result<String, String> {
    let signature = Signature::parse(signature).unwrap();
    let all = read(text, "a.cases", &signature, usize::MAX).map_err(|e| e.to_string())?;
    Ok(all.iter().map(|(_, case)| case.input.iter().chain(&case.answer).join(" ")).join("; "))
}

const INDEX: &str = "(xs: list<int>, t: int) -> int?";
const WORDS: &str = "(s: string) -> string";
const PAIR: &str = "(a: string, b: string) -> int";
const TEST: &str = "(s: string) -> bool";

#[test]
fn cases_are_read_as_they_are_posted() {
    for (signature, text, expected) in [
        (
            INDEX,
            "[4, 5], 5 -> 1\n[4 5] 4=>0\n[]\t−1  →  null",
            "[4, 5] 5 1; [4, 5] 4 0; [] -1 null",
        ),
        (
            INDEX,
            "4 5, 5 --> 1\n([4], 4) -> 0\nf([4], 7) = None\nxs = [1], t = 1 -> 0",
            "[4, 5] 5 1; [4] 4 0; [4] 7 null; [1] 1 0",
        ),
        (
            INDEX,
            "Test cases:\n```text\n# easy\n[4], 4 -> 0 // first\n[4], 5 -> nil (not there)\n```",
            "[4] 4 0; [4] 5 null",
        ),
        (INDEX, "xs       t    Output\n-------\n[4, 5]   5    1", "[4, 5] 5 1"),
        (INDEX, "| xs | t | result |\n|---|---|---|\n| [4] | 4 | 0 |", "[4] 4 0"),
        ("(n: int) -> int", "1 1\n2: 3\n3\u{a0}->\u{a0}6", "1 1; 2 3; 3 6"),
        ("(n: int) -> int", "1\n2", "1; 2"),
        ("() -> (int, bool)", "-> 5, yes", "(5, true)"),
        (
            WORDS,
            "Input -> Output\n\"a -> b\" -> \"\"\nit's here -> (a) b\ntest -> test",
            r#""a -> b" ""; "it's here" "(a) b"; "test" "test""#,
        ),
        (
            WORDS,
            "“a, b” => ‘it’s’\n'\\n' -> \"“\" # a quote\n( -> )",
            r#""a, b" "it’s"; "\n" "“"; "(" ")""#,
        ),
        (
            WORDS,
            "\"ab\" -> \"ba\",\n\"c\" => \"d\";\n\"e\" == \"f\"\na, -> b;",
            r#""ab" "ba"; "c" "d"; "e" "f"; "a," "b;""#,
        ),
        (WORDS, r#""\_/" -> "\\ \"\n""#, r#""\\_/" "\\ \"\n""#),
        (WORDS, "| Word | Plural |\n|---|---|\n| cat | cats |", r#""cat" "cats""#),
        (WORDS, "Word | Plural\n--- | ---\ncat | cats", r#""cat" "cats""#),
        (WORDS, "Word  Plural\n----  ------\ncat   cats", r#""cat" "cats""#),
        (
            WORDS,
            "s -> f(s)\nflip(\"ab\") -> \"ba\"\nsin(x) -> y\n# \"a\" -> \"b\"",
            r#""ab" "ba"; "sin(x)" "y""#,
        ),
        (
            WORDS,
            "Input: \"a\"\nOutput: \"b\"\n\ninput: c -> d\nInput: e Output: f",
            r#""a" "b"; "c" "d"; "e" "f""#,
        ),
        ("(n: int) -> int", "n   a(n)\na(1) = 1\n...\n2 -> 4 (2*2)\n3 -> 9,", "1 1; 2 4; 3 9"),
        ("(xs: list<int>) -> bool", "{1,2} -> T\n{} -> F", "[1, 2] true; [] false"),
        (
            "(n: int) -> bool",
            "Truthy: 1, 2\n4 8 16\nFalsy ones (not powers)\n3,5\n7",
            "1 true; 2 true; 4 true; 8 true; 16 true; 3 false; 5 false; 7 false",
        ),
        (WORDS, "| In | Out |\n|---|---|\n| a\\|b | c |", r#""a|b" "c""#),
        (
            TEST,
            "## Truthy\n### Long ones\na\n# odd\nb\n## Falsy\nc",
            r#""a" true; "b" true; "c" false"#,
        ),
        (
            TEST,
            "Falsy:\na\n# more falsy ones, not prime either\n* .*",
            r#""a" false; "* .*" false"#,
        ),
        ("(n: int) -> bool", "Truthy/Falsy test cases:\n1 -> True\n2 -> False", "1 true; 2 false"),
        ("(n: int) -> int", "| n | f(n) |\n|-|-|\n| 2 | 4 |", "2 4"),
        ("(n: int) -> int", "Example input:\n2 -> 4", "2 4"),
        ("(n: int) -> bool", "True/False test cases:\n1 -> True", "1 true"),
        ("(n: int) -> bool", "# Truthy\n1\n# 2 -> false\n-3", "1 true; -3 true"),
        ("(n: int) -> int", "Expected output for each input:\n1 -> 2", "1 2"),
        (WORDS, "hello world    dlrow olleh", r#""hello world" "dlrow olleh""#),
        (PAIR, "ab cd, ef -> 1\nab cd -> 2", r#""ab cd" "ef" 1; "ab" "cd" 2"#),
        (
            "(s: string, c: char) -> string?",
            "a, b, , -> null\na b -> \"null\"",
            r#""a, b" "," null; "a" "b" "null""#,
        ),
        (
            "(xs: list<string>) -> set<char>",
            "[a b, 1] -> {a, “b”}\n[] -> ab",
            r#"["a b", "1"] {"a", "b"}; [] {"a", "b"}"#,
        ),
        (
            "(m: map<string, int>) -> ragged<int>",
            "{a => 1, \"b\": 2} => [1, [2]]",
            r#"{"a": 1, "b": 2} [1, [2]]"#,
        ),
        (
            TEST,
            "**Truthy test cases:**\n\ntest\na -> b\n## Falsey\n\"True\"\n)(",
            r#""test" true; "a -> b" true; "True" false; ")(" false"#,
        ),
        (
            TEST,
            "True\na\nFalse\nb\nMore cases:\nc -> 1\nd -> Falsy\ninput -> true",
            r#""a" true; "b" false; "c" true; "d" false; "input" true"#,
        ),
    ] {
        assert_eq!(cases(signature, text).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn a_line_is_never_guessed_at() {
    let endless = format!("{}-> 1", "a ".repeat(5000));
    for (signature, text, reason) in [
        (
            WORDS,
            "\na -> b -> c",
            r#"a.cases:2: this line can be read in two ways, as `"a" -> "b -> c"` or as `"a -> b" -> "c"`"#,
        ),
        (WORDS, "a -> b # c", r#"`"a" -> "b"` or as `"a" -> "b # c"`"#),
        (WORDS, "\"ab\" -> \"ba\" or \"BA\"", "a.cases:1"),
        (WORDS, "\"ab\" - \"ba\"", "a.cases:1"),
        (WORDS, "str = \"ab\" -> c", "only the part in quotes"),
        (PAIR, "b=x, a=y -> 3", "the signature's order"),
        (WORDS, "Word  Plural\n------------\ncat   cats", "as a heading or as"),
        (WORDS, "# Title -> <h1>Title</h1>", "as a comment or as"),
        (TEST, "Truthy:\n# #", "two ways"),
        (TEST, "Truthy:\naba\nFalsy ones\nab", "a.cases:3"),
        (TEST, "Truthy:\naba\nInvalid\nab", "a.cases:3"),
        ("(n: int) -> bool", "Truthy:\n1,024", "a.cases:2"),
        ("(n: int) -> bool", "Falsy:\n7 0", "a.cases:2"),
        (WORDS, "#a -> b", "as a comment or as"),
        (WORDS, "# . # -> b", "as a comment or as"),
        (WORDS, "a -> b\nsome prose", "a.cases:2"),
        (WORDS, "a ->", "expected a case"),
        (WORDS, "\"a -> b", "a.cases:1"),
        (PAIR, "a b c -> 1", r#"`"a", "b c" -> 1` or as `"a b", "c" -> 1`"#),
        ("(xs: list<string>) -> int", "[a b] -> 1", r#"`["a", "b"] -> 1` or as `["a b"] -> 1`"#),
        ("(a: list<int>, b: list<int>) -> int", "1 2 3 -> 1", "two ways"),
        ("(a: string, b: string, c: string, n: int) -> int", &endless, "too many ways"),
        (INDEX, "[1, x], 2 -> 3", "xs: item 2: expected int, found `x`"),
        (INDEX, "[1], 2 -> two", "the answer: expected int"),
        (INDEX, "[1], 2 -> 0\n[1], 3", "a.cases:2: this line has no answer"),
        (TEST, "## Truthy\na\n## The others\nb", "a.cases:3"),
        (TEST, "// Truthy\na\n// The others\nb", "a.cases:3"),
        (TEST, "Truthy:\na\n## The others\nb", "a.cases:3"),
        (TEST, "Truthy:\na\n# not truthy at all\nb", "a.cases:3"),
        (TEST, "Truthy:\na\n# these must fail\nb", "a.cases:3"),
        (TEST, "# Truthy\na\n# Falsy (not valid)\nb", "a.cases:3"),
        (TEST, "Truthy:\na\n# Falsy (non-palindromes)\nb", "a.cases:3"),
        (TEST, "Falsy:\na\n# Truthy (not composite)\nb", "a.cases:3"),
        (TEST, "Truthy:\na\n// These aren't valid\nb", "a.cases:3"),
        (TEST, "Truthy:\na\n// not at all valid\nb", "a.cases:3"),
        (TEST, "Truthy:\na\n# Untruthy\nb", "a.cases:3"),
        (TEST, "Truthy:\na\n# No\nb", "a.cases:3"),
        ("(n: int) -> bool", "Truthy:\n1\n# Falsy -> 0\n2", "a.cases:3"),
        ("(n: int) -> bool", "Truthy:\n1. 5", "a.cases:2"),
        ("(n: int) -> bool", "Truthy:\n1.\t5, 6", "a.cases:2"),
        ("(n: int) -> bool", "Truthy:\n- 5", "a.cases:2"),
        (TEST, "Truthy:\n- abc", r#"`"- abc" -> true` or as `"abc" -> true`"#),
        (WORDS, "Input string -> Reversed\nab -> ba", "as a heading or as"),
        ("(n: int) -> int", "Output | Input\n--|--\n4 | 2", "the answer first"),
        (PAIR, "result  a  b\n1  2  3", "the answer first"),
        (PAIR, "B | A | Output\n--|--|--\nx | y | 4", "the signature's order: a, b"),
        ("(n: int) -> bool", "Truthy Falsy\n2 4", "a.cases:1"),
        ("(n: int) -> bool", "Truthy cases, falsy cases\n2, 4", "a.cases:1"),
        ("(n: int) -> bool", "# Truthy\n2\n# Composites -> false\n4", "a.cases:3"),
        ("(n: int) -> bool", "Truthy:\n2\n# Output -> false\n4", "a.cases:3"),
        ("(n: int) -> bool", "Truthy:\n2\n# Not prime\n4", "a.cases:3"),
        ("(n: int) -> bool", "Truthy:\n2\n# Should return 0\n4", "a.cases:3"),
        ("(n: int) -> int", "f(n) | n\n--|--\n4 | 2", "the answer first"),
        ("(n: int) -> int", "| Square | n |\n|--|--|\n| 4 | 2 |", "the answer first"),
        ("(n: int) -> int", "Value ⇒ n\n4 ⇒ 2", "the answer first"),
        ("(n: int) -> int", "Output Input\n4 2", "the answer first"),
        ("(n: int) -> int", "Output: Input\n4: 2", "the answer first"),
        (PAIR, "B A Output\nx y 3", "the signature's order: a, b"),
        (TEST, "Truthy:\n+ abc", "a.cases:2"),
        (TEST, "Truthy:\n(1) abc", "a.cases:2"),
        (TEST, "Truthy:\n- ()", "a.cases:2"),
        (TEST, "Truthy   Falsy\na   b", "two columns"),
        (TEST, "Truthy:\na\nfalse\nb", "a.cases:3"),
        (TEST, "True\na\nFalse\nb\nTrue\nc", "a.cases:5"),
        (WORDS, "1. ab -> ba", r#"`"1. ab" -> "ba"` or as `"ab" -> "ba"`"#),
        (WORDS, "Input word -> Output word\nab -> ba", "as a heading or as"),
        (PAIR, "b  a  result\nx  y  1", "the signature's order: a, b"),
        (PAIR, "| b | a | size |\n|-|-|-|\n| x | y | 1 |", "the signature's order: a, b"),
        (TEST, "Truthy:\na -> false", "the heading above says true"),
        (TEST, "Truthy:\na\n// none of these is true, so false\nb", "a.cases:3"),
        (TEST, "Truthy:\na\n// tricky false ones\nb", "a.cases:3"),
        (TEST, "Truthy:\na\nNot so good:\nb", "as a heading or as"),
        ("(n: int) -> bool", "Truthy:\n1\nNot so good:\n2", "a.cases:4: this line has no answer"),
    ] {
        let problem = cases(signature, text).expect_err(text);
        assert!(problem.contains(reason), "{problem}");
    }
}

#[test]
fn a_long_line_is_read() {
    let numbers = (0..50_000).join(", ");
    for text in [format!("[{numbers}], 7 -> 7"), format!("{numbers}, 7 -> 7")] {
        assert_eq!(cases(INDEX, &text), Ok(format!("[{numbers}] 7 7")));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn literals_read_back((a, x) in typed_value(), (b, y) in typed_value(), (c, z) in typed_value()) {
        let read = cases(&format!("(a: {a}, b: {b}) -> {c}"), &format!("{x}, {y} -> {z}"));
        prop_assert_eq!(read, Ok(format!("{x} {y} {z}")));
    }
}
