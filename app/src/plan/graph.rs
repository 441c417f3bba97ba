use chalkline_spec::document::{Graph, Node, NodeKind};
use chalkline_spec::wording;
use leptos::prelude::*;

/// From left to right, each with its width.
const COLUMNS: [(NodeKind, f32); 4] =
    [(NodeKind::Input, 110.0), (NodeKind::Preparation, 150.0), (NodeKind::Step, 290.0), (NodeKind::Review, 64.0)];
const GAP: f32 = 40.0;
const ROW: f32 = 32.0;
const BOX: f32 = 24.0;
const LETTER: f32 = 6.1;

#[derive(Clone, Copy, Default)]
struct Place {
    left: f32,
    right: f32,
    middle: f32,
}

#[component]
pub fn StepGraph(graph: Graph) -> impl IntoView {
    let nodes = graph.nodes;
    let members = |kind: NodeKind| (0..nodes.len()).filter(|at| nodes[*at].kind == kind).collect::<Vec<_>>();
    let height = COLUMNS.iter().map(|(kind, _)| members(*kind).len()).max().unwrap_or(1) as f32 * ROW;
    let (mut places, mut left) = (vec![Place::default(); nodes.len()], 1.0);
    for (members, width) in
        COLUMNS.map(|(kind, width)| (members(kind), width)).into_iter().filter(|(all, _)| !all.is_empty())
    {
        let top = (height - members.len() as f32 * ROW) / 2.0;
        for (row, at) in members.into_iter().enumerate() {
            places[at] = Place { left, right: left + width, middle: top + (row as f32 + 0.5) * ROW };
        }
        left += width + GAP;
    }
    let edge = |from: Place, to: Place| {
        let bend = from.right.midpoint(to.left);
        let path = format!(
            "M{} {}C{bend} {} {bend} {} {} {}",
            from.right, from.middle, from.middle, to.middle, to.left, to.middle
        );
        view! { <path d=path /> }
    };
    let pairs = nodes.iter().zip(&places).flat_map(|(node, to)| node.after.iter().map(|from| (places[*from], *to)));
    let edges = pairs.map(|(from, to)| edge(from, to)).collect_view();
    let boxed = |(node, Place { left, right, middle }): (&Node, Place)| {
        let label = wording::clipped(&node.label, ((right - left - 14.0) / LETTER) as usize);
        view! {
            <rect class:end=matches!(node.kind, NodeKind::Input | NodeKind::Review) x=left y={middle - BOX / 2.0} width={right - left} height=BOX rx="6" />
            <text x={left + 9.0} y={middle + 4.0}>{label}</text>
        }
    };
    let boxes = nodes.iter().zip(places.iter().copied()).map(boxed).collect_view();
    let width = left - GAP + 1.0;
    view! {
        <svg class="step-graph" role="img" aria-label="Graph of the steps" width=width viewBox=format!("0 0 {width} {height}")>
            {edges}
            {boxes}
        </svg>
    }
}
