//! Follows a part of a message that removes, renames or moves something, or is about filter controls or the theme.

use chalkline_spec::{Kind, Operation, Query, Step, Widget, WidgetId};

use super::drafter::Drafter;
use super::topic::Topic;
use super::{controls, dropping, parts, reference};
use crate::builtin::english::cue::{Cue, End, Verb};
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::Refusal;
use crate::builtin::widget::outline::Look;
use crate::builtin::widget::{chart, grid, preserving};
use crate::queries::positions;

/// Nothing, unless the words are such a command.
pub fn follow<'a>(
    drafter: &mut Drafter<'a>,
    message: &Message,
    is_removal: bool,
    glossaries: &[Glossary<'a>],
) -> Option<Result<(), Refusal>> {
    let opening = message.opening();
    let opens = |verb| message.opens_with(Cue::Verb(verb));
    let names_column = |index: usize| {
        glossaries
            .iter()
            .flat_map(|glossary| &glossary.dataset.columns)
            .any(|column| reference::is_in(&message.pieces[index], &column.name))
    };
    // In "by picker", the word is for something in the data.
    let is_grouping =
        |index: usize| [Cue::By, Cue::Each, Cue::Per].iter().any(|cue| message.is(index.wrapping_sub(1), *cue));
    if is_removal {
        return remove(drafter, message, false, glossaries)
            .or_else(|| Some(reference::resolve(drafter, message).map(drop)));
    }
    if parts::is_a_removal(message) {
        let start = opening + usize::from(message.opens_with(Cue::Only));
        return remove(drafter, &message.from(start + 1), message.pieces[start].words.starts_with("no"), glossaries);
    }
    let is_alone = message.pieces[(opening + 1).min(message.pieces.len())..]
        .iter()
        .all(|piece| piece.class().is_some() || piece.is_joint());
    Some(match () {
        () if opens(Verb::Keep) && is_alone => Ok(()),
        () if opens(Verb::Rename)
            && !drafter.draft.dashboard.widgets.is_empty()
            && (message.pieces[opening].words != "call" || message.says(opening + 1, &["the", "this", "that"]))
            || opens(Verb::Rename) && message.has(Cue::Dashboard) =>
        {
            rename(drafter, message, opening)
        }
        () if opens(Verb::Move)
            && (message.says(opening, &["move"]) && !names_column(opening) || destination(message).is_some()) =>
        {
            shift(drafter, &message.from(opening))
        }
        () if message.has(Cue::Verb(Verb::Fewer)) && message.pieces.len() <= 6 => thin(drafter),
        () if message.find(Cue::Filter).is_some_and(|index| !names_column(index) && !is_grouping(index)) => {
            return controls::add(drafter, message, glossaries);
        }
        () => return None,
    })
}

/// `words` name what is to go, without the verb. Nothing, if they name rows to leave out.
fn remove<'a>(
    drafter: &mut Drafter<'a>,
    words: &Message,
    forbids: bool,
    glossaries: &[Glossary<'a>],
) -> Option<Result<(), Refusal>> {
    let words = &words.from(words.opening());
    if let Some(position) = reference::position(words)
        .filter(|_| words.has(Cue::Step) || !words.pieces[0].number.is_some_and(|number| number > 99.0))
    {
        return Some(reference::step(drafter.revising, position).and_then(|step| drop_step(drafter, step, position)));
    }
    if words.has(Cue::Filter) {
        return Some(controls::remove(drafter, words, glossaries));
    }
    let names_widget = words.pieces.iter().any(|piece| piece.is_chart_noun() && !piece.words.starts_with("one"));
    let topic = Topic::of(words.typed(), drafter, glossaries).ok();
    let is_tested = words.pieces.iter().any(|piece| {
        piece.number.is_some() || piece.cues.iter().any(|cue| matches!(cue, Cue::With | Cue::Limit(_) | Cue::Blank))
    }) && words.pieces.len() > 2;
    if !names_widget && !words.has(Cue::By) && (is_tested || topic.is_some_and(|topic| !topic.conditions.is_empty())) {
        return None;
    }
    Some(remove_widgets(drafter, words, forbids))
}

fn remove_widgets(drafter: &mut Drafter, words: &Message, forbids: bool) -> Result<(), Refusal> {
    // "remove profit from the table" takes out one field.
    if let Some(from) = words.find(Cue::From).filter(|from| {
        (1..4).contains(from)
            && !words.has(Cue::Dashboard)
            && !words.part(0..*from).pieces.iter().any(Piece::is_chart_noun)
    }) {
        let targets = reference::resolve(drafter, &words.from(from + 1))?;
        return targets.iter().try_for_each(|id| remove_field(drafter, id, &words.part(0..from)));
    }
    if words.is(0, Cue::Split) {
        let split = drafter.draft.dashboard.widgets.iter().filter(|widget| widget.query.dimensions.len() > 1);
        let targets = reference::the_one(drafter, split.map(|widget| widget.id.clone()).collect())?;
        return targets.iter().try_for_each(|id| remove_field(drafter, id, words));
    }
    let found = reference::matching(drafter, words);
    if forbids && found.is_empty() {
        drafter.assume([format!("There are no {} to remove.", words.typed())]);
        return Ok(());
    }
    let targets = if forbids { found } else { reference::resolve(drafter, words)? };
    // A ban on pies is about the shape, so their numbers stay as bars.
    let redraws = forbids && words.has(Cue::Kind(Kind::Pie));
    let titles = reference::titles(drafter, &targets, "and");
    drafter.explain(&format!("{titles} {}.", if redraws { "will be drawn as bars" } else { "will be removed" }));
    for id in &targets {
        match drafter.draft.dashboard.widget(id).cloned().zip(redraws.then_some(Kind::Bar)) {
            Some((pie, kind)) => reshape(drafter, &pie, Some(kind), |_| {})?,
            None => drafter.remove(id),
        }
    }
    Ok(())
}

