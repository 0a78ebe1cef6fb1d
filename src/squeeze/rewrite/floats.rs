//! Tells how far floats reach in a Python or Ruby source, whose integers are exact at any size.
//!
//! A float is exact up to 53 bits, which a product soon passes. An entry with a loop is too slow for
//! such inputs, so no fresh case would show that its short formula rounds.

use std::collections::HashSet;

use super::draft::{Draft, Node};
use super::grammar::{Grammar, is_among};
use super::tokens::Class;

/// The functions and methods that give a float, and those that make an integer of one.
const MAKING: &str = "sqrt math.sqrt Math.sqrt fdiv to_f";
const ENDING: &str = "int round floor ceil math.floor math.ceil to_i";

/// Python's kinds of node with an operator. Ruby's operators make no float of integers.
const OPERATIONS: &str = "binary_operator augmented_assignment";

/// Whether `new` makes more floats than `old`, or reckons more of its variables with one.
pub fn spreads_floats(old: &str, new: &str, grammar: Grammar) -> bool {
    let reach = |code| reach(&Draft::new(code, Some(grammar)));
    let after = reach(new);
    after != [0, 0] && std::iter::zip(after, reach(old)).any(|(after, before)| after > before)
}

/// How many floats are made, and how many uses of variables are in one expression with them.
fn reach(draft: &Draft) -> [usize; 2] {
    let made = draft.nodes.iter().filter(|it| makes_float(draft, it)).collect::<Vec<_>>();
    let widest = made.iter().filter_map(|it| {
        let is_inexact = |it: &&Node| !is_among(called(draft, it), ENDING);
        let around = draft.upward(it).take_while(is_inexact);
        around.clone().find(|it| it.is_statement).or_else(|| around.last())
    });
    let tokens = widest.flat_map(|it| it.span.clone());
    let variables = tokens.filter(|&at| draft.class(at) == Some(Class::Variable));
    [made.len(), variables.collect::<HashSet<_>>().len()]
}

fn makes_float(draft: &Draft, node: &Node) -> bool {
    let is_inexact = |left: &Node| {
        let signs = [left.span.end, left.span.end + 1].map(|at| draft.word(at));
        matches!(signs, ["/" | "/=", _] | ["**", "-"])
    };
    node.kind == "float"
        || is_among(node.kind, OPERATIONS) && draft.children(node).next().is_some_and(is_inexact)
        || is_among(called(draft, node), MAKING)
}

/// The function or the method that `node` calls, if it is a call. A module's has that name first.
fn called<'a>(draft: &Draft<'a>, node: &Node) -> &'a str {
    let name = draft.children(node).find(|it| is_among(it.field, "function method"));
    match (name, draft.word(node.span.start)) {
        (Some(name), "Math" | "Integer") if name.span.start == node.span.start + 2 => {
            draft.of(&(node.span.start..name.span.end))
        }
        (Some(name), _) => draft.of(&name.span),
        (None, _) => "",
    }
}
