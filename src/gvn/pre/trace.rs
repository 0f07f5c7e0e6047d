//! Spells translations out for `-my-debug`.

use super::Planner;
use super::translate::Entry;
use crate::gvn::body::NodeId;

impl Planner<'_, '_, '_> {
    pub(super) fn describe(
        &self,
        form: NodeId,
        Entry { edge, .. }: Entry,
        there: NodeId,
        is_found: bool,
    ) -> String {
        let from = self.analysis.f.flow.graph().block(self.analysis.body.edges[edge].from);
        let verdict = if is_found { "known" } else { "missing" };
        format!("{} from {from} is {}: {verdict}", self.spell(form), self.spell(there))
    }

    /// A form is written as its model's name with its operands, as in `%sum(%a, 1)`.
    fn spell(&self, node: NodeId) -> String {
        let name = self.analysis.body.nodes[node].value;
        if !self.analysis.is_form(node) {
            return name.to_string();
        }
        let operands: Vec<_> =
            self.analysis.body.inputs_of(node).iter().map(|&input| self.spell(input)).collect();
        format!("{name}({})", operands.join(", "))
    }
}
