//! The search and the proof, on entries that are scripts. No interpreter runs, and no clock is read.

use std::fs;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use proptest::prelude::*;

use super::callable::{Callable, Facts, Fit, Process};
use super::find::Search;
use super::proof::plan::{Extras, FEW, LONG_RUN, plan};
use super::proof::{Cause, Examiner, Prover};
use super::recall::Basis;
use super::{Cores, Goal, Suite};
use crate::checker::Checker;
use crate::language::Languages;
use crate::pool::lock;
use crate::runner::{Ending, Fault, Response, Start};
use crate::sandbox::Budget;
use crate::shape::list::{self, Abilities, Variant};
use crate::shape::{Call, Calling, Kind};
use crate::value::tests::seeded;
use crate::value::{Loose, Value, Verdict, fingerprint};
use crate::workspace::Workspace;

const LIMIT: Duration = Duration::from_secs(1);

const RULES: &str = "
export const solve = ({ a, b, c }) => a * 10000 + b * 100 + c;
export const generate = (r) => ({ a: r.int(0, 99), b: r.int(0, 99), c: r.int(0, 99) });";

/// A suite that one process serves, and one that several share.
static SUITES: LazyLock<[Suite; 2]> = LazyLock::new(|| [10, 400].map(suite));
static LANGUAGES: LazyLock<Languages> = LazyLock::new(|| Workspace::empty().unwrap().languages());

fn suite(generated: usize) -> Suite {
    let folder = tempfile::tempdir().unwrap();
    let signature = "(a: int, b: int, c: int) -> int";
    let settings = format!("signature = \"{signature}\"\ngenerated = {generated}");
    fs::create_dir_all(folder.path().join("cases/digits")).unwrap();
    for (name, text) in [
        ("judge.toml", ""),
        ("cases/digits/challenge.toml", &settings),
        ("cases/digits/rules.js", RULES),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let challenge = Workspace::find(folder.path()).unwrap().challenge("digits").unwrap();
    let checker = Checker::new(challenge, Default::default(), || unreachable!()).unwrap();
    Suite::new(checker, "seed", &Cores::new(1), None).unwrap()
}

/// What is wrong with an entry.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    /// It is off by one where `a` is a multiple of this.
    Input(i64),
    /// It is off by one from this call of a process on.
    Call(usize),
    /// It never ends where `a` is a multiple of this.
    Hangs(i64),
    /// It is right in a real process, and wrong in a warm run.
    WhenWarm,
    /// It is right in a warm run only.
    WhenFresh,
    /// It is wrong in every second call that is made of it.
    Flickers,
    /// It names a source of chance, and is wrong on half of its calls, which this seed chooses.
    Coin(u64),
}

#[derive(Clone, Debug)]
struct EntryScript {
    kind: Kind,
    /// The order in which it takes the parameters.
    order: Vec<usize>,
    flaw: Flaw,
    suite: usize,
}

struct Scripted<'a> {
    script: &'a EntryScript,
    /// What one call takes.
    cost: Duration,
    code: String,
    has_shortcuts: Mutex<bool>,
    /// Each start, with the inputs that it was given.
    log: Mutex<Vec<(Start, Vec<Vec<Value>>)>>,
}

