//! A `GregorianCalendar` of the United States: weeks start on Sunday, and the first has the first day.
//!
//! A field may be set to any number, and overflows into its neighbours. Where fields disagree, the one set last wins.

use super::TimeZone;
use crate::runtime::exception::{ARRAY_INDEX, REFUSAL};
use crate::runtime::{Context, Result};

pub const ERA: usize = 0;
pub const YEAR: usize = 1;
pub const MONTH: usize = 2;
pub const WEEK_OF_YEAR: usize = 3;
pub const WEEK_OF_MONTH: usize = 4;
pub const DAY_OF_MONTH: usize = 5;
pub const DAY_OF_YEAR: usize = 6;
pub const DAY_OF_WEEK: usize = 7;
pub const DAY_OF_WEEK_IN_MONTH: usize = 8;
pub const AM_PM: usize = 9;
pub const HOUR: usize = 10;
pub const HOUR_OF_DAY: usize = 11;
pub const MINUTE: usize = 12;
pub const SECOND: usize = 13;
pub const MILLISECOND: usize = 14;
const FIELDS: usize = 15;

const DAY: i64 = 86_400_000;
const SUNDAY: i64 = 1;

/// 15 October 1582. The days before it are those of the Julian calendar.
const FIRST_GREGORIAN_DAY: i64 = -141_427;

const UNSET: u64 = 0;
const COMPUTED: u64 = 1;

#[derive(Clone)]
pub struct Calendar {
    zone: TimeZone,
    /// `None` once a field has been set.
    millis: Option<i64>,
    fields: [i32; FIELDS],
    /// When each field was set: a later one has a greater number.
    stamps: [u64; FIELDS],
}

/// The field with one of Java's numbers.
pub fn field(cx: &Context, number: i32) -> Result<usize> {
    match number as usize {
        field @ ..FIELDS => Ok(field),
        FIELDS..17 => Err(REFUSAL.throw(cx, "sprk's `Calendar` has no fields for offsets; real Spark's has")),
        _ => Err(ARRAY_INDEX.throw(cx, format!("Index {number} out of bounds for length 17"))),
    }
}

impl Calendar {
    pub fn at(zone: TimeZone, millis: i64) -> Calendar {
        Calendar {
            zone,
            millis: Some(millis),
            fields: fields_at(millis, zone.offset_at(millis)),
            stamps: [COMPUTED; _],
        }
    }

    pub fn cleared(zone: TimeZone) -> Calendar {
        Calendar { zone, millis: None, fields: [0; _], stamps: [UNSET; _] }
    }

    pub fn zone(&self) -> TimeZone {
        self.zone
    }

    /// Fields that have been set and not yet used will count in the new zone.
    pub fn set_zone(&mut self, zone: TimeZone) {
        *self = self.millis.map_or(Calendar { zone, ..*self }, |millis| Calendar::at(zone, millis));
    }

    pub fn set(&mut self, field: usize, value: i32) {
        let latest = self.stamps.iter().fold(COMPUTED, |latest, stamp| latest.max(*stamp));
        (self.fields[field], self.stamps[field], self.millis) = (value, latest + 1, None);
    }

    pub fn get(&mut self, field: usize) -> i32 {
        self.millis();
        self.fields[field]
    }

    pub fn millis(&mut self) -> i64 {
        self.millis.unwrap_or_else(|| {
            let millis = self.zone.moment_of(self.local_millis());
            *self = Calendar::at(self.zone, millis);
            millis
        })
    }

    /// The moment that the fields name, at an offset of their own or else in the zone, and whether none overflowed.
    pub(super) fn resolve(&self, offset: Option<i32>) -> (i64, bool) {
        let local = self.local_millis();
        let millis = offset.map_or_else(|| self.zone.moment_of(local), |offset| local.wrapping_sub(offset.into()));
        let real = fields_at(millis, offset.unwrap_or_else(|| self.zone.offset_at(millis)));
        (millis, (0..FIELDS).all(|field| self.stamps[field] <= COMPUTED || self.fields[field] == real[field]))
    }

    /// A day that the new month lacks becomes its last. Days keep the time on the clock, and hours do not.
    pub fn add(&mut self, field: usize, amount: i32) {
        if amount == 0 {
            return;
        }
        let (millis, amount) = (self.millis(), i64::from(amount));
        let moved = match field {
            ERA => return self.set(ERA, (i64::from(self.fields[ERA]) + amount).clamp(0, 1) as i32),
            YEAR | MONTH => return self.add_months(field, if field == YEAR { 12 * amount } else { amount }),
            HOUR | HOUR_OF_DAY => millis.wrapping_add(amount * 3_600_000),
            MINUTE => millis.wrapping_add(amount * 60_000),
            SECOND => millis.wrapping_add(amount * 1000),
            MILLISECOND => millis.wrapping_add(amount),
            AM_PM => self.on_the_clock(millis, amount * DAY / 2),
            DAY_OF_MONTH | DAY_OF_YEAR | DAY_OF_WEEK => self.on_the_clock(millis, amount * DAY),
            _ => self.on_the_clock(millis, amount * 7 * DAY),
        };
        *self = Calendar::at(self.zone, moved);
    }

