//! Finds the signature, the convention and the tolerance of cases that come with none.
//!
//! A rough reading of each line only proposes signatures. The first under which every line can be
//! read in earnest is taken.

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::layout::{is_ruler, logical_lines};
use super::line::ARROWS;
use super::{Pasted, heading, read};
use crate::value::pasted::{items_of, possible_ends, truth_of};
use crate::value::{Dialect, Loose, MAX_DEPTH, MAX_INT, Parameter, Signature, Type, Value};

/// The most arguments that a row of values is taken for.
const MOST_ARGUMENTS: usize = 6;

/// So many cases, from the first term on with none left out, show a sequence.
const TERMS: usize = 10;

/// So many lines of a long file give its signature, if the rest can be read by that.
const FIRST_LINES: usize = 5000;

/// The input and the answer on one line, as they are written. Under a heading it may have no answer.
struct RoughCase {
    input: String,
    names: Vec<String>,
    answer: Option<String>,
}

/// The signature, and the cases as it reads them.
pub fn signature(
    text: &str,
    file: &str,
    most: usize,
) -> Result<(Signature, Vec<(String, Pasted)>)> {
    let start = text.match_indices('\n').nth(FIRST_LINES).map(|(at, _)| &text[..at]);
    if let Some(signature) = start.and_then(|it| signatures(it).into_iter().next())
        && let Ok(cases) = read(text, file, &signature, most)
    {
        return Ok((signature, cases));
    }
    let mut first_mistake = None;
    for signature in signatures(text) {
        match read(text, file, &signature, most) {
            Ok(cases) if cases.iter().any(|(_, it)| it.answer.is_some()) => {
                return Ok((signature, cases));
            }
            Ok(_) => {}
            Err(mistake) => _ = first_mistake.get_or_insert(anyhow!(
                "{mistake:#}\nthe cases were taken to be of {signature}; --signature says otherwise"
            )),
        }
    }
    Err(first_mistake.unwrap_or_else(|| {
        anyhow!("{file} has no cases with answers; write one to a line, as in `[1, 2] -> 3`")
    }))
}

/// Those that the cases may have, likeliest first.
fn signatures(text: &str) -> Vec<Signature> {
    let (rough, has_classes) = rough_cases(text);
    let answers = rough.iter().filter_map(|it| it.answer.as_deref()).collect_vec();
    let answers = if has_classes { vec![Type::Bool] } else { answer_types(&answers) };
    let signature = |(types, answer): (Vec<Type>, Type)| {
        let mut written = rough.iter().map(|it| &it.names);
        let written = written.find(|it| it.len() == types.len() && it.iter().all_unique());
        let names = written.cloned().unwrap_or_else(|| usual_names(&types));
        let parameters = names.into_iter().zip(types).map(|(name, ty)| Parameter { name, ty });
        Signature { parameters: parameters.collect(), answer }
    };
    let all = input_types(&rough).into_iter().cartesian_product(answers);
    all.filter(|_| !rough.is_empty()).map(signature).collect()
}

/// The name of the convention that the cases point to, if any.
pub fn convention(
    text: &str,
    signature: &Signature,
    cases: &[(String, Pasted)],
) -> Option<&'static str> {
    let answers = || cases.iter().filter_map(|(_, case)| case.answer.as_ref());
    let numbers = || {
        cases
            .iter()
            .filter_map(|(_, case)| case.input.iter().exactly_one().ok()?.int())
            .sorted()
            .dedup()
            .collect_vec()
    };
    let is_named = || {
        ["sequence", "-indexed", "a(n)", "oeis"]
            .iter()
            .any(|word| text.to_lowercase().contains(word))
    };
    let is_picture = |answer: &&Value| matches!(answer, Value::String(text) if text.contains('\n'));
    match (&signature.answer, &numbers()[..]) {
        (Type::Bool, _) => (!answers().all_equal()).then_some("decision-problem"),
        (_, all @ [first @ (0 | 1), ..])
            if all.get(TERMS - 1) == Some(&(first + TERMS as i64 - 1)) || is_named() =>
        {
            Some("sequence")
        }
        _ => (answers().filter(is_picture).count() * 2 > cases.len()).then_some("ascii-art"),
    }
}

