//! A set of lines of one file.

use super::LineRange;

/// Lines of one file, as sorted ranges that neither overlap nor follow each other directly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineSet(Vec<LineRange>);

impl LineSet {
    pub fn ranges(&self) -> &[LineRange] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first of these lines that is in the set.
    pub fn first_among(&self, lines: LineRange) -> Option<u32> {
        let range = self.range_reaching(lines.first)?;
        (range.first <= lines.last).then_some(range.first.max(lines.first))
    }

    /// Whether any of these lines is in the set.
    pub fn touches(&self, lines: LineRange) -> bool {
        self.first_among(lines).is_some()
    }

    /// Whether all of these lines are in the set.
    pub fn covers(&self, lines: LineRange) -> bool {
        self.range_reaching(lines.last).is_some_and(|range| range.first <= lines.first)
    }

    /// The first range that ends on this line or below it.
    fn range_reaching(&self, line: u32) -> Option<LineRange> {
        self.0.get(self.0.partition_point(|range| range.last < line)).copied()
    }
}

/// The ranges must come in the order of their first lines.
impl FromIterator<LineRange> for LineSet {
    fn from_iter<I: IntoIterator<Item = LineRange>>(ranges: I) -> Self {
        let mut joined: Vec<LineRange> = Vec::new();
        for range in ranges {
            match joined.last_mut() {
                Some(last) if range.first <= last.last.saturating_add(1) => {
                    last.last = last.last.max(range.last);
                }
                _ => joined.push(range),
            }
        }
        Self(joined)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(first: u32, last: u32) -> LineRange {
        LineRange { first, last }
    }

    #[test]
    fn ranges_that_follow_each_other_are_joined() {
        let set = LineSet::from_iter([lines(2, 3), lines(4, 4), lines(6, 6)]);
        assert_eq!(set.ranges(), [lines(2, 4), lines(6, 6)]);
    }

    #[test]
    fn every_answer_agrees_with_a_list_of_the_single_lines() {
        for bits in 0..64 {
            let has = |line: &u32| bits & (1 << line) != 0;
            let set: LineSet = (1..6).filter(has).map(LineRange::single).collect();
            for first in 1..7 {
                for last in first..7 {
                    let range = lines(first, last);
                    assert_eq!(set.first_among(range), (first..=last).find(has));
                    assert_eq!(set.covers(range), (first..=last).all(|line| has(&line)));
                }
            }
        }
    }
}
