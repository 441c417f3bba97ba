//! The master, the planner, the executor and the reviewers. They reach data and storage only through ports.
//!
//! [`Master::plan`] and [`Master::revise`] look through an [`Inspector`], ask a [`Planner`] for a draft, and return a
//! plan. [`Master::execute`] alone is given a [`Writer`]: it runs the plan, has it reviewed, and repairs what fails.

mod adapting;
mod answer;
mod basis;
mod builtin;
mod cautions;
mod change;
mod contents;
mod difference;
mod doubts;
mod executor;
mod facts;
mod fetching;
mod following;
mod forecast;
mod gate;
mod guesses;
mod highlights;
mod impact;
mod inputs;
mod inspector;
mod intent;
mod master;
mod mend;
mod model;
mod overview;
mod own_sql;
mod plan_questions;
mod planner;
mod ports;
mod positions;
mod proposal;
mod remedy;
mod repair_scope;
mod replanning;
mod replay;
mod review;
mod rolling;
mod routines;
mod saved;
mod showing;
mod slots;
mod statements;
mod steps;
mod ticking;

pub use answer::Answered;
pub use basis::{Preview, lineage, preview};
pub use builtin::{
    BuiltInPlanner, ExplainedLink, ExplainedReading, Explanation, completions, example_requests, explain,
    suggested_reshapings,
};
pub use cautions::{Caution, cautions_on};
pub use change::explain_change;
pub use difference::dry_run;
pub use doubts::doubts_on;
pub use executor::Ending;
pub use fetching::{file_name as file_name_in, names_outside_data};
pub use following::follow_meanings;
pub use gate::filter_misfit;
pub use guesses::guess_holds;
pub use inspector::{Inspector, Silence};
pub use intent::Intent;
pub use master::{Master, Situation, focus_of};
pub use mend::{Drift, Heading};
pub use model::{Call, Llm, ModelPlanner, NoReply, Prompt, Reply, Task, Tokens, Tool, Turn, rehearse};
pub use overview::describe_link;
pub use own_sql::reads_own_sql;
pub use plan_questions::about_plan;
pub use planner::{Brief, Draft, Failure, Ids, Planner, Repair};
pub use ports::{Conversation, Data, PortError, WriteError, Writer};
pub use proposal::{
    Definitions, Numbers, Proposal, ProposedPlanner, Queried, WidgetStep, describe_dashboard, describe_dataset,
    describe_links, flat_schema, read_arguments, run_query,
};
pub use review::{Standards, Stated, objections};
pub use rolling::roll_dates;
pub use routines::{Observation, Routines, Sender, observe, zone_named};
pub use saved::save_plan;
pub use showing::Viewing;
pub use slots::Bindings;
pub use steps::summarise;
