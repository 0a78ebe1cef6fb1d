//! Expression search: watching the values that an expression takes, to find a shorter one.

use std::ops::Range;

use itertools::Itertools;

use super::draft::{Draft, Node, Span};
use super::edit::Edit;
use super::grammar::{Grammar, is_among};
use super::tokens::{Class, is_wordy};
use crate::runner::Seen;
use crate::squeeze::formulas::{Column, FormulaEffort, FormulaSearch, literals};
use crate::squeeze::sequences::{SequenceColumn, SequenceSearch};

const WATCHED: &str = "binary unary conditional call subscript element_reference *_operator \
                       binary_expression unary_expression conditional_expression call_expression \
                       ternary_expression subscript_expression if_expression index_expression \
                       match_expression parenthesized_expression list list_comprehension array \
                       parenthesized_statements tuple";

/// The kinds whose names end with them.
const SCOPES: &str = "source_file block closure_expression function_item for_expression match_arm";

/// The lengths of the expressions that are watched.
const LENGTHS: Range<usize> = 4..64;

/// The most values that are watched beside one.
const MOST_BESIDE: usize = 12;

/// How many rows a search has, its work at first and when it `is_deep`, and the edits that it gives.
const ROWS: usize = 24;
const WORK: [usize; 2] = [400_000, 16_000_000];
const MOST_FORMULAS: usize = 72;
/// The same for a search over strings and lists.
const SEQUENCE_ROWS: usize = 14;
const SEQUENCE_WORK: [usize; 2] = [150_000, 2_500_000];

const FORMULA: &str = "a shorter formula";
const SEQUENCE: &str = "a shorter expression";

pub struct Watch {
    span: Span,
    /// The expression, and the values that a shorter one may be made of.
    pub text: String,
    beside: Vec<String>,
    /// How many of those, from the first, the expression has in it.
    used: usize,
    /// The source, made to hand all of these to `judge_see`.
    pub code: String,
}

/// The expressions in the draft's focus that may be worth watching.
pub fn watches(draft: &Draft) -> Vec<Watch> {
    let Some(syntax) = draft.syntax() else { return Vec::new() };
    let is_worth = |node: &&Node| {
        let is_target =
            node.field == "left" && draft.parent(node).is_some_and(|it| it.kind.contains("assign"));
        is_among(node.kind, WATCHED)
            && LENGTHS.contains(&draft.bytes(&node.span).len())
            && !is_target
    };
    let watch = |node: &Node| {
        let beside = beside(draft, node);
        let [open, close] = syntax.thunk;
        // In Ruby, `_1` cannot be named in a block within its own.
        let thunk = |it: &String| match it.starts_with('_') && draft.grammar == Some(Grammar::Ruby)
        {
            true => format!("[{it}]"),
            false => format!("{open}{it}{close}"),
        };
        let (text, thunks) = (draft.of(&node.span), beside.iter().map(thunk).join(","));
        let (start, end) = syntax.watch.split_once("$A")?;
        let call = start.replace("$L", &thunks) + text + end;
        let edit = Edit::new("", [draft.put(&node.span, &call)])?;
        let code = super::apply(draft.text, &[&edit]);
        let is_used =
            |it: &&String| !it.chars().all(is_wordy) || !draft.uses(it, &node.span).is_empty();
        let used = beside.iter().take_while(is_used).count();
        Some(Watch { span: node.span.clone(), text: text.to_owned(), beside, used, code })
    };
    draft.in_focus().filter(is_worth).filter_map(watch).collect()
}

