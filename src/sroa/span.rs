//! Ranges of bytes.

use std::fmt;

use passes_kit::ir::{Layout, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: u64,
    pub end: u64,
}

impl Span {
    pub fn new(start: u64, size: u64) -> Self {
        Self { start, end: start.saturating_add(size) }
    }

    pub fn size(self) -> u64 {
        self.end - self.start
    }

    pub fn intersect(self, other: Self) -> Self {
        let start = self.start.max(other.start);
        Self { start, end: self.end.min(other.end).max(start) }
    }

    /// Whether it shares a byte with one of the merged spans. An empty span must lie strictly
    /// within.
    pub fn overlaps_any(self, merged: &[Self]) -> bool {
        let next = merged.partition_point(|span| span.end <= self.start);
        merged.get(next).is_some_and(|span| span.start < self.end)
    }

    /// The innermost member of `ty` that is exactly these bytes.
    pub fn member_of<'f>(mut self, mut ty: Type<'f>, layout: Layout<'f>) -> Option<Type<'f>> {
        let mut exact = None;
        loop {
            if self == Self::new(0, layout.store_size(ty)) {
                exact = Some(ty);
            }
            let Some(index) = layout.member_at(ty, self.start) else { return exact };
            self = Self::new(self.start - layout.member_offset(ty, index), self.size());
            ty = ty.member(index);
        }
    }

    /// Sorts spans, and merges those that share a byte.
    pub fn merge(spans: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut spans: Vec<_> = spans.collect();
        spans.sort_unstable();
        spans.dedup_by(|later, first| {
            let overlaps = later.start < first.end;
            if overlaps {
                first.end = first.end.max(later.end);
            }
            overlaps
        });
        spans
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "[{}, {})", self.start, self.end)
    }
}
