//! The two columns: how they share the screen, and the keys that belong to the host rather than the shell.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::Frame;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Borders, Padding};

use super::console::Console;
use super::keys;
use crate::shell::pane::{self, Snapshot};
use crate::shell::theme;

/// A narrower screen has no pane.
const MIN_SCREEN: u16 = 70;
const MIN_COLUMN: u16 = 24;
const WIDEST_DEFAULT_PANE: u16 = 78;
const WHEEL_ROWS: isize = 3;

/// What an event asks of the host, beyond a change of view.
pub enum Request {
    Type(Vec<u8>),
    Interrupt,
    Suspend,
    Copy(String),
}

#[derive(Default)]
pub struct View {
    pub console: Console,
    pub snapshot: Snapshot,
    screen: Size,
    hidden: bool,
    focused: bool,
    dragging: bool,
    copied: bool,
    chosen_pane_width: Option<u16>,
    pane_scroll: usize,
}

impl View {
    pub fn new((width, height): (u16, u16)) -> View {
        let mut view = View { screen: Size::new(width, height), ..View::default() };
        view.console.resize(view.console_size());
        view
    }

    /// Never less than a wide character needs.
    pub fn console_size(&self) -> Size {
        let gap = u16::from(self.pane_width() > 0);
        Size::new((self.screen.width - self.pane_width() - gap).max(2), self.screen.height.max(1))
    }

    /// Without the pane, the terminal's own selection is the better one.
    pub fn wants_mouse(&self) -> bool {
        !self.hidden
    }

    fn pane_width(&self) -> u16 {
        let screen = self.screen.width;
        if self.hidden || screen < MIN_SCREEN {
            return 0;
        }
        let default = (screen / 2 - 1).min(WIDEST_DEFAULT_PANE);
        self.chosen_pane_width.unwrap_or(default).clamp(MIN_COLUMN, screen - MIN_COLUMN)
    }

    pub fn handle(&mut self, event: Event) -> Option<Request> {
        self.copied = false;
        let request = match event {
            Event::Key(key) => self.key(key),
            Event::Paste(text) => self.type_in(keys::paste(&text)),
            Event::Mouse(mouse) => {
                self.mouse(mouse);
                None
            }
            Event::Resize(width, height) => {
                self.screen = Size::new(width, height);
                None
            }
            Event::FocusGained | Event::FocusLost => None,
        };
        self.focused &= self.pane_width() > 0;
        self.console.resize(self.console_size());
        request
    }

    fn key(&mut self, key: KeyEvent) -> Option<Request> {
        let control = key.modifiers.contains(KeyModifiers::CONTROL);
        let page = self.screen.height.saturating_sub(2).max(1) as isize;
        match key.code {
            KeyCode::Char('c') if control && !self.console.is_editing() => return Some(Request::Interrupt),
            KeyCode::Char('z') if control => return Some(Request::Suspend),
            KeyCode::F(2) => (self.hidden, self.pane_scroll) = (!self.hidden, 0),
            KeyCode::F(3) => (self.focused, self.hidden, self.pane_scroll) = (!self.focused, false, 0),
            KeyCode::F(4) => return Some(self.copy()),
            KeyCode::PageUp => self.scroll_up(self.focused, page),
            KeyCode::PageDown => self.scroll_up(self.focused, -page),
            KeyCode::Up if self.focused => self.scroll_up(true, 1),
            KeyCode::Down if self.focused => self.scroll_up(true, -1),
            KeyCode::Home if self.focused => self.pane_scroll = 0,
            KeyCode::End if self.focused => self.pane_scroll = usize::MAX,
            KeyCode::Left if self.focused => self.chosen_pane_width = Some(self.pane_width() + 2),
            KeyCode::Right if self.focused => self.chosen_pane_width = Some(self.pane_width() - 2),
            KeyCode::Esc | KeyCode::Enter if self.focused => (self.focused, self.pane_scroll) = (false, 0),
            // The editor has no use for Ctrl-\, and during a job it would kill the shell.
            KeyCode::Char('4' | '\\') if control => {}
            code => {
                if control && code == KeyCode::Char('l') {
                    self.console.clear();
                }
                return self.type_in(keys::encode(key)?);
            }
        }
        None
    }