/// The parts of `node` that have no arithmetic of their own, and then the nearest variables.
fn beside(draft: &Draft, node: &Node) -> Vec<String> {
    let has_effect = |part: &Node| {
        part.span.clone().map(|at| draft.word(at)).any(|word| {
            matches!(word, "++" | "--" | "pop" | "shift" | "next" | "input" | "gets")
                || word.ends_with('=') && !matches!(word, "==" | "!=" | "<=" | ">=")
        })
    };
    let is_part = |it: &&Node| {
        it.is_value
            && it.span != node.span
            && (it.span.len() > 1 || draft.of(&it.span).starts_with('_'))
            && !it.kind.starts_with("parenthesized")
            && !has_effect(it)
    };
    let spell = |it: &Node| match draft.is(it, |it| it.atoms) {
        true => draft.of(&it.span).to_owned(),
        false => format!("({})", draft.of(&it.span)),
    };
    let is_opaque = |it: &&Node| {
        draft.is(it, |it| it.atoms)
            || draft.within(&it.span).any(|it| it.kind.contains("string") || it.kind == "character")
    };
    let parts =
        draft.within(&node.span).filter(is_part).filter(is_opaque).map(spell).unique().take(4);
    let variables = draft.whole().filter(|&at| draft.class(at) == Some(Class::Variable));
    let distance =
        |&at: &usize| node.span.start.saturating_sub(at) + at.saturating_sub(node.span.end);
    // A compiler refuses a name that is out of scope, and a part that does something.
    let is_strict = draft.grammar.is_some_and(Grammar::prints_watches);
    let is_in_scope = |&at: &usize| {
        let name = draft.within(&(at..at + 1)).next().filter(|it| draft.binds(it));
        let is_scope = |it: &&Node| is_among(it.kind, SCOPES);
        let scope = name.and_then(|it| draft.upward(it).find(is_scope));
        let is_function =
            draft.word(at + 1) == "(" || [1, 2].map(|it| draft.word(at + it)) == ["=", "|"];
        !is_function
            && match draft.grammar {
                Some(Grammar::C) => at < node.span.end,
                _ => at < node.span.start && scope.is_some_and(|it| it.span.end >= node.span.end),
            }
    };
    let variables = variables.filter(|at| !is_strict || is_in_scope(at));
    let is_bound_within = |text: &String| is_strict && text.contains(['|', '{']);
    let parts = parts.filter(|it| !is_bound_within(it));
    let variables = variables.sorted_by_key(distance).map(|at| draft.word(at).to_owned());
    parts.chain(variables).unique().take(MOST_BESIDE).collect()
}

/// The rows that watches have printed.
pub fn printed_rows(stderr: &[u8]) -> Vec<Vec<Seen>> {
    let seen = |word: &str| match word {
        "true" | "false" => Seen::Truth(word == "true"),
        _ => word.parse().map_or(Seen::Other, Seen::Integer),
    };
    let row = |line: &str| {
        let (_, row) = line.strip_suffix('\n')?.rsplit_once('\x01')?;
        let (beside, own) = row.rsplit_once('\x02')?;
        Some(beside.split_terminator('\x02').chain([own]).map(seen).collect())
    };
    String::from_utf8_lossy(stderr).split_inclusive('\n').filter_map(row).collect()
}

/// Up to `most` rows. Each value that the last column takes gets its turn, so that a rare one is among them.
fn varied<'a>(rows: impl Iterator<Item = &'a Vec<Seen>>, most: usize) -> Vec<&'a Vec<Seen>> {
    let groups =
        rows.unique().into_group_map_by(|row| row.last()).into_iter().sorted().collect_vec();
    let turns = groups.iter().flat_map(|(_, rows)| {
        let stride = (rows.len() / (most / groups.len()).max(1)).max(1);
        rows.iter().step_by(stride).enumerate()
    });
    let stride = (groups.len() / most).max(1);
    turns.sorted_by_key(|(turn, _)| *turn).step_by(stride).take(most).map(|(_, row)| *row).collect()
}

