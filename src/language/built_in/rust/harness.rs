//! Calls a Rust entry as the judge asks. The protocol is in docs/harnesses.md.
//!
//! This is compiled with each entry, in the entry's edition, so it keeps to what every edition has.

use std::cell::Cell;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::io::FromRawFd;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[path = "answers.rs"]
mod answers;
#[path = "arguments.rs"]
mod arguments;

pub enum Value {
    /// Digits, which each integer type reads for itself, so that nothing is ever cast.
    Integer(String),
    Float(f64),
    Bool(bool),
    Text(String),
    List(Vec<Value>),
    None,
}

impl Value {
    fn has_text(&self) -> bool {
        match self {
            Value::List(items) => items.iter().any(Value::has_text),
            other => matches!(other, Value::Text(_)),
        }
    }
}

/// A type that a parameter may have. References are to leaked memory, so any lifetime suits them.
pub trait Argument: Sized + 'static {
    fn take(value: &Value) -> Option<Self>;

    /// Spells it as an answer, once the entry has changed it.
    fn show(&self, out: &mut Reply) {
        out.text('x', std::any::type_name::<Self>());
    }

    /// Spells a sequence of this type.
    fn show_many(items: &[Self], out: &mut Reply) {
        out.list(items.iter().map(Shown));
    }

    /// A string as a sequence of this type.
    fn take_text(_text: &str) -> Option<Vec<Self>> {
        None
    }
}

/// A type that an answer may have. The marker tells iterators from the rest.
pub trait Answer<Marker> {
    fn give(self, out: &mut Reply);
}

/// Spells what is behind a mutable reference, once the entry is done with that.
type Loan = Box<dyn Fn(&mut Reply)>;

thread_local! {
    /// The outermost mutable reference in the argument that was taken last.
    static LAST_LOAN: Cell<Option<Loan>> = Cell::new(None);
}

pub struct Plain;
pub struct Iterated<Marker>(Marker);

/// A reply goes in parts of about this many bytes.
const PART: usize = 1 << 14;

/// The exit status of a copy that has written its reply.
const REPLIED: i32 = 73;

unsafe extern "C" {
    safe fn fork() -> i32;
    safe fn _exit(status: i32) -> !;
    fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
}

pub struct Reply {
    channel: BufReader<File>,
    line: String,
    in_parts: bool,
    /// The place of the argument that is the answer, and the way to spell it.
    watched: Option<(usize, Option<Loan>)>,
    /// How many items to take, if the answer is to be an iterator with no end.
    terms: Option<usize>,
    wants_truth: bool,
    /// Whether the bytes in the argument that is the answer were a string's.
    has_text: bool,
}

impl Reply {
    fn text(&mut self, tag: char, text: &str) {
        self.bytes(tag, text.as_bytes());
    }

    fn bytes(&mut self, tag: char, bytes: &[u8]) {
        self.line.push(' ');
        self.line.push(tag);
        for byte in bytes {
            let _ = write!(self.line, "{:02x}", byte);
        }
    }

    fn list<M, T: Answer<M>>(&mut self, items: impl Iterator<Item = T>) {
        match self.terms.take() {
            Some(_) => self.text('x', "a list, where the terms must have no end"),
            None => self.items(" [", items),
        }
    }

    fn items<M, T: Answer<M>>(&mut self, opener: &str, items: impl Iterator<Item = T>) {
        self.line.push_str(opener);
        for item in items {
            item.give(self);
            if self.in_parts && self.line.len() > PART {
                self.pause("part");
            }
        }
        self.line.push_str(" ]");
    }

    /// Spells the answer of a call that has this `result`.
    pub fn finish<M>(&mut self, result: impl Answer<M>) {
        let Some((_, loan)) = self.watched.take() else {
            result.give(self);
            // `if` takes only a `bool`.
            if self.wants_truth && (self.line == " T" || self.line == " F") {
                self.line = self.line.repeat(2);
            }
            return;
        };
        drop(result);
        match loan {
            Some(loan) => loan(self),
            None => self.text('x', "an argument that is not `&mut`"),
        }
    }

    fn send(&mut self, verb: &str, end: &str) {
        let _ = std::io::stdout().flush();
        let _ = self.channel.get_ref().write_all([verb, &self.line, end].concat().as_bytes());
        self.line.clear();
    }

    fn receive(&mut self) -> String {
        let mut line = String::new();
        if self.channel.read_line(&mut line).unwrap_or(0) == 0 {
            _exit(0);
        }
        line
    }

