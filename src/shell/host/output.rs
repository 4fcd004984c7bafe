//! Reads what an entry prints as lines of text. Colours are obeyed; any other escape code is shown as text.

use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Line;

use super::transcript::{Entry, Kind, Transcript};
use crate::shell::text::{append, printable};

/// A longer line is kept in pieces, so that drawing its end does not cost its whole length.
const MAX_PIECE: usize = 16 << 10;
const TAB_STOP: usize = 8;

#[derive(Default)]
pub struct Output {
    /// The line that has no end yet, and the style that it starts in.
    open: Vec<u8>,
    style: Style,
}

impl Output {
    pub fn feed(&mut self, bytes: &[u8], transcript: &mut Transcript) {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.open.extend(part);
            if self.open.pop_if(|last| *last == b'\n').is_some() {
                self.close(self.open.len(), Kind::Output, transcript);
            } else if self.open.len() > MAX_PIECE {
                let last_character = self.open.iter().rposition(|byte| byte & 0xc0 != 0x80).filter(|&at| at > 0);
                self.close(last_character.unwrap_or(self.open.len()), Kind::Unfinished, transcript);
            }
        }
    }

    /// Ends the open line, if there is one, and any colour left on.
    pub fn finish(&mut self, transcript: &mut Transcript) {
        if !self.open.is_empty() {
            self.close(self.open.len(), Kind::Output, transcript);
        }
        self.style = Style::new();
    }

    pub fn open_line(&self) -> Entry {
        Entry { line: styled(&self.open, &mut self.style.clone()), kind: Kind::Output }
    }

    fn close(&mut self, length: usize, kind: Kind, transcript: &mut Transcript) {
        transcript.push(Entry { line: styled(&self.open[..length], &mut self.style), kind });
        self.open.drain(..length);
    }
}

fn styled(bytes: &[u8], style: &mut Style) -> Line<'static> {
    let text = String::from_utf8_lossy(bytes);
    let mut rest = text.trim_end_matches('\r');
    let mut line = Line::default();
    while let Some(at) = rest.find(['\x1b', '\r', '\t']) {
        append(&mut line, &printable(&rest[..at]), *style);
        let (control, after) = rest[at..].split_at(1);
        rest = after;
        match (control, style_codes(after)) {
            ("\r", _) => line = Line::default(),
            ("\t", _) => {
                let gap = TAB_STOP - line.width() % TAB_STOP;
                append(&mut line, &" ".repeat(gap), *style);
            }
            (_, Some((codes, after))) => (*style, rest) = (restyled(*style, codes), after),
            (_, None) => append(&mut line, &printable(control), *style),
        }
    }
    append(&mut line, &printable(rest), *style);
    line
}

/// Splits `[1;31mtext` into `1;31` and `text`.
fn style_codes(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?;
    let (codes, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ';')?);
    Some((codes, rest.strip_prefix('m')?))
}

fn restyled(mut style: Style, codes: &str) -> Style {
    let mut codes = codes.split(';').map(|code| code.parse::<u8>().unwrap_or(0));
    while let Some(code) = codes.next() {
        match code {
            0 => style = Style::new(),
            1 => style.add_modifier |= Modifier::BOLD,
            2 => style.add_modifier |= Modifier::DIM,
            3 => style.add_modifier |= Modifier::ITALIC,
            4 => style.add_modifier |= Modifier::UNDERLINED,
            7 => style.add_modifier |= Modifier::REVERSED,
            22 => style.add_modifier -= Modifier::BOLD | Modifier::DIM,
            23 => style.add_modifier -= Modifier::ITALIC,
            24 => style.add_modifier -= Modifier::UNDERLINED,
            27 => style.add_modifier -= Modifier::REVERSED,
            30..=39 | 90..=97 => style.fg = colour(code, &mut codes),
            40..=49 | 100..=107 => style.bg = colour(code - 10, &mut codes),
            _ => {}
        }
    }
    style
}

fn colour(code: u8, rest: &mut impl Iterator<Item = u8>) -> Option<Color> {
    match code {
        30..=37 => Some(Color::Indexed(code - 30)),
        90..=97 => Some(Color::Indexed(code - 90 + 8)),
        38 if rest.next()? == 5 => Some(Color::Indexed(rest.next()?)),
        38 => Some(Color::Rgb(rest.next()?, rest.next()?, rest.next()?)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(printed: &str) -> Vec<Line<'static>> {
        let (mut output, mut transcript) = (Output::default(), Transcript::default());
        printed.as_bytes().chunks(2).for_each(|chunk| output.feed(chunk, &mut transcript));
        output.finish(&mut transcript);
        transcript.since(0).map(|entry| entry.line.clone()).collect()
    }

    #[test]
    fn only_colours_are_obeyed() {
        let lines = lines("\x1b[1;31m累\x1b[0m\tx\r\n10%\r20%\r\n\x1b[2J\x1b]0;title\x07");
        let texts: Vec<String> = lines.iter().map(Line::to_string).collect();
        assert_eq!(texts, ["累      x", "20%", "␛[2J␛]0;title␇"]);
        assert_eq!(lines[0].spans[1].style, Style::new().bold().fg(Color::Indexed(1)));
    }

    #[test]
    fn a_long_line_is_split_between_characters() {
        let text = "累".repeat(MAX_PIECE);
        let lines = lines(&text);
        assert!(lines.len() > 1);
        assert_eq!(lines.iter().map(Line::to_string).collect::<String>(), text);
    }
}
