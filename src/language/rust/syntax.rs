//! Reads a Rust entry with `syn`: whether it is a program, and if not, which function is meant.
//!
//! An entry that is a function is compiled whole, as the body of a function. Golfers leave out some
//! of what that takes, such as `let` and `;`, so this also says what to put in and where.

use std::ops::Range;

use itertools::Itertools;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::visit::Visit;
use syn::{Attribute, Expr, Item, Pat, Token, Type};

use super::parameters::Parameters;
use super::scopes::{Scopes, flattened, identifiers};
use crate::language::outline::{ChosenFunction, Definition, FoundFunction, Names, Outline, Sort};

/// The variable that holds an anonymous entry.
const ANONYMOUS: &str = "judge_entry";

/// The most tokens that the parser may be within at once, and the stack that each may take.
const MAX_NESTING: usize = 10_000;
const STACK_PER_TOKEN: usize = 32 << 10;

/// Words that are keywords only in later editions.
const LATER_KEYWORDS: [&str; 4] = ["async", "await", "dyn", "try"];

/// What is put into the source to make it the body of a function.
#[derive(Clone, Debug, PartialEq)]
pub enum Glue {
    Text(String),
    /// The start of a call that gives a closure the types of its parameters.
    Typing,
}

#[derive(Debug, PartialEq)]
pub struct ParsedFunction {
    /// The name that the entry has once the glue is in.
    pub variable: String,
    /// In order of offset.
    pub glue: Vec<(usize, Glue)>,
    pub parameters: Parameters,
    /// Whether a top-level statement works out something other than a function that it spells out.
    pub runs: bool,
    /// Whether its syntax is sound.
    pub is_read: bool,
}

pub struct Parsed {
    /// Every name in the code, and the suffix of every number.
    pub words: Names,
    /// Nothing if the source is a full program.
    pub function: Option<(ParsedFunction, ChosenFunction)>,
}

/// `wanted` is the signature's number of parameters, and `pinned` the name that the shape gives.
pub fn parse(source: &str, wanted: usize, pinned: Option<&str>) -> Result<Parsed, String> {
    // Each thread keeps the text of all that it has lexed, so the work is done on new ones.
    let on_stack = |size: usize, work: &(dyn Fn(TokenStream) -> _ + Sync)| {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(size + (2 << 20));
            let thread = thread.spawn_scoped(scope, || work(source.parse().unwrap_or_default()));
            thread.ok().and_then(|thread| thread.join().ok())
        })
    };
    let nesting = std::sync::OnceLock::new();
    let program = on_stack(0, &|tokens| {
        nesting.get_or_init(|| (!is_program(&tokens, wanted)).then(|| nesting_of(&tokens)));
        Ok(Parsed { words: words(tokens), function: None })
    });
    let parsed = match nesting.get().copied().flatten() {
        None => program,
        Some(nesting @ ..=MAX_NESTING) => on_stack(nesting * STACK_PER_TOKEN, &|tokens| {
            let function = function(source, &tokens, wanted, pinned)?;
            Ok(Parsed { words: words(tokens), function })
        }),
        Some(_) => {
            return Err(format!("a statement is too long or deep: over {MAX_NESTING} tokens"));
        }
    };
    // If the parser could not run, rustc can still say what it makes of the source as a program.
    parsed.unwrap_or_else(|| Ok(Parsed { words: Names::new(), function: None }))
}

fn words(tokens: TokenStream) -> Names {
    let word = |token| match token {
        TokenTree::Ident(name) => Some(name.to_string()),
        TokenTree::Literal(literal) => Some(syn::Lit::new(literal).suffix().to_owned()),
        _ => None,
    };
    flattened(tokens).filter_map(word).collect()
}

/// A `main` that has no way to the input is a placeholder or a test, beside a function that is the entry.
fn is_program(tokens: &TokenStream, wanted: usize) -> bool {
    const TO_INPUT: [&str; 6] = ["io", "env", "fs", "extern", "asm", "os"];
    let mut pairs = identifiers(tokens.clone()).tuple_windows();
    let is_empty_main = |(name, _, body): (TokenTree, TokenTree, TokenTree)| {
        name.to_string() == "main" && matches!(body, TokenTree::Group(it) if it.stream().is_empty())
    };
    let may_read = || identifiers(tokens.clone()).any(|word| TO_INPUT.iter().any(|it| word == *it));
    pairs.any(|(before, name)| name == "main" && (before == "fn" || before == "as"))
        && (wanted == 0
            || may_read() && !tokens.clone().into_iter().tuple_windows().any(is_empty_main))
}