    fn mouse(&mut self, mouse: MouseEvent) {
        let divider = self.screen.width - self.pane_width();
        match mouse.kind {
            MouseEventKind::ScrollUp => self.scroll_up(mouse.column >= divider, WHEEL_ROWS),
            MouseEventKind::ScrollDown => self.scroll_up(mouse.column >= divider, -WHEEL_ROWS),
            MouseEventKind::Down(_) => {
                self.dragging = mouse.column.abs_diff(divider) <= 1;
                self.focused = mouse.column > divider + 1;
            }
            MouseEventKind::Drag(_) if self.dragging => {
                self.chosen_pane_width = Some(self.screen.width.saturating_sub(mouse.column));
            }
            _ => {}
        }
    }

    fn type_in(&mut self, bytes: Vec<u8>) -> Option<Request> {
        (self.focused, self.pane_scroll) = (false, 0);
        self.console.scroll_to_bottom();
        Some(Request::Type(bytes))
    }

    fn scroll_up(&mut self, in_pane: bool, rows: isize) {
        if in_pane {
            self.pane_scroll = self.pane_scroll.saturating_add_signed(-rows);
        } else {
            self.console.scroll_up(rows);
        }
    }

    fn copy(&mut self) -> Request {
        self.copied = true;
        Request::Copy(if self.focused {
            Text::from(pane::whole(&self.snapshot, 120)).to_string()
        } else {
            self.console.last_exchange()
        })
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let screen = frame.area();
        let left = screen.intersection(self.console_size().into());
        let width = self.pane_width().min(screen.width);
        let right = Rect { x: screen.width - width, width, ..screen };
        self.draw_console(frame, left);
        if self.pane_width() > 0 {
            self.draw_pane(frame, right);
        }
        if !theme::wants_colour() {
            for cell in &mut frame.buffer_mut().content {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
        }
    }

    fn draw_console(&mut self, frame: &mut Frame, area: Rect) {
        let (rows, cursor) = self.console.rows();
        frame.render_widget(Text::from(rows), area);
        if let Some(cursor) = cursor.filter(|_| !self.focused) {
            frame.set_cursor_position(cursor);
        }
        let Some(last_row) = area.rows().next_back() else { return };
        if self.console.is_scrolled() {
            frame.render_widget(
                Line::from(Span::styled(" more below: PageDown ", theme::BADGE)).right_aligned(),
                last_row,
            );
        } else if self.pane_width() == 0
            && let Some(progress) = pane::progress(&self.snapshot, area.width.into())
        {
            frame.render_widget(progress, last_row);
        }
    }

    fn draw_pane(&mut self, frame: &mut Frame, area: Rect) {
        let (border, style) =
            if self.focused { (BorderType::Thick, theme::ACCENT) } else { (BorderType::Plain, theme::FAINT) };
        let block =
            Block::new().borders(Borders::LEFT).border_type(border).border_style(style).padding(Padding::left(1));
        let inner = block.inner(area);
        let (width, height) = (usize::from(inner.width), usize::from(inner.height.saturating_sub(1)));
        let lines = if self.focused || self.pane_scroll > 0 {
            let mut lines = pane::whole(&self.snapshot, width);
            self.pane_scroll = self.pane_scroll.min(lines.len().saturating_sub(height));
            lines.drain(self.pane_scroll..).take(height).collect()
        } else {
            pane::fitted(&self.snapshot, width, height)
        };
        let keys = match (self.copied, self.focused) {
            (true, _) => "Sent to the clipboard",
            (_, true) => "↑↓ scroll  ←→ resize  Esc back",
            _ => "F2 hide  F3 focus  F4 copy",
        };
        frame.render_widget(block, area);
        frame.render_widget(Text::from(lines), inner);
        if let Some(last_row) = inner.rows().next_back() {
            frame.render_widget(Line::styled(keys, theme::FAINT), last_row);
        }
    }
}
