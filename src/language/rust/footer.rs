//! The `main` to put around a Rust function, which calls it on the examples.

use itertools::Itertools;
use quote::ToTokens;
use syn::{GenericArgument, PathArguments, Type};

use super::syntax::{self, Glue};
use super::unit::with_paths;
use crate::language::footer::ExampleCall;
use crate::shape::{Call, Group, Shape};
use crate::value::{Signature, Value};

/// An inherent method is preferred to a trait's, so an iterator is collected and all else is shown as it is.
const SHOW: &str = r#"
struct Answer<T>(T);
impl<T: Iterator<Item: std::fmt::Debug>> Answer<T> {
    fn show(self, input: &str) { println!("{input} -> {:?}", self.0.collect::<Vec<_>>()) }
}
trait Show { fn show(self, input: &str); }
impl<T: std::fmt::Debug> Show for Answer<T> {
    fn show(self, input: &str) { println!("{input} -> {:?}", self.0) }
}
"#;

/// The header and the footer. Nothing if some parameter has a type that no literal is known for.
pub fn around(
    code: &str,
    (shape, signature): (&Shape, &Signature),
    examples: &[ExampleCall],
) -> Option<[String; 2]> {
    let own = shape.calling.function();
    let (function, _) =
        syntax::parse(code, signature.parameters.len(), own.entry.as_deref()).ok()?.function?;
    let declared = &function.parameters.types;
    let is_open = |it: &String| it.contains("Iterator<");
    if own.types.iter().chain(&own.returns).any(is_open) {
        return None;
    }
    let count = if own.call == Call::List { 1 } else { signature.parameters.len() };
    let stated = |at: usize| {
        own.types
            .get(at)
            .filter(|it| *it != "_")
            .map(|it| with_paths(it))
            .or_else(|| declared.get(at).cloned())
    };
    let types: Vec<String> = (0..count).map(stated).collect::<Option<_>>()?;

    // A bound gives a closure the types of its parameters, as the judge's harness does.
    let groups = shape.calling.groups();
    let mut rest = types.iter().map(|it| it.replace('&', "&'static ").replace("'static  '", "'"));
    let bound = |(at, group): (usize, &Group)| {
        let result = if at + 1 == groups.len() {
            own.returns.as_deref().map_or("R".to_owned(), with_paths)
        } else {
            format!("F{}", at + 1)
        };
        format!(
            "F{at}: {}({}) -> {result}",
            if at == 0 { "FnMut" } else { "FnOnce" },
            rest.by_ref().take(group.size).join(", ")
        )
    };
    let bounds = groups
        .iter()
        .enumerate()
        .map(bound)
        .chain(own.returns.is_none().then(|| "R".to_owned()))
        .join(", ");
    let glue =
        |glue: &Glue| if let Glue::Text(text) = glue { text.clone() } else { "typed(".to_owned() };
    let at = |offset: usize| {
        function.glue.iter().filter(|(at, _)| *at == offset).map(|(_, it)| glue(it)).join("")
    };
    let (header, mut footer) =
        match function.glue.iter().all(|(at, _)| [0, code.len()].contains(at)) {
            true => (format!("fn main() {{ {}", at(0)), at(code.len())),
            // Nothing can be put into the middle of the code, so it is repeated.
            false => {
                let glued =
                    code.char_indices().map(|(offset, c)| format!("{}{c}", at(offset))).join("");
                (
                    "#[allow(unused)] macro_rules! counted { () => {".to_owned(),
                    format!("}} }}\nfn main() {{\n{glued}\n{}", at(code.len())),
                )
            }
        };
    footer += &format!(";\nlet mut f = {};\n", function.variable);
    let mutated = own.mutated.and_then(|it| shape.calling.order.iter().position(|&at| at == it));
    for ExampleCall { shown, arguments } in examples {
        let arguments =
            if own.call == Call::List { &[Value::Tuple(arguments.clone())][..] } else { arguments };
        let argument = |(value, ty): (&Value, &String)| literal(value, &syn::parse_str(ty).ok()?);
        let mut arguments: Vec<String> =
            arguments.iter().zip(&types).map(argument).collect::<Option<_>>()?;
        if let Some(at) = mutated {
            // The closure holds its argument for good, so the answer is read through a pointer.
            footer += &format!(
                "let given: *mut _ = {};\n",
                std::mem::replace(&mut arguments[at], "unsafe { &mut *given }".to_owned())
            );
        }
        let mut rest = arguments.iter();
        let call = "f".to_owned()
            + &groups
                .iter()
                .map(|it| format!("({})", rest.by_ref().take(it.size).join(", ")))
                .join("");
        let shown: String = serde_json::from_str(shown).ok()?;
        footer += &match mutated {
            Some(_) => format!("{call};\nAnswer(unsafe {{ &*given }}).show({shown:?});\n"),
            None if shape.reading.may_throw() => format!(
                "Answer(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {call})).ok()).show({shown:?});\n"
            ),
            None if shape.reading.is_printed() => format!("{call};\nprintln!();\n"),
            None => format!("Answer({call}).show({shown:?});\n"),
        };
    }
    Some([header, format!("{footer}}}\nfn typed<{bounds}>(f: F0) -> F0 {{ f }}{SHOW}")])
}

