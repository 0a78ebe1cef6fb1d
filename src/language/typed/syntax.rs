//! Finds the function in a source by a folder's patterns, and sorts the source's parts into files.
//!
//! The patterns see only the top level: a comment is blanks, a literal is a run of `"`, and
//! brackets hold blanks. Every byte keeps its place, so a match there is a piece of the source.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::{Captures, Regex};
use serde::Deserialize;

use super::{Head, StatedType};
use crate::language::description::TextPattern;
use crate::language::outline::{ChosenFunction, Definition, FoundFunction, Names, Outline, Sort};
use crate::value::text::from_bytes;

const BODY: &str = "body";
const EXPRESSION: &str = "expression";

/// A name, or an operator that a source could define.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?-u)[A-Za-z_\x80-\xff][\w'\x80-\xff]*|[!#$%&*+./<=>?@\\^|~:-]+";
    Regex::new(name).expect("it is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourcePatterns {
    /// Matches a full program.
    program: TextPattern,
    /// Captures each `comment` and `literal`.
    tokens: TextPattern,
    parts: Vec<SourcePart>,
    /// Pieces of pattern, which a part or another such piece has as `{name}`.
    #[serde(default)]
    fragments: BTreeMap<String, String>,
    /// Matches a parameter that does not state its type.
    open: Option<TextPattern>,
    /// From the end of a list of parameters, captures the `parameters` of the function that it returns.
    curried: Option<TextPattern>,
}

/// A kind of top-level piece. It may capture the `name` that it defines, and its `parameters`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SourcePart {
    matches: TextPattern,
    file: Option<String>,
    /// Whether it states all its types or none, where `open` does not decide.
    typed: Option<bool>,
}

pub struct SortedSource {
    /// By name. Each has its own parts, and the newlines of all the others.
    pub files: BTreeMap<String, Vec<u8>>,
    pub choice: ChosenFunction,
    pub head: Head,
}

struct FoundPart<'a> {
    kind: &'a SourcePart,
    span: Range<usize>,
    name: Option<String>,
    parameters: Option<Range<usize>>,
}

impl SourcePatterns {
    pub(super) fn patterns(&self) -> impl Iterator<Item = TextPattern> {
        let others =
            [&self.program, &self.tokens].into_iter().chain(&self.open).chain(&self.curried);
        self.parts.iter().map(|it| self.pattern_of(it)).chain(others.cloned())
    }

    fn pattern_of(&self, part: &SourcePart) -> TextPattern {
        let twice = self.fragments.iter().chain(&self.fragments);
        let fill =
            |text: String, (name, piece): (_, &String)| text.replace(&format!("{{{name}}}"), piece);
        TextPattern(twice.fold(part.matches.0.clone(), fill))
    }

    /// Nothing if the source is a full program, or has no function. `wanted` is the signature's
    /// number of parameters, and `pinned` the name that the shape gives.
    pub fn sort(
        &self,
        code: &[u8],
        wanted: usize,
        pinned: Option<&str>,
    ) -> Result<Option<SortedSource>, String> {
        let bare = self.without_literals(code);
        if self.program.is_match(&bare) {
            return Ok(None);
        }
        let parts = self.parts_of(&bare);
        let named = parts.iter().filter_map(|it| Some((it.name.clone()?, it))).collect_vec();
        let definition = |(name, part): &(String, &FoundPart)| {
            let uses = NAME.find_iter(&bare[part.span.clone()]).map(|it| as_name(it.as_bytes()));
            Definition { name: name.clone(), sort: Sort::Function, at: None, uses: uses.collect() }
        };
        let outline =
            Outline { definitions: named.iter().map(definition).collect(), ..Outline::default() };
        // Of several functions with one name, the others are the entry's helpers.
        let distance = |head: &Head| (head.groups.concat().len() - head.optional).abs_diff(wanted);
        let (open, curried) = (&self.open, &self.curried);
        let open = open.as_ref().and_then(|it| it.compiled().ok());
        let curried = curried.as_ref().and_then(|it| it.anchored().ok());
        let all = named.iter().map(|(name, it)| (name, *it, it.head(&bare, &open, &curried)));
        let all = all.sorted_by_key(|(.., head)| distance(head)).unique_by(|(name, ..)| *name);
        let mut functions = all.sorted_by_key(|(_, part, _)| part.span.start).collect_vec();
        let candidate = |(name, _, head): &(&String, _, Head)| FoundFunction {
            name: (*name).clone(),
            parameters: head.groups.concat().len() - head.optional,
            takes_none: false,
            uses: Names::new(),
        };
        if functions.is_empty() {
            return Ok(None);
        }
        let choice =
            outline.choose(&functions.iter().map(candidate).collect_vec(), wanted, pinned)?;
        let (_, entry, head) = functions.swap_remove(choice.index);
        Ok(Some(SortedSource { files: self.files(code, &parts, entry), choice, head }))
    }

