//! The values of `java.time` that have no time zone.

mod amounts;
mod parse;
mod pattern;

use std::cmp::Ordering;

pub use amounts::{Constant, Duration, Period, Unit};
pub use pattern::Pattern;
use time::{Date, Month};

use super::equality::fold;
use super::exception::{DATE_TIME, Exception, REFUSAL};
use super::{Context, Native, Result, Thrown, Value};

static UNSUPPORTED_PART: Exception = Exception::new("java.time.temporal.UnsupportedTemporalTypeException", &DATE_TIME);

const SECOND: i64 = 1_000_000_000;
const DAY: i64 = 86_400 * SECOND;
const EPOCH: Date = time::OffsetDateTime::UNIX_EPOCH.date();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    LocalDate,
    LocalTime,
    LocalDateTime,
    Instant,
    YearMonth,
}

/// What its form leaves out is that of the first moment of 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Temporal {
    pub form: Form,
    pub date: Date,
    /// Nanoseconds since midnight.
    pub time: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Year,
    QuarterOfYear,
    MonthOfYear,
    DayOfMonth,
    DayOfYear,
    DayOfWeek,
    AmPmOfDay,
    ClockHourOfAmPm,
    HourOfDay,
    MinuteOfHour,
    SecondOfMinute,
    NanoOfSecond,
}

/// The message of a `DateTimeException`.
type Checked<T> = Result<T, String>;

impl Field {
    fn checked(self, value: i64) -> Checked<i64> {
        let (least, most) = match self {
            Field::Year => (-999_999_999, 999_999_999),
            Field::QuarterOfYear => (1, 4),
            Field::MonthOfYear | Field::ClockHourOfAmPm => (1, 12),
            Field::DayOfMonth => (1, 31),
            Field::DayOfYear => (1, 366),
            Field::DayOfWeek => (1, 7),
            Field::AmPmOfDay => (0, 1),
            Field::HourOfDay => (0, 23),
            Field::MinuteOfHour | Field::SecondOfMinute => (0, 59),
            Field::NanoOfSecond => (0, SECOND - 1),
        };
        let shorter = match self {
            Field::DayOfMonth => "28/",
            Field::DayOfYear => "365/",
            _ => "",
        };
        let problem = || format!("Invalid value for {self:?} (valid values {least} - {shorter}{most}): {value}");
        (least..=most).contains(&value).then_some(value).ok_or_else(problem)
    }
}

impl Form {
    fn has(self, field: Field) -> bool {
        match field {
            Field::Year | Field::QuarterOfYear | Field::MonthOfYear => !matches!(self, Form::LocalTime | Form::Instant),
            Field::DayOfMonth | Field::DayOfYear | Field::DayOfWeek => {
                matches!(self, Form::LocalDate | Form::LocalDateTime)
            }
            _ => matches!(self, Form::LocalTime | Form::LocalDateTime),
        }
    }

    fn counts_in(self, unit: Unit) -> bool {
        match self {
            Form::LocalDate => unit >= Unit::Days,
            Form::LocalTime => unit < Unit::Days,
            Form::LocalDateTime => true,
            Form::Instant => unit <= Unit::Days,
            Form::YearMonth => unit >= Unit::Months,
        }
    }
}

/// With `clamps`, a day past the end of the month means its last.
fn date_of(year: i64, month: i64, day: i64, clamps: bool) -> Checked<Date> {
    let year = Field::Year.checked(year)? as i32;
    let month = Month::January.nth_next(Field::MonthOfYear.checked(month)? as u8 - 1);
    match (Field::DayOfMonth.checked(day)? as u8, month.length(year)) {
        (day, last) if day <= last || clamps => {
            Date::from_calendar_date(year, month, day.min(last)).map_err(|_| FAR.into())
        }
        (29, _) => Err(format!("Invalid date 'February 29' as '{year}' is not a leap year")),
        (day, _) => Err(format!("Invalid date '{} {day}'", month.to_string().to_uppercase())),
    }
}

const FAR: &str = "sprk does not support a year of more than four digits; real Spark runs it";

fn time_of([hour, minute, second, nano]: [i64; 4]) -> Checked<i64> {
    let minutes = Field::HourOfDay.checked(hour)? * 60 + Field::MinuteOfHour.checked(minute)?;
    Ok((minutes * 60 + Field::SecondOfMinute.checked(second)?) * SECOND + Field::NanoOfSecond.checked(nano)?)
}

fn invalid(cx: &Context, message: String) -> Thrown {
    if message == FAR { &REFUSAL } else { &DATE_TIME }.throw(cx, message)
}

