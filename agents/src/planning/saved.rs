//! Saves an approved plan as a recipe, and plans a recipe on other data.

use chalkline_spec::wording::listed;
use chalkline_spec::{
    Dashboard, Dataset, DatasetId, Definition, Dependency, Derived, FORMAT_VERSION, Filter, Input, Plan, Relationship,
    SavedPlan, Slot, Widget, apply,
};

use crate::drafts::gate;
use crate::drafts::joined as joined_lists;
use crate::inspection::overview;
use crate::queries::contents::Contents;
use crate::{Bindings, Draft, Ids, Master, PortError, Situation, builtin, lineage, roll_dates};

/// What a plan and its later amendments and edits add or change, as they leave it. `links` are the relationships that
/// were found in the data.
pub fn save_plan(plans: &[Plan], name: &str, links: &[Relationship]) -> Option<SavedPlan> {
    let (mut dashboard, mut inputs) = (Dashboard::default(), Vec::<Input>::new());
    for plan in plans {
        plan.depends_on.iter().for_each(|basis| take_in(basis, &mut dashboard));
        // A step that only moves or removes something of the rest of the dashboard has nothing to apply to.
        dashboard = plan.operations().fold(dashboard, |so_far, operation| apply(&so_far, operation).unwrap_or(so_far));
        for input in &plan.inputs {
            match inputs.iter_mut().find(|known| known.id == input.id) {
                Some(known) => known.columns = joined_lists(known.columns.clone(), input.columns.clone()),
                None => inputs.push(input.clone()),
            }
        }
    }
    let is_input = |id: &DatasetId| inputs.iter().any(|input| input.id == *id);
    let model = dashboard.model.clone();
    dashboard.widgets.retain(|widget| {
        plans.iter().any(|plan| plan.position_of(&widget.id).is_some())
            && lineage(vec![widget.query.dataset.clone()], &model).iter().any(is_input)
    });
    let last = plans.last().filter(|_| !dashboard.widgets.is_empty())?;
    let asks = plans.iter().fold(Vec::new(), |asks, plan| joined_lists(asks, plan.asks.clone()));
    Some(SavedPlan {
        format: FORMAT_VERSION,
        name: name.to_owned(),
        request: words_of(last),
        relationships: links.iter().filter(|link| is_input(&link.from) && is_input(&link.to)).cloned().collect(),
        asks: asks.into_iter().filter(|ask| ask.need.is_met_by(&dashboard)).collect(),
        inputs,
        dashboard,
    })
}

/// What a plan builds on, as that plan found it: with any repair that ran by itself since the plan before.
fn take_in(basis: &Dependency, dashboard: &mut Dashboard) {
    if let Dependency::Widget { widget } = basis {
        match dashboard.widget_mut(&widget.id) {
            Some(earlier) => earlier.clone_from(widget),
            None => dashboard.widgets.push((**widget).clone()),
        }
    } else if let Dependency::Definitions { definitions, .. } = basis {
        definitions.iter().for_each(|definition| dashboard.model.define(definition.clone()));
    }
}