    fn without_literals(&self, code: &[u8]) -> Vec<u8> {
        let mut bare = code.to_vec();
        for token in self.tokens.compiled().iter().flat_map(|it| it.captures_iter(code)) {
            for (name, filler) in [("comment", b' '), ("literal", b'"')] {
                token.name(name).inspect(|it| bare[it.range()].fill(filler));
            }
        }
        bare
    }

    /// The parts in order. What none of the patterns takes is left to the body.
    fn parts_of(&self, bare: &[u8]) -> Vec<FoundPart<'_>> {
        let top = top_level(bare);
        let patterns =
            self.parts.iter().filter_map(|it| Some((it, self.pattern_of(it).anchored().ok()?)));
        let (patterns, mut parts, mut at) = (patterns.collect_vec(), Vec::new(), 0);
        loop {
            at = top.len() - top[at..].trim_ascii_start().len();
            let found =
                patterns.iter().find_map(|(kind, it)| Some((*kind, it.captures(&top[at..])?)));
            let Some((kind, found)) = found.filter(|(_, it)| !it[0].is_empty()) else {
                return parts;
            };
            let span = at..at + found[0].len();
            let name = captured(&found, "name", at).and_then(|it| defined_by(&bare[it]));
            let is_anonymous = kind.file.as_deref() == Some(EXPRESSION);
            let name = name.map(as_name).or(is_anonymous.then(|| format!("#{at}")));
            parts.push(FoundPart {
                kind,
                name,
                parameters: captured(&found, "parameters", at),
                span,
            });
            at += found[0].len();
        }
    }

    fn files(
        &self,
        code: &[u8],
        parts: &[FoundPart],
        entry: &FoundPart,
    ) -> BTreeMap<String, Vec<u8>> {
        let names = self.parts.iter().filter_map(|it| it.file.as_deref()).chain([BODY, EXPRESSION]);
        let mut owners = vec![BODY; code.len()];
        for FoundPart { kind, span, .. } in parts {
            // Any other expression stays where the compiler will object to it.
            let file = kind.file.as_deref().filter(|it| *it != EXPRESSION || *span == entry.span);
            owners[span.clone()].fill(file.unwrap_or(BODY));
        }
        let file = |name: &str| {
            let own = code.iter().zip(&owners).filter(|&(&byte, &it)| it == name || byte == b'\n');
            (name.to_owned(), own.map(|(&byte, _)| byte).collect())
        };
        names.unique().map(file).collect()
    }
}

impl FoundPart<'_> {
    fn head(&self, bare: &[u8], open: &Option<Regex>, curried: &Option<Regex>) -> Head {
        let mut head = Head { declares_return: self.kind.typed == Some(true), ..Head::default() };
        let mut next = self.parameters.clone();
        while let Some(list) = next {
            let parameters = split_parameters(&bare[list.clone()]);
            let is_optional = |it: &&&[u8]| it.contains(&b'=') || it.contains_str("...");
            head.optional = parameters.iter().rev().take_while(is_optional).count();
            let stated = |written: &&[u8]| {
                let written = written.split_str("=").next().unwrap_or_default().trim_ascii();
                let is_open = || open.as_ref().is_some_and(|it| it.is_match(written));
                match self.kind.typed.unwrap_or_else(|| !is_open()) {
                    true => StatedType::Fully(from_bytes(written).split_whitespace().join(" ")),
                    false => StatedType::Not,
                }
            };
            head.groups.push(parameters.iter().map(stated).collect());
            let found = curried.as_ref().and_then(|it| it.captures(&bare[list.end..self.span.end]));
            next = found
                .and_then(|it| captured(&it, "parameters", list.end))
                .filter(|it| !it.is_empty());
        }
        head
    }
}

/// The name in a capture: its only token, or else the operator between patterns, as in `(a#b)`.
fn defined_by(written: &[u8]) -> Option<&[u8]> {
    let tokens = NAME.find_iter(written).map(|it| it.as_bytes()).collect_vec();
    let is_operator = |it: &&[u8]| it[0].is_ascii_punctuation() && !b"_:@".contains(&it[0]);
    match tokens[..] {
        [only] => Some(only),
        _ => tokens.into_iter().find(is_operator).or_else(|| written.split_str("`").nth(1)),
    }
    .filter(|it| !it.is_empty())
}

/// An operator is in parentheses, as it is where it stands alone.
fn as_name(token: &[u8]) -> String {
    let is_operator = token[0].is_ascii_punctuation() && token[0] != b'_';
    if is_operator { format!("({})", from_bytes(token)) } else { from_bytes(token) }
}