impl Temporal {
    pub fn of(cx: &Context, form: Form, [year, month, day]: [i32; 3], time: [i32; 4]) -> Result<Temporal> {
        let made = || {
            Ok(Temporal {
                form,
                date: date_of(year.into(), month.into(), day.into(), false)?,
                time: time_of(time.map(i64::from))?,
            })
        };
        made().map_err(|message| invalid(cx, message))
    }

    /// So many nanoseconds after the start of 1970.
    pub fn at(cx: &Context, form: Form, nanos: i128) -> Result<Temporal> {
        let days = if form == Form::LocalTime { 0 } else { nanos.div_euclid(DAY.into()) };
        let date = i32::try_from(days + i128::from(EPOCH.to_julian_day()))
            .ok()
            .and_then(|day| Date::from_julian_day(day).ok());
        let date = date.ok_or_else(|| invalid(cx, FAR.into()))?;
        Ok(Temporal { form, date, time: nanos.rem_euclid(DAY.into()) as i64 }.as_form(form))
    }

    pub fn as_form(self, form: Form) -> Temporal {
        match form {
            Form::LocalDate => Temporal { form, time: 0, ..self },
            Form::LocalTime => Temporal { form, date: EPOCH, ..self },
            Form::YearMonth => Temporal { form, date: self.date.replace_day(1).unwrap_or(self.date), time: 0 },
            Form::LocalDateTime | Form::Instant => Temporal { form, ..self },
        }
    }

    pub fn epoch_day(self) -> i64 {
        (self.date.to_julian_day() - EPOCH.to_julian_day()).into()
    }

    pub fn nanos(self) -> i128 {
        i128::from(self.epoch_day()) * i128::from(DAY) + i128::from(self.time)
    }

    pub fn get(self, field: Field) -> i32 {
        let (month, seconds) = (u8::from(self.date.month()).into(), (self.time / SECOND) as i32);
        match field {
            Field::Year => self.date.year(),
            Field::QuarterOfYear => (month + 2) / 3,
            Field::MonthOfYear => month,
            Field::DayOfMonth => self.date.day().into(),
            Field::DayOfYear => self.date.ordinal().into(),
            Field::DayOfWeek => self.date.weekday().number_from_monday().into(),
            Field::AmPmOfDay => seconds / 43_200,
            Field::ClockHourOfAmPm => (seconds / 3600 + 11) % 12 + 1,
            Field::HourOfDay => seconds / 3600,
            Field::MinuteOfHour => seconds / 60 % 60,
            Field::SecondOfMinute => seconds % 60,
            Field::NanoOfSecond => (self.time % SECOND) as i32,
        }
    }

    /// With another year, month, day of the month, hour, minute, second or nanosecond.
    pub fn with(self, cx: &Context, changed: Field, value: i32) -> Result<Temporal> {
        let part = |field| i64::from(if field == changed { value } else { self.get(field) });
        let [year, month, day] = [Field::Year, Field::MonthOfYear, Field::DayOfMonth].map(part);
        let time = [Field::HourOfDay, Field::MinuteOfHour, Field::SecondOfMinute, Field::NanoOfSecond].map(part);
        let made = || {
            Ok(Temporal {
                date: date_of(year, month, day, changed != Field::DayOfMonth)?,
                time: time_of(time)?,
                ..self
            })
        };
        made().map_err(|message| invalid(cx, message))
    }

    fn months(self) -> i64 {
        i64::from(self.date.year()) * 12 + i64::from(self.get(Field::MonthOfYear)) - 1
    }

    fn require(self, cx: &Context, unit: Unit) -> Result<()> {
        if self.form.counts_in(unit) {
            Ok(())
        } else {
            Err(UNSUPPORTED_PART.throw(cx, format!("Unsupported unit: {unit:?}")))
        }
    }

    pub fn plus(self, cx: &Context, amount: i64, unit: Unit) -> Result<Temporal> {
        self.require(cx, unit)?;
        let Some(months) = unit.months() else {
            return Temporal::at(cx, self.form, self.nanos() + i128::from(amount) * i128::from(unit.nanos()));
        };
        let months = self.months().saturating_add(amount.saturating_mul(months));
        let date = date_of(months.div_euclid(12), months.rem_euclid(12) + 1, self.date.day().into(), true);
        date.map(|date| Temporal { date, ..self }).map_err(|message| invalid(cx, message))
    }

    pub fn truncated(self, cx: &Context, unit: Unit) -> Result<Temporal> {
        if unit > Unit::Days {
            return Err(UNSUPPORTED_PART.throw(cx, "Unit is too large to be used for truncation"));
        }
        Ok(Temporal { time: self.time - self.time % unit.nanos(), ..self })
    }

