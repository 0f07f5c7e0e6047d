//! All that the page shows of one function. `page/` reads these types as JSON.

use std::path::Path;

use serde::{Serialize, Serializer};

use super::functions::Function;
use super::places::LISTING;
use super::record::History;
use super::source::{Excerpt, Sources};
use super::study::Study;
use super::summary::Summary;
use super::timeline::Timeline;
use super::versions::{Version, Versions};

pub struct Entry<'s> {
    /// The option that asks for this function alone, for a shell. `None` if it is followed already.
    option: Option<String>,
    versions: Versions<'s>,
    files: Vec<Excerpt<'s>>,
    /// For each study.
    timelines: Vec<Timeline<'s>>,
}

#[derive(Serialize)]
struct Json<'e> {
    option: &'e Option<String>,
    files: &'e [Excerpt<'e>],
    /// File, line, column and caller.
    places: Vec<(usize, u32, u32, usize)>,
    /// Text and place.
    lines: Vec<(&'e str, usize)>,
    versions: &'e [Version],
    timelines: &'e [Timeline<'e>],
}

impl<'s> Entry<'s> {
    pub fn new(
        function: &Function,
        is_followed: bool,
        studies: &'s [Study<'s>],
        sources: &'s Sources,
    ) -> Self {
        let courses = studies
            .iter()
            .flat_map(|study| &study.sides)
            .map(|side| side.course_of(&function.symbol));
        let listings = courses.flat_map(|it| {
            it.history.into_iter().flat_map(History::listings).map(move |text| (it.record, text))
        });
        let mut versions = Versions::new(listings);
        let timelines = studies
            .iter()
            .map(|study| Timeline::new(study, &function.symbol, &mut versions))
            .collect();
        let name = shlex::try_quote(&function.symbol).expect("LLVM escapes NUL");
        let option = (!is_followed).then(|| format!("--function={name}"));
        // Its places are only those that the cost needs.
        if !is_followed && versions.files.contains(Path::new(LISTING)) {
            versions.forget_places();
        }
        Self { option, files: sources.excerpts(&versions), versions, timelines }
    }

    pub fn timelines(&self) -> &[Timeline<'s>] {
        &self.timelines
    }

    pub fn summaries(&self) -> Vec<Summary<'s>> {
        self.timelines.iter().map(|timeline| Summary::of(timeline, &self.versions)).collect()
    }
}

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { option, versions, files, timelines } = self;
        let places =
            versions.places.iter().map(|it| (it.file, it.line, it.column, it.caller)).collect();
        let lines = versions.lines.iter().map(|it| (it.text.as_str(), it.place)).collect();
        Json { option, files, places, lines, versions: versions.all(), timelines }
            .serialize(serializer)
    }
}
