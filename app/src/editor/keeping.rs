//! Filters after aggregating: on the groups that are shown, or on those of another column.

use chalkline_spec::{
    Among, Dataset, Dimension, Figure, Form, Having, Kind, Measure, Positions, Query, Relation, Threshold, Top, wording,
};
use leptos::prelude::*;

use super::binding::{Binding, Draft};
use super::calculation::{Trimmings, calculation, likely_calculation, likely_key};
use super::controls::{Offer, all, in_words, item, nested, row};
use super::groupings::dimension;
use super::measures::in_each;
use super::place::{Place, Purpose, unnamed};
use crate::controls::{Choices, choices};

const OVER_ZERO: Having = Having { of: Figure::Shown(0), is: Relation::Greater, than: Threshold::Number(0.0) };

fn tests(draft: Draft, form: &Form) -> Binding<Vec<Having>> {
    draft.bind(form.query.having.clone(), |form, _, having| form.query.having = having).at("having")
}

fn leaders(draft: Draft, form: &Form) -> Binding<Option<Top>> {
    draft.bind(form.query.top, |form, _, top| form.query.top = top)
}

fn members(draft: Draft, form: &Form) -> Binding<Vec<Among>> {
    draft.bind(form.query.among.clone(), |form, _, among| form.query.among = among).at("among")
}

pub fn offers(draft: Draft, form: &Form, dataset: &Dataset) -> Vec<Offer> {
    let (query, mut offers) = (&form.query, Vec::new());
    if !query.dimensions.is_empty() && form.kind != Kind::Box {
        let tests = tests(draft, form);
        offers.push(tests.offer("Keep groups by their figure", "Over 10,000, or over average", tests.with(OVER_ZERO)));
        let is_nested = query.dimensions.len() > 1;
        let top =
            Top { keep: if is_nested { 3 } else { 10 }, within: Positions::of(is_nested.then_some(0)), lowest: false };
        let offer = leaders(draft, form).offer("Keep the top or bottom few", "Top 3 in each region", Some(top));
        offers.extend(query.top.is_none().then_some(offer));
    }
    if let Some(key) = likely_key(dataset) {
        let first = query.measures.first().map(|first| first.calculation.clone()).filter(|it| it.is_additive());
        let by =
            unnamed(first.unwrap_or_else(|| likely_calculation(dataset))).headed(&[], dataset, &draft.catalog.read());
        let top = Some(Top { keep: 10, within: Positions::default(), lowest: false });
        let among = Among { dimensions: vec![Dimension::of(&key.name)], measures: vec![by], having: Vec::new(), top };
        let members = members(draft, form);
        offers.push(members.offer("Only the rows of the top few", "Of the 10 best customers", members.with(among)));
    }
    offers
}

/// The tests that a group must pass, then how many of the leaders stay.
pub fn groups(draft: Draft, form: &Form, dataset: &Dataset) -> Vec<AnyView> {
    let (query, list, leaders) = (&form.query, tests(draft, form), leaders(draft, form));
    let one = |(at, (test, rest)): (usize, (Binding<Having>, _))| {
        let remover = list.remover(&format!("test {}", at + 1), rest);
        if form.kind == Kind::Box || matches!(test.value.than, Threshold::Date(_)) {
            return in_words(
                format!("Only where {}", test.value.describe(&query.dimensions, &query.measures)),
                remover,
            );
        }
        item(&format!("Test {}", at + 1), having(&test, query, dataset, remover))
    };
    let top = query.top.map(|own| {
        let top = leaders.map(own, Some);
        let end = top
            .part(own.lowest, |top, new| top.lowest = new)
            .select("Keep", choices([(false, "The top"), (true, "The bottom")]));
        let within = in_each(&top.part(own.within, |top, new| top.within = new), &query.dimensions);
        row([end, count(&top)]
            .into_iter()
            .chain(within)
            .chain([leaders.remover(&own.describe(&query.dimensions), None)]))
    });
    list.items().enumerate().map(one).chain(top).collect()
}

fn count(top: &Binding<Top>) -> AnyView {
    top.part(f64::from(top.value.keep), |top, keep| top.keep = (keep as u32).max(1)).number("How many")
}

