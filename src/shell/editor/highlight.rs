//! Colours code, marks the partner of the bracket at the cursor, and draws the bar in the margin of continued lines.

use ratatui::style::Style;

use super::indent::MARGIN;
use crate::shell::text::printable;
use crate::shell::theme::{self, paint};
use crate::syntax::{Token, TokenKind, tokens};

/// The code with escape codes for its styles. Every character keeps its column.
pub fn highlight(code: &str, cursor: Option<usize>) -> String {
    let tokens = tokens(code);
    let brackets = cursor.and_then(|cursor| bracket_pair(&tokens, cursor));
    let mut painted = String::new();
    let mut done = 0;
    for (index, token) in tokens.iter().enumerate() {
        let text = &code[token.range.clone()];
        let paired = brackets.is_some_and(|pair| pair.contains(&index));
        painted += &with_bars(&code[done..token.range.start]);
        painted += &paint(&harmless(text), if paired { theme::BRACKET } else { style(token.kind, text) });
        done = token.range.end;
    }
    painted + &with_bars(&code[done..])
}

fn style(kind: TokenKind, text: &str) -> Style {
    match kind {
        TokenKind::Keyword => theme::KEYWORD,
        TokenKind::Number | TokenKind::String | TokenKind::UnclosedString | TokenKind::UnclosedLongString => {
            theme::LITERAL
        }
        TokenKind::Comment | TokenKind::UnclosedComment => theme::FAINT,
        TokenKind::Command => theme::HEADING,
        TokenKind::Invalid => theme::WRONG,
        TokenKind::Name if text.starts_with(char::is_uppercase) => theme::TYPE,
        _ => theme::PLAIN,
    }
}

fn harmless(text: &str) -> String {
    let lines = text.split('\n').map(|line| line.split('\t').map(printable).collect::<Vec<_>>().join("\t"));
    lines.collect::<Vec<_>>().join("\n")
}

fn with_bars(space: &str) -> String {
    space.replace(&format!("\n{MARGIN}"), &format!("\n    {} ", paint("|", theme::FAINT)))
}

/// The indexes of the bracket at or just before the cursor, and of its partner.
fn bracket_pair(tokens: &[Token], cursor: usize) -> Option<[usize; 2]> {
    let mut open = Vec::new();
    tokens.iter().enumerate().find_map(|(index, token)| {
        match token.kind {
            TokenKind::Open => open.push(index),
            TokenKind::Close => {
                let pair = [open.pop()?, index];
                let touches = |&index: &usize| cursor == tokens[index].range.start || cursor == tokens[index].range.end;
                return pair.iter().any(touches).then_some(pair);
            }
            _ => {}
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bracket_in_a_string_has_no_partner() {
        let code = r#"f(")", g(1))"#;
        let tokens = tokens(code);
        let pair = bracket_pair(&tokens, 1).unwrap();
        assert_eq!(pair.map(|index| tokens[index].range.start), [1, code.len() - 1]);
        assert_eq!(bracket_pair(&tokens, 4), None);
    }
}
