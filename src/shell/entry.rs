//! Where an entry ends, and whether it goes on with the one before.

use super::cursor::{ends_in_text, open_brackets};
use crate::syntax::{Token, TokenKind, is_complete, parse, tokens};

/// What opens a construct, and a clause that it may end with.
const ELSE: (&str, &str) = ("if", "else ()");
const CATCH: (&str, &str) = ("try", "catch { case _ => }");
const FINALLY: (&str, &str) = ("try", "finally ()");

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

/// The brackets that are open, or 0 inside a string or a comment.
pub fn depth_at_end(entry: &str) -> usize {
    if ends_in_text(entry) { 0 } else { open_brackets(&tokens(entry)).len() }
}

/// The brackets that are open after one more line, if it is plain that the outermost stays open.
pub fn depth_after(depth: usize, line: &str) -> Option<usize> {
    let step = |depth: usize, token: &Token| match token.kind {
        TokenKind::Open => Some(depth + 1),
        TokenKind::Close => Some(depth - 1).filter(|&depth| depth > 0),
        TokenKind::UnclosedComment | TokenKind::UnclosedLongString | TokenKind::UnclosedString | TokenKind::Command => {
            None
        }
        _ => Some(depth),
    };
    (depth > 0 && !line.contains("\"\"\"")).then(|| tokens(line).iter().try_fold(depth, step))?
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
    fn a_line_is_passed_over_only_while_it_is_inside_brackets() {
        assert_eq!(depth_after(1, "f(\")\") {\n"), Some(2));
        assert_eq!([depth_after(1, "} else {\n"), depth_after(1, "/* }\n"), depth_after(0, "f(\n")], [None; 3]);
    }

    #[test]
    fn an_open_entry_wants_more_until_two_blank_lines() {
        assert!(wants_more("f(") && wants_more("  .map { x =>") && wants_more("f(\n  "));
        assert!(!wants_more("f(1)") && !wants_more(".count()") && !wants_more("f(\n\n  "));
        assert!(wants_more("\"\"\"a\n\n\n"));
    }
}
