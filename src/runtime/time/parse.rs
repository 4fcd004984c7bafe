//! Reading a date or a time by a pattern: first its fields, then what they mean together.

use super::pattern::{ANY_WIDTH, Item, name_of};
use super::{Checked, DAY, EPOCH, FAR, Field, Form, Pattern, Temporal, date_of, time_of};
use crate::runtime::exception::DATE_PARSE;
use crate::runtime::{Context, Result};

/// Java quotes no more of a text than this.
const QUOTED: usize = 64;

#[derive(Default)]
struct Fields(Vec<(Field, i64)>);

impl Pattern {
    pub fn parse(&self, cx: &Context, text: &str, form: Form) -> Result<Temporal> {
        let (mut fields, index) =
            (Fields::default(), |rest: &str| text[..text.len() - rest.len()].encode_utf16().count());
        let problem = match fields.read(&self.items, text) {
            Ok("") => match fields.resolve(form, self.is_strict) {
                Ok(value) => return Ok(value),
                Err(reason) => format!(": {reason}"),
            },
            Ok(rest) => format!(", unparsed text found at index {}", index(rest)),
            Err(rest) => format!(" at index {}", index(rest)),
        };
        let quoted = text.char_indices().nth(QUOTED).map_or(text.into(), |(end, _)| format!("{}...", &text[..end]));
        Err(DATE_PARSE.throw(cx, format!("Text '{quoted}' could not be parsed{problem}")))
    }
}

impl Fields {
    fn get(&self, field: Field) -> Option<i64> {
        self.0.iter().find(|(own, _)| *own == field).map(|(_, value)| *value)
    }

    /// Gives what is left of the text: after the items, or as the error from where one did not fit.
    fn read<'a>(&mut self, items: &[Item], mut text: &'a str) -> Result<&'a str, &'a str> {
        for (index, item) in items.iter().enumerate() {
            // In `yyyyMMdd`, the year leaves four digits for what follows it.
            let reserved = items[index + 1..].iter().map_while(fixed_width).sum();
            let digits = |text: &'a str, least: usize, most: usize| {
                let count = text.bytes().take_while(u8::is_ascii_digit).count();
                let taken = count.saturating_sub(reserved).clamp(least.max(1), most);
                text.get(..taken)
                    .filter(|_| taken <= count)
                    .and_then(|all| Some((all.parse::<i64>().ok()?, taken)))
                    .ok_or(text)
            };
            let (field, value, length) = match *item {
                Item::Literal(character) => {
                    text = text.strip_prefix(character).ok_or(text)?;
                    continue;
                }
                Item::Optional(ref inner) => {
                    let before = self.0.len();
                    text = self.read(inner, text).inspect_err(|_| self.0.truncate(before)).unwrap_or(text);
                    continue;
                }
                Item::Fraction(0, _) if !text.starts_with('.') => continue,
                Item::Fraction(least, most) => {
                    let point = usize::from(least == 0);
                    let (number, length) = digits(&text[point..], least, most)?;
                    (Field::NanoOfSecond, number * 10_i64.pow(9 - length as u32), point + length)
                }
                Item::Number(field, least, most) => match digits(text, least, most)? {
                    (_, length) if most == ANY_WIDTH && least > 1 && length > least => return Err(text),
                    (number, length) => (field, number, length),
                },
                Item::ShortYear => (Field::Year, 2000 + digits(text, 2, 2)?.0, 2),
                Item::Name(field, in_full) => {
                    let numbers = (0..=12).filter(|number| field.checked(*number).is_ok());
                    let mut names = numbers.map(|number| (number, name_of(field, number as i32, in_full)));
                    let (number, name) = names.find(|(_, name)| text.starts_with(name)).ok_or(text)?;
                    (field, number, name.len())
                }
            };
            self.0.push((field, value));
            text = &text[length..];
        }
        Ok(text)
    }

    fn resolve(&self, form: Form, is_strict: bool) -> Checked<Temporal> {
        let (date, time) = (self.date(form, is_strict)?, self.time(is_strict)?);
        let found = Temporal { form: Form::LocalDateTime, date: date.unwrap_or(EPOCH), time: time.unwrap_or(0) % DAY };
        if let Some(day) =
            self.get(Field::DayOfWeek).filter(|day| date.is_some() && *day != i64::from(found.get(Field::DayOfWeek)))
        {
            let (real, date) = (found.get(Field::DayOfWeek), found.as_form(Form::LocalDate).text());
            return Err(format!(
                "Conflict found: Field DayOfWeek {real} differs from DayOfWeek {day} derived from {date}"
            ));
        }
        let needs_time = !matches!(form, Form::LocalDate | Form::YearMonth);
        if form != Form::LocalTime && date.is_none() || needs_time && time.is_none() {
            let known = date.map(|_| Form::LocalDate).or(time.map(|_| Form::LocalTime));
            let known = known.map(|form| format!(" resolved to {}", found.as_form(form).text())).unwrap_or_default();
            return Err(format!(
                "Unable to obtain {form:?} from TemporalAccessor: {{}},ISO{known} of type java.time.format.Parsed"
            ));
        }
        let date = if time == Some(DAY) { found.date.next_day().ok_or(FAR)? } else { found.date };
        Ok(Temporal { date, ..found }.as_form(form))
    }

    fn date(&self, form: Form, is_strict: bool) -> Checked<Option<time::Date>> {
        let day = self.get(Field::DayOfMonth).or((form == Form::YearMonth).then_some(1));
        match (self.get(Field::Year), self.get(Field::MonthOfYear).zip(day), self.get(Field::DayOfYear)) {
            (Some(year), Some((month, day)), _) => date_of(year, month, day, !is_strict).map(Some),
            (Some(year), None, Some(day)) => {
                let date = date_of(year, 1, 1, false)?.replace_ordinal(Field::DayOfYear.checked(day)? as u16);
                date.map(Some).map_err(|_| format!("Invalid date 'DayOfYear 366' as '{year}' is not a leap year"))
            }
            _ => Ok(None),
        }
    }

    /// 24:00 gives a whole day.
    fn time(&self, is_strict: bool) -> Checked<Option<i64>> {
        let on_clock = self
            .get(Field::ClockHourOfAmPm)
            .map(|hour| if hour == 0 { Ok(0) } else { Field::ClockHourOfAmPm.checked(hour) });
        let from_clock =
            on_clock.transpose()?.zip(self.get(Field::AmPmOfDay)).map(|(hour, half)| half * 12 + hour % 12);
        let Some(hour) = self.get(Field::HourOfDay).or(from_clock) else { return Ok(None) };
        let [minute, second, nano] =
            [Field::MinuteOfHour, Field::SecondOfMinute, Field::NanoOfSecond].map(|field| self.get(field).unwrap_or(0));
        match [hour, minute, second, nano] {
            [24, 0, 0, 0] if !is_strict => Ok(Some(DAY)),
            time => time_of(time).map(Some),
        }
    }
}

fn fixed_width(item: &Item) -> Option<usize> {
    match *item {
        Item::Number(_, least, most) | Item::Fraction(least, most) => (least == most).then_some(least),
        Item::ShortYear => Some(2),
        _ => None,
    }
}
