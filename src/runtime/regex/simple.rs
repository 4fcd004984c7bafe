//! A small backtracking search for everyday patterns over ASCII text.
//!
//! On short lines it is several times faster than the general engine, whose every search has a fixed cost and finds
//! groups in a second pass. It gives up at a byte beyond ASCII and when it has backtracked for long, and the general
//! engine then answers.

use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};

const MAX_STEPS: usize = 256;
const MAX_DEPTH: usize = 1000;

/// Where each group starts and ends, the whole match first.
pub type Slots = [usize; 32];
pub const UNSET: usize = usize::MAX;

pub struct Program {
    steps: Vec<Step>,
    /// Whether a group may take no part, so that what a failed try saved must be undone.
    forks: bool,
}

enum Step {
    Literal(Box<[u8]>),
    /// As many bytes of a class as possible, or if lazy as few.
    Run {
        class: Box<[bool; 256]>,
        min: usize,
        max: usize,
        is_greedy: bool,
        /// The byte that must come next, if that is known.
        follower: Option<u8>,
    },
    Save(usize),
    /// Tries the first step, then the second.
    Fork(usize, usize),
    Jump(usize),
    Start,
    End,
}

/// The general engine must answer.
pub struct GaveUp;

struct Search<'a> {
    steps: &'a [Step],
    forks: bool,
    text: &'a [u8],
    must_end: bool,
    slots: &'a mut Slots,
    fuel: usize,
}

impl Program {
    /// `None` for a pattern with lookaround, references, or a repeated part that can be empty.
    pub fn compile(pattern: &str) -> Option<Program> {
        let mut program = Program { steps: Vec::new(), forks: false };
        program.add(&regex_syntax::parse(pattern).ok()?)?;
        program.forks = program.steps.iter().any(|step| matches!(step, Step::Fork(..)));
        let mut next = None;
        for step in program.steps.iter_mut().rev() {
            match step {
                Step::Save(_) => {}
                Step::Literal(literal) => next = literal.first().copied(),
                Step::Run { follower, .. } => *follower = next.take(),
                _ => next = None,
            }
        }
        Some(program)
    }

    fn add(&mut self, hir: &Hir) -> Option<()> {
        match hir.kind() {
            _ if self.steps.len() > MAX_STEPS => return None,
            HirKind::Empty => {}
            HirKind::Literal(literal) => self.steps.push(Step::Literal(literal.0.clone())),
            HirKind::Class(_) => {
                self.steps.push(Step::Run { class: class_of(hir)?, min: 1, max: 1, is_greedy: true, follower: None })
            }
            HirKind::Look(Look::Start) => self.steps.push(Step::Start),
            HirKind::Look(Look::End) => self.steps.push(Step::End),
            HirKind::Look(_) => return None,
            HirKind::Repetition(repetition) => self.add_repetition(repetition)?,
            HirKind::Capture(group) => {
                let slot =
                    Some(2 * group.index as usize).filter(|slot| *slot < size_of::<Slots>() / size_of::<usize>())?;
                self.steps.push(Step::Save(slot));
                self.add(&group.sub)?;
                self.steps.push(Step::Save(slot + 1));
            }
            HirKind::Concat(parts) => parts.iter().try_for_each(|part| self.add(part))?,
            HirKind::Alternation(choices) => self.add_choices(choices)?,
        }
        Some(())
    }

    /// A place for a step whose target is not yet known.
    fn reserve(&mut self) -> usize {
        self.steps.push(Step::End);
        self.steps.len() - 1
    }

    fn add_choices(&mut self, choices: &[Hir]) -> Option<()> {
        let [first, rest @ ..] = choices else { return None };
        if rest.is_empty() {
            return self.add(first);
        }
        let fork = self.reserve();
        self.add(first)?;
        let jump = self.reserve();
        self.add_choices(rest)?;
        self.steps[fork] = Step::Fork(fork + 1, jump + 1);
        self.steps[jump] = Step::Jump(self.steps.len());
        Some(())
    }

