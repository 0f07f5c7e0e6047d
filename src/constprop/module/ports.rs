//! Wires a module's functions into one network.
//!
//! Results and cells come first, and then the functions, each after its callers and just behind the ports of
//! its arguments. So one sweep of the solver carries arguments all the way down, and every cycle has a port
//! with an input behind it, which is widened like any other phi.

use cranelift_entity::{PrimaryMap, packed_option::ReservedValue};
use rustc_hash::FxHashMap;

use super::cells::{CellId, Cells};
use crate::constprop::fact::Fact;
use crate::constprop::network::{Network, NodeId, Op};
use crate::constprop::rewrite::constants::can_replace;
use crate::constprop::wiring::{self, Draft, Links, Start};
use passes_kit::analysis::calls::Callers;
use passes_kit::ir::{
    AttributeSite, FunctionRef, GlobalVariable, Inst, Kind, Module, Setting, SmallVec, Value,
};

/// Where the edits find their facts.
pub struct Ports<'m> {
    /// One for each part of the network.
    pub functions: Vec<FunctionPorts<'m>>,
    /// The variables that are one cell each.
    pub variables: Vec<(GlobalVariable<'m>, NodeId)>,
}

pub struct FunctionPorts<'m> {
    pub function: FunctionRef<'m>,
    pub start: Start<'m>,
    pub result: Option<NodeId>,
}

pub fn wire<'m>(
    module: &Module<'m>,
    callers: &Callers<'m>,
    cells: &Cells<'m>,
) -> (Network<'m>, Ports<'m>) {
    let order = callers.top_down();
    let mut draft = Draft::for_blocks(order.len());
    let always = draft.add_given(module.layout.bool(), Fact::Any);
    let mut board = Board::default();
    let variables = board.add_cells(&mut draft, cells, always);
    let results: Vec<_> =
        order.iter().map(|&it| board.add_result(&mut draft, it, callers)).collect();
    board.callees = order
        .iter()
        .filter(|&&it| callers.all_sites(it).is_some())
        .map(|&it| (it, Callee::of(module, it)))
        .collect();

    let mut functions = Vec::with_capacity(order.len());
    for (function, result) in order.into_iter().zip(results) {
        let start =
            board.callees.get_mut(&function).map(|it| it.add_ports(&mut draft)).unwrap_or_default();
        let f = module.read(function);
        board.setting = Some(f.setting);
        wiring::add_function(&mut draft, &f, &start, Some(&mut board));
        if let Some(result) = result {
            let returns = draft.parts.last().map(|part| part.returns.clone()).unwrap_or_default();
            returns.into_iter().for_each(|(block, value)| draft.connect(result, &[block, value]));
        }
        functions.push(FunctionPorts { function, start, result });
    }
    board.connect(&mut draft);
    (draft.finish(module.layout), Ports { functions, variables })
}

/// Whether each call of a function gets its result from one of the `ret`s that can be seen.
pub fn returns_plainly(function: FunctionRef<'_>) -> bool {
    let has = |name| function.has_attribute(AttributeSite::Function, name);
    function.has_exact_definition() && !has("presplitcoroutine") && !has("returns_twice")
}

/// A function whose every call is known.
struct Callee<'m> {
    called: NodeId,
    arguments: Vec<Parameter<'m>>,
    /// For each call so far, the nodes of its block and then of each of those arguments.
    received: Vec<NodeId>,
}

struct Parameter<'m> {
    number: u32,
    argument: Value<'m>,
    port: NodeId,
}

impl<'m> Callee<'m> {
    fn of(module: &Module<'m>, function: FunctionRef<'m>) -> Self {
        let is_plain = |&(number, argument): &(u32, Value<'m>)| {
            argument.ty().has_constants() && function.takes_as_passed(number)
        };
        let port = NodeId::reserved_value();
        let arguments = (0..).zip(module.arguments(function)).filter(is_plain);
        let arguments =
            arguments.map(|(number, argument)| Parameter { number, argument, port }).collect();
        Self { called: port, arguments, received: Vec::new() }
    }

