//! Dashboards to and from dashboard files.

use std::path::{Path, PathBuf};

use chalkline_spec::{DashboardId, Dataset, Entry, FORMAT_VERSION, Review};

use super::Service;
use super::connecting::{database_at, database_print};
use super::importing::fresh_key;
use super::reviewing::reviews;
use crate::ServiceError;
use crate::export::{AppendedFile, DashboardFile, DataFile};
use crate::stock::{Part, Source, Stock, headings};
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
            Some(DataFile { id, name, file, sheet, reading, appended: parts.collect() })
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
        if let Some(mut database) = database_at(Path::new(&data.file)) {
            database.tables.extend(data.sheet.clone());
            let table = self.profiled(&database).await?.remove(0);
            let table = Dataset { id: data.id.clone(), name: data.name.clone(), ..table };
            return Ok(Source::new(table, &database_print(&database)?, data.reading.clone()));
        }
        let read = async |file: &str, sheet: Option<&str>| {
            let path = folder.join(file);
            if !path.is_file() {
                return Err(ServiceError::UnreadableFile(format!(
                    "There is no file {} for the dataset “{}”. Put it there, or correct its path, which starts from the dashboard file's folder.",
                    path.display(),
                    data.name
                )));
            }
            let (print, name) = (fingerprint(&path)?, path.file_name().unwrap_or_default().to_string_lossy());
            let dataset = self.engine.import_as(&path, &name, &fresh_key(&print), &data.reading, sheet).await?;
            self.folder.keep(&path, &print)?;
            Ok((dataset, print))
        };
        let (first, print) = read(&data.file, data.sheet.as_deref()).await?;
        let first = Dataset { id: data.id.clone(), name: data.name.clone(), ..first };
        let mut source = Source::new(first, &print, data.reading.clone());
        for AppendedFile { file, sheet, repeats } in &data.appended {
            let (later, fingerprint) = read(file, sheet.as_deref()).await?;
            let joined = self.engine.append(&source.dataset, &later, &fresh_key(&fingerprint), *repeats).await;
            [&source.dataset, &later].into_iter().for_each(|step| self.folder.discard(step));
            (source.dataset, source.arrived) = (joined?, headings(&later));
            source.parts.push(Part { file: later.file, fingerprint, sheet: later.sheet, repeats: *repeats });
        }
        Ok(source)
    }
}
