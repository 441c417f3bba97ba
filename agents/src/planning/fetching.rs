//! Plans downloads from addresses that the person gave. No planner is asked, so none can invent an address.
//!
//! Nothing is known of the data until it is here, so such a plan only fetches, and its other words wait.

use std::ops::Range;

use chalkline_spec::wording::listed;
use chalkline_spec::{Change, Dataset, Dependency, Fetch, Plan, Step, StepId, WriteKind};

use crate::planning::slots::{file_named, is_quoted, start_of_run, words};
use crate::plans::impact;
use crate::{Draft, Inspector, Master, PortError, Situation};

const VERBS: [&str; 9] = ["fetch", "load", "get", "download", "import", "pull", "add", "use", "read"];
const FILLERS: [&str; 14] =
    ["the", "this", "it", "data", "file", "from", "at", "in", "also", "please", "and", "then", "first", "csv"];
const REPLACING: [&str; 3] = ["replace", "refresh", "update"];
const LICENCE: [&str; 4] = ["licence", "license", "licensed", "licenced"];

/// Whether a message says where its data is, so that it can be planned with none loaded.
pub fn names_outside_data(text: &str, endings: &[String]) -> bool {
    address(text, &[]).or_else(|| file_named(text, &[], endings)).is_some()
}

pub(crate) fn address(text: &str, sources: &[Dataset]) -> Option<Range<usize>> {
    words(text).find(|span| {
        let word = text[span.clone()].to_lowercase();
        (word.starts_with("http://") || word.starts_with("https://")) && !is_quoted(text, span, sources)
    })
}

impl Master<'_> {
    /// The first version if there is no `earlier` one. `text` is then the request, and otherwise feedback.
    pub(crate) async fn plan_fetches(
        &self,
        text: &str,
        earlier: Option<&Plan>,
        situation: &Situation,
    ) -> Result<Plan, PortError> {
        let sources = self.inspector.sources();
        let before: Vec<&Step> =
            earlier.iter().flat_map(|plan| &plan.steps).filter(|step| step.fetch.is_some()).collect();
        let mut fetches: Vec<Fetch> = before.iter().filter_map(|step| step.fetch.clone()).collect();
        let mut deferred = match earlier {
            Some(plan) if before.is_empty() && plan.deferred.is_empty() => {
                let said = [&plan.request].into_iter().chain(&plan.feedback);
                said.filter(|words| address(words, sources).is_none() && dropped_step(words).is_none())
                    .cloned()
                    .collect()
            }
            Some(plan) => plan.deferred.clone(),
            None => Vec::new(),
        };
        let (mut dropped, mut unmet) = (Vec::new(), Vec::new());
        match dropped_step(text) {
            Some(number) if (1..=before.len()).contains(&number) => {
                fetches.remove(number - 1);
                dropped.push(before[number - 1].title.clone());
            }
            Some(number) => unmet.push(format!("The plan has no step {number}. Use a number from the plan.")),
            None => deferred.extend(Some(read(text, self.inspector, &mut fetches)).filter(|rest| !rest.is_empty())),
        }
        let draft = Draft {
            dashboard: situation.dashboard.clone(),
            rationale: rationale(&deferred),
            unmet,
            ..Draft::default()
        };
        let mut plan = Plan { deferred, dropped, ..self.compose(draft, &situation.dashboard, None).await? };
        let mut last_number =
            before.iter().filter_map(|step| step.id.0.get(1..)?.parse::<u32>().ok()).max().unwrap_or(0);
        for fetch in fetches {
            let old = before.iter().find(|step| step.fetch.as_ref().is_some_and(|old| old.url == fetch.url));
            let change = match old {
                None => earlier.map(|_| Change::Added),
                Some(old) => (old.fetch.as_ref() != Some(&fetch)).then_some(Change::Changed { was: None }),
            };
            last_number += u32::from(old.is_none());
            let id = old.map_or_else(|| StepId(format!("u{last_number}")), |old| old.id.clone());
            let replaced = sources.iter().find(|source| fetch.replaces.as_ref() == Some(&source.id));
            if let Some(Dataset { id, name, version, .. }) = replaced {
                plan.impact.extend(impact::of_new_rows(id, name, &situation.dashboard, self.inspector.catalog()));
                plan.depends_on.push(Dependency::Dataset {
                    id: id.clone(),
                    name: name.clone(),
                    version: version.clone(),
                });
                plan.writes.push(WriteKind::ReplaceData);
            }
            plan.writes.push(WriteKind::Fetch);
            plan.steps.push(step(id, fetch, replaced, change));
        }
        plan.writes.sort();
        plan.writes.dedup();
        Ok(plan)
    }
}

fn step(id: StepId, fetch: Fetch, replaced: Option<&Dataset>, change: Option<Change>) -> Step {
    let title = match replaced {
        Some(old) => format!("Replace the rows of “{}” with those at {}", old.name, fetch.url),
        None => format!("Fetch {} from {}", fetch.file, fetch.url),
    };
    let detail = fetch.declaration()[1..].iter().map(|(label, text)| format!("{label}: {text}.")).collect::<Vec<_>>();
    let reason = "You gave this address. It is not contacted until the plan is approved.".to_owned();
    Step {
        id,
        title,
        detail: detail.join(" "),
        reason,
        change,
        operation: None,
        fetch: Some(fetch),
        routine: None,
        children: Vec::new(),
    }
}

