//! Indents the lines of an entry as they are typed.

use crate::shell::cursor::{ends_in_text, open_brackets};
use crate::syntax::tokens;

/// Continued lines start with this, which puts them under the first, after the prompt.
pub const MARGIN: &str = "      ";
const STEP: &str = "  ";

/// What Enter inserts after `before`: a new line, indented unless that would change a string.
pub fn new_line(before: &str) -> String {
    if ends_in_text(before) {
        return "\n".to_owned();
    }
    let last = tokens(before).pop().map(|token| &before[token.range]);
    let hangs = matches!(last, Some("." | "="));
    format!("\n{MARGIN}{}", STEP.repeat(depth(before) + usize::from(hangs)))
}

/// If a closing bracket typed after `before` would start its line: where that line starts, and its right indentation.
pub fn before_closing(before: &str) -> Option<(usize, String)> {
    let start = before.rfind('\n')? + 1;
    let blank = before[start..].strip_prefix(MARGIN)?.bytes().all(|byte| byte == b' ');
    (blank && !ends_in_text(before))
        .then(|| (start, format!("{MARGIN}{}", STEP.repeat(depth(before).saturating_sub(1)))))
}

/// The entry as it would be written in a file.
pub fn without_margin(entry: &str) -> String {
    let mut plain = String::new();
    let mut done = 0;
    for token in tokens(entry) {
        let space = &entry[done..token.range.start];
        match space.rsplit_once('\n') {
            // Pasted lines have no margin, and then the indentation of each is its own.
            Some((_, indentation)) if !indentation.starts_with(MARGIN) => return entry.to_owned(),
            _ => plain += &space.replace(&format!("\n{MARGIN}"), "\n"),
        }
        plain += &entry[token.range.clone()];
        done = token.range.end;
    }
    plain
}

/// How many lines have left a bracket open. `map(x => {` opens two, and counts once.
fn depth(before: &str) -> usize {
    let tokens = tokens(before);
    let line = |index: usize| before[..tokens[index].range.start].rfind('\n');
    let mut open_lines: Vec<_> = open_brackets(&tokens).into_iter().map(line).collect();
    open_lines.dedup();
    open_lines.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_line_is_indented_once_for_each_line_left_open() {
        assert_eq!(new_line("rows.map(x => {"), "\n        ");
        assert_eq!(new_line("def f = {\n  if (a) {"), "\n          ");
        assert_eq!(new_line("rows."), "\n        ");
        assert_eq!(before_closing("f {\n        "), Some((4, MARGIN.to_owned())));
    }

    #[test]
    fn a_string_is_never_indented() {
        assert_eq!(new_line("f(\"\"\"a"), "\n");
        let code = "f(\n  \"\"\"a\n       b\"\"\"\n)";
        let typed = "f(\n        \"\"\"a\n       b\"\"\"\n      )";
        assert_eq!(without_margin(typed), code);
    }
}
