//! What the pass may spend on one function.

use super::Mode;
use super::obstacle::Obstacle;
use passes_kit::analysis::loops::Body;

/// ScalarEvolution looks back over the conditions on the way to a loop, and so into every loop
/// before it, in cubic time. A question costs one for its own loop and one for each loop that is on
/// every path to it. This is how much one function may spend.
const QUESTIONS: usize = 20_000;
/// Nor does it ask anything at the end of a longer row.
const MOST_LOOPS_BEFORE: usize = 200;
/// The instructions that splitting may add where the cost model decides.
const GROWTH: usize = 2_000;
/// And where it does not. The parts of a nest multiply.
const FORCED_GROWTH: usize = 100_000;

pub struct Budget {
    questions: usize,
    growth: usize,
}

impl Budget {
    pub fn new(mode: Mode) -> Self {
        Self {
            questions: QUESTIONS,
            growth: if mode == Mode::WhereItPays { GROWTH } else { FORCED_GROWTH },
        }
    }

    /// Pays for the loop's count, and for a question at each site.
    pub fn spend_questions<'f>(
        &mut self,
        body: &Body<'f>,
        sites: usize,
    ) -> Result<(), Obstacle<'f>> {
        let left = self.questions.checked_sub((1 + sites) * (1 + body.loops_before));
        self.questions =
            left.filter(|_| body.loops_before <= MOST_LOOPS_BEFORE).ok_or(Obstacle::Budget)?;
        Ok(())
    }

    pub fn allow_growth<'f>(&self, instructions: usize) -> Result<(), Obstacle<'f>> {
        if instructions <= self.growth { Ok(()) } else { Err(Obstacle::TooLarge) }
    }

    pub fn spend_growth(&mut self, instructions: usize) {
        self.growth = self.growth.saturating_sub(instructions);
    }
}
