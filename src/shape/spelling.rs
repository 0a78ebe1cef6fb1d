//! The string that names a shape.

use itertools::Itertools;

use super::*;
use crate::value::text::suggest;

const FORMS: &[(&str, Form)] = &[
    ("plain", Form::Plain),
    ("items", Form::Items),
    ("quoted", Form::Quoted),
    ("words", Form::Words),
    ("commas", Form::Commas),
    ("blank", Form::Blank),
    ("number", Form::Number),
];
const CODES: &[(&str, Codes)] = &[("points", Codes::Points), ("bytes", Codes::Bytes)];
/// Whether a function's strings stay text, and whether it reads stdin.
const FUNCTION_INPUT: &[(&str, (bool, bool))] =
    &[("codes", (false, false)), ("text", (true, false)), ("stdin", (false, true))];

const LENGTHS: &[(&str, bool)] = &[("none", false), ("after", true)];
const UNUSED: &[(&str, bool)] = &[("none", false), ("one", true)];

const KEYS: &str =
    "order input format newline grid map shell output none truth classes terms index";
const FUNCTION_KEYS: &str = "entry call ints tuples set ragged string codes types returns answer mutated lengths unused style";

/// What goes before the name of a parameter that is spread.
const SPREAD: &str = "...";

pub(super) fn word<T: PartialEq>(words: &[(&'static str, T)], choice: T) -> Option<&'static str> {
    words.iter().skip(1).find(|(_, known)| *known == choice).map(|(word, _)| *word)
}

fn choose<T: Copy>(words: &[(&str, T)], what: &str, word: &str) -> Result<T, String> {
    let found =
        words.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|(_, choice)| *choice);
    found.ok_or_else(|| {
        format!("unknown {what} `{word}`; {}", suggest(word, words.iter().map(|(known, _)| known)))
    })
}

impl Shape {
    /// Reads a shape's string. A key that is left out has its default.
    pub fn parse(text: &str, signature: &Signature, leeway: &Leeway) -> Result<Self, String> {
        let mut words: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            // People put blanks after commas, and in types.
            match words.iter_mut().skip(1).last().filter(|_| !word.contains('=')) {
                Some(last) if last.ends_with([',', ';']) || last.ends_with("&mut") => {
                    last.push_str(word)
                }
                _ => words.push(word.to_owned()),
            }
        }
        let kind = choose(Kind::WORDS, "kind of shape", words.first().map_or("", String::as_str))?;
        let is_shell = |word: &String| word.to_lowercase().starts_with("shell=");
        if !leeway.takes_functions && (kind == Kind::Function || !words[1..].iter().all(is_shell)) {
            return Err(
                "a text challenge has only the shape `program`, with a `shell` or none".to_owned()
            );
        }
        let mut calling = Calling::default_for(kind, signature);
        let (mut function, mut program) = (FunctionCalling::default(), ProgramCalling::default());
        let source = if kind == Kind::Program { Source::Printed } else { Source::Returned };
        let mut reading = Reading { source, ..Reading::default() };
        let own = FUNCTION_KEYS.split(' ').filter(|_| kind == Kind::Function);
        let keys = KEYS.split(' ').chain(own).collect_vec();
        let (mut orders, mut is_spread, mut reads_stdin) = (Vec::new(), false, false);
        for word in &words[1..] {
            let (key, value) = word
                .split_once('=')
                .ok_or_else(|| format!("expected key=value, found `{word}`"))?;
            let key = key.to_lowercase();
            match key.as_str() {
                unknown if !keys.contains(&unknown) => {
                    return Err(format!(
                        "unknown key `{key}` for a {}; {}",
                        words[0],
                        suggest(&key, &keys)
                    ));
                }
                "entry" => function.entry = Some(value.to_owned()),
                "order" => orders.push(parse_order(value.split(',').collect(), signature)?),
                "call" if value.eq_ignore_ascii_case("spread") => is_spread = true,
                "call" => {
                    let (call, names) = Call::parse(value)?;
                    let spread = names.iter().flatten().find_map(|name| name.strip_prefix(SPREAD));
                    function.spread = spread.map(|name| index_of(name, signature)).transpose()?;
                    let names = names
                        .map(|all| all.iter().map(|it| it.trim_start_matches(SPREAD)).collect());
                    orders.extend(names.map(|names| parse_order(names, signature)).transpose()?);
                    function.call = call;
                }
                "grid" => calling.grid = choose(Grid::WORDS, &key, value)?,
                "ints" => function.ints = choose(Ints::WORDS, &key, value)?,
                "tuples" => function.tuples = choose(Tuples::WORDS, &key, value)?,
                "set" => function.sets = choose(Sets::WORDS, &key, value)?,
                "map" => calling.maps = choose(Maps::WORDS, &key, value)?,
                "ragged" => function.ragged = choose(Ragged::WORDS, &key, value)?,
                "string" => function.strings = choose(Strings::WORDS, &key, value)?,
                "codes" => function.codes = choose(CODES, &key, value)?,
                "style" => function.styles = value.split(',').map(str::to_lowercase).collect(),
                "shell" => calling.shell = choose(Shell::WORDS, &key, value)?,
                "input" if kind == Kind::Function => {
                    (function.text_input, reads_stdin) = choose(FUNCTION_INPUT, &key, value)?
                }
                "input" => program.channel = choose(Channel::WORDS, &key, value)?,
                "format" => program.format = choose(Format::WORDS, &key, value)?,
                "newline" => program.newline = choose(Newline::WORDS, &key, value)?,
                "types" => function.types = split_types(value),
                "returns" => {
                    let one = split_types(value).into_iter().exactly_one();
                    function.returns = Some(one.map_err(|_| "`returns` names one type")?);
                }
                "answer" if value.eq_ignore_ascii_case("mutated") => {
                    let first =
                        mutable(signature).next().ok_or("no parameter has the answer's type")?;
                    function.mutated.get_or_insert(first);
                }
                "answer" if value.eq_ignore_ascii_case("argument") => function.extras.answer = true,
                "lengths" => function.extras.lengths = choose(LENGTHS, &key, value)?,
                "unused" => function.extras.unused = choose(UNUSED, &key, value)?,
                "mutated" => function.mutated = Some(index_of(value, signature)?),
                "answer" => reading.source = choose(Source::WORDS, &key, value)?,
                "terms" if !leeway.convention.wants_terms => {
                    return Err("`terms` is for the convention `sequence`".to_owned());
                }
                "index" if !leeway.convention.wants_terms && !leeway.indices.are_any() => {
                    return Err(
                        "`index` is for the convention `sequence`, or a challenge with `indices`"
                            .to_owned(),
                    );
                }
                "classes" => reading.classes = choose(Classes::WORDS, &key, value)?,
                "terms" => calling.terms = choose(Terms::WORDS, &key, value)?,
                "index" => calling.index = choose(Index::WORDS, &key, value)?,
                "truth" => reading.truth = choose(Truth::WORDS, &key, value)?,
                "none" => reading.none = choose(Absence::WORDS, &key, value)?,
                _ => reading.form = choose(FORMS, &key, value)?,
            }
        }
        if !orders.iter().all_equal() {
            return Err("it gives two different orders of the parameters".to_owned());
        }
        calling.order = orders.pop().unwrap_or(calling.order);
        let has_arguments = function.call != Call::Plain
            || function.mutated.is_some()
            || function.strings != Strings::Text
            || function.extras.lengths
            || function.extras.answer
            || is_spread;
        if reads_stdin && has_arguments {
            return Err("a function with `input=stdin` takes no arguments".to_owned());
        } else if kind == Kind::Function && !reads_stdin && program != ProgramCalling::default() {
            return Err(
                "`format` and `newline` are for a program, or a function with `input=stdin`"
                    .to_owned(),
            );
        }
        function.stdin = reads_stdin.then_some(program);
        if calling.is_endless() {
            let FunctionCalling { entry, mut types, returns, extras, .. } = function;
            let extras = FurtherArguments { unused: extras.unused, ..FurtherArguments::default() };
            types.retain(|_| extras.unused);
            function = FunctionCalling { entry, types, returns, extras, ..Default::default() };
            program = ProgramCalling::default();
            calling = Calling { shell: calling.shell, terms: calling.terms, ..Calling::bare(kind) };
        }
        if function.extras.unused && !calling.order.is_empty() && !reads_stdin {
            return Err("`unused` is for a function that gets no input".to_owned());
        } else if function.extras.answer && function.mutated.is_some() {
            return Err("it names two arguments that hold the answer".to_owned());
        }
        let spreadable = calling.spreadable(signature);
        if is_spread {
            function.spread = Some(*spreadable.last().ok_or("no parameter is a list to spread")?);
        }
        if function.spread.is_some_and(|index| !spreadable.contains(&index)) {
            return Err("only a list can be spread".to_owned());
        }
        let is_whole = function.spread.is_none_or(|it| function.mutated == Some(it))
            && function.call != Call::List;
        if function.mutated.is_some_and(|index| !is_whole || !mutable(signature).contains(&index)) {
            return Err("only a whole argument of the answer's type can be `mutated`".to_owned());
        }
        let calling = calling.with_function(|it| *it = function).with_program(|it| *it = program);
        match leeway.readings(&calling, &signature.answer).contains(&reading) {
            true => Ok(Shape { calling, reading }),
            false => {
                Err(format!("this way to give the answer does not apply to {}", signature.answer))
            }
        }
    }

    /// The shape's string, which leaves out what is the default.
    pub fn name(&self, signature: &Signature) -> String {
        let Shape { calling, reading } = self;
        let (function, program) = (calling.function(), calling.program());
        let names = self.ordered(signature);
        let order = names.iter().map(|name| name.trim_start_matches(SPREAD)).join(",");
        let call = match function.spread {
            None => function.call.spelling(&names),
            last if function.call == Call::Plain && last == calling.spreadable(signature).pop() => {
                Some(("spread".to_owned(), false))
            }
            _ => Some((format!("f{}", function.call.written(&names, ",", "_")), true)),
        };
        let mutated = function.mutated.filter(|_| function.mutated != mutable(signature).next());
        let source =
            word(Source::WORDS, reading.source).filter(|_| calling.kind() == Kind::Function);
        let is_shown = calling.order.is_sorted() || matches!(call, Some((_, true)));
        // A blank would end the key's value.
        let types = function.types.join(",").replace(' ', "");
        let styles = function.styles.join(",");
        let input = word(FUNCTION_INPUT, (function.text_input, function.stdin.is_some()));
        let argument = function.extras.answer.then_some("argument");
        let keys = [
            ("entry", function.entry.as_deref()),
            ("order", Some(order.as_str()).filter(|_| !is_shown)),
            ("call", call.as_ref().map(|(call, _)| call.as_str())),
            ("string", word(Strings::WORDS, function.strings)),
            ("codes", word(CODES, function.codes)),
            ("input", word(Channel::WORDS, program.channel).or(input)),
            ("format", word(Format::WORDS, program.format)),
            ("grid", word(Grid::WORDS, calling.grid)),
            ("ints", word(Ints::WORDS, function.ints)),
            ("tuples", word(Tuples::WORDS, function.tuples)),
            ("set", word(Sets::WORDS, function.sets)),
            ("map", word(Maps::WORDS, calling.maps)),
            ("ragged", word(Ragged::WORDS, function.ragged)),
            ("types", Some(types.as_str()).filter(|types| !types.is_empty())),
            ("returns", function.returns.as_deref()),
            ("style", Some(styles.as_str()).filter(|styles| !styles.is_empty())),
            ("newline", word(Newline::WORDS, program.newline)),
            ("shell", calling.shell.word()),
            ("lengths", word(LENGTHS, function.extras.lengths)),
            ("unused", word(UNUSED, function.extras.unused)),
            ("answer", function.mutated.map(|_| "mutated").or(argument).or(source)),
            ("mutated", mutated.map(|index| signature.parameters[index].name.as_str())),
            ("output", word(FORMS, reading.form)),
            ("terms", word(Terms::WORDS, calling.terms)),
            ("index", word(Index::WORDS, calling.index)),
            ("truth", word(Truth::WORDS, reading.truth)),
            ("classes", word(Classes::WORDS, reading.classes)),
            ("none", word(Absence::WORDS, reading.none)),
        ];
        let keys = keys.into_iter().filter_map(|(key, value)| Some(format!(" {key}={}", value?)));
        format!("{}{}", word(Kind::WORDS, calling.kind()).unwrap_or("function"), keys.format(""))
    }

    pub(super) fn ordered(&self, signature: &Signature) -> Vec<String> {
        let name = |&index: &usize| {
            let dots = if self.calling.function().spread == Some(index) { SPREAD } else { "" };
            format!("{dots}{}", signature.parameters[index].name)
        };
        self.calling.order.iter().map(name).collect()
    }
}

/// A list of types, cut at the commas that no bracket holds.
fn split_types(text: &str) -> Vec<String> {
    let mut depth = 0;
    let is_between = |c: char| {
        depth += i32::from("([<".contains(c)) - i32::from(")]>".contains(c));
        c == ',' && depth == 0
    };
    text.split(is_between).map(|ty| ty.replace("&mut", "&mut ")).collect()
}

fn index_of(name: &str, signature: &Signature) -> Result<usize, String> {
    let found = signature.names().position(|known| known == name);
    found.ok_or_else(|| format!("unknown parameter `{name}`; {}", suggest(name, signature.names())))
}

fn parse_order(names: Vec<&str>, signature: &Signature) -> Result<Vec<usize>, String> {
    let order: Vec<usize> =
        names.into_iter().map(|name| index_of(name, signature)).try_collect()?;
    match order.iter().copied().sorted().eq(0..signature.parameters.len()) {
        true => Ok(order),
        false => Err(format!("it must name each of {} once", signature.names().join(","))),
    }
}
