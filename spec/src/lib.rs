//! The vocabulary that every part of Chalkline shares. It holds no engine and does no I/O, so it compiles to wasm.
//!
//! Start at [`Query`] for numbers, [`Dashboard`] and [`apply`] for changes, [`Plan`] for plan mode,
//! [`Model`] and [`Catalog`] for what the data means,
//! and [`api`] for what travels between the server and its clients.

pub mod api;
mod arranging;
mod calendar;
mod catalog;
mod choice;
mod clause;
mod comparing;
mod conformance;
mod dashboard;
mod dataset;
mod dimension;
pub mod document;
mod drill;
mod event;
mod fact;
mod filed;
mod finding;
mod form;
mod format;
pub mod formula;
mod id;
mod inheriting;
mod input;
mod kind;
mod layout;
mod llm;
pub mod meaning;
mod measure;
mod model;
mod naming;
mod operation;
mod palette;
pub mod period_label;
mod plan;
mod query;
mod reading;
mod recipe;
mod rgb;
mod row_value;
mod saved;
mod scatter;
mod selection;
mod settings;
mod standing;
mod style;
mod table;
pub mod team;
mod value;
mod widget;
pub mod wording;

pub use calendar::{Calendar, DatePart, Grain};
pub use catalog::{Catalog, Link, Problem};
pub use choice::{Answers, Choice};
pub use clause::{Clause, Test};
pub use comparing::StepDifference;
pub use dashboard::{Dashboard, Filter, FilterKind, MAX_WIDGETS, Theme};
pub use dataset::{Column, DataType, Dataset, Profile, Related, Role, ValueCount};
pub use dimension::Dimension;
pub use drill::Drills;
pub use event::{Entry, Event, LookUp, Mode, Outcome, Report};
pub use fact::{Answer, Fact};
pub use filed::{AsFiled, StatedTotal, UnreadCells};
pub use finding::{Fault, Finding, Kept, Mark, ROUND_LIMIT, Review, Reviewer, SQL_NOT_CHECKED, Verdict};
pub use form::Form;
pub use format::NumberFormat;
pub use id::{DashboardId, DatasetId, DefinitionKey, FilterId, PlanHash, StepId, WidgetId};
pub use input::{Fetch, Input, MAX_FETCH_SECONDS, MAX_FETCHED_MEGABYTES, Slot, check_upload};
pub use kind::{Kind, box_measures};
pub use layout::{GRID_COLUMNS, GRID_GAP_PX, GRID_ROW_PX, Layout};
pub use llm::{BUILT_IN_OFFER, LlmSettings, Provider, Reasoning, Sharing};
pub use measure::{Aggregate, Calculation, Lag, Measure, Operator, Transform};
pub use model::{CalculatedColumn, Correction, Definition, KeyPair, Model, NamedMeasure, Relationship};
pub use operation::{ApplyError, Operation, Placement, Target, WidgetPatch, apply};
pub use palette::{Colouring, PALETTE_SIZE, Palette};
pub use plan::{Ask, Change, Dependency, Need, Offer, Plan, SketchItem, Step, Tick};
pub use query::{Fold, Query, Sort, Within};
pub use reading::{DateOrder, DecimalMark, Doubt, Grounds, Notation, NotationUsed, Reading, Repeats, Ruling};
pub use recipe::{Derived, Reshape};
pub use rgb::Rgb;
pub use row_value::{Pick, RowValue};
pub use saved::SavedPlan;
pub use scatter::{MAX_DRAWN_POINTS, MAX_SAMPLED_POINTS, Scatter};
pub use selection::{Selected, Selection, Source};
pub use settings::{Permission, Settings, WriteKind};
pub use standing::{Block, BlockKind, Run, Standing, Status};
pub use style::{Orientation, Reference, Style};
pub use table::Table;
pub use value::Value;
pub use widget::{Comparison, MAX_DRAWN_ROWS, Polarity, Widget};

/// The version of every stored document. A change to their shape raises it and brings a migration.
pub const FORMAT_VERSION: u32 = 2;
