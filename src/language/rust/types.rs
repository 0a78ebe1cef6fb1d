//! The Rust types to try for untyped closures.

use itertools::{Itertools, iproduct};

use crate::language::outline::Names;
use crate::shape::rust_types::NAMES;
use crate::shape::{Call, Calling, Grid};
use crate::value::{Signature, Type};

/// The integer types of an untyped parameter, likeliest first.
const INTEGERS: [&str; 3] = ["i64", "usize", "i32"];

/// Types for a function's parameters and its result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Typing {
    pub parameters: Vec<String>,
    pub returns: Option<String>,
}

/// Typings that would all behave alike, so that only the first to compile need be run.
pub struct Family {
    pub typings: Vec<Typing>,
    /// The callings that these typings suit.
    pub callings: Vec<Calling>,
}

/// One way to turn the judge's types into Rust's.
#[derive(Clone, Copy)]
struct Spelling {
    integer: &'static str,
    text: &'static str,
    grid: Grid,
    list: (&'static str, &'static str),
    arrays: bool,
    /// Whether sets and maps are those of the library, and not lists.
    hashed: bool,
}

const VEC: (&str, &str) = ("Vec<", ">");
const LISTS: [(&str, &str); 4] = [VEC, ("&[", "]"), ("&mut Vec<", ">"), ("IntoIter<", ">")];

impl Spelling {
    fn of(self, ty: &Type) -> String {
        let list = |item: &str| format!("{}{item}{}", self.list.0, self.list.1);
        let inner = Spelling { list: if self.list == LISTS[1] { self.list } else { VEC }, ..self };
        match (ty, self.grid) {
            _ if ty.holds_ragged() => self.text.to_owned(),
            (Type::Int, _) => self.integer.to_owned(),
            (Type::BigInt, _) => self.integer.replace("i32", "i128"),
            (Type::Float, _) => "f64".to_owned(),
            (Type::Bool, _) => "bool".to_owned(),
            (Type::Char, _) if self.text.contains("u8") => "u8".to_owned(),
            (Type::Char, _) => "char".to_owned(),
            (Type::Maybe(present), _) => format!("Option<{}>", self.of(present)),
            (Type::Set(item), _) if self.hashed => format!("HashSet<{}>", inner.of(item)),
            (Type::Map(entry), _) if self.hashed => {
                format!("HashMap<{}>", entry.inner().iter().map(|ty| inner.of(ty)).join(","))
            }
            (Type::String | Type::Text | Type::Ragged(_), _)
            | (Type::Grid, Grid::String | Grid::Lines) => self.text.to_owned(),
            (Type::Grid, Grid::Rows) => list(self.text),
            (Type::Grid, Grid::Matrix) => {
                list(if self.text.contains("u8") { "Vec<u8>" } else { "Vec<char>" })
            }
            (Type::List(item) | Type::Set(item) | Type::Map(item), _) => list(&inner.of(item)),
            (Type::Tuple(items), _) if self.arrays && items.iter().all_equal() => {
                format!("[{};{}]", self.of(&items[0]), items.len())
            }
            (Type::Tuple(items), _) => {
                format!("({})", items.iter().map(|item| self.of(item)).join(","))
            }
        }
    }
}

/// The families to try, likeliest first. `declared` tells for each parameter whether the entry gives its type.
/// The list stops once it is longer than `most`.
pub fn families(
    signature: &Signature,
    callings: &[Calling],
    declared: &[bool],
    declares_return: bool,
    words: &Names,
    most: usize,
) -> Vec<Family> {
    // A width that the source names may be wanted where it names none. A bigint may want the widest.
    let named = NAMES[1..13].iter().copied().filter(|name| words.contains(*name));
    let widest = signature.answer.holds(&Type::BigInt).then_some("u128");
    let others = named.chain(widest).filter(|name| !INTEGERS.contains(name)).unique().collect_vec();
    // Lone integers may differ from those within lists, as an index does from the items.
    let pairs = iproduct!(INTEGERS, INTEGERS).chain(others.iter().map(|&other| (other, other)));
    let mixed = pairs.sorted_by_key(|(lone, within)| lone != within);
    let texts: [&[&str]; 3] =
        [&["&str", "String", "&mut String"], &["&[u8]", "Vec<u8>", "&mut [u8]"], &["Vec<char>"]];
    let mut families: Vec<Family> = Vec::new();
    let mut known = std::collections::HashMap::new();
    let is_ever_mutated = callings.iter().any(|calling| calling.function().mutated.is_some());
    let kinds = alike(signature, callings, declared);
    for ((lone, within), texts, result, (types, callings)) in
        iproduct!(mixed, texts, [None, Some("i64"), Some("")], &kinds)
    {
        if families.len() > most {
            break;
        }
        let calling = &callings[0];
        let typing = |(&text, list, arrays, hashed): (&&'static str, _, _, _)| {
            let spelling =
                |integer| Spelling { integer, text, grid: calling.grid, list, arrays, hashed };
            let parameter = |(ty, &declared): (&Type, &bool)| match declared {
                true => "_".to_owned(),
                false => spelling(if ty.is_scalar() { lone } else { within }).of(ty),
            };
            let result = result
                .filter(|_| !declares_return)
                .map(|integer| if integer.is_empty() { within } else { integer });
            let owned = |integer| Spelling {
                text: "String",
                grid: Grid::Rows,
                list: VEC,
                ..spelling(integer)
            };
            let returns =
                result.map(|integer| owned(integer).of(&calling.answer_type(&signature.answer)));
            Typing { parameters: types.iter().zip(declared).map(parameter).collect(), returns }
        };
        let texts = texts.iter().filter(|text| is_ever_mutated || !text.contains("mut"));
        let typings = iproduct!(texts, LISTS, [false, true], [false, true])
            .map(typing)
            .unique()
            .collect_vec();
        let index = *known.entry(typings.clone()).or_insert(families.len());
        if index == families.len() {
            families.push(Family { typings, callings: Vec::new() });
        }
        if !families[index].callings.contains(calling) {
            families[index].callings.extend_from_slice(callings);
        }
    }
    families
}

/// The callings that have the same types where the entry declares none, each set with its types.
fn alike(
    signature: &Signature,
    callings: &[Calling],
    declared: &[bool],
) -> Vec<(Vec<Type>, Vec<Calling>)> {
    let mut sets: Vec<(Vec<Type>, Vec<Calling>)> = Vec::new();
    for calling in callings {
        let mut types =
            calling.order.iter().map(|&index| signature.parameters[index].ty.clone()).collect_vec();
        if calling.function().call == Call::List {
            types = vec![Type::Tuple(types)];
        }
        let is_alike = |(known, callings): &&mut (Vec<Type>, Vec<Calling>)| {
            (callings[0].grid, callings[0].terms) == (calling.grid, calling.terms)
                && known
                    .iter()
                    .zip(&types)
                    .zip(declared)
                    .all(|((a, b), &declared)| declared || a == b)
        };
        match sets.iter_mut().find(is_alike) {
            Some((_, callings)) => callings.push(calling.clone()),
            None => sets.push((types, vec![calling.clone()])),
        }
    }
    sets
}
