//! The names that a piece of Rust uses and does not bind itself.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

use crate::language::outline::Names;

/// Every token in `stream`, those within brackets too, in order.
pub fn flattened(stream: TokenStream) -> impl Iterator<Item = TokenTree> {
    let mut open = vec![stream.into_iter()];
    std::iter::from_fn(move || {
        loop {
            match open.last_mut()?.next() {
                Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
                Some(token) => return Some(token),
                None => drop(open.pop()),
            }
        }
    })
}

pub fn identifiers(stream: TokenStream) -> impl Iterator<Item = String> {
    flattened(stream).filter_map(|token| match token {
        TokenTree::Ident(name) => Some(name.to_string()),
        _ => None,
    })
}

#[derive(Default)]
pub struct Scopes {
    bound: Vec<String>,
    free: Names,
}

impl Scopes {
    /// The free names in what `visit` goes through. That of a method starts with `.`.
    pub fn free_in(visit: impl FnOnce(&mut Self)) -> Names {
        let mut scopes = Scopes::default();
        visit(&mut scopes);
        scopes.free
    }

    fn mention(&mut self, name: String) {
        if !self.bound.contains(&name) {
            self.free.insert(name);
        }
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        visit(self);
        self.bound.truncate(outer);
    }
}

/// Visitors of the nodes whose bindings end with them.
macro_rules! scoped {
    ($($method:ident: $node:ident),*) => {$(
        fn $method(&mut self, node: &syn::$node) {
            self.scoped(|scopes| visit::$method(scopes, node));
        }
    )*};
}

impl Visit<'_> for Scopes {
    scoped!(
        visit_block: Block,
        visit_arm: Arm,
        visit_expr_closure: ExprClosure,
        visit_expr_if: ExprIf,
        visit_expr_while: ExprWhile,
        visit_item_fn: ItemFn,
        visit_impl_item_fn: ImplItemFn
    );

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.visit_pat(&local.pat);
    }

    fn visit_expr_let(&mut self, test: &syn::ExprLet) {
        self.visit_expr(&test.expr);
        self.visit_pat(&test.pat);
    }

    fn visit_expr_for_loop(&mut self, each: &syn::ExprForLoop) {
        self.visit_expr(&each.expr);
        self.scoped(|scopes| {
            scopes.visit_pat(&each.pat);
            scopes.visit_block(&each.body);
        });
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bound.push(pattern.ident.to_string());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        match path.get_ident() {
            Some(name) => self.mention(name.to_string()),
            None => self.free.extend(
                path.segments
                    .iter()
                    .flat_map(|segment| [segment.ident.to_string(), format!(".{}", segment.ident)]),
            ),
        }
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.free.insert(format!(".{}", call.method));
        visit::visit_expr_method_call(self, call);
    }

    /// What a macro makes of its tokens is not known, so each name in them counts.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        for name in identifiers(tokens.clone()) {
            self.free.insert(format!(".{name}"));
            self.mention(name);
        }
    }
}