/// An expression of type `ty` for `value`.
fn literal(value: &Value, ty: &Type) -> Option<String> {
    let items = |item: &Type| {
        let own = match value {
            Value::String(text) if is_named(item, "char") => {
                text.chars().map(Value::Char).collect()
            }
            Value::String(text) => text.bytes().map(|it| Value::Int(it.into())).collect(),
            Value::Text(bytes) => bytes.iter().map(|&it| Value::Int(it.into())).collect(),
            _ => value.collection()?.to_vec(),
        };
        Some(own.iter().map(|it| literal(it, item)).collect::<Option<Vec<_>>>()?.join(", "))
    };
    let name = ty.to_token_stream().to_string();
    Some(match ty {
        Type::Reference(it) if is_named(&it.elem, "str") && it.mutability.is_none() => {
            format!("{:?}", text_of(value)?)
        }
        Type::Reference(it) => format!(
            "{}Box::leak(Box::<{}>::from({}))",
            if it.mutability.is_some() { "" } else { "&*" },
            it.elem.to_token_stream(),
            literal(value, &it.elem)?
        ),
        Type::Slice(it) => format!("vec![{}]", items(&it.elem)?),
        Type::Array(it) => format!("[{}]", items(&it.elem)?),
        Type::Tuple(it) => format!(
            "({},)",
            value
                .items()
                .iter()
                .zip(&it.elems)
                .map(|(it, ty)| literal(it, ty))
                .collect::<Option<Vec<_>>>()?
                .join(", ")
        ),
        Type::Path(path) => {
            let last = path.path.segments.last()?;
            let inner = match &last.arguments {
                PathArguments::AngleBracketed(all) => all
                    .args
                    .iter()
                    .filter_map(
                        |it| if let GenericArgument::Type(it) = it { Some(it) } else { None },
                    )
                    .collect(),
                _ => Vec::new(),
            };
            match (last.ident.to_string().as_str(), &inner[..], value) {
                ("String" | "str", ..) => format!("String::from({:?})", text_of(value)?),
                ("Option", _, Value::None) => "None".to_owned(),
                ("Option", [item], _) => format!("Some({})", literal(value, item)?),
                ("Vec", [item], _) => format!("vec![{}]", items(item)?),
                ("Iter", ..) => return None,
                ("IntoIter", [item], _) => format!("vec![{}].into_iter()", items(item)?),
                (_, [item], _) => format!("vec![{}].into_iter().collect()", items(item)?),
                (_, [key, item], _) => format!(
                    "vec![{}].into_iter().collect()",
                    items(&syn::parse_quote!((#key, #item)))?
                ),
                ("char", _, Value::Char(c)) => format!("{c:?}"),
                (_, [], Value::Char(c)) => format!("{}{name}", u32::from(*c)),
                (_, [], Value::Bool(truth)) => truth.to_string(),
                (_, [], Value::Int(_) | Value::BigInt(_) | Value::Float(_)) => {
                    format!("{value}{name}")
                }
                _ => return None,
            }
        }
        _ => return None,
    })
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(it) if it.path.is_ident(name))
}

fn text_of(value: &Value) -> Option<String> {
    matches!(value, Value::String(_) | Value::Char(_)).then(|| value.plain())
}
