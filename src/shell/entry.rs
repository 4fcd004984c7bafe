//! Where an entry ends, and whether it goes on with the one before.

use super::cursor::{ends_in_text, open_brackets};
use crate::syntax::{Token, TokenKind, is_complete, parse, tokens};
use crate::words::is_among;

/// What opens a construct, and a clause that it may end with.
const ELSE: (&str, &str) = ("if", "else ()");
const CATCH: (&str, &str) = ("try", "catch { case _ => }");
const FINALLY: (&str, &str) = ("try", "finally ()");

const LONG_QUOTE: &str = "\"\"\"";
/// No expression ends with one of these.
const HANGING: &str = ". + - * / ++ :: && ||";

/// Whether the entry starts with a dot that is not part of a number.
pub fn continues(entry: &str) -> bool {
    entry.trim_start().strip_prefix('.').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether the entry starts with `else`, `catch` or `finally`.
pub fn is_clause(entry: &str) -> bool {
    let word = entry.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    matches!(word, Some("else" | "catch" | "finally"))
}

pub fn takes_a_clause(entry: &str) -> bool {
    takes(entry, ELSE) || takes(entry, FINALLY)
}

/// Whether it is complete, but hardly meant so: a `try` alone, or a value that is an `if` without an `else`.
pub fn lacks_a_clause(entry: &str) -> bool {
    takes(entry, CATCH) || matches!(entry.split_whitespace().next(), Some("val" | "var")) && takes(entry, ELSE)
}

fn takes(entry: &str, (opener, clause): (&str, &str)) -> bool {
    entry.contains(opener) && parse(&format!("{entry}\n{clause}"), 0).is_ok()
}

/// What keeps an entry unfinished. Most lines plainly leave it so, and parsing the whole entry again after each of those
/// would make a long one quadratic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opening {
    /// A string or a comment, which only this ends.
    Text(&'static str),
    /// This many brackets. With none, it stops in the middle of an expression.
    Brackets(usize),
}

impl Opening {
    pub fn of(unfinished: &str) -> Opening {
        let tokens = tokens(unfinished);
        match tokens.last().map(|token| token.kind) {
            Some(TokenKind::UnclosedComment) => Opening::Text("*/"),
            Some(TokenKind::UnclosedLongString) => Opening::Text(LONG_QUOTE),
            _ => Opening::Brackets(open_brackets(&tokens).len()),
        }
    }

    /// `None` unless it is plain that the entry is still unfinished after one more line.
    pub fn after(self, line: &str) -> Option<Opening> {
        let mut depth = match self {
            Opening::Text(end) => return (!line.contains(end)).then_some(self),
            Opening::Brackets(_) if line.contains(LONG_QUOTE) => return None,
            Opening::Brackets(depth) => depth,
        };
        let mut tokens = tokens(line);
        tokens.retain(|token| token.kind != TokenKind::Comment);
        for token in &tokens {
            depth = match token.kind {
                TokenKind::Open => depth + 1,
                TokenKind::Close => depth.checked_sub(1)?,
                TokenKind::UnclosedComment | TokenKind::UnclosedString | TokenKind::Command => return None,
                _ => depth,
            };
        }
        let text = |token: &Token| &line[token.range.clone()];
        let hangs = match &tokens[..] {
            // `import scala.math.*` is whole.
            [.., before, last] => text(before) != "." && is_among(HANGING, text(last)),
            _ => false,
        };
        (depth > 0 || hangs).then_some(Opening::Brackets(depth))
    }
}

/// Whether Enter should start another line. Two blank lines give up, as in Scala's own prompt.
pub fn wants_more(entry: &str) -> bool {
    let blank_lines = entry.rsplit('\n').take_while(|line| line.trim().is_empty()).count();
    if is_unfinished(entry) {
        blank_lines < 2 || ends_in_text(entry)
    } else {
        blank_lines == 0 && lacks_a_clause(entry)
    }
}

pub fn is_unfinished(entry: &str) -> bool {
    let start = match entry.trim_start() {
        _ if continues(entry) => "last",
        clause if is_clause(clause) && clause.starts_with("else") => "if (last) last ",
        clause if is_clause(clause) => "try last ",
        _ => "",
    };
    !is_complete(&format!("{start}{entry}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_passed_over_only_if_it_cannot_end_the_entry() {
        let after = |entry, line| Opening::of(entry).after(line);
        assert_eq!(after("g {", "f(\")\") {\n"), Some(Opening::Brackets(2)));
        assert_eq!(after("rows.", "map(f). // more\n"), Some(Opening::Brackets(0)));
        assert_eq!(after("f(/* a", "b)\n"), Some(Opening::Text("*/")));
        let endings = [("g {", "}\n"), ("g {", "/* }\n"), ("1 +", "2\n"), ("import a.", "b.*\n"), ("/*", "*/\n")];
        assert_eq!(endings.map(|(entry, line)| after(entry, line)), [None; 5]);
    }

    #[test]
    fn an_open_entry_wants_more_until_two_blank_lines() {
        assert!(wants_more("f(") && wants_more("  .map { x =>") && wants_more("f(\n  "));
        assert!(!wants_more("f(1)") && !wants_more(".count()") && !wants_more("f(\n\n  "));
        assert!(wants_more("\"\"\"a\n\n\n"));
    }
}
