//! Turns keys and pastes back into the bytes that an xterm sends for them.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

pub fn encode(key: KeyEvent) -> Option<Vec<u8>> {
    let held = |modifier| key.modifiers.contains(modifier);
    let (shift, alt, control) = (held(KeyModifiers::SHIFT), held(KeyModifiers::ALT), held(KeyModifiers::CONTROL));
    let modifiers = 1 + u8::from(shift) + 2 * u8::from(alt) + 4 * u8::from(control);
    let plain = |c: char| if alt { format!("\x1b{c}") } else { c.to_string() };
    let cursor = |c: char| if modifiers == 1 { format!("\x1b[{c}") } else { format!("\x1b[1;{modifiers}{c}") };
    let text = match key.code {
        // crossterm reports the four control characters after Ctrl-Z and Esc as Ctrl-4 to Ctrl-7.
        KeyCode::Char(c @ '4'..='7') if control => plain(char::from(c as u8 - b'4' + 0x1c)),
        KeyCode::Char(c) if control && c.is_ascii() => plain(char::from(c as u8 & 0x1f)),
        KeyCode::Char(c) => plain(c),
        KeyCode::Enter => plain('\r'),
        KeyCode::Tab => plain('\t'),
        KeyCode::Backspace => plain('\x7f'),
        KeyCode::Esc => plain('\x1b'),
        KeyCode::Up => cursor('A'),
        KeyCode::Down => cursor('B'),
        KeyCode::Right => cursor('C'),
        KeyCode::Left => cursor('D'),
        KeyCode::End => cursor('F'),
        KeyCode::Home => cursor('H'),
        KeyCode::BackTab => "\x1b[Z".to_owned(),
        KeyCode::Delete => "\x1b[3~".to_owned(),
        _ => return None,
    };
    Some(text.into_bytes())
}

/// Control characters are left out, so that pasted text can neither end the paste nor act as keys.
pub fn paste(text: &str) -> Vec<u8> {
    let text: String = text.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\r' | '\t')).collect();
    format!("\x1b[200~{text}\x1b[201~").into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_encoded_as_an_xterm_does() {
        let encoded = |code, modifiers| encode(KeyEvent::new(code, modifiers)).unwrap();
        assert_eq!(encoded(KeyCode::Char('r'), KeyModifiers::CONTROL), b"\x12");
        assert_eq!(encoded(KeyCode::Char('7'), KeyModifiers::CONTROL), b"\x1f");
        assert_eq!(encoded(KeyCode::Char('b'), KeyModifiers::ALT), b"\x1bb");
        assert_eq!(encoded(KeyCode::Left, KeyModifiers::CONTROL), b"\x1b[1;5D");
        assert_eq!(encoded(KeyCode::Char('累'), KeyModifiers::NONE), "累".as_bytes());
    }

    #[test]
    fn a_paste_cannot_end_itself() {
        assert_eq!(paste("a\x1b[201~\x03\n"), b"\x1b[200~a[201~\n\x1b[201~");
    }
}
