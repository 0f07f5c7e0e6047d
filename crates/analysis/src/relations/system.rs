//! Linear inequalities, solved by Fourier–Motzkin elimination.

use super::sum::{Sum, Unknown, gcd};

/// The budget: how many inequalities there may be at a time. Further ones are dropped.
const MOST_ROWS: usize = 96;

/// The splits of the search on which something rests, as one bit for each depth.
pub type Causes = u64;

/// That a sum is at least zero.
#[derive(Clone)]
struct Row {
    sum: Sum,
    causes: Causes,
}

#[derive(Clone, Copy)]
struct Bound {
    value: i128,
    causes: Causes,
}

#[derive(Clone, Default)]
pub struct System {
    /// The least and the greatest value of each unknown.
    bounds: Vec<[Bound; 2]>,
    /// The same, from only what rests on no split.
    certain: Vec<[i128; 2]>,
    /// Those of several unknowns, which the bounds do not imply.
    rows: Vec<Row>,
    conflict: Option<Causes>,
}

impl System {
    pub fn add_unknown(&mut self, limits: [i128; 2]) -> Sum {
        self.bounds.push(limits.map(|value| Bound { value, causes: 0 }));
        self.certain.push(limits);
        Sum::of(self.bounds.len() - 1)
    }

    /// What a contradiction rests on, if one has shown itself without any elimination.
    pub fn conflict(&self) -> Option<Causes> {
        self.conflict
    }

    /// Numbers between which a sum lies in every case.
    pub fn range(&self, sum: &Sum) -> [i128; 2] {
        let end = |is_high: bool| {
            sum.evaluate(|unknown, factor| {
                self.certain[unknown][usize::from((factor > 0) == is_high)]
            })
        };
        [end(false).unwrap_or(i128::MIN), end(true).unwrap_or(i128::MAX)]
    }

    fn least(&self, sum: &Sum) -> Option<i128> {
        sum.evaluate(|unknown, factor| self.bounds[unknown][usize::from(factor < 0)].value)
    }

    fn greatest(&self, sum: &Sum) -> Option<i128> {
        sum.evaluate(|unknown, factor| self.bounds[unknown][usize::from(factor > 0)].value)
    }

    /// Adds `sum >= 0`.
    pub fn require(&mut self, sum: Sum, causes: Causes) {
        if sum.has_overflowed || self.conflict.is_some() || self.least(&sum) >= Some(0) {
            return;
        }
        let sum = sum.tightened();
        if self.greatest(&sum).is_some_and(|greatest| greatest < 0) {
            let bound = |&(unknown, factor): &(Unknown, i64)| {
                self.bounds[unknown][usize::from(factor > 0)].causes
            };
            self.conflict = Some(sum.terms.iter().map(bound).fold(causes, |all, one| all | one));
        } else if let [(unknown, factor)] = sum.terms[..] {
            let value = if factor > 0 { -sum.constant } else { sum.constant };
            self.bounds[unknown][usize::from(factor < 0)] = Bound { value, causes };
            if causes == 0 {
                self.certain[unknown][usize::from(factor < 0)] = value;
            }
        } else if let Some(twin) = self.rows.iter_mut().find(|row| row.sum.terms == sum.terms) {
            if sum.constant < twin.sum.constant {
                *twin = Row { sum, causes };
            }
        } else if self.rows.len() < MOST_ROWS {
            self.rows.push(Row { sum, causes });
        }
    }

    /// Either shows that no integers satisfy it, or gives some that do, or nearly do.
    pub fn solve(mut self) -> Result<Vec<i128>, Causes> {
        let mut eliminated = Vec::new();
        while let Some(unknown) = self.cheapest() {
            let rows = self.eliminate(unknown);
            eliminated.push((unknown, rows));
        }
        if let Some(causes) = self.conflict {
            return Err(causes);
        }
        let smallest = |low: i128, high: i128| low.max(high.min(0));
        let mut values: Vec<_> =
            self.bounds.iter().map(|[low, high]| smallest(low.value, high.value)).collect();
        for (unknown, rows) in eliminated.into_iter().rev() {
            let [mut low, mut high] = self.bounds[unknown].map(|bound| bound.value);
            values[unknown] = 0;
            for Row { sum, .. } in rows {
                let Some(rest) = sum.evaluate(|other, _| values[other]) else { continue };
                match i128::from(sum.factor(unknown)) {
                    1 => low = low.max(rest.saturating_neg()),
                    -1 => high = high.min(rest),
                    factor @ 0.. => low = low.max(-rest.div_euclid(factor)),
                    factor => high = high.min(rest.div_euclid(-factor)),
                }
            }
            values[unknown] = smallest(low, high);
        }
        Ok(values)
    }

    /// The unknown whose elimination makes the fewest rows. One that has factors other than one
    /// waits, so that rounding can still see it.
    fn cheapest(&self) -> Option<Unknown> {
        if self.conflict.is_some() || self.rows.is_empty() {
            return None;
        }
        let mut tally = vec![([0usize; 2], false); self.bounds.len()];
        for &(unknown, factor) in self.rows.iter().flat_map(|row| &row.sum.terms) {
            tally[unknown].0[usize::from(factor < 0)] += 1;
            tally[unknown].1 |= factor.abs() != 1;
        }
        let cost = |(unknown, &([lower, upper], is_scaled)): (Unknown, &([usize; 2], bool))| {
            (lower + upper > 0).then_some((is_scaled && lower * upper > 0, lower * upper, unknown))
        };
        tally.iter().enumerate().filter_map(cost).min().map(|(.., unknown)| unknown)
    }

    /// Trades the rows that hold an unknown for all that they imply of the others, and returns them.
    fn eliminate(&mut self, unknown: Unknown) -> Vec<Row> {
        let rows: Vec<_> = self.rows.extract_if(.., |row| row.sum.factor(unknown) != 0).collect();
        let [low, high] = self.bounds[unknown];
        let floor = Row { sum: Sum::of(unknown) - low.value, causes: low.causes };
        let ceiling = Row { sum: Sum::from(high.value) - Sum::of(unknown), causes: high.causes };
        let side = |sign: i64| rows.iter().filter(move |row| row.sum.factor(unknown) * sign > 0);
        let mut cancel = |lower: &Row, upper: &Row| {
            let (up, down) = (lower.sum.factor(unknown), -upper.sum.factor(unknown));
            let common = gcd(up, down);
            let sum = lower.sum.combine(down / common, &upper.sum, up / common);
            self.require(sum, lower.causes | upper.causes);
        };
        for lower in side(1) {
            side(-1).chain([&ceiling]).for_each(|upper| cancel(lower, upper));
        }
        side(-1).for_each(|upper| cancel(&floor, upper));
        rows
    }
}
