//! Each bundled challenge's rules agree with a brute-force reading of its statement.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{JUDGE, Ran, repository};

type Cell = (i32, i32);

static CONFIG: LazyLock<ProptestConfig> = LazyLock::new(|| ProptestConfig {
    cases: 100,
    rng_seed: RngSeed::Fixed(1),
    failure_persistence: None,
    ..ProptestConfig::default()
});

/// The rule that the judge says is broken first, if any.
fn broken(challenge: &str, input: &[String], answer: impl std::fmt::Debug) -> Option<String> {
    let mut command = std::process::Command::new(JUDGE);
    command.current_dir(repository()).args([
        "verify",
        challenge,
        "--format",
        "json",
        "--answer",
        &format!("{answer:?}"),
    ]);
    let ran = Ran::of(command.args(input.iter().flat_map(|value| ["-i", value])));
    assert!(ran.status < 2, "{}{}", ran.stdout, ran.stderr);
    ran.json()["failure"]["rule"].as_str().map(str::to_owned)
}

fn connected(cells: &[Cell], diagonal: bool) -> bool {
    let touch = |a: &Cell, b: &Cell| {
        let (dx, dy) = ((a.0 - b.0).abs(), (a.1 - b.1).abs());
        if diagonal { dx.max(dy) <= 1 } else { dx + dy <= 1 }
    };
    let mut reached: Vec<Cell> = cells.iter().copied().take(1).collect();
    while let Some(&next) =
        cells.iter().find(|cell| !reached.contains(cell) && reached.iter().any(|r| touch(r, cell)))
    {
        reached.push(next);
    }
    cells.iter().all(|cell| reached.contains(cell))
}

fn subsets<T: Copy>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..1 << items.len())
        .map(|mask| (0..items.len()).filter(|i| mask >> i & 1 == 1).map(|i| items[i]).collect())
}

fn slime_rule(food: &[Cell], n: usize, network: &[Cell]) -> Option<&'static str> {
    let fed = |cells: &[Cell]| cells.iter().filter(|cell| food.contains(cell)).count() == n;
    let spare = |index: usize| {
        let rest = [&network[..index], &network[index + 1..]].concat();
        fed(&rest) && connected(&rest, true)
    };
    let checks = [
        (network.iter().collect::<BTreeSet<_>>().len() < network.len(), "no cell is listed twice"),
        (!fed(network), "exactly n cells are food"),
        (!connected(network, true), "the network is connected"),
        ((0..network.len()).any(spare), "every cell is needed"),
    ];
    checks.into_iter().find(|(fails, _)| *fails).map(|(_, rule)| rule)
}

proptest! {
    #![proptest_config(CONFIG.clone())]

    #[test]
    fn slime_mold(food in btree_set((-2..2, -2..2), 0..5), drawn in vec((-2..2, -2..2), 0..14), short in 0..4usize) {
        let food = Vec::from_iter(food);
        let mut network = drawn.clone();
        network.extend(&food);
        network = Vec::from_iter(network.into_iter().collect::<BTreeSet<_>>());
        let mut tried = vec![(drawn, food.len()), (network.clone(), food.len().saturating_sub(short / 3))];
        // Pruning whatever can go leads to a right answer whenever the start is connected.
        let without = |network: &[Cell], index: usize| [&network[..index], &network[index + 1..]].concat();
        while let Some(index) = (0..network.len()).find(|&i| !food.contains(&network[i]) && connected(&without(&network, i), true)) {
            network.remove(index);
        }
        tried.push((network, food.len()));
        for (network, n) in tried {
            let found = broken("slime-mold", &[format!("{food:?}"), n.to_string()], &network);
            prop_assert_eq!(found.as_deref(), slime_rule(&food, n, &network), "{:?}", network);
        }
    }

    #[test]
    fn haystack(rows in (1..5usize).prop_flat_map(|width| vec(vec(any::<bool>(), width), 1..4)), off in prop_oneof![Just(-1), Just(1)]) {
        let cells: Vec<Cell> = (0..rows.len() as i32).flat_map(|r| (0..rows[0].len() as i32).map(move |c| (r, c))).collect();
        let needles = |cells: &[Cell]| cells.iter().filter(|&&(r, c)| rows[r as usize][c as usize]).count();
        prop_assume!((1..cells.len()).contains(&needles(&cells)));
        let most = subsets(&cells).filter(|stack| needles(stack) == 1 && connected(stack, false)).map(|stack| stack.len() as i32 - 1).max().unwrap();
        let grid: Vec<String> = rows.iter().map(|row| row.iter().map(|&needle| if needle { 'N' } else { '#' }).collect()).collect();
        prop_assert_eq!(broken("haystack", &[grid.join("\n")], most), None);
        prop_assert!(broken("haystack", &[grid.join("\n")], most + off).is_some());
    }

    #[test]
    fn minefield(n in 1..7, m in 1..7, mines in btree_set((0..6, 0..6), 0..10), off in prop_oneof![Just(-1), Just(1)]) {
        fn paths(at: Cell, end: Cell, mines: &[Cell]) -> i32 {
            match at {
                _ if at.0 > end.0 || at.1 > end.1 || mines.contains(&at) => 0,
                _ if at == end => 1,
                (row, column) => paths((row + 1, column), end, mines) + paths((row, column + 1), end, mines),
            }
        }
        let end = (n - 1, m - 1);
        let mines: Vec<Cell> = mines.into_iter().filter(|&mine| mine.0 < n && mine.1 < m && mine != (0, 0) && mine != end).collect();
        let (input, count) = ([n.to_string(), m.to_string(), format!("{mines:?}")], paths((0, 0), end, &mines));
        prop_assert_eq!(broken("minefield", &input, count), None);
        prop_assert!(broken("minefield", &input, count + off).is_some());
    }

    #[test]
    fn tug_of_war(masses in vec(prop_oneof![1..6, 1..200], 1..8), chosen: prop::sample::Index) {
        let indices = Vec::from_iter(0..masses.len());
        let split = |left: Vec<usize>| [true, false].map(|side| Vec::from_iter(indices.iter().filter(|i| left.contains(i) == side).map(|&i| masses[i])));
        let splits = Vec::from_iter(subsets(&indices).map(split));
        let gap = |[left, right]: &[Vec<i32>; 2]| (left.iter().sum::<i32>() - right.iter().sum::<i32>()).abs();
        let best = splits.iter().min_by_key(|teams| gap(teams)).unwrap();
        let input = [format!("{masses:?}")];
        for teams in [best, chosen.get(&splits)] {
            let found = broken("tug-of-war", &input, teams);
            prop_assert_eq!(found.as_deref(), (gap(teams) > gap(best)).then_some("no split is more even"));
        }
        let doubled = broken("tug-of-war", &input, [[&best[0][..], &masses[..1]].concat(), best[1].clone()]);
        prop_assert_eq!(doubled.as_deref(), Some("every mass is on exactly one team"));
    }
}
