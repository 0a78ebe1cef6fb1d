//! Moves on names: shortening one, sharing one, writing one out, and giving one to what repeats.

use itertools::Itertools;

use super::Moves;
use crate::squeeze::rewrite::draft::{Draft, Node, Span};
use crate::squeeze::rewrite::edit::{Cut, Edit};
use crate::squeeze::rewrite::pattern::replace_words;
use crate::squeeze::rewrite::tokens::Class;

/// How many variables are tried in each other's place.
const MOST_SHARED: usize = 16;

/// How many copies of a value are tried as the one that gives it a name.
const MOST_FIRSTS: usize = 3;

/// A free name for each long one. It is the first letter, where that can be had.
fn short_names<'d>(draft: &Draft<'d>) -> Vec<(&'d str, &'d str)> {
    let mut free = draft.unused_names(&draft.whole());
    let pair = |&old: &&'d str| {
        let own = free.iter().position(|new| old.starts_with(new));
        (!free.is_empty()).then(|| (old, free.remove(own.unwrap_or(0))))
    };
    draft.variables.iter().filter(|name| name.len() > 1).filter_map(pair).collect()
}

/// The name and the value, if this node gives one to the other.
pub(super) fn binding<'n>(draft: &'n Draft, node: &'n Node) -> Option<(&'n Node, &'n Node)> {
    let mut parts = draft.children(node).filter(|part| part.is_value);
    let (name, value) = (parts.next()?, parts.last()?);
    let is_plain = name.span.len() == 1 && draft.class(name.span.start) == Some(Class::Variable);
    (is_plain && draft.is(node, |it| it.assignments)).then_some((name, value))
}

