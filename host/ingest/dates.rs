//! Finds the dates in the path of a report, by which some engines keep their runs apart.

use jiff::{Timestamp, civil, tz::TimeZone};
use regex::bytes::{Captures, Regex, RegexBuilder};
use std::ops::Range;
use std::sync::LazyLock;

/// A day with an optional time, as in `2026-03-01.09-15-42`, `202603010915` and `2026/03/01`, or
/// else the seconds or milliseconds since 1970.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let day = r"(?<year>20\d\d)[-_./]?(?<month>0[1-9]|1[0-2])[-_./]?(?<day>0[1-9]|[12]\d|3[01])";
    let time =
        r"[-_.T /]?(?<hour>[01]\d|2[0-3])[-_.:]?(?<minute>[0-5]\d)(?:[-_.:]?(?<second>[0-5]\d))?";
    let since_1970 = r"(?<seconds>1[6-9]\d{8})(?:\d{3})?";
    let pattern = format!(r"(?:^|\D)(?<date>{day}(?:{time})?|{since_1970})(?:\D|$)");
    RegexBuilder::new(&pattern).unicode(false).build().expect("the pattern is valid")
});

/// A path, split around the last date in it.
#[derive(Clone, Copy)]
pub struct DatedPath<'a> {
    pub before: &'a str,
    pub after: &'a str,
    pub date: Timestamp,
}

impl<'a> DatedPath<'a> {
    pub fn new(path: &'a str) -> Option<Self> {
        let (range, date) = dates_in(path).pop()?;
        Some(Self { before: &path[..range.start], after: &path[range.end..], date })
    }
}

/// Each date in the path, with the bytes that it takes up.
pub fn dates_in(path: &str) -> Vec<(Range<usize>, Timestamp)> {
    let mut dates = Vec::new();
    // Most paths have too few digits, and then the expression need not be compiled.
    if path.bytes().filter(u8::is_ascii_digit).count() < 8 {
        return dates;
    }
    let mut start = 0;
    while let Some(found) = DATE.captures_at(path.as_bytes(), start)
        && let Some(text) = found.name("date")
    {
        start = text.end();
        dates.extend(timestamp(&found).map(|date| (text.range(), date)));
    }
    dates
}

/// A path does not give its time zone. That does not matter, because dates are only compared.
fn timestamp(found: &Captures) -> Option<Timestamp> {
    let text = |name| str::from_utf8(found.name(name)?.as_bytes()).ok();
    if let Some(seconds) = text("seconds") {
        return Timestamp::from_second(seconds.parse().ok()?).ok();
    }
    let [month, day, hour, minute, second] = ["month", "day", "hour", "minute", "second"]
        .map(|name| text(name).and_then(|digits| digits.parse().ok()).unwrap_or(0));
    let date =
        civil::DateTime::new(text("year")?.parse().ok()?, month, day, hour, minute, second, 0);
    TimeZone::UTC.to_timestamp(date.ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around_date(path: &str) -> Option<(&str, &str)> {
        DatedPath::new(path).map(|dated| (dated.before, dated.after))
    }

    #[test]
    fn each_way_of_writing_a_date_gives_the_same_time() {
        for date in [
            "2026-03-01.09-15-42",
            "20260301091542",
            "2026/03/01/09:15:42",
            "1772356542",
            "1772356542000",
        ] {
            let path = format!("out/{date}/a.json");
            assert_eq!(around_date(&path), Some(("out/", "/a.json")));
            assert_eq!(DatedPath::new(&path).unwrap().date.as_second(), 1772356542);
        }
    }

    #[test]
    fn the_last_date_counts_and_a_number_after_it_is_no_time() {
        assert_eq!(around_date("run-2026-03-01-0"), Some(("run-", "-0")));
        assert_eq!(around_date("2026-03-01_x/2026-03-02"), Some(("2026-03-01_x/", "")));
    }

    #[test]
    fn other_long_numbers_are_not_dates() {
        for path in ["job-20260301123", "20261301", "2026-02-30", "12026-03-01", "shard-1/12345678"]
        {
            assert_eq!(around_date(path), None, "{path}");
        }
    }
}
