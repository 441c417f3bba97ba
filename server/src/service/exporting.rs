//! A dashboard or a widget as a file, just as one viewer sees it.

use chalkline_agents::Viewing;
use chalkline_charts::{Paragraph, Sheet, prose};
use chalkline_spec::api::{
    ExportRequest, FileFormat, Page, ResultsRequest, SourceRowsRequest, SourceRowsResponse, Viewpoint, WidgetResult,
};
use chalkline_spec::{Clause, DashboardId, Kind, Layout, Query, Selection, Source, Style, Table, Widget, wording};

use super::Service;
use super::audience::HIDDEN;
use crate::ServiceError;
use crate::export::{self, MOST_SHEET_ROWS, Rows};
use crate::routines::clock::own_zone;

/// Some 800 pages. The table says so if it has more.
const MOST_PRINTED_ROWS: u32 = 20_000;

pub struct Download {
    /// Of ASCII letters, digits and dashes, with its extension.
    pub name: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Service {
    pub async fn export(&self, id: &DashboardId, request: &ExportRequest) -> Result<Download, ServiceError> {
        let (session, viewpoint, format) = (self.session(id)?, &request.viewpoint, request.format);
        let snapshot = session.snapshot();
        let (dashboard, inspector) = self.view(&session, &snapshot, viewpoint.plan.as_ref()).await?;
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
        let viewing = Viewing::new(&dashboard, viewpoint, &inspector);
        let seen: Vec<Widget> = widgets.iter().map(|widget| viewing.widget(widget)).collect();
        let stamp = self.stamp(&snapshot.stock, &dashboard, &inspector, &viewing, &widgets, request).await;
        let mut stamp = [self.stale_lines(&snapshot, &own_zone()), stamp].concat();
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
            for widget in seen.iter().filter(|widget| widget.has_numbers()) {
                if Self::is_hidden(widget, catalog) && only.is_none() {
                    stamp.push(format!("{}: {HIDDEN}", widget.title));
                    continue;
                }
                let table = viewing.whole_table(widget).await.map_err(|error| {
                    ServiceError::Invalid(format!("“{}” has no numbers. {}", widget.title, self.cause(error.0)))
                })?;
                match (widget.kind, format) {
                    (Kind::Text, _) => stamp.extend(prose(widget, &table).iter().map(Paragraph::text)),
                    (_, FileFormat::Csv) => sheets.push(Rows::flat(widget, &table)),
                    _ => sheets.push(Rows::as_shown(widget, &table)),
                }
            }
            tokio::task::block_in_place(|| export::spreadsheet(format, &sheets, &stamp))
        } else {
            let Viewpoint { plan, selection, drills, period } = viewpoint.clone();
            let results =
                self.results(id, &ResultsRequest { plan, selection, drills, period, trying: widgets }).await?;
            let mut cards: Vec<_> =
                results.widgets.into_iter().map(|result| card(result, &viewing.selection)).collect();
            // These two have room for more rows than the screen is sent.
            for (widget, table) in cards.iter_mut().filter(|_| matches!(format, FileFormat::Pdf | FileFormat::Html)) {
                if matches!(widget.kind, Kind::Table | Kind::Pivot) && table.rows.len() == widget.most_rows() as usize {
                    let limit = Some(widget.query.limit.unwrap_or(u32::MAX).min(MOST_PRINTED_ROWS));
                    *table = inspector.query(&Query { limit, ..viewing.drawn_query(widget) }).await?;
                }
            }
            if let (Some(_), [(widget, _)]) = (only, &mut cards[..]) {
                widget.layout = Layout {
                    x: 0,
                    y: 0,
                    w: widget.layout.w.max(if widget.kind == Kind::Kpi { 4 } else { 7 }),
                    ..widget.layout
                };
            }
            let title = only.is_none().then(|| dashboard.title.clone());
            let sheet = Sheet { title, stamp, colouring: dashboard.colouring, selection: viewing.selection.clone() };
            tokio::task::block_in_place(|| export::picture(format, request.paper, &sheet, &cards))
        };
        let title = only.map_or(&dashboard.title, |widget| &widget.title);
        let stem: String = wording::slug(title, "").chars().filter(char::is_ascii).collect();
        let rows = if request.source_rows.is_some() { "-rows" } else { "" };
        Ok(Download {
            name: format!("{}{rows}.{}", wording::slug(&stem, "chalkline"), format.extension()),
            media_type: media_type(format),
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
        let SourceRowsResponse { page, further_columns, further_values, .. } =
            self.any_source_rows(id, &asking(MOST_SHEET_ROWS)).await?;
        let columns = page.dataset.columns.into_iter().chain(further_columns);
        let columns = columns.map(|column| (column.name, column.format)).collect();
        let rows = page.rows.into_iter().zip(further_values).map(|(own, further)| [own, further].concat()).collect();
        Ok(Rows { name: page.dataset.name, columns, rows, ..Rows::default() })
    }
}

fn media_type(format: FileFormat) -> &'static str {
    match format {
        FileFormat::Html => "text/html; charset=utf-8",
        FileFormat::Png => "image/png",
        FileFormat::Pdf => "application/pdf",
        FileFormat::Svg => "image/svg+xml",
        FileFormat::Csv => "text/csv; charset=utf-8",
        FileFormat::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    }
}

/// A widget that has no numbers says why in its place, and one that the stamp's filters do not reach says so.
fn card(WidgetResult { mut widget, table, narrowed, .. }: WidgetResult, selection: &Selection) -> (Widget, Table) {
    let is_filtered_elsewhere = selection.0.iter().any(|selected| selected.source != Source::Widget(widget.id.clone()));
    if is_filtered_elsewhere && !narrowed && widget.has_numbers() {
        widget.title += " (not filtered)";
    }
    match table {
        Ok(table) => (widget, table),
        Err(text) => {
            (Widget { kind: Kind::Text, style: Style { text, ..Style::default() }, ..widget }, Table::default())
        }
    }
}
