//! Lines that list the same items in different orders.

/// Lines with the same items have the same bytes.
pub fn sorted_bytes(line: &str) -> Vec<u8> {
    let mut bytes = line.as_bytes().to_vec();
    bytes.sort_unstable();
    bytes
}

/// Whether two lines list the same items, perhaps after a label.
pub fn has_same_items(ours: &str, theirs: &str) -> bool {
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