impl Master<'_> {
    /// The first version of a plan that adds a recipe's widgets. It passes the same gate as any other.
    pub async fn plan_recipe(&self, recipe: &SavedPlan, situation: &Situation) -> Result<Plan, PortError> {
        overview::report_data(self.inspector).await?;
        let (built, sources) = (&situation.dashboard, self.inspector.sources());
        let bound = bind(recipe, sources, &situation.bindings);
        let mut part = recipe.dashboard.clone();
        let implied = recipe
            .relationships
            .iter()
            .map(|link| Definition::Relationship { relationship: link.clone(), enabled: true });
        let implied: Vec<Definition> = implied.filter(|link| part.model.get(&link.key()).is_none()).collect();
        part.model.0.extend(implied);
        let (mut slots, mut assumptions) = (Vec::new(), Vec::new());
        for (input, source) in recipe.inputs.iter().zip(&bound) {
            let users = recipe.dashboard.widgets.iter().filter(|widget| reads(widget, input, &recipe.dashboard));
            let (name, columns) = (input.name.clone(), input.columns.clone());
            let needed_for = users.map(|widget| widget.title.clone()).collect();
            slots.push(Slot { name, columns, needed_for, bound: source.map(|source| source.id.clone()) });
            match source {
                Some(source) => assumptions.extend(binding_notes(input, source)),
                None => leave_out(input, &mut part),
            }
        }
        let pairs: Vec<(&Input, &Dataset)> =
            recipe.inputs.iter().zip(bound).filter_map(|(a, b)| Some((a, b?))).collect();
        move_onto(&pairs, &mut part, built, self.inspector.datasets());
        let is_found = |link: &Relationship| self.inspector.catalog().links.iter().any(|it| it.relationship == *link);
        part.model.0.retain(
            |one| !matches!(one, Definition::Relationship { relationship, enabled: true } if is_found(relationship)),
        );
        let mut model = built.model.clone();
        part.model.0.iter().for_each(|definition| model.define(definition.clone()));
        roll_dates(&mut part, self.inspector.under(&model).await.catalog(), situation.today);

        let is_there = |new: &&Widget| built.widgets.iter().any(|old| is_repeat(old, new));
        let there: Vec<Widget> = part.widgets.iter().filter(is_there).cloned().collect();
        there.iter().for_each(|widget| builtin::remove_from_grid(&mut part, &widget.id));
        if !there.is_empty() {
            let titles = listed(there.iter().map(|widget| format!("“{}”", widget.title)), "and");
            assumptions.push(format!("Already on the dashboard, and not added again: {titles}."));
        }

        let dashboard = Dashboard { model, ..joined(built, part) };
        let asks = recipe.asks.iter().filter(|ask| ask.need.is_met_by(&dashboard)).cloned().collect();
        let rationale =
            format!("It repeats the plan that was approved for “{}”, on the data that is bound.", recipe.request);
        let draft = Draft { dashboard, asks, assumptions, rationale, ..Draft::default() };
        let draft = gate::admit(draft, built, self.inspector).await?;
        Ok(Plan {
            request: format!("Run the recipe “{}”", recipe.name),
            recipe: Some(Box::new(recipe.clone())),
            focuses: vec![None],
            slots,
            ..self.compose(draft, built, None).await?
        })
    }
}

/// Headings differ in nothing but their titles.
fn is_repeat(old: &Widget, new: &Widget) -> bool {
    old.means_the_same(new) && (!new.is_heading() || old.title == new.title)
}

/// The person's choice, else the data with most of the columns. Two inputs that look alike are never guessed between.
fn bind<'a>(recipe: &SavedPlan, sources: &'a [Dataset], chosen: &Bindings) -> Vec<Option<&'a Dataset>> {
    let own_choice = |input: &Input| sources.iter().find(|source| chosen.get(&input.name) == Some(&source.id));
    let mut bound: Vec<Option<&Dataset>> = recipe.inputs.iter().map(own_choice).collect();
    for (place, input) in recipe.inputs.iter().enumerate() {
        let found = |source: &Dataset| input.columns.iter().filter(|name| source.column(name).is_some()).count();
        let fit = |source: &Dataset| {
            let is_new = source.id != input.id;
            (is_new && recipe.inputs.len() == 1, found(source), is_new, source.name.eq_ignore_ascii_case(&input.name))
        };
        let is_free = |source: &&Dataset| bound.iter().flatten().all(|taken| taken.id != source.id);
        let fitting = || sources.iter().filter(is_free).filter(|source| found(source) * 2 > input.columns.len());
        let is_clear = |best: &&Dataset| {
            recipe.inputs.len() == 1 || fitting().filter(|other| fit(other) == fit(best)).count() == 1
        };
        bound[place] = bound[place].or(fitting().max_by_key(|source| fit(source)).filter(is_clear));
    }
    bound
}

fn binding_notes(input: &Input, source: &Dataset) -> Vec<String> {
    let missing = listed(input.columns.iter().filter(|name| source.column(name).is_none()), "or");
    let lack = if missing.is_empty() { String::new() } else { format!(", which has no {missing}") };
    let reading = input.reading.iter().map(|_| {
        format!(
            "“{}” was read with settings of your own. Check how “{}” is read, in the Data view.",
            input.name, source.name
        )
    });
    [format!("The recipe's “{}” is “{}” ({}){lack}.", input.name, source.name, source.file)]
        .into_iter()
        .chain(reading)
        .collect()
}

fn reads(widget: &Widget, input: &Input, dashboard: &Dashboard) -> bool {
    let query = &widget.query;
    let contents = Contents::of(query);
    let mut columns = contents.columns().map(|(_, name)| name);
    let mut apart = query.other_datasets().into_iter();
    lineage(vec![query.dataset.clone()], &dashboard.model).contains(&input.id)
        || columns.any(|column| column.starts_with(&format!("{}.", input.name)))
        || apart.any(|name| name.eq_ignore_ascii_case(&input.name))
}

