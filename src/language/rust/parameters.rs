//! What the text of a Rust function shows of its parameters.

use std::sync::LazyLock;

use quote::ToTokens;
use regex::Regex;
use syn::{
    Expr, FnArg, GenericArgument, Pat, PathArguments, ReturnType, Stmt, Type, TypeParamBound,
};

use super::scopes::identifiers;
use crate::language::typed::{Head, StatedType};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters {
    /// For each call in a curried chain, whether each parameter declares its type. Empty if the
    /// text does not show the parameters.
    pub groups: Vec<Vec<bool>>,
    /// The type of each parameter as it is written, or `_`. Empty if the type of the whole gives them.
    pub types: Vec<String>,
    pub declares_return: bool,
}

impl Parameters {
    /// A function that does not show its parameters is taken to have as many as are `wanted`.
    pub fn head(&self, wanted: usize) -> Head {
        let mut written = self.types.iter();
        let mut stated = |&is_declared: &bool| match written.next().map(|it| as_in_shapes(it)) {
            written if is_declared => StatedType::Fully(written.unwrap_or_default()),
            Some(pattern) if pattern.contains('_') && pattern != "_" => StatedType::Partly(pattern),
            _ => StatedType::Not,
        };
        let groups = match self.groups.is_empty() {
            true => vec![vec![StatedType::Not; wanted]],
            false => self.groups.iter().map(|it| it.iter().map(&mut stated).collect()).collect(),
        };
        Head { groups, optional: 0, declares_return: self.declares_return }
    }

    pub fn of_item(signature: &syn::Signature) -> Self {
        let generics = signature.generics.type_params().map(|generic| generic.ident.to_string());
        let generics: Vec<String> = generics.collect();
        let declared = |parameter: &FnArg| match parameter {
            FnArg::Typed(typed) => is_spelled(&typed.ty, &generics),
            FnArg::Receiver(_) => false,
        };
        let written = |parameter: &FnArg| match parameter {
            FnArg::Typed(typed) => typed.ty.to_token_stream().to_string(),
            FnArg::Receiver(_) => "_".to_owned(),
        };
        let mut groups = vec![signature.inputs.iter().map(declared).collect()];
        if let ReturnType::Type(_, result) = &signature.output {
            groups.extend(calls_of(result));
        }
        Parameters {
            groups,
            types: signature.inputs.iter().map(written).collect(),
            declares_return: true,
        }
    }

    /// Nothing unless the value, or the type that is given for it, shows it to be a function.
    pub fn of_value(value: &Expr, ty: Option<&Type>) -> Option<Self> {
        let by_type = ty.filter(|ty| is_spelled(ty, &[])).map(calls_of).unwrap_or_default();
        if !by_type.is_empty() {
            return Some(Parameters { groups: by_type, types: Vec::new(), declares_return: true });
        }
        let (mut found, mut rest) = (Parameters::default(), value);
        while let Some(closure) = closure_in(rest) {
            let declared = |parameter: &Pat| matches!(parameter, Pat::Type(typed) if is_spelled(&typed.ty, &[]));
            found.groups.push(closure.inputs.iter().map(declared).collect());
            found.types.extend(closure.inputs.iter().map(|parameter| match parameter {
                Pat::Type(typed) => typed.ty.to_token_stream().to_string(),
                _ => "_".to_owned(),
            }));
            found.declares_return = matches!(closure.output, ReturnType::Type(..));
            rest = &closure.body;
        }
        (!found.groups.is_empty()).then_some(found)
    }
}

/// A type's tokens without its paths, lifetimes and blanks, and with an iterator as a shape has it.
fn as_in_shapes(tokens: &str) -> String {
    static SPARE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u:\w+ ::|'\w+( ,)?|\bdyn\b|\bItem =| )").expect("it is valid")
    });
    SPARE.replace_all(tokens, "").replace("<>", "")
}

/// Whether a type is written out in full.
pub fn is_spelled(ty: &Type, generics: &[String]) -> bool {
    identifiers(ty.to_token_stream())
        .all(|word| word != "_" && word != "impl" && !generics.contains(&word))
}

/// The closure that an expression comes to.
fn closure_in(value: &Expr) -> Option<&syn::ExprClosure> {
    match value {
        Expr::Closure(closure) => Some(closure),
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. }) => closure_in(expr),
        Expr::Block(block) => match block.block.stmts.last()? {
            Stmt::Expr(last, None) => closure_in(last),
            _ => None,
        },
        Expr::Call(call) if identifiers(call.func.to_token_stream()).eq(["Box", "new"]) => {
            closure_in(call.args.first()?)
        }
        _ => None,
    }
}

/// The calls that a value of this type takes, one after another.
fn calls_of(ty: &Type) -> Vec<Vec<bool>> {
    let call = |count: usize, output: &ReturnType| {
        let later =
            if let ReturnType::Type(_, result) = output { calls_of(result) } else { Vec::new() };
        [vec![vec![true; count]], later].concat()
    };
    let of_path = |path: &syn::Path| {
        let last = path.segments.last()?;
        match &last.arguments {
            PathArguments::Parenthesized(list) => Some(call(list.inputs.len(), &list.output)),
            PathArguments::AngleBracketed(list) if last.ident == "Box" => {
                match list.args.first()? {
                    GenericArgument::Type(inner) => Some(calls_of(inner)),
                    _ => None,
                }
            }
            _ => None,
        }
    };
    let found = match ty {
        Type::FnPtr(pointer) => Some(call(pointer.inputs.len(), &pointer.output)),
        Type::Reference(syn::TypeReference { elem, .. })
        | Type::Paren(syn::TypeParen { elem, .. }) => Some(calls_of(elem)),
        Type::Path(named) => of_path(&named.path),
        Type::ImplTrait(syn::TypeImplTrait { bounds, .. })
        | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => {
            bounds.iter().find_map(|bound| match bound {
                TypeParamBound::Trait(bound) => of_path(&bound.path),
                _ => None,
            })
        }
        _ => None,
    };
    found.unwrap_or_default()
}
