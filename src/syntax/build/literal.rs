//! Numbers, strings and interpolation.

use super::{Builder, Built, Pair, Parts, name};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::Rule;
use crate::syntax::ast::{Expr, ExprKind, Literal, Part};
use crate::syntax::scan::TRIPLE_QUOTE;

impl Builder {
    pub(super) fn literal(&self, pair: &Pair) -> Built<Literal> {
        let (text, span) = (pair.as_str(), self.span(pair));
        match pair.as_rule() {
            Rule::number => number(text, span),
            Rule::string if text.starts_with(TRIPLE_QUOTE) => {
                Ok(Literal::String(verbatim(&text[3..text.len() - 3].replace("\r\n", "\n"))))
            }
            Rule::string => unescape(&text[1..text.len() - 1], span.start + 1).map(Literal::String),
            Rule::character => match units(&text[1..text.len() - 1], span.start + 1)?[..] {
                [unit] => Ok(Literal::Char(unit)),
                _ => Err(Diagnostic::error(span, "this does not fit in one Char").with_hint("use double quotes")),
            },
            Rule::symbol => Ok(Literal::Symbol(text[1..].into())),
            _ => Ok(text.parse().map_or(Literal::Null, Literal::Boolean)),
        }
    }

    pub(super) fn interpolation(&mut self, pair: Pair) -> Built<Vec<Part>> {
        let mut pieces = Parts::of(pair);
        let prefix = self.ident(&pieces.required());
        match prefix.text.as_str() {
            "s" | "f" | "raw" => {}
            "$" => return Err(Diagnostic::unsupported(prefix.span, "DataFrame columns")),
            other => {
                return Err(Diagnostic::error(prefix.span, format!("`{other}` is not a string interpolator"))
                    .with_hint(
                        "a string can start with `s`, `f` or `raw`; a method needs brackets around its argument",
                    ));
            }
        }
        let mut parts = Vec::new();
        for piece in pieces.0 {
            let span = self.span(&piece);
            let value = match piece.as_rule() {
                Rule::spliced_block => self.block(Parts::of(piece).required())?,
                Rule::spliced_name if piece.as_str() == "this" => Expr { kind: ExprKind::This(None), span },
                Rule::spliced_name if piece.as_str().starts_with(|c: char| c.is_ascii_digit()) => {
                    return Err(Diagnostic::error(span, "expected a name or `{` after `$`")
                        .with_hint("write `$$` for a dollar sign"));
                }
                Rule::spliced_name => name(&self.ident(&piece)),
                _ => {
                    let text = interpolated_text(piece.as_str(), prefix.text == "raw", span.start)?;
                    let text = if prefix.text == "f" { formatted_text(&text, parts.last_mut(), span)? } else { text };
                    parts.push(Part::Text(text));
                    continue;
                }
            };
            parts.push(Part::Value { value, format: (prefix.text == "f").then(|| "%s".to_owned()) });
        }
        Ok(parts)
    }
}

/// The text between two values, which begins at `start`.
fn interpolated_text(written: &str, is_raw: bool, start: u32) -> Built<String> {
    let pieces: Vec<_> = written.split("$$").map(|piece| piece.replace("$\"", "\"").replace("\r\n", "\n")).collect();
    if is_raw {
        return Ok(verbatim(&pieces.join("$")));
    }
    // A bad escape is looked for in the text as it is written, so that the error points at it.
    units(written, start)?;
    unescape(&pieces.join("$"), start)
}

/// Text that has no escapes but those like `\u0041`, which Scala 2.13 resolves everywhere.
fn verbatim(mut text: &str) -> String {
    let mut units = Vec::new();
    while let Some(at) = text.find('\\') {
        let escape = &text[at + 1..];
        if let Some((unit, rest)) = escaped(escape).filter(|_| escape.starts_with('u')) {
            units.extend(text[..at].encode_utf16().chain([unit]));
            text = rest;
        } else {
            let (kept, rest) = text.split_at(at + 1 + usize::from(escape.starts_with('\\')));
            units.extend(kept.encode_utf16());
            text = rest;
        }
    }
    String::from_utf16_lossy(&units) + text
}

/// Gives the specifier that starts `text` to the value before it, and resolves `%%` and `%n` in the rest.
fn formatted_text(mut text: &str, previous: Option<&mut Part>, span: Span) -> Built<String> {
    if let (Some(Part::Value { format, .. }), Some(specifier)) = (previous, specifier(text)) {
        *format = Some(specifier.to_owned());
        text = &text[specifier.len()..];
    }
    let mut resolved = String::new();
    while let Some((before, after)) = text.split_once('%') {
        resolved.push_str(before);
        resolved.push(match after.chars().next() {
            Some('%') => '%',
            Some('n') => '\n',
            Some('<') => return Err(Diagnostic::unsupported(span, "`%<` in `f\"…\"`")),
            _ => {
                return Err(Diagnostic::error(span, "in `f\"…\"`, a format must follow a value, as in `$price%.2f`")
                    .with_hint("write `%%` for a percent sign"));
            }
        });
        text = &after[1..];
    }
    Ok(resolved + text)
}

