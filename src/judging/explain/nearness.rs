//! How near a wrong answer comes to a right one.

use num_traits::ToPrimitive;

use crate::value::Value;
use crate::value::text::clip;

/// How much of a long text or list is compared.
const COMPARED: usize = 200;

/// From 0, for nothing in common, to 1.
pub fn nearness(answer: &Value, right: &Value) -> f64 {
    let number = |value: &Value| match value {
        Value::Int(n) => n.to_f64(),
        Value::BigInt(n) => n.to_f64(),
        Value::Float(x) => Some(*x),
        _ => None,
    };
    match (number(answer).zip(number(right)), answer.collection().zip(right.collection())) {
        _ if answer == right => 1.0,
        (Some((a, b)), _) => (1.0 - (a - b).abs() / (a.abs().max(b.abs()) + 1.0)).max(0.0),
        (_, Some((a, b))) => {
            let total: f64 = a.iter().zip(b).take(COMPARED).map(|(a, b)| nearness(a, b)).sum();
            total / a.len().max(b.len()).clamp(1, COMPARED) as f64
        }
        _ if matches!(right, Value::String(_) | Value::Grid(_) | Value::Text(_)) => {
            let [a, b] = [answer, right].map(|it| clip(&it.plain(), COMPARED));
            strsim::normalized_levenshtein(&a, &b)
        }
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearer_answer_scores_more() {
        let list = |all: &[i64]| Value::List(all.iter().copied().map(Value::Int).collect());
        let text = |text: &str| Value::String(text.to_owned());
        for [right, near, far] in [
            [11, 12, 5].map(Value::Int),
            [0, 1, -40].map(Value::Int),
            [list(&[1, 2, 3]), list(&[1, 2]), list(&[9])],
            [text("golfer"), text("golfe"), text("reflog")],
        ] {
            let [near, far] = [near, far].map(|it| nearness(&it, &right));
            assert!(1.0 > near && near > far && far >= 0.0, "{right}: {near} {far}");
        }
    }
}