    /// Sends a line, and waits to be told to go on.
    fn pause(&mut self, verb: &str) {
        self.send(verb, "\n");
        self.receive();
    }
}

struct Shown<'a, T>(&'a T);

impl<T: Argument> Answer<Plain> for Shown<'_, T> {
    fn give(self, out: &mut Reply) {
        self.0.show(out);
    }
}

/// The argument at `index`, or the name of the type that it does not fit.
pub fn argument<T: Argument>(
    values: &[Value],
    index: usize,
    out: &mut Reply,
) -> Result<T, &'static str> {
    let (taken, loan) = (values.get(index).and_then(T::take), LAST_LOAN.take());
    if let Some((_, kept)) = out.watched.as_mut().filter(|(place, _)| *place == index) {
        *kept = loan;
        out.has_text = values.get(index).is_some_and(Value::has_text);
    }
    taken.ok_or_else(std::any::type_name::<T>)
}

/// Reads values up to a closing bracket or the end.
fn parse(tokens: &mut std::str::Split<char>) -> Vec<Value> {
    let mut items = Vec::new();
    while let Some(token) = tokens.next().filter(|token| *token != "]") {
        let (tag, text) = token.split_at(1);
        if tag == "I" {
            items.extend(text.split(',').map(|digits| Value::Integer(digits.to_owned())));
            continue;
        }
        let byte = |at: usize| u8::from_str_radix(&text[2 * at..][..2], 16).unwrap_or(0);
        let bytes = || (0..text.len() / 2).map(byte);
        items.push(match tag {
            "[" | "(" | "{" | "<" | "O" => Value::List(parse(tokens)),
            "N" => Value::None,
            "T" | "F" => Value::Bool(tag == "T"),
            "f" => Value::Float(text.parse().unwrap_or(f64::NAN)),
            "s" => Value::Text(String::from_utf8(bytes().collect()).unwrap_or_default()),
            "y" => Value::List(bytes().map(|byte| Value::Integer(byte.to_string())).collect()),
            _ => Value::Integer(text.to_owned()),
        });
    }
    items
}

type Call<'a> = dyn FnMut(&[Value], &mut Reply) -> Result<(), &'static str> + 'a;

/// Makes one call, and gives the verb of its reply.
fn answer(call: &mut Call, values: &[Value], reply: &mut Reply) -> &'static str {
    match catch_unwind(AssertUnwindSafe(|| call(values, reply))) {
        Ok(Ok(())) => "value",
        Err(_) => {
            reply.line.clear();
            reply.text('x', "it panicked");
            "error"
        }
        Ok(Err(name)) => {
            reply.text('x', &format!("an argument does not fit its type, {}", name));
            "misfit"
        }
    }
}

/// One call in a copy of this process. The copy writes its reply, and this one ends the line.
fn trial(call: &mut Call, values: &[Value], reply: &mut Reply) -> &'static str {
    let (child, mut status) = (fork(), 0);
    if child == 0 {
        reply.pause("ready");
        let verb = answer(call, values, reply);
        reply.send(verb, "");
        _exit(REPLIED);
    }
    // SAFETY: `status` is a live integer.
    unsafe { waitpid(child, &mut status, 0) };
    if status == REPLIED << 8 { "" } else { " stopped" }
}

/// Answers the judge's requests until it has no more.
pub fn serve(call: &mut Call) {
    // SAFETY: the judge opens descriptor 3 for the harness alone.
    let channel = BufReader::new(unsafe { File::from_raw_fd(3) });
    let mut reply = Reply {
        channel,
        line: String::new(),
        in_parts: true,
        watched: None,
        terms: None,
        wants_truth: false,
        has_text: false,
    };
    reply.send("ready", "\n");
    loop {
        let request = reply.receive();
        let mut tokens = request.trim_end().split(' ');
        let verb = tokens.next();
        let wishes = tokens.next().map(|_| parse(&mut tokens)).unwrap_or_default();
        reply.watched = wishes.first().and_then(usize::take).map(|place| (place, None));
        reply.terms = wishes.get(1).and_then(usize::take);
        reply.wants_truth = wishes.get(2).and_then(bool::take) == Some(true);
        // The groups are known when this is compiled.
        let mut values = Vec::new();
        while tokens.next().is_some() {
            values.append(&mut parse(&mut tokens));
        }
        reply.in_parts = verb != Some("try");
        if verb == Some("hold") {
            reply.pause("ready");
        }
        let serve = if reply.in_parts { answer } else { trial };
        let verb = serve(call, &values, &mut reply);
        reply.send(verb, "\n");
    }
}
