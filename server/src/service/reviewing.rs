//! Reviews on demand, and dashboards to and from the files in which they are reviewed.

use std::path::{Path, PathBuf};

use chalkline_agents::{Master, dry_run};
use chalkline_spec::api::{Activity, KeepRequest};
use chalkline_spec::{DashboardId, Dataset, Entry, FORMAT_VERSION, Operation, Placement, Review, WidgetPatch, wording};

use super::Service;
use super::connecting::{database_at, database_print};
use super::importing::fresh_key;
use super::jobs::{Job, spawn};
use crate::ServiceError;
use crate::export::{AppendedFile, DashboardFile, DataFile};
use crate::session::Session;
use crate::stock::{Part, Source, Stock, headings};
use crate::store::fingerprint;

impl Service {
    /// Has the dashboard reviewed as it is, in either mode. Any repairs wait as a plan, unless one is waiting already.
    ///
    /// A fact about the data is no failure if it is `accepted`, or if an earlier run stated it.
    pub fn review(&self, id: &DashboardId, accepted: &[String]) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let stated: Vec<String> =
            reviews(&session)?.iter().flat_map(Review::remarks).chain(accepted.iter().cloned()).collect();
        let start = session.change(|change| {
            change.require_idle()?;
            if change.next.record.work.dashboard.widgets.is_empty() {
                return Err(ServiceError::Invalid("There is nothing to review. Add a widget first.".to_owned()));
            }
            change.next.record.activity = Activity::Planning;
            Ok(change.next.clone())
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            let dashboard = &start.record.work.dashboard;
            let inspector = service.inspector_at(&session, &start, &dashboard.model).await;
            let master = Master { planner: &*service.planner(&session), inspector: &inspector };
            let ending = master.audit(dashboard, stated, start.pending.is_none(), &*session).await?;
            session.change(|change| {
                change.next.record.work.note_review(&ending, inspector.catalog());
                change.finish(ending.report)?;
                ending.amendment.map_or(Ok(()), |repairs| change.offer(repairs))
            })
        }))
    }

    /// Takes some findings as the person's own choice, drops any repair that waits, and has the dashboard reviewed again.
    pub fn keep(&self, id: &DashboardId, request: KeepRequest) -> Result<Job, ServiceError> {
        let KeepRequest { kept, restore } = request;
        self.session(id)?.change(|change| {
            change.require_idle()?;
            let built = change.next.record.work.dashboard.clone();
            let titles = kept.iter().map(|one| built.widget(&one.widget).filter(|_| one.fault.is_a_choice()));
            let titles: Option<Vec<String>> = titles.map(|widget| Some(format!("“{}”", widget?.title))).collect();
            let mut titles = titles.filter(|titles| !titles.is_empty()).ok_or_else(|| {
                let why = "Only a matter of choice on a widget that is there can be kept. Repair or remove the rest.";
                ServiceError::Invalid(why.to_owned())
            })?;
            titles.dedup();
            let mut operations = Vec::new();
            for earlier in restore {
                let now = built.widget(&earlier.id).filter(|now| now.means_the_same(&earlier)).ok_or_else(|| {
                    ServiceError::Invalid(format!(
                        "“{}” has changed since that repair. Say how it should be.",
                        earlier.title
                    ))
                })?;
                let patch = Box::new(WidgetPatch::between(now, &earlier));
                operations.push(Operation::UpdateWidget { id: earlier.id.clone(), patch });
                operations.push(Operation::Arrange {
                    placements: vec![Placement { id: earlier.id, layout: earlier.layout }],
                });
            }
            if let Some(repair) = change.next.pending.clone().filter(|plan| plan.amendment) {
                change.clear_pending();
                change.say(Entry::PlanAbandoned { version: repair.version })?;
            }
            let summary = format!("Kept {} as you chose", wording::listed(titles, "and"));
            change.remember(super::Actor::Person, summary.clone(), Vec::new())?;
            let work = &mut change.next.record.work;
            work.dashboard = dry_run(&built, &operations).map_err(|error| ServiceError::Invalid(error.to_string()))?;
            work.kept.retain(|earlier| !kept.contains(earlier));
            work.kept.extend(kept);
            change.say(Entry::Edited { summary })
        })?;
        self.review(id, &[])
    }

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

fn reviews(session: &Session) -> Result<Vec<Review>, ServiceError> {
    let entries = session.events_after(0)?.into_iter().map(|event| event.entry);
    Ok(entries.filter_map(|entry| if let Entry::Review(review) = entry { Some(review) } else { None }).collect())
}
