//! Reads a line of terminal output. Colours are obeyed; any other escape code is shown as text.

use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Line;

use super::text::{append, printable};

const TAB_STOP: usize = 8;

/// `style` is the one that the line starts in, and becomes the one that it ends in.
pub fn styled(bytes: &[u8], style: &mut Style) -> Line<'static> {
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