    fn add_repetition(&mut self, &Repetition { min, max, greedy, ref sub }: &Repetition) -> Option<()> {
        if let Some(class) = class_of(sub) {
            let max = max.map_or(usize::MAX, |max| max as usize);
            self.steps.push(Step::Run { class, min: min as usize, max, is_greedy: greedy, follower: None });
            return Some(());
        }
        sub.properties().minimum_len().filter(|length| *length > 0)?;
        (0..min).try_for_each(|_| self.add(sub))?;
        let mut forks = Vec::new();
        for _ in 0..max.map_or(1, |max| max - min) {
            forks.push(self.reserve());
            self.add(sub)?;
        }
        self.steps.extend(max.is_none().then(|| Step::Jump(forks[0])));
        let end = self.steps.len();
        for fork in forks {
            self.steps[fork] = if greedy { Step::Fork(fork + 1, end) } else { Step::Fork(end, fork + 1) };
        }
        Some(())
    }

    /// The first match from a byte on, for a pattern such as `\s+` that is one class of characters. `None` if it is another.
    #[inline(always)]
    pub fn find_run(&self, text: &[u8], from: usize) -> Option<Option<std::ops::Range<usize>>> {
        let [Step::Run { class, min: 1, max, is_greedy: true, .. }] = &self.steps[..] else { return None };
        let rest = text.get(from..)?;
        let Some(skipped) = rest.iter().position(|byte| class[usize::from(*byte)] | (*byte >= 0x80)) else {
            return Some(None);
        };
        let len = rest[skipped..].iter().take(*max).take_while(|byte| class[usize::from(**byte)]).count();
        rest.get(skipped + len).is_none_or(u8::is_ascii).then_some(Some(from + skipped..from + skipped + len))
    }

