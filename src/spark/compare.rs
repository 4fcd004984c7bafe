//! Compares what a script printed on two engines, leaving aside what Spark leaves open.

use std::collections::HashMap;
use std::sync::LazyLock;

use fancy_regex::{Captures, Regex};

use crate::syntax::{self, TokenKind};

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

/// The names by which a script can come to an order that is open: of hashed keys, of merges, or of tasks that print.
const OPENERS: &str = "groupBy groupWith cogroup distinct subtract intersection join leftOuterJoin rightOuterJoin \
    fullOuterJoin countByValue collectAsMap toMap toSet Map Set HashMap HashSet groupMap groupMapReduce keySet \
    collectionAccumulator CollectionAccumulator AccumulatorV2 reduce fold aggregate treeReduce treeAggregate \
    foreachPartition reduceByKey reduceByKeyLocally groupByKey aggregateByKey combineByKey foldByKey countByKey \
    subtractByKey wholeTextFiles";

/// Those by which doubles are added up in the order in which tasks finish.
const SUMS: &str = "doubleAccumulator DoubleAccumulator sum mean stats stdev variance";

/// The methods that take a function which tasks run.
const OF_TASKS: &str = "foreach map flatMap filter mapValues mapPartitions mapPartitionsWithIndex";

/// What a script's text allows to differ.
#[derive(Clone, Copy, Default)]
pub struct Leeway {
    /// The order of lines, and of the items in a line.
    order: bool,
    /// The order of lines alone.
    line_order: bool,
    rounding: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Likeness {
    Same,
    SameButForOrder,
    /// Numbered lines that the other side lacks, for each side.
    Different([Vec<(usize, String)>; 2]),
}

impl Leeway {
    pub fn of(script: &str) -> Leeway {
        let tokens = syntax::tokens(script);
        let words: Vec<_> = tokens
            .iter()
            .filter(|it| it.kind != TokenKind::Comment)
            .map(|token| &script[token.range.clone()])
            .collect();
        let has = |names: &str| names.split(' ').any(|name| words.contains(&name));
        let order = has(OPENERS);
        Leeway { order, line_order: order || prints_in_tasks(&words), rounding: order || has(SUMS) }
    }

    pub fn compare(self, ours: &str, theirs: &str) -> Likeness {
        let sides =
            [ours, theirs].map(|text| text.split_inclusive('\n').map(|line| self.masked(line)).collect::<Vec<_>>());
        if sides[0] == sides[1] {
            return Likeness::Same;
        }
        let mut unmatched = [0, 1].map(|side| (0..sides[side].len()).collect::<Vec<_>>());
        if self.line_order {
            pair_off(&sides, &mut unmatched, |line| line.as_bytes().to_vec(), |_, _| true);
        }
        if self.order {
            pair_off(&sides, &mut unmatched, sorted_bytes, has_same_items);
        }
        if !self.line_order {
            let [ours, theirs] = &sides;
            let end = ours.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| a == b).count();
            let shifted = ours.len() != theirs.len();
            for (side, lines) in sides.iter().zip(&mut unmatched) {
                lines.retain(|at| ours.get(*at) != theirs.get(*at) && !(shifted && at + end >= side.len()));
            }
        }
        if self.line_order && unmatched.iter().all(Vec::is_empty) {
            return Likeness::SameButForOrder;
        }
        let numbered = |text: &str, lines: &[usize]| {
            let all: Vec<_> = text.lines().collect();
            lines.iter().map(|at| (at + 1, all[*at].to_owned())).collect()
        };
        Likeness::Different([numbered(ours, &unmatched[0]), numbered(theirs, &unmatched[1])])
    }

