use std::path::PathBuf;

use chalkline_agents::{PortError, WriteError};
use chalkline_spec::team::Rank;
use chalkline_spec::wording::listed;
use chalkline_spec::{Block, DashboardId, WriteKind};
use rusqlite::ErrorCode;

/// Why the service refused. Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum ServiceError {
    #[error("{0}")]
    Invalid(String),
    #[error("There is no dashboard {0}, or it is not shared with you. Pick one from the list, or start a new one.")]
    NoDashboard(DashboardId),
    #[error("An earlier request is still being worked on. Wait for it to finish, then try again.")]
    Busy,
    #[error("{}", WriteError::PlanReadOnly)]
    PlanReadOnly,
    #[error("That version of the plan was already answered or replaced. Look at the current one.")]
    PlanNotPending,
    #[error("The plan is out of date. {} Revise it to bring it up to date.", .0.join(" "))]
    PlanStale(Vec<String>),
    #[error("The plan has no step to run. Revise it, or abandon it.")]
    PlanEmpty,
    #[error("{} {}", .0.reason, .0.remedy)]
    PlanBlocked(Block),
    #[error("{}", WriteError::Stopped)]
    Stopped,
    #[error("Settings do not let an agent do this by itself: {}. Ask for it in a message, or allow it in Settings.", listed(.0.iter().map(|kind| kind.name()), "and"))]
    NotPermitted(Vec<WriteKind>),
    #[error("There is no such {0}. Reload to see the current list.")]
    NotFound(&'static str),
    #[error("There is nothing of yours to undo. History can bring back any earlier version.")]
    NothingToUndo,
    #[error("There is nothing to redo.")]
    NothingToRedo,
    #[error(
        "“{0}” was changed elsewhere while you worked on it, so your change was not saved. Look at it as it is now, then make the change again."
    )]
    EditConflict(String),
    #[error("{0}")]
    UnreadableFile(String),
    #[error("{0}")]
    Model(String),
    #[error("{0}")]
    Database(String),
    #[error("{message}")]
    RepeatedRows { message: String, changed: Option<u64> },
    #[error("{0}")]
    UndoConflict(String),
    #[error("{0}")]
    OverLimit(String),
    #[error("Log in first, or send an API token as “Authorization: Bearer”. A session may have expired.")]
    LoginRequired,
    #[error("The name or the password is wrong. Try again, or ask an admin for a new password.")]
    WrongPassword,
    #[error("There have been too many wrong passwords for this name from here. Try again in {0}.")]
    TooManyAttempts(String),
    #[error("Only {}s may do this. Ask an admin for that role.", .0.name())]
    Forbidden(Rank),
    #[error("Your account may not write SQL. Ask an admin to allow it, under People.")]
    SqlNotAllowed,
    #[error("This link was revoked, or is mistyped. Ask whoever shared it for a new one.")]
    NoLink,
    #[error("This link has expired. Ask whoever shared it for a new one.")]
    LinkExpired,
    #[error("You see only the rows where {0}, so you can only view this dashboard. Ask its owner for all of them.")]
    HeldToRows(String),
    /// A folder or a decision that is not the caller's.
    #[error("{0}")]
    OutOfBounds(String),
    #[error("A program is still writing to {0}. Wait until it has finished.")]
    Unsettled(String),
    #[error("{0}")]
    SourceInDoubt(String),
    #[error("Chalkline is at its limit of {0} requests at once. Try again in a moment.")]
    Overloaded(usize),
    #[error("The data folder {} is in use by another Chalkline. Stop that one, or choose another with --data-dir.", .0.display())]
    FolderInUse(PathBuf),
    #[error(
        "{} holds data, but the chalkline.sqlite that describes it is missing or empty. Nothing was changed. \
         Put that file back, run `chalkline restore BACKUP --replace`, or choose another folder with --data-dir.",
        .0.display()
    )]
    NoDatabase(PathBuf),
    #[error(
        "The data folder's chalkline.sqlite is damaged: {0}. Run `chalkline restore BACKUP --replace`, which sets it aside."
    )]
    Damaged(String),
    #[error("{0}")]
    DataFolder(String),
    #[error("The data folder could not be read or written: {0}. Check its free space and permissions.")]
    Storage(String),
}

impl ServiceError {
    /// The stable name that programs match on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid_request",
            Self::NoDashboard(_) | Self::NotFound(_) | Self::NoLink | Self::LinkExpired => "not_found",
            Self::Busy => "busy",
            Self::PlanReadOnly => "plan_readonly",
            Self::PlanNotPending => "plan_not_pending",
            Self::PlanStale(_) => "plan_stale",
            Self::PlanEmpty => "plan_empty",
            Self::PlanBlocked(_) => "plan_blocked",
            Self::Stopped => "stopped",
            Self::NotPermitted(_) => "not_permitted",
            Self::NothingToUndo => "nothing_to_undo",
            Self::NothingToRedo => "nothing_to_redo",
            Self::EditConflict(_) | Self::UndoConflict(_) => "edit_conflict",
            Self::UnreadableFile(_) => "unreadable_file",
            Self::Model(_) => "model_failed",
            Self::Database(_) => "database_failed",
            Self::RepeatedRows { .. } => "repeated_rows",
            Self::OverLimit(_) => "over_limit",
            Self::LoginRequired => "login_required",
            Self::WrongPassword => "wrong_password",
            Self::TooManyAttempts(_) => "too_many_attempts",
            Self::Forbidden(_) | Self::SqlNotAllowed | Self::HeldToRows(_) | Self::OutOfBounds(_) => "forbidden",
            Self::Unsettled(_) | Self::SourceInDoubt(_) => "source_in_doubt",
            Self::Overloaded(_) => "overloaded",
            Self::FolderInUse(_) | Self::NoDatabase(_) | Self::Damaged(_) | Self::DataFolder(_) | Self::Storage(_) => {
                "internal"
            }
        }
    }
}

impl From<rusqlite::Error> for ServiceError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged(error.to_string()),
            _ => Self::Storage(error.to_string()),
        }
    }
}

impl From<serde_json::Error> for ServiceError {
    fn from(error: serde_json::Error) -> Self {
        Self::Storage(error.to_string())
    }
}

impl From<std::io::Error> for ServiceError {
    fn from(error: std::io::Error) -> Self {
        Self::Storage(error.to_string())
    }
}

impl From<PortError> for ServiceError {
    fn from(error: PortError) -> Self {
        Self::Invalid(error.0)
    }
}

impl From<ServiceError> for PortError {
    fn from(error: ServiceError) -> Self {
        Self(error.to_string())
    }
}