    /// Looks for a match that starts in `starts`, and with `must_end` reaches the end. Groups that take part are set.
    #[inline]
    pub fn search(
        &self,
        text: &str,
        starts: std::ops::RangeInclusive<usize>,
        must_end: bool,
        slots: &mut Slots,
    ) -> Result<bool, GaveUp> {
        let fuel = 256 + 16 * (text.len() - starts.start());
        let mut search = Search { steps: &self.steps, forks: self.forks, text: text.as_bytes(), must_end, slots, fuel };
        let first = self.steps.iter().find(|step| !matches!(step, Step::Save(_)));
        for start in *starts.start()..starts.end() + 1 {
            let can_start = match (first, search.text.get(start)) {
                (_, Some(0x80..)) => return Err(GaveUp),
                (Some(Step::Run { class, min: 1.., .. }), Some(byte)) => class[usize::from(*byte)],
                (Some(Step::Literal(literal)), byte) => literal.first() == byte,
                _ => true,
            };
            if can_start && search.run(0, start, 0)? {
                search.slots[0] = start;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The ASCII part of a class, or of a literal of one byte.
fn class_of(hir: &Hir) -> Option<Box<[bool; 256]>> {
    let ranges: Vec<_> = match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => class.iter().map(|range| range.start()..=range.end()).collect(),
        HirKind::Literal(literal) if literal.0.len() == 1 => vec![char::from(literal.0[0])..=char::from(literal.0[0])],
        _ => return None,
    };
    let has = |byte: usize| byte < 0x80 && ranges.iter().any(|range| range.contains(&char::from(byte as u8)));
    Some(Box::new(std::array::from_fn(has)))
}

impl Search<'_> {
    fn spend(&mut self, amount: usize) -> Result<(), GaveUp> {
        self.fuel = self.fuel.checked_sub(amount).ok_or(GaveUp)?;
        Ok(())
    }

    /// Whether the steps from `next` on match from `at`. If not, the slots are as they were.
    fn run(&mut self, mut next: usize, mut at: usize, depth: usize) -> Result<bool, GaveUp> {
        self.spend(if depth > MAX_DEPTH { usize::MAX } else { 1 })?;
        while let Some(step) = self.steps.get(next) {
            next += 1;
            let rest = &self.text[at..];
            match *step {
                Step::Literal(ref literal)
                    if literal.len() <= rest.len() && literal.iter().zip(rest).all(|(a, b)| a == b) =>
                {
                    at += literal.len();
                }
                Step::Start if at == 0 => {}
                Step::End if rest.is_empty() => {}
                Step::Literal(_) | Step::Start | Step::End => return Ok(false),
                Step::Jump(target) => next = target,
                Step::Fork(first, _) if self.run(first, at, depth + 1)? => return Ok(true),
                Step::Fork(_, second) => next = second,
                Step::Save(slot) if !self.forks => self.slots[slot] = at,
                Step::Save(slot) => {
                    let old = std::mem::replace(&mut self.slots[slot], at);
                    let found = self.run(next, at, depth + 1)?;
                    self.slots[slot] = if found { self.slots[slot] } else { old };
                    return Ok(found);
                }
                Step::Run { ref class, min, max, is_greedy, follower } => {
                    let rest = &rest[..max.min(rest.len())];
                    let longest = rest.iter().position(|byte| !class[usize::from(*byte)]).unwrap_or(rest.len());
                    self.spend(if matches!(rest.get(longest), Some(0x80..)) { usize::MAX } else { longest })?;
                    if longest < min {
                        return Ok(false);
                    }
                    // Giving back is of no use if what must follow is not of the class.
                    if follower.is_some_and(|byte| !class[usize::from(byte)]) {
                        at += longest;
                        continue;
                    }
                    for tried in 0..longest - min {
                        let end = at + if is_greedy { longest - tried } else { min + tried };
                        if follower.is_none_or(|byte| self.text.get(end) == Some(&byte))
                            && self.run(next, end, depth + 1)?
                        {
                            return Ok(true);
                        }
                    }
                    at += if is_greedy { min } else { longest };
                }
            }
        }
        self.slots[1] = at;
        Ok(!self.must_end || at == self.text.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::random::{Bits, JavaRandom};

    #[test]
    fn it_agrees_with_the_general_engine() {
        let mut random = JavaRandom::new(1);
        let mut pick = |choices: &[&'static str]| choices[random.next_below(choices.len() as i32) as usize];
        let atoms = ["a", "b", "[ab]", "[^a]", ".", "(a)", "(ab|a)", "(?:b|(c))", "([ab]+)", "(b*?c)", "é"];
        let counts = ["", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}"];
        for round in 0..400 {
            let parts = [pick(&["", "^"]), pick(&atoms), pick(&counts), pick(&atoms), pick(&counts), pick(&["", "$"])];
            let pattern = if round % 4 == 0 { parts[1..3].concat() } else { parts.concat() };
            let (program, general) = (Program::compile(&pattern).unwrap(), fancy_regex::Regex::new(&pattern).unwrap());
            for _ in 0..20 {
                let text: String = (0..6).map(|_| pick(&["a", "a", "b", "b", "c", "", "", "é"])).collect();
                if let Some(run) = program.find_run(text.as_bytes(), 0) {
                    assert_eq!(run, general.find(&text).unwrap().map(|found| found.range()), "{pattern} in {text}");
                }
                let mut slots = [UNSET; 32];
                let Ok(found) = program.search(&text, 0..=text.len(), false, &mut slots) else { continue };
                let expected = general.captures(&text).unwrap();
                assert_eq!(found, expected.is_some(), "{pattern} in {text}");
                for (group, span) in expected.iter().flat_map(|groups| groups.iter()).zip(slots.chunks(2)) {
                    assert_eq!(
                        span,
                        group.map_or([UNSET; 2], |group| [group.start(), group.end()]),
                        "{pattern} in {text}"
                    );
                }
            }
        }
    }
}
