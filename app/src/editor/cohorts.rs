//! The few choices behind a retention triangle, or new against returning customers.

use chalkline_spec::{Dataset, Dimension, Form, Grain, wording};
use leptos::prelude::*;

use super::binding::Draft;
use super::controls::{all, remark, row};
use crate::controls::choices;

pub fn cohorts(draft: Draft, form: &Form, dataset: &Dataset) -> Option<AnyView> {
    let own = form.cohorts()?;
    let cohorts = draft.bind(own.clone(), |form, dataset, new| form.set_cohorts(&new, dataset));
    let stored = dataset.extended(&[]);
    let columns = |are_dates: bool| {
        let columns = stored.all_columns().filter(|column| column.data_type.is_date() == are_dates);
        choices(columns.map(|column| (column.name.clone(), &column.name)))
    };
    let member = cohorts.part(own.member, |cohorts, new| cohorts.member = new).select("Customer", columns(false));
    let date = cohorts.part(own.date, |cohorts, new| cohorts.date = new).select("Date", columns(true));
    let column = form.query.dimensions.first()?.column().to_owned();
    let period = draft
        .bind(own.grain, move |form, dataset, grain| form.set_grouping(0, Dimension::period(&column, grain), dataset));
    let period = period.select("Period", choices(Grain::ALL.map(|grain| (grain, wording::capitalised(grain.noun())))));
    let cells = own.is_triangle.then(|| {
        let is_share = cohorts.part(own.is_share, |cohorts, new| cohorts.is_share = new);
        is_share.select("Cells show", choices([(true, "Share of the cohort"), (false, "Number of customers")]))
    });
    Some(all([
        row([member, date]),
        row([period].into_iter().chain(cells)),
        remark(format!(
            "Everyone is new in the first {} of the data, however long they had been a customer.",
            own.grain.noun()
        )),
    ]))
}
