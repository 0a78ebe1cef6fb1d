use std::process::Command;

use super::arithmetic::Arithmetic;
use super::*;

fn column(text: &str, values: &[i64]) -> Column {
    Column::new(text, values.iter().map(|&it| Seen::Integer(it))).unwrap()
}

fn found(grammar: Grammar, inputs: &[i64], answers: &[i64], work: usize) -> Vec<String> {
    let search = FormulaSearch {
        grammar,
        target: &column("", answers),
        leaves: vec![column("n", inputs)],
        numbers: (0..10).collect(),
        longest: 30,
        most_loose: 0,
        is_eager: false,
    };
    let mut all = Vec::new();
    search.run(&FormulaEffort::brief(work), |it| {
        all.push(it.to_owned());
        false
    });
    all
}

/// What the real language makes of each expression, with `n` set to the number beside it.
fn evaluated(grammar: Grammar, all: &[(i64, String)]) -> Vec<i64> {
    let folder = tempfile::tempdir().unwrap();
    let (file, line, around, command) = match grammar {
        Grammar::Python => ("a.py", "n=N;print(+(E))", "L", "python3 a.py"),
        Grammar::Ruby => ("a.rb", "n=N;r=(E);p r==true ?1:r||0", "L", "ruby -W0 a.rb"),
        Grammar::JavaScript => {
            ("a.js", "n=N;console.log(''+ +(E))", "L", "node --no-deprecation a.js")
        }
        Grammar::C => (
            "a.c",
            "n=N;printf(\"%d\\n\",E);",
            "int printf(const char*,...),n;int main(){L}",
            "gcc -w a.c&&./a.out",
        ),
        Grammar::Rust => (
            "a.rs",
            "let n:i64=N;println!(\"{}\",(E)as i64);",
            "fn main(){L}",
            "rustc -Awarnings a.rs&&./a",
        ),
    };
    let lines =
        all.iter().map(|(n, it)| line.replace('N', &n.to_string()).replace('E', it)).join("\n");
    std::fs::write(folder.path().join(file), around.replace('L', &lines)).unwrap();
    let done = Command::new("sh").args(["-c", command]).current_dir(&folder).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap().lines().map(|it| it.parse().unwrap()).collect()
}

#[test]
fn each_stored_expression_has_the_values_that_its_language_gives_it() {
    for grammar in [Grammar::Python, Grammar::Ruby, Grammar::JavaScript, Grammar::C, Grammar::Rust]
    {
        let inputs = [-7, 3, 40];
        let leaves = vec![column("n", &inputs), column("2", &[2; 3]), column("9", &[9; 3])];
        let mut store = ExpressionStore::new(Arithmetic::of(grammar), 3, leaves);
        (0..7).for_each(|_| store.grow(&FormulaEffort::brief(1 << 24), 1 << 20));
        let all = store.shelves.iter().flat_map(|it| (0..it.count()).map(move |at| (it, at)));
        let (mut texts, mut wanted) = (Vec::new(), Vec::new());
        for (shelf, at) in all.step_by(store.count / 250) {
            // C leaves a shift by a negative constant undefined.
            let text = store.text(shelf.place(at));
            if grammar != Grammar::C || !["<<", ">>"].iter().any(|it| text.contains(it)) {
                assert_eq!(text.len(), shelf.length);
                texts.extend(inputs.map(|n| (n, text.clone())));
                wanted.extend(shelf.values(at, 3).map(i64::from));
            }
        }
        let given = evaluated(grammar, &texts);
        assert_eq!(given.len(), wanted.len());
        let wrong =
            itertools::izip!(&texts, given, wanted).filter(|(_, given, wanted)| given != wanted);
        assert_eq!(wrong.collect_vec(), [], "{grammar:?}");
    }
}

#[test]
fn what_is_found_fits_the_table_and_comes_shortest_first() {
    let (inputs, answers) = ([0, 1, 2, 3, 4, 5, 6, 7], [3, 1, 4, 1, 5, 9, 2, 6]);
    for grammar in [Grammar::Python, Grammar::JavaScript] {
        let all = found(grammar, &inputs, &answers, 20_000);
        assert!(all.iter().map(String::len).is_sorted());
        assert!(all.iter().any(|it| it.contains("'31415926'[n]")), "{all:?}");
        assert!(all.iter().any(|it| it.ends_with("&15")), "{all:?}");
        let texts = itertools::iproduct!(&all, inputs).map(|(it, n)| (n, it.clone())).collect_vec();
        assert_eq!(evaluated(grammar, &texts), answers.repeat(all.len()));
    }
}

#[test]
fn a_chain_of_remainders_and_an_undone_operator_reach_past_the_store() {
    let inputs = [11, 13, 17, 19, 23, 29, 31];
    let all = found(Grammar::Python, &inputs, &inputs.map(|n| 4321 % n % 7), 200_000);
    assert_eq!(all[0], "4321%n%7");

    let leaves = vec![column("n", &inputs), column("3", &[3; 7])];
    let mut store = ExpressionStore::new(Arithmetic::of(Grammar::Python), 7, leaves);
    (0..4).for_each(|_| store.grow(&FormulaEffort::brief(1 << 20), 1 << 20));
    let values = inputs.iter().map(|&n| ((n * n * n * 3 + n) ^ 3) as i32).collect();
    let finder = Finder {
        store: &store,
        effort: &FormulaEffort::brief(1 << 20),
        most: 1,
        found: Default::default(),
    };
    finder.search(&Target { values, is_loose: false, is_truth: false }, 10, None, 2);
    let texts = inputs.map(|n| (n, finder.found.lock().unwrap()[0].clone()));
    assert_eq!(evaluated(Grammar::Python, &texts), inputs.map(|n| (n * n * n * 3 + n) ^ 3));
}