/// Also tells whether headings give the answers.
fn rough_cases(text: &str) -> (Vec<RoughCase>, bool) {
    let (mut cases, mut is_classed, mut has_classes) = (Vec::new(), false, false);
    for line in logical_lines(text).filter(|it| !it.text.is_empty() && !is_ruler(&it.text)) {
        let mut text = line
            .text
            .strip_prefix("| ")
            .and_then(|row| row.strip_suffix(" |"))
            .unwrap_or(&line.text);
        let (title, rest) = text.split_once(':').unwrap_or((text, ""));
        let has_arrow = last_gap(text, &ARROWS).is_some();
        let is_class =
            |word: &str| truth_of(word).is_some() && word.len() > 3 || word.ends_with("alid");
        let names_class = title
            .split(|c: char| !c.is_alphabetic())
            .find(|it| !it.is_empty())
            .is_some_and(is_class);
        if !has_arrow
            && (matches!(heading(&format!("{title}:"), &[]), Some(Some(_)))
                || names_class && text.ends_with(':'))
        {
            (is_classed, has_classes, text) = (true, true, rest.trim_matches(['*', ' ']));
        }
        let is_remark =
            ["#", "//", "```", "~~~", "<pre>", "</", "**"].iter().any(|it| text.starts_with(it))
                || text.ends_with(':');
        let is_heading = heading(text, &[]).is_some()
            || cases.is_empty()
                && (line.ruler.is_some() || text.ends_with("(n)"))
                && !text.contains(|c: char| c.is_ascii_digit() || c == '"');
        if text.is_empty() || is_remark || is_heading || text == "..." || text == "…" {
            continue;
        }
        let text = [" #", " //"]
            .iter()
            .filter_map(|mark| {
                gaps(text).find(|&at| {
                    text[at..].trim_start_matches(' ').starts_with(&mark[1..])
                        && text[at..].starts_with(' ')
                })
            })
            .min()
            .map_or(text, |at| &text[..at]);
        let gap = last_gap(text, &ARROWS).or_else(|| {
            let others: [&[&str]; 3] = [&["| ", "\t", "  "], &["==", "= ", ": "], &[" ", "=", ":"]];
            others.into_iter().filter(|_| !is_classed).find_map(|marks| last_gap(text, marks))
        });
        match gap {
            Some((input, answer)) => cases.push(rough_case(input, Some(answer))),
            None if is_classed => cases.push(rough_case(text, None)),
            None => {}
        }
    }
    (cases, has_classes)
}

/// The places in `text` that are outside all quotes and brackets, and just after a value.
fn gaps(text: &str) -> impl Iterator<Item = usize> {
    [0].into_iter().chain(possible_ends(text, &Type::Int))
}

/// What is before and after the last of the `marks` that stands between values.
fn last_gap<'t>(text: &'t str, marks: &[&str]) -> Option<(&'t str, &'t str)> {
    let split = |at: usize| {
        let (before, rest) = text.split_at(at);
        let after = marks
            .iter()
            .find_map(|mark| rest.strip_prefix(mark).or(rest.trim_start().strip_prefix(mark)))?
            .trim();
        let splits_arrow =
            after.starts_with('>') || before.ends_with(['-', '=']) && rest.starts_with(['-', '=']);
        (!after.is_empty() && !splits_arrow).then_some((before.trim(), after))
    };
    // A bare string may have a bracket or a quote that is never closed.
    let anywhere = || {
        ARROWS
            .iter()
            .filter(|arrow| marks.contains(arrow))
            .find_map(|arrow| text.rsplit_once(&format!(" {arrow} ")))
    };
    gaps(text).filter_map(split).last().or_else(anywhere)
}

fn rough_case(input: &str, answer: Option<&str>) -> RoughCase {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let call =
        input.strip_suffix(')').and_then(|it| it.split_once('(')).filter(|(name, _)| is_name(name));
    let input = call.map_or(input, |(_, arguments)| arguments).trim_end_matches([',', ';']);
    let (mut plain, mut names, mut start) = (String::new(), Vec::new(), 0);
    for at in gaps(input).filter(|&at| input[at..].trim_start().starts_with('=')).collect_vec() {
        let name = input[start.min(at)..at].rsplit([' ', ',']).next().unwrap_or_default();
        if is_name(name) {
            plain += &input[start..at - name.len()];
            start = at + input[at..].find('=').unwrap_or(0) + 1;
            names.push(name.to_owned());
        }
    }
    let answer = answer.map(|it| {
        it.strip_suffix(')')
            .and_then(|it| it.rsplit_once(" ("))
            .filter(|(_, aside)| {
                aside.contains(|c: char| c.is_alphabetic() || "*+^=".contains(c))
                    && !aside.contains('"')
            })
            .map_or(it, |(answer, _)| answer)
    });
    RoughCase {
        input: (plain + &input[start..]).replace(" | ", ", "),
        names,
        answer: answer.map(|it| it.trim_end_matches([',', ';']).to_owned()),
    }
}

