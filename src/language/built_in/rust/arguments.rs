//! The types that a parameter may have.

use super::{Answer, Argument, LAST_LOAN, Plain, Reply, Shown, Value};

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
