//! Counts of mutants, and the scores that follow from them. No score is ever a floating-point
//! number, so a threshold is met or missed exactly.

use super::Status;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use std::{fmt, iter::Sum, ops::AddAssign, str::FromStr};

// How many mutants have each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub killed: u64,
    pub timeout: u64,
    pub survived: u64,
    pub no_coverage: u64,
    pub unviable: u64,
    pub error: u64,
    pub ignored: u64,
    pub pending: u64,
}

impl Counts {
    pub fn add(&mut self, status: Status, count: u64) {
        match status {
            Status::Killed => self.killed += count,
            Status::Timeout => self.timeout += count,
            Status::Survived => self.survived += count,
            Status::NoCoverage => self.no_coverage += count,
            Status::Unviable => self.unviable += count,
            Status::Error => self.error += count,
            Status::Ignored => self.ignored += count,
            Status::Pending => self.pending += count,
        }
    }

    /// Stops counting one survivor that has this status.
    pub fn remove_survivor(&mut self, status: Status) {
        if status == Status::NoCoverage {
            self.no_coverage -= 1;
        } else {
            self.survived -= 1;
        }
    }

    pub fn by_status(&self) -> impl Iterator<Item = (Status, u64)> + use<> {
        [
            (Status::Killed, self.killed),
            (Status::Timeout, self.timeout),
            (Status::Survived, self.survived),
            (Status::NoCoverage, self.no_coverage),
            (Status::Unviable, self.unviable),
            (Status::Error, self.error),
            (Status::Ignored, self.ignored),
            (Status::Pending, self.pending),
        ]
        .into_iter()
    }

    pub fn detected(&self) -> u64 {
        self.killed + self.timeout
    }

    pub fn survivors(&self) -> u64 {
        self.survived + self.no_coverage
    }

    /// The mutants that count towards the score.
    pub fn valid(&self) -> u64 {
        self.detected() + self.survivors()
    }

    pub fn total(&self) -> u64 {
        self.valid() + self.unviable + self.error + self.ignored + self.pending
    }

    /// How many survivors must be killed for the score to reach the threshold.
    pub fn kills_to_reach(&self, threshold: Percent) -> u64 {
        let scaled = u128::from(threshold.0) * u128::from(self.valid());
        let needed = scaled.div_ceil(Percent::FULL.0.into()) as u64;
        needed.saturating_sub(self.detected())
    }

    /// The score to two decimals, or `None` without valid mutants. It is rounded to the nearest
    /// value, but downwards if it would otherwise seem to reach 100 or a threshold that it misses.
    pub fn score(&self, thresholds: &[Percent]) -> Option<Percent> {
        const HUNDREDTH: u64 = Percent::ONE / 100;
        let scaled = u128::from(self.detected()) * u128::from(Percent::FULL.0);
        let exact = scaled.checked_div(self.valid().into())? as u64;
        let nearest = Percent((exact + HUNDREDTH / 2) / HUNDREDTH * HUNDREDTH);
        for &threshold in thresholds.iter().chain([&Percent::FULL]) {
            if nearest >= threshold && self.kills_to_reach(threshold) > 0 {
                return Some(Percent(exact / HUNDREDTH * HUNDREDTH));
            }
        }
        Some(nearest)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        for (status, count) in other.by_status() {
            self.add(status, count);
        }
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        for counts in all {
            sum += counts;
        }
        sum
    }
}

impl FromIterator<Status> for Counts {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        let mut counts = Self::default();
        for status in statuses {
            counts.add(status, 1);
        }
        counts
    }
}

