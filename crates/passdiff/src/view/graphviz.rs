//! Has Graphviz's `dot` place the boxes of a graph and route its arrows.
//!
//! `dot` sees only numbers and sizes, and gives back only numbers: the page writes the names into
//! the boxes. So no name can be taken for markup, and graphs of one shape share one layout.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;

use super::options::Options;
use crate::tools::{Toolchain, process};

/// The most boxes and arrows, together, in a graph that the user has not asked for by name. The
/// time for a layout grows faster than the square of this.
const BUDGET: usize = 500;
/// For one run of `dot`.
const TIME: Duration = Duration::from_secs(120);
/// What a graph beyond the budget gives up, so that it takes seconds and not minutes.
const HASTE: &str = "nslimit=0.5 nslimit1=0.5 mclimit=0.1 splines=line";

/// In points, which the page shows as pixels. `graph.js` fits its text to these.
const CHARACTER_WIDTH: f64 = 6.7;
const BOX_HEIGHT: f64 = 22.0;
const MOST_CHARACTERS: usize = 28;
const POINTS_PER_INCH: f64 = 72.0;

pub struct Graphviz<'t> {
    tools: &'t Toolchain,
    dot: PathBuf,
    has_budget: bool,
}

/// The distinct figures of one function.
#[derive(Default, Serialize)]
pub struct Figures(pub Vec<Figure>);

#[derive(Serialize)]
pub struct Figure {
    /// The characters in each box.
    #[serde(skip)]
    widths: Vec<usize>,
    #[serde(skip)]
    arrows: Vec<(usize, usize)>,
    #[serde(flatten)]
    pub drawing: Drawing,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Drawing {
    Layout(Layout),
    /// The budget that the figure exceeds. Every figure starts so, and is drawn if it may be.
    OverBudget(usize),
    Failed(String),
}

/// In points from the top left corner, and in the order of the figure's boxes and arrows.
#[derive(Serialize)]
pub struct Layout {
    size: [i32; 2],
    /// The centre and the width.
    boxes: Vec<[i32; 3]>,
    /// The control points of a chain of cubic Bézier curves, up to where the arrowhead starts.
    arrows: Vec<Vec<[i32; 2]>>,
}

impl<'t> Graphviz<'t> {
    pub fn find(tools: &'t Toolchain, options: &Options) -> Result<Self> {
        let dot = which::which("dot").ok();
        let dot = dot.context("there is no dot on PATH: install the package graphviz")?;
        Ok(Self { tools, dot, has_budget: options.functions.is_empty() })
    }

    pub fn lay_out(&self, mut figures: Vec<&mut Figure>) -> Result<()> {
        figures.retain(|figure| !(self.has_budget && figure.is_large()));
        let mut rest = &mut figures[..];
        // `dot` may die of one graph. It has written those before it, and starts again after it.
        while !rest.is_empty() {
            let source: String = rest.iter().map(|figure| figure.to_dot()).collect();
            let mut dot = Command::new(&self.dot);
            let finished =
                process::run(dot.args(["-Tplain", "-y"]), &source, self.tools.limits(TIME))?;
            let output = String::from_utf8_lossy(&finished.stdout);
            let mut layouts = output.split_inclusive("stop\n").filter(|it| it.ends_with("stop\n"));
            while let Some(figure) = rest.split_off_first_mut() {
                let Some(layout) = layouts.next().and_then(|plain| figure.read_layout(plain))
                else {
                    figure.drawing = Drawing::Failed(format!("dot: {}", finished.complaint()));
                    break;
                };
                figure.drawing = Drawing::Layout(layout);
            }
        }
        Ok(())
    }
}

impl Figures {
    /// The figure's position, which it shares with any that looks the same.
    pub fn add(&mut self, figure: Figure) -> usize {
        let is_twin =
            |known: &Figure| known.widths == figure.widths && known.arrows == figure.arrows;
        self.0.iter().position(is_twin).unwrap_or_else(|| {
            self.0.push(figure);
            self.0.len() - 1
        })
    }
}

impl Figure {
    /// No two `arrows` may have the same ends.
    pub fn new<'n>(
        names: impl Iterator<Item = &'n str>,
        arrows: impl Iterator<Item = (usize, usize)>,
    ) -> Self {
        Self {
            widths: names.map(|name| name.len().min(MOST_CHARACTERS)).collect(),
            arrows: arrows.collect(),
            drawing: Drawing::OverBudget(BUDGET),
        }
    }

    fn is_large(&self) -> bool {
        self.widths.len() + self.arrows.len() > BUDGET
    }

    fn to_dot(&self) -> String {
        let haste = if self.is_large() { HASTE } else { "" };
        let height = BOX_HEIGHT / POINTS_PER_INCH;
        let mut dot = format!(
            "digraph {{ graph [nodesep=0.2 ranksep=0.36 {haste}] edge [arrowsize=0.7]\n\
             node [shape=box fixedsize=true label=\"\" height={height:.3}]\n"
        );
        for (number, &characters) in self.widths.iter().enumerate() {
            let width = (characters + 2) as f64 * CHARACTER_WIDTH / POINTS_PER_INCH;
            _ = writeln!(dot, "{number} [width={width:.3}]");
        }
        for (from, to) in &self.arrows {
            _ = writeln!(dot, "{from} -> {to}");
        }
        dot + "}\n"
    }

    /// Reads one graph in Graphviz's `plain` format.
    fn read_layout(&self, plain: &str) -> Option<Layout> {
        let points =
            |inches: &str| Some((inches.parse::<f64>().ok()? * POINTS_PER_INCH).round() as i32);
        let (mut size, mut boxes, mut arrows) = (None, Vec::new(), HashMap::new());
        for line in plain.lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["graph", _, width, height] => size = Some([points(width)?, points(height)?]),
                ["node", _, x, y, width, ..] => {
                    boxes.push([points(x)?, points(y)?, points(width)?])
                }
                ["edge", from, to, _, ref path @ .., _, _] => {
                    let path =
                        path.chunks_exact(2).map(|xy| Some([points(xy[0])?, points(xy[1])?]));
                    let ends: (usize, usize) = (from.parse().ok()?, to.parse().ok()?);
                    arrows.insert(ends, path.collect::<Option<_>>()?);
                }
                _ => {}
            }
        }
        let arrows = self.arrows.iter().map(|ends| arrows.remove(ends)).collect::<Option<_>>()?;
        Some(Layout { size: size?, boxes, arrows })
    }
}
