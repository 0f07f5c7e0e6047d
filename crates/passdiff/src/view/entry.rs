//! All that the page shows of one function. `page/` reads these types as JSON.

use serde::Serialize;

use super::diff::{self, Edit};
use super::flow::Flow;
use super::functions::Function;
use super::graphviz::{Drawing, Figure, Figures};
use super::remarks::Remark;
use super::shape::Shape;
use super::source::{Excerpt, Origin, Source};
use super::study::{Optimised, Study};
use super::text::{Line, Listings};

#[derive(Serialize)]
pub struct Entry<'a> {
    #[serde(skip)]
    pub function: &'a Function,
    /// The option that asks for this function alone, for a shell.
    option: String,
    source: Option<Excerpt<'a>>,
    passes: Vec<Comparison<'a>>,
    figures: Figures,
}

/// The function in one study.
#[derive(Serialize)]
struct Comparison<'a> {
    before: Vec<&'a str>,
    shape: Shape<'a>,
    /// `None` for a pipeline that failed.
    sides: Vec<Option<Side<'a>>>,
}

#[derive(Serialize)]
struct Side<'a> {
    edits: Vec<Edit<'a>>,
    remarks: Vec<Sourced<'a>>,
    changed_blocks: Vec<&'a str>,
    /// `None` if it is as before.
    shape: Option<Shape<'a>>,
    #[serde(skip)]
    tally: Tally,
}

#[derive(Serialize)]
struct Sourced<'a> {
    #[serde(flatten)]
    remark: &'a Remark,
    origin: Option<Origin>,
}

/// What the list of functions knows of one side, without unpacking the entry.
#[derive(Clone, Copy, Serialize)]
pub struct Tally {
    edits: usize,
    remarks: usize,
    /// In instructions.
    growth: isize,
}

/// Makes the comparisons of one function.
struct Author<'a> {
    symbol: &'a str,
    source: &'a Source,
    figures: Figures,
}

impl<'a> Entry<'a> {
    pub fn new(function: &'a Function, studies: &'a [Study], source: &'a Source) -> Self {
        let mut author = Author { symbol: &function.symbol, source, figures: Figures::default() };
        let lines = studies.iter().flat_map(|study| author.listing(&study.stage.listings));
        let name = shlex::try_quote(&function.symbol).expect("LLVM escapes NUL");
        Self {
            function,
            option: format!("--function={name}"),
            source: source.excerpt(lines),
            passes: studies.iter().map(|study| author.comparison(study)).collect(),
            figures: author.figures,
        }
    }

    pub fn figures(&mut self) -> &mut [Figure] {
        &mut self.figures.0
    }

    pub fn lacks_graphs(&self) -> bool {
        self.figures.0.iter().any(|figure| !matches!(figure.drawing, Drawing::Layout(_)))
    }

    /// For each study, for each side.
    pub fn tallies(&self) -> Vec<Vec<Option<Tally>>> {
        let tally = |side: &Option<Side>| side.as_ref().map(|side| side.tally);
        self.passes.iter().map(|pass| pass.sides.iter().map(tally).collect()).collect()
    }
}

impl<'a> Author<'a> {
    /// Empty where the function does not exist yet, or any more.
    fn listing(&self, listings: &'a Listings) -> &'a [Line] {
        listings.get(self.symbol).map_or(&[], Vec::as_slice)
    }

    fn comparison(&mut self, study: &'a Study) -> Comparison<'a> {
        let before = self.listing(&study.stage.listings);
        let flow = Flow::of(before);
        let results = study.runs.iter().map(|run| run.result_for(self.symbol));
        Comparison {
            before: before.iter().map(|line| line.text.as_str()).collect(),
            shape: Shape::new(&flow, &flow, &mut self.figures),
            sides: results.map(|result| Some(self.side(before, &flow, result?))).collect(),
        }
    }

    fn side(&mut self, before: &'a [Line], earlier: &Flow<'a>, result: &'a Optimised) -> Side<'a> {
        let after = self.listing(&result.listings);
        let (edits, flow) = (diff::edits(before, after), Flow::of(after));
        let remarks = result.remarks.get(self.symbol).into_iter().flatten().map(|remark| {
            let line = remark.line.and_then(|number| before.get(number - 1));
            Sourced { remark, origin: line.and_then(|line| self.source.origin(line)) }
        });
        let remarks: Vec<_> = remarks.collect();
        let size = |lines: &[Line]| lines.iter().filter(|it| it.is_instruction()).count() as isize;
        let is_reshaped = !flow.has_the_shape_of(earlier);
        Side {
            tally: Tally {
                edits: edits.len(),
                remarks: remarks.len(),
                growth: size(after) - size(before),
            },
            edits,
            remarks,
            changed_blocks: flow.blocks_changed_since(earlier),
            shape: is_reshaped.then(|| Shape::new(&flow, earlier, &mut self.figures)),
        }
    }
}