impl<'a> Moves<'_, 'a> {
    fn rename(&mut self, trick: &'a str, span: &Span, pairs: &[(&str, &str)]) {
        let draft = self.draft;
        let cuts = pairs.iter().flat_map(|&(old, new)| {
            let cut = move |at: usize| Cut { bytes: draft.bytes(&(at..at + 1)), text: new.into() };
            draft.uses(old, span).into_iter().map(cut)
        });
        let whole = pairs.iter().filter(|_| *span == draft.whole());
        let renames = whole.map(|&(old, new)| (old.to_owned(), new.to_owned())).collect();
        self.edits.extend(Edit::new(trick, cuts).map(|edit| Edit { renames, ..edit }));
    }

    pub(super) fn shorten_all_names(&mut self) {
        self.rename("short names", &self.draft.whole(), &short_names(self.draft));
    }

    pub(super) fn shorten_names(&mut self) {
        for pair in short_names(self.draft) {
            self.rename("a short name", &self.draft.whole(), &[pair]);
        }
    }

    /// Has one variable do the work of two. Or it gives a function's variable a name of its own, so
    /// that it need not be local.
    pub(super) fn share_names(&mut self) {
        let draft = self.draft;
        let near = draft.focus.clone().filter(|&at| draft.class(at) == Some(Class::Variable));
        for old in near.map(|at| draft.word(at)).unique().take(MOST_SHARED) {
            for &new in draft.variables.iter().filter(|&&new| new != old).take(MOST_SHARED) {
                self.rename("one variable for two", &draft.whole(), &[(old, new)]);
            }
        }
        let Some(&new) = draft.unused_names(&draft.whole()).first() else { return };
        let declared = draft.focus.clone().filter(|&at| matches!(draft.word(at), "let" | "const"));
        for at in declared {
            let Some(&node) = draft.starting[at + 1].first() else { continue };
            let mut scopes = draft.upward(&draft.nodes[node]);
            let scope =
                scopes.find(|it| draft.is(it, |it| it.blocks) || it.kind.starts_with("for"));
            if let Some(scope) = scope {
                self.rename("a name of its own", &scope.span, &[(draft.word(at + 1), new)]);
            }
        }
    }

    pub(super) fn inline(&mut self) {
        let draft = self.draft;
        for node in draft.in_focus() {
            let Some((name, value)) = binding(draft, node) else { continue };
            let mut uses = draft.uses(draft.of(&name.span), &draft.whole());
            uses.retain(|at| !node.span.contains(at));
            let (text, holder) = (draft.of(&value.span), self.holder(node));
            let later = uses.iter().copied().filter(|&at| at > node.span.start).collect_vec();
            let first = Vec::from_iter(later.first().copied());
            for places in [uses, later, first].iter().unique().filter(|it| it.len() < 9) {
                let rest = match holder {
                    Some(holder) => draft.remove(&holder.span),
                    None => draft.put(&node.span, text),
                };
                for is_bracketed in [false, true] {
                    let wrap = |it: &str| if is_bracketed { format!("({it})") } else { it.into() };
                    let plain = places.iter().map(|&at| draft.put(&(at..at + 1), &wrap(text)));
                    self.add("inline a name", plain.chain([rest.clone()]));
                    let called = places.iter().map(|&at| {
                        let (call, body) = self.called(value, at)?;
                        Some(draft.put(&call, &wrap(&body)))
                    });
                    if let Some(cuts) =
                        called.collect::<Option<Vec<Cut>>>().filter(|it| !it.is_empty())
                    {
                        self.add("inline a function", cuts.into_iter().chain([rest.clone()]));
                    }
                }
            }
        }
    }

    /// The call of `function` by the name `at`, and the function's body with its arguments put in.
    fn called(&self, function: &Node, at: usize) -> Option<(Span, String)> {
        let draft = self.draft;
        let body =
            draft.children(function).last().filter(|_| draft.is(function, |it| it.functions))?;
        let close = (*draft.partners.get(at + 1)?).filter(|&close| close > at)?;
        let inside = at + 2..close;
        let is_argument = |it: &&Node| draft.parent(it).is_some_and(|list| list.span.end > close);
        let arguments = draft.within(&inside).filter(is_argument).map(|it| draft.of(&it.span));
        let head = function.span.start..body.span.start;
        let parameters = head.filter(|&at| draft.class(at) == Some(Class::Variable));
        let pairs = parameters.map(|at| draft.word(at)).zip(arguments).enumerate().collect_vec();
        let mut text = draft.of(&body.span);
        text = text.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(text);
        // An argument may hold the name of another parameter.
        let mark = |index: usize| format!("\0{index}\0");
        let marked = pairs.iter().fold(text.to_owned(), |text, (index, (name, _))| {
            replace_words(&text, name, &mark(*index))
        });
        let filled =
            pairs.iter().fold(marked, |text, (index, (_, it))| text.replace(&mark(*index), it));
        Some((at..close + 1, filled))
    }

    pub(super) fn name_repeats(&mut self) {
        let draft = self.draft;
        let free = draft.unused_names(&draft.whole());
        let Some((syntax, name)) = draft.syntax().zip(free.first()) else { return };
        let values = draft.nodes.iter().filter(|it| it.is_value && !draft.binds(it));
        let groups =
            values.dedup_by(|a, b| a.span == b.span).into_group_map_by(|it| draft.of(&it.span));
        for (text, copies) in groups.into_iter().sorted_by_key(|(text, _)| *text) {
            let is_near = copies.iter().any(|it| draft.focus.contains(&it.span.start));
            if !is_near || (copies.len() - 1) * (text.len() - 1) < 2 {
                continue;
            }
            let named = |own: Option<(usize, &str)>| {
                let copies = copies.iter().enumerate();
                let text = move |index| own.filter(|own| own.0 == index).map_or(*name, |own| own.1);
                copies.map(|(index, it)| draft.put(&it.span, text(index))).collect_vec()
            };
            if let Some(sign) = syntax.binding {
                let bound = format!("{name}{sign}{text}");
                for index in 0..copies.len().min(MOST_FIRSTS) {
                    self.add("name a repeat", named(Some((index, &bound))));
                    self.add("name a repeat", named(Some((index, &format!("({bound})")))));
                }
            }
            for statement in draft.upward(copies[0]).filter(|it| it.is_statement).take(4) {
                let start = statement.span.start;
                let at = draft.bytes(&statement.span).start;
                for end in [";".to_owned(), format!("\n{}", draft.indent(start))] {
                    let text = format!("{}{name}={text}{end}", syntax.declaration);
                    let cuts = [Cut { bytes: at..at, text }].into_iter().chain(named(None));
                    self.add("name a repeat", cuts);
                }
            }
        }
    }
}
