//! Follows a part of a message that removes, renames or moves something, or is about filter controls.

use chalkline_spec::{Kind, Operation, Query, Step, Widget, WidgetId};

use super::bench::Bench;
use super::controls::remove_filters;
use super::cue::{Cue, End, Link, Verb};
use super::reading::{Look, Refusal};
use super::sentence::{Piece, Sentence, Term};
use super::{chart, dropping, grid, preserving, reference};
use crate::positions;

/// `words` name what is to go, without the verb.
pub fn remove(bench: &mut Bench, words: &Sentence, forbids: bool) -> Result<(), Refusal> {
    if let Some(position) = reference::position(words) {
        return drop_step(bench, reference::step(bench.revising, position)?, position);
    }
    if words.has(Cue::Filter) {
        return remove_filters(bench, words);
    }
    // "remove profit from the table" takes out one field.
    if let Some(from) = words.find(Cue::Link(Link::From)).filter(|from| *from == 1 && !words.has(Cue::Dashboard)) {
        let targets = reference::resolve(bench, &words.from(from + 1))?;
        return targets.iter().try_for_each(|id| remove_field(bench, id, words));
    }
    if words.cue(0) == Some(Cue::Link(Link::Split)) {
        let split = bench.draft.dashboard.widgets.iter().filter(|widget| widget.query.dimensions.len() > 1);
        let targets = reference::the_one(bench, split.map(|widget| widget.id.clone()).collect())?;
        return targets.iter().try_for_each(|id| remove_field(bench, id, words));
    }
    let found = reference::matching(bench, words);
    if forbids && found.is_empty() {
        bench.assume([format!("There are no {} to remove.", words.typed(0..words.pieces.len()))]);
        return Ok(());
    }
    let targets = if forbids { found } else { reference::resolve(bench, words)? };
    // A ban on pies is about the shape, so their numbers stay as bars.
    let redraws = forbids && words.has(Cue::Kind(Kind::Pie));
    let titles = reference::titles(bench, &targets, "and");
    bench.explain(&format!("{titles} {}.", if redraws { "will be drawn as bars" } else { "will be removed" }));
    for id in &targets {
        match bench.draft.dashboard.widget(id).cloned().zip(redraws.then_some(Kind::Bar)) {
            Some((pie, kind)) => reshape(bench, &pie, Some(kind), |_| {})?,
            None => bench.remove(id),
        }
    }
    Ok(())
}

fn reshape(bench: &mut Bench, old: &Widget, kind: Option<Kind>, edit: impl Fn(&mut Query)) -> Result<(), Refusal> {
    let dataset = bench.dataset(&old.query.dataset).ok_or("Its data is no longer loaded. Add the file again")?;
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
    bench.asks.remove(&old.id);
    bench.change(old, new, "Changed as you asked.".to_owned());
    Ok(())
}

fn remove_field(bench: &mut Bench, id: &WidgetId, words: &Sentence) -> Result<(), Refusal> {
    let Some(old) = bench.draft.dashboard.widget(id).cloned() else { return Ok(()) };
    let edit = |query: &mut Query| match words.term(0) {
        Some(Term::Measure(named)) => query.measures.retain(|measure| measure.calculation != named.calculation),
        Some(Term::Column(column)) => {
            query.measures.retain(|measure| measure.calculation.columns() != [&column.name]);
            query.dimensions.retain(|dimension| dimension.column() != column.name);
        }
        Some(Term::Cue(Cue::Link(Link::Split))) => query.dimensions.truncate(1),
        _ => {}
    };
    let mut trial = old.query.clone();
    edit(&mut trial);
    if trial == old.query {
        return Err(format!("“{}” does not show “{}”", old.title, words.typed(0..1)));
    }
    reshape(bench, &old, None, edit)
}

fn drop_step(bench: &mut Bench, step: &Step, position: &str) -> Result<(), Refusal> {
    let before = bench.revising.map_or(&[][..], |plan| &plan.depends_on);
    dropping::drop_step(&mut bench.draft.dashboard, step, before, &format!("step {position}"))?;
    for operation in step.operations() {
        if let Operation::AddWidget { widget } = operation {
            bench.remove(&widget.id);
        }
    }
    bench.explain(&format!("Step {position} is dropped."));
    Ok(())
}

