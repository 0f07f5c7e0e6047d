//! All that a plugin knows of a pass.

use passes_ir::host::{Level, Point};
use passes_ir::{FunctionAnalysis, Module, ModuleAnalysis, Subject};

use crate::log::print;
use crate::{Log, Parameters};

/// One row of a plugin's table: a pass, where it runs, and how `passdiff` is to test it.
///
/// Without [`Self::places`] it runs only where a pipeline names it.
#[derive(Clone, Copy)]
pub struct Pass {
    pub(crate) name: &'static str,
    pub(crate) run: Run,
    pub(crate) is_printer: bool,
    pub(crate) is_required: bool,
    pub(crate) parameters: &'static [&'static str],
    pub(crate) places: &'static [Place],
    pub(crate) levels: &'static [Level],
    pub(crate) built_in: Option<&'static str>,
    pub(crate) preparation: Option<&'static str>,
    pub(crate) modes: Option<&'static [Mode]>,
}

#[derive(Clone, Copy)]
pub(crate) enum Run {
    Function(fn(&mut Subject, &Parameters, &Log)),
    Module(fn(&mut Module<'_>, &Parameters, &Log)),
}

/// Where a pass stands in default pipelines. The passes of one place run in the order of their
/// table, and plugins in the order in which they were loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// In the place of the built-in pass of this C++ class, such as `SROAPass`, wherever that would
    /// run. The pass gets those of the built-in's parameters that it declares itself.
    InsteadOf(&'static str),
    /// Before any optimisation, once for each source file. The link step of LTO has no such place.
    Start,
    /// After each run of `instcombine`. It is for function passes.
    Peephole,
    /// Near the end of each function's simplification, between rounds of inlining. It is for
    /// function passes.
    ScalarLate,
    /// After all inlining, just before the loop vectoriser. It is for function passes.
    VectorizerStart,
    /// After all optimisation. With LTO that is both when compiling and when linking.
    End,
}

impl Place {
    pub(crate) fn point(self) -> Point {
        match self {
            Self::InsteadOf(_) => Point::InsteadOf,
            Self::Start => Point::Start,
            Self::Peephole => Point::Peephole,
            Self::ScalarLate => Point::ScalarLate,
            Self::VectorizerStart => Point::VectorizerStart,
            Self::End => Point::End,
        }
    }
}

/// Parameters with which `passdiff` tests a pass, besides testing it without any.
#[derive(Clone, Copy)]
pub struct Mode {
    pub(crate) parameters: &'static str,
    pub(crate) built_in: Option<&'static str>,
}

impl Mode {
    /// The parameters are written as between `<` and `>`.
    pub const fn new(parameters: &'static str) -> Self {
        Self { parameters, built_in: None }
    }

    /// The built-in pipeline that does this mode's job, if that is not [the pass's](Pass::compare_with).
    pub const fn compare_with(self, pipeline: &'static str) -> Self {
        Self { built_in: Some(pipeline), ..self }
    }
}

impl Pass {
    /// A pass that runs on each function with a body. `name` is how `-passes=` spells it.
    ///
    /// # Panics
    /// Unless the name consists of ASCII letters, digits, `-`, `_` and `.`. Within
    /// [`plugin!`](crate::plugin), that is an error at compile time.
    pub const fn function(name: &'static str, run: fn(&mut Subject, &Parameters, &Log)) -> Self {
        Self::new(name, Run::Function(run))
    }

    /// A pass that runs once on the whole module. It is named as for [`Self::function`].
    pub const fn module(name: &'static str, run: fn(&mut Module<'_>, &Parameters, &Log)) -> Self {
        Self::new(name, Run::Module(run))
    }

    /// `print<name>`, which shows an analysis of each function on standard error.
    pub const fn function_printer<A: FunctionAnalysis>() -> Self {
        let pass = Self::function(A::NAME, |subject, _, _| {
            let unit = format!("function '{}'", subject.name());
            show(A::NAME, &unit, &subject.edit(|f| f.analysis::<A>().describe(f)));
        });
        Self { is_printer: true, ..pass.required() }
    }

    /// `print<name>`, which shows an analysis of the module on standard error.
    pub const fn module_printer<A: ModuleAnalysis>() -> Self {
        let pass = Self::module(A::NAME, |module, _, _| {
            show(A::NAME, "the module", &module.analysis::<A>().describe(module));
        });
        Self { is_printer: true, ..pass.required() }
    }

    const fn new(name: &'static str, run: Run) -> Self {
        assert!(is_word(name), "the name of a pass holds only letters, digits, '-', '_' and '.'");
        Self {
            name,
            run,
            is_printer: false,
            is_required: false,
            parameters: &[],
            places: &[],
            levels: Level::OPTIMIZING,
            built_in: None,
            preparation: None,
            modes: None,
        }
    }

    /// The words that may stand between `<` and `>` after its name, separated by `;`. One that ends
    /// in `=` takes a [value](Parameters::value).
    pub const fn parameters(self, parameters: &'static [&'static str]) -> Self {
        Self { parameters, ..self }
    }

    /// Where it stands in default pipelines.
    ///
    /// # Panics
    /// If a module pass is given a place that is for function passes. Within
    /// [`plugin!`](crate::plugin), that is an error at compile time.
    pub const fn places(self, places: &'static [Place]) -> Self {
        let mut rest = places;
        while let [place, others @ ..] = rest {
            let takes_modules = matches!(place, Place::InsteadOf(_) | Place::Start | Place::End);
            assert!(takes_modules || !self.is_for_modules(), "this place is for function passes");
            rest = others;
        }
        Self { places, ..self }
    }

    /// The levels at which it takes its places. They are all but `-O0`, unless this is called.
    pub const fn levels(self, levels: &'static [Level]) -> Self {
        Self { levels, ..self }
    }

    /// Makes it run even on `optnone` functions and beyond `-opt-bisect-limit`, as instrumentation
    /// must.
    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// The pipeline of LLVM's own passes that does the same job, spelled as for `-passes=`.
    /// `passdiff` compares the pass with it.
    pub const fn compare_with(self, pipeline: &'static str) -> Self {
        Self { built_in: Some(pipeline), ..self }
    }

    /// The built-in pipeline with which `passdiff` brings a front end's output to the form in which
    /// the pass would meet it.
    pub const fn preparation(self, pipeline: &'static str) -> Self {
        Self { preparation: Some(pipeline), ..self }
    }

    /// The modes in which `passdiff` tests it. Unless this is called, each parameter that takes no
    /// value is one.
    pub const fn modes(self, modes: &'static [Mode]) -> Self {
        Self { modes: Some(modes), ..self }
    }

    pub(crate) const fn is_for_modules(&self) -> bool {
        matches!(self.run, Run::Module(_))
    }

    /// How a pipeline names it.
    pub(crate) fn full_name(&self) -> String {
        if self.is_printer { format!("print<{}>", self.name) } else { self.name.to_owned() }
    }
}

pub(crate) const fn is_word(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let [b'-' | b'_' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', others @ ..] = rest {
        rest = others;
    }
    rest.is_empty() && !text.is_empty()
}

fn show(analysis: &str, unit: &str, result: &str) {
    let lines: String = result.lines().map(|line| format!("{line}\n")).collect();
    let text = format!("Printing analysis '{analysis}' for {unit}:\n{lines}");
    print(&text);
}