/// Where a capture is, in a text of which the part from `start` was searched.
fn captured(found: &Captures, name: &str, start: usize) -> Option<Range<usize>> {
    found.name(name).map(|it| start + it.start()..start + it.end())
}

/// The text with blanks within its brackets. A macro may hide one of a pair, so only braces are
/// trusted to close what is open within them.
fn top_level(bare: &[u8]) -> Vec<u8> {
    let mut open = Vec::new();
    let shown = |&byte: &u8| {
        let was_within = !open.is_empty();
        match byte {
            b'(' | b'[' | b'{' => open.push(byte),
            b')' => drop(open.pop_if(|it| *it == b'(')),
            b']' => drop(open.pop_if(|it| *it == b'[')),
            b'}' => while open.pop().is_some_and(|it| it != b'{') {},
            _ => {}
        }
        if was_within && !open.is_empty() { b' ' } else { byte }
    };
    bare.iter().map(shown).collect()
}

fn split_parameters(list: &[u8]) -> Vec<&[u8]> {
    let inner = list.strip_prefix(b"(").and_then(|it| it.strip_suffix(b")")).unwrap_or(list);
    let (mut depth, mut is_default) = (0, false);
    let is_between = |byte: &u8| {
        match byte {
            // In a default value, these compare.
            b'<' | b'>' if is_default => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            b'=' => is_default = true,
            _ => {}
        }
        let is_between = *byte == b',' && depth == 0;
        is_default &= !is_between;
        is_between
    };
    let all = inner.split(is_between).map(<[u8]>::trim_ascii);
    all.filter(|it| !it.is_empty() && *it != b"void").collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{TYPINGS_FILE, Typings};
    use super::*;
    use crate::language::built_in;

    fn sort(language: &str, code: &str) -> Option<SortedSource> {
        let typings = Typings::read(&built_in(language).unwrap().files[TYPINGS_FILE]).unwrap();
        typings.syntax.unwrap().sort(code.as_bytes(), 2, None).unwrap()
    }

    #[test]
    fn finds_the_function() {
        for (language, code, expected) in [
            ("haskell", "import Data.List;sort.g\ng=map(+1)", "sort.g"),
            ("haskell", "a#b|a<b=a|1>0=b\nf x=x#';'", "f"),
            ("haskell", "g x=1;(a:b)%c=g a", "(%)"),
            ("haskell", "f l=l\n((x:r)#b)c=f r", "(#)"),
            ("haskell", "l#n=do x<-l;[x*n]", "(#)"),
            ("haskell", "f x|let a=1;b=2=a", "f"),
            ("haskell", "g=let a=1;b=2in a;f x=g", "f"),
            ("haskell", "let f 0=1;f n=n in f", "let f 0=1;f n=n in f"),
            ("haskell", "h x=do g;print x\n where g=1", "h"),
            ("haskell", "\\x->let a=1;b=2in a==b", "\\x->let a=1;b=2in a==b"),
            ("java", "import java.util.*;a->b->{return\"}\";}", "a->b->{return\"}\";} _/_"),
            ("java", "int g(int a){return a;}int h(Map<A,B>a,int b){return g(b);}", "h TT"),
            ("go", "import.\"fmt\"\nfunc g(a,b int)interface{}{return Sprint(a)}", "g TT"),
            ("cpp", "#define F for(;\nint g(auto&a,int b,int i=1<2){F;)i++;}", "g _TT"),
            (
                "cpp",
                "using I=int;[](I a){return[=](auto b){};}",
                "[](I a){return[=](auto b){};} T/_",
            ),
        ] {
            let SortedSource { files, choice, head } = sort(language, code).unwrap();
            let entry = choice.name.unwrap_or_else(|| from_bytes(files[EXPRESSION].trim_ascii()));
            let mark = |it: &StatedType| if *it == StatedType::Not { '_' } else { 'T' };
            let groups = head.groups.iter().map(|it| it.iter().map(mark).join("")).join("/");
            assert_eq!(format!("{entry} {groups}").trim(), expected);
        }
        assert!(sort("haskell", "f x=x\nmain=interact f").is_none());
        assert!(sort("go", "package main\nfunc f(){println(\"func main()\")}").is_some());
    }

    proptest! {
        #![proptest_config(crate::value::tests::seeded(40))]

        #[test]
        fn each_byte_goes_to_one_file(code in "(import |func|->|[\\[\\](){};=\"'\\\\#/*é\n a,]){0,16}") {
            for language in ["haskell", "java", "go", "cpp"] {
                let Some(sorted) = sort(language, &code) else { continue };
                let kept = sorted.files.into_values().flatten().filter(|&it| it != b'\n').sorted();
                prop_assert!(kept.eq(code.bytes().filter(|&it| it != b'\n').sorted()));
            }
        }
    }
}
