//! Wires a module's functions into one network.
//!
//! Results and cells come first, and then the functions, each after its callers and just behind the ports of
//! its arguments. So one sweep of the solver carries arguments all the way down, and every cycle has a port
//! with an input behind it, which is widened like any other phi.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::cells::{CellId, Cells};
use crate::constprop::fact::Fact;
use crate::constprop::network::{Network, NodeId, Op};
use crate::constprop::rewrite::constants::can_replace;
use crate::constprop::wiring::{self, Links, NetworkBuilder, Start};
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
    let mut builder = NetworkBuilder::default();
    let always = builder.add_given(module.layout.bool(), Fact::Any);
    let mut linker = Linker::default();
    let variables = linker.add_cells(&mut builder, cells, always);
    let results: Vec<_> =
        order.iter().map(|&it| linker.add_result(&mut builder, it, callers)).collect();
    linker.callees = order
        .iter()
        .filter(|&&it| callers.all_sites(it).is_some())
        .map(|&it| (it, Callee::of(module, it)))
        .collect();

    let mut functions = Vec::with_capacity(order.len());
    for (function, result) in order.into_iter().zip(results) {
        let start =
            linker.callees.get(&function).map(|it| it.add_ports(&mut builder)).unwrap_or_default();
        let f = module.read(function);
        wiring::add_function(&mut builder, &f, &start, Some(&mut linker));
        if let Some(result) = result {
            let returns = builder.parts.last().map(|part| part.returns.clone()).unwrap_or_default();
            returns.into_iter().for_each(|(block, value)| builder.connect(result, &[block, value]));
        }
        functions.push(FunctionPorts { function, start, result });
    }
    linker.connect(&mut builder, &functions);
    (builder.finish(module.layout), Ports { functions, variables })
}

/// Whether each call of a function gets its result from one of the `ret`s that can be seen.
pub fn returns_plainly(function: FunctionRef<'_>) -> bool {
    let has = |name| function.has_attribute(AttributeSite::Function, name);
    function.has_exact_definition() && !has("presplitcoroutine") && !has("returns_twice")
}

/// A function whose every call is known.
struct Callee<'m> {
    /// Those that have ports, with their numbers.
    arguments: Vec<(u32, Value<'m>)>,
    /// The calls that have been wired so far.
    sites: Vec<Site>,
}

/// The nodes of a call's block, and of what it passes for each of the callee's arguments.
struct Site {
    block: NodeId,
    values: SmallVec<[NodeId; 6]>,
}

impl<'m> Callee<'m> {
    fn of(module: &Module<'m>, function: FunctionRef<'m>) -> Self {
        let has_port = |&(number, argument): &(u32, Value<'m>)| {
            argument.ty().has_constants() && function.takes_as_passed(number)
        };
        Self {
            arguments: (0..).zip(module.arguments(function)).filter(has_port).collect(),
            sites: Vec::new(),
        }
    }

    fn add_ports(&self, builder: &mut NetworkBuilder<'m>) -> Start<'m> {
        let called = Some(builder.add(Op::Block, None, &[]));
        Start {
            called,
            arguments: self
                .arguments
                .iter()
                .map(|&(_, it)| (it, builder.add_port(it.ty())))
                .collect(),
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
struct Linker<'m> {
    callees: FxHashMap<FunctionRef<'m>, Callee<'m>>,
    origins: FxHashMap<Inst<'m>, Origin>,
    /// The cell's port for each store.
    destinations: FxHashMap<Inst<'m>, SmallVec<[NodeId; 1]>>,
    /// Each such port, with the nodes of a store's block and value.
    stored: Vec<(NodeId, [NodeId; 2])>,
}

impl<'m> Linker<'m> {
    fn add_cells(
        &mut self,
        builder: &mut NetworkBuilder<'m>,
        cells: &Cells<'m>,
        always: NodeId,
    ) -> Vec<(GlobalVariable<'m>, NodeId)> {
        let mut ports = PrimaryMap::<CellId, NodeId>::new();
        for cell in cells.all.values() {
            let constants =
                cell.constants.iter().map(|&it| builder.add_given(cell.ty, Fact::of_constant(it)));
            let entries: Vec<_> = constants.flat_map(|constant| [always, constant]).collect();
            let port = builder.add_port(cell.ty);
            builder.connect(port, &entries);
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
        builder: &mut NetworkBuilder<'m>,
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
        let port = builder.add_port(ty);
        self.origins.extend(readers.map(|call| (call, Origin { port, is_checked: false })));
        Some(port)
    }

    fn connect(self, builder: &mut NetworkBuilder<'m>, functions: &[FunctionPorts<'m>]) {
        for FunctionPorts { function, start, .. } in functions {
            let Some((callee, called)) = self.callees.get(function).zip(start.called) else {
                continue;
            };
            for Site { block, values } in &callee.sites {
                builder.connect(called, &[*block]);
                for (&(_, port), &value) in start.arguments.iter().zip(values) {
                    builder.connect(port, &[*block, value]);
                }
            }
        }
        self.stored.into_iter().for_each(|(port, entry)| builder.connect(port, &entry));
    }
}

impl<'m> Links<'m> for Linker<'m> {
    fn origin(&self, inst: Inst<'m>, setting: Setting) -> Option<NodeId> {
        self.origins
            .get(&inst)
            .filter(|it| !it.is_checked || setting.may_reshape_accesses())
            .map(|it| it.port)
    }

    fn send(&mut self, inst: Inst<'m>, block: NodeId, read: &mut dyn FnMut(Value<'m>) -> NodeId) {
        match inst.kind() {
            Kind::Call(call) => {
                if let Some(callee) = call.callee().and_then(|it| self.callees.get_mut(&it)) {
                    let values = callee
                        .arguments
                        .iter()
                        .map(|&(number, _)| read(call.operand(number)))
                        .collect();
                    callee.sites.push(Site { block, values });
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
