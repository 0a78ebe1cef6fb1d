//! Values into QuickJS, and out of it.

use rquickjs::function::Constructor;
use rquickjs::{
    Array, Coerced, Ctx, Exception, FromJs, Function, IntoJs, Object, Result, Value as Js,
};

use crate::value::{Loose, MAX_DEPTH, Signature, Value};

/// The most items that are taken out of one value. Shared or cyclic lists could unfold endlessly.
const MAX_ITEMS: usize = 5_000_000;

pub fn to_js<'js>(ctx: &Ctx<'js>, value: &Value) -> Result<Js<'js>> {
    match value {
        Value::Int(n) => Ok(Js::new_number(ctx.clone(), *n as f64)),
        Value::BigInt(n) => ctx.globals().get::<_, Function>("BigInt")?.call((n.to_string(),)),
        Value::Float(x) => x.into_js(ctx),
        Value::Bool(truth) => truth.into_js(ctx),
        Value::String(text) => text.into_js(ctx),
        Value::Text(bytes) => String::from_utf8_lossy(bytes).as_ref().into_js(ctx),
        Value::Grid(rows) => rows.into_js(ctx),
        Value::Char(c) => c.to_string().into_js(ctx),
        Value::None => Ok(Js::new_null(ctx.clone())),
        Value::Map(entries) => {
            let pairs = to_js(ctx, &Value::List(entries.clone()))?;
            ctx.globals().get::<_, Constructor>("Map")?.construct((pairs,))
        }
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
            let array = Array::new(ctx.clone())?;
            for (index, item) in items.iter().enumerate() {
                array.set(index, to_js(ctx, item)?)?;
            }
            Ok(array.into_value())
        }
    }
}

/// The arguments by name.
pub fn input_object<'js>(
    ctx: &Ctx<'js>,
    signature: &Signature,
    input: &[Value],
) -> Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    for (name, value) in signature.names().zip(input) {
        object.set(name, to_js(ctx, value)?)?;
    }
    Ok(object)
}

/// What `sourceRules` are given. Used as a number, `bytes` is its length.
pub fn source_object<'js>(
    ctx: &Ctx<'js>,
    (code, size): (&[u8], u64),
    language: &str,
    flags: &[String],
) -> Result<Object<'js>> {
    let bytes = Object::from_js(ctx, code.into_js(ctx)?)?;
    bytes.prop("valueOf", Function::new(ctx.clone(), move || size)?)?;
    let source = Object::new(ctx.clone())?;
    source.set("text", String::from_utf8_lossy(code).as_ref())?;
    source.set("bytes", bytes)?;
    source.set("language", language)?;
    source.set("flags", flags)?;
    Ok(source)
}

pub fn to_loose(value: &Js) -> Result<Loose> {
    unfold(value, 0, &mut { MAX_ITEMS })
}

fn unfold(value: &Js, depth: usize, room: &mut usize) -> Result<Loose> {
    if depth > MAX_DEPTH || *room == 0 {
        return Err(Exception::throw_range(
            value.ctx(),
            "a value is cyclic, too deep or too large",
        ));
    }
    *room -= 1;
    Ok(if let Some(n) = value.as_int() {
        Loose::Int(n.into())
    } else if let Some(number) = value.as_number() {
        Loose::Float(number)
    } else if let Some(array) = value.as_array() {
        let item = |index: u32| unfold(&array.as_object().get(index)?, depth + 1, room);
        Loose::List(
            (0..array.as_object().get::<_, f64>("length")? as u32)
                .map(item)
                .collect::<Result<_>>()?,
        )
    } else if let Some(text) = value.as_string() {
        Loose::String(text.to_string()?)
    } else if let Some(truth) = value.as_bool() {
        Loose::Bool(truth)
    } else if value.is_big_int() {
        Loose::Word(value.get::<Coerced<String>>()?.0)
    } else if value.is_null() {
        Loose::None("null".to_owned())
    } else if let Some(object) = value.as_object().filter(|_| !value.is_function()) {
        let global = |name: &str| value.ctx().globals().get::<_, Object>(name);
        let [is_set, is_map] = [global("Set")?, global("Map")?].map(|it| object.is_instance_of(it));
        let (class, lister) =
            if is_set || is_map { ("Array", "from") } else { ("Object", "entries") };
        let listed: Js = global(class)?.get::<_, Function>(lister)?.call((object.clone(),))?;
        let items = unfold(&listed, depth, room)?.items().to_vec();
        let are_pairs = items.iter().all(|item| item.items().len() == 2);
        if is_set || !are_pairs { Loose::Set(items) } else { Loose::Map(items) }
    } else {
        Loose::Other(format!("`{}`", value.type_name()))
    })
}
