//! What the tests lack. A mutant is first made into an edit of one statement, so that one set of rules serves every
//! engine. The words are in `templates/messages/hint.txt`.

mod arithmetic;
mod blocks;
mod code;
mod conditions;
mod described;
mod edit;
mod facts;
mod lack;
mod outline;
mod site;
mod tokens;
mod values;
mod words;

pub use facts::{Fact, Relation};
pub use lack::Lack;

use crate::evidence::{Mutant, Strings};
use crate::model::Status;
use code::Code;
use edit::{Change, Edit};
use lack::Need;
use outline::Outline;
use site::{LONGEST_TEXT, Site, Source};
use words::Language;

/// In characters. A longer hint loses the facts that it can do without.
const LONGEST_HINT: usize = 110;

pub struct Hint {
    pub is_reached: bool,
    pub lack: Lack,
    /// What must hold in the test.
    pub facts: Vec<Fact>,
    pub function: Option<String>,
    /// Whether a `return` at the mutant is known to be that function's.
    pub is_direct: bool,
}

impl Hint {
    /// `lines` are those of the file at `path`, and empty if it is not at hand.
    pub fn new(mutant: &Mutant, strings: &Strings, path: Option<&str>, lines: &[&str]) -> Self {
        let source = Source { lines, language: Language::of(path) };
        let [original, replacement, description, symbol] =
            [mutant.original, mutant.replacement, mutant.description, mutant.symbol].map(|text| strings.get(text));
        let site = match (original, replacement) {
            (Some(original), Some(_)) => Site::find(source, mutant, original).unwrap_or_else(|| Site::alone(original)),
            _ => Site::line(source, mutant, original).unwrap_or_else(|| Site::alone("")),
        };
        let mut outline = Outline::new(source, &site);
        outline.prefer(symbol);

        let code = |text| Code::new(text, source.language);
        let need = match (original, replacement.filter(|text| text.len() <= LONGEST_TEXT), description) {
            (Some(_), Some(replacement), _) => edited(&site, code(replacement), &mut outline),
            (None, Some(replacement), Some(description)) if described::replaces(description, symbol) => {
                outline.is_direct = true;
                blocks::stub(&code(replacement)).map(Need::from)
            }
            (_, None, Some(description)) if replacement.is_none() => described::need(description, &code(&site.text)),
            _ => None,
        };
        Self::fitted(need.unwrap_or(Lack::Unknown.into()), outline, mutant.status != Status::NoCoverage)
    }

    /// Says how to get to the mutant, and what else the condition needs, as far as there is room.
    fn fitted(Need { lack, facts, other_parts }: Need, outline: Outline, is_reached: bool) -> Self {
        let Outline { function, is_direct, branch, passage, .. } = outline;
        let way = match lack {
            _ if !is_reached => [branch, passage].concat(),
            Lack::Case | Lack::Sides(_) | Lack::OneSide | Lack::BothWays | Lack::Arm(_) | Lack::Unknown => Vec::new(),
            _ => branch,
        };
        let way: Vec<_> = way.into_iter().filter(|fact| !facts.contains(fact)).collect();
        let mut hint = Self { is_reached, lack, facts: Vec::new(), function, is_direct };
        let fuller = (0..way.len()).map(|dropped| [&way[dropped..], &facts, &other_parts].concat());
        let shorter = [&other_parts[..], &[Fact::Decides]].into_iter().filter(|_| !other_parts.is_empty());
        for attempt in fuller.chain(shorter.map(|rest| [&facts, rest].concat())) {
            hint.facts = attempt;
            if hint.to_string().chars().count() <= LONGEST_HINT {
                return hint;
            }
        }
        Self { facts, ..hint }
    }
}

fn edited(site: &Site, replacement: Code, outline: &mut Outline) -> Option<Need> {
    let whole = Code::new(&site.text, replacement.language);
    let (code, original) = match edit::mutated_tokens(&whole, site) {
        Some(original) => (whole, original),
        None => {
            let alone = Code::new(&site.text[site.mutated.clone()], replacement.language);
            let original = alone.all();
            (alone, original)
        }
    };
    let edit = Edit::new(code, original, replacement)?;
    let (code, old) = (&edit.code, edit.old());
    if let Some(facts) = code.side_taken(&old) {
        outline.branch = facts;
    }
    let is_result = outline.is_in_body && site.ends_block && matches!(code.before(edit.original.start), "" | "{");
    let is_returned = outline.is_direct && code.text(0) == "return" && !code.has(code.all(), &["lambda"]);
    let need = conditions::need(&edit)
        .or_else(|| blocks::stub(&edit.replacement).filter(|_| is_result).map(Need::from))
        .or_else(|| if let Change::Swap(at, new) = edit.change { arithmetic::need(code, at, new) } else { None })
        .or_else(|| blocks::lack(&edit, outline).map(Need::from))
        .or_else(|| values::need(&edit))?;
    // The branch says more about a returned value than its text does.
    let is_told_by_branch =
        !outline.branch.is_empty() || code.widen(&old, tokens::Rank::Assign) == old && old.start == 1;
    Some(match need.lack {
        Lack::Value(_) if is_returned && is_told_by_branch => Lack::Returned { other_than: None }.into(),
        _ => need,
    })
}
