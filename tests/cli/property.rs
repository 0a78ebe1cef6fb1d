//! For random signatures and shapes, an entry built for that shape is accepted and its twin is not.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::League;

const LANGUAGES: [&str; 4] = ["js", "rb", "py", "rs"];

/// A type, how to draw it, its type in Rust, and how each language makes a number of `X`.
struct Sort {
    name: &'static str,
    drawn: &'static str,
    in_rust: &'static str,
    number: [&'static str; 4],
}

const SORTS: [Sort; 4] = [
    Sort { name: "int", drawn: "r.int(0, 9)", in_rust: "usize", number: ["X", "X", "X", "X"] },
    Sort {
        name: "bool",
        drawn: "r.bool()",
        in_rust: "bool",
        number: ["+X", "(X ?1:0)", "X", "(X as usize)"],
    },
    Sort {
        name: "list<int>",
        drawn: "Array(r.int(1, 9)).fill(7)",
        in_rust: "Vec<u8>",
        number: ["X.length", "X.count", "len(X)", "X.len()"],
    },
    Sort {
        name: "(int, int)",
        drawn: "[r.int(0, 9), r.int(0, 9)]",
        in_rust: "(usize,usize)",
        number: ["X[1]", "X.last", "X[1]", "X.1"],
    },
];

#[derive(Clone, Debug)]
enum Form {
    /// Whether a new call starts after each argument, and whether the answer is printed.
    Function(Vec<bool>, bool),
    List,
    Stdin,
    Argv,
}

#[derive(Clone, Debug)]
struct Plan {
    sorts: Vec<usize>,
    order: Vec<usize>,
    form: Form,
    language: usize,
}

fn plans() -> impl Strategy<Value = Plan> {
    let of_size = |size: usize| {
        let function = (prop::collection::vec(any::<bool>(), size), any::<bool>());
        let form = prop_oneof![
            3 => function.prop_map(|(breaks, printed)| Form::Function(breaks, printed)),
            1 => Just(Form::List),
            1 => Just(Form::Stdin),
            1 => Just(Form::Argv),
        ];
        (
            prop::collection::vec(0..SORTS.len(), size),
            Just((0..size).collect_vec()).prop_shuffle(),
            form,
            0..LANGUAGES.len(),
        )
    };
    let is_possible =
        |plan: &Plan| plan.language < 3 || matches!(plan.form, Form::Function(..) | Form::List);
    (2..=4usize)
        .prop_flat_map(of_size)
        .prop_map(|(sorts, order, form, language)| Plan { sorts, order, form, language })
        .prop_filter("Rust has no JSON", is_possible)
}

impl Plan {
    /// Each parameter's number is one digit of the answer.
    fn answer(&self, language: usize) -> String {
        let digit = |(index, &sort): (usize, &usize)| {
            format!(
                "({})*{}",
                SORTS[sort].number[language].replace('X', &format!("p{index}")),
                10usize.pow(index as u32)
            )
        };
        self.sorts.iter().enumerate().map(digit).join("+")
    }

    fn entry(&self, answer: &str) -> String {
        let language = LANGUAGES[self.language];
        let names = |order: &[usize]| order.iter().map(|index| format!("p{index}")).join(",");
        let types = |order: &[usize]| {
            order.iter().map(|&index| SORTS[self.sorts[index]].in_rust).collect_vec()
        };
        let all = names(&self.order);
        let print = ["console.log(X)", "p(X)", "print(X)", "print!(\"{}\",X)"][self.language]
            .replace('X', answer);
        let function = |body: String, group: &Vec<usize>| match language {
            "js" => format!("({})=>{body}", names(group)),
            "rb" => format!("->({}){{{body}}}", names(group)),
            "py" => format!("lambda {}:{body}", names(group)),
            _ => format!(
                "move|{}|{body}",
                group
                    .iter()
                    .zip(types(group))
                    .map(|(index, ty)| format!("p{index}:{ty}"))
                    .join(",")
            ),
        };
        match (&self.form, language) {
            (Form::Function(breaks, printed), _) => {
                let mut ends = breaks.iter();
                let groups = self
                    .order
                    .split_inclusive(|_| ends.next() == Some(&true))
                    .map(<[_]>::to_vec)
                    .collect_vec();
                groups.iter().rfold(if *printed { print } else { answer.to_owned() }, function)
            }
            (Form::List, "js") => format!("([{all}])=>{answer}"),
            (Form::List, "rb") => format!("->(({all})){{{answer}}}"),
            (Form::List, "py") => format!("def f(t):{all}=t;return {answer}"),
            (Form::List, _) => format!("|({all}):({})|{answer}", types(&self.order).join(",")),
            (Form::Stdin, "js") => {
                format!("[{all}]=require('fs').readFileSync(0,'utf8').split`\\n`.map(eval);{print}")
            }
            (Form::Stdin, "rb") => format!("{all}=$<.map{{eval _1}};{print}"),
            (Form::Stdin, _) => format!("import json;{all}=map(json.loads,open(0));{print}"),
            (Form::Argv, "js") => format!("[{all}]=process.argv.slice(2).map(eval);{print}"),
            (Form::Argv, "rb") => format!("{all}=$*.map{{eval _1}};{print}"),
            (Form::Argv, _) => {
                format!("import json,sys;{all}=map(json.loads,sys.argv[1:]);{print}")
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    #[ignore = "slow: run it with `scripts/test -- --ignored`"]
    fn an_entry_built_for_a_shape_passes_and_its_wrong_twin_does_not(plan in plans()) {
        let each = |part: fn(&Sort) -> &str| plan.sorts.iter().enumerate().map(|(index, &sort)| format!("p{index}: {}", part(&SORTS[sort]))).join(", ");
        let league = League::new();
        league.write("judge.toml", "generated = 12");
        league.generating("it", &format!("({}) -> int", each(|sort| sort.name)), &plan.answer(0), &each(|sort| sort.drawn));
        let (extension, answer) = (LANGUAGES[plan.language], plan.answer(plan.language));
        league.write(format!("right.{extension}"), plan.entry(&answer));
        league.write(format!("wrong.{extension}"), plan.entry(&format!("{answer}+99999")));
        let reports = league.json(&["check", &format!("right.{extension}"), &format!("wrong.{extension}"), "-c", "it"]);
        prop_assert_eq!(&reports["reports"][0]["verdict"], "accepted", "{} {}", plan.entry(&answer), reports);
        prop_assert_eq!(&reports["reports"][1]["verdict"], "wrong-answer", "{} {}", plan.entry(&answer), reports);
    }
}
