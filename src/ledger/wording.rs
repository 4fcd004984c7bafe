//! The phrases that all of the ledger's messages share.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::report::Reporter;
use crate::events::Site;
use crate::source::{CONSOLE, Sources, Span};
use crate::words::{is_obeyed, visible};

/// Longer values and quotations are cut in messages and tables.
const VALUE_WIDTH: usize = 60;
const CODE_WIDTH: usize = 40;

/// One short line that is safe to print.
pub fn brief(text: &str) -> String {
    cut(text, VALUE_WIDTH)
}

fn cut(text: &str, width: usize) -> String {
    let mut characters = harmless(text);
    let mut line: String = characters.by_ref().take(width).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    visible(line)
}

/// A program chooses its names and call sites, and a terminal must not obey them.
fn harmless(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| if is_obeyed(c) { ' ' } else { c })
}

/// The lines of a table. The columns in `numbers` are set against their right edge.
pub fn columns<const N: usize>(rows: &[[String; N]], numbers: Range<usize>, gap: &str) -> Vec<String> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if numbers.contains(&column) { padding + cell } else { format!("{cell}{padding}") }
        });
        cells.collect::<Vec<_>>().join(gap).trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

impl Reporter<'_> {
    /// `the map at job.sprk:4`. Every entry at the prompt is line 1, so there it is the code: `` `map(parse)` ``.
    pub(super) fn transformation(&self, site: &Site) -> String {
        let code = || self.sources.text(self.book.calls.find(site, self.sources)?.code?);
        match is_typed(site).then(code).flatten() {
            Some(code) => format!("`{}`", cut(&code.split_whitespace().collect::<Vec<_>>().join(" "), CODE_WIDTH)),
            None => format!("the {}{}", method(site), place(site)),
        }
    }
}

/// `count() at job.sprk:5`
pub fn action(site: &Site) -> String {
    format!("{}(){}", method(site), place(site))
}

fn method(site: &Site) -> String {
    if site.method == "$plus$plus" { "++".into() } else { harmless(&site.method).collect() }
}

fn place(site: &Site) -> String {
    if is_typed(site) { String::new() } else { " at ".chars().chain(harmless(&site.place)).collect() }
}

fn is_typed(site: &Site) -> bool {
    site.span.is_some() && site.place.starts_with(CONSOLE)
}

/// The variable in `val seen = sc.longAccumulator` or `sc.register(seen)`.
pub fn variable(registration: &Site, sources: &Sources) -> Option<String> {
    let span = registration.span?;
    let name = if registration.method == "register" {
        sources.text(span)?.split_once("register(")?.1.split([',', ')']).next()?.trim().to_owned()
    } else {
        let before = sources.text(Span::new(sources.input_span(span)?.start, span.start))?;
        let line = before.trim_end().strip_suffix('=')?.rsplit(['\n', ';', '{']).next()?;
        let definition = line.rsplit_once("val ").or(line.rsplit_once("var "))?.1;
        definition.split(':').next()?.trim().to_owned()
    };
    (!name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')).then_some(name)
}

/// The line of a call.
pub fn line(site: &Site) -> Option<usize> {
    site.place.rsplit_once(':')?.1.parse().ok()
}
