//! A `.cases` file: test cases as people post them, one to a line, among headings and comments.
//!
//! A line is never guessed at. One that can be read in two ways is refused, with both.

mod doubt;
pub mod infer;
mod layout;
mod line;
pub mod tolerance;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use crate::value::pasted::{read_pasted, truth_of};
use crate::value::text::clip;
use crate::value::{Parameter, Signature, Type, Value};
use layout::{Logical, is_ruler, logical_lines};
pub use line::Pasted;
use line::{Gap, Line, has_arrow};

/// Words that name the cases, and words that may stand around those in a heading.
const NOUNS: [&str; 9] =
    ["test", "testcase", "case", "input", "output", "example", "result", "expected", "value"];
const FILLERS: [&str; 14] = [
    "the",
    "these",
    "following",
    "all",
    "are",
    "for",
    "should",
    "be",
    "return",
    "give",
    "more",
    "some",
    "in",
    "out",
];

const TWO_WAYS: &str = "this line can be read in two ways";
const ADVICE: &str = "put each string in quotes, and each list in brackets";

enum Meaning {
    Nothing,
    /// With the answer of the inputs under it, if it gives one.
    Heading(Option<bool>),
    Case(Pasted),
}

/// The cases in `text`, which are at most `most`, each with its place. Messages name it as `file`.
pub fn read(
    text: &str,
    file: &str,
    signature: &Signature,
    most: usize,
) -> Result<Vec<(String, Pasted)>> {
    // A line of a text challenge holds its stdin and its output.
    let stdin = Parameter { name: "stdin".to_owned(), ty: Type::String };
    let lines = Signature { parameters: vec![stdin], answer: Type::String };
    let mut reader = Reader {
        signature: if signature.is_text() { &lines } else { signature },
        class: None,
        class_headings: Vec::new(),
        is_at_ruler: false,
    };
    let (mut cases, mut unanswered) = (Vec::new(), None);
    for line in logical_lines(text) {
        let number = line.number;
        let place = format!("{file}:{number}");
        let mistake = |problem: &str| {
            anyhow!("{place}: {problem}\n{number:>5} | {}", clip(line.written, 120))
        };
        for pasted in reader.cases(&line, cases.is_empty()).map_err(|problem| mistake(&problem))? {
            if cases.len() == most {
                return Err(mistake(&format!("a file has at most {most} cases")));
            }
            if pasted.answer.is_none() {
                unanswered
                    .get_or_insert_with(|| mistake("this line has no answer, though others have"));
            }
            cases
                .push((place.clone(), if signature.is_text() { as_texts(pasted) } else { pasted }));
        }
    }
    match unanswered.filter(|_| cases.iter().any(|(_, case)| case.answer.is_some())) {
        Some(mistake) => Err(mistake),
        None => Ok(cases),
    }
}

/// Whether a file that is not read as cases seems to hold some.
pub fn looks_like_cases(text: &str) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect_vec();
    let arrows = lines.iter().filter(|line| has_arrow(line)).count();
    let is_class = |line: &&str| matches!(heading(line, &[]), Some(Some(_)));
    arrows > 0 && arrows * 2 >= lines.len() || lines.len() > 1 && lines.iter().any(is_class)
}

fn as_texts(Pasted { input, answer }: Pasted) -> Pasted {
    let text = |value: &Value| match value.plain() {
        text if text.is_empty() || text.ends_with('\n') => Value::Text(text.into()),
        text => Value::Text((text + "\n").into()),
    };
    Pasted {
        input: vec![text(&input[0]), Value::List(Vec::new())],
        answer: answer.as_ref().map(text),
    }
}

struct Reader<'a> {
    signature: &'a Signature,
    /// The answer that the last heading gave.
    class: Option<bool>,
    /// The headings so far that gave answers.
    class_headings: Vec<String>,
    /// Whether the next line is the ruler under a table's heading.
    is_at_ruler: bool,
}

