//! The score and the survivors over time as an SVG chart, with one panel for each.

use super::history::{day, percent};
use super::{filters, finish};
use crate::schema::{HistoryDocument, HistoryEntry, HistoryFigures};
use askama::Template;
use std::cmp::Reverse;

/// The place of each panel's plot, in pixels. `chart.svg` draws its text around those.
const LEFT: f64 = 56.0;
const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 130.0;
const TOPS: [f64; 2] = [84.0, 262.0];
/// More lines could not be told apart. `chart.svg` has a colour for each.
const MAX_PACKAGES: usize = 5;
/// The largest number of intervals on an axis.
const MAX_STEPS: f64 = 4.0;

#[derive(Template)]
#[template(path = "chart.svg")]
struct Chart<'a> {
    history: &'a HistoryDocument,
    first: &'a HistoryEntry,
    latest: &'a HistoryEntry,
    /// The packages that have lines of their own, which are those with the most mutants.
    packages: Vec<&'a str>,
    score: Panel,
    survivors: Panel,
}

struct Panel {
    top: f64,
    /// Each value on the axis, with its height on the page.
    ticks: Vec<(f64, f64)>,
    /// The points of the whole project, and then those of each package.
    lines: Vec<Vec<(f64, f64)>>,
}

pub fn render(history: &HistoryDocument) -> String {
    let Some((first, latest)) = history.records.first().zip(history.records.last()) else {
        return String::new();
    };
    let mut packages = Vec::from_iter(latest.packages.keys().map(String::as_str));
    packages.sort_by_key(|name| Reverse(latest.packages[*name].totals.counts.total()));
    packages.truncate(if packages.len() > 1 { MAX_PACKAGES } else { 0 });

    let score =
        Panel::new(TOPS[0], &history.records, &packages, |figures| Some(figures.score?.into()));
    let survivors =
        Panel::new(TOPS[1], &history.records, &packages, |figures| Some(figures.survivors as f64));
    finish(&Chart { history, first, latest, packages, score, survivors })
}

impl Panel {
    /// The records are evenly spaced, because commits come in bursts.
    fn new(
        top: f64,
        records: &[HistoryEntry],
        packages: &[&str],
        value_of: fn(&HistoryFigures) -> Option<f64>,
    ) -> Self {
        let x = |index: usize| match records.len() {
            1 => LEFT + WIDTH,
            count => LEFT + WIDTH * index as f64 / (count - 1) as f64,
        };
        let mut lines = Vec::new();
        for package in [None].into_iter().chain(packages.iter().map(Some)) {
            let values = records.iter().enumerate().filter_map(|(index, entry)| {
                let figures =
                    package.map_or(Some(&entry.figures), |name| entry.packages.get(*name));
                Some((x(index), value_of(figures?)?))
            });
            lines.push(Vec::from_iter(values));
        }

        let ticks = round_ticks(lines.iter().flatten().map(|(_, value)| *value).collect());
        let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
        let y = |value: f64| top + HEIGHT * (high - value) / (high - low);
        for (_, value) in lines.iter_mut().flatten() {
            *value = y(*value);
        }
        Self { top, ticks: ticks.into_iter().map(|value| (value, y(value))).collect(), lines }
    }
}

/// At least two round numbers at equal steps, between which all values lie.
fn round_ticks(values: Vec<f64>) -> Vec<f64> {
    let low = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
    let high = values.iter().copied().fold(low, f64::max);
    let mut steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let step =
        steps.find(|step| (high / step).ceil() - (low / step).floor() <= MAX_STEPS).unwrap_or(1.0);
    let last = ((high / step).ceil() as u64).max(1);
    let first = ((low / step).floor() as u64).min(last - 1);
    (first..=last).map(|index| index as f64 * step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_round_numbers_around_its_values() {
        assert_eq!(round_ticks(vec![61.2, 88.0]), [60.0, 70.0, 80.0, 90.0]);
        assert_eq!(round_ticks(vec![3.0, 1250.0]), [0.0, 500.0, 1000.0, 1500.0]);
    }

    #[test]
    fn an_axis_of_equal_values_has_two_numbers_and_stays_within_0_and_100() {
        assert_eq!(round_ticks(vec![100.0]), [99.0, 100.0]);
        assert_eq!(round_ticks(vec![0.0, 0.0]), [0.0, 1.0]);
        assert_eq!(round_ticks(Vec::new()), [0.0, 1.0]);
    }
}
