//! Which inputs and steps each step draws on.

use crate::{DatasetId, Definition, Operation, Plan, Step};

#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    /// The inputs, then the top-level steps in running order, then the review.
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub label: String,
    pub kind: NodeKind,
    /// The places of the earlier nodes that it draws on.
    pub after: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Input,
    /// A step that makes a dataset or a definition.
    Preparation,
    Step,
    Review,
}

impl Graph {
    pub(super) fn of(plan: &Plan) -> Self {
        let input = |label: &String| Node { label: label.clone(), kind: NodeKind::Input, after: Vec::new() };
        let mut nodes: Vec<Node> = plan.inputs.iter().map(|one| input(&one.name)).collect();
        let mut makers: Vec<(&DatasetId, usize)> = plan.inputs.iter().map(|one| &one.id).zip(0..).collect();
        for (step, number) in plan.steps.iter().zip(1..) {
            let maker = |id: &DatasetId| match makers.iter().rfind(|(made, _)| *made == id) {
                Some((_, place)) => vec![*place],
                // Derived before this plan, from its inputs.
                None => (0..plan.inputs.len()).collect(),
            };
            let mut after: Vec<usize> = step.operations().flat_map(reads).flat_map(maker).collect();
            after.sort_unstable();
            after.dedup();
            let kind = if prepares(step) { NodeKind::Preparation } else { NodeKind::Step };
            makers.extend(step.operations().filter_map(defines).map(|id| (id, nodes.len())));
            nodes.push(Node { label: format!("{number}. {}", step.title), kind, after });
        }
        // An input that is only looked up is reached through the others.
        let is_used = |place: usize, nodes: &[Node]| nodes.iter().any(|node| node.after.contains(&place));
        let looked_up: Vec<usize> = (0..plan.inputs.len()).filter(|place| !is_used(*place, &nodes)).collect();
        for node in nodes.iter_mut().filter(|node| node.kind == NodeKind::Step && !node.after.is_empty()) {
            node.after.extend(&looked_up);
        }
        let after = (plan.inputs.len()..nodes.len()).filter(|place| !is_used(*place, &nodes)).collect();
        nodes.push(Node { label: "Review".to_owned(), kind: NodeKind::Review, after });
        Self { nodes }
    }
}

fn prepares(step: &Step) -> bool {
    step.operations().any(|operation| defines(operation).is_some())
}

fn defines(operation: &Operation) -> Option<&DatasetId> {
    if let Operation::Define { definition } = operation { definition.dataset() } else { None }
}

fn reads(operation: &Operation) -> Vec<&DatasetId> {
    match operation {
        Operation::AddWidget { widget } => vec![&widget.query.dataset],
        Operation::UpdateWidget { patch, .. } => patch.query.iter().map(|query| &query.dataset).collect(),
        Operation::AddFilter { filter } => vec![&filter.dataset],
        Operation::Define { definition } => {
            if let Definition::Derived(derived) = &**definition {
                derived.inputs()
            } else {
                definition.dataset().into_iter().collect()
            }
        }
        Operation::SetTitle { .. }
        | Operation::SetTheme { .. }
        | Operation::SetColouring { .. }
        | Operation::RemoveWidget { .. }
        | Operation::Arrange { .. }
        | Operation::RemoveFilter { .. }
        | Operation::Undefine { .. } => Vec::new(),
    }
}