    fn add_ports(&mut self, draft: &mut Draft<'m>) -> Start<'m> {
        self.called = draft.add(Op::Block, None, &[]);
        self.arguments.iter_mut().for_each(|it| it.port = draft.add_port(it.argument.ty()));
        Start {
            called: Some(self.called),
            arguments: self.arguments.iter().map(|it| (it.argument, it.port)).collect(),
        }
    }
}

/// A port that a call or a load reads.
#[derive(Clone, Copy)]
struct Origin {
    port: NodeId,
    /// Whether a sanitizer could have something to say of the access.
    is_checked: bool,
}

#[derive(Default)]
struct Board<'m> {
    callees: FxHashMap<FunctionRef<'m>, Callee<'m>>,
    origins: FxHashMap<Inst<'m>, Origin>,
    /// The cell's port for each store.
    destinations: FxHashMap<Inst<'m>, SmallVec<[NodeId; 1]>>,
    /// Each such port, with the nodes of a store's block and value.
    stored: Vec<(NodeId, [NodeId; 2])>,
    /// That of the function being wired.
    setting: Option<Setting>,
}

impl<'m> Board<'m> {
    fn add_cells(
        &mut self,
        draft: &mut Draft<'m>,
        cells: &Cells<'m>,
        always: NodeId,
    ) -> Vec<(GlobalVariable<'m>, NodeId)> {
        let mut ports = PrimaryMap::<CellId, NodeId>::new();
        for cell in cells.all.values() {
            let constants =
                cell.constants.iter().map(|&it| draft.add_given(cell.ty, Fact::of_constant(it)));
            let entries: Vec<_> = constants.flat_map(|constant| [always, constant]).collect();
            let port = draft.add_port(cell.ty);
            draft.connect(port, &entries);
            cell.stores
                .iter()
                .for_each(|&store| self.destinations.entry(store.into()).or_default().push(port));
            ports.push(port);
        }
        for &(load, cell) in cells.loads.iter().filter(|(load, _)| load.ty().has_constants()) {
            self.origins.insert(
                load.into(),
                Origin { port: ports[cell], is_checked: !load.pointer().is_constant() },
            );
        }
        cells.all.iter().filter_map(|(id, cell)| Some((cell.variable?, ports[id]))).collect()
    }

    /// The port of a function's result, if a call can use it.
    fn add_result(
        &mut self,
        draft: &mut Draft<'m>,
        function: FunctionRef<'m>,
        callers: &Callers<'m>,
    ) -> Option<NodeId> {
        let readers = callers.sites(function).iter().map(|&call| Inst::from(call));
        let mut readers =
            readers.filter(|&call| !call.ty().is_void() && can_replace(call)).peekable();
        let ty = readers.peek()?.ty();
        if !returns_plainly(function) {
            return None;
        }
        let port = draft.add_port(ty);
        self.origins.extend(readers.map(|call| (call, Origin { port, is_checked: false })));
        Some(port)
    }

    fn connect(self, draft: &mut Draft<'m>) {
        // Each port gets its inputs in one order, whichever comes first.
        let mut callees: Vec<_> = self.callees.into_values().collect();
        callees.sort_unstable_by_key(|it| it.called);
        for Callee { called, arguments, received } in callees {
            for call in received.chunks(1 + arguments.len()) {
                draft.connect(called, &call[..1]);
                arguments
                    .iter()
                    .zip(&call[1..])
                    .for_each(|(it, &value)| draft.connect(it.port, &[call[0], value]));
            }
        }
        self.stored.into_iter().for_each(|(port, entry)| draft.connect(port, &entry));
    }
}

impl<'m> Links<'m> for Board<'m> {
    fn origin(&self, inst: Inst<'m>) -> Option<NodeId> {
        let is_sanitized = || !self.setting.is_some_and(Setting::may_reshape_accesses);
        self.origins.get(&inst).filter(|it| !(it.is_checked && is_sanitized())).map(|it| it.port)
    }

    fn send(&mut self, inst: Inst<'m>, block: NodeId, read: &mut dyn FnMut(Value<'m>) -> NodeId) {
        match inst.kind() {
            Kind::Call(call) => {
                if let Some(callee) = call.callee().and_then(|it| self.callees.get_mut(&it)) {
                    callee.received.push(block);
                    callee
                        .received
                        .extend(callee.arguments.iter().map(|it| read(call.operand(it.number))));
                }
            }
            Kind::Store(store) => {
                let ports = self.destinations.get(&inst).into_iter().flatten();
                self.stored.extend(ports.map(|&port| (port, [block, read(store.value())])));
            }
            _ => {}
        }
    }
}
