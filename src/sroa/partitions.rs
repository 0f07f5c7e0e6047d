//! Cuts the bytes of allocas into partitions, and the copies between them into pieces.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::span::Span;
use super::transfer::{Side, Transfer, TransferKind};
use super::uses::{Role, Slice, Uses};

/// A longer `memset` or copy is cut where other uses ask for it, but asks for no cut itself.
const MAX_REGISTER_COPY: u64 = 16;
/// A wider integer is cut wherever a part of it is written.
const MAX_WHOLE_INTEGER: u64 = 8;
/// The budgets for passing cuts along copies: sweeps over them, and new cuts for each slice. Copies
/// that shift bytes round a cycle would otherwise cut at every byte.
const MAX_SWEEPS: usize = 8;
const MAX_CUTS_PER_SLICE: usize = 64;

/// How a group of allocas is to be cut.
pub struct Plan<'f> {
    pub locals: Vec<Local<'f>>,
    /// The partitions of each local in turn, by offset.
    pub partitions: Vec<Partition>,
    pub copies: Vec<PlannedCopy<'f>>,
}

pub struct Local<'f> {
    pub uses: Uses<'f>,
    /// Indices into [`Plan::partitions`].
    pub partitions: Range<usize>,
}

pub struct Partition {
    pub span: Span,
    /// Accesses that stay in memory keep the alignment that they claim. If that is more than the
    /// partition's own, it needs these bytes in front.
    padding: u64,
}

impl Partition {
    pub fn padded(&self) -> Span {
        Span { start: self.span.start - self.padding, ..self.span }
    }
}

/// A transfer that has one or both ends in the group.
pub struct PlannedCopy<'f> {
    pub transfer: Transfer<'f>,
    pub source: Option<LocalSpan>,
    pub destination: Option<LocalSpan>,
    /// Ranges within the transfer, in order, that each lie in one partition at either end.
    pub pieces: Vec<Span>,
}

impl PlannedCopy<'_> {
    /// Whether its load and its store are better moved each by itself: nothing cuts them, or one
    /// runs off the end of its local.
    pub fn is_two_plain_accesses(&self) -> bool {
        let is_cut_to_size = self.pieces.len() > 1
            && self.pieces.last().is_some_and(|last| last.end == self.transfer.size);
        matches!(self.transfer.kind, TransferKind::Integer(..)) && !is_cut_to_size
    }

    /// The ends that are in the group.
    pub fn ends(&self) -> impl Iterator<Item = (LocalSpan, Side)> + use<> {
        let sides = [(self.source, Side::Source), (self.destination, Side::Destination)];
        sides.into_iter().filter_map(|(end, side)| Some((end?, side)))
    }
}

/// Some bytes of one local.
#[derive(Clone, Copy)]
pub struct LocalSpan {
    pub local: usize,
    pub span: Span,
}

/// The bytes that a use has in one partition.
#[derive(Clone, Copy)]
pub struct Piece {
    pub partition: usize,
    /// Where they begin within the partition.
    pub offset: u64,
    /// Where they lie within the use.
    pub within_use: Span,
}

pub fn plan(group: Vec<Uses<'_>>) -> Plan<'_> {
    let copies = find_copies(&group);
    let mut cuts: Vec<_> = group.iter().map(Cuts::new).collect();
    let slices: usize = group.iter().map(|uses| uses.slices.len()).sum();
    share_cuts(&mut cuts, &copies, slices * MAX_CUTS_PER_SLICE);

    let mut plan = Plan { locals: Vec::new(), partitions: Vec::new(), copies: Vec::new() };
    for (uses, cuts) in group.into_iter().zip(cuts) {
        let first = plan.partitions.len();
        plan.partitions.extend(cuts.spans().map(|span| Partition { span, padding: 0 }));
        plan.locals.push(Local { uses, partitions: first..plan.partitions.len() });
        plan.pad(plan.locals.len() - 1);
    }
    plan.copies = copies
        .into_iter()
        .map(|copy| PlannedCopy { pieces: plan.common_pieces(&copy), ..copy })
        .collect();
    plan
}

impl Plan<'_> {
    /// The pieces of a use of these bytes of a local.
    pub fn pieces(&self, local: usize, span: Span) -> impl ExactSizeIterator<Item = Piece> {
        let own = self.locals[local].partitions.clone();
        let partitions = &self.partitions[own.clone()];
        let first =
            own.start + partitions.partition_point(|partition| partition.span.end <= span.start);
        let end =
            own.start + partitions.partition_point(|partition| partition.span.start < span.end);
        (first..end).map(move |partition| {
            let whole = self.partitions[partition].span;
            let shared = whole.intersect(span);
            let within_use = Span::new(shared.start - span.start, shared.size());
            Piece { partition, offset: shared.start - whole.start, within_use }
        })
    }

    /// Where one of a copy's pieces lies at one of its ends.
    pub fn locate(&self, end: LocalSpan, piece: Span) -> Piece {
        let mut found =
            self.pieces(end.local, Span::new(end.span.start + piece.start, piece.size()));
        Piece { within_use: piece, ..found.next().expect("every slice is covered") }
    }

    /// Both ends of each piece of a copy from one local to another.
    pub fn inner_pieces(&self, copy: &PlannedCopy<'_>) -> impl Iterator<Item = [Piece; 2]> {
        let ends = copy.source.zip(copy.destination).filter(|_| !copy.is_two_plain_accesses());
        copy.pieces.iter().filter_map(move |&piece| {
            ends.map(|(from, to)| [from, to].map(|end| self.locate(end, piece)))
        })
    }

    /// Whether the piece is all of its partition.
    pub fn is_whole(&self, piece: Piece) -> bool {
        self.partitions[piece.partition].span.size() == piece.within_use.size()
    }

    fn pad(&mut self, local: usize) {
        let uses = &self.locals[local].uses;
        for slice in &uses.slices {
            let align = uses.claimed_alignment(slice.role).min(uses.alloca.address().align);
            let first = self.pieces(local, slice.span).next().expect("every slice is covered");
            let partition = &mut self.partitions[first.partition];
            partition.padding = partition.padding.max(partition.span.start % align.bytes());
        }
    }

    fn common_pieces(&self, copy: &PlannedCopy<'_>) -> Vec<Span> {
        let ends = || copy.ends().map(|(end, _)| end);
        // A copy that runs off the end of either local is undefined from there on.
        let size = ends().map(|end| end.span.size()).min().unwrap_or(0);
        let pieces = ends().flat_map(|end| self.pieces(end.local, Span::new(end.span.start, size)));
        let mut cuts: Vec<_> = pieces.map(|piece| piece.within_use.start).chain([size]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        cuts.windows(2).map(|pair| Span { start: pair[0], end: pair[1] }).collect()
    }
}

fn find_copies<'f>(group: &[Uses<'f>]) -> Vec<PlannedCopy<'f>> {
    let mut copies = Vec::new();
    let mut index_of = FxHashMap::default();
    for (local, uses) in group.iter().enumerate() {
        for &Slice { span, role } in &uses.slices {
            let Role::Copy(transfer, side) = role else { continue };
            let index = *index_of.entry(transfer).or_insert_with(|| {
                copies.push(PlannedCopy {
                    transfer,
                    source: None,
                    destination: None,
                    pieces: Vec::new(),
                });
                copies.len() - 1
            });
            match side {
                Side::Source => copies[index].source = Some(LocalSpan { local, span }),
                Side::Destination => copies[index].destination = Some(LocalSpan { local, span }),
            }
        }
    }
    copies
}

