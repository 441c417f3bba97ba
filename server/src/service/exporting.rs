//! A dashboard or a widget as a file, just as one viewer sees it.

use chalkline_agents::{cautions_on, reads_own_sql};
use chalkline_charts::Sheet;
use chalkline_spec::api::{ExportRequest, FileFormat, Page, ResultsRequest, SourceRowsRequest, WidgetResult};
use chalkline_spec::{
    Clause, DashboardId, Kind, Layout, SQL_NOT_CHECKED, Selection, Source, Style, Table, Widget, wording,
};

use super::Service;
use super::source_rows::conditions;
use super::viewing::drilled;
use crate::ServiceError;
use crate::export::{self, MOST_SHEET_ROWS, Rows};

pub struct Download {
    /// Of ASCII letters, digits and dashes, with its extension.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Service {
    pub async fn export(&self, id: &DashboardId, request: &ExportRequest) -> Result<Download, ServiceError> {
        let (session, viewpoint, format) = (self.session(id)?, &request.viewpoint, request.format);
        let (dashboard, inspector) = self.view(&session, &session.snapshot(), viewpoint.plan.as_ref()).await?;
        self.confine_picks(&viewpoint.selection, &dashboard)?;
        self.confine(request.source_rows.is_none())?;
        let catalog = inspector.catalog();
        let only = request
            .widget
            .as_ref()
            .map(|id| dashboard.widget(id).ok_or(ServiceError::NotFound("widget")))
            .transpose()?;
        let mut widgets = only.map_or_else(|| dashboard.widgets.clone(), |widget| vec![widget.clone()]);
        widgets.sort_by_key(|widget| (widget.layout.y, widget.layout.x));
        let filters = match only {
            Some(widget) => {
                conditions(&catalog.drawn_query(&drilled(widget, &viewpoint.drills), &viewpoint.selection), catalog)
            }
            None => viewpoint.selection.0.iter().map(|selected| selected.clause.describe()).collect(),
        };
        let filters = [filters, request.source_rows.iter().flatten().map(Clause::describe).collect()].concat();
        let mut stamp = export::stamp(&widgets, catalog, &filters, chrono::Local::now().date_naive());
        let is_unchecked = |widget: &Widget| {
            reads_own_sql(widget.kind, &catalog.drawn_query(widget, &viewpoint.selection), catalog, &dashboard.model)
        };
        if widgets.iter().any(is_unchecked) {
            stamp.insert(0, format!("Numbers here come from a hand-written SELECT. {SQL_NOT_CHECKED}"));
        }

        // They quote keys, which the audience may not see.
        let cautioned = widgets.iter().filter(|_| !self.identity().is_audience());
        for caution in cautioned.flat_map(|widget| cautions_on(widget, catalog, &dashboard.model)) {
            stamp.extend((!stamp.contains(&caution.message)).then_some(caution.message));
        }

        let is_data = matches!(format, FileFormat::Csv | FileFormat::Xlsx);
        let bytes = if let Some(mark) = &request.source_rows {
            let (true, [widget]) = (is_data, &widgets[..]) else {
                return Err(ServiceError::Invalid(
                    "Source rows are those of one widget, as CSV or xlsx. Name the widget, and one of those formats."
                        .to_owned(),
                ));
            };
            let rows = self.all_source_rows(id, request, widget, mark).await?;
            tokio::task::block_in_place(|| export::spreadsheet(format, &[rows], &stamp))
        } else if is_data {
            let mut sheets = Vec::new();
            for widget in widgets.iter().filter(|widget| widget.kind != Kind::Text) {
                let widget = drilled(&catalog.current_widget(widget), &viewpoint.drills);
                let query = catalog.narrowed_query(&widget, &viewpoint.selection);
                let table = inspector.query(&query).await;
                let table = table.map_err(|error| {
                    ServiceError::Invalid(format!("“{}” has no numbers. {}", widget.title, self.cause(error.0)))
                })?;
                sheets.push(Rows::of_result(&widget, table));
            }
            tokio::task::block_in_place(|| export::spreadsheet(format, &sheets, &stamp))
        } else {
            let (selection, drills) = (viewpoint.selection.clone(), viewpoint.drills.clone());
            let results = ResultsRequest { plan: viewpoint.plan.clone(), selection, drills, trying: widgets };
            let mut cards: Vec<_> = self
                .results(id, &results)
                .await?
                .widgets
                .into_iter()
                .map(|result| card(result, &viewpoint.selection))
                .collect();
            if let (Some(_), [(widget, _)]) = (only, &mut cards[..]) {
                widget.layout = Layout {
                    x: 0,
                    y: 0,
                    w: widget.layout.w.max(if widget.kind == Kind::Kpi { 4 } else { 7 }),
                    ..widget.layout
                };
            }
            let title = only.is_none().then(|| dashboard.title.clone());
            let sheet = Sheet { title, stamp, colouring: dashboard.colouring, selection: results.selection };
            tokio::task::block_in_place(|| export::picture(format, &sheet, &cards))
        };
        let title = only.map_or(&dashboard.title, |widget| &widget.title);
        let stem: String = wording::slug(title, "").chars().filter(char::is_ascii).collect();
        let rows = if request.source_rows.is_some() { "-rows" } else { "" };
        Ok(Download {
            name: format!("{}{rows}.{}", wording::slug(&stem, "chalkline"), format.extension()),
            bytes: bytes.map_err(|error| ServiceError::Invalid(format!("{error:#}")))?,
        })
    }

    async fn all_source_rows(
        &self,
        id: &DashboardId,
        request: &ExportRequest,
        widget: &Widget,
        mark: &[Clause],
    ) -> Result<Rows, ServiceError> {
        let asking = |limit: u32| SourceRowsRequest {
            widget: widget.id.clone(),
            viewpoint: request.viewpoint.clone(),
            mark: mark.to_vec(),
            page: Page { limit, ..Page::default() },
        };
        let matching = self.any_source_rows(id, &asking(0)).await?.matching;
        if matching > u64::from(MOST_SHEET_ROWS) {
            let [matching, most] = [matching, MOST_SHEET_ROWS.into()].map(wording::number);
            return Err(ServiceError::Invalid(format!(
                "There are {matching} source rows, and a spreadsheet holds {most}. Narrow them with a filter."
            )));
        }
        let page = self.any_source_rows(id, &asking(MOST_SHEET_ROWS)).await?.page;
        let columns = page.dataset.columns.into_iter().map(|column| (column.name, column.format)).collect();
        Ok(Rows { name: page.dataset.name, columns, rows: page.rows })
    }
}

/// A widget that has no numbers says why in its place, and one that the stamp's filters do not reach says so.
fn card(WidgetResult { mut widget, table, narrowed, .. }: WidgetResult, selection: &Selection) -> (Widget, Table) {
    let is_filtered_elsewhere = selection.0.iter().any(|selected| selected.source != Source::Widget(widget.id.clone()));
    if is_filtered_elsewhere && !narrowed && widget.kind != Kind::Text {
        widget.title += " (not filtered)";
    }
    match table {
        Ok(table) => (widget, table),
        Err(text) => {
            (Widget { kind: Kind::Text, style: Style { text, ..Style::default() }, ..widget }, Table::default())
        }
    }
}
