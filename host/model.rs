//! Statuses, their counts, ids, the names of lanes, and percentages that are never floating point.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use std::{fmt, iter::Sum, ops::AddAssign, str::FromStr};

/// When inputs disagree about a mutant, the status that comes first here wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Killed,
    Timeout,
    Survived,
    NoCoverage,
    Unviable,
    Error,
    Ignored,
    Pending,
}

impl Status {
    pub fn is_detected(self) -> bool {
        matches!(self, Self::Killed | Self::Timeout)
    }

    pub fn is_survivor(self) -> bool {
        matches!(self, Self::Survived | Self::NoCoverage)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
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
        *match status {
            Status::Killed => &mut self.killed,
            Status::Timeout => &mut self.timeout,
            Status::Survived => &mut self.survived,
            Status::NoCoverage => &mut self.no_coverage,
            Status::Unviable => &mut self.unviable,
            Status::Error => &mut self.error,
            Status::Ignored => &mut self.ignored,
            Status::Pending => &mut self.pending,
        } += count;
    }

    pub fn by_status(&self) -> impl Iterator<Item = (Status, u64)> + use<> {
        let Self { killed, timeout, survived, no_coverage, unviable, error, ignored, pending } = *self;
        use Status::*;
        let statuses = [Killed, Timeout, Survived, NoCoverage, Unviable, Error, Ignored, Pending];
        statuses.into_iter().zip([killed, timeout, survived, no_coverage, unviable, error, ignored, pending])
    }

    pub fn detected(&self) -> u64 {
        self.killed + self.timeout
    }

    pub fn survivors(&self) -> u64 {
        self.survived + self.no_coverage
    }

    pub fn valid(&self) -> u64 {
        self.detected() + self.survivors()
    }

    pub fn total(&self) -> u64 {
        self.valid() + self.unviable + self.error + self.ignored + self.pending
    }

    /// How many survivors must be killed for the score to reach the bar.
    pub fn kills_to_reach(&self, bar: Percent) -> u64 {
        let wanted = (u128::from(bar.0) * u128::from(self.valid())).div_ceil(Percent::FULL.0.into());
        (wanted as u64).saturating_sub(self.detected())
    }

    /// The score to two decimals: the nearest, unless that would reach 100 or one of the bars while missing it.
    pub fn score(&self, bars: &[Percent]) -> Option<Percent> {
        const STEP: u64 = Percent::ONE / 100;
        let exact =
            (u128::from(self.detected()) * u128::from(Percent::FULL.0)).checked_div(self.valid().into())? as u64;
        let nearest = Percent((exact + STEP / 2) / STEP * STEP);
        let misleads = |&bar: &Percent| nearest >= bar && self.kills_to_reach(bar) > 0;
        Some(if bars.iter().chain([&Percent::FULL]).any(misleads) { Percent(exact / STEP * STEP) } else { nearest })
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.killed += other.killed;
        self.timeout += other.timeout;
        self.survived += other.survived;
        self.no_coverage += other.no_coverage;
        self.unviable += other.unviable;
        self.error += other.error;
        self.ignored += other.ignored;
        self.pending += other.pending;
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        all.for_each(|counts| sum += counts);
        sum
    }
}

impl FromIterator<Status> for Counts {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        let mut counts = Self::default();
        statuses.into_iter().for_each(|status| counts.add(status, 1));
        counts
    }
}

/// A mutant's id, written as 12 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(pub u64);

impl Id {
    pub fn parse(text: &str) -> Option<Self> {
        let is_id = text.len() == 12 && text.chars().all(|digit| digit.is_ascii_hexdigit());
        u64::from_str_radix(text, 16).ok().filter(|_| is_id).map(Self)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:012x}", self.0)
    }
}

/// From 0 to 100, with at most six decimals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline, extend("minimum" = 0, "maximum" = 100))]
pub struct Percent(#[schemars(with = "f64")] u64);

impl Percent {
    const ONE: u64 = 1_000_000;
    const FULL: Self = Self::whole(100);

    pub const fn whole(percent: u64) -> Self {
        Self(percent * Self::ONE)
    }

    /// How far it lies below a bar.
    pub fn short_of(self, bar: Self) -> Self {
        Self(bar.0.saturating_sub(self.0))
    }

    pub fn rounded_up(self) -> u64 {
        self.0.div_ceil(Self::ONE)
    }
}

impl FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.strip_suffix('%').unwrap_or(text);
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let millionths =
            format!("{whole}{decimals:0<6}").parse().ok().filter(|_| !whole.is_empty() && decimals.len() <= 6);
        let percent = millionths.map(Self).filter(|percent| *percent <= Self::FULL);
        percent.ok_or("expected a percentage from 0 to 100 with at most six decimals")
    }
}

impl TryFrom<f64> for Percent {
    type Error = &'static str;

    /// A float prints as the shortest decimal that gives it, which is the one that was written.
    fn try_from(number: f64) -> Result<Self, Self::Error> {
        number.to_string().parse()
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
        match self.0 % Self::ONE {
            0 => serializer.serialize_u64(self.0 / Self::ONE),
            _ => serializer.serialize_f64(self.0 as f64 / Self::ONE as f64),
        }
    }
}

pub const DEFAULT_LANE: &str = "default";

/// A lane's name goes into a comment's hidden marker and the name of a ref, so it holds nothing that would end either.
pub fn is_lane(name: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    name.len() <= 100 && name.split(['-', '.', '/']).all(is_word)
}
