//! Why a plan cannot run, as things stand.

use chalkline_agents::preview;
use chalkline_spec::wording::{capitalised, listed};
use chalkline_spec::{Block, BlockKind, Permission, Plan, RoutineStep};

use crate::session::Snapshot;
use crate::{ServiceError, fetch};

pub(crate) fn of(plan: &Plan, snapshot: &Snapshot) -> Vec<Block> {
    let block = |kind, reason, remedy: &str| Block { kind, reason, remedy: remedy.to_owned() };
    let stale = preview(plan, &snapshot.record.work.dashboard, &snapshot.stock.datasets()).stale;
    let mut blocks: Vec<Block> = stale
        .into_iter()
        .map(|change| block(BlockKind::Stale, change, "Press Revise to bring the plan up to date."))
        .collect();
    for kind in snapshot.settings.set_to(Permission::Deny, &plan.writes) {
        let reason = format!("{} is denied in Settings.", capitalised(kind.name()));
        blocks.push(block(BlockKind::Denied, reason, "Change that setting, or leave that part out."));
    }
    let refusals = plan.fetches().filter_map(|one| fetch::address(&one.url, &snapshot.settings).err());
    blocks.extend(refusals.map(|refusal| block(BlockKind::Denied, refusal.to_string(), refusal.remedy())));
    for step in plan.routines() {
        let RoutineStep::Start(routine) = step else { continue };
        let refusal = routine.channel().and_then(|it| fetch::address(it.url()?, &snapshot.settings).err());
        blocks.extend(refusal.map(|it| {
            block(BlockKind::Denied, it.to_string(), "Allow private addresses in Settings, or give another webhook.")
        }));
    }
    let remedy = if plan.steps.is_empty() { "Bind a file to it." } else { "Bind a file to it, or accept it unbound." };
    for slot in plan.unbound() {
        let needing = listed(slot.needed_for.iter().map(|part| format!("“{part}”")), "and");
        blocks.push(block(
            BlockKind::Unbound,
            format!("“{}” has no data. It is needed for {needing}.", slot.name),
            remedy,
        ));
    }
    if plan.steps.is_empty() && blocks.is_empty() {
        let remedy =
            if plan.recipe.is_some() { "Bind other data, or abandon it." } else { "Say what you would like instead." };
        blocks.push(block(BlockKind::Empty, "There is no step to run.".to_owned(), remedy));
    }
    blocks
}

/// Refuses an approval that any block stands in the way of.
pub(crate) fn clear(plan: &Plan, snapshot: &Snapshot, accepts_unbound: bool) -> Result<(), ServiceError> {
    let mut blocks = of(plan, snapshot);
    blocks.retain(|block| !(block.kind == BlockKind::Unbound && accepts_unbound && !plan.steps.is_empty()));
    let stale = blocks.iter().filter(|block| block.kind == BlockKind::Stale).map(|block| block.reason.clone());
    match blocks.first().map(|first| (first.kind, first)) {
        None => Ok(()),
        Some((BlockKind::Stale, _)) => Err(ServiceError::PlanStale(stale.collect())),
        Some((BlockKind::Empty, _)) => Err(ServiceError::PlanEmpty),
        Some((BlockKind::Unbound | BlockKind::Denied, first)) => Err(ServiceError::PlanBlocked(first.clone())),
    }
}
