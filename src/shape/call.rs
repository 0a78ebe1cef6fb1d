//! The `call` of a shape: how a function takes its arguments, and how that is spelled.

use itertools::Itertools;

use super::Group;
use crate::value::text::suggest;

/// What stands for a spare parameter.
const SPARE: &str = "_";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Call {
    #[default]
    Plain,
    /// All arguments in one list.
    List,
    /// In the grouping that the function turns out to take. Only a pinned shape has this.
    Curried,
    Grouped(Vec<Group>),
}

impl Call {
    pub fn grouped(groups: Vec<Group>) -> Self {
        if matches!(groups[..], [Group { spare: false, .. }]) {
            Call::Plain
        } else {
            Call::Grouped(groups)
        }
    }

    /// The calls that hand over `count` arguments.
    pub fn groups(&self, count: usize) -> Vec<Group> {
        match self {
            Call::Plain => vec![Group::of(count)],
            Call::List => vec![Group::of(1)],
            Call::Curried => vec![Group::of(1); count.max(1)],
            Call::Grouped(groups) => groups.clone(),
        }
    }

    /// Reads the value of `call`. One such as `f(b,a)(c)` also gives the names, in order.
    pub(super) fn parse(text: &str) -> Result<(Self, Option<Vec<&str>>), String> {
        let words = [("plain", Call::Plain), ("curried", Call::Curried), ("list", Call::List)];
        if let Some((_, call)) = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)) {
            return Ok((call.clone(), None));
        }
        let Some(calls) = text.split_once('(').and_then(|(_, calls)| calls.strip_suffix(')'))
        else {
            let known = words.iter().map(|(word, _)| *word).chain(["spread", "f(a,b)(c)"]);
            return Err(format!("unknown call `{text}`; {}", suggest(text, known)));
        };
        let (mut groups, mut all) = (Vec::new(), Vec::new());
        for call in calls.split(")(") {
            let mut names = call.split_terminator(',').collect_vec();
            let spare = matches!(names[..], [_, SPARE]);
            names.truncate(names.len() - usize::from(spare));
            groups.push(Group { size: names.len(), spare });
            all.append(&mut names);
        }
        // Further empty calls would be work that the entry does not pay for.
        let filled = groups.iter().skip(usize::from(all.is_empty())).rev().skip(1);
        match filled.into_iter().all(|group| group.size > 0) {
            true => Ok((Call::grouped(groups), Some(all))),
            false => Err(format!("in `{text}`, only the last call may be empty")),
        }
    }

    /// The value of `call`, unless it is the default, and whether it shows the order of `names`.
    pub(super) fn spelling(&self, names: &[String]) -> Option<(String, bool)> {
        let is_one_by_one = |groups: &[Group]| groups.iter().all(|&group| group == Group::of(1));
        Some(match self {
            Call::Plain => return None,
            Call::List => ("list".to_owned(), false),
            Call::Grouped(groups) if !is_one_by_one(groups) => {
                (format!("f{}", self.written(names, ",", SPARE)), true)
            }
            Call::Curried | Call::Grouped(_) => ("curried".to_owned(), false),
        })
    }

    /// The parentheses of the call, with `arguments` in them and `none` for a spare parameter.
    pub fn written(&self, arguments: &[String], comma: &str, none: &str) -> String {
        if *self == Call::List {
            return format!("([{}])", arguments.join(comma));
        }
        let mut rest = arguments.iter().map(String::as_str);
        let call = |Group { size, spare }| {
            format!("({})", rest.by_ref().take(size).chain(spare.then_some(none)).join(comma))
        };
        self.groups(arguments.len()).into_iter().map(call).collect()
    }
}