/// "rename the trend to Momentum", "call it “Q3 review”". `verb` is where the verb stands.
pub fn rename(bench: &mut Bench, sentence: &Sentence, verb: usize) -> Result<(), Refusal> {
    let rest = sentence.from(verb + 1);
    let after = |piece: &Piece| sentence.text.get(piece.span.end..).unwrap_or_default();
    let is_direct = sentence.pieces[verb].words.ends_with(" it") || sentence.cue(verb) == Some(Cue::Verb(Verb::Named));
    let is_marker = |index: &usize| rest.links(*index, &[Link::To, Link::As]) && rest.pieces[*index].words != "-";
    let noun = |index: &usize| {
        matches!(rest.cue(*index), Some(Cue::Dashboard | Cue::It | Cue::Chart | Cue::Kind(_) | Cue::OverTime))
    };
    let (subject, title) = match ((0..rest.pieces.len()).find(is_marker), (0..rest.pieces.len()).find(noun)) {
        _ if is_direct => (rest.part(0..0), after(&sentence.pieces[verb])),
        (Some(marker), _) => (rest.part(0..marker), after(&rest.pieces[marker])),
        (None, Some(noun)) => (rest.part(0..noun + 1), after(&rest.pieces[noun])),
        (None, None) => (rest.part(0..0), ""),
    };
    let title = title.trim().trim_matches(['"', '“', '”', '\'', '‘', '’', ':', ' ']);
    if title.is_empty() {
        return Err("It gives no new title. Say “rename it to” and the title".to_owned());
    }
    let is_unnamed = subject.pieces.iter().all(|piece| piece.cue() == Some(Cue::It));
    let is_the_title = sentence.pieces[verb].words.ends_with("title") && subject.pieces.is_empty();
    let widgets = bench.draft.dashboard.widgets.len();
    let names_dashboard = subject.pieces.iter().any(|piece| piece.cue() == Some(Cue::Dashboard));
    if names_dashboard || (is_unnamed && widgets != 1 && (bench.focus.is_none() || is_the_title)) {
        title.clone_into(&mut bench.draft.dashboard.title);
        bench.explain(&format!("The dashboard is titled “{title}”."));
        return Ok(());
    }
    let targets = reference::the_one(bench, reference::resolve(bench, &subject)?)?;
    bench.explain(&format!("{} is renamed “{title}”.", reference::titles(bench, &targets, "and")));
    for widget in bench.draft.dashboard.widgets.iter_mut().filter(|widget| targets.contains(&widget.id)) {
        title.clone_into(&mut widget.title);
    }
    bench.focus = targets.into_iter().next();
    Ok(())
}

/// Where "move the table to the top" sends it, and where those words start.
pub fn destination(sentence: &Sentence) -> Option<(End, usize)> {
    let last =
        sentence.pieces.iter().rposition(|piece| !matches!(piece.cue(), Some(Cue::Dashboard | Cue::Link(Link::Of))))?;
    let end = match &*sentence.pieces[last].words {
        "top" | "first" | "start" => End::High,
        "bottom" | "last" | "end" => End::Low,
        _ => return None,
    };
    Some((end, last - usize::from(sentence.links(last.wrapping_sub(1), &[Link::To, Link::Of]))))
}

pub fn shift(bench: &mut Bench, sentence: &Sentence) -> Result<(), Refusal> {
    let (end, place) = destination(sentence).ok_or("A widget can be moved to the top or to the bottom. Say which")?;
    let targets = reference::resolve(bench, &sentence.part(1..place))?;
    let side = if end == End::High { "top" } else { "bottom" };
    bench.explain(&format!("{} moves to the {side}.", reference::titles(bench, &targets, "and")));
    for id in &targets {
        grid::move_to(&mut bench.draft.dashboard, id, end);
    }
    bench.focus = targets.first().filter(|_| targets.len() == 1).cloned();
    Ok(())
}

/// Drops the last third of the charts. A design puts the most telling ones first.
pub fn thin(bench: &mut Bench) -> Result<(), Refusal> {
    let charts = bench.draft.dashboard.widgets.iter().filter(|widget| widget.kind != Kind::Kpi);
    let mut charts: Vec<WidgetId> = charts.map(|widget| widget.id.clone()).collect();
    if charts.len() < 2 {
        return Err("There is at most one chart. Name what to remove".to_owned());
    }
    let going = charts.split_off(charts.len() - charts.len().div_ceil(3));
    bench.assume([format!("For fewer charts, the last ones go: {}.", reference::titles(bench, &going, "and"))]);
    going.iter().for_each(|id| bench.remove(id));
    Ok(())
}

/// Sets the theme that a sentence names, and returns whatever else the sentence asks for.
pub fn take_theme<'a>(bench: &mut Bench, sentence: Sentence<'a>) -> Option<Sentence<'a>> {
    let named = |(index, piece): (usize, &Piece)| {
        if let Some(Cue::Theme(theme)) = piece.cue() { Some((index, theme)) } else { None }
    };
    let Some((index, theme)) = sentence.pieces.iter().enumerate().find_map(named) else { return Some(sentence) };
    if bench.draft.dashboard.theme == theme {
        bench.assume([format!("The {} theme is already in use.", theme.name())]);
    }
    bench.draft.dashboard.theme = theme;
    let is_joined = matches!(sentence.cue(index.wrapping_sub(1)), Some(Cue::Link(_)));
    let rest = sentence.without(index - usize::from(is_joined)..index + 1);
    let is_idle = |piece: &Piece| match piece.cue() {
        Some(Cue::Dashboard) => piece.article != Some(Cue::A) && !bench.draft.dashboard.widgets.is_empty(),
        cue => matches!(
            cue,
            Some(Cue::It | Cue::All | Cue::Instead | Cue::Link(_) | Cue::Verb(Verb::Make | Verb::Change | Verb::Add))
        ),
    };
    (!rest.pieces.iter().all(is_idle)).then_some(rest)
}