    pub fn days_in_month(&mut self) -> i32 {
        self.millis();
        month_length(self.months(), self.is_julian()) as i32
    }

    /// The year in which its week ends.
    pub(super) fn week_year(&mut self) -> i32 {
        let is_next = self.get(MONTH) == 11 && self.get(WEEK_OF_YEAR) == 1;
        self.year() as i32 + i32::from(is_next)
    }

    /// Takes the year for that of a week. The day is then named by the week alone, which is the first if none was set.
    pub(super) fn prefer_week(&mut self) {
        let mut week = Calendar::cleared(self.zone);
        week.set(YEAR, self.fields[YEAR]);
        week.set(WEEK_OF_YEAR, self.value(WEEK_OF_YEAR).unwrap_or(1) as i32);
        week.set(DAY_OF_WEEK, self.value(DAY_OF_WEEK).unwrap_or(SUNDAY) as i32);
        [YEAR, MONTH, DAY_OF_MONTH].into_iter().for_each(|field| self.set(field, week.get(field)));
    }

    fn add_months(&mut self, field: usize, amount: i64) {
        let months = self.months() + amount;
        let year = months.div_euclid(12);
        if year != self.year() {
            self.set(ERA, (year > 0).into());
            self.set(YEAR, if year > 0 { year } else { 1 - year } as i32);
        }
        if field == MONTH {
            self.set(MONTH, months.rem_euclid(12) as i32);
        }
        let last = month_length(months, self.is_julian()) as i32;
        if self.fields[DAY_OF_MONTH] > last {
            self.set(DAY_OF_MONTH, last);
        }
    }

    /// Later by so much on the zone's clocks, unless making up for a change of their offset would change the day.
    fn on_the_clock(&self, millis: i64, length: i64) -> i64 {
        let (before, moved) = (self.zone.offset_at(millis), millis.wrapping_add(length));
        let adjusted = moved.wrapping_add((before - self.zone.offset_at(moved)).into());
        let day = |millis: i64, offset: i32| millis.wrapping_add(offset.into()).div_euclid(DAY);
        if day(adjusted, self.zone.offset_at(adjusted)) == day(moved, before) { adjusted } else { moved }
    }

    fn value(&self, field: usize) -> Option<i64> {
        (self.stamps[field] != UNSET).then(|| self.fields[field].into())
    }

    /// 1 BC is 0.
    fn year(&self) -> i64 {
        let year = self.value(YEAR).unwrap_or(1970);
        if self.value(ERA) == Some(0) { 1 - year } else { year }
    }

    fn months(&self) -> i64 {
        12 * self.year() + i64::from(self.fields[MONTH])
    }

    fn is_julian(&self) -> bool {
        first_day(self.months() + 1, false) < FIRST_GREGORIAN_DAY
    }

    /// When the later of two fields was set, if both are.
    fn both(&self, first: usize, second: usize) -> u64 {
        let [first, second] = [self.stamps[first], self.stamps[second]];
        if first.min(second) == UNSET { UNSET } else { first.max(second) }
    }

    fn local_millis(&self) -> i64 {
        let part = |field: usize| i64::from(self.fields[field]);
        let is_whole_day = self.stamps[HOUR_OF_DAY] != UNSET && self.stamps[HOUR_OF_DAY] >= self.both(HOUR, AM_PM);
        let hour = if is_whole_day { part(HOUR_OF_DAY) } else { part(HOUR) + 12 * part(AM_PM) };
        let time = ((hour * 60 + part(MINUTE)) * 60 + part(SECOND)) * 1000 + part(MILLISECOND);
        let [gregorian, julian] = [false, true].map(|is_julian| self.day(is_julian) + time.div_euclid(DAY));
        let day = if gregorian >= FIRST_GREGORIAN_DAY { gregorian } else { julian };
        day.wrapping_mul(DAY).wrapping_add(time.rem_euclid(DAY))
    }

