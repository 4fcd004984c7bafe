//! The few styles of the prompt and the pane.
//!
//! They use only those of the terminal's own colours that read well on both light and dark backgrounds,
//! and no meaning rests on colour alone.

use std::sync::LazyLock;

use ratatui::backend::IntoCrossterm;
use ratatui::style::Style;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dim();
pub const BADGE: Style = Style::new().reversed();
pub const ACCENT: Style = Style::new().cyan();
pub const HEADING: Style = Style::new().cyan().bold();
pub const GOOD: Style = Style::new().green();
pub const WRONG: Style = Style::new().red().bold();
pub const ADDS: Style = Style::new().magenta();

pub const KEYWORD: Style = Style::new().magenta();
pub const LITERAL: Style = Style::new().green();
pub const TYPE: Style = Style::new().cyan();
pub const BRACKET: Style = Style::new().bold().underlined();

pub fn wants_colour() -> bool {
    static WANTED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()));
    *WANTED
}

/// The text between the escape codes for the style.
pub fn paint(text: &str, style: Style) -> String {
    let style = if wants_colour() { style } else { Style { fg: None, bg: None, ..style } };
    style.into_crossterm().apply(text).to_string()
}
