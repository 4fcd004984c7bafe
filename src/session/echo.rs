//! Results as spark-shell prints them, which differs from `toString` for arrays and blank strings.

use crate::diagnostic::{Diagnostic, Severity};
use crate::runtime::collections::{Family, Layout, Range, known_len};
use crate::runtime::{Context, Result, Value, View};

/// The length at which Scala's prompt cuts a result short, in characters.
const MAX_LINE: usize = 800;

/// The line that defines `name`, and a note with the full size if the line was cut short.
pub(super) fn definition(
    cx: &mut Context,
    prefix: &str,
    name: &str,
    value: &Value,
) -> Result<(String, Option<Diagnostic>)> {
    let text = show(cx, value)?;
    let gap = if text.contains('\n') {
        "\n"
    } else if text.is_empty() {
        ""
    } else {
        " "
    };
    let line = format!("{prefix} ={gap}{text}");
    if line.chars().nth(MAX_LINE).is_none() {
        return Ok((line, None));
    }
    let size = match (value.as_str(), known_len(value)) {
        (None, Some(len)) => format!("has {len} elements"),
        (Some(whole), _) => format!("has {} characters", whole.chars().count()),
        (None, None) => "is longer than this".into(),
    };
    let cut = line.chars().take(MAX_LINE - 3).chain("...".chars()).collect();
    Ok((cut, Some(Diagnostic::new(Severity::Note, format!("{name} {size}")))))
}

/// A value as the prompt shows it. Elements past what a line can hold are left out.
pub fn show(cx: &mut Context, value: &Value) -> Result<String> {
    let mut out = String::new();
    write(cx, value, &mut out)?;
    Ok(out)
}

fn write(cx: &mut Context, value: &Value, out: &mut String) -> Result<()> {
    cx.poll()?;
    if let Some(fields) = value.as_tuple() {
        return write_all(cx, &Value::array(fields.to_vec()), ["(", ","], out, write);
    }
    match value.view() {
        View::Str(text) if text.is_empty() || text.trim() != text => out.extend(["\"", text, "\""]),
        View::Array(_) => write_all(cx, value, ["Array(", ", "], out, write)?,
        _ => {
            let text = value.to_text(cx)?;
            match (element_writer(value), text.find('(').filter(|_| text.ends_with(')'))) {
                (Some(writer), Some(open)) => write_all(cx, value, [&text[..=open], ", "], out, writer)?,
                _ => out.push_str(&text),
            }
        }
    }
    Ok(())
}

type Writer = fn(&mut Context, &Value, &mut String) -> Result<()>;

/// Scala's prompt looks inside strict, unsorted collections, and leaves all else to `toString`.
fn element_writer(value: &Value) -> Option<Writer> {
    if known_len(value).is_none() || value.as_dyn().is_none() || Range::of(value).is_some() {
        return None;
    }
    match Family::of(value) {
        Family::Set(layout) | Family::Map(layout) if matches!(layout, Layout::Sorted(_) | Layout::MutableSorted(_)) => {
            None
        }
        Family::Map(_) => Some(write_entry),
        family if family.is_lazy() => None,
        _ => value.class_name().starts_with("scala.collection.").then_some(write),
    }
}

fn write_entry(cx: &mut Context, entry: &Value, out: &mut String) -> Result<()> {
    let Some((key, value)) = entry.as_pair() else { return write(cx, entry, out) };
    write(cx, key, out)?;
    out.push_str(" -> ");
    write(cx, value, out)
}

fn write_all(cx: &mut Context, all: &Value, [open, gap]: [&str; 2], out: &mut String, writer: Writer) -> Result<()> {
    out.push_str(open);
    let mut elements = all.iterate(cx)?;
    let mut separator = "";
    // A character takes at most four bytes.
    while out.len() <= 4 * MAX_LINE
        && let Some(element) = elements.next(cx)?
    {
        out.push_str(std::mem::replace(&mut separator, gap));
        writer(cx, &element, out)?;
    }
    out.push(')');
    Ok(())
}