impl Scripted<'_> {
    fn respond(
        &self,
        calling: &Calling,
        input: &[Value],
        time: Duration,
        (earlier, is_warm): (usize, bool),
    ) -> Response {
        let EntryScript { kind, order, flaw, .. } = self.script;
        let mut taken = [0; 3];
        for (&meant, &given) in order.iter().zip(&calling.order) {
            let Value::Int(n) = input[given] else { unreachable!() };
            taken[meant] = n;
        }
        let ([a, b, c], calls) =
            (taken, || lock(&self.log).iter().map(|it| it.1.len()).sum::<usize>());
        let is_wrong = match *flaw {
            Flaw::Input(step) => a % step == 0,
            Flaw::Call(first) => earlier + 1 >= first,
            Flaw::WhenWarm => is_warm,
            Flaw::WhenFresh => !is_warm,
            Flaw::Flickers => calls().is_multiple_of(2),
            Flaw::Coin(seed) => fingerprint(&(seed, calls())).as_bytes()[0] < 128,
            Flaw::None | Flaw::Hangs(_) => false,
        };
        let answer = a * 10000 + b * 100 + c + i64::from(is_wrong);
        let (ending, stdout, cost) = match kind {
            _ if self.cost > time || matches!(flaw, Flaw::Hangs(step) if a % step == 0) => {
                (Ending::Failed(Fault::new(Verdict::TimeLimit, "")), String::new(), time)
            }
            Kind::Function => (Ending::Returned(Loose::Int(answer)), String::new(), self.cost),
            Kind::Program => (Ending::Exited(None), answer.to_string(), self.cost),
        };
        std::thread::yield_now();
        Response {
            stdout: stdout.into(),
            is_shortcut: is_warm,
            cpu: cost,
            work: cost,
            cost,
            ..Response::silent(ending)
        }
    }

    fn is_warm(&self, start: Start) -> bool {
        self.script.kind == Kind::Program && start == Start::Warm && *lock(&self.has_shortcuts)
    }
}

impl Callable for Scripted<'_> {
    fn facts(&self) -> Facts<'_> {
        Facts {
            code: self.code.as_bytes(),
            budget: Budget::new(LIMIT, 1 << 20),
            memory: 256 << 20,
            slow_start: Duration::ZERO,
            warm_up: Duration::ZERO,
            kinds: vec![self.script.kind],
            has_one_calling: false,
            offers_all: true,
            names_chance: matches!(self.script.flaw, Flaw::Coin(_)),
            keeps_data: false,
            names_arguments: None,
        }
    }

    fn variants(&self, kind: Kind) -> Result<Vec<Variant>> {
        let signature = &SUITES[0].checker.challenge.signature;
        let all = match kind {
            Kind::Function => list::functions(signature, Abilities::default(), vec![Call::Plain]),
            Kind::Program => list::programs(signature),
        };
        Ok(all[..1].to_vec())
    }

    fn compile_more(&self) -> Result<bool> {
        Ok(false)
    }

    fn fit(&self, _: &Calling) -> Fit {
        Fit::Likely
    }

    fn trial(&self, calling: &Calling, input: &[Value], time: Duration) -> Result<Response> {
        self.start(calling, Start::Warm).call(input, Budget::new(time, 0))
    }

    fn start<'s>(&'s self, calling: &'s Calling, start: Start) -> Box<dyn Process + 's> {
        let mut log = lock(&self.log);
        log.push((start, Vec::new()));
        Box::new(ScriptedProcess { entry: self, calling, start, index: log.len() - 1, calls: 0 })
    }

    fn stop_shortcuts(&self) {
        *lock(&self.has_shortcuts) = false;
    }
}

struct ScriptedProcess<'a> {
    entry: &'a Scripted<'a>,
    calling: &'a Calling,
    start: Start,
    index: usize,
    calls: usize,
}

impl Process for ScriptedProcess<'_> {
    fn call(&mut self, input: &[Value], budget: Budget) -> Result<Response> {
        self.calls += 1;
        lock(&self.entry.log)[self.index].1.push(input.to_vec());
        let state = (self.earlier_calls(), self.entry.is_warm(self.start));
        Ok(self.entry.respond(self.calling, input, budget.cpu, state))
    }

    fn earlier_calls(&self) -> usize {
        self.calls - 1
    }
}

/// All that may differ between two judgings of one entry.
#[derive(Clone, Copy, Debug)]
struct Machine {
    cores: usize,
    cost: Duration,
    goal: Goal,
}

const PLAIN: Machine = Machine { cores: 1, cost: Duration::from_micros(10), goal: Goal::File };

struct Observed {
    verdict: Verdict,
    /// The order of the arguments, if it passed.
    order: Option<Vec<usize>>,
    /// The case that the first proof failed, and why.
    first_failure: Option<(String, Cause)>,
    shortfall: Option<String>,
    /// Nothing if the report would not be kept.
    basis: Option<Basis>,
    log: Vec<(Start, Vec<Vec<Value>>)>,
}

