//! Writes the crate that holds a function entry under several typings, and maps its lines back.

use itertools::Itertools;

use super::syntax::Function;
use super::types::Typing;

pub const FILE: &str = "main.rs";

/// One copy of the entry for each typing, all of the same height, and the harness after them.
#[derive(Clone)]
pub struct Unit {
    /// The source up to the function, the function, and the source after it, each with its first
    /// line. Blanks keep every column where the golfer has it.
    pieces: [(String, usize); 3],
    name: String,
    groups: Vec<usize>,
}

impl Unit {
    pub fn new(source: &str, function: &Function, groups: Vec<usize>) -> Self {
        let piece = |start: usize, end: usize| {
            let column = source[..start].rsplit('\n').next().map_or(0, |line| line.chars().count());
            (
                format!("{}{}", " ".repeat(column), &source[start..end]),
                source[..start].matches('\n').count() + 1,
            )
        };
        let span = &function.expression;
        let pieces = [
            piece(0, function.helpers_end),
            piece(span.start, span.end),
            piece(span.end, source.len()),
        ];
        Unit { pieces, name: function.name.clone().unwrap_or_default(), groups }
    }

    /// The crate's root. The first argument on its command line picks the typing.
    pub fn source(&self, typings: &[&Typing]) -> String {
        let [(helpers, _), (function, _), (rest, _)] = &self.pieces;
        let copies = typings.iter().enumerate().map(|(index, typing)| {
            let (parameters, returns) = (typing.parameters.iter().map(|ty| format!("{ty},")), typing.returns.as_deref());
            let types = format!("{}{}{}", parameters.format(""), returns.unwrap_or("_"), ",_".repeat(self.groups.len() + 1));
            let (name, types) = (&self.name, types.replace("IntoIter<", "std::vec::IntoIter<"));
            format!("fn judge_{index}(){{\n{helpers}\ncrate::judge_call::<{types}>({name}\n{function}\n);\n{rest}\n}}\n")
        });
        let table = (0..typings.len()).map(|index| format!("judge_{index} as fn()")).join(",");
        let main = format!(
            "fn main(){{[{table}][std::env::args().nth(1).unwrap().parse::<usize>().unwrap()]()}}"
        );
        format!("{}{main}\n{}\nmod judge_harness;\n", copies.format(""), self.caller())
    }

    /// A function whose bounds give a closure the types of its parameters, and which serves it.
    fn caller(&self) -> String {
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
            .map(|index| format!("let a{index}=judge_harness::argument(values,{index})?;"));
        let calls = groups.iter().map(|group| format!("({})", list(group, "a")));
        format!(
            "fn judge_call<{arguments}R:judge_harness::Answer<M>,M,{}>(mut f:F0){{\
             judge_harness::serve(&mut|values,out|{{{}judge_harness::Answer::give(f{},out);Ok(())}})}}",
            links.format(","),
            taken.format(""),
            calls.format(""),
        )
    }

    /// The copy that a line of the crate's root is in, and the entry's own line if it is one of those.
    pub fn locate(&self, line: usize) -> (usize, Option<usize>) {
        let heights = self.pieces.each_ref().map(|(text, _)| text.matches('\n').count() + 1);
        let height = heights.iter().sum::<usize>() + 4;
        let (copy, mut offset) = (line.saturating_sub(1) / height, line.saturating_sub(1) % height);
        for ((_, first), height) in self.pieces.iter().zip(heights) {
            match offset.checked_sub(1) {
                None => break,
                Some(within) if within < height => return (copy, Some(first + within)),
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
