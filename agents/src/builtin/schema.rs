//! The data as the planner sees it: its tables, what each column is good for, and the measures that follow.

pub mod columns;
pub mod formulas;
pub mod measures;
pub mod names;
pub mod prominence;
pub mod reshapings;
pub mod scales;
pub mod tables;
pub mod units;

/// Why something asked for cannot be done, and what to try. It has no full stop.
pub type Refusal = String;