fn judge(script: &EntryScript, machine: Machine) -> Observed {
    let (code, suite) = (format!("{script:?}"), &SUITES[script.suite]);
    let entry = Scripted {
        script,
        cost: machine.cost,
        code,
        has_shortcuts: true.into(),
        log: Mutex::default(),
    };
    let (cores, language) =
        (Cores::new(machine.cores), LANGUAGES.named("python").unwrap().description());
    let leeway = &suite.checker.challenge.leeway;
    let examiner = Examiner::new(suite, &cores, (entry.code.as_bytes(), language), (leeway, None));
    let prover = Prover::new(&entry, &examiner, suite, machine.goal.shortcuts());
    let mut search = Search::new(&prover);
    let passed = search.run().unwrap();
    let furthest = search.failures().rev().max_by_key(|it| it.progress());
    let attempt = passed.as_ref().or(furthest).unwrap();
    let verdict = attempt.failed.as_ref().map_or(Verdict::Accepted, |it| it.miss.fault.verdict);
    let is_volatile = passed.is_none() && search.is_volatile();
    let first_failure = search.failures().next().and_then(|it| it.failed.as_ref());
    Observed {
        verdict,
        order: passed.as_ref().map(|it| it.shape.calling.order.clone()),
        first_failure: first_failure.map(|it| (it.case.name.clone(), it.cause)),
        shortfall: search.shortfall.clone(),
        basis: Some(Basis::of(attempt, &search))
            .filter(|it| it.is_worth_keeping(verdict, is_volatile)),
        log: lock(&entry.log).clone(),
    }
}

fn script(kind: Kind, flaw: Flaw) -> EntryScript {
    EntryScript { kind, order: vec![0, 1, 2], flaw, suite: 0 }
}

#[test]
fn a_proof_makes_the_same_calls_on_any_number_of_cores_and_for_any_command() {
    for (kind, suite) in [Kind::Function, Kind::Program].into_iter().cartesian_product(0..2) {
        let script = EntryScript { suite, ..script(kind, Flaw::None) };
        let calls = |machine| {
            let processes = judge(&script, machine).log.into_iter();
            processes.map(|(_, inputs)| format!("{inputs:?}")).sorted().collect_vec()
        };
        for (cores, goal) in [(2, Goal::Check), (3, Goal::Rank), (8, Goal::File)] {
            assert_eq!(calls(PLAIN), calls(Machine { cores, goal, ..PLAIN }), "{script:?}");
        }
    }
}

#[test]
fn a_function_that_breaks_on_any_call_of_its_long_run_is_caught() {
    for (first, suite) in [2, 100, 200, LONG_RUN].into_iter().cartesian_product(0..2) {
        let script = EntryScript { suite, ..script(Kind::Function, Flaw::Call(first)) };
        let judged = judge(&script, Machine { cores: 2, cost: LIMIT / 300, ..PLAIN });
        assert_eq!(judged.verdict, Verdict::WrongAnswer, "{script:?}");
        assert_eq!(judged.first_failure.unwrap().1, Cause::EarlierCalls { good: 0 });
    }
}

#[test]
fn repeated_calls_stop_once_they_have_used_one_time_limit() {
    let judged = judge(&script(Kind::Function, Flaw::None), Machine { cost: LIMIT / 10, ..PLAIN });
    let calls: usize = judged.log.iter().map(|(_, inputs)| inputs.len()).sum();
    assert_eq!((judged.verdict, calls), (Verdict::Accepted, 10 + 24 + 1 + 10));
}

#[test]
fn only_the_first_calls_of_the_first_cases_are_hurried() {
    let script = script(Kind::Program, Flaw::None);
    let (code, has_shortcuts, log) = Default::default();
    let entry = Scripted { script: &script, cost: Duration::ZERO, code, has_shortcuts, log };
    let extras = Extras { rounds: 6, fresh: 2, random: SUITES[0].random_for(b"", "order", 0) };
    let plan =
        plan(&SUITES[0].cases[..1], &entry.facts(), &Calling::bare(Kind::Program), Some(extras));
    assert_eq!(plan.iter().positions(|it| it.calls[0].is_early).collect_vec(), [0]);
}

