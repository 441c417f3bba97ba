//! The master, the planner, the executor and the reviewers. They reach data and storage only through ports.
//!
//! [`Master::plan`] and [`Master::revise`] look through an [`Inspector`], ask a [`Planner`] for a draft, and return a
//! plan. [`Master::execute`] alone is given a [`Writer`]: it runs the plan, has it reviewed, and repairs what fails.
//!
//! ```text
//! message → planning → builtin, model or proposal → drafts → plans → a plan version
//!                                                                         │ approve
//!                                                                         ↓
//!                                                    ┌──────────────→ execution
//!                                                    │                    ↓
//!                                                  repair ←── fails ── review ── passes → viewing, updating
//! ```
//!
//! Each module uses only those above it, but for the three marked with `↓`.
//!
//! ```text
//! ports       what the server provides
//! queries     what a query is made of, and what its numbers rest on
//! inspection  read-only access to the data, and the look-ups before planning
//! planner     what every planner is asked, and what it answers        ↓ repair, for its default
//! builtin     the planner that needs no model                         ↓ viewing and drafts, for what they will add
//! viewing     a widget's period, forecast, change and sentence
//! drafts      every planner's draft is adapted and gated
//! updating    a built dashboard follows its data
//! review      the reviewers
//! plans       a plan version's operations, steps and statements
//! repair      the standard repairs, and how far one may go unasked
//! proposal    the flat steps in which a model or a program plans
//! model       the planner that asks a language model
//! planning    a message becomes an answer or a plan version           ↓ routines, for the plan's last steps
//! routines    deliveries, alerts and refreshes
//! execution   an approved plan is run, reviewed and repaired
//! ```

mod builtin;
mod drafts;
mod execution;
mod inspection;
mod model;
mod planner;
mod planning;
mod plans;
mod ports;
mod proposal;
mod queries;
mod repair;
mod review;
mod routines;
mod updating;
mod viewing;

pub use builtin::{
    BuiltInPlanner, ExplainedLink, ExplainedReading, Explanation, completions, example_requests, explain,
    suggested_reshapings,
};
pub use drafts::gate::filter_misfit;
pub use execution::executor::Ending;
pub use inspection::inspector::{Inspector, Silence, Standards};
pub use inspection::overview::describe_link;
pub use model::{Call, Llm, ModelPlanner, NoReply, Prompt, Reply, Task, Tokens, Tool, Turn, rehearse};
pub use planner::{Brief, Draft, Failure, Ids, Planner, Repair};
pub use planning::answer::Answered;
pub use planning::fetching::{file_name as file_name_in, names_outside_data};
pub use planning::intent::Intent;
pub use planning::master::{Master, Situation, focus_of};
pub use planning::plan_questions::about_plan;
pub use planning::saved::save_plan;
pub use planning::slots::Bindings;
pub use plans::basis::{Preview, preview};
pub use plans::difference::dry_run;
pub use plans::guesses::guess_holds;
pub use plans::steps::summarise;
pub use ports::{Conversation, Data, PortError, WriteError, Writer};
pub use proposal::{
    Definitions, Numbers, Proposal, ProposedPlanner, Queried, WidgetStep, describe_dashboard, describe_dataset,
    describe_links, flat_schema, read_arguments, run_query,
};
pub use queries::cautions::{Caution, cautions_on};
pub use queries::doubts::doubts_on;
pub use queries::lineage::lineage;
pub use queries::own_sql::reads_own_sql;
pub use review::{Stated, finish_check, next_pending, objections};
pub use routines::{Observation, Routines, Sender, observe, zone_named};
pub use updating::following::follow_meanings;
pub use updating::mend::{Drift, Heading};
pub use updating::rolling::roll_dates;
pub use viewing::change::explain_change;
pub use viewing::showing::Viewing;
