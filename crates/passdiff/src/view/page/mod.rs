//! Puts the page together from the files beside this one and the data of a run.
//!
//! Everything from the input is in one block of JSON, and the script writes it into the document
//! only as text. Each function's entry is compressed by itself, and unpacked when it is shown.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use indexmap::IndexSet;
use serde::Serialize;

use super::entry::Entry;
use super::functions::Function;
use super::measured::Count;
use super::study::{Ending, Study};
use super::summary::Summary;

/// How every page starts. Pages that were written by older versions are known by it too.
pub const SIGNATURE: &str = "<!doctype html>\n<!-- Written by passdiff view. -->\n";
const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = concat!(
    include_str!("frame.css"),
    include_str!("tables.css"),
    include_str!("listing.css"),
    include_str!("graph.css"),
);
/// One scope, in which each file uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("figures.js"),
    include_str!("address.js"),
    include_str!("pane.js"),
    include_str!("entry.js"),
    include_str!("selection.js"),
    include_str!("diff.js"),
    include_str!("remarks.js"),
    include_str!("listing.js"),
    include_str!("source.js"),
    include_str!("layout.js"),
    include_str!("camera.js"),
    include_str!("graph.js"),
    include_str!("timeline.js"),
    include_str!("search.js"),
    include_str!("overview.js"),
    include_str!("main.js"),
);
/// The usual level takes twice as long, for a tenth less.
const COMPRESSION: Compression = Compression::new(3);

#[derive(Serialize)]
pub struct Page<'a> {
    /// Without its folder.
    input: String,
    llvm: &'a str,
    studies: Vec<Heading<'a>>,
    /// The names of the plugin's passes.
    plugins: Vec<&'a str>,
    functions: Vec<Packed<'a>>,
}

#[derive(Serialize)]
struct Heading<'a> {
    preparation: Option<Side<'a>>,
    sides: Vec<Side<'a>>,
    /// Whether it is one of LLVM's ready-made pipelines.
    is_whole: bool,
}

#[derive(Serialize)]
struct Side<'a> {
    pipeline: &'a str,
    has_plugin: bool,
    fault: &'a Option<String>,
}

/// One function.
#[derive(Serialize)]
pub struct Packed<'a> {
    symbol: &'a str,
    title: &'a str,
    measured: Option<&'a Count>,
    /// For each study.
    summaries: Vec<Summary<'a>>,
    /// Its [`Entry`] as JSON, in gzip, in base 64.
    entry: String,
    #[serde(skip)]
    plugins: IndexSet<&'a str>,
}

impl<'a> Page<'a> {
    pub fn new(
        input: &Path,
        llvm: &'a str,
        studies: &'a [Study],
        functions: Vec<Packed<'a>>,
    ) -> Self {
        let listed =
            studies.iter().flat_map(|study| &study.table.passes).map(|pass| pass.name.as_str());
        Self {
            input: input.file_name().unwrap_or_default().display().to_string(),
            llvm,
            studies: studies.iter().map(Heading::new).collect(),
            plugins: listed
                .chain(functions.iter().flat_map(|it| it.plugins.iter().copied()))
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect(),
            functions,
        }
    }

    pub fn render(&self) -> Result<String> {
        // Without a `<`, nothing can end the element that holds the data.
        let data = serde_json::to_string(self)?.replace('<', r"\u003c");
        // The data goes in last, so that nothing in it is taken for a slot.
        let page = TEMPLATE.replace("/* STYLE */", STYLE).replace("/* SCRIPT */", SCRIPT);
        Ok([SIGNATURE, &page.replace("/* DATA */", &data)].concat())
    }
}

impl<'a> Heading<'a> {
    fn new(Study { preparation, sides, .. }: &'a Study) -> Self {
        let side = |Ending { pipeline, fault }: &'a Ending| Side {
            pipeline: &pipeline.text,
            has_plugin: pipeline.loads_plugin,
            fault,
        };
        Self {
            preparation: preparation.map(side),
            sides: sides.iter().map(|it| side(it.ending)).collect(),
            is_whole: sides[0].ending.pipeline.is_extensible(),
        }
    }
}

impl<'a> Packed<'a> {
    pub fn new(
        function: &'a Function,
        entry: &Entry<'a>,
        measured: Option<&'a Count>,
    ) -> Result<Self> {
        let mut gzip = GzEncoder::new(Vec::new(), COMPRESSION);
        gzip.write_all(&serde_json::to_vec(entry)?)?;
        let steps = entry.timelines().iter().flat_map(|it| &it.lanes).flat_map(|lane| &lane.steps);
        Ok(Self {
            symbol: &function.symbol,
            title: &function.title,
            measured,
            summaries: entry.summaries(),
            entry: BASE64_STANDARD.encode(gzip.finish()?),
            plugins: steps.filter(|step| step.is_plugins).map(|step| step.pass).collect(),
        })
    }
}
