//! Finds the date in the path of a report, by which some engines keep their runs apart.

use regex::bytes::{Regex, RegexBuilder};
use std::ops::Range;
use std::sync::LazyLock;

const MILLISECONDS_PER_DAY: u64 = 24 * 60 * 60 * 1000;

/// A day with an optional time, as in `2026-03-01.09-15-42` and `202603010915`, or else the
/// milliseconds since 1970.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let day = r"20\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?(?:0[1-9]|[12]\d|3[01])";
    let time = r"[-_.T ]?(?:[01]\d|2[0-3])[-_.:]?[0-5]\d(?:[-_.:]?[0-5]\d)?";
    let pattern = format!(r"(?:^|\D)(?:({day})({time})?|([12]\d{{12}}))(?:\D|$)");
    RegexBuilder::new(&pattern).unicode(false).build().expect("the pattern is valid")
});

/// A path, split around the last date in it.
#[derive(Clone, Copy)]
pub struct DatedPath<'a> {
    pub before: &'a str,
    pub after: &'a str,
    pub date: Date,
}

/// Only dates that were written in the same way can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    pub day: u64,
    time: u64,
}

impl<'a> DatedPath<'a> {
    pub fn new(path: &'a str) -> Option<Self> {
        let (range, date) = dates_in(path).pop()?;
        Some(Self { before: &path[..range.start], after: &path[range.end..], date })
    }
}

/// Each date in the path, with the bytes that it takes up.
pub fn dates_in(path: &str) -> Vec<(Range<usize>, Date)> {
    let mut dates = Vec::new();
    // Most paths have too few digits, and then the expression need not be compiled.
    if path.bytes().filter(u8::is_ascii_digit).count() < 8 {
        return dates;
    }
    let mut start = 0;
    while let Some(found) = DATE.captures_at(path.as_bytes(), start) {
        let number = |group| found.get(group).map_or(0, |text| number_of(text.as_bytes()));
        let (range, date) = match (found.get(1), found.get(3)) {
            (Some(day), _) => {
                let end = found.get(2).unwrap_or(day).end();
                (day.start()..end, Date { day: number(1), time: number(2) })
            }
            (None, Some(time)) => {
                (time.range(), Date { day: number(3) / MILLISECONDS_PER_DAY, time: number(3) })
            }
            (None, None) => break,
        };
        start = range.end;
        dates.push((range, date));
    }
    dates
}

fn number_of(text: &[u8]) -> u64 {
    let digits = text.iter().filter(|byte| byte.is_ascii_digit());
    digits.fold(0, |number, digit| number * 10 + u64::from(digit - b'0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around_date(path: &str) -> Option<(&str, &str)> {
        DatedPath::new(path).map(|dated| (dated.before, dated.after))
    }

    #[test]
    fn a_date_may_have_a_time_and_separators_or_count_milliseconds() {
        for date in ["2026-03-01.09-15-42", "202603010915", "20260301-091542", "1772356542000"] {
            assert_eq!(around_date(&format!("out/{date}/a.json")), Some(("out/", "/a.json")));
        }
        assert_eq!(around_date("run-2026-03-01-0"), Some(("run-", "-0")));
        assert_eq!(around_date("2026-03-01/2026-03-02"), Some(("2026-03-01/", "")));
    }

    #[test]
    fn other_long_numbers_are_not_dates() {
        for path in ["job-20260301123", "20261301", "12026-03-01", "shard-1/12345678"] {
            assert_eq!(around_date(path), None, "{path}");
        }
    }
}
