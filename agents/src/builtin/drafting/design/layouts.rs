//! Kinds of table that are read in a way of their own. Each says whether the table is one.

pub mod budget;
mod events;
mod funnel;
mod ledger;
mod roster;
mod stock;
mod survey;

use super::probe::Probe;
use super::story::Story;
use crate::builtin::link::glossary::Glossary;

pub async fn story<'a>(probe: &Probe<'a>, glossary: &Glossary<'a>) -> Story<'a> {
    if let Some(story) = ledger::story(probe).or_else(|| survey::story(probe)) {
        story
    } else if let Some(story) = roster::story(probe).await {
        story
    } else if let Some(story) = stock::story(probe).await {
        story
    } else if let Some(story) = funnel::story(probe).await {
        story
    } else {
        events::story(probe, glossary).await
    }
}
