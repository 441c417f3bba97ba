//! What a file or a message says of where its numbers come from, and of what is in doubt.

use chalkline_agents::{Inspector, Viewing, cautions_on, doubts_on, reads_own_sql};
use chalkline_spec::api::{ExportRequest, Freshness};
use chalkline_spec::{Clause, Dashboard, SQL_NOT_CHECKED, Widget};

use super::Service;
use super::source_rows::conditions;
use crate::export;
use crate::routines::clock::moment;
use crate::session::Snapshot;
use crate::stock::Stock;

impl Service {
    /// `widgets` are those that the request is for, as they are stored.
    pub(super) async fn stamp(
        &self,
        stock: &Stock,
        dashboard: &Dashboard,
        inspector: &Inspector,
        viewing: &Viewing<'_>,
        widgets: &[Widget],
        request: &ExportRequest,
    ) -> Vec<String> {
        let (catalog, seen) =
            (inspector.catalog(), Vec::from_iter(widgets.iter().map(|widget| viewing.widget(widget))));
        let only = seen.first().filter(|_| request.widget.is_some());
        let picked = match only {
            Some(widget) => conditions(&viewing.drawn_query(widget), catalog),
            None => viewing.selection.0.iter().map(|selected| export::in_words(selected, catalog)).collect(),
        };
        let limit = self.caller.limit.iter().map(|limit| limit.describe());
        let filters: Vec<String> =
            limit.chain(picked).chain(request.source_rows.iter().flatten().map(Clause::describe)).collect();
        let mut counts = Vec::new();
        for dataset in
            catalog.datasets.iter().filter(|it| seen.iter().any(|one| one.query.dataset == it.id && one.has_numbers()))
        {
            let count = match only {
                Some(widget) => {
                    let mark = request.source_rows.as_deref().unwrap_or_default();
                    viewing.source_rows(widget, mark).await.unwrap_or_else(|_| viewing.count(dataset))
                }
                None => viewing.count(dataset),
            };
            counts.push((
                dataset,
                inspector.query(&count).await.ok().and_then(|table| table.figure()).map(|rows| rows as u64),
            ));
        }
        let mut stamp = export::stamp(
            stock,
            &counts,
            viewing.dating.as_ref().filter(|_| only.is_none()),
            &filters,
            inspector.today(),
        );
        if seen.iter().any(|widget| reads_own_sql(widget, &viewing.drawn_query(widget), catalog, &dashboard.model)) {
            stamp.insert(0, format!("Numbers here come from a hand-written SELECT. {SQL_NOT_CHECKED}"));
        }
        // They quote keys, which the audience may not see.
        for widget in widgets.iter().filter(|_| !self.identity().is_audience()) {
            let doubts =
                doubts_on(widget, catalog, &dashboard.model).into_iter().map(|(_, doubt)| doubt.message.clone());
            for message in cautions_on(widget, catalog, &dashboard.model).into_iter().map(|it| it.message).chain(doubts)
            {
                stamp.extend((!stamp.contains(&message)).then_some(message));
            }
        }
        stamp
    }

    /// One for each source whose last refresh failed. The cause can name a path, so it stays in the app.
    pub(super) fn stale_lines(&self, snapshot: &Snapshot, zone: &str) -> Vec<String> {
        let stale = self.freshness(snapshot).into_iter().filter(|it| it.failure.is_some());
        let line = |Freshness { name, read_at, .. }| {
            format!("“{name}” could not be refreshed, so its data is that of {}.", moment(read_at, zone))
        };
        stale.map(line).collect()
    }
}
