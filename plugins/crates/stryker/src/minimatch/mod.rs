//! Matches globs as minimatch does, which is the library that StrykerJS uses. A pattern whose
//! meaning is obscure, or differs between versions of minimatch, is refused and not guessed at.

pub mod braces;
mod name;

use name::NamePattern;

/// A parsed glob for relative paths.
pub struct Glob {
    /// The segments of each pattern that the braces expand to.
    alternatives: Vec<Vec<Segment>>,
    matches_hidden_files: bool,
}

enum Segment {
    /// `**`, which stands for any number of names.
    Globstar,
    Name(NamePattern),
}

impl Glob {
    /// Parses a glob whose wildcards match no leading dot. Returns `None` if it is not understood.
    pub fn parse(pattern: &str) -> Option<Self> {
        let mut alternatives = Vec::new();
        for alternative in braces::expand(pattern)? {
            // A pattern that ends in a slash matches only folders.
            if !alternative.ends_with('/') {
                alternatives.push(parse_segments(&alternative)?);
            }
        }
        Some(Self { alternatives, matches_hidden_files: false })
    }

    pub fn parse_with_hidden_files(pattern: &str) -> Option<Self> {
        Some(Self { matches_hidden_files: true, ..Self::parse(pattern)? })
    }

    pub fn matches(&self, path: &str) -> bool {
        let names: Vec<_> = path.split('/').collect();
        self.alternatives.iter().any(|segments| self.matches_names(segments, &names))
    }

    fn matches_names(&self, segments: &[Segment], names: &[&str]) -> bool {
        let is_visible = |name: &&str| self.matches_hidden_files || !name.starts_with('.');
        match (segments, names) {
            // At the end, `**` must match at least one name, so `a/**` does not match the file `a`.
            ([Segment::Globstar], _) => !names.is_empty() && names.iter().all(is_visible),
            ([Segment::Globstar, rest @ ..], _) => {
                let visible = names.iter().copied().take_while(is_visible).count();
                (0..=visible).any(|skipped| self.matches_names(rest, &names[skipped..]))
            }
            ([Segment::Name(pattern), segments @ ..], [name, names @ ..]) => {
                self.matches_names(segments, names) && pattern.matches(name, is_visible(name))
            }
            _ => segments.is_empty() && names.is_empty(),
        }
    }
}

fn parse_segments(pattern: &str) -> Option<Vec<Segment>> {
    let mut segments = Vec::new();
    for name in pattern.split('/') {
        match name {
            "" => {}
            "." | ".." => return None,
            "**" if matches!(segments.last(), Some(Segment::Globstar)) => {}
            "**" => segments.push(Segment::Globstar),
            _ => segments.push(Segment::Name(NamePattern::parse(name)?)),
        }
    }
    Some(segments)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEFAULT: &str = "{src,lib}/**/!(*.+(s|S)pec|*.+(t|T)est).+(cjs|js|ts)";

    #[test]
    fn paths_match_as_they_do_in_minimatch() {
        for (pattern, matching, other) in [
            (DEFAULT, "lib/a/latest.ts", "src/a.Test.ts"),
            (DEFAULT, "src/a.b.js", "src/.a.js"),
            ("**/test*/**", "src/tests/a.ts", "src/testimonial.ts"),
            ("src/*/**", "src/a/b.ts", "src/a.ts"),
            ("src/**/*.ts", "src/a.ts", "src/.well-known/a.ts"),
            ("src/.*/@(.a|*).ts", "src/.x/.a.ts", "src/.x/.b.ts"),
            ("v{1..3}/{,a/}*", "v2/b", "v4/b"),
            ("a**b/?", "axb/é", "a/b/c"),
            ("app/[id]/[!a-c]", "app/i/-", "app/[id]/d"),
            ("[[]id[]]/[.]a/(b)", "[id]/.a/(b)", "[id]/.a/b"),
            ("x*(ab|c)?(d)", "xabcab", "xabdd"),
        ] {
            let glob = Glob::parse(pattern).unwrap();
            assert!(glob.matches(matching) && !glob.matches(other), "{pattern}");
        }
    }

    #[test]
    fn an_obscure_pattern_is_refused() {
        for pattern in ["[[:alpha:]]", "@(a/b)", "@(!(a)b)", "!(a|)", "{a,..}/b", "{a},b}", "[z-a]"]
        {
            assert!(Glob::parse(pattern).is_none(), "{pattern}");
        }
    }
}
