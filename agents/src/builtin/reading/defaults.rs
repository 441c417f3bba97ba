//! Fills in a measure where the words name none.

use chalkline_spec::meaning::Hint;
use chalkline_spec::{Aggregate, Kind, Test};

use super::frame::{Frame, Head, Sheet, is_rank};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Bar, Grouping, Item, Operand, Quantity, Restriction};
use crate::builtin::link::Field;
use crate::builtin::schema::columns;
use crate::builtin::schema::units::{self};

/// Fills in the measure of a new widget that names none.
pub fn complete<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    if frame.is_change() {
        // In "just the people who smoke", the people are not something new to count.
        let only_describes = !sheet.has(Cue::Count)
            && (!frame.filters.is_empty() || !frame.whens.is_empty() || !frame.groups.is_empty() || sheet.is_ranked());
        frame.measures.retain(|measure| {
            !only_describes
                || measure.value != Quantity::Rows
                || measure.is_grouped_by()
                || sheet.said(&measure.span).contains(" of ")
        });
    }
    if !frame.measures.is_empty() || frame.is_change() {
        return [in_units(&frame, sheet), Some(frame)].into_iter().flatten().collect();
    }
    let dataset = frame.reading.dataset;
    if frame.groups.is_empty() && frame.filters.is_empty() && frame.whens.is_empty() && !sheet.has(Cue::Cohort) {
        return Vec::new();
    }
    let with = |quantity: Quantity<'a>| Frame {
        measures: vec![Head::implied(quantity, Cue::Of)],
        is_default: true,
        ..frame.clone()
    };
    let has = |test: fn(Cue) -> bool| sheet.cues().any(|(cue, _)| test(cue));
    let is_frequency = frame.groups.iter().any(|group| matches!(group.value, Grouping::Bins(_, Some(_))))
        || has(|cue| matches!(cue, Cue::Commonest(_) | Cue::Distribution | Cue::Kind(Kind::Histogram) | Cue::Cohort));
    // In a long table, a value such as "Revenue" names what is measured.
    let names_amount = |filter: &Head<Restriction>| {
        let column = filter
            .value
            .condition
            .clause()
            .filter(|clause| clause.test.listed().is_some())
            .and_then(|clause| dataset.column(clause.field.column()));
        let said = sheet.said(&filter.span);
        column.is_some_and(|column| columns::yes(column).is_none())
            && (Hint::of(&said) == Hint::Money || columns::is(&said, Trait::Scenario))
    };
    let clauses = || frame.filters.iter().filter_map(|filter| filter.value.condition.clause());
    let indicated = dataset.columns.iter().find(|column| units::picked(column, clauses()).is_some());
    let is_constant = clauses().any(|clause| {
        matches!(clause.test, Test::OneOf(_))
            && dataset.column(clause.field.column()).is_some_and(|column| column.profile.distinct == 1)
    });
    let is_named_by_value = indicated.is_some() || is_constant || frame.filters.iter().any(names_amount);
    let asks_what = sheet.word(0) == "what" && matches!(sheet.word(1), "did" | "do" | "does" | "has" | "have");
    let lattice = &sheet.grammar.lattice;
    let is_earning = |index: usize| {
        sheet.phrase_at(index).is_none() && matches!(&*lattice.stems[index], "earn" | "spend" | "spent" | "pay" | "owe")
            || matches!(&*lattice.stems[index], "spender" | "earner")
    };
    // "what does the average order come to".
    let is_typical = |group: &Head<Grouping>| {
        !group.value.is_dated()
            && sheet.cues().any(|(cue, span)| matches!(cue, Cue::Aggregate(_)) && span.end == group.span.start)
    };
    let is_of_one = frame.outer.is_some() && frame.groups.iter().any(is_typical);
    let wants_amount = is_of_one
        || (0..lattice.tokens.len()).any(is_earning)
        || sheet.mentions(Cue::HowMuch)
        || asks_what
        || is_named_by_value
        || frame.outer.is_some() && frame.groups.is_empty();
    // "cancellations by month" names the rows that it counts.
    let names_rows =
        frame.filters.iter().any(|filter| !filter.span.is_empty() && lattice.is_plural(filter.span.end - 1));
    let is_ranked_on_merit =
        has(|cue| matches!(cue, Cue::Top(_) | Cue::Worst | Cue::Extreme(_))) && !is_frequency && !names_rows;
    let ranked = &sheet.grammar.lattice.highlights.amounts;
    let leading = indicated
        .map(|column| Operand::Column(Field(column)))
        .or(sheet.grammar.lattice.highlights.has_net_revenue.then_some(Operand::Revenue { is_net: true }))
        .or(sheet
            .grammar
            .lattice
            .highlights
            .main_amount
            .filter(|_| wants_amount || is_ranked_on_merit)
            .or(ranked.first().copied())
            .map(|column| Operand::Column(Field(column))));
    // The number in a test says what it is of.
    let bars =
        sheet.phrases.iter().flat_map(|phrase| if let Item::Test(bounds) = &phrase.item { &bounds[..] } else { &[] });
    for (_, bar) in bars.take(1) {
        let Bar::Number(number, unit) = bar else { continue };
        let in_unit = unit.and_then(|unit| {
            ranked.iter().copied().find(|column| units::scale_of(column).is_some_and(|(own, _)| own == unit))
        });
        if let Some(column) = in_unit.or(sheet
            .grammar
            .lattice
            .highlights
            .main_amount
            .filter(|_| unit.is_none() && (number.is_money || number.value > dataset.rows as f64)))
        {
            return vec![with(Quantity::of(Field(column))).noting(Feature::DefaultTotal, 0.3)];
        }
    }
    let is_open = has(|cue| is_rank(cue) || cue == Cue::Aggregate(Aggregate::Sum))
        && !has(|cue| matches!(cue, Cue::Most(_)))
        || frame.has_time() && frame.filters.is_empty();
    let mut frames = vec![with(Quantity::Rows).noting(
        Feature::DefaultCount,
        if is_frequency {
            0.0
        } else if names_rows && !wants_amount {
            0.4
        } else {
            1.0 + 2.0 * f32::from(wants_amount)
                + 0.5 * f32::from(is_open && leading.as_ref().is_some_and(Operand::adds_up))
        },
    )];
    let money = leading.as_ref().filter(|it| it.adds_up() && it.column().is_none_or(|it| columns::is_money(&it)));
    let is_takings = money.is_some_and(|it| it.column().is_none_or(|it| columns::is(&it.name, Trait::Incoming)));
    frames[0].note(Feature::RankedByRows, is_ranked_on_merit && (money.is_some() || sheet.has(Cue::Worst)));
    let is_only = ranked.len() == 1 && frame.outer.is_some();
    if let Some(operand) =
        leading.filter(|operand| !is_frequency && (wants_amount || is_only || is_open && operand.adds_up()))
    {
        let function = frame
            .outer
            .filter(|_| !frame.groups.iter().any(|group| group.value.is_dated() && !group.follows(&[Cue::By])))
            .or(has(|cue| cue == Cue::Aggregate(Aggregate::Sum)).then_some(Aggregate::Sum));
        let mut total =
            with(function.map_or(Quantity::Bare(operand.clone()), |function| Quantity::Summary(function, operand)));
        total.outer = total.outer.filter(|outer| Some(*outer) != function);
        total.note(Feature::RankedByTakings, is_ranked_on_merit && is_takings);
        frames.push(total.noting(
            Feature::DefaultTotal,
            if wants_amount { 0.3 } else { 1.0 }
                + f32::from(
                    function.is_some_and(|it| it != Aggregate::Sum) && !is_only && !is_named_by_value && !is_of_one,
                ) * 4.0,
        ));
    }
    frames
}

/// "how many desserts did we sell" adds up a quantity, where each row holds several.
fn in_units<'a>(frame: &Frame<'a>, sheet: &Sheet<'_, 'a>) -> Option<Frame<'a>> {
    let [only] = &frame.measures[..] else { return None };
    let units = sheet.grammar.lattice.highlights.units.filter(|_| only.value == Quantity::Rows)?;
    let is_bare = sheet.find(Cue::Count) == Some(only.span.clone());
    let counts_value = is_bare && frame.filters.iter().any(|filter| filter.span.start == only.span.end);
    let words = || sheet.grammar.lattice.tokens.iter().map(|token| &*token.word);
    let is_traded = words().any(|word| matches!(word, "sold" | "sell" | "bought" | "buy"));
    let measures = vec![only.with(Quantity::Summary(Aggregate::Sum, Operand::Column(Field(units))))];
    let strength = f32::from(counts_value) + f32::from(is_traded);
    (strength > 0.0).then(|| Frame { measures, ..frame.clone() }.noting(Feature::CountsUnits, strength - 1.2))
}
