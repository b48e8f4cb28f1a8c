//! A `mutate` list. Patterns apply in order; `!` removes, and `:5-7` or `:5:0-7:4` narrows to lines.

use mutjury_sdk::{glob, path};
use std::collections::BTreeMap;

#[derive(PartialEq, Debug)]
pub enum Reach {
    None,
    /// The first and last line of each stretch.
    Lines(Vec<(u32, u32)>),
    Whole,
}

#[derive(Default)]
pub struct Patterns {
    /// A run on a change names thousands of files outright, which are looked up and not tried one by one.
    by_path: BTreeMap<String, Vec<Effect>>,
    globs: Vec<(String, Effect)>,
}

#[derive(Clone, Copy)]
struct Effect {
    rank: usize,
    is_removal: bool,
    lines: Option<(u32, u32)>,
}

impl Patterns {
    pub fn new(list: &[String]) -> Self {
        let mut patterns = Self::default();
        for (rank, pattern) in list.iter().enumerate() {
            let (is_removal, pattern) = pattern.strip_prefix('!').map_or((false, &**pattern), |rest| (true, rest));
            let (files, lines) = split_lines(pattern).map_or((pattern, None), |(files, lines)| (files, Some(lines)));
            let files = path::slashed(files).trim_start_matches("./").to_owned();
            let effect = Effect { rank, is_removal, lines };
            match glob::is_plain(&files) {
                true => patterns.by_path.entry(files).or_default().push(effect),
                false => patterns.globs.push((files, effect)),
            }
        }
        patterns
    }

    pub fn reach(&self, path: &str) -> Reach {
        let matching = self.globs.iter().filter(|(files, _)| glob::matches(files, path)).map(|(_, effect)| effect);
        let mut effects: Vec<_> = matching.chain(self.by_path.get(path).into_iter().flatten()).collect();
        effects.sort_by_key(|effect| effect.rank);
        effects.into_iter().fold(Reach::None, |reach, effect| match (reach, effect.lines) {
            _ if effect.is_removal => Reach::None,
            (Reach::None, Some(lines)) => Reach::Lines(vec![lines]),
            (Reach::Lines(earlier), Some(lines)) => Reach::Lines([earlier, vec![lines]].concat()),
            _ => Reach::Whole,
        })
    }

    pub fn takes(&self, path: &str) -> bool {
        self.reach(path) != Reach::None
    }
}

fn split_lines(pattern: &str) -> Option<(&str, (u32, u32))> {
    let (rest, end) = pattern.rsplit_once('-')?;
    let (files, start) = rest.split_once(':')?;
    let line = |position: &str| position.split(':').next()?.parse().ok();
    Some((files, (line(start)?, line(end)?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use mutjury_sdk::strings;

    #[test]
    fn patterns_apply_in_order() {
        let patterns =
            Patterns::new(&strings(&["src/gen/b.js", "./src/**/*.js", "!src/gen/**", "src/gen/keep.js:5:0-7:4"]));
        let reaches = ["src/a.js", "src/gen/b.js", "src/gen/keep.js"].map(|path| patterns.reach(path));
        assert_eq!(reaches, [Reach::Whole, Reach::None, Reach::Lines(vec![(5, 7)])]);
    }
}
