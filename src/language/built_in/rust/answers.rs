//! The types that an answer may have. Sets, maps and tuples are here as parameters too.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Write as _;

use super::{Answer, Argument, Iterated, Plain, Reply, Shown, Value};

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