fn leave_out(input: &Input, part: &mut Dashboard) {
    let whole = part.clone();
    let needs_it = |id: &DatasetId| lineage(vec![id.clone()], &whole.model).contains(&input.id);
    for widget in whole.widgets.iter().filter(|widget| reads(widget, input, &whole)) {
        builtin::remove_from_grid(part, &widget.id);
    }
    part.filters.retain(|filter| !needs_it(&filter.dataset));
    part.model.0.retain_mut(|definition| !definition.dataset_ids_mut().into_iter().any(|id| needs_it(id)));
}

/// Points the recipe at the bound data, and gives its derived datasets ids and names that are free.
fn move_onto(pairs: &[(&Input, &Dataset)], part: &mut Dashboard, built: &Dashboard, taken: &[Dataset]) {
    let mut moves: Vec<([DatasetId; 2], [String; 2])> = (pairs.iter())
        .map(|(old, new)| ([old.id.clone(), new.id.clone()], [old.name.clone(), new.name.clone()]))
        .collect();
    for definition in &mut part.model.0 {
        let Definition::Derived(derived) = definition else { continue };
        let mut moved = Definition::Derived(derived.clone());
        moved.dataset_ids_mut().into_iter().for_each(|id| follow(id, &moves));
        let is_same = |other: &&Derived| matches!(&moved, Definition::Derived(own) if (&own.input, &own.steps) == (&other.input, &other.steps));
        let made_before = built.model.derived().find(is_same).map(|other| (other.id.clone(), other.name.clone()));
        let numbered = (2..).map(|n| (DatasetId(format!("{}-{n}", derived.id)), format!("{} ({n})", derived.name)));
        let is_free = |(id, name): &(DatasetId, String)| {
            built.model.derived().all(|other| other.id != *id)
                && taken.iter().all(|other| other.id != *id && other.name.to_lowercase() != name.to_lowercase())
        };
        let Some((id, name)) = made_before
            .or_else(|| [(derived.id.clone(), derived.name.clone())].into_iter().chain(numbered).find(is_free))
        else {
            continue;
        };
        moves.push(([derived.id.clone(), id], [std::mem::replace(&mut derived.name, name.clone()), name]));
    }
    part.dataset_ids_mut().into_iter().for_each(|id| follow(id, &moves));
    // By way of names that nothing has, since one input may be bound to a file with another's name.
    let passing = |place: usize| format!("\u{0}{place}");
    moves.iter().enumerate().for_each(|(place, (_, [old, _]))| part.follow_dataset_name(old, &passing(place)));
    moves.iter().enumerate().for_each(|(place, (_, [_, new]))| part.follow_dataset_name(&passing(place), new));
}

fn follow(id: &mut DatasetId, moves: &[([DatasetId; 2], [String; 2])]) {
    if let Some(([_, new], _)) = moves.iter().find(|([old, _], _)| old == id) {
        *id = new.clone();
    }
}

/// The recipe's widgets go beneath what is there. It names and themes only an empty dashboard.
fn joined(built: &Dashboard, part: Dashboard) -> Dashboard {
    let (mut whole, mut ids) = (built.clone(), Ids::after(&[built]));
    if built.widgets.is_empty() && built.title == Dashboard::default().title {
        (whole.title, whole.theme) = (part.title, part.theme);
    }
    let top = part.widgets.iter().map(|widget| widget.layout.y).min().unwrap_or(0);
    for mut widget in part.widgets {
        (widget.id, widget.layout.y) = (ids.widget(), (widget.layout.y - top).saturating_add(built.bottom()));
        whole.widgets.push(widget);
    }
    for filter in part.filters {
        if built.filters.iter().all(|old| (&old.dataset, &old.column) != (&filter.dataset, &filter.column)) {
            whole.filters.push(Filter { id: ids.filter(), ..filter });
        }
    }
    whole
}

/// A recipe is for every editor to read, and a webhook's address is not.
fn words_of(plan: &Plan) -> String {
    let Plan { request, feedback, .. } = crate::routines::building_part(plan);
    [request].into_iter().chain(feedback).filter(|words| !words.is_empty()).collect::<Vec<_>>().join("; ")
}
