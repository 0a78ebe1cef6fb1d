//! Calls a Rust entry as the judge asks. The protocol is in docs/harnesses.md.
//!
//! This is compiled with each entry, in the entry's edition, so it keeps to what every edition has.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::io::FromRawFd;
use std::panic::{AssertUnwindSafe, catch_unwind};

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

/// The `show` of a type that is an answer as it is.
macro_rules! shown_as_given {
    () => {
        fn show(&self, out: &mut Reply) {
            Answer::<Plain>::give(Clone::clone(self), out);
        }
    };
}

macro_rules! integers {
    ($($name:ty),*) => {$(
        impl Argument for $name {
            shown_as_given!();

            fn take(value: &Value) -> Option<Self> {
                if let Value::Integer(digits) = value { digits.parse().ok() } else { None }
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, i128, isize, u16, u32, u64, u128, usize);

impl Argument for u8 {
    shown_as_given!();

    fn take(value: &Value) -> Option<Self> {
        match value {
            Value::Integer(digits) => digits.parse().ok(),
            Value::Text(text) if text.len() == 1 => text.bytes().next(),
            _ => None,
        }
    }

    fn show_many(items: &[Self], out: &mut Reply) {
        if out.has_text { out.bytes('s', items) } else { items.give(out) }
    }

    fn take_text(text: &str) -> Option<Vec<Self>> {
        Some(text.as_bytes().to_vec())
    }
}

impl Argument for char {
    shown_as_given!();

    fn take(value: &Value) -> Option<Self> {
        String::take(value)?.parse().ok()
    }

    fn take_text(text: &str) -> Option<Vec<Self>> {
        Some(text.chars().collect())
    }
}

impl Argument for f64 {
    shown_as_given!();

    fn take(value: &Value) -> Option<Self> {
        match value {
            Value::Float(number) => Some(*number),
            _ => {
                i64::take(value).filter(|number| number.unsigned_abs() <= 1 << 53).map(|n| n as f64)
            }
        }
    }
}

impl Argument for f32 {
    shown_as_given!();

    fn take(value: &Value) -> Option<Self> {
        let number = f64::take(value)?;
        Some(number as f32)
            .filter(|&near| matches!(value, Value::Float(_)) || f64::from(near) == number)
    }
}

impl Argument for bool {
    shown_as_given!();

    fn take(value: &Value) -> Option<Self> {
        if let Value::Bool(truth) = value { Some(*truth) } else { None }
    }
}

impl Argument for String {
    shown_as_given!();

    fn take(value: &Value) -> Option<Self> {
        if let Value::Text(text) = value { Some(text.clone()) } else { None }
    }
}

impl Argument for &'static str {
    shown_as_given!();

    fn take(value: &Value) -> Option<Self> {
        Some(Box::leak(String::take(value)?.into_boxed_str()))
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn take(value: &Value) -> Option<Self> {
        match value {
            Value::List(items) => items.iter().map(T::take).collect(),
            Value::Text(text) => T::take_text(text),
            _ => None,
        }
    }

    fn show(&self, out: &mut Reply) {
        T::show_many(self, out);
    }
}

impl Argument for &'static mut str {
    fn take(value: &Value) -> Option<Self> {
        <&mut String>::take(value).map(String::as_mut_str)
    }
}

impl Argument for () {
    fn take(value: &Value) -> Option<Self> {
        if let Value::None = value { Some(()) } else { None }
    }
}

/// Types that are made from another, and cannot hold an answer.
macro_rules! iterators {
    ($([$($item:ident)?] $name:ty = $from:ty, $make:expr;)*) => {$(
        impl<$($item: Argument)?> Argument for $name {
            fn take(value: &Value) -> Option<Self> {
                <$from as Argument>::take(value).map($make)
            }
        }
    )*};
}
iterators! {
    [] std::str::Chars<'static> = &str, str::chars;
    [] std::str::Bytes<'static> = &str, str::bytes;
    [T] std::vec::IntoIter<T> = Vec<T>, Vec::into_iter;
    [T] std::slice::Iter<'static, T> = &[T], <[T]>::iter;
    [T] Box<dyn Iterator<Item = T>> = Vec<T>, |items| Box::new(items.into_iter()) as _;
    [T] &'static mut dyn Iterator<Item = T> = Box<dyn Iterator<Item = T>>, |it| Box::leak(it) as _;
}

impl<T: Argument> Argument for std::collections::VecDeque<T> {
    fn take(value: &Value) -> Option<Self> {
        Vec::take(value).map(Into::into)
    }

    fn show(&self, out: &mut Reply) {
        out.list(self.iter().map(Shown));
    }
}

impl<T: Argument, const N: usize> Argument for [T; N] {
    fn take(value: &Value) -> Option<Self> {
        std::convert::TryFrom::try_from(Vec::take(value)?).ok()
    }

    fn show(&self, out: &mut Reply) {
        T::show_many(self, out);
    }
}

impl<T: Argument> Argument for Option<T> {
    fn take(value: &Value) -> Option<Self> {
        if let Value::None = value { Some(None) } else { T::take(value).map(Some) }
    }

    fn show(&self, out: &mut Reply) {
        self.as_ref().map(Shown).give(out);
    }
}

macro_rules! references {
    ($($name:ty = $owned:ty, $show:expr;)*) => {$(
        impl<T: Argument> Argument for &'static $name {
            fn take(value: &Value) -> Option<Self> {
                Some(Box::<$name>::leak(<$owned>::take(value)?.into()))
            }

            fn show(&self, out: &mut Reply) {
                $show(*self, out);
            }
        }

        impl<T: Argument> Argument for &'static mut $name {
            fn take(value: &Value) -> Option<Self> {
                let lent = Box::<$name>::into_raw(<$owned>::take(value)?.into());
                // SAFETY: it is never freed, and is read only when the call and its result are over.
                LAST_LOAN.set(Some(Box::new(move |out| $show(unsafe { &*lent }, out))));
                // SAFETY: this is the only reference until then.
                Some(unsafe { &mut *lent })
            }

            fn show(&self, out: &mut Reply) {
                $show(&**self, out);
            }
        }
    )*};
}
references! {
    T = T, T::show;
    [T] = Vec<T>, T::show_many;
}

macro_rules! printed {
    ($format:tt for $($name:ty),*) => {$(
        impl Answer<Plain> for $name {
            fn give(self, out: &mut Reply) {
                let _ = write!(out.line, $format, self);
            }
        }
    )*};
}
printed!(" i{}" for i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
printed!(" f{:?}" for f32, f64);

macro_rules! strings {
    ($($name:ty),*) => {$(
        impl Answer<Plain> for $name {
            fn give(self, out: &mut Reply) {
                out.text('s', &self.to_string());
            }
        }
    )*};
}
strings!(char, String, &str, &mut str, &mut String, Box<str>, std::borrow::Cow<'_, str>);

impl Answer<Plain> for bool {
    fn give(self, out: &mut Reply) {
        out.line.push_str(if self { " T" } else { " F" });
    }
}

impl Answer<Plain> for () {
    fn give(self, out: &mut Reply) {
        out.text('x', "`()`");
    }
}

impl<M, T: Answer<M>> Answer<Option<M>> for Option<T> {
    fn give(self, out: &mut Reply) {
        match self {
            Some(value) => value.give(out),
            None => out.text('N', "None"),
        }
    }
}

impl<M, T: Answer<M>, E> Answer<Option<M>> for Result<T, E> {
    fn give(self, out: &mut Reply) {
        match self {
            Ok(value) => value.give(out),
            Err(_) => out.text('N', "Err"),
        }
    }
}

impl<M, T: Answer<M> + Clone> Answer<Box<M>> for &T {
    fn give(self, out: &mut Reply) {
        T::clone(self).give(out);
    }
}

impl<M, I: Iterator> Answer<Iterated<M>> for I
where
    I::Item: Answer<M>,
{
    fn give(self, out: &mut Reply) {
        let count = out.terms.take().unwrap_or(usize::MAX);
        out.list(self.take(count));
    }
}

macro_rules! sequences {
    ($([$($extra:tt)*] $name:ty = $item:ty;)*) => {$(
        impl<'a, M, T: 'a, $($extra)*> Answer<Vec<M>> for $name where $item: Answer<M> {
            fn give(self, out: &mut Reply) {
                out.list(IntoIterator::into_iter(self));
            }
        }
    )*};
}
sequences! {
    [] Vec<T> = T;
    [] std::collections::VecDeque<T> = T;
    [const N: usize] [T; N] = T;
    [] &'a [T] = &'a T;
}

macro_rules! borrowed {
    ($($name:ty),*) => {$(
        impl<M, T: Answer<M> + Clone> Answer<Vec<M>> for $name {
            fn give(self, out: &mut Reply) {
                out.list(self.iter().cloned());
            }
        }
    )*};
}
borrowed!(&mut [T], &mut Vec<T>, Box<[T]>);

macro_rules! unordered {
    ($($name:ident<$key:ident $(, $value:ident)?> of $item:ty, $opener:tt, [$($bound:tt)*], $shown:expr;)*) => {$(
        impl<$key: Argument + $($bound)* $(, $value: Argument)?> Argument for $name<$key $(, $value)?> {
            fn take(value: &Value) -> Option<Self> {
                Vec::<$item>::take(value).map(|items| items.into_iter().collect())
            }

            fn show(&self, out: &mut Reply) {
                out.items($opener, self.iter().map($shown));
            }
        }

        impl<M, $key $(, $value)?> Answer<Vec<M>> for $name<$key $(, $value)?> where $item: Answer<M> {
            fn give(self, out: &mut Reply) {
                out.items($opener, self.into_iter());
            }
        }
    )*};
}
unordered! {
    HashSet<T> of T, " {", [Eq + std::hash::Hash], Shown;
    BTreeSet<T> of T, " {", [Ord], Shown;
    HashMap<K, V> of (K, V), " <", [Eq + std::hash::Hash], |(k, v)| (Shown(k), Shown(v));
    BTreeMap<K, V> of (K, V), " <", [Ord], |(k, v)| (Shown(k), Shown(v));
}

macro_rules! tuples {
    ($(($($item:ident $marker:ident $index:tt),*))*) => {$(
        impl<$($item: Argument),*> Argument for ($($item),*) {
            fn take(value: &Value) -> Option<Self> {
                match value {
                    Value::List(items) if items.len() == [$($index),*].len() => {
                        Some(($($item::take(&items[$index])?),*))
                    }
                    _ => None,
                }
            }

            fn show(&self, out: &mut Reply) {
                ($(Shown(&self.$index)),*).give(out);
            }
        }

        impl<$($marker, $item: Answer<$marker>),*> Answer<($($marker),*)> for ($($item),*) {
            fn give(self, out: &mut Reply) {
                out.line.push_str(" [");
                $(self.$index.give(out);)*
                out.line.push_str(" ]");
            }
        }
    )*};
}
tuples! {
    (A Ma 0, B Mb 1)
    (A Ma 0, B Mb 1, C Mc 2)
    (A Ma 0, B Mb 1, C Mc 2, D Md 3)
    (A Ma 0, B Mb 1, C Mc 2, D Md 3, E Me 4)
    (A Ma 0, B Mb 1, C Mc 2, D Md 3, E Me 4, F Mf 5)
    (A Ma 0, B Mb 1, C Mc 2, D Md 3, E Me 4, F Mf 5, G Mg 6)
    (A Ma 0, B Mb 1, C Mc 2, D Md 3, E Me 4, F Mf 5, G Mg 6, H Mh 7)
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