fn specifier(text: &str) -> Option<&str> {
    let conversion = text.strip_prefix('%')?.trim_start_matches(|c: char| c.is_ascii_digit() || "-#+ ,(.".contains(c));
    let of_date =
        conversion.strip_prefix(['t', 'T']).and_then(|rest| rest.strip_prefix(|c: char| c.is_ascii_alphabetic()));
    let rest = of_date.or(conversion.strip_prefix(|c: char| c.is_ascii_alphabetic() && c != 'n'))?;
    Some(&text[..text.len() - rest.len()])
}

fn unescape(text: &str, start: u32) -> Built<String> {
    if text.contains('\\') { Ok(String::from_utf16_lossy(&units(text, start)?)) } else { Ok(text.to_owned()) }
}

/// The UTF-16 of `text`, which begins at `start`, with its escapes resolved.
fn units(text: &str, start: u32) -> Built<Vec<u16>> {
    let mut units = Vec::new();
    let mut rest = text;
    while let Some((before, escape)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let (unit, after) = escaped(escape).ok_or_else(|| {
            let at = start + (text.len() - escape.len()) as u32;
            let shown: String = escape.chars().take(1).collect();
            Diagnostic::error(Span::new(at - 1, at + shown.len() as u32), format!("`\\{shown}` is not a valid escape"))
                .with_hint("write `\\\\` for a backslash, or put the text in triple quotes")
        })?;
        units.push(unit);
        rest = after;
    }
    units.extend(rest.encode_utf16());
    Ok(units)
}

/// What the text after a backslash stands for, and what follows it.
fn escaped(escape: &str) -> Option<(u16, &str)> {
    let byte = match *escape.as_bytes().first()? {
        b'b' => 8,
        b't' => b'\t',
        b'n' => b'\n',
        b'f' => 12,
        b'r' => b'\r',
        byte @ (b'"' | b'\'' | b'\\') => byte,
        b'u' => {
            let (digits, after) = escape.trim_start_matches('u').split_at_checked(4)?;
            return Some((u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?, after));
        }
        _ => return None,
    };
    Some((byte.into(), &escape[1..]))
}

fn number(written: &str, span: Span) -> Built<Literal> {
    let text = written.to_ascii_lowercase().replace(['_', ' '], "");
    let unsigned = text.trim_start_matches('-');
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ if unsigned.contains(['.', 'e', 'f', 'd']) => return fraction(&text, span),
        _ => (10, unsigned),
    };
    let negative = text.starts_with('-');
    let is_long = digits.ends_with('l');
    let bits = if is_long { 64 } else { 32 };
    // A number in another base may use the sign bit.
    let limit = if radix == 10 { (1u128 << (bits - 1)) + u128::from(negative) } else { 1 << bits };
    let magnitude = u128::from_str_radix(digits.trim_end_matches('l'), radix).ok().filter(|value| *value < limit);
    let value = magnitude.map(|value| if negative { value.wrapping_neg() } else { value });
    match value {
        Some(value) if is_long => Ok(Literal::Long(value as i64)),
        Some(value) => Ok(Literal::Int(value as i32)),
        None if is_long => Err(Diagnostic::error(span, "this number is too large for a Long")
            .with_hint("write it as a string in `BigInt(\"…\")`")),
        None => Err(Diagnostic::error(span, "this number is too large for an Int")
            .with_hint(format!("write `{written}L` for a Long"))),
    }
}

fn fraction(text: &str, span: Span) -> Built<Literal> {
    let digits = text.trim_end_matches(['f', 'd']);
    let is_zero = !digits.split('e').next().unwrap_or(digits).contains(|c| ('1'..='9').contains(&c));
    let fits = |value: f64| value.is_finite() && (value != 0.0 || is_zero);
    match (text.ends_with('f'), digits.parse::<f32>(), digits.parse::<f64>()) {
        (true, Ok(value), _) if fits(value.into()) => Ok(Literal::Float(value)),
        (false, _, Ok(value)) if fits(value) => Ok(Literal::Double(value)),
        (_, _, Err(_)) => Err(Diagnostic::error(span, "only a whole number can end in `L`")),
        _ => Err(Diagnostic::error(span, "this number is out of range")),
    }
}