    fn masked(self, line: &str) -> String {
        static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| MASKS.iter().map(|(it, _)| pattern(it)).collect());
        static FRACTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+\.\d+(?:E-?\d+)?"));
        let mut line = line.to_owned();
        for (pattern, (_, mask)) in PATTERNS.iter().zip(MASKS) {
            line = pattern.try_replacen(&line, 0, mask).map_or(line.clone(), Into::into);
        }
        let rounded = |number: &Captures<str>| match number[0].parse::<f64>() {
            Ok(number) => format!("{number:.11e}"),
            Err(_) => number[0].to_owned(),
        };
        if self.rounding { FRACTION.try_replacen(&line, 0, rounded).map_or(line.clone(), Into::into) } else { line }
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Whether something prints inside a call that may be on an RDD. After `collect()` or `take(n)` it is not.
fn prints_in_tasks(words: &[&str]) -> bool {
    let on_driver = |call: usize| {
        let before = &words[call.saturating_sub(5)..call];
        before.iter().any(|word| matches!(*word, "collect" | "take" | "top" | "takeOrdered" | "toLocalIterator"))
    };
    let prints = |call: usize| {
        let mut depth = 0;
        let mut inside = words[call + 1..].iter().take_while(|word| {
            depth += i32::from(matches!(**word, "(" | "{")) - i32::from(matches!(**word, ")" | "}"));
            depth > 0
        });
        inside.any(|word| word.starts_with("print"))
    };
    (0..words.len()).any(|at| OF_TASKS.split(' ').any(|name| name == words[at]) && !on_driver(at) && prints(at))
}

/// Takes out of `unmatched` the pairs of lines that have one key and are alike.
fn pair_off(
    sides: &[Vec<String>; 2],
    unmatched: &mut [Vec<usize>; 2],
    key: fn(&str) -> Vec<u8>,
    alike: fn(&str, &str) -> bool,
) {
    let mut theirs: HashMap<_, Vec<usize>> = HashMap::new();
    unmatched[1].iter().rev().for_each(|at| theirs.entry(key(&sides[1][*at])).or_default().push(*at));
    unmatched[0].retain(|at| {
        let line = &sides[0][*at];
        let Some(others) = theirs.get_mut(&key(line)) else { return true };
        others.iter().rposition(|other| alike(line, &sides[1][*other])).map(|found| others.remove(found)).is_none()
    });
    unmatched[1] = theirs.into_values().flatten().collect();
    unmatched[1].sort_unstable();
}

fn sorted_bytes(line: &str) -> Vec<u8> {
    let mut bytes = line.as_bytes().to_vec();
    bytes.sort_unstable();
    bytes
}

/// Whether two lines list the same items, perhaps after a label.
fn has_same_items(ours: &str, theirs: &str) -> bool {
    const LONGEST_LABEL: usize = 120;
    let (ours, theirs) = (ours.trim_end(), theirs.trim_end());
    let common = ours.char_indices().zip(theirs.chars()).take(LONGEST_LABEL).take_while(|((_, a), b)| a == b);
    let after_labels = common.filter(|(_, last)| matches!(last, ' ' | '=' | ':' | '\t')).map(|((at, _), _)| at + 1);
    let mut starts = [0].into_iter().chain(after_labels);
    starts.any(|start| in_order(&ours[start..], 0) == in_order(&theirs[start..], 0))
}

/// The text with the items of each list sorted. Inside brackets, a comma without a space parts the fields of a tuple.
fn in_order(text: &str, depth: usize) -> String {
    const DEEPEST: usize = 32;
    let separators: &[&str] = if depth == 0 { &["; ", ";", " | ", "|", ", ", ",", " ", "\t"] } else { &["; ", ", "] };
    let outside = outside_brackets(text);
    let cuts = |separator: &str| -> Vec<usize> {
        outside.iter().copied().filter(|at| text[*at..].starts_with(separator)).collect()
    };
    if depth > DEEPEST {
        return text.to_owned();
    }
    let found = separators.iter().map(|separator| (separator, cuts(separator))).find(|(_, cuts)| !cuts.is_empty());
    if let Some((separator, cuts)) = found {
        let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut + separator.len()));
        let ends = cuts.iter().copied().chain([text.len()]);
        let mut items: Vec<_> = starts.zip(ends).map(|(start, end)| in_order(&text[start..end], depth + 1)).collect();
        items.sort_unstable();
        return items.join(separator);
    }
    let ends = outside.iter().copied().skip(1).chain([text.len()]);
    let pieces = outside.iter().zip(ends).map(|(start, end)| &text[*start..end]);
    let sorted = |piece: &str| match piece.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix(CLOSE)) {
        Some(inside) => format!("({})", in_order(inside, depth + 1)),
        None => piece.to_owned(),
    };
    pieces.map(sorted).collect()
}

const OPEN: [char; 3] = ['(', '[', '{'];
const CLOSE: [char; 3] = [')', ']', '}'];

/// The offsets of the characters that no bracket encloses, and of the outermost opening brackets.
fn outside_brackets(text: &str) -> Vec<usize> {
    let mut depth = 0_usize;
    let is_outside = |(_, character): &(usize, char)| {
        let before = depth;
        depth = (depth + usize::from(OPEN.contains(character))).saturating_sub(CLOSE.contains(character).into());
        before == 0
    };
    text.char_indices().filter(is_outside).map(|(at, _)| at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_alike(script: &str, ours: &str, theirs: &str) -> bool {
        !matches!(Leeway::of(script).compare(ours, theirs), Likeness::Different(_))
    }

    #[test]
    fn call_sites_and_ids_never_count() {
        assert!(is_alike("", "RDD[1] at map at <code>:1\nBroadcast(0)\n", "RDD[1] at map at a.sprk:7\nBroadcast(4)\n"));
        assert!(!is_alike("", "RDD[1] at map at <code>:1\n", "RDD[2] at map at <code>:1\n"));
    }

    #[test]
    fn order_counts_unless_the_script_leaves_it_open() {
        assert!(!is_alike("rows.sortBy(f).collect().foreach(println)", "1\n2\n", "2\n1\n"));
        assert!(is_alike("rows.foreach(println)", "1\n2\n", "2\n1\n"));
        assert!(!is_alike("rows.foreach(println)", "List(1, 2)\n", "List(2, 1)\n"));
        assert!(!is_alike("rows.foreach(println)", "1\n1\n2\n", "1\n2\n2\n"));
    }

    #[test]
    fn items_may_move_but_not_trade_their_parts() {
        let is_alike = |ours, theirs| is_alike("rows.reduceByKey(f)", ours, theirs);
        assert!(is_alike("counts: (a,1), (b,2)\n", "counts: (b,2), (a,1)\n"));
        assert!(is_alike("(a,1) (b,2)\n", "(b,2) (a,1)\n"));
        assert!(is_alike("Map(a -> Set(1, 2), b -> Set())\n", "Map(b -> Set(), a -> Set(2, 1))\n"));
        assert!(!is_alike("(a,1), (b,2)\n", "(a,2), (b,1)\n"));
        assert!(!is_alike("Map(a -> 1, b -> 2)\n", "Map(a -> 2, b -> 1)\n"));
        assert!(!is_alike("(1,2)\n", "(2,1)\n"));
    }

    #[test]
    fn a_sum_may_round_differently() {
        assert!(is_alike("rows.sum()", "0.6000000000000001\n", "0.6\n"));
        assert!(!is_alike("rows.sum()", "0.6001\n", "0.6\n"));
        assert!(!is_alike("0.1 + 0.5", "0.6000000000000001\n", "0.6\n"));
    }

    #[test]
    fn a_missing_line_is_the_only_one_shown() {
        let likeness = Leeway::default().compare("a\nb\nc\n", "a\nc\n");
        assert_eq!(likeness, Likeness::Different([vec![(2, "b".into())], vec![]]));
    }
}
