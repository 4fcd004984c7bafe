//! The tree that `toDebugString` draws beside its RDDs.

use crate::events::{Parent, RddId};

pub struct Line {
    pub rdd: RddId,
    /// What goes before the RDD's name: ` +-(2) `.
    pub prefix: String,
    /// What goes before a further line about the same RDD.
    pub continuation: String,
}

/// An RDD appears once for each path to it, which can be very many times, so the lines are made as they are read.
/// `describe` gives an RDD's number of partitions, if that is known, and its parents.
pub fn lines(
    root: RddId,
    mut describe: impl FnMut(RddId) -> (Option<usize>, Vec<Parent>),
) -> impl Iterator<Item = Line> {
    // Each with its child's bars, and whether it is that child's last parent.
    let mut waiting = vec![(Parent { rdd: root, shuffled: false }, String::new(), true)];
    std::iter::from_fn(move || {
        let (Parent { rdd, shuffled }, outer, is_last) = waiting.pop()?;
        let (partitions, parents) = describe(rdd);
        let count = partitions.map_or("(?)".into(), |count| format!("({count})"));
        let left = (count.len() - 1) / 2;
        let bar = format!("{}|{}", " ".repeat(left), " ".repeat(count.len() - left));
        let (prefix, bars) = if outer.is_empty() {
            (format!("{count} "), bar)
        } else if shuffled {
            let before = &outer[..outer.rfind('|').unwrap_or(0)];
            (format!("{before}+-{count} "), format!("{before}{}{bar}", if is_last { "  " } else { "| " }))
        } else {
            (outer.clone(), outer.clone())
        };
        waiting.extend(parents.into_iter().rev().enumerate().map(|(back, parent)| (parent, bars.clone(), back == 0)));
        Some(Line { rdd, prefix, continuation: if outer.is_empty() { bars + " " } else { bars } })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_opens_a_branch_that_stays_open_for_later_parents() {
        let parent = |rdd, shuffled| Parent { rdd, shuffled };
        let describe = |rdd| match rdd {
            3 => (Some(12), vec![parent(1, true), parent(2, false)]),
            1 => (Some(4), vec![parent(0, false)]),
            _ => (None, Vec::new()),
        };
        let drawn: Vec<String> = lines(3, describe).map(|line| format!("{}{}", line.prefix, line.rdd)).collect();
        assert_eq!(drawn, ["(12) 3", " +-(4) 1", " |  |  0", " |   2"]);
    }
}
