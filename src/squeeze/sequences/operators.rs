//! How each language spells the operations on strings and lists.

use super::operation::ItemOperation::{self, *};
use crate::language::Grammar;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Logic,
    Comparison,
    Bits,
    Addition,
    Product,
    Prefix,
    Atom,
}

use Binding::*;

/// In its text, `$N` is a number, `$T` a string, `$L` a list, `$S` either of those two, and `$V` any value.
pub type ItemOperator = (&'static str, Binding, ItemOperation);

const FROM: ItemOperation = Slice([true, false, false]);
const UP_TO: ItemOperation = Slice([false, true, false]);
const BETWEEN: ItemOperation = Slice([true, true, false]);

const NUMBERS: &[ItemOperator] = &[
    ("-$N", Prefix, Negate),
    ("~$N", Prefix, Invert),
    ("$N+$N", Addition, Add),
    ("$N-$N", Addition, Subtract),
    ("$N*$N", Product, Multiply),
    ("$N%$N", Product, Remainder),
    ("$N<$N", Comparison, Less),
    ("[$V]", Atom, Wrap),
];

const PYTHON: &[ItemOperator] = &[
    ("$S[$N]", Atom, Index(true)),
    ("$S[$N:]", Atom, FROM),
    ("$S[:$N]", Atom, UP_TO),
    ("$S[::$N]", Atom, Slice([false, false, true])),
    ("$S+$S", Addition, Concat),
    ("$S*$N", Product, Repeat),
    ("$V in $S", Comparison, IsIn),
    ("$S<$S", Comparison, Less),
    ("$V==$V", Comparison, Equal),
    ("len($S)", Atom, Length),
    ("max($S)", Atom, Most),
    ("min($S)", Atom, Least),
    ("sum($L)", Atom, Sum),
    ("any($L)", Atom, Any),
    ("all($L)", Atom, All),
    ("sorted($S)", Atom, Sorted),
    ("len({*$S})", Atom, Then(&Unique, &Length)),
    ("sum($L,[])", Atom, Flatten),
    ("[*zip(*$L)]", Atom, Transpose),
    ("[*map(max,*$L)]", Atom, Then(&Transpose, &Each(&Most))),
    ("[*map(min,*$L)]", Atom, Then(&Transpose, &Each(&Least))),
    ("[*map(max,$L)]", Atom, Each(&Most)),
    ("[*map(sum,$L)]", Atom, Each(&Sum)),
    ("[*filter(any,$L)]", Atom, Filter(&Any)),
    ("[*$T]", Atom, Spread),
    ("[$V,*$S]", Atom, Prepend),
    ("$S.count($V)", Atom, Count),
    ("$T.find($T)", Atom, Find),
    ("$L.index($V)", Atom, Find),
    ("$T.join($S)", Atom, JoinOn),
    ("$V or $V", Logic, Or),
    ("$V and $V", Logic, And),
    ("$S[$N:$N]", Atom, BETWEEN),
    ("$S[$N::$N]", Atom, Slice([true, false, true])),
    ("$S[:$N:$N]", Atom, Slice([false, true, true])),
];

const JAVASCRIPT: &[ItemOperator] = &[
    ("$S[$N]", Atom, Index(false)),
    ("$S.at($N)", Atom, Index(true)),
    ("$S.slice($N)", Atom, FROM),
    ("$T+$T", Addition, Concat),
    ("$T.repeat($N)", Atom, Repeat),
    ("$L+''", Addition, Join(Some(","))),
    ("$L.join``", Atom, Join(Some(""))),
    ("$L.join($T)", Atom, Join(None)),
    ("$S.includes($V)", Atom, Contains),
    ("$T.match($T)", Atom, Contains),
    ("$T.search($T)", Atom, Find),
    ("$L.indexOf($V)", Atom, Find),
    ("$S.length", Atom, Length),
    ("$T<$T", Comparison, Less),
    ("$V==$V", Comparison, Equal),
    ("!$V", Prefix, Not),
    ("Math.max(...$L)", Atom, Most),
    ("Math.min(...$L)", Atom, Least),
    ("eval($L.join`+`)", Atom, Sum),
    ("new Set($S).size", Atom, Then(&Unique, &Length)),
    ("$L.sort()", Atom, Sorted),
    ("$L.reverse()", Atom, Reverse),
    ("$L.flat()", Atom, Flatten),
    ("[...$T]", Atom, Spread),
    ("[$V,...$S]", Atom, Prepend),
    ("[...$L,...$L]", Atom, Concat),
    ("$V||$V", Logic, Or),
    ("$V&&$V", Logic, And),
    ("$S.slice($N,$N)", Atom, BETWEEN),
    ("$T.substr($N,$N)", Atom, Take),
];

const RUBY: &[ItemOperator] = &[
    ("$S[$N]", Atom, Index(true)),
    ("$S[$N..]", Atom, FROM),
    ("$S[...$N]", Atom, UP_TO),
    ("$S+$S", Addition, Concat),
    ("$L-$L", Addition, Difference),
    ("$L|$L", Bits, Then(&Concat, &Unique)),
    ("$S*$N", Product, Repeat),
    ("$L*$T", Product, Join(None)),
    ("$T[$T]", Atom, Contains),
    ("$S.index($V)", Atom, Find),
    ("$L.count($V)", Atom, Count),
    ("$S.size", Atom, Length),
    ("$T<$T", Comparison, Less),
    ("$V==$V", Comparison, Equal),
    ("!$V", Prefix, Not),
    ("$L.max", Atom, Most),
    ("$L.min", Atom, Least),
    ("$L.sum", Atom, Sum),
    ("$L.sort", Atom, Sorted),
    ("$S.reverse", Atom, Reverse),
    ("$L.rotate", Atom, Rotate),
    ("$L.flatten", Atom, Flatten),
    ("$L.transpose", Atom, Transpose),
    ("$T.chars", Atom, Spread),
    ("[$V,*$L]", Atom, Prepend),
    ("$V||$V", Logic, Or),
    ("$V&&$V", Logic, And),
    ("$S[$N,$N]", Atom, Take),
    ("$S[$N..$N]", Atom, Through),
];

/// None for a language whose watches do not show strings and lists.
pub fn operators(grammar: Grammar) -> Vec<ItemOperator> {
    match grammar {
        Grammar::Python => [PYTHON, NUMBERS].concat(),
        Grammar::JavaScript => [JAVASCRIPT, NUMBERS].concat(),
        Grammar::Ruby => [RUBY, NUMBERS].concat(),
        Grammar::Rust | Grammar::C => Vec::new(),
    }
}