fn reshape(drafter: &mut Drafter, old: &Widget, kind: Option<Kind>, edit: impl Fn(&mut Query)) -> Result<(), Refusal> {
    let dataset = drafter.dataset(&old.query.dataset).ok_or("Its data is no longer loaded. Add the file again")?;
    let dataset = &preserving::extended(dataset, old)?;
    let whole = Query { measures: chart::plain_measures(dataset, old), ..positions::detached(old.query.clone()) };
    let mut query = whole.clone();
    edit(&mut query);
    if query.top.is_some() && query.measures.first() != whole.measures.first() {
        return Err(preserving::refusal(old, "keeps the groups that lead by that measure"));
    }
    let dimensions = std::mem::replace(&mut query.dimensions, whole.dimensions);
    let query = positions::regrouped(dataset, query, dimensions).map_err(|why| preserving::refusal(old, why))?;
    let kind = kind.or(Some(old.kind).filter(|kind| kind.misfit(&query).is_none()));
    let limit = query.limit.filter(|_| !query.dimensions.is_empty());
    let first = old.query.measures.first().filter(|_| !preserving::has_own_transforms(old));
    let runs_as_before = query.dimensions.first() == old.query.dimensions.first();
    let transform = first.and_then(|first| first.transform).filter(|it| it.is_sequence() && runs_as_before);
    let look = Look { kind, limit, transform, sort: limit.map(|_| query.sort), ..Default::default() };
    let (new, _) = chart::shape(dataset, query, look)?;
    drafter.asks.remove(&old.id);
    drafter.change(old, new, "Changed as you asked.".to_owned());
    Ok(())
}

fn remove_field(drafter: &mut Drafter, id: &WidgetId, words: &Message) -> Result<(), Refusal> {
    let Some(old) = drafter.draft.dashboard.widget(id).cloned() else { return Ok(()) };
    let is_named = |name: &str| words.pieces.iter().all(|piece| piece.is_glue() || reference::is_in(piece, name));
    // "profit" is not "profit margin" where both are there.
    let shortest = old
        .query
        .measures
        .iter()
        .filter(|measure| is_named(&measure.name))
        .map(|measure| measure.calculation.columns().len())
        .min();
    let edit = |query: &mut Query| {
        if words.is(0, Cue::Split) {
            return query.dimensions.truncate(1);
        }
        query
            .measures
            .retain(|measure| !is_named(&measure.name) || Some(measure.calculation.columns().len()) != shortest);
        query.dimensions.retain(|dimension| !is_named(dimension.column()) && !is_named(&dimension.noun()));
    };
    let mut trial = old.query.clone();
    edit(&mut trial);
    if trial == old.query {
        return Err(format!("“{}” does not show “{}”", old.title, words.typed()));
    }
    reshape(drafter, &old, None, edit)
}

fn drop_step(drafter: &mut Drafter, step: &Step, position: &str) -> Result<(), Refusal> {
    let before = drafter.revising.map_or(&[][..], |plan| &plan.depends_on);
    dropping::drop_step(&mut drafter.draft.dashboard, step, before, &format!("step {position}"))?;
    for operation in step.operations() {
        if let Operation::AddWidget { widget } = operation {
            drafter.remove(&widget.id);
        }
    }
    drafter.explain(&format!("Step {position} is dropped."));
    Ok(())
}