impl Reader<'_> {
    /// The cases on a line. Only the line before the first case can head a table.
    fn cases(
        &mut self,
        Logical { text, ruler, .. }: &Logical,
        is_first: bool,
    ) -> Result<Vec<Pasted>, String> {
        if std::mem::take(&mut self.is_at_ruler) {
            return Ok(Vec::new());
        }
        let (title, rest) = text.split_once(':').unwrap_or_default();
        let titled = heading(title, &[]).flatten().filter(|_| self.signature.answer == Type::Bool);
        if let Some(cases) = self.numbers(rest, titled).or_else(|| self.numbers(text, self.class)) {
            self.class = titled.or(self.class);
            return Ok(cases);
        }
        let has_words =
            text.contains(char::is_alphabetic) && !text.contains(['"', '“']) && !has_arrow(text);
        let (meaning, ruler) = (self.meaning(text), ruler.filter(|_| is_first && has_words));
        self.rule_out_doubt(text, &meaning, is_first, ruler.is_some())?;
        match (meaning, ruler) {
            (Ok(Meaning::Heading(class)), _) => {
                self.class = class;
                self.class_headings.extend(class.map(|_| text.clone()));
            }
            (Ok(Meaning::Nothing), _) | (Err(_), Some(_)) => {}
            (Ok(Meaning::Case(_)), Some(ruler)) if ruler.contains(['|', ' ', '+']) => {}
            (Ok(Meaning::Case(case)), Some(_)) => {
                return Err(two_ways("a heading", &self.in_words(&case)));
            }
            (Ok(Meaning::Case(case)), None) => return Ok(vec![case]),
            (Err(problem), None) => return Err(problem),
        }
        self.is_at_ruler = ruler.is_some();
        Ok(Vec::new())
    }

    /// The cases of one `class` in a row of numbers, where each input is a number.
    fn numbers(&self, text: &str, class: Option<bool>) -> Option<Vec<Pasted>> {
        let ty = &self.signature.parameters.iter().exactly_one().ok()?.ty;
        let (answer, parts) = (Value::Bool(class?), text.trim().split(',').collect_vec());
        let may_be_thousands = parts.len() > 1
            && parts[1..].iter().all(|part| part.len() == 3 && !part.starts_with(' '));
        // A number and a 1 or a 0 may be a case with its answer.
        let may_have_answer = matches!(text.split_whitespace().collect_vec()[..], [_, "0" | "1"]);
        if !matches!(ty, Type::Int | Type::BigInt)
            || may_be_thousands
            || doubt::after_item_mark(text.trim()).is_some()
            || parts.len() < 2 && (may_have_answer || self.case(text.trim()).is_ok())
        {
            return None;
        }
        let list = read_pasted(text.trim(), &Type::list(ty.clone())).ok()?.pop()?;
        let case =
            |number: &Value| Pasted { input: vec![number.clone()], answer: Some(answer.clone()) };
        Some(list.items().iter().map(case).collect_vec()).filter(|cases| !cases.is_empty())
    }

    fn meaning(&self, text: &str) -> Result<Meaning, String> {
        let is_fence =
            ["```", "~~~", "<pre>", "</pre>", "</code>"].iter().any(|it| text.starts_with(it));
        if text.is_empty() || is_fence && !has_arrow(text) {
            return Ok(Meaning::Nothing);
        }
        let case = self.case(text);
        let title = heading(text, &self.signature.names().collect_vec());
        let unmarked = text.strip_prefix("//").unwrap_or(text.trim_start_matches('#'));
        let is_marked = unmarked != text;
        let is_ruler = is_ruler(text);
        let is_bare = !text.starts_with(['"', '\'', '“', '‘', '`']);
        let class_word = self.class_word(text).filter(|_| is_bare && !has_arrow(text));
        let is_label = text.trim_end_matches('*').ends_with(':') && !has_arrow(text);
        let in_words = |case: &Pasted| self.in_words(case);
        // A single plain word, such as `test`, is a likelier string than it is a heading.
        let is_titled = is_label || is_marked || words(text).unique().count() > 1;
        match (title, case) {
            (Some(Some(class)), case)
                if self.signature.answer == Type::Bool && !has_arrow(text) =>
            {
                match case {
                    Ok(case) if case.answer == Some(Value::Bool(class)) && self.class.is_none() => {
                        Err(two_ways("a heading", &in_words(&case)))
                    }
                    _ => Ok(Meaning::Heading(Some(class))),
                }
            }
            (Some(None), case) if is_titled || case.is_err() => Ok(Meaning::Heading(None)),
            _ if self.is_formula(text) => Ok(Meaning::Heading(None)),
            (_, Ok(case)) if class_word.is_some() && self.class.is_some() && !is_marked => {
                Err(two_ways("a heading", &in_words(&case)))
            }
            (_, Err(_))
                if class_word.is_some_and(|(_, is_sure)| is_sure)
                    && !is_marked
                    && !text.contains(|c: char| c.is_ascii_digit()) =>
            {
                Ok(Meaning::Heading(class_word.map(|(class, _)| class)))
            }
            (_, Ok(case))
                if is_marked && has_arrow(text) && self.signature.takes(&Type::String) =>
            {
                Err(two_ways("a comment", &in_words(&case)))
            }
            (_, Err(problem))
                if is_marked && self.is_drawn(text) && problem.starts_with(TWO_WAYS) =>
            {
                Err(problem)
            }
            // `# ` starts a comment, but `###` may be a string.
            (_, case)
                if is_marked
                    && (unmarked.starts_with(' ') && !self.is_drawn(text) || case.is_err()) =>
            {
                self.comment(text)
            }
            (_, Ok(case)) if is_marked => Err(two_ways("a comment", &in_words(&case))),
            (_, Ok(case)) if is_label => Err(two_ways("a heading", &in_words(&case))),
            (_, Ok(case)) if is_ruler && (case.answer.is_none() || text.contains("- | -")) => {
                Ok(Meaning::Nothing)
            }
            (_, Ok(case)) if is_ruler && !has_arrow(text) => {
                Err(two_ways("a ruler", &in_words(&case)))
            }
            (_, Ok(case)) => Ok(Meaning::Case(case)),
            _ if is_ruler || text == "..." || text == "…" => Ok(Meaning::Nothing),
            _ if is_label || text.starts_with("**") && text.ends_with("**") => {
                Ok(Meaning::Heading(None))
            }
            (_, Err(problem)) => Err(problem),
        }
    }

    /// The answer that a line's first word names, as a heading's would, and whether it can mean nothing else.
    fn class_word(&self, text: &str) -> Option<(bool, bool)> {
        let is_capital = text.trim_start_matches(['*', '_']).starts_with(char::is_uppercase);
        let is_sure = || !doubt::names_both_classes(text);
        match words(text).next().filter(|_| self.signature.answer == Type::Bool)?.as_str() {
            "truthy" => Some((true, is_sure())),
            "falsy" | "falsey" => Some((false, is_sure())),
            "true" | "valid" if is_capital => Some((true, false)),
            "false" | "invalid" if is_capital => Some((false, false)),
            _ => None,
        }
    }

    /// Whether it is a heading such as `n -> f(n)`.
    fn is_formula(&self, text: &str) -> bool {
        let names = self.signature.names().join(",");
        let tight = text.replace(char::is_whitespace, "");
        let call = tight
            .strip_prefix(&names)
            .map(|rest| rest.trim_start_matches(|c: char| !c.is_alphabetic()));
        call.and_then(|call| call.strip_suffix(&format!("({names})")))
            .is_some_and(|name| name.len() == 1)
    }

    /// Whether a line that starts like a comment goes on with no word, as `# . # -> 2` does.
    fn is_drawn(&self, text: &str) -> bool {
        let start = text.split(['-', '=', '→']).next().unwrap_or_default();
        self.signature.takes(&Type::String)
            && !start.contains(|c: char| c.is_alphanumeric() || c == '"')
    }

    /// The one case that `text` is. An arrow outweighs any other gap before an answer.
    fn case(&self, text: &str) -> Result<Pasted, String> {
        let in_table = text.strip_prefix("| ").and_then(|row| row.strip_suffix(" |"));
        let row = in_table.filter(|row| row.contains(" | ")).map(|row| row.replace("\\|", "|"));
        let text = row.as_deref().map_or(text, str::trim);
        let gaps: &[&[Gap]] = match self.class {
            Some(_) => &[&[Gap::Arrow], &[Gap::End]],
            None if has_arrow(&outside_quotes(text)) && !text.contains('{') => &[&[Gap::Arrow]],
            None => &[&[Gap::Arrow], &[Gap::Column], &[Gap::End, Gap::Slight]],
        };
        let (mut line, mut problem) = (Line::new(text, self.signature), None);
        for gaps in gaps {
            let readings = gaps.iter().flat_map(|&gap| line.readings(gap)).collect_vec();
            match &readings[..] {
                [one, other, ..] => {
                    return Err(two_ways(&self.in_words(one), &self.in_words(other)));
                }
                _ if line.is_exhausted() => {
                    return Err(format!("this line has too many ways to be split; {ADVICE}"));
                }
                [only] => return self.classed(only.clone()),
                [] => problem = problem.or(line.problem()),
            }
        }
        let names = self.signature.names().join(", ");
        Err(problem.unwrap_or_else(|| {
            format!("expected a case of {}, as in `{names} -> answer`", self.signature)
        }))
    }

    fn classed(&self, case: Pasted) -> Result<Pasted, String> {
        match (self.class.map(Value::Bool), &case.answer) {
            (Some(class), Some(answer)) if class != *answer => {
                Err(format!("the answer is {answer}, but the heading above says {class}"))
            }
            (class, _) => Ok(Pasted { answer: case.answer.or(class), ..case }),
        }
    }

    fn in_words(&self, Pasted { input, answer }: &Pasted) -> String {
        let short = |value: &Value| clip(&value.to_string(), 100);
        let answer = answer.as_ref().map(|answer| format!(" -> {}", short(answer)));
        format!("`{}{}`", input.iter().map(short).join(", "), answer.unwrap_or_default())
    }
}

/// `text` less what stands between double quotes.
fn outside_quotes(text: &str) -> String {
    text.replace("\\\\", "").replace("\\\"", "").split(['"', '“', '”']).step_by(2).join(" ")
}

fn two_ways(one: &str, other: &str) -> String {
    format!("{TWO_WAYS}, as {one} or as {other}; {ADVICE}")
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// If `text` is made of the words of headings and these `names`, the truth that it names, if any.
fn heading(text: &str, names: &[&str]) -> Option<Option<bool>> {
    let among = |known: &[&str], word: &str| {
        known.contains(&word.trim_end_matches('s')) || known.contains(&word)
    };
    let truth = |word: &String| truth_of(word).filter(|_| word.len() > 3 || text.ends_with(':'));
    let (classes, others): (Vec<_>, Vec<_>) = words(text).partition(|word| truth(word).is_some());
    let is_plain = !text.contains(['"', '\'', '“', '‘', '[', '{'])
        && others
            .iter()
            .all(|word| among(&NOUNS, word) || among(&FILLERS, word) || among(names, word));
    match &classes[..] {
        [] if is_plain && others.iter().any(|word| among(&NOUNS, word)) => Some(None),
        [class] if is_plain => Some(truth(class)),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
