//! The native half of the `"judge"` module. Each function takes time in step with its arguments.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rquickjs::module::{Declarations, Exports, ModuleDef};
use rquickjs::{Ctx, Exception, Function, Result, Value as Js};

use super::convert::to_loose;
use super::geometry::{Graph, Point};
use crate::value::{Loose, MAX_INT};

pub struct Native;

impl ModuleDef for Native {
    fn declare(names: &Declarations) -> Result<()> {
        let all = ["difference", "intersection", "duplicates", "groups", "components", "cutCells"];
        all.into_iter().try_for_each(|name| names.declare(name).map(drop))
    }

    fn evaluate<'js>(ctx: &Ctx<'js>, exports: &Exports<'js>) -> Result<()> {
        exports.export("difference", Function::new(ctx.clone(), difference)?)?;
        exports.export("intersection", Function::new(ctx.clone(), intersection)?)?;
        exports.export("duplicates", Function::new(ctx.clone(), duplicates)?)?;
        exports.export("groups", Function::new(ctx.clone(), groups)?)?;
        exports.export("components", Function::new(ctx.clone(), components)?)?;
        exports.export("cutCells", Function::new(ctx.clone(), cut_cells)?)?;
        Ok(())
    }
}

/// Bytes that are the same for two items exactly when their values are.
fn key(item: &Js) -> Result<Vec<u8>> {
    fn write(loose: &Loose, out: &mut Vec<u8>) -> Option<()> {
        let mut head =
            |tag: u8, number: u64| out.extend([tag].into_iter().chain(number.to_le_bytes()));
        match loose {
            Loose::Int(n) => head(0, (*n as f64).to_bits()),
            // Adding zero turns -0 into 0.
            Loose::Float(x) => head(0, (x + 0.0).to_bits()),
            Loose::Bool(truth) => head(1, u64::from(*truth)),
            Loose::Word(text) | Loose::String(text) => {
                head(2 + u8::from(matches!(loose, Loose::Word(_))), text.len() as u64);
                out.extend(text.bytes());
            }
            Loose::List(items) => {
                head(4, items.len() as u64);
                items.iter().try_for_each(|item| write(item, out))?;
            }
            Loose::Set(items) | Loose::Map(items) => {
                head(5 + u8::from(matches!(loose, Loose::Map(_))), items.len() as u64);
                let mut keys = vec![Vec::new(); items.len()];
                items.iter().zip(&mut keys).try_for_each(|(item, key)| write(item, key))?;
                keys.sort();
                out.extend(keys.concat());
            }
            Loose::None(_) => head(7, 0),
            Loose::Other(_) => return None,
        }
        Some(())
    }
    let mut key = Vec::with_capacity(32);
    let loose = to_loose(item)?;
    write(&loose, &mut key).map(|()| key).ok_or_else(|| {
        let problem = format!(
            "cannot compare {loose}; use numbers, strings, booleans, null, arrays and Maps"
        );
        Exception::throw_type(item.ctx(), &problem)
    })
}

fn keep<'js>(items: Vec<Js<'js>>, mut wanted: impl FnMut(Vec<u8>) -> bool) -> Result<Vec<Js<'js>>> {
    let mut kept = Vec::new();
    for item in items {
        if wanted(key(&item)?) {
            kept.push(item);
        }
    }
    Ok(kept)
}

fn difference<'js>(items: Vec<Js<'js>>, taken: Vec<Js<'js>>) -> Result<Vec<Js<'js>>> {
    let mut counts: HashMap<Vec<u8>, isize> = HashMap::new();
    for item in &taken {
        *counts.entry(key(item)?).or_default() += 1;
    }
    keep(items, |key| *counts.entry(key).and_modify(|count| *count -= 1).or_insert(-1) < 0)
}

fn intersection<'js>(items: Vec<Js<'js>>, others: Vec<Js<'js>>) -> Result<Vec<Js<'js>>> {
    let others: HashSet<Vec<u8>> = others.iter().map(key).collect::<Result<_>>()?;
    keep(items, |key| others.contains(&key))
}

fn duplicates<'js>(items: Vec<Js<'js>>) -> Result<Vec<Js<'js>>> {
    let mut counts: HashMap<Vec<u8>, usize> = HashMap::new();
    keep(items, |key| *counts.entry(key).and_modify(|count| *count += 1).or_insert(1) == 2)
}

/// The positions of the items that are equal, for each value in the order that it first comes.
fn groups(items: Vec<Js>) -> Result<Vec<Vec<usize>>> {
    let keys: Vec<_> = items.iter().map(key).collect::<Result<_>>()?;
    Ok(keys.into_iter().zip(0..).into_group_map().into_values().sorted().collect())
}

fn graph(points: &[Js], diagonal: bool) -> Result<Graph> {
    let whole = |x: f64| x.fract() == 0.0 && x.abs() <= MAX_INT as f64;
    let point = |item: &Js| match item.get::<Vec<f64>>().as_deref() {
        Ok(&[x, y]) if whole(x) && whole(y) => Ok((x as i64, y as i64)),
        _ => Err(Exception::throw_type(item.ctx(), "a point is an array of two integers")),
    };
    Ok(Graph::new(&points.iter().map(point).collect::<Result<Vec<Point>>>()?, diagonal))
}

fn pick<'js>(points: &[Js<'js>], indices: Vec<usize>) -> Vec<Js<'js>> {
    indices.into_iter().map(|index| points[index].clone()).collect()
}

fn components<'js>(points: Vec<Js<'js>>, diagonal: bool) -> Result<Vec<Vec<Js<'js>>>> {
    Ok(graph(&points, diagonal)?.components().into_iter().map(|part| pick(&points, part)).collect())
}

fn cut_cells<'js>(points: Vec<Js<'js>>, diagonal: bool) -> Result<Vec<Js<'js>>> {
    Ok(pick(&points, graph(&points, diagonal)?.cut_cells()))
}