    pub fn plus_duration(self, cx: &Context, duration: Duration) -> Result<Temporal> {
        self.require(cx, Unit::Seconds)?;
        Temporal::at(cx, self.form, self.nanos() + duration.0)
    }

    pub fn duration_until(self, cx: &Context, end: Temporal) -> Result<Duration> {
        self.require(cx, Unit::Seconds)?;
        Ok(Duration(self.like_this(cx, end)?.nanos() - self.nanos()))
    }

    /// The number of whole units.
    pub fn until(self, cx: &Context, end: Temporal, unit: Unit) -> Result<i64> {
        let end = self.like_this(cx, end)?;
        self.require(cx, unit)?;
        let Some(size) = unit.months() else {
            return Ok(((end.nanos() - self.nanos()) / i128::from(unit.nanos())) as i64);
        };
        let packed = |it: Temporal| {
            i128::from(it.months() * 32 + i64::from(it.date.day())) * i128::from(DAY) + i128::from(it.time)
        };
        Ok(((packed(end) - packed(self)) / i128::from(32 * DAY)) as i64 / size)
    }

    /// Another value in this one's form, if it has all that the form needs.
    pub fn like_this(self, cx: &Context, other: Temporal) -> Result<Temporal> {
        let fields = [Field::Year, Field::DayOfMonth, Field::HourOfDay];
        if self.form == other.form
            || self.form != Form::Instant && fields.iter().all(|it| other.form.has(*it) || !self.form.has(*it))
        {
            return Ok(other.as_form(self.form));
        }
        let (wanted, class) = (self.form, other.class_name());
        Err(DATE_TIME
            .throw(cx, format!("Unable to obtain {wanted:?} from TemporalAccessor: {} of type {class}", other.text())))
    }

    /// What `compareTo` gives: for dates, the first difference of their fields.
    pub fn difference(self, other: Temporal) -> i32 {
        let fields = [Field::Year, Field::MonthOfYear, Field::DayOfMonth].into_iter().filter(|it| self.form.has(*it));
        let first = fields.map(|field| self.get(field) - other.get(field)).find(|difference| *difference != 0);
        first.unwrap_or(self.cmp(&other) as i32)
    }

    fn text(self) -> String {
        let [year, month, day] = [Field::Year, Field::MonthOfYear, Field::DayOfMonth].map(|field| self.get(field));
        let [hour, minute, second, nano] =
            [Field::HourOfDay, Field::MinuteOfHour, Field::SecondOfMinute, Field::NanoOfSecond]
                .map(|field| self.get(field));
        let month = format!("{}{:04}-{month:02}", if year < 0 { "-" } else { "" }, year.abs());
        let time = match nano {
            0 if second == 0 && self.form != Form::Instant => format!("{hour:02}:{minute:02}"),
            0 => format!("{hour:02}:{minute:02}:{second:02}"),
            _ => format!("{hour:02}:{minute:02}:{second:02}.{}", format!("{nano:09}").trim_end_matches("000")),
        };
        match self.form {
            Form::LocalDate => format!("{month}-{day:02}"),
            Form::LocalTime => time,
            Form::LocalDateTime => format!("{month}-{day:02}T{time}"),
            Form::Instant => format!("{month}-{day:02}T{time}Z"),
            Form::YearMonth => month,
        }
    }
}

impl Native for Temporal {
    fn class_name(&self) -> &str {
        match self.form {
            Form::LocalDate => "java.time.LocalDate",
            Form::LocalTime => "java.time.LocalTime",
            Form::LocalDateTime => "java.time.LocalDateTime",
            Form::Instant => "java.time.Instant",
            Form::YearMonth => "java.time.YearMonth",
        }
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        Ok(Some(self.text()))
    }

    fn equals(&self, _: &mut Context, other: &Value) -> Result<bool> {
        Ok(other.as_native() == Some(self))
    }

    fn hash(&self, cx: &mut Context) -> Result<Option<i32>> {
        let [year, month, day] = [Field::Year, Field::MonthOfYear, Field::DayOfMonth].map(|field| self.get(field));
        let (of_date, of_time) = ((year & !0x7FF) ^ ((year << 11) + (month << 6) + day), fold(self.time as u64));
        Ok(Some(match self.form {
            Form::LocalDate | Form::LocalDateTime => of_date ^ of_time,
            Form::LocalTime => of_time,
            Form::Instant => return Duration(self.nanos()).hash(cx),
            Form::YearMonth => year ^ month << 27,
        }))
    }

    fn compare(&self, _: &mut Context, other: &Value) -> Result<Option<Ordering>> {
        Ok(other.as_native().map(|other| self.cmp(other)))
    }
}
