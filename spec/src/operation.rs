use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Colouring, Comparison, Dashboard, Definition, DefinitionKey, Filter, FilterId, Kind, Layout, Query, Style, Theme,
    Widget, WidgetId,
};

/// The only way a dashboard changes, whether an agent, a person or a program asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Operation {
    SetTitle {
        title: String,
    },
    SetTheme {
        theme: Theme,
    },
    SetColouring {
        colouring: Colouring,
    },
    /// Where its place is taken, the widget goes beneath.
    AddWidget {
        widget: Box<Widget>,
    },
    UpdateWidget {
        id: WidgetId,
        patch: Box<WidgetPatch>,
    },
    RemoveWidget {
        id: WidgetId,
    },
    /// Moves and resizes widgets together. Others that are in the way move down.
    Arrange {
        placements: Vec<Placement>,
    },
    AddFilter {
        filter: Filter,
    },
    RemoveFilter {
        id: FilterId,
    },
    /// Adds a definition to the model, or replaces the one with its key.
    Define {
        definition: Box<Definition>,
    },
    Undefine {
        key: DefinitionKey,
    },
}

/// The parts of a widget to replace. What is left out stays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WidgetPatch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<Query>,
    /// A new query drops the old comparison unless one is given here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<Style>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Placement {
    pub id: WidgetId,
    pub layout: Layout,
}

/// The part of a dashboard that an operation changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Title,
    Theme,
    Arrangement,
    Widget(WidgetId),
    Filter(FilterId),
    Definition(DefinitionKey),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ApplyError {
    #[error("There is no widget {0}. It may have been removed; reload to see the current dashboard.")]
    NoWidget(WidgetId),
    #[error("There is no filter {0}. It may have been removed; reload to see the current dashboard.")]
    NoFilter(FilterId),
    #[error("The id {0} is already in use. Choose another.")]
    IdTaken(String),
    #[error("There is no definition {0}. It may have been removed; reload to see the current dashboard.")]
    NoDefinition(DefinitionKey),
    #[error("A name cannot be empty. Type at least one character.")]
    EmptyName,
    #[error("“{user}” needs {needed}. Change or remove “{user}” first.")]
    Needed { user: String, needed: String },
    #[error("The formula of “{name}” does not work. {cause}")]
    Formula { name: String, cause: crate::formula::FormulaError },
    #[error("A dashboard holds at most {} widgets. Remove some, or start another dashboard.", crate::MAX_WIDGETS)]
    TooManyWidgets,
    #[error("A title cannot be empty. Type at least one character.")]
    EmptyTitle,
    #[error("“{0}” does not fit on the grid. Give it a width and a height, within 12 columns.")]
    OffGrid(String),
    #[error("“{title}” cannot be drawn: a {kind} needs {need}. Change the kind of chart or its fields.")]
    Misfit { title: String, kind: &'static str, need: &'static str },
}

impl Operation {
    pub fn target(&self) -> Target {
        match self {
            Self::SetTitle { .. } => Target::Title,
            Self::SetTheme { .. } | Self::SetColouring { .. } => Target::Theme,
            Self::Arrange { .. } => Target::Arrangement,
            Self::AddWidget { widget } => Target::Widget(widget.id.clone()),
            Self::UpdateWidget { id, .. } | Self::RemoveWidget { id } => Target::Widget(id.clone()),
            Self::AddFilter { filter } => Target::Filter(filter.id.clone()),
            Self::RemoveFilter { id } => Target::Filter(id.clone()),
            Self::Define { definition } => Target::Definition(definition.key()),
            Self::Undefine { key } => Target::Definition(key.clone()),
        }
    }

    /// Whether it would wipe out a change that was made to a widget since its author saw it.
    pub fn overwrites(&self, seen: &Widget, now: &Widget) -> bool {
        let since = WidgetPatch::between(seen, now);
        if let Self::UpdateWidget { id, patch } = self {
            let both_retitle = patch.title.is_some() && since.title.is_some();
            *id == now.id && (both_retitle || patch.redraws() && since.redraws())
        } else if let Self::Arrange { placements } = self {
            seen.layout != now.layout && placements.iter().any(|placement| placement.id == now.id)
        } else {
            *self == Self::RemoveWidget { id: now.id.clone() } && since != WidgetPatch::default()
        }
    }
}