#[test]
fn check_gives_a_program_a_few_fresh_processes() {
    let machine = Machine { goal: Goal::Check, ..PLAIN };
    let log = judge(&script(Kind::Program, Flaw::None), machine).log;
    assert_eq!(log.iter().filter(|(start, _)| *start == Start::Fresh).count(), FEW);
    assert_eq!(
        judge(&script(Kind::Program, Flaw::WhenFresh), machine).verdict,
        Verdict::WrongAnswer
    );
}

#[test]
fn a_slow_entry_is_found_in_every_order() {
    for (kind, order) in
        [Kind::Function, Kind::Program].into_iter().cartesian_product((0..3).permutations(3))
    {
        let script = EntryScript { order, ..script(kind, Flaw::None) };
        let judged = judge(&script, Machine { cost: LIMIT * 9 / 10, ..PLAIN });
        assert_eq!(judged.order, Some(script.order));
    }
}

#[test]
fn a_search_that_luck_ends_says_so_and_is_not_kept() {
    let judged = judge(&script(Kind::Function, Flaw::Flickers), PLAIN);
    assert_eq!(judged.verdict, Verdict::WrongAnswer);
    assert!(judged.order.is_none() && judged.shortfall.is_some() == judged.basis.is_none());
    let endless = judge(&script(Kind::Function, Flaw::Hangs(1)), PLAIN);
    assert_eq!(endless.verdict, Verdict::TimeLimit);
    assert!(endless.shortfall.unwrap().contains("ran long"));
}

#[test]
fn a_run_of_luck_is_not_taken_for_hidden_state() {
    let cause = |seed| judge(&script(Kind::Function, Flaw::Coin(seed)), PLAIN).first_failure;
    let causes = (0..300).filter_map(cause).map(|(_, cause)| cause).collect_vec();
    assert!(causes.contains(&Cause::Chance));
    assert!(!causes.iter().any(|it| matches!(it, Cause::EarlierCalls { .. })), "{causes:?}");
}

fn scripts() -> impl Strategy<Value = EntryScript> {
    let flaws = prop_oneof![
        Just(Flaw::None),
        Just(Flaw::WhenWarm),
        (1..120i64).prop_map(Flaw::Input),
        (1..120i64).prop_map(Flaw::Hangs),
        (2..2 * LONG_RUN).prop_map(Flaw::Call),
    ];
    let kinds = prop_oneof![Just(Kind::Function), Just(Kind::Program)];
    (kinds, Just(vec![0, 1, 2]).prop_shuffle(), flaws, 0..2usize)
        .prop_map(|(kind, order, flaw, suite)| EntryScript { kind, order, flaw, suite })
}

/// At the slowest of these, the long run still fits in one time limit.
fn machines() -> impl Strategy<Value = Machine> {
    let goals = prop_oneof![Just(Goal::Check), Just(Goal::File), Just(Goal::Rank)];
    (1..6usize, prop_oneof![1..50u64, 50..3500u64], goals).prop_map(|(cores, micros, goal)| {
        Machine { cores, cost: Duration::from_micros(micros), goal }
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn cores_speed_the_cache_and_the_command_never_change_a_verdict(
        script in scripts(),
        runs in prop::collection::vec(machines(), 3),
    ) {
        let plain = judge(&script, PLAIN);
        if script.flaw == Flaw::None || script.flaw == Flaw::WhenWarm && script.order.is_sorted() {
            prop_assert_eq!(plain.order.as_ref(), Some(&script.order));
        }
        let mut kept: Option<(Basis, Verdict)> = None;
        for machine in runs {
            let judged = judge(&script, machine);
            let served = kept.as_ref().filter(|(basis, _)| basis.serves(machine.goal, |_, _| Ok(true)).unwrap());
            prop_assert_eq!(served.map_or(judged.verdict, |&(_, verdict)| verdict), plain.verdict);
            prop_assert_eq!((judged.verdict, &judged.order), (plain.verdict, &plain.order));
            prop_assert_eq!(&judged.first_failure, &plain.first_failure);
            kept = judged.basis.map(|basis| (basis, judged.verdict)).or(kept);
        }
    }
}
