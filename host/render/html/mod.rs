//! The HTML page: one file that needs nothing else.
//!
//! The first screen is ordinary HTML, so it can be read without script. The source of each file is
//! rendered here too, but is stored compressed until the script is asked to show it. So the page
//! opens as quickly for a large project as for a small one.

mod change;
mod index;
mod mutant;
mod source;

use super::short_lists::ResultView;
use super::{chart, filters, finish};
use crate::model::{Status, Verdict};
use crate::schema::{ChangedLines, HistoryDocument, PageDocument, ResultDocument};
use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use change::ChangeView;
use index::PageIndex;
use mutant::MutantEntry;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use source::{FileView, RowKind};
use std::collections::HashMap;

const STYLE: &str = include_str!("../../../templates/page/page.css");
/// The files share one scope, and the last starts the page.
const SCRIPT: &str = concat!(
    include_str!("../../../templates/page/data.js"),
    include_str!("../../../templates/page/address.js"),
    include_str!("../../../templates/page/files.js"),
    include_str!("../../../templates/page/mutants.js"),
    include_str!("../../../templates/page/main.js"),
);
/// The most reasons and warnings that are listed.
const MAX_MESSAGES: usize = 50;
/// A higher level takes several times as long, and saves little.
const COMPRESSION_LEVEL: u8 = 6;

#[derive(Template)]
#[template(path = "page/page.html")]
struct Page<'a> {
    view: ResultView<'a>,
    change: ChangeView<'a>,
    index: &'a PageIndex<'a>,
    /// The index, and then the HTML of each of its files, all compressed.
    data: Vec<String>,
    /// The history with its chart as a `data:` address.
    trend: Option<(&'a HistoryDocument, String)>,
}

#[derive(Template)]
#[template(path = "page/file.html")]
struct FileSection<'a> {
    view: FileView<'a>,
    lane: &'a str,
}

pub fn render(
    result: &ResultDocument,
    page: &PageDocument,
    history: Option<&HistoryDocument>,
) -> String {
    let survivors = HashMap::from_iter(result.survivors.iter().map(|it| (it.id.as_str(), it)));
    let files = Vec::from_iter(
        page.files.iter().map(|file| (file, MutantEntry::all_of(file, result, &survivors))),
    );

    let index = PageIndex::new(result, &files);
    let mut data = vec![compressed(&serde_json::to_string(&index.files).unwrap_or_default())];
    data.par_extend(files.par_iter().map(|(file, mutants)| {
        compressed(
            &FileSection { view: FileView::whole(file, mutants), lane: &result.lane }.to_string(),
        )
    }));
    let chart_address = |history| {
        format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(chart::render(history)))
    };
    finish(&Page {
        view: ResultView::new(result, MAX_MESSAGES),
        change: ChangeView::new(result, &files, &page.other_changes),
        index: &index,
        data,
        trend: history.map(|history| (history, chart_address(history))),
    })
}

impl Page<'_> {
    /// The figures for a headline about the change, unless the change has no mutant.
    fn changed_lines(&self) -> Option<ChangedLines> {
        self.view.changed_lines().filter(|lines| lines.valid != Some(0))
    }
}

fn compressed(text: &str) -> String {
    BASE64_STANDARD
        .encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), COMPRESSION_LEVEL))
}

/// The source expression with which a content security policy allows this style or script.
fn csp_hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
