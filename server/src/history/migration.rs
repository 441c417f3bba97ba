//! Format 1 had one undo stack and one redo stack for everyone. Both become the history.

use chalkline_spec::api::{Actor, Revision};
use chalkline_spec::{PlanHash, PlanState};

use super::{Direction, Kept, Step};
use crate::ServiceError;
use crate::session::{Basis, Record};
use crate::stock::Stock;
use crate::store::{List, Shelf};

pub(crate) fn migrate(shelf: &Shelf) -> Result<(), ServiceError> {
    let mut record: Record = shelf.load()?;
    let step = |kept: &Kept, version| Step::new(kept.revision.summary.clone(), version, [kept.revision.by.as_deref()]);
    shelf.rewrite(List::Revisions, |kept: &mut Kept| kept.revision.changes_rows = !kept.sources.is_empty())?;
    let done: Vec<Kept> = shelf.after(List::Revisions, 0)?;
    done.iter().zip(1..).for_each(|(kept, version)| record.steps.begin(step(kept, version)));

    // Each holds the state before its undo. The change that it undid led there from the state after that undo.
    let undone: Vec<Kept> = shelf.after(List::Undone, 0)?;
    let mut stock: Stock = shelf.after(List::Stocks, 0)?.pop().unwrap_or_default();
    let (mut work, mut steps) = (Some(record.work.clone()), Vec::new());
    for kept in undone.iter().rev() {
        let revision = Revision { changes_rows: !kept.sources.is_empty(), ..kept.revision.clone() };
        let work = std::mem::replace(&mut work, kept.work.clone());
        let change = Kept { revision, work, sources: stock.exchange(kept.sources.clone()) };
        steps.push((step(kept, shelf.push(List::Revisions, &change)?), change.revision));
    }
    for (kept, (step, revision)) in undone.into_iter().zip(steps.into_iter().rev()) {
        let revision = Revision { summary: format!("Undo: {}", step.summary), actor: Actor::Person, ..revision };
        record.steps.take(Direction::Undo, &step, Some(shelf.push(List::Revisions, &Kept { revision, ..kept })?));
    }
    link_plans(shelf, &mut record)?;
    shelf.save(&record)
}

/// An amendment or an edit builds on the last plan of the same request that ran.
fn link_plans(shelf: &Shelf, record: &mut Record) -> Result<(), ServiceError> {
    let plan_states = record.ledger.all().to_vec();
    for (place, plan_state) in plan_states.iter().enumerate() {
        let is_pending = record.pending.as_ref() == Some(&plan_state.hash);
        let builds_on = |hash: &PlanHash| shelf.plan(hash).is_ok_and(|plan| plan.amendment || plan.reopened);
        let is_its_basis = |earlier: &&PlanState| earlier.run.is_some() && earlier.name == plan_state.name;
        let Some(basis) = plan_states[..place].iter().rfind(is_its_basis).filter(|_| builds_on(&plan_state.hash))
        else {
            continue;
        };
        if is_pending {
            record.basis = Some(Basis { plan: basis.hash.clone(), version: None });
        } else if plan_state.run.is_some() {
            record.builds_on.push((plan_state.hash.clone(), basis.hash.clone()));
        }
    }
    Ok(())
}