impl WidgetPatch {
    /// The patch that turns `old` into `new`, apart from its place.
    pub fn between(old: &Widget, new: &Widget) -> Self {
        let numbers_differ = old.query != new.query || old.comparison != new.comparison;
        Self {
            title: (old.title != new.title).then(|| new.title.clone()),
            kind: (old.kind != new.kind).then_some(new.kind),
            query: numbers_differ.then(|| new.query.clone()),
            comparison: new.comparison.clone().filter(|_| numbers_differ),
            style: (old.style != new.style).then(|| new.style.clone()),
        }
    }

    fn redraws(&self) -> bool {
        Self { title: None, ..self.clone() } != Self::default()
    }

    fn apply_to(&self, widget: &mut Widget) {
        let Self { title, kind, query, comparison, style } = self.clone();
        if query.is_some() || comparison.is_some() {
            widget.comparison = comparison;
        }
        widget.title = title.unwrap_or_else(|| widget.title.clone());
        widget.kind = kind.unwrap_or(widget.kind);
        widget.query = query.unwrap_or_else(|| widget.query.clone());
        widget.style = style.unwrap_or_else(|| widget.style.clone());
    }
}

/// The dashboard after one operation. No two widgets ever overlap, and every widget follows the model.
pub fn apply(dashboard: &Dashboard, operation: &Operation) -> Result<Dashboard, ApplyError> {
    let mut next = dashboard.clone();
    match operation {
        Operation::SetTheme { theme } => next.theme = *theme,
        Operation::SetColouring { colouring } => next.colouring = *colouring,
        Operation::SetTitle { title } if title.trim().is_empty() => return Err(ApplyError::EmptyTitle),
        Operation::SetTitle { title } => title.trim().clone_into(&mut next.title),
        Operation::AddWidget { widget } => {
            if next.widget(&widget.id).is_some() {
                return Err(ApplyError::IdTaken(widget.id.to_string()));
            }
            validate(widget)?;
            let taken: Vec<Layout> = next.widgets.iter().map(|other| other.layout).collect();
            next.widgets.push(Widget { layout: widget.layout.clear_of(&taken), ..(**widget).clone() });
        }
        Operation::UpdateWidget { id, patch } => {
            let widget = next.widget_mut(id).ok_or_else(|| ApplyError::NoWidget(id.clone()))?;
            patch.apply_to(widget);
            validate(widget)?;
        }
        Operation::RemoveWidget { id } => {
            next.widget(id).ok_or_else(|| ApplyError::NoWidget(id.clone()))?;
            next.widgets.retain(|widget| widget.id != *id);
        }
        Operation::Arrange { placements } => arrange(&mut next, placements)?,
        Operation::AddFilter { filter } => {
            if next.filter(&filter.id).is_some() {
                return Err(ApplyError::IdTaken(filter.id.to_string()));
            }
            next.filters.push(filter.clone());
        }
        Operation::RemoveFilter { id } => {
            next.filter(id).ok_or_else(|| ApplyError::NoFilter(id.clone()))?;
            next.filters.retain(|filter| filter.id != *id);
        }
        Operation::Define { definition } => next.define((**definition).clone())?,
        Operation::Undefine { key } => next.undefine(key)?,
    }
    next.conform()?;
    Ok(next)
}

fn validate(widget: &Widget) -> Result<(), ApplyError> {
    if widget.title.trim().is_empty() {
        return Err(ApplyError::EmptyTitle);
    }
    if !widget.layout.is_on_grid() {
        return Err(ApplyError::OffGrid(widget.title.clone()));
    }
    match widget.kind.misfit(&widget.query) {
        Some(need) => Err(ApplyError::Misfit { title: widget.title.clone(), kind: widget.kind.noun(), need }),
        None => Ok(()),
    }
}

fn arrange(dashboard: &mut Dashboard, placements: &[Placement]) -> Result<(), ApplyError> {
    for Placement { id, layout } in placements {
        let widget = dashboard.widget_mut(id).ok_or_else(|| ApplyError::NoWidget(id.clone()))?;
        widget.layout = *layout;
        validate(widget)?;
    }
    let mut order: Vec<&mut Widget> = dashboard.widgets.iter_mut().collect();
    order.sort_by_key(|widget| {
        (placements.iter().all(|placement| placement.id != widget.id), widget.layout.y, widget.layout.x)
    });
    let mut taken = Vec::new();
    for widget in order {
        widget.layout = widget.layout.clear_of(&taken);
        taken.push(widget.layout);
    }
    Ok(())
}