/// "rename the trend to Momentum", "call it “Q3 review”". `verb` is where the verb stands.
pub fn rename(drafter: &mut Drafter, message: &Message, verb: usize) -> Result<(), Refusal> {
    let rest = message.from(verb + 1);
    let after = |piece: &Piece| message.text.get(piece.span.end..).unwrap_or_default();
    let is_direct = message.pieces[verb].words.ends_with(" it") || message.is(verb, Cue::Verb(Verb::Named));
    let marker = (0..rest.pieces.len()).find(|index| rest.says(*index, &["to", "as"]));
    let noun =
        rest.pieces.iter().position(|piece| piece.is_chart_noun() || piece.is(Cue::Dashboard) || piece.is(Cue::It));
    let (subject, title) = match (marker, noun) {
        _ if is_direct => (rest.part(0..0), after(&message.pieces[verb])),
        (Some(marker), _) => (rest.part(0..marker), after(&rest.pieces[marker])),
        (None, Some(noun)) => (rest.part(0..noun + 1), after(&rest.pieces[noun])),
        (None, None) => (rest.part(0..0), ""),
    };
    let title = title.trim().trim_matches(['"', '“', '”', '\'', '‘', '’', ':', ' ']);
    if title.is_empty() {
        return Err("It gives no new title. Say “rename it to” and the title".to_owned());
    }
    let is_unnamed = subject.pieces.iter().all(|piece| piece.is(Cue::It));
    let is_the_title = message.pieces[verb].words.ends_with("title") && subject.pieces.is_empty();
    let widgets = drafter.draft.dashboard.widgets.len();
    if subject.has(Cue::Dashboard) || (is_unnamed && widgets != 1 && (drafter.focus.is_none() || is_the_title)) {
        title.clone_into(&mut drafter.draft.dashboard.title);
        drafter.explain(&format!("The dashboard is titled “{title}”."));
        return Ok(());
    }
    let targets = reference::the_one(drafter, reference::resolve(drafter, &subject)?)?;
    drafter.explain(&format!("{} is renamed “{title}”.", reference::titles(drafter, &targets, "and")));
    for widget in drafter.draft.dashboard.widgets.iter_mut().filter(|widget| targets.contains(&widget.id)) {
        title.clone_into(&mut widget.title);
    }
    drafter.focus = targets.into_iter().next();
    Ok(())
}

/// Where "move the table to the top" sends it, and where those words start.
fn destination(message: &Message) -> Option<(End, usize)> {
    let last =
        message.pieces.iter().rposition(|piece| !piece.is(Cue::Dashboard) && !piece.is(Cue::Of) && !piece.is_glue())?;
    let end = match &*message.pieces[last].words {
        "top" | "first" | "start" => End::High,
        "bottom" | "last" | "end" => End::Low,
        _ => return None,
    };
    let lead_in = message.pieces[..last].iter().rev().take_while(|piece| {
        piece.is(Cue::To) || piece.is(Cue::In) || matches!(&*piece.words, "the" | "very" | "up" | "down")
    });
    Some((end, last - lead_in.count()))
}

fn shift(drafter: &mut Drafter, message: &Message) -> Result<(), Refusal> {
    let (end, place) = destination(message).ok_or("A widget can be moved to the top or to the bottom. Say which")?;
    let targets = reference::resolve(drafter, &message.part(1..place))?;
    let side = if end == End::High { "top" } else { "bottom" };
    drafter.explain(&format!("{} moves to the {side}.", reference::titles(drafter, &targets, "and")));
    for id in &targets {
        grid::move_to(&mut drafter.draft.dashboard, id, end);
    }
    drafter.focus = targets.first().filter(|_| targets.len() == 1).cloned();
    Ok(())
}

/// Drops the last third of the charts. A design puts the most telling ones first.
fn thin(drafter: &mut Drafter) -> Result<(), Refusal> {
    let charts = drafter.draft.dashboard.widgets.iter().filter(|widget| widget.kind != Kind::Kpi);
    let mut charts: Vec<WidgetId> = charts.map(|widget| widget.id.clone()).collect();
    if charts.len() < 2 {
        return Err("There is at most one chart. Name what to remove".to_owned());
    }
    let going = charts.split_off(charts.len() - charts.len().div_ceil(3));
    drafter.assume([format!("For fewer charts, the last ones go: {}.", reference::titles(drafter, &going, "and"))]);
    going.iter().for_each(|id| drafter.remove(id));
    Ok(())
}

/// Sets the theme that a message names, and returns whatever else it asks for.
pub fn take_theme(drafter: &mut Drafter, message: &Message) -> Option<String> {
    let named = |(index, piece): (usize, &Piece)| {
        piece.cues.iter().find_map(|cue| if let Cue::Theme(theme) = cue { Some((index, *theme)) } else { None })
    };
    let Some((index, theme)) = message.pieces.iter().enumerate().find_map(named) else {
        return Some(message.text.to_owned());
    };
    if drafter.draft.dashboard.theme == theme {
        drafter.assume([format!("The {} theme is already in use.", theme.name())]);
    }
    drafter.draft.dashboard.theme = theme;
    let lead_in = message.pieces[..index].iter().rev().take_while(|piece| piece.is_joint() || piece.is_glue()).count();
    let is_first = drafter.draft.dashboard.widgets.is_empty()
        || message.pieces.iter().any(|piece| piece.words == "a") && message.says(index + 1, &["dashboard"]);
    let is_idle = |piece: &Piece| match () {
        () if piece.is(Cue::Dashboard) => !is_first,
        () => piece.class().is_some() || piece.cues.iter().any(|cue| cue.is_optional() || matches!(cue, Cue::Theme(_))),
    };
    let start = if message.says(index + 1, &["dashboard"]) { index } else { index - lead_in };
    (!message.pieces.iter().all(is_idle)).then(|| message.replacing(start..index + 1, ""))
}
