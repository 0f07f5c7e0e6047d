//! What can be said of two series of processor times that were taken in turn.

use std::fmt;

use serde::Serialize;

use crate::project::Observed;

/// Student's t for a two-sided confidence of 99%, from so many degrees of freedom on.
const STUDENT: [(usize, f64); 11] = [
    (1, 63.66),
    (2, 9.92),
    (3, 5.84),
    (4, 4.60),
    (5, 4.03),
    (6, 3.71),
    (7, 3.50),
    (9, 3.25),
    (14, 2.98),
    (19, 2.86),
    (29, 2.76),
];

/// The times of one run on one build, round by round.
#[derive(Clone, Default, Serialize)]
pub struct Samples {
    pub cpu_seconds: Vec<f64>,
    pub wall_seconds: Vec<f64>,
}

impl Samples {
    pub fn add(&mut self, observed: &Observed) {
        self.cpu_seconds.push(observed.cpu_seconds);
        self.wall_seconds.push(observed.wall_seconds);
    }
}

#[derive(Serialize)]
pub struct Timing {
    stock: Vec<f64>,
    plugin: Vec<f64>,
    /// The geometric mean of the rounds' ratios, and its confidence interval.
    ratio: f64,
    least: f64,
    most: f64,
    verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Verdict {
    Faster,
    Slower,
    Undecided,
}

impl Timing {
    /// Of at least two rounds. Pairing the times of a round cancels a slow drift of the machine.
    pub fn of(stock: Vec<f64>, plugin: Vec<f64>) -> Self {
        const TICK: f64 = 1e-6;
        let logs: Vec<_> =
            stock.iter().zip(&plugin).map(|(a, b)| (b.max(TICK) / a.max(TICK)).ln()).collect();
        let (rounds, mean) = (logs.len() as f64, mean(&logs));
        let variance = logs.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (rounds - 1.0);
        let (_, t) = STUDENT
            .iter()
            .rfind(|(freedom, _)| *freedom < logs.len())
            .expect("there are two rounds");
        let margin = t * (variance / rounds).sqrt();
        let verdict = match mean {
            _ if mean.abs() <= margin => Verdict::Undecided,
            ..0.0 => Verdict::Faster,
            _ => Verdict::Slower,
        };
        let [ratio, least, most] = [mean, mean - margin, mean + margin].map(f64::exp);
        Self { stock, plugin, ratio, least, most, verdict }
    }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

impl fmt::Display for Timing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [ratio, least, most] = [self.ratio, self.least, self.most].map(|it| 100.0 * (it - 1.0));
        let (stock, plugin) = (mean(&self.stock), mean(&self.plugin));
        write!(out, "{stock:.3} s -> {plugin:.3} s, {ratio:+.1}% ")?;
        match self.verdict == Verdict::Undecided && self.most > 2.0 {
            true => write!(out, "(give or take more than all of it): ")?,
            false => write!(out, "(between {least:+.1}% and {most:+.1}%): ")?,
        }
        self.verdict.serialize(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_counts_only_beyond_the_noise() {
        let verdict =
            |plugin: [f64; 4]| Timing::of(vec![1.0, 2.0, 1.0, 1.0], plugin.into()).verdict;
        assert_eq!(verdict([0.90, 1.82, 0.91, 0.89]), Verdict::Faster);
        assert_eq!(verdict([1.10, 2.21, 1.11, 1.09]), Verdict::Slower);
        assert_eq!(verdict([0.70, 1.90, 0.99, 0.80]), Verdict::Undecided);
        assert_eq!(verdict([1.00, 2.00, 1.00, 1.00]), Verdict::Undecided);
    }
}
