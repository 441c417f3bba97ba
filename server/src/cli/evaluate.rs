//! `evaluate`: builds each case as `build` would, and tallies the outcomes with what they cost.

mod cases;
mod marking;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, bail};
use chalkline_agents::Tokens;
use chalkline_datasets::{SAMPLE_FILE_NAME, sample_csv};
use chalkline_spec::BUILT_IN_OFFER;
use chalkline_spec::wording::{counted, number};
use serde::Serialize;
use serde_json::json;

use self::cases::Case;
use self::marking::Outcome;
use super::arguments::EvaluateArguments;
use super::workflow::Workflow;
use super::{Output, load, open_service, shown, text};
use crate::Service;

#[derive(Serialize)]
struct Marked {
    id: String,
    outcome: Outcome,
    why: String,
    tokens: Tokens,
    seconds: f64,
}

pub(super) async fn run(arguments: EvaluateArguments) -> anyhow::Result<Output> {
    let cases = cases::read(arguments.cases.as_deref(), &arguments.only)?;
    let service = open_service(None, Default::default())?.with_llm(arguments.model.settings());
    let sample = service.scratch_folder().context("There is no folder for temporary files")?.join(SAMPLE_FILE_NAME);
    std::fs::write(&sample, sample_csv())?;
    let mut all: Vec<Marked> = Vec::new();
    for case in &cases {
        let marked = mark(case, &service, &sample).await?;
        // The rest would fail the same way.
        if all.is_empty() && marked.outcome == Outcome::Failed && marked.tokens == Tokens::default() {
            bail!("{}", marked.why);
        }
        if !arguments.json {
            eprintln!(
                "{}",
                text::printable(&format!(
                    "{} of {}: {} {}",
                    all.len() + 1,
                    cases.len(),
                    marked.id,
                    marked.outcome.name()
                ))
            );
        }
        all.push(marked);
    }
    let text = if arguments.json { as_json(&all) } else { as_text(&all, &cases) };
    Ok(Output { text, is_complete: all.iter().all(|marked| marked.outcome == Outcome::Right) })
}

async fn mark(case: &Case, service: &Service, sample: &Path) -> anyhow::Result<Marked> {
    let id = service.create_dashboard()?.id;
    load(service, &id, &if case.files.is_empty() { vec![sample.to_owned()] } else { case.files.clone() }).await?;
    let (mut workflow, start, before) =
        (Workflow::new(service.clone(), id, false), Instant::now(), service.tokens_spent());
    let (outcome, why) = match build(&mut workflow, &case.asks).await {
        Ok(built) => marking::mark(case, &serde_json::from_str(&built.text)?),
        Err(error) => (Outcome::Failed, error.to_string().split(BUILT_IN_OFFER).take(1).map(str::trim).collect()),
    };
    let Tokens { input, cached, output } = service.tokens_spent();
    let tokens = Tokens { input: input - before.input, cached: cached - before.cached, output: output - before.output };
    Ok(Marked { id: case.id.clone(), outcome, why, tokens, seconds: start.elapsed().as_secs_f64() })
}

async fn build(workflow: &mut Workflow, asks: &[String]) -> anyhow::Result<Output> {
    if let Some((first, follow_ups)) = asks.split_first() {
        workflow.plan(first, &[]).await?;
        workflow.approve().await?;
        for request in follow_ups {
            workflow.act(request).await?;
        }
    }
    shown(workflow, true).await
}

fn count(all: &[Marked], outcome: Outcome) -> usize {
    all.iter().filter(|marked| marked.outcome == outcome).count()
}

fn cost(all: &[Marked]) -> (Tokens, f64) {
    let mut tokens = Tokens::default();
    all.iter().for_each(|marked| tokens += marked.tokens);
    (tokens, all.iter().map(|marked| marked.seconds).sum())
}

fn as_json(all: &[Marked]) -> String {
    let (tokens, seconds) = cost(all);
    let mut body = json!({"cases": all.len(), "tokens": tokens, "seconds": seconds, "results": all});
    Outcome::ALL.into_iter().for_each(|outcome| body[outcome.name()] = count(all, outcome).into());
    format!("{body}\n")
}

fn as_text(all: &[Marked], cases: &[Case]) -> String {
    let missed = all.iter().zip(cases).filter(|(marked, _)| marked.outcome != Outcome::Right);
    let line = |(marked, case): (&Marked, &Case)| {
        let [id, asks, why] = [&marked.id, &case.asks.join(" → "), &marked.why].map(|words| text::printable(words));
        format!("{:8} {id}: {asks}\n         {why}\n", marked.outcome.name())
    };
    let told = Outcome::ALL.into_iter().filter(|outcome| *outcome != Outcome::Failed || count(all, *outcome) > 0);
    let share = |outcome: Outcome| {
        format!(
            "{} {} ({:.0}%)",
            outcome.name(),
            count(all, outcome),
            100.0 * count(all, outcome) as f64 / all.len() as f64
        )
    };
    let ((Tokens { input, cached, output }, seconds), each) = (cost(all), all.len() as f64);
    format!(
        "{}{}: {}\nTokens: {} in ({} cached), {} out; {} for each case\nTime: {seconds:.1} s; {:.2} s for each case\n",
        missed.map(line).collect::<String>(),
        counted(all.len(), "case"),
        told.map(share).collect::<Vec<_>>().join(", "),
        number(input),
        number(cached),
        number(output),
        number((input + output) / all.len() as u64),
        seconds / each,
    )
}