/// Gives both ends of each copy the cuts of the other, so that fields are copied one to one even
/// through a temporary that is never looked at.
fn share_cuts(cuts: &mut [Cuts], copies: &[PlannedCopy<'_>], mut budget: usize) {
    let mut links: Vec<_> =
        copies.iter().filter_map(|copy| copy.source.zip(copy.destination)).collect();
    for _ in 0..MAX_SWEEPS {
        let before = budget;
        for (from, to) in links.iter().flat_map(|&(one, other)| [(one, other), (other, one)]) {
            let shared = Span::new(from.span.start, from.span.size().min(to.span.size()));
            let inner: Vec<_> =
                cuts[from.local].offsets.range(shared.start + 1..shared.end).copied().collect();
            for offset in inner {
                if budget > 0 && cuts[to.local].add(offset - from.span.start + to.span.start) {
                    budget -= 1;
                }
            }
        }
        if budget == before {
            break;
        }
        links.reverse();
    }
}

/// The offsets at which one alloca is cut.
struct Cuts {
    offsets: BTreeSet<u64>,
    /// The runs of bytes that are used at all, and those that no cut may go through.
    used: Vec<Span>,
    rigid: Vec<Span>,
}

impl Cuts {
    fn new(uses: &Uses<'_>) -> Self {
        let spans = |wanted: fn(&&Slice<'_>) -> bool| {
            uses.slices.iter().filter(wanted).map(|slice| slice.span)
        };
        let used = Span::merge(spans(|_| true));
        let rigid =
            Span::merge(spans(|slice| !slice.role.can_be_cut()).chain(whole_integers(uses)));
        let edges = spans(|slice| !is_long_bulk(slice)).chain(used.iter().copied());
        let offsets = edges
            .flat_map(|span| [span.start, span.end])
            .filter(|&offset| !cuts_through(&rigid, offset));
        Self { offsets: offsets.collect(), used, rigid }
    }

    fn add(&mut self, offset: u64) -> bool {
        !cuts_through(&self.rigid, offset) && self.offsets.insert(offset)
    }

    fn spans(&self) -> impl Iterator<Item = Span> {
        self.used.iter().flat_map(|run| {
            let offsets = self.offsets.range(run.start..=run.end);
            offsets.clone().zip(offsets.skip(1)).map(|(&start, &end)| Span { start, end })
        })
    }
}

/// The integers that are stored whole and never read in parts, though a part may be written, as
/// when another member of a union is cleared. To cut one would cut each copy of it too.
fn whole_integers(uses: &Uses<'_>) -> Vec<Span> {
    let (mut stored, mut read) = (Vec::new(), Vec::new());
    for slice in &uses.slices {
        match slice.role.user().as_access() {
            Some(access) if access.is_store() => stored.push(slice.span),
            Some(_) => read.push(slice.span),
            None if matches!(slice.role, Role::Fill(_)) => {}
            None => return Vec::new(),
        }
    }
    stored.sort_unstable();
    read.sort_unstable();
    read.dedup();
    let runs = Span::merge(read.iter().copied());
    let is_one_read = |run: &Span| {
        let first = read.partition_point(|span| span.start < run.start);
        read[first] == *run && read.get(first + 1).is_none_or(|next| next.start >= run.end)
    };
    runs.into_iter()
        .filter(|run| {
            is_one_read(run) && run.size() <= MAX_WHOLE_INTEGER && stored.binary_search(run).is_ok()
        })
        .collect()
}

fn is_long_bulk(slice: &Slice<'_>) -> bool {
    let is_bulk = matches!(
        slice.role,
        Role::Fill(_) | Role::Copy(Transfer { kind: TransferKind::Bulk(_), .. }, _)
    );
    is_bulk && slice.span.size() > MAX_REGISTER_COPY
}

fn cuts_through(spans: &[Span], offset: u64) -> bool {
    Span::new(offset, 0).overlaps_any(spans)
}
