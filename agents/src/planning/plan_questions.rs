//! Answers a question about the waiting plan itself, from the plan's own words.

use chalkline_spec::{Plan, Step};

use crate::planning::intent::words_of;

/// Shorter words are mostly grammar.
const LEAST_LETTERS: usize = 4;
const MOST_LINES: usize = 3;
const OPENINGS: [&str; 4] = ["why", "what", "which", "how"];
/// One of these makes the plan, and not the data, the subject.
const ADDRESSES: [&str; 7] = ["did you", "do you", "are you", "have you", "the plan", "this plan", "this step"];

/// None unless it is such a question.
pub fn about_plan(plan: &Plan, question: &str) -> Option<String> {
    let lowered = question.to_lowercase();
    let words: Vec<&str> = words_of(&lowered).collect();
    if !OPENINGS.contains(words.first()?) || words.get(1).is_some_and(|it| ["about", "if", "not", "don"].contains(it)) {
        return None;
    }
    let steps = plan.numbered();
    let named = lowered.split_whitespace().skip_while(|word| *word != "step").nth(1);
    if let Some(number) =
        named.map(|it| it.trim_end_matches(['?', '.', ','])).filter(|it| it.starts_with(char::is_numeric))
    {
        let found = steps.iter().find(|(own, _)| own == number);
        return Some(found.map_or_else(|| format!("The plan has no step {number}."), told));
    }
    words.windows(2).find(|pair| ADDRESSES.contains(&&*pair.join(" ")))?;
    let shared = |line: &String| {
        let lowered = line.to_lowercase();
        words.iter().filter(|word| word.len() >= LEAST_LETTERS && words_of(&lowered).any(|own| own == **word)).count()
    };
    let leaves = steps.iter().filter(|(_, step)| step.children.is_empty()).map(told);
    let mut lines: Vec<String> = plan.assumptions.iter().chain(&plan.unmet).cloned().chain(leaves).collect();
    let most = lines.iter().map(shared).max().unwrap_or(0);
    lines.retain(|line| shared(line) == most);
    lines.truncate(MOST_LINES);
    Some(if most == 0 && !plan.rationale.is_empty() { plan.rationale.clone() } else { lines.join("\n") })
}

fn told((number, step): &(String, &Step)) -> String {
    let within = step.children.iter().map(|child| format!("{}.", child.title));
    let parts = [format!("Step {number}: {}.", step.title), step.detail.clone(), step.reason.clone()];
    parts.into_iter().chain(within).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
