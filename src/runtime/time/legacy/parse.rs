//! Reading by a `SimpleDateFormat`, which takes far more than it writes: a number of any length, either form of a name,
//! and any text after the date.

use super::calendar::*;
use super::format::{field_of, is_number, name, offset_style};
use super::{DateFormat, TimeZone, read_custom_offset};
use crate::runtime::exception::{PARSE, REFUSAL};
use crate::runtime::strings::chars::digit;
use crate::runtime::time::now_in_millis;
use crate::runtime::time::pattern::Token;
use crate::runtime::{Context, Result};

/// Beside its own, the zones whose abbreviations a format reads.
const NAMED_ZONES: [&str; 6] =
    ["UTC", "America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "Europe/Paris"];

struct Reader<'a> {
    format: &'a mut DateFormat,
    rest: &'a str,
    calendar: Calendar,
    /// In milliseconds.
    offset: Option<i32>,
    /// Whether the last year in the text was that of a week.
    has_week_year: bool,
    /// For a year of two digits: the earliest moment that it may mean.
    earliest: Option<(i32, i64)>,
    meets_unknown_zone: bool,
}

impl DateFormat {
    /// As in Java, the name of a zone in the text becomes the format's zone.
    pub fn parse(&mut self, cx: &Context, text: &str) -> Result<i64> {
        let calendar = Calendar::cleared(self.zone);
        let mut reader = Reader {
            format: self,
            rest: text,
            calendar,
            offset: None,
            has_week_year: false,
            earliest: None,
            meets_unknown_zone: false,
        };
        match reader.all().filter(|()| reader.rest.len() < text.len()).and_then(|()| reader.moment()) {
            Some(millis) => Ok(millis),
            None if reader.meets_unknown_zone => {
                Err(REFUSAL.throw(cx, format!("sprk does not know the zone in \"{text}\"; real Spark may")))
            }
            None => Err(PARSE.throw(cx, format!("Unparseable date: \"{text}\""))),
        }
    }
}

impl<'a> Reader<'a> {
    fn all(&mut self) -> Option<()> {
        let tokens = self.format.tokens.clone();
        for (index, token) in tokens.iter().enumerate() {
            match *token {
                Token::Quoted(character) | Token::Other(character) => self.rest = self.rest.strip_prefix(character)?,
                Token::Run(letter, count) => match field_of(letter) {
                    Some(field) if is_number(letter, count) => {
                        let abuts =
                            matches!(tokens.get(index + 1), Some(&Token::Run(next, count)) if is_number(next, count));
                        self.numeric(field, letter, count, abuts)?
                    }
                    Some(field) => self.named(field)?,
                    None => self.zone(letter, count)?,
                },
            }
        }
        Some(())
    }

    /// A number keeps to its width only if another abuts it.
    fn numeric(&mut self, field: usize, letter: char, count: usize, abuts: bool) -> Option<()> {
        let room = if abuts { self.rest.get(..count)? } else { self.rest };
        let start = room.trim_start_matches([' ', '\t']);
        let (number, after) = number(start)?;
        self.rest = &self.rest[room.len() - after.len()..];
        let value = match letter {
            'y' | 'Y' if count <= 2 && start.len() - after.len() == 2 && number >= 0 => self.in_century(number),
            'M' | 'L' => number.wrapping_sub(1),
            'h' | 'k' if number == 0 && !self.format.is_lenient => return None,
            'h' if number == 12 => 0,
            'k' if number == 24 => 0,
            'u' if (1..=7).contains(&number) => number % 7 + 1,
            _ => number,
        };
        if field == YEAR {
            self.has_week_year = letter == 'Y';
        }
        self.calendar.set(field, value);
        Some(())
    }

    /// Two digits mean a year from 80 years ago to 20 years ahead.
    fn in_century(&mut self, digits: i32) -> i32 {
        let mut earliest = Calendar::at(self.format.zone, now_in_millis());
        earliest.add(YEAR, -80);
        let first = earliest.get(YEAR);
        let year = first + (digits - first).rem_euclid(100);
        self.earliest = (year == first).then(|| (year, earliest.millis()));
        year
    }

