//! Small helpers for words, which every part may use.

/// `1 task`, `2 tasks`.
pub fn count<N: TryInto<u64>>(number: N, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// Whether a list of names, parted by spaces, has this one.
pub fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}
