//! Short forms, and what older tutorials contain.
//!
//! Each form is an edit of the text. The edited text is what gets parsed and run, here and on real Spark alike, and
//! its spans are led back to what the user wrote.

mod edits;
mod entry;
mod forms;
mod scope;
mod transcript;

use std::collections::{HashMap, HashSet};

pub(super) use self::edits::Origins;
pub use self::entry::{main_call, main_owner};
use self::scope::Meaning;
pub use self::transcript::inputs_only;
use super::build::Builder;
use super::{Program, parse, read};
use crate::diagnostic::{Diagnostic, Label};
use crate::source::Span;

/// Reads the inputs of one session.
#[derive(Debug, Default)]
pub struct Reader {
    /// The top-level names.
    names: HashMap<String, Meaning>,
    /// The notes that have been given.
    noted: HashSet<&'static str>,
    /// Each name that has been defined, with what it meant before.
    replaced: Vec<(String, Option<Meaning>)>,
}

/// A state that a [`Reader`] can return to.
pub struct Bookmark {
    replaced: usize,
    noted: HashSet<&'static str>,
}

impl Reader {
    pub fn bookmark(&self) -> Bookmark {
        Bookmark { replaced: self.replaced.len(), noted: self.noted.clone() }
    }

    /// Forgets all that it has read since the bookmark.
    pub fn return_to(&mut self, bookmark: Bookmark) {
        self.noted = bookmark.noted;
        for (name, earlier) in self.replaced.drain(bookmark.replaced..).rev() {
            match earlier {
                Some(meaning) => self.names.insert(name, meaning),
                None => self.names.remove(&name),
            };
        }
    }

    /// Parses `text`, whose first byte has the offset `base`. `defined` knows the names from earlier inputs.
    pub fn read(&mut self, text: &str, base: u32, defined: &dyn Fn(&str) -> bool) -> Result<Program, Diagnostic> {
        let text = inputs_only(text);
        let statements = parse(&text, base)?;
        let (edits, notes) = forms::find(self, &text, base, &statements, defined);
        if edits.is_empty() {
            return Ok(Program { statements, notes, modern_text: text.into_owned() });
        }
        let (modern_text, origins) = edits::apply(&text, edits);
        let mut builder = Builder::new(base, origins.clone());
        let statements = read(&modern_text, base, |pairs| builder.statements(pairs)).map_err(|failure| {
            let mut diagnostic = failure.diagnostic;
            for Label { span, .. } in &mut diagnostic.labels {
                let written = origins.of((span.start - base) as usize..(span.end - base) as usize);
                *span = Span::new(base + written.start as u32, base + written.end as u32);
            }
            diagnostic
        })?;
        Ok(Program { statements, notes, modern_text })
    }
}
