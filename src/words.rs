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

/// Whether a terminal would act on the character, rather than show it.
pub fn is_obeyed(c: char) -> bool {
    // The ranges separate lines or change the direction of the text after them.
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with its sign: `+25`, `-3`.
pub fn signed(text: String) -> String {
    if text.starts_with('-') { text } else { format!("+{text}") }
}

/// An empty value would not be seen, so it is shown as `""`.
pub fn visible(value: String) -> String {
    if value.is_empty() { "\"\"".to_owned() } else { value }
}

/// Whether only real Spark can serve a master.
pub fn is_cluster(master: &str) -> bool {
    master == "yarn" || ["spark://", "k8s://", "mesos://", "local-cluster["].iter().any(|it| master.starts_with(it))
}
