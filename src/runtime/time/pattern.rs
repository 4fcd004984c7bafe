//! A `DateTimeFormatter`: its pattern, and writing by it.

use std::iter::Peekable;
use std::str::Chars;

use super::{Constant, Field, Form, Temporal, UNSUPPORTED_PART};
use crate::runtime::exception::{ILLEGAL_ARGUMENT, REFUSAL};
use crate::runtime::{Context, Native, Result, Shipping};

pub struct Pattern {
    pub(super) items: Vec<Item>,
    /// The ISO formats reject 30 February, which the others read as the month's last day.
    pub(super) is_strict: bool,
}

pub(super) enum Item {
    Literal(char),
    /// With the least and the most digits.
    Number(Field, usize, usize),
    /// Two digits, of a year from 2000 on.
    ShortYear,
    /// Of a second, with the least and the most digits. With no least, it brings its own point.
    Fraction(usize, usize),
    /// In full, or in three letters.
    Name(Field, bool),
    /// `[…]`
    Optional(Vec<Item>),
}

/// As many digits as there are.
pub(super) const ANY_WIDTH: usize = 18;

/// How deep `[…]` may nest.
const MAX_DEPTH: usize = 32;

impl Pattern {
    pub fn new(cx: &Context, pattern: &str) -> Result<Pattern> {
        Ok(Pattern { items: items(cx, pattern, &mut pattern.chars().peekable(), 0)?, is_strict: false })
    }

    /// `20240131`
    pub fn basic_date() -> Pattern {
        let items = [(Field::Year, 4), (Field::MonthOfYear, 2), (Field::DayOfMonth, 2)];
        Pattern { items: items.map(|(field, width)| Item::Number(field, width, width)).into(), is_strict: true }
    }

    pub fn iso(form: Form) -> Pattern {
        let two = |before, field| [Item::Literal(before), Item::Number(field, 2, 2)];
        let mut items = Vec::new();
        if form != Form::LocalTime {
            items.push(Item::Number(Field::Year, 4, ANY_WIDTH));
            items.extend(two('-', Field::MonthOfYear));
            items.extend(two('-', Field::DayOfMonth).into_iter().filter(|_| form != Form::YearMonth));
        }
        if !matches!(form, Form::LocalDate | Form::YearMonth) {
            items.extend(two('T', Field::HourOfDay).into_iter().skip(usize::from(form == Form::LocalTime)));
            items.extend(two(':', Field::MinuteOfHour));
            let seconds = two(':', Field::SecondOfMinute).into_iter().chain([Item::Fraction(0, 9)]);
            match form {
                Form::Instant => items.extend(seconds.chain([Item::Literal('Z')])),
                _ => items.push(Item::Optional(seconds.collect())),
            }
        }
        Pattern { items, is_strict: true }
    }

    pub fn format(&self, cx: &Context, value: Temporal) -> Result<String> {
        write(&self.items, value).map_err(|field| UNSUPPORTED_PART.throw(cx, format!("Unsupported field: {field:?}")))
    }
}

fn items(cx: &Context, pattern: &str, rest: &mut Peekable<Chars>, depth: usize) -> Result<Vec<Item>> {
    let mut all = Vec::new();
    while let Some(next) = rest.next() {
        match next {
            '\'' if rest.next_if_eq(&'\'').is_some() => all.push(Item::Literal('\'')),
            '\'' => loop {
                match rest.next() {
                    Some('\'') if rest.next_if_eq(&'\'').is_none() => break,
                    Some(quoted) => all.push(Item::Literal(quoted)),
                    None => {
                        return Err(ILLEGAL_ARGUMENT
                            .throw(cx, format!("Pattern ends with an incomplete string literal: {pattern}")));
                    }
                }
            },
            '[' if depth < MAX_DEPTH => all.push(Item::Optional(items(cx, pattern, rest, depth + 1)?)),
            ']' if depth > 0 => break,
            '[' | ']' | '{' | '}' | '#' => {
                return Err(ILLEGAL_ARGUMENT.throw(cx, format!("Pattern includes reserved character: '{next}'")));
            }
            letter if letter.is_ascii_alphabetic() => {
                let count = 1 + std::iter::from_fn(|| rest.next_if_eq(&letter)).count();
                all.push(lettered(cx, letter, count)?);
            }
            other => all.push(Item::Literal(other)),
        }
    }
    Ok(all)
}

fn lettered(cx: &Context, letter: char, count: usize) -> Result<Item> {
    let number = |field| Item::Number(field, count, if count == 1 { ANY_WIDTH } else { count });
    Ok(match (letter, count) {
        ('y' | 'u', 2) => Item::ShortYear,
        ('y' | 'u', 1 | 4) => Item::Number(Field::Year, count, ANY_WIDTH),
        ('Q', 1 | 2) => number(Field::QuarterOfYear),
        ('M', 1 | 2) => number(Field::MonthOfYear),
        ('M', 3 | 4) => Item::Name(Field::MonthOfYear, count == 4),
        ('d', 1 | 2) => number(Field::DayOfMonth),
        ('D', 1..=3) => Item::Number(Field::DayOfYear, count, 3),
        ('E', 1..=4) => Item::Name(Field::DayOfWeek, count == 4),
        ('a', 1) => Item::Name(Field::AmPmOfDay, true),
        ('h', 1 | 2) => number(Field::ClockHourOfAmPm),
        ('H', 1 | 2) => number(Field::HourOfDay),
        ('m', 1 | 2) => number(Field::MinuteOfHour),
        ('s', 1 | 2) => number(Field::SecondOfMinute),
        ('S', 1..=9) => Item::Fraction(count, count),
        _ if "bCfIiJjloPRrTtU".contains(letter) => {
            return Err(ILLEGAL_ARGUMENT.throw(cx, format!("Unknown pattern letter: {letter}")));
        }
        _ => {
            let letters = letter.to_string().repeat(count);
            return Err(
                REFUSAL.throw(cx, format!("sprk does not support `{letters}` in a date pattern; real Spark may"))
            );
        }
    })
}

pub(super) fn name_of(field: Field, number: i32, in_full: bool) -> String {
    let mut name = match field {
        Field::MonthOfYear => Constant::Month(number).name(),
        Field::DayOfWeek => Constant::Day(number).name(),
        _ => if number == 0 { "AM" } else { "PM" }.into(),
    };
    name.truncate(if in_full { name.len() } else { 3 });
    name
}

/// The error is a field that the value lacks.
fn write(items: &[Item], value: Temporal) -> Result<String, Field> {
    let get = |field| value.form.has(field).then(|| value.get(field)).ok_or(field);
    let text = |item: &Item| {
        Ok(match *item {
            Item::Literal(character) => character.into(),
            Item::Number(field, width, _) => format!("{:0width$}", get(field)?),
            Item::ShortYear => format!("{:02}", get(Field::Year)?.abs() % 100),
            Item::Fraction(0, _) => {
                format!(".{:09}", get(Field::NanoOfSecond)?).trim_end_matches('0').trim_end_matches('.').into()
            }
            Item::Fraction(width, _) => format!("{:09}", get(Field::NanoOfSecond)?)[..width].into(),
            Item::Name(field, in_full) => name_of(field, get(field)?, in_full),
            Item::Optional(ref inner) => write(inner, value).unwrap_or_default(),
        })
    };
    items.iter().map(text).collect()
}

impl Native for Pattern {
    fn class_name(&self) -> &str {
        "java.time.format.DateTimeFormatter"
    }

    fn shipping(&self) -> Shipping {
        Shipping::Refused
    }
}