/// A percentage from 0 to 100, with at most six decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline, extend("minimum" = 0, "maximum" = 100))]
pub struct Percent(#[schemars(with = "f64")] u64);

impl Percent {
    /// The number inside a `Percent` counts millionths of a percent.
    const ONE: u64 = 1_000_000;
    const FULL: Self = Self::whole(100);

    pub const fn whole(percent: u64) -> Self {
        Self(percent * Self::ONE)
    }

    /// How far this score is below a threshold, or 0 if it reaches the threshold.
    pub fn short_of(self, threshold: Self) -> Self {
        Self(threshold.0.saturating_sub(self.0))
    }

    pub fn rounded_up(self) -> u64 {
        self.0.div_ceil(Self::ONE)
    }
}

impl FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected a percentage from 0 to 100 with at most six decimals";
        let text = text.strip_suffix('%').unwrap_or(text);
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        if whole.is_empty() || decimals.len() > 6 {
            return Err(EXPECTED);
        }
        match format!("{whole}{decimals:0<6}").parse() {
            Ok(millionths) if millionths <= Self::FULL.0 => Ok(Self(millionths)),
            _ => Err(EXPECTED),
        }
    }
}

impl TryFrom<f64> for Percent {
    type Error = &'static str;

    /// Rust prints a float as the shortest decimal that gives that float, which is the decimal that
    /// the user wrote.
    fn try_from(number: f64) -> Result<Self, Self::Error> {
        number.to_string().parse()
    }
}

impl From<Percent> for f64 {
    fn from(percent: Percent) -> Self {
        percent.0 as f64 / Percent::ONE as f64
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = format!("{}.{:06}", self.0 / Self::ONE, self.0 % Self::ONE);
        formatter.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Serialize for Percent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_multiple_of(Self::ONE) {
            serializer.serialize_u64(self.0 / Self::ONE)
        } else {
            serializer.serialize_f64((*self).into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(killed: u64, survived: u64) -> Counts {
        Counts { killed, survived, ..Counts::default() }
    }

    fn percent(text: &str) -> Percent {
        text.parse().unwrap()
    }

    #[test]
    fn timeouts_are_detected_and_uncovered_mutants_survive() {
        use Status::*;
        let statuses = [Killed, Timeout, Survived, NoCoverage, Unviable, Error, Ignored, Pending];
        let all = Counts::from_iter(statuses);
        assert_eq!((all.detected(), all.survivors(), all.valid(), all.total()), (2, 2, 4, 8));
        assert_eq!(all.score(&[]), Some(percent("50")));
    }

    #[test]
    fn there_is_no_score_without_valid_mutants() {
        assert_eq!(Counts { unviable: 3, ..Counts::default() }.score(&[]), None);
    }

    #[test]
    fn a_score_is_rounded_to_the_nearest_hundredth() {
        assert_eq!(counts(2, 1).score(&[]), Some(percent("66.67")));
        assert_eq!(counts(1, 2).score(&[]), Some(percent("33.33")));
    }

    #[test]
    fn a_score_is_not_rounded_up_to_a_threshold_that_it_misses() {
        assert_eq!(counts(2, 1).score(&[percent("66.67")]), Some(percent("66.66")));
        assert_eq!(counts(99_999, 1).score(&[]), Some(percent("99.99")));
    }

    #[test]
    fn a_score_that_equals_the_threshold_needs_no_more_kills() {
        // In floating point, 0.57 * 100 is less than 57.
        assert_eq!(counts(57, 43).kills_to_reach(percent("57")), 0);
        assert_eq!(counts(57, 43).kills_to_reach(percent("57.000001")), 1);
        assert_eq!(counts(0, 3).kills_to_reach(percent("80")), 3);
    }

    #[test]
    fn a_percentage_prints_as_it_was_written() {
        for text in ["0", "80", "100", "72.5", "0.000001"] {
            assert_eq!(percent(text).to_string(), text);
            assert_eq!(serde_json::from_str::<Percent>(text).unwrap(), percent(text));
        }
        assert_eq!(percent("80%"), Percent::whole(80));
    }

    #[test]
    fn a_percentage_out_of_range_or_too_precise_is_refused() {
        for text in ["", ".5", "-1", "100.000001", "1.0000001", "NaN", "1e2"] {
            assert!(text.parse::<Percent>().is_err(), "{text}");
        }
    }
}
