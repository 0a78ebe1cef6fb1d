//! One entry: a line that opens to show its source, how it was called, and any counterexample.

use itertools::Itertools;
use maud::{Markup, html};

use super::{name, rank, safe_address};
use crate::judging::Shown;
use crate::ranking::{Measure, Row};
use crate::render::{language_label, verdict_label};
use crate::value::text::{from_bytes, visible};

pub fn ranked(row: &Row, by: Measure) -> Markup {
    let ranks = html! {
        span.overall { (rank(row.rank.unwrap_or_default())) }
        span.in-language { (rank(row.language_rank.unwrap_or_default())) }
    };
    html! { details { (summary(ranks, row, by)) dl { (about(row)) } } }
}

pub fn rejected(row: &Row, by: Measure) -> Markup {
    html! {
        details {
            (summary(html! { span.verdict { (verdict_label(&row.report)) } }, row, by))
            dl {
                @if let Some(failure) = &row.report.failure {
                    @if let Some(case) = &failure.case { dt { "case" } dd { (name(case)) @if failure.shrunk { ", shrunk" } } }
                    @if let Some(rule) = &failure.rule { dt { "breaks" } dd { strong { (name(rule)) } } }
                    (block("because", Some(&failure.message)))
                    (shown(&failure.shown))
                }
                (about(row))
            }
        }
    }
}

fn summary(lead: Markup, row: &Row, by: Measure) -> Markup {
    html! {
        summary {
            (lead)
            span.who { strong { (name(&row.author)) } " " span.quiet { (name(&language_label(&row.report))) } }
            span.size { (by.of(&row.report)) " " span.quiet { (by.noun()) "s" } }
        }
    }
}

fn about(row: &Row) -> Markup {
    html! {
        @if let Some(code) = &row.source {
            dt { "source" }
            // A browser drops a newline that directly follows `<pre>`, but not one within `<code>`.
            dd { pre.source { code { (from_bytes(code).split('\t').map(visible).join("\t")) } } }
        }
        @if let (Some(called), Some(shape)) = (&row.report.called, &row.report.shape) {
            dt { "shape" } dd { code { (name(shape)) } ": " (name(called)) }
        }
        dt { "file" } dd { (name(&row.report.path)) }
        @if let Some(time) = row.submitted { dt { "submitted" } dd { (time.strftime("%Y-%m-%d %H:%M UTC")) } }
        @if let Some(link) = &row.link {
            dt { "link" }
            dd { @match safe_address(link) {
                Some(address) => a href=(address) rel="nofollow noreferrer" { (name(link)) },
                None => (name(link)),
            } }
        }
    }
}

/// The terms of an example or a counterexample.
pub fn shown(shown: &Shown) -> Markup {
    html! {
        @for (parameter, value) in &shown.input { (block(parameter, Some(value))) }
        (block("answer", shown.answer.as_ref()))
        (block(shown.expected_label(), shown.expected.as_ref()))
        (block("diff", shown.diff.as_ref()))
        @if let Some(picture) = &shown.picture { dt { "picture" } dd { pre.picture tabindex="0" { code { (visible(picture)) } } } }
        (block("stdout", shown.stdout.as_ref()))
        (block("stderr", shown.stderr.as_ref()))
    }
}

fn block(term: &str, text: Option<&String>) -> Markup {
    html! { @if let Some(text) = text { dt { (name(term)) } dd { pre { code { (visible(text)) } } } } }
}