/// At least how deep a parser must go: at each level of brackets, the tokens since the last `;`.
fn nesting_of(tokens: &TokenStream) -> usize {
    let (mut deepest, mut pending) = (0, vec![(tokens.clone(), 0)]);
    while let Some((stream, outer)) = pending.pop() {
        let mut depth = outer;
        for token in stream {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ';' => depth = outer,
                TokenTree::Punct(mark) if mark.as_char() == ',' => {}
                TokenTree::Literal(_) => {}
                TokenTree::Group(group) => {
                    depth += 1;
                    pending.push((group.stream(), depth));
                }
                _ => depth += 1,
            }
            deepest = deepest.max(depth);
        }
    }
    deepest
}

/// A top-level statement that gives something a name, or that is an anonymous function.
struct Defined {
    definition: Definition,
    parameters: Option<Parameters>,
    /// The expression that needs its types from the judge if it is the entry.
    untyped: Option<Range<usize>>,
    is_macro: bool,
}

#[derive(Default)]
struct Body {
    defined: Vec<Defined>,
    glue: Vec<(usize, Glue)>,
    runs: bool,
}

fn function(
    source: &str,
    tokens: &TokenStream,
    wanted: usize,
    pinned: Option<&str>,
) -> Result<Option<(ParsedFunction, ChosenFunction)>, String> {
    let read = |tokens: TokenStream| {
        let end = TokenTree::Punct(proc_macro2::Punct::new(';', proc_macro2::Spacing::Alone));
        Body::parse.parse2(tokens.into_iter().chain([end]).collect())
    };
    let Ok(Body { mut defined, mut glue, runs }) =
        read(tokens.clone()).or_else(|_| read(in_first_edition(tokens.clone())))
    else {
        return Ok(
            (!is_program(tokens, 0)).then(|| (as_one_block(source), ChosenFunction::default()))
        );
    };
    defined.retain(|it| it.definition.name != "main");
    let mut functions = defined.iter().filter(|it| it.parameters.is_some()).collect_vec();
    // Beside a function or a `main`, a macro is a helper, unless the shape names it.
    if pinned.is_none() && (is_program(tokens, 0) || functions.iter().any(|it| !it.is_macro)) {
        functions.retain(|it| !it.is_macro);
    }
    if functions.is_empty() {
        return Ok(None);
    }
    let candidate = |it: &&Defined| FoundFunction {
        name: it.definition.name.clone(),
        parameters: it.parameters.iter().flat_map(|found| &found.groups).flatten().count(),
        takes_none: false,
        uses: Names::new(),
    };
    let definitions = defined.iter().map(|it| it.definition.clone()).collect();
    let choice = Outline { definitions, ..Outline::default() }.choose(
        &functions.iter().map(candidate).collect_vec(),
        wanted,
        pinned,
    )?;
    let Defined { parameters, untyped, is_macro, .. } = functions[choice.index];
    if let Some(name) = choice.name.as_ref().filter(|_| *is_macro) {
        let names = (0..wanted).map(|at| format!("judge_{at}")).collect_vec();
        let taken = names.iter().map(|it| format!("mut {it}")).join(",");
        let closure = format!("|{taken}|{name}!({}))", names.join(","));
        let call = [Glue::Text(format!(";let {ANONYMOUS}=")), Glue::Typing, Glue::Text(closure)];
        glue.extend(call.map(|it| (source.len(), it)));
    }
    if let Some(span) = untyped {
        let named = choice.name.is_none().then(|| Glue::Text(format!("let {ANONYMOUS}=")));
        glue.extend(named.into_iter().chain([Glue::Typing]).map(|glue| (span.start, glue)));
        glue.insert(0, (span.end, Glue::Text(")".to_owned())));
    }
    glue.sort_by_key(|(at, _)| *at);
    let variable =
        choice.name.clone().filter(|_| !is_macro).unwrap_or_else(|| ANONYMOUS.to_owned());
    let parameters = parameters.clone().unwrap_or_default();
    Ok(Some((ParsedFunction { variable, glue, parameters, runs, is_read: true }, choice)))
}

