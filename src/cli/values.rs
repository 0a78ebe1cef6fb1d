//! Values on the command line: typed out, or `@FILE`.

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;

use crate::checker::Checker;
use crate::value::text::{clean, count};
use crate::value::{Dialect, Form, Parameter, Value, read_printed};
use crate::workspace::{Case, CheckerKind, read_bytes};

/// The text that an argument stands for. `@@` starts a value that itself starts with `@`.
/// A file loses its BOM and CRs unless it must be `exact`.
pub fn text_of(argument: &str, exact: bool) -> Result<Vec<u8>> {
    match argument.strip_prefix('@') {
        Some(path) if !path.is_empty() && !path.starts_with('@') => {
            let bytes = read_bytes(path.as_ref(), path)?;
            Ok(if exact { bytes } else { clean(&bytes) })
        }
        Some(text) if !text.is_empty() => Ok(text.into()),
        _ => Ok(argument.into()),
    }
}

/// The case for the values of `-i`. A text challenge takes its stdin, then its arguments.
pub fn own_case(values: &[String], checker: &Checker) -> Result<Case> {
    let challenge = &checker.challenge;
    let signature = &challenge.signature;
    let texts: Vec<Vec<u8>> = values
        .iter()
        .map(|value| text_of(value, challenge.checker.kind == Some(CheckerKind::Exact)))
        .try_collect()?;
    let input = if signature.is_text() {
        let mut stdin = texts.first().cloned().unwrap_or_default();
        let typed = values.first().is_some_and(|value| value.as_bytes().ends_with(&stdin));
        if typed && !stdin.is_empty() && !stdin.ends_with(b"\n") {
            stdin.push(b'\n');
        }
        let args = texts
            .iter()
            .skip(1)
            .map(|text| Value::String(String::from_utf8_lossy(text).into_owned()));
        vec![Value::Text(stdin), Value::List(args.collect())]
    } else {
        ensure!(
            texts.len() == signature.parameters.len(),
            "`{}` takes -i once for each parameter of {signature}, but got {}",
            challenge.id,
            count(texts.len(), "value"),
        );
        let read = |(text, parameter): (&Vec<u8>, &Parameter)| {
            let read = read_printed(text, &parameter.ty, Dialect::WRITTEN, Form::Plain);
            read.map(|(value, _)| value)
                .map_err(|problem| anyhow!("-i for `{}`: {problem}", parameter.name))
        };
        texts.iter().zip(&signature.parameters).map(read).try_collect()?
    };
    let answer = challenge
        .cases
        .iter()
        .find(|case| case.input == input)
        .and_then(|case| case.answer.clone());
    if let Some(broken) = checker.unmet(&input)? {
        bail!("the input does not meet the requirement {broken}");
    }
    let answer =
        if answer.is_none() && checker.needs_answer() { checker.solve(&input)? } else { answer };
    Ok(Case {
        name: "your input".to_owned(),
        place: Some("-i".to_owned()),
        example: false,
        input,
        answer,
    })
}
