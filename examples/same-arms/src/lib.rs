//! Replaces `select %c, %x, %x` by `%x`. If `%c` is poison, any value may stand for the select.
#![forbid(unsafe_code)]

use passes_kit::ir::{Block, Kind, Subject};
use passes_kit::{Log, Parameters, Pass, Place};

passes_kit::plugin! { passes: [Pass::function("same-arms", run).places(&[Place::VectorizerStart])] }

fn run(subject: &mut Subject, _: &Parameters, log: &Log) {
    subject.edit(|f| {
        for inst in f.flow.blocks().flat_map(Block::instructions) {
            if let Kind::Select(select) = inst.kind()
                && let [value, other] = select.arms()
                && value == other
                && log.permit("selects replaced", || format!("replace {inst}"))
            {
                f.remarks.applied("SameArms", inst, || "both arms are the same".to_owned());
                f.code.replace(inst, value);
            }
        }
    });
}
