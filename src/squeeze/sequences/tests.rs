use std::process::Command;

use serde_json::{Value as Json, json};

use super::*;

fn column(text: &str, values: &[Json]) -> SequenceColumn {
    let values = values.iter().map(|it| Item::of(it).unwrap()).collect();
    SequenceColumn::of(text, values)
}

#[test]
fn slices_repeats_joins_and_membership_are_found_by_their_values() {
    let s = [json!("golf"), json!("judge"), json!("bytes!")];
    let a = [json!([3, 1, 2]), json!([5, 9, 0, 7]), json!([4, 3, 8, 6, 1])];
    let n = [json!(2), json!(1), json!(3)];
    let (py, js, rb) = (Grammar::Python, Grammar::JavaScript, Grammar::Ruby);
    for (grammar, values, wanted) in [
        (py, json!(["log", "uj", "etyb"]), "s[n::-1]"),
        (py, json!(["gg", "j", "bbb"]), "s[0]*n"),
        (py, json!([true, false, true]), "n in a"),
        (py, json!([[1, 2, 3], [9, 0, 7, 5], [3, 8, 6, 1, 4]]), "a[1:]+a[:1]"),
        (js, json!(["312", "5907", "43861"]), "a.join``"),
        (js, json!(["lf", "udge", "es!"]), "s.slice(n)"),
        (rb, json!(["ol", "u", "yte"]), "s[1,n]"),
        (rb, json!([[3, 1], [5, 9, 0, 7], [4, 8, 6, 1]]), "a-[n]"),
    ] {
        let found = SequenceSearch {
            grammar,
            target: &column("", values.as_array().unwrap()),
            leaves: vec![column("s", &s), column("a", &a), column("n", &n)],
            numbers: vec![0, 1, -1],
            longest: wanted.len(),
            work: 3_000_000,
        }
        .run();
        assert!(found.iter().any(|it| it == wanted), "{wanted}: {found:?}");
    }
}

#[test]
fn each_operator_does_what_its_language_does() {
    let samples = [
        json!(2),
        json!(1),
        json!("abcab"),
        json!("b"),
        json!([4, 1, 4, 2]),
        json!([[0, 0], [3, 1]]),
    ];
    let samples = samples.map(|it| column(&it.to_string(), &[it]));
    for (grammar, command) in [
        (
            Grammar::Python,
            ["python3", "-c", "import json,sys\nfor e in sys.argv[1:]:print(json.dumps(eval(e)))"],
        ),
        (
            Grammar::JavaScript,
            [
                "node",
                "-e",
                "for(e of process.argv.slice(1))console.log(JSON.stringify(eval(e)??null))",
            ],
        ),
        (Grammar::Ruby, ["ruby", "-e", "require'json';ARGV.each{|e|puts eval(e).to_json}"]),
    ] {
        // For each operator, the first operands on which it gives something true.
        let example = |operator: &ItemOperator| {
            let holes = operator.0.split('$').skip(1).map(|it| it.chars().next().unwrap());
            let choices = holes.map(|hole| samples.iter().filter(move |it| it.suits(hole)));
            let made = choices.multi_cartesian_product().filter_map(|operands| {
                let values = operands.iter().map(|it| &it.values[0]).collect_vec();
                Some((
                    format!("({})", spell(operator, &operands)),
                    operator.2.apply(grammar, &values)?,
                ))
            });
            made.min_by_key(|(_, it)| !is_truthy(grammar, it) || *it == Item::Number(-1))
                .expect(operator.0)
        };
        let (texts, values): (Vec<_>, Vec<_>) = operators(grammar).iter().map(example).unzip();
        let done = Command::new(command[0]).args(&command[1..]).args(&texts).output().unwrap();
        let printed = String::from_utf8(done.stdout).unwrap();
        assert_eq!(
            printed.lines().count(),
            texts.len(),
            "{}",
            String::from_utf8_lossy(&done.stderr)
        );
        for ((text, value), line) in texts.iter().zip(values).zip(printed.lines()) {
            let real = Item::of(&serde_json::from_str(line).unwrap()).unwrap_or(Item::Nothing);
            let is_test = value == Item::Truth(is_truthy(grammar, &real));
            assert!(real == value || is_test, "{text} is {line}, and not {value:?}");
        }
    }
}