    fn day(&self, is_julian: bool) -> i64 {
        let (month, year) = (first_day(self.months(), is_julian), first_day(12 * self.year(), is_julian));
        let (weekday, field) = (self.value(DAY_OF_WEEK).unwrap_or(SUNDAY), self.deciding_field());
        let count = self.value(field).unwrap_or(1);
        let in_week = |first| on_or_before(on_or_before(first, SUNDAY) + 6, weekday) + 7 * (count - 1);
        match field {
            DAY_OF_MONTH => month + count - 1,
            DAY_OF_YEAR => year + count - 1,
            WEEK_OF_MONTH => in_week(month),
            WEEK_OF_YEAR => in_week(year),
            _ if count >= 0 => on_or_before(month + 7 * count - 1, weekday),
            _ => on_or_before(first_day(self.months() + 1, is_julian) + 7 * (count + 1) - 1, weekday),
        }
    }

    /// Which of the ways to name a day counts.
    fn deciding_field(&self) -> usize {
        let stamps = &self.stamps;
        let weeks = [WEEK_OF_MONTH, DAY_OF_WEEK_IN_MONTH, WEEK_OF_YEAR];
        let mut with_weekday = weeks.map(|field| self.both(field, DAY_OF_WEEK));
        let latest = |weeks: [u64; 3]| weeks.into_iter().fold(stamps[DAY_OF_MONTH].max(stamps[DAY_OF_YEAR]), u64::max);
        if latest(with_weekday) == UNSET {
            with_weekday = weeks.map(|field| stamps[field]);
            with_weekday[1] = with_weekday[1].max(stamps[DAY_OF_WEEK]);
        }
        let (latest, [of_month, in_month, _]) = (latest(with_weekday), with_weekday);
        let wins = |stamp, field: usize| stamp == latest && stamps[field] >= stamps[WEEK_OF_YEAR];
        if latest == stamps[DAY_OF_MONTH] {
            DAY_OF_MONTH
        } else if wins(of_month, WEEK_OF_MONTH) || wins(in_month, DAY_OF_WEEK_IN_MONTH) {
            let is_later = (of_month, stamps[WEEK_OF_MONTH]) >= (in_month, stamps[DAY_OF_WEEK_IN_MONTH]);
            if is_later { WEEK_OF_MONTH } else { DAY_OF_WEEK_IN_MONTH }
        } else if latest == stamps[DAY_OF_YEAR] {
            DAY_OF_YEAR
        } else {
            WEEK_OF_YEAR
        }
    }
}

/// Of a month counted from January of the year 0, in days since the start of 1970.
fn first_day(months: i64, is_julian: bool) -> i64 {
    // Years start in March here, so that a leap day ends one.
    let (year, month) = ((months - 2).div_euclid(12), (months - 2).rem_euclid(12));
    let dropped = if is_julian { 2 } else { year.div_euclid(100) - year.div_euclid(400) };
    365 * year + year.div_euclid(4) - dropped + (153 * month + 2) / 5 - 719_468
}

fn month_length(months: i64, is_julian: bool) -> i64 {
    first_day(months + 1, is_julian) - first_day(months, is_julian)
}

fn on_or_before(day: i64, weekday: i64) -> i64 {
    // 1970 began on a Thursday, which is 5.
    day - (day + 5 - weekday).rem_euclid(7)
}

fn fields_at(millis: i64, offset: i32) -> [i32; FIELDS] {
    let local = millis.saturating_add(offset.into());
    let (day, time) = (local.div_euclid(DAY), local.rem_euclid(DAY));
    let is_julian = day < FIRST_GREGORIAN_DAY;
    let four_centuries = first_day(4800, is_julian) - first_day(0, is_julian);
    let mut months = 1970 * 12 + (day * 4800).div_euclid(four_centuries) + 2;
    while first_day(months, is_julian) > day {
        months -= 1;
    }
    let (year, sunday) = (months.div_euclid(12), on_or_before(day, SUNDAY));
    let new_year = |year: i64| first_day(12 * year, year <= 1582);
    let (in_month, hour) = (day - first_day(months, is_julian), time / 3_600_000);
    let week_from = |first| (sunday - on_or_before(first, SUNDAY)) / 7 + 1;
    let mut fields = [0; FIELDS];
    fields[ERA] = (year > 0).into();
    fields[YEAR] = if year > 0 { year } else { 1 - year };
    fields[MONTH] = months.rem_euclid(12);
    fields[WEEK_OF_YEAR] = if sunday + 6 >= new_year(year + 1) { 1 } else { week_from(new_year(year)) };
    fields[WEEK_OF_MONTH] = week_from(day - in_month);
    fields[DAY_OF_MONTH] = in_month + 1;
    fields[DAY_OF_YEAR] = day - new_year(year) + 1;
    fields[DAY_OF_WEEK] = day - sunday + 1;
    fields[DAY_OF_WEEK_IN_MONTH] = in_month / 7 + 1;
    fields[AM_PM..].copy_from_slice(&[hour / 12, hour % 12, hour, time / 60_000 % 60, time / 1000 % 60, time % 1000]);
    fields.map(|value| value as i32)
}
