//! Compares what a script printed or saved on two engines, leaving aside what Spark leaves open.

mod items;
mod methods;
mod openness;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use fancy_regex::{Captures, Regex};

use self::openness::Leeway;
pub use self::openness::Openness;
use crate::runtime::Origin;

/// What differs from one run of Spark to the next, or from one machine to the next.
const MASKS: [(&str, &str); 8] = [
    (r" at (?:<\w+>|\S+\.(?:sprk|scala|sc)):\d+", " at SITE"),
    (r"(MemorySize|DiskSize): [\d.]+ \w+", "$1: SIZE"),
    (r"\(id: \d+,", "(id: ID,"),
    (r"Broadcast\(\d+\)", "Broadcast(ID)"),
    (r"\(TID \d+\) \(\S+ executor \w+\)", "(TID)"),
    (r"(?<=[\w;$])@[0-9a-f]{5,8}\b", "@ADDRESS"),
    (r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "UUID"),
    (r"\$sprk\$|\$script\$", ""),
];

#[derive(Debug, PartialEq, Eq)]
pub enum Likeness {
    /// But for the order or the rounding in this many lines.
    Same(usize),
    /// Numbered lines that the other side lacks, for each side.
    Different([Vec<(usize, String)>; 2]),
}

impl Openness {
    /// `prints` are the pieces of sprk's output.
    pub fn compare_output(&self, prints: &[(Origin, String)], theirs: &str) -> Likeness {
        let mut lines: Vec<(Leeway, String)> = Vec::new();
        for (origin, text) in prints {
            let mut leeway = self.at(origin.name_at);
            if origin.in_task {
                leeway |= Leeway::TURNS;
            }
            // Calls can share a line, and one call can print many.
            if !text.ends_with('\n') && leeway.contains(Leeway::TURNS) {
                leeway |= Leeway::ITEMS;
            } else if text.trim_end().contains('\n') && leeway.contains(Leeway::ITEMS) {
                leeway |= Leeway::TURNS;
            }
            for piece in text.split_inclusive('\n') {
                match lines.last_mut().filter(|(_, line)| !line.ends_with('\n')) {
                    Some((earlier, line)) => (*earlier, *line) = (*earlier | leeway, std::mem::take(line) + piece),
                    None => lines.push((leeway, piece.to_owned())),
                }
            }
        }
        let (leeways, ours): (Vec<_>, Vec<_>) = lines.iter().map(|(leeway, line)| (*leeway, line.as_str())).unzip();
        compare(&leeways, [ours, theirs.split_inclusive('\n').collect()])
    }

    /// `name_at` is the offset of the `saveAsTextFile` that wrote it.
    pub fn compare_file(&self, name_at: u32, texts: [&str; 2]) -> Likeness {
        let sides = texts.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        compare(&vec![self.at(name_at); sides[0].len()], sides)
    }
}

/// Each of sprk's lines has a leeway. A line can change places only within a run of those that take turns.
fn compare(leeways: &[Leeway], sides: [Vec<&str>; 2]) -> Likeness {
    let masked = sides.each_ref().map(|lines| lines.iter().map(|line| masked(line)).collect::<Vec<_>>());
    let [ours, theirs] = &masked;
    let mut unmatched = [Vec::new(), Vec::new()];
    if ours.len() == theirs.len() {
        let mut start = 0;
        for run in leeways.chunk_by(|left, right| (*left & *right).contains(Leeway::TURNS)) {
            let lines = start..start + run.len();
            start = lines.end;
            if ours[lines.clone()] != theirs[lines.clone()] {
                let left = leftovers(&masked, [lines.clone(), lines], run.iter().copied().collect());
                unmatched.iter_mut().zip(left).for_each(|(all, more)| all.extend(more));
            }
        }
    } else {
        unmatched = leftovers(&masked, [0..ours.len(), 0..theirs.len()], leeways.iter().copied().collect());
    }
    if unmatched.iter().all(Vec::is_empty) {
        return Likeness::Same(ours.iter().zip(theirs).filter(|(ours, theirs)| ours != theirs).count());
    }
    let numbered = |side: usize, at: usize| (at + 1, sides[side][at].trim_end_matches('\n').to_owned());
    Likeness::Different([0, 1].map(|side| unmatched[side].iter().map(|at| numbered(side, *at)).collect()))
}

/// The lines among these that have no like on the other side.
fn leftovers(sides: &[Vec<String>; 2], lines: [Range<usize>; 2], leeway: Leeway) -> [Vec<usize>; 2] {
    let mut unmatched = lines.map(Vec::from_iter);
    let mut pair_off_all = |text: &dyn Fn(usize, usize) -> String| {
        pair_off(text, &mut unmatched, |line| line.as_bytes().to_vec(), |_, _| true);
        if leeway.contains(Leeway::ITEMS) {
            pair_off(text, &mut unmatched, items::sorted_bytes, items::has_same_items);
        }
    };
    pair_off_all(&|side, at| sides[side][at].clone());
    if leeway.contains(Leeway::ROUNDING) {
        pair_off_all(&|side, at| rounded(&sides[side][at]));
    }
    unmatched
}

/// Takes out of `unmatched` the pairs of lines that have one key and are alike.
fn pair_off(
    text: &dyn Fn(usize, usize) -> String,
    unmatched: &mut [Vec<usize>; 2],
    key: fn(&str) -> Vec<u8>,
    alike: fn(&str, &str) -> bool,
) {
    let mut theirs: HashMap<_, Vec<usize>> = HashMap::new();
    unmatched[1].iter().rev().for_each(|at| theirs.entry(key(&text(1, *at))).or_default().push(*at));
    unmatched[0].retain(|at| {
        let line = text(0, *at);
        let Some(others) = theirs.get_mut(&key(&line)) else { return true };
        others.iter().rposition(|other| alike(&line, &text(1, *other))).map(|found| others.remove(found)).is_none()
    });
    unmatched[1] = theirs.into_values().flatten().collect();
    unmatched[1].sort_unstable();
}

fn masked(line: &str) -> String {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| MASKS.iter().map(|(it, _)| pattern(it)).collect());
    PATTERNS.iter().zip(MASKS).fold(line.to_owned(), |line, (pattern, (_, mask))| {
        pattern.try_replacen(&line, 0, mask).map_or(line.clone(), Into::into)
    })
}

/// With twelve digits of each double.
fn rounded(line: &str) -> String {
    static FRACTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+\.\d+(?:E-?\d+)?"));
    let round = |number: &Captures<str>| number[0].parse().map_or(number[0].to_owned(), |it: f64| format!("{it:.11e}"));
    FRACTION.try_replacen(line, 0, round).map_or(line.to_owned(), Into::into)
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
