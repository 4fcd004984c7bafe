//! The phrases that all of the ledger's messages share.

use crate::events::Site;

/// Values longer than this are cut in messages and tables.
const VALUE_WIDTH: usize = 60;

/// `1 task`, `2 tasks`.
pub fn count<N: TryInto<u64>>(number: N, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// One short line that is safe to print.
pub fn brief(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut line: String = characters.by_ref().take(VALUE_WIDTH).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    if line.is_empty() { "\"\"".into() } else { line }
}

/// `the map at job.sprk:4`
pub fn transformation(site: &Site) -> String {
    format!("the {} at {}", site.method, site.place)
}

/// `count() at job.sprk:5`
pub fn action(site: &Site) -> String {
    format!("{}() at {}", site.method, site.place)
}

/// The line of a call.
pub fn line(site: &Site) -> Option<usize> {
    site.place.rsplit_once(':')?.1.parse().ok()
}
