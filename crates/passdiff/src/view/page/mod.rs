//! Puts the page together from the files beside this one and the data of a run.
//!
//! Everything from the input is in one block of JSON, and the script writes it into the document
//! only as text. Each function's entry is compressed by itself, and unpacked when it is shown.

use std::io::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::entry::{Entry, Tally};
use super::study::Study;

/// How every page starts. Pages that were written by older versions are known by it too.
pub const SIGNATURE: &str = "<!doctype html>\n<!-- Written by passdiff view. -->\n";
const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// One scope, in which each file uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("listing.js"),
    include_str!("graph.js"),
    include_str!("sidebar.js"),
    include_str!("main.js"),
);

#[derive(Serialize)]
pub struct Page<'a> {
    input: &'a str,
    llvm: &'a str,
    passes: Vec<Pass<'a>>,
    functions: Vec<Packed>,
}

#[derive(Serialize)]
struct Pass<'a> {
    preparation: Option<Step<'a>>,
    sides: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    name: String,
    fault: Option<&'a String>,
}

/// One function.
#[derive(Serialize)]
pub struct Packed {
    symbol: String,
    title: String,
    tallies: Vec<Vec<Option<Tally>>>,
    /// Its [`Entry`] as JSON, in gzip, in base 64.
    entry: String,
    #[serde(skip)]
    pub lacks_graphs: bool,
}

impl<'a> Page<'a> {
    pub fn new(
        input: &'a str,
        llvm: &'a str,
        studies: &'a [Study],
        functions: Vec<Packed>,
    ) -> Self {
        Self { input, llvm, passes: studies.iter().map(Pass::new).collect(), functions }
    }

    pub fn render(&self) -> Result<String> {
        // Without a `<`, nothing can end the element that holds the data.
        let data = serde_json::to_string(self)?.replace('<', r"\u003c");
        // The data goes in last, so that nothing in it is taken for a slot.
        let page = TEMPLATE.replace("/* STYLE */", STYLE).replace("/* SCRIPT */", SCRIPT);
        Ok([SIGNATURE, &page.replace("/* DATA */", &data)].concat())
    }
}

impl<'a> Pass<'a> {
    fn new(Study { stage, runs }: &'a Study) -> Self {
        let preparation = (stage.preparation.as_ref())
            .map(|passes| Step { name: passes.to_string(), fault: stage.fault.as_ref() });
        let sides = (runs.iter())
            .map(|run| Step { name: run.pipeline.to_string(), fault: run.fault.as_ref() });
        Self { preparation, sides: sides.collect() }
    }
}

impl Packed {
    pub fn new(entry: &Entry) -> Result<Self> {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(&serde_json::to_vec(entry)?)?;
        Ok(Self {
            symbol: entry.function.symbol.clone(),
            title: entry.function.title.clone(),
            tallies: entry.tallies(),
            entry: BASE64_STANDARD.encode(gzip.finish()?),
            lacks_graphs: entry.lacks_graphs(),
        })
    }
}