/// The types that the arguments may have, likeliest first.
fn input_types(rough: &[RoughCase]) -> Vec<Vec<Type>> {
    let mut all = Vec::new();
    for in_phrases in [false, true] {
        let rows: Option<Vec<Vec<Loose>>> =
            rough.iter().map(|it| items_of(&it.input, in_phrases)).collect();
        let Some(rows) = rows else { continue };
        let is_prose = rows.iter().flatten().all(|it| matches!(it, Loose::Word(_)))
            && type_of(&rows.iter().flatten().collect_vec(), 0) == Some(Type::String);
        let has_numbers = |at: usize| {
            type_of(&rows.iter().map(|row| &row[at]).collect_vec(), 0)
                .is_some_and(|it| it != Type::String)
        };
        let count = rows
            .iter()
            .map(Vec::len)
            .all_equal_value()
            .ok()
            .filter(|count| (1..=MOST_ARGUMENTS).contains(count));
        // Bare words are one string, unless commas part them or some are numbers.
        let count = count.filter(|&count| {
            !is_prose
                || count == 1
                || (0..count).any(has_numbers)
                || rough.iter().all(|it| it.input.contains(',')) && count < 4
        });
        // A row of numbers under a heading is so many cases.
        let is_row_of_cases = rough.iter().all(|it| it.answer.is_none()) && rough.len() <= 2;
        let whole = type_of(&rows.iter().flatten().collect_vec(), 0).filter(|_| !is_prose);
        all.extend(
            whole
                .clone()
                .filter(|it| is_row_of_cases && matches!(it, Type::Int | Type::BigInt))
                .map(|it| vec![it]),
        );
        let columns = |rows: &[&[Loose]], count: usize| {
            (0..count)
                .map(|at| type_of(&rows.iter().map(|row| &row[at]).collect_vec(), 0))
                .collect::<Option<Vec<_>>>()
        };
        let arguments =
            count.and_then(|count| columns(&rows.iter().map(Vec::as_slice).collect_vec(), count));
        // So are the arguments in one pair of brackets, if they are in parentheses or differ in type.
        let within = rows
            .iter()
            .map(|row| if let [Loose::List(items)] = &row[..] { Some(&items[..]) } else { None })
            .collect::<Option<Vec<_>>>();
        let is_call = rough.iter().all(|it| it.input.starts_with('('))
            || matches!(arguments.as_deref(), Some([Type::Tuple(_)]));
        let within = within.filter(|_| is_call).and_then(|rows| {
            columns(
                &rows,
                rows.iter()
                    .map(|it| it.len())
                    .all_equal_value()
                    .ok()
                    .filter(|it| (2..=MOST_ARGUMENTS).contains(it))?,
            )
        });
        all.extend(
            within.into_iter().chain(arguments).chain(whole.map(|it| vec![list_of(it, &[])])),
        );
    }
    all.into_iter().chain([vec![Type::String]]).unique_by(|types| types.iter().join(",")).collect()
}

fn answer_types(written: &[&str]) -> Vec<Type> {
    let is_flag = |it: &&str| ["0", "1"].contains(it);
    let is_decision =
        written.len() >= 4 && written.iter().all(is_flag) && !written.iter().all_equal()
            || written.iter().all(|it| ["T", "F"].contains(it));
    let rows: Option<Vec<Vec<Loose>>> = written.iter().map(|it| items_of(it, false)).collect();
    let found = rows.and_then(|rows| match type_of(&rows.iter().flatten().collect_vec(), 0) {
        one if rows.iter().all(|row| row.len() == 1) => one,
        Some(Type::String) if rows.iter().flatten().all(|it| matches!(it, Loose::Word(_))) => None,
        _ => type_of(&rows.into_iter().map(Loose::List).collect_vec().iter().collect_vec(), 0),
    });
    is_decision.then_some(Type::Bool).into_iter().chain(found).chain([Type::String]).collect()
}

