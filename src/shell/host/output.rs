//! Cuts what an entry prints into lines.

use ratatui::style::Style;

use super::transcript::{Entry, Kind, Transcript};
use crate::shell::ansi::styled;

/// A longer line is kept in pieces, so that drawing its end does not cost its whole length.
const MAX_PIECE: usize = 16 << 10;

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

#[cfg(test)]
mod tests {
    use ratatui::style::Color;
    use ratatui::text::Line;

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