impl Watch {
    /// The edits that `rows` suggest. Each has the values beside the expression, and then its own.
    pub fn edits(&self, draft: &Draft, rows: &[Vec<Seen>], is_deep: bool) -> Vec<Edit<'static>> {
        let Some(grammar) = draft.grammar else { return Vec::new() };
        let rows = rows.iter().filter(|row| row.len() == self.beside.len() + 1).collect_vec();
        let formulas = self.formulas(grammar, &rows, is_deep).into_iter().map(|it| (FORMULA, it));
        let others = self.sequences(grammar, &rows, is_deep).into_iter().map(|it| (SEQUENCE, it));
        let edits = |(trick, text): (&'static str, String)| {
            [format!("({text})"), text].map(|it| Edit::new(trick, [draft.put(&self.span, &it)]))
        };
        formulas.chain(others).flat_map(edits).flatten().collect()
    }

    fn own_numbers(&self) -> impl Iterator<Item = i32> {
        self.text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok())
    }

    fn formulas(&self, grammar: Grammar, rows: &[&Vec<Seen>], is_deep: bool) -> Vec<String> {
        let plain = |it: &Seen| if let Seen::Sequence(_) = it { Seen::Other } else { it.clone() };
        let mut rows = rows.iter().map(|row| row.iter().map(plain).collect_vec()).collect_vec();
        let width = self.beside.len();
        // A few numbers beyond 32 bits do not rule out a column. The cases decide on those.
        for at in 0..=width {
            let fits = |row: &Vec<Seen>| Column::new("", [row[at].clone()].into_iter()).is_some();
            if rows.iter().filter(|row| fits(row)).count() * 2 > rows.len() {
                rows.retain(fits);
            }
        }
        // Rows that differ only in what the expression does not use tell less, and so come last.
        let telling = varied(rows.iter().unique_by(|row| (&row[..self.used], row.last())), ROWS);
        let rows = telling.into_iter().chain(varied(rows.iter(), ROWS)).unique().take(ROWS);
        let rows = rows.collect_vec();
        let column =
            |at: usize, text: &str| Column::new(text, rows.iter().map(|row| row[at].clone()));
        let Some(target) = column(width, &self.text) else { return Vec::new() };
        let leaves = self.beside.iter().enumerate().filter_map(|(at, text)| column(at, text));
        let own = self.own_numbers().flat_map(|n| [n, n.saturating_sub(1), n.saturating_add(1)]);
        let first = if let Seen::Integer(n) = rows[0][width] { n as i32 } else { 0 };
        let search = FormulaSearch {
            grammar,
            target: &target,
            leaves: leaves.take(6).collect(),
            numbers: (0..if is_deep { 33 } else { 10 }).chain(own).chain([first]).collect(),
            longest: self.text.len() - usize::from(is_deep),
            most_loose: MOST_FORMULAS / 3,
            is_eager: false,
        };
        let mut found = Vec::new();
        search.run(&FormulaEffort::brief(WORK[usize::from(is_deep)]), |text| {
            found.push(text.to_owned());
            found.len() >= MOST_FORMULAS
        });
        found
    }

    fn sequences(&self, grammar: Grammar, rows: &[&Vec<Seen>], is_deep: bool) -> Vec<String> {
        // Only some rows spell their strings and lists.
        let known = |row: &Vec<Seen>| row.iter().filter(|it| **it != Seen::Other).count();
        let rows = rows.iter().copied().max_set_by_key(|row| known(row));
        let rows = varied(rows.into_iter(), SEQUENCE_ROWS);
        let column =
            |at: usize, text: &str| SequenceColumn::new(text, rows.iter().map(|row| &row[at]));
        let Some(target) = column(self.beside.len(), &self.text) else { return Vec::new() };
        let leaves = self.beside.iter().enumerate().filter_map(|(at, text)| column(at, text));
        let search = SequenceSearch {
            grammar,
            target: &target,
            leaves: leaves.take(8).collect(),
            numbers: (-1..if is_deep { 10 } else { 4 }).chain(self.own_numbers()).collect(),
            longest: self.text.len() - usize::from(is_deep),
            work: SEQUENCE_WORK[usize::from(is_deep)],
        };
        let written = target.constant().map_or(Vec::new(), |it| literals(grammar, &it));
        written.into_iter().filter(|it| it.len() <= self.text.len()).chain(search.run()).collect()
    }
}
