//! An accumulator as a log shows it: the text of each task's copy, and of the driver's value after each merge. Its kind
//! and what the driver did to it are inferred from how those add up.

use crate::events::{AccumulatorId, AccumulatorKind, Amount, Probe, StageId};

/// How much is kept of a task's copy that cannot be added up.
const SHOWN: usize = 200;

pub struct Total {
    pub name: String,
    /// The driver's latest value.
    pub value: String,
    /// How many merges it has had.
    pub turns: u32,
    /// What all its texts look like.
    form: AccumulatorKind,
    /// How many more of the merges inside a stage were sums than were not.
    balance: i64,
    stage: Option<StageId>,
}

/// One task's copy, merged.
pub struct Merge {
    pub accumulator: AccumulatorId,
    /// Its number among the accumulator's merges.
    pub turn: u32,
    pub amount: Amount,
    /// The value was started afresh since the last merge.
    pub follows_reset: bool,
    /// What else the value had gained since then, if merges are sums.
    pub gain: Option<Box<Amount>>,
    pub changed_value: bool,
}

impl Total {
    pub fn new(name: String, first: &str) -> Total {
        let form = form_of(first);
        Total { name, value: String::new(), turns: 0, form, balance: 0, stage: None }
    }

    pub fn kind(&self) -> AccumulatorKind {
        if self.balance < 0 { AccumulatorKind::Custom } else { self.form }
    }

    pub fn amount(&self) -> Amount {
        if self.kind() == AccumulatorKind::Custom { Amount::Text(self.value.clone()) } else { amount(&self.value) }
    }

    pub fn merge(&mut self, accumulator: AccumulatorId, stage: StageId, mut update: String, value: String) -> Merge {
        if form_of(&update) != self.form || form_of(&value) != self.form {
            self.form = AccumulatorKind::Custom;
        }
        let (is_first, starts_stage) = (self.stage.is_none(), self.stage.replace(stage) != Some(stage));
        let before = std::mem::replace(&mut self.value, value);
        let changed_value = before != self.value;
        let is_alone = update == self.value;
        let is_sum = !is_first && is_sum(self.form, &before, &update, &self.value);
        if !starts_stage {
            self.balance += if is_sum { 1 } else { -1 };
        }
        // A maximum that a repeat leaves as it is looks like a sum that was reset and made again.
        let could_be_new = changed_value || self.kind() != AccumulatorKind::Custom;
        let mut follows_reset = is_alone && !is_first && !is_sum && starts_stage && could_be_new;
        let mut gain = None;
        if !is_sum && !is_alone {
            let base = difference(self.form, &self.value, &update, |list, last| list.strip_suffix(last));
            gain = base.as_ref().map(|base| amount(base));
            if let Some(base) = base.filter(|_| !is_first) {
                match difference(self.form, &base, &before, |list, first| list.strip_prefix(first)) {
                    Some(more) => gain = Some(amount(&more)),
                    None => follows_reset = starts_stage,
                }
            }
        }
        if self.form == AccumulatorKind::Custom {
            update.truncate(update.floor_char_boundary(SHOWN));
            update.shrink_to_fit();
        }
        self.turns += 1;
        Merge {
            accumulator,
            turn: self.turns,
            amount: amount(&update),
            follows_reset,
            gain: gain.map(Box::new),
            changed_value,
        }
    }
}

fn form_of(text: &str) -> AccumulatorKind {
    match number(text) {
        Some(Amount::Long(_)) => AccumulatorKind::Long,
        Some(_) => AccumulatorKind::Double,
        None if elements(text).is_some() => AccumulatorKind::Collection,
        None => AccumulatorKind::Custom,
    }
}

fn number(text: &str) -> Option<Amount> {
    let is_double = text.contains('.') || text == "NaN" || text.ends_with("Infinity");
    if is_double { text.parse().ok().map(Amount::Double) } else { text.parse().ok().map(Amount::Long) }
}

fn amount(text: &str) -> Amount {
    number(text).unwrap_or_else(|| Amount::Text(text.to_owned()))
}

/// What stands between the brackets of a Java list.
fn elements(list: &str) -> Option<&str> {
    list.strip_prefix('[')?.strip_suffix(']')
}

/// How many calls of `add` a copy is known to have had.
pub fn adds(amount: &Amount) -> u64 {
    match amount {
        Amount::Text(text) => elements(text).map_or(1, |elements| elements.split(", ").count() as u64),
        _ => 1,
    }
}

fn is_sum(form: AccumulatorKind, before: &str, update: &str, after: &str) -> bool {
    match (form, [before, update, after].map(number)) {
        (AccumulatorKind::Long, [Some(Amount::Long(a)), Some(Amount::Long(b)), Some(Amount::Long(sum))]) => {
            a.wrapping_add(b) == sum
        }
        (AccumulatorKind::Double, [Some(Amount::Double(a)), Some(Amount::Double(b)), Some(Amount::Double(sum))]) => {
            a + b == sum || (a + b).is_nan() && sum.is_nan()
        }
        (AccumulatorKind::Collection, _) => after.len() == before.len() + update.len() && after.ends_with(&update[1..]),
        _ => false,
    }
}

/// `whole` without `part`, which `strip` takes off one end of a list.
fn difference(
    form: AccumulatorKind,
    whole: &str,
    part: &str,
    strip: for<'a> fn(&'a str, &str) -> Option<&'a str>,
) -> Option<String> {
    match (form, number(whole), number(part)) {
        (AccumulatorKind::Long, Some(Amount::Long(a)), Some(Amount::Long(b))) => Some(a.wrapping_sub(b).to_string()),
        (AccumulatorKind::Double, Some(Amount::Double(a)), Some(Amount::Double(b))) => Some(format!("{:.17e}", a - b)),
        (AccumulatorKind::Collection, ..) => {
            let rest = strip(elements(whole)?, elements(part)?)?;
            Some(format!("[{}]", rest.strip_prefix(", ").or(rest.strip_suffix(", ")).unwrap_or(rest)))
        }
        _ => None,
    }
}

/// Joins the texts of lists, as a collection accumulator joins the lists.
#[derive(Debug)]
pub struct Lists;

impl Probe for Lists {
    fn value(&self) -> Option<Amount> {
        None
    }

    fn sum(&self, parts: &[Amount]) -> Option<Amount> {
        let lists = parts.iter().map(|part| if let Amount::Text(list) = part { elements(list) } else { None });
        let mut lists: Vec<_> = lists.collect::<Option<_>>()?;
        lists.retain(|list| !list.is_empty());
        Some(Amount::Text(format!("[{}]", lists.join(", "))))
    }

    fn show(&self, _: &Amount) -> Option<String> {
        None
    }

    fn same(&self, _: &Amount, _: &Amount) -> Option<bool> {
        None
    }
}
