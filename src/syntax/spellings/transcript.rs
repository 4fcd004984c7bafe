//! A session copied from a terminal, with its prompts and replies.

use std::borrow::Cow;

use crate::syntax::{TokenKind, tokens};

const PROMPTS: [&str; 2] = ["scala>", "sprk>"];

/// `text` with spaces in place of prompts and replies, so that all else stays where it is.
pub fn inputs_only(text: &str) -> Cow<'_, str> {
    let Some(start) = first_prompt(text) else { return Cow::Borrowed(text) };
    let mut kept = text[..start].to_owned();
    let (mut in_entry, mut in_paste) = (false, false);
    for line in text[start..].split_inclusive('\n') {
        let written = line.trim_start();
        in_paste =
            written.starts_with("// Entering paste mode") || in_paste && !written.starts_with("// Exiting paste mode");
        let typed = PROMPTS.iter().find_map(|prompt| written.strip_prefix(prompt));
        let typed = typed.or_else(|| written.strip_prefix('|').filter(|_| in_entry));
        in_entry = typed.is_some();
        let code = match typed {
            _ if in_paste => line,
            Some(code) if !code.trim_start().starts_with(":pa") => code,
            _ => &line[line.trim_end_matches('\n').len()..],
        };
        kept.extend(std::iter::repeat_n(' ', line.len() - code.len()));
        kept.push_str(code);
    }
    Cow::Owned(kept)
}

/// A prompt inside a string or a comment does not count.
fn first_prompt(text: &str) -> Option<usize> {
    if !PROMPTS.iter().any(|prompt| text.contains(prompt)) {
        return None;
    }
    let names = tokens(text).into_iter().filter(|token| token.kind == TokenKind::Name);
    names.map(|token| token.range.start).find(|&start| {
        let before = text[..start].trim_end_matches([' ', '\t', '\u{FEFF}']);
        PROMPTS.iter().any(|prompt| text[start..].starts_with(prompt)) && (before.is_empty() || before.ends_with('\n'))
    })
}