/// For a source that `syn` cannot read. Rustc then says what is wrong with it, if anything is.
fn as_one_block(source: &str) -> ParsedFunction {
    let text = |text: &str| Glue::Text(text.to_owned());
    let start = [text(&format!("let {ANONYMOUS}=")), Glue::Typing, text("{")];
    let glue = start.into_iter().map(|glue| (0, glue)).chain([(source.len(), text("})"))]);
    ParsedFunction {
        variable: ANONYMOUS.to_owned(),
        glue: glue.collect(),
        parameters: Parameters::default(),
        runs: true,
        is_read: false,
    }
}

fn in_first_edition(tokens: TokenStream) -> TokenStream {
    let plain = |token| match token {
        TokenTree::Ident(name) if LATER_KEYWORDS.iter().any(|word| name == word) => {
            Ident::new_raw(&name.to_string(), name.span()).into()
        }
        TokenTree::Group(group) => {
            let mut inner = Group::new(group.delimiter(), in_first_edition(group.stream()));
            inner.set_span(group.span());
            inner.into()
        }
        other => other,
    };
    tokens.into_iter().map(plain).collect()
}

impl Body {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut body = Body::default();
        input.call(Attribute::parse_inner)?;
        while !input.is_empty() {
            let ahead = input.fork();
            if input.parse::<Option<Token![;]>>()?.is_some() {
                continue;
            } else if let Ok(item) = ahead.parse() {
                input.advance_to(&ahead);
                body.item(&item);
            } else {
                body.statement(input)?;
            }
        }
        Ok(body)
    }

    /// `let PATTERN: TYPE = VALUE`, `NAME = VALUE` or `VALUE`, with or without its `;`.
    fn statement(&mut self, input: ParseStream) -> syn::Result<()> {
        let start = input.span().byte_range().start;
        let (mut pattern, mut ty) = (None, None);
        let is_bare =
            input.peek(Ident::peek_any) && input.peek2(Token![=]) && !input.peek2(Token![==]);
        if is_bare || input.parse::<Option<Token![let]>>()?.is_some() {
            pattern = Some(Pat::parse_single(input)?);
            if input.parse::<Option<Token![:]>>()?.is_some() {
                ty = Some(input.parse::<Type>()?);
            }
            if input.parse::<Option<Token![=]>>()?.is_none() {
                return Ok(());
            }
        }
        let value: Expr = input.parse()?;
        self.runs |= !matches!(value, Expr::Closure(_) | Expr::Path(_));
        let span = syn::spanned::Spanned::span(&value).byte_range();
        let name = match &pattern {
            Some(Pat::Ident(binding)) => Some(binding.ident.to_string()),
            Some(_) => None,
            None => Some(format!("#{start}")),
        };
        if is_bare && self.defined.iter().all(|it| Some(&it.definition.name) != name.as_ref()) {
            self.glue.push((start, Glue::Text("let ".to_owned())));
        }
        if input.parse::<Option<Token![else]>>()?.is_some() {
            input.parse::<syn::Block>()?;
        } else if !input.peek(Token![;]) && input.fork().parse::<Item>().is_ok() {
            self.glue.push((span.end, Glue::Text(";".to_owned())));
        }
        let mut parameters = Parameters::of_value(&value, ty.as_ref());
        // An expression that ends the source is there to be the function, however it makes one.
        let ahead = input.fork();
        while let Ok(Some(_)) = ahead.parse::<Option<Token![;]>>() {}
        if ahead.is_empty() && (pattern.is_none() || !self.has_function()) {
            parameters.get_or_insert_default();
        }
        let is_typed = ty.as_ref().is_some_and(|ty| super::parameters::is_spelled(ty, &[]));
        let uses = Scopes::free_in(|scopes| scopes.visit_expr(&value));
        let sort = if matches!(value, Expr::Path(_)) { Sort::Alias } else { Sort::Function };
        self.defined.extend(name.map(|name| Defined {
            definition: Definition { name, sort, at: None, uses },
            parameters,
            untyped: (!is_typed).then_some(span),
            is_macro: false,
        }));
        Ok(())
    }

    fn has_function(&self) -> bool {
        self.defined.iter().any(|it| it.parameters.is_some() && !it.is_macro)
    }

    fn item(&mut self, item: &Item) {
        let (names, parameters) = match item {
            Item::Fn(function) => {
                (vec![function.sig.ident.to_string()], Some(Parameters::of_item(&function.sig)))
            }
            Item::Const(syn::ItemConst { ident, ty, expr, .. })
            | Item::Static(syn::ItemStatic { ident, ty, expr, .. }) => {
                (vec![ident.to_string()], Parameters::of_value(expr, Some(ty)))
            }
            Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => {
                (vec![name.to_string()], Some(Parameters::default()))
            }
            Item::Mod(syn::ItemMod { ident: name, .. }) => (vec![name.to_string()], None),
            Item::Impl(_) | Item::Trait(_) => {
                let words = identifiers(quote::ToTokens::to_token_stream(item)).tuple_windows();
                let methods = words.filter(|(before, _)| before == "fn");
                (methods.map(|(_, name)| format!(".{name}")).collect(), None)
            }
            _ => return,
        };
        let uses = Scopes::free_in(|scopes| scopes.visit_item(item));
        self.defined.extend(names.into_iter().map(|name| Defined {
            definition: Definition { name, sort: Sort::Function, at: None, uses: uses.clone() },
            parameters: parameters.clone(),
            untyped: None,
            is_macro: matches!(item, Item::Macro(_)),
        }));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The source with its glue in, then the entry's name, then which parameters have types.
    fn read(source: &str) -> Option<String> {
        let (function, _) = parse(source, 2, None).unwrap().function?;
        let mut text = source.to_owned();
        for (at, glue) in function.glue.iter().rev() {
            text.insert_str(*at, if let Glue::Text(text) = glue { text } else { "typed(" });
        }
        let typed =
            |group: &Vec<bool>| group.iter().map(|&typed| if typed { 'T' } else { '_' }).join("");
        let groups = function.parameters.groups.iter().map(typed).join("/");
        Some(format!("{text} => {} {groups}", function.variable).replace(ANONYMOUS, "E"))
    }

    #[test]
    fn finds_the_function() {
        for (source, expected) in [
            ("|a,b:Vec<(u8,u8)>|a//|;", "let E=typed(|a,b:Vec<(u8,u8)>|a)//|; => E _T"),
            (
                "g=|x|';';move|a:&[_]|{move|b|g(a)}",
                "let g=|x|';';let E=typed(move|a:&[_]|{move|b|g(a)}) => E _/_",
            ),
            ("let f:fn(u8)->_=|a|r#\"\"};\"#;", "let f:fn(u8)->_=typed(|a|r#\"\"};\"#); => f _"),
            ("let f:fn(u8)->u8=|a|a", "let f:fn(u8)->u8=|a|a => f T"),
            ("|é|g(é)fn g(){}", "let E=typed(|é|g(é));fn g(){} => E _"),
            ("fn f<T>(a:T,b:u8){g()}fn g(){}", "fn f<T>(a:T,b:u8){g()}fn g(){} => f _T"),
            (
                "fn h(a:u8)->impl Fn(u8,u8){g()}fn g(){let h=1;h;}",
                "fn h(a:u8)->impl Fn(u8,u8){g()}fn g(){let h=1;h;} => h T/TT",
            ),
            ("const F:fn(u8)->u8=|a|g(a);fn g(){}", "const F:fn(u8)->u8=|a|g(a);fn g(){} => F T"),
            ("fn h(){print!(\"{}\",g())}fn g(){}", "fn h(){print!(\"{}\",g())}fn g(){} => h "),
            ("str::len", "let E=typed(str::len) => E "),
            ("let f:No such type=|a|a;", "let E=typed({let f:No such type=|a|a;}) => E "),
        ] {
            assert_eq!(read(source).as_deref(), Some(expected));
        }
        assert_eq!(read("#![allow(x)]fn f(){std::io::stdin();}pub fn main(){f()}"), None);
        assert!(read("fn f(){}fn main(){}").is_some_and(|it| it.ends_with("=> f ")));
    }

    #[test]
    fn deep_nesting_is_read_or_refused() {
        for (open, close) in [("(", ")"), ("!", ""), ("|a,b|", ""), ("[", "]"), ("a=", "")] {
            let nested =
                |depth: usize| format!("|a|{}1{}", open.repeat(depth), close.repeat(depth));
            assert!(parse(&nested(2400), 1, None).is_ok());
            assert!(parse(&nested(30_000), 1, None).is_err());
        }
    }

    proptest! {
        #![proptest_config(crate::value::tests::seeded(500))]

        #[test]
        fn glue_goes_between_characters(source in "(fn |let |r|[|(){}<>;=:'\"\\\\#/*é a,]){0,12}") {
            read(&source);
        }
    }
}
