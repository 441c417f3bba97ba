//! Dashboards to and from dashboard files.

use std::path::{Path, PathBuf};

use chalkline_datasets::rename_columns;
use chalkline_spec::{DashboardId, Dataset, Entry, FORMAT_VERSION, Repeats, Review};

use super::Service;
use super::connecting::{database_from, database_print};

use super::reviewing::reviews;
use crate::ServiceError;
use crate::export::{AppendedFile, DashboardFile, DataFile};
use crate::stock::{Part, Source, Stock};
use crate::store::fingerprint;

impl Service {
    /// `places` pairs files on disk with the paths to write for them. Any other goes by its name.
    pub fn dashboard_file(
        &self,
        id: &DashboardId,
        places: &[(PathBuf, String)],
    ) -> Result<DashboardFile, ServiceError> {
        let session = self.session(id)?;
        let snapshot = session.snapshot();
        let prints = places.iter().map(|(path, _)| fingerprint(path)).collect::<Result<Vec<_>, _>>()?;
        let part = |part: &Part| {
            let place = prints.iter().position(|print| *print == part.fingerprint);
            let file = place.map_or(&part.file, |place| &places[place].1).clone();
            AppendedFile { file, sheet: part.sheet.clone(), repeats: part.repeats }
        };
        let data_file = |Source { dataset, parts, reading, .. }: &Source| {
            let mut parts = parts.iter().map(part);
            let AppendedFile { file, sheet, .. } = parts.next()?;
            let (id, name, reading) = (dataset.id.clone(), dataset.name.clone(), reading.clone());
            Some(DataFile { id, name, file, sheet, sql: dataset.sql.clone(), reading, appended: parts.collect() })
        };
        let file = DashboardFile {
            format: FORMAT_VERSION,
            datasets: snapshot.stock.sources.iter().filter_map(data_file).collect(),
            relationships: snapshot.stock.proposed.clone(),
            accepted: reviews(&session)?.last().into_iter().flat_map(Review::remarks).collect(),
            kept: snapshot.record.work.kept.clone(),
            dashboard: snapshot.record.work.dashboard.clone(),
        };
        Ok(file.with_readable_ids())
    }

    /// Makes a new dashboard exactly as a file describes it. Its data is looked for from `folder`.
    pub async fn open_file(&self, file: &DashboardFile, folder: &Path) -> Result<DashboardId, ServiceError> {
        let mut dashboard = file.dashboard.clone();
        dashboard.conform().map_err(|error| ServiceError::Invalid(error.to_string()))?;
        let mut stock = Stock { sources: Vec::new(), proposed: file.relationships.clone() };
        for data in &file.datasets {
            stock.sources.push(self.read_source(data, folder).await?);
        }
        dashboard.follow_currencies(&self.catalog_of(&stock, &dashboard.model).await);
        let id = self.create_dashboard()?.id;
        self.session(&id)?.change(|change| {
            for Source { dataset, .. } in &stock.sources {
                change.say(Entry::DataAdded { dataset: dataset.id.clone(), size: dataset.size() })?;
            }
            change.next.record.work.dashboard = dashboard;
            change.next.record.work.kept.clone_from(&file.kept);
            change.restock(stock)
        })?;
        Ok(id)
    }

    async fn read_source(&self, data: &DataFile, folder: &Path) -> Result<Source, ServiceError> {
        if let Some(mut database) = database_from(folder, Path::new(&data.file)) {
            database.tables.extend(data.sheet.clone());
            let mut table = match &data.sql {
                Some(sql) => self.selected_in(&database, sql).await?,
                None => self.only_table(&database).await?,
            };
            rename_columns(&mut table, &data.reading.renames);
            let table = Dataset { id: data.id.clone(), name: data.name.clone(), ..table };
            return Ok(Source::new(table, &database_print(&database)?, data.reading.clone()));
        }
        if data.sql.is_some() {
            let why = format!("“{}” has SQL, but is not in a database. Give a database's URL as its file.", data.name);
            return Err(ServiceError::Invalid(why));
        }
        let locate = |AppendedFile { file, sheet, repeats }: &AppendedFile| {
            let path = folder.join(file);
            if !path.is_file() {
                return Err(ServiceError::UnreadableFile(format!(
                    "There is no file {} for the dataset “{}”. Put it there, or correct its path, which starts from the dashboard file's folder.",
                    path.display(),
                    data.name
                )));
            }
            let (file, fingerprint) =
                (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), fingerprint(&path)?);
            Ok((path, Part { file, fingerprint, sheet: sheet.clone(), repeats: *repeats }))
        };
        let first = AppendedFile { file: data.file.clone(), sheet: data.sheet.clone(), repeats: Repeats::Keep };
        let parts = [&first].into_iter().chain(&data.appended).map(locate).collect::<Result<Vec<_>, _>>()?;
        let adopt = |read| Dataset { id: data.id.clone(), name: data.name.clone(), ..read };
        let source = self.read_parts(parts.clone(), data.reading.clone(), adopt).await?;
        parts.iter().try_for_each(|(path, part)| self.folder.keep(path, &part.fingerprint))?;
        Ok(source)
    }
}
