//! The turns of one request to the model, within bounds.

use chalkline_spec::wording::{clipped, counted, number};
use chalkline_spec::{LookUp, Sharing};
use serde_json::{Value as Json, json};

use super::{Call, Llm, NoReply, Prompt, Reply, Task, Tokens, Turn, briefing, tools};
use crate::proposal::DraftBuilder;
use crate::{Brief, Draft, Inspector, PortError};

/// Specialists' turns count too.
const MOST_TURNS: usize = 24;
const MOST_TOKENS: u64 = 300_000;
/// Turns before the first good call. One that calls none of the tools counts twice.
const MOST_FUMBLES: usize = 4;
const MOST_CALLS_IN_A_TURN: usize = 16;
/// Past this many letters of results, the exchange starts afresh.
const MOST_LETTERS: usize = 60_000;

pub(super) struct Dialogue<'a> {
    llm: &'a dyn Llm,
    task: Task,
    pub sharing: Sharing,
    /// The one that reports to the conversation.
    pub inspector: &'a Inspector,
    turns: usize,
    tokens: Tokens,
}

impl<'a> Dialogue<'a> {
    pub fn new(llm: &'a dyn Llm, task: Task, sharing: Sharing, inspector: &'a Inspector) -> Self {
        Self { llm, task, sharing, inspector, turns: 0, tokens: Tokens::default() }
    }

    pub async fn plan(
        &mut self,
        brief: Brief<'_>,
        finding: Option<Json>,
        is_constrained: bool,
    ) -> Result<Draft, PortError> {
        let mut builder = DraftBuilder::for_a_model(brief, self.inspector, self.sharing);
        let mut situation = briefing::situation(&builder, self.sharing);
        if let Some(finding) = finding {
            situation["finding"] = finding;
        }
        if !is_constrained {
            let Some(why) = self.by_tools(&mut builder, &situation).await? else { return Ok(builder.finish().await) };
            let title = "The model did not manage the tools".to_owned();
            let reasoning = "It is now asked for one answer that fits a schema.".to_owned();
            self.inspector.report(LookUp { title, reasoning, result: vec![why] }).await?;
        }
        self.by_schema(builder, situation).await
    }

    /// Gives why not, if the model makes no good call: its provider refuses the tools, or it keeps fumbling.
    async fn by_tools(
        &mut self,
        builder: &mut DraftBuilder<'_>,
        situation: &Json,
    ) -> Result<Option<String>, PortError> {
        let (instructions, tools) = (briefing::instructions(self.sharing), tools::of_master(self.sharing));
        let mut prompt = Prompt { instructions, turns: vec![Turn::User(situation.to_string())], tools, schema: None };
        let (mut fumbles, mut has_worked) = (0, false);
        while fumbles < MOST_FUMBLES || has_worked {
            let reply = match self.next(&prompt).await {
                Err(NoReply { why, is_from_tools: true }) if !has_worked => return Ok(Some(why)),
                reply => reply?,
            };
            let (mut results, mut is_faultless) = (Vec::new(), true);
            for (place, call) in reply.calls.iter().enumerate() {
                let outcome = match call.name.as_str() {
                    _ if place >= MOST_CALLS_IN_A_TURN => {
                        Err(format!("Make at most {MOST_CALLS_IN_A_TURN} calls in a turn."))
                    }
                    tools::SUBMIT if !is_faultless => {
                        Err("Another call in this turn failed. Mend it, or list it in not_done, then submit."
                            .to_owned())
                    }
                    _ => self.run(call, builder).await?,
                };
                if call.name == tools::SUBMIT && outcome.is_ok() {
                    return Ok(None);
                }
                (is_faultless, has_worked) = (is_faultless && outcome.is_ok(), has_worked || outcome.is_ok());
                results.push(self.record("", call, &reply, outcome).await?);
            }
            let names_a_tool = reply.calls.iter().any(|call| prompt.tools.iter().any(|tool| tool.name == call.name));
            fumbles += if names_a_tool { 1 } else { 2 };
            let answer = if results.is_empty() {
                Turn::User("Answer with tool calls, and finish with submit.".to_owned())
            } else {
                Turn::Results(results)
            };
            prompt.turns.extend([Turn::Model(reply), answer]);
            if prompt.turns.len() > 3 && results_in(&prompt.turns).map(|(_, it)| it.len()).sum::<usize>() > MOST_LETTERS
            {
                prompt.turns = vec![afresh(situation, &prompt.turns, builder)];
            }
        }
        Ok(Some("It made no call that worked.".to_owned()))
    }

