//! Writes the crate that holds a function entry under several typings, and maps its lines back.

use itertools::Itertools;

use super::syntax::{Glue, ParsedFunction};
use crate::language::typed::Typing;

pub const FILE: &str = "main.rs";

/// One copy of the entry for each typing, all of the same height, and the harness after them.
#[derive(Clone)]
pub struct Unit {
    /// The source, cut where glue goes. Each piece has a line of glue after it.
    pieces: Vec<Segment>,
    variable: String,
    groups: Vec<usize>,
}

#[derive(Clone)]
struct Segment {
    /// Blanks before it keep every column where the golfer has it.
    text: String,
    first_line: usize,
    glue: Glue,
}

/// Types as a shape names them, with the paths that those outside the prelude need.
pub fn with_paths(types: &str) -> String {
    let with_path = |word: &str| {
        let name = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        match name {
            "IntoIter" => format!("std::vec::{word}"),
            "Iter" => format!("std::slice::{word}'static,"),
            "Chars" | "Bytes" => format!("std::str::{name}<'static>{}", &word[name.len()..]),
            "Iterator" => format!("dyn {word}Item="),
            "VecDeque" | "HashSet" | "HashMap" | "BTreeSet" => format!("std::collections::{word}"),
            _ => word.to_owned(),
        }
    };
    types.split_inclusive(|c: char| !c.is_alphanumeric()).map(with_path).collect()
}

/// The type of the items, if the stated result is any iterator.
fn items_of(returns: &str) -> Option<&str> {
    returns.strip_prefix("Iterator<")?.strip_suffix('>')
}

impl Unit {
    pub fn new(source: &str, function: &ParsedFunction, groups: Vec<usize>) -> Self {
        let end = (source.len(), Glue::Text(";".to_owned()));
        let mut start = 0;
        let piece = |(end, glue): (usize, Glue)| {
            let (before, text) = (&source[..start], &source[start..end]);
            start = end;
            let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count());
            let first_line = before.matches('\n').count() + 1;
            Segment { text: format!("{}{text}", " ".repeat(column)), first_line, glue }
        };
        let pieces = function.glue.iter().cloned().chain([end]).map(piece).collect();
        Unit { pieces, variable: function.variable.clone(), groups }
    }

    /// The function that serves the entry under `typing`.
    pub fn copy(&self, index: usize, typing: &Typing) -> String {
        let parameters = typing.parameters.iter().map(|ty| format!("{ty},")).join("");
        let returns = typing.returns.as_deref().unwrap_or("_");
        let returns = items_of(returns).map_or(format!("(),{returns}"), |it| format!("({it},),_"));
        let rest = ",_".repeat(self.groups.len() + 1);
        let types = with_paths(&format!("{parameters}{returns}{rest}"));
        let glued = |Segment { text, glue, .. }: &Segment| match glue {
            Glue::Text(glue) => format!("\n{text}\n{glue}"),
            Glue::Typing => format!("\n{text}\ncrate::judge_type::<{types}>("),
        };
        let (body, entry) = (self.pieces.iter().map(glued).join(""), &self.variable);
        format!("fn judge_{index}(){{{body}crate::judge_call::<{types}>({entry})}}\n")
    }

    /// The crate's root. The first argument on its command line picks the typing.
    pub fn source(&self, typings: &[&Typing]) -> String {
        let copies = typings.iter().enumerate().map(|(index, it)| self.copy(index, it)).join("");
        copies + &self.ending(0..typings.len())
    }

    /// What follows the copies with these numbers.
    pub fn ending(&self, numbers: impl Iterator<Item = usize>) -> String {
        let table = numbers.map(|index| format!("judge_{index} as fn()")).join(",");
        let main = format!(
            "fn main(){{[{table}][std::env::args().nth(1).unwrap().parse::<usize>().unwrap()]()}}"
        );
        format!("{main}\n{}\nmod judge_harness;\n", self.callers())
    }

    /// A function whose bounds give a closure the types of its parameters, and one that serves it.
    fn callers(&self) -> String {
        let mut next = 0..;
        let groups =
            self.groups.iter().map(|&count| next.by_ref().take(count).collect_vec()).collect_vec();
        let list = |indices: &[usize], prefix: &str| {
            indices.iter().map(|index| format!("{prefix}{index}")).join(",")
        };
        let arguments = groups
            .iter()
            .flatten()
            .map(|index| format!("A{index}:judge_harness::Argument,"))
            .join("");
        let links = groups.iter().enumerate().map(|(link, group)| {
            let result =
                if link + 1 == groups.len() { "R".to_owned() } else { format!("F{}", link + 1) };
            format!(
                "F{link}:{}({})->{result}",
                if link == 0 { "FnMut" } else { "FnOnce" },
                list(group, "A")
            )
        });
        let taken = groups
            .iter()
            .flatten()
            .map(|index| format!("let a{index}=judge_harness::argument(values,{index},out)?;"));
        let calls = groups.iter().map(|group| format!("({})", list(group, "a")));
        let generics = format!(
            "<{arguments}I,R:JudgeItems<I>+judge_harness::Answer<M>,M,{}>",
            links.format(",")
        );
        format!(
            "trait JudgeItems<I>{{}}impl<R>JudgeItems<()>for R{{}}\
             impl<T,R:Iterator<Item=T>>JudgeItems<(T,)>for R{{}}\
             fn judge_type{generics}(f:F0)->F0{{f}}fn judge_call{generics}(mut f:F0){{\
             judge_harness::serve(&mut|values,out|{{{}out.finish(f{});Ok(())}})}}",
            taken.format(""),
            calls.format(""),
        )
    }

    /// The copy that a line of the crate's root is in, and the entry's own line if it is one of those.
    pub fn locate(&self, line: usize) -> (usize, Option<usize>) {
        let heights = self.pieces.iter().map(|piece| piece.text.matches('\n').count() + 1);
        let height = heights.clone().sum::<usize>() + self.pieces.len() + 1;
        let (copy, mut offset) = (line.saturating_sub(1) / height, line.saturating_sub(1) % height);
        for (piece, height) in self.pieces.iter().zip(heights) {
            match offset.checked_sub(1) {
                None => break,
                Some(within) if within < height => return (copy, Some(piece.first_line + within)),
                Some(within) => offset = within - height,
            }
        }
        (copy, None)
    }

    /// `stderr` with the places of panics turned into the entry's own.
    pub fn translate(&self, stderr: &str) -> String {
        let marker = format!("at {FILE}:");
        let mut parts = stderr.split(&marker);
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| {
            let (line, rest) = part.split_once(':').unwrap_or_default();
            match line.parse().ok().and_then(|line| self.locate(line).1) {
                Some(line) => format!("{text}at entry.rs:{line}:{rest}"),
                None => format!("{text}{marker}{part}"),
            }
        })
    }
}