fn rationale(deferred: &[String]) -> String {
    let waiting = listed(deferred.iter().map(|words| format!("“{words}”")), "and");
    if deferred.is_empty() {
        "The file is read like any other, and each guess about it is listed.".to_owned()
    } else {
        format!(
            "Nothing is known of the data until it is fetched, so {waiting} is planned afterwards, for you to approve."
        )
    }
}

pub(crate) fn dropped_step(text: &str) -> Option<usize> {
    let lowered = text.to_lowercase();
    match lowered.trim_end_matches('.').split_whitespace().collect::<Vec<_>>()[..] {
        ["drop" | "remove" | "skip" | "delete", "step", number] => number.parse().ok(),
        _ => None,
    }
}

/// Takes each address and any licence out of the text, and returns the words that are left.
fn read(text: &str, inspector: &Inspector, fetches: &mut Vec<Fetch>) -> String {
    let sources = inspector.sources();
    let (mut rest, known) = (text.to_owned(), fetches.len());
    while let Some(span) = address(&rest, sources) {
        let (url, file) = (rest[span.clone()].to_owned(), file_name(&rest[span.clone()], &inspector.file_endings()));
        let replaced = replaced(&rest[..span.start], sources);
        let lead_in = start_of_run(&rest, span.start, &[&VERBS[..], &FILLERS].concat());
        let is_an_order =
            words(&rest[lead_in..span.start]).any(|word| VERBS.contains(&&*rest[lead_in..][word].to_lowercase()));
        match replaced {
            Some((start, _)) => rest.replace_range(start..span.end, ";"),
            None if is_an_order || lead_in == 0 => rest.replace_range(lead_in..span.end, ";"),
            // "sales by region from …" is about that file.
            None => rest.replace_range(span, &file),
        }
        fetches.retain(|fetch| fetch.url != url);
        fetches.push(Fetch { url, file, licence: None, replaces: replaced.map(|(_, source)| source.id.clone()) });
    }
    if let Some(licence) = take_licence(&mut rest) {
        let first = if fetches.len() > known { known } else { 0 };
        fetches.iter_mut().skip(first).for_each(|fetch| fetch.licence = Some(licence.clone()));
    }
    let tidy = |clause: &str| {
        let is_telling =
            |word: &Range<usize>| !word.is_empty() && !["and", "then"].contains(&&*clause[word.clone()].to_lowercase());
        Some(clause[words(clause).find(is_telling)?.start..].trim_end_matches([' ', ',', '.', '(', '<']).to_owned())
    };
    rest.split(';').filter_map(tidy).collect::<Vec<_>>().join("; ")
}

/// For text that ends "replace orders with": where those words start, and the dataset.
fn replaced<'a>(before: &str, sources: &'a [Dataset]) -> Option<(usize, &'a Dataset)> {
    let verb = words(before).filter(|word| REPLACING.contains(&&*before[word.clone()].to_lowercase())).last()?;
    let end = start_of_run(before, before.len(), &[&FILLERS[..], &["with", "by", "using", "rows", "of"]].concat());
    let named = before.get(verb.end..end).unwrap_or_default().trim().trim_start_matches("the ");
    let named = named.trim_matches(['"', '“', '”']);
    let is_named = |source: &&Dataset| [&source.name, &source.file].iter().any(|own| own.eq_ignore_ascii_case(named));
    let only = sources.first().filter(|_| named.is_empty() && sources.len() == 1);
    Some((verb.start, sources.iter().find(is_named).or(only)?))
}

/// "licence: CC BY 4.0", "licensed under MIT". Without the colon or "under", the word may be a column's name.
fn take_licence(text: &mut String) -> Option<String> {
    let stated = |word: Range<usize>| {
        let after = text[word.end..].trim_start();
        let terms = after.strip_prefix(':').or_else(|| after.strip_prefix("under "))?;
        LICENCE.contains(&&*text[word.clone()].to_lowercase()).then_some((word.start, text.len() - terms.len()))
    };
    let (start, terms) = words(text).find_map(stated)?;
    let ends = [";", "\n", ")", ",", ". ", " and "].into_iter().filter_map(|mark| text[terms..].find(mark));
    let end = ends.min().map_or(text.len(), |length| terms + length);
    let licence = text[terms..end].trim().trim_end_matches('.').to_owned();
    text.replace_range(start..end, ";");
    Some(licence).filter(|licence| !licence.is_empty())
}

/// The last part of the address's path. With no extension it is taken for CSV, unless the query asks for a workbook,
/// and the reader says if it is not.
pub fn file_name(url: &str, endings: &[String]) -> String {
    let path = url.split(['?', '#']).next().unwrap_or_default().splitn(4, '/').nth(3).unwrap_or_default();
    let last = path.rsplit('/').find(|part| !part.is_empty()).unwrap_or("data").replace("%20", "_");
    let asked =
        url.split(['?', '&']).find_map(|option| option.strip_prefix("output=").or(option.strip_prefix("format=")));
    let extension = asked.filter(|asked| ["xlsx", "ods"].contains(asked)).unwrap_or("csv");
    if file_named(&last, &[], endings).is_some() { last } else { format!("{}.{extension}", last.replace('.', "_")) }
}