    /// Shows a call in the conversation, and gives what goes back to the model.
    pub async fn record(
        &self,
        specialist: &str,
        call: &Call,
        reply: &Reply,
        outcome: Result<Json, String>,
    ) -> Result<(Call, String), PortError> {
        let result = outcome.clone().unwrap_or_else(|error| json!({"error": error})).to_string();
        let who = if specialist.is_empty() { "The model".to_owned() } else { format!("The {specialist} specialist") };
        let title =
            format!("{who} {}{}", tools::deed(&call.name), if outcome.is_ok() { "" } else { ", and was refused" });
        let notes = clipped(format!("{} {}", reply.reasoning, reply.text).trim(), 1_500);
        let reasoning = if notes.is_empty() { notes } else { format!("Its own words, unchecked: {notes}") };
        let lines = [call.arguments.to_string(), result.clone()].map(|line| clipped(&line, 600));
        self.inspector.report(LookUp { title, reasoning, result: lines.to_vec() }).await?;
        Ok((call.clone(), result))
    }

    pub async fn next(&mut self, prompt: &Prompt) -> Result<Reply, NoReply> {
        let Tokens { input, cached, output } = self.tokens;
        if self.turns >= MOST_TURNS || input.saturating_sub(cached) + output >= MOST_TOKENS {
            let limits = format!("{MOST_TURNS} turns or {} tokens", number(MOST_TOKENS));
            let why =
                format!("The model did not finish within {limits}. Ask for less at once, or choose a stronger model.");
            return Err(NoReply { why, is_from_tools: false });
        }
        self.turns += 1;
        let reply = self.llm.reply(self.task, prompt).await?;
        self.tokens += reply.tokens;
        Ok(reply)
    }

    pub async fn report_usage(&self) -> Result<(), PortError> {
        let Tokens { input, cached, output } = self.tokens;
        let (taken, given) = (number(input), number(output));
        let cached = if cached > 0 { format!(" ({} cached)", number(cached)) } else { String::new() };
        let title =
            format!("{} {}: {taken} tokens in{cached}, {given} out", LookUp::MODEL_USED, counted(self.turns, "turn"));
        let reasoning = format!(
            "As its provider counts them. A request may use {MOST_TURNS} turns and {} tokens that are not cached.",
            number(MOST_TOKENS)
        );
        self.inspector.report(LookUp { title, reasoning, result: Vec::new() }).await
    }
}

fn results_in(turns: &[Turn]) -> impl Iterator<Item = &(Call, String)> {
    turns.iter().filter_map(|turn| if let Turn::Results(results) = turn { Some(results) } else { None }).flatten()
}

/// A first turn that tells how things stand. A provider signs a model's thinking together with all that came before
/// it, so earlier turns can be dropped whole, and never shortened.
fn afresh(situation: &Json, turns: &[Turn], builder: &DraftBuilder) -> Turn {
    let latest = results_in(&turns[turns.len() - 1..]).map(|(call, result)| {
        json!({"tool": call.name, "arguments": call.arguments, "result": result.parse::<Json>().unwrap_or_default()})
    });
    let mut told = situation.clone();
    told["so_far"] = json!({
        "note": "Your earlier turns are left out to save room. Go on from this draft.",
        "draft": briefing::draft(builder),
        "your_last_calls": latest.collect::<Vec<_>>(),
    });
    Turn::User(told.to_string())
}