fn having(test: &Binding<Having>, query: &Query, dataset: &Dataset, remover: AnyView) -> [AnyView; 4] {
    let (Having { of, is, than }, averaged) = (test.value.clone(), query.averaged_within(&test.value));
    let whole = query.clone();
    let tested = test.part(of.clone(), move |test, of| {
        if let Some(within) = averaged {
            test.than = whole.average(&of, within).map_or(OVER_ZERO.than, Threshold::Measure);
        }
        test.of = of;
    });
    let other = if let Threshold::Measure(other) = &than { Some(other).filter(|_| averaged.is_none()) } else { None };
    let number = if let Threshold::Number(number) = than { Some(number) } else { None };
    let groups = [None].into_iter().chain(query.dimensions.iter().enumerate().map(Some));
    let averages = groups.filter_map(|group| {
        let within = Positions::of(group.map(|(at, _)| at));
        let words =
            group.map_or_else(|| "The average of all".to_owned(), |(_, by)| format!("Its {}’s average", by.key_noun()));
        Some((
            if averaged == Some(within) { than.clone() } else { Threshold::Measure(query.average(&of, within)?) },
            words,
        ))
    });
    let measures = figures(query, other).into_iter().filter(|(it, _)| *it != of || Some(it) == other);
    let options = [(Threshold::Number(number.unwrap_or_default()), "A number".to_owned())].into_iter();
    let options = options.chain(averages).chain(measures.map(|(it, words)| (Threshold::Measure(it), words))).collect();
    let threshold = test.part(than.clone(), |test, new| test.than = new);
    let format = of.measure(&query.measures).map(|measure| measure.format.clone()).unwrap_or_default();
    let amount = number.map(|number| threshold.map(number, Threshold::Number).amount("Number", &format));
    let relation = test.part(is, |test, new| test.is = new).relation("Is", false);
    [
        row([tested.select("Keep where", figures(query, Some(&of))), remover]),
        hidden(&tested.at("of"), query, dataset),
        row([relation, threshold.select("Compared with", options)].into_iter().chain(amount)),
        other
            .map(|other| hidden(&threshold.map(other.clone(), Threshold::Measure).at("than"), query, dataset))
            .into_any(),
    ]
}

/// The query's measures, and one that is not shown.
fn figures(query: &Query, current: Option<&Figure>) -> Choices<Figure> {
    let shown = query.measures.iter().enumerate().map(|(at, measure)| (Figure::Shown(at), measure.name.clone()));
    let own = current.filter(|own| matches!(own, Figure::Hidden(_))).cloned();
    let other = own.unwrap_or_else(|| Figure::Hidden(Measure::row_count().into()));
    shown.chain([(other, "Another measure".to_owned())]).collect()
}

fn hidden(figure: &Binding<Figure>, query: &Query, dataset: &Dataset) -> AnyView {
    let Figure::Hidden(own) = &figure.value else { return ().into_any() };
    let measure = figure.map((**own).clone(), |new| Figure::Hidden(new.into()));
    nested("The measure that is not shown", [deciding(&measure, &query.dimensions, dataset)])
}

fn deciding(measure: &Binding<Measure>, dimensions: &[Dimension], dataset: &Dataset) -> AnyView {
    if measure.value.transform.is_some() {
        let words = wording::capitalised(&measure.value.describe_in(dimensions));
        return in_words(words, measure.remover("how it is shown", unnamed(measure.value.calculation.clone())));
    }
    let (draft, data) = (measure.draft, dataset.clone());
    let headed = measure.map(measure.value.clone(), move |new| new.headed(&[], &data, &draft.catalog.read_untracked()));
    calculation(&headed, Place { dataset, purpose: Purpose::Deciding, position: 0 }, Trimmings::default())
}

/// Filters that keep the rows of some customers, say, whatever the widget is grouped by.
pub fn rows_of(draft: Draft, form: &Form, dataset: &Dataset) -> Vec<AnyView> {
    let list = members(draft, form);
    let one = |(at, (among, rest)): (usize, (Binding<Among>, _))| {
        let (own, remover) = (&among.value, list.remover(&among.value.describe(), rest));
        let in_full = || format!("Only for {}", own.describe());
        let ([by], [measure]) = (own.dimensions.as_slice(), own.measures.as_slice()) else {
            return in_words(in_full(), remover);
        };
        let settings = match (own.top, own.having.as_slice()) {
            (Some(top), []) => vec![count(&among.part(top, |among, new| among.top = Some(new)))],
            (None, [test @ Having { of: Figure::Shown(0), is, than: Threshold::Number(number) }]) => {
                let test = among.part(test.clone(), |among, new| among.having = vec![new]);
                let amount = test.part(*number, |test, new| test.than = Threshold::Number(new));
                vec![
                    test.part(*is, |test, new| test.is = new).relation("Is", false),
                    amount.amount("Number", &measure.format),
                ]
            }
            _ => return in_words(in_full(), remover),
        };
        let end = among.part(own.top.map(|top| top.lowest), |among, lowest| {
            let keep = among.top.map_or(10, |top| top.keep);
            among.top = lowest.map(|lowest| Top { keep, within: Positions::default(), lowest });
            among.having = Vec::from_iter(lowest.is_none().then_some(OVER_ZERO));
        });
        let ends = choices([(Some(false), "The top"), (Some(true), "The bottom"), (None, "Those that pass a test")]);
        let by = dimension(
            &among.part(by.clone(), |among, new| among.dimensions = vec![new]),
            dataset,
            ["Among", "Of length"],
            false,
        );
        let measure =
            deciding(&among.part(measure.clone(), |among, new| among.measures = vec![new]), &own.dimensions, dataset);
        let first = row([end.select("Only the rows of", ends)].into_iter().chain(by).chain([remover]));
        item(&format!("Rows of {}", at + 1), [all([first, nested("Judged by", [measure, row(settings)])])])
    };
    list.items().enumerate().map(one).collect()
}