/// The narrowest type that all these fit.
fn type_of(all: &[&Loose], depth: usize) -> Option<Type> {
    let present = all.iter().copied().filter(|it| !it.is_none(Dialect::WRITTEN)).collect_vec();
    if present.len() < all.len() {
        return type_of(&present, depth).map(|ty| Type::Maybe(Box::new(ty)));
    }
    let is_scalar = |it: &&Loose| matches!(it, Loose::Word(_) | Loose::String(_));
    if all.iter().all(is_scalar) {
        return Some(all.iter().map(|it| scalar_type(it)).reduce(wider).unwrap_or(Type::Int));
    }
    let items = all.iter().flat_map(|it| it.items()).collect_vec();
    let column = |rows: &[&Loose], at: usize| {
        type_of(&rows.iter().map(|row| &row.items()[at]).collect_vec(), depth + 1)
    };
    if depth + 2 >= MAX_DEPTH {
        None
    } else if all.iter().any(is_scalar) {
        let (mut leaves, mut open) = (Vec::new(), all.to_vec());
        while let Some(next) = open.pop() {
            if is_scalar(&next) { leaves.push(next) } else { open.extend(next.items()) }
        }
        Some(Type::Ragged(Box::new(type_of(&leaves, depth + 1)?)))
    } else if all.iter().all(|it| matches!(it, Loose::Map(_))) && !items.is_empty() {
        Some(Type::map(column(&items, 0)?, column(&items, 1)?))
    } else {
        let count = all
            .iter()
            .map(|it| it.items().len())
            .all_equal_value()
            .ok()
            .filter(|it| (2..=MOST_ARGUMENTS).contains(it));
        let parts = count
            .and_then(|count| (0..count).map(|at| column(all, at)).collect::<Option<Vec<_>>>());
        let kind = |ty: &Type| {
            if matches!(ty.present(), Type::BigInt | Type::Float) {
                "int".to_owned()
            } else {
                ty.present().to_string()
            }
        };
        let tuple = parts.filter(|parts| {
            all.len() > 1
                && !parts.iter().map(kind).all_equal()
                && !parts.iter().any(Type::holds_ragged)
        });
        tuple.map(Type::Tuple).or_else(|| Some(list_of(type_of(&items, depth + 1)?, all)))
    }
}

/// Strings that are equally long within each of these `lists` are the rows of a grid.
fn list_of(item: Type, lists: &[&Loose]) -> Type {
    let widths =
        |list: &&Loose| list.items().iter().map(|it| it.unabridged().chars().count()).collect_vec();
    let is_grid = item == Type::String
        && lists.iter().map(widths).all(|it| it.iter().all_equal())
        && lists.iter().map(widths).filter(|it| it.len() > 1 && it[0] > 1).count() > 1;
    if is_grid { Type::Grid } else { Type::list(item) }
}

fn scalar_type(loose: &Loose) -> Type {
    let Loose::Word(word) = loose else { return Type::String };
    let digits = word.trim_start_matches(['-', '−']);
    let is_padded = digits.len() > 1 && digits.starts_with('0') && !digits.starts_with("0.");
    match digits.parse::<f64>() {
        _ if truth_of(word).is_some() => Type::Bool,
        Ok(_) if is_padded || !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            Type::String
        }
        Ok(_) if digits.contains(['.', 'e', 'E']) => Type::Float,
        Ok(n) if n > MAX_INT as f64 => Type::BigInt,
        Ok(_) => Type::Int,
        Err(_) => Type::String,
    }
}

fn wider(a: Type, b: Type) -> Type {
    let rank = |ty: &Type| [Type::Int, Type::BigInt, Type::Float].iter().position(|it| it == ty);
    match (rank(&a), rank(&b)) {
        _ if a == b => a,
        (Some(first), Some(second)) => {
            if first > second {
                a
            } else {
                b
            }
        }
        _ => Type::String,
    }
}

fn usual_names(types: &[Type]) -> Vec<String> {
    let family = |ty: &Type| match ty.present() {
        Type::String | Type::Char => ["s", "s", "t", "u", "v", "w", "s6"],
        Type::Float => ["x", "x", "y", "z", "x4", "x5", "x6"],
        Type::Grid => ["grid", "g", "h", "g3", "g4", "g5", "g6"],
        Type::Bool => ["flag", "p", "q", "r", "p4", "p5", "p6"],
        Type::Int | Type::BigInt => ["n", "a", "b", "c", "d", "e", "f"],
        _ => ["xs", "xs", "ys", "zs", "us", "vs", "ws"],
    };
    let name = |(at, ty): (usize, &Type)| {
        let kin = |types: &[Type]| types.iter().filter(|other| family(other) == family(ty)).count();
        family(ty)[if kin(types) == 1 { 0 } else { kin(&types[..=at]) }].to_owned()
    };
    types.iter().enumerate().map(name).collect()
}