    fn named(&mut self, field: usize) -> Option<()> {
        let values = match field {
            MONTH => 0..12,
            DAY_OF_WEEK => 1..8,
            _ => 0..2,
        };
        let mut forms = [true, false].into_iter().flat_map(|in_full| values.clone().map(move |value| (value, in_full)));
        let (value, rest) =
            forms.find_map(|(value, in_full)| Some((value, after(self.rest, &name(field, value, in_full))?)))?;
        self.rest = rest;
        self.calendar.set(field, value);
        Some(())
    }

    fn zone(&mut self, letter: char, count: usize) -> Option<()> {
        let text = self.rest.trim_start_matches([' ', '\t']);
        let (seconds, rest) = match after(text, "GMT") {
            _ if letter == 'X' || text.starts_with(['+', '-']) => offset_style(letter, count).read(text)?,
            Some(rest) if rest.starts_with(['+', '-']) => {
                let (offset, rest) = rest.split_at_checked(rest.find(':')? + 3)?;
                (read_custom_offset(offset)?, rest)
            }
            Some(rest) => (0, rest),
            None => self.zone_name(text)?,
        };
        (self.offset, self.rest) = (Some(1000 * seconds), rest);
        (seconds.abs() < 24 * 3600).then_some(())
    }

    fn zone_name(&mut self, text: &'a str) -> Option<(i32, &'a str)> {
        let zones = [self.format.zone, TimeZone::system()].into_iter().chain(NAMED_ZONES.into_iter().map(TimeZone::of));
        let mut names = zones.flat_map(|zone| zone.seasons().map(|moment| (zone, moment)));
        let found =
            names.find_map(|(zone, moment)| Some((zone, moment, after(text, &zone.0.abbreviation_at(moment))?)));
        self.meets_unknown_zone = found.is_none() && text.bytes().take_while(u8::is_ascii_alphabetic).count() > 1;
        let (zone, moment, rest) = found?;
        self.format.zone = zone;
        Some((zone.0.offset_at(moment), rest))
    }

    fn moment(&mut self) -> Option<i64> {
        if self.has_week_year {
            self.calendar.prefer_week();
        }
        let (mut millis, mut is_exact) = self.calendar.resolve(self.offset);
        if let Some((year, _)) = self.earliest.filter(|(_, earliest)| millis < *earliest) {
            self.calendar.set(YEAR, year + 100);
            (millis, is_exact) = self.calendar.resolve(self.offset);
        }
        (is_exact || self.format.is_lenient).then_some(millis)
    }
}

/// What follows a name, in either case, at the start of a text.
fn after<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.split_at_checked(name.len()).filter(|(start, _)| start.eq_ignore_ascii_case(name)).map(|(_, rest)| rest)
}

/// A whole number, perhaps with an exponent, and the rest of the text.
fn number(text: &str) -> Option<(i32, &str)> {
    fn signed(text: &str) -> Option<(i64, &str)> {
        let value = |character| u16::try_from(character).map_or(-1, |unit| digit(unit, 10));
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (digits, rest) = unsigned.split_at(unsigned.find(|next| value(next) < 0).unwrap_or(unsigned.len()));
        let size = digits.chars().fold(0_i64, |size, next| size.saturating_mul(10).saturating_add(value(next).into()));
        (!digits.is_empty()).then_some((if unsigned.len() < text.len() { -size } else { size }, rest))
    }
    let (whole, rest) = signed(text)?;
    Some(match rest.strip_prefix('E').and_then(signed) {
        Some((exponent, rest)) => ((whole as f64 * 10_f64.powf(exponent as f64)) as i32, rest),
        None => (if whole == i64::MAX { i32::MAX } else { whole as i32 }, rest),
    })
}
