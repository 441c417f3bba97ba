use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// From a [`Choice`]'s subject to the option that the person wants.
pub type Answers = BTreeMap<String, String>;

/// Something that a request leaves open, and what the planner made of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    /// What is in doubt, such as a word of the request.
    pub subject: String,
    pub question: String,
    /// The recommended one first. If one is "None of these", an answer may join several others with " or ".
    pub options: Vec<String>,
    pub chosen: String,
    /// The sentence that states the choice among a plan's assumptions.
    pub assumption: String,
    /// Whether nothing favours one option, so that it is worth asking before planning.
    pub is_close: bool,
}

impl Choice {
    /// The option that takes none of the others.
    pub const NONE: &str = "None of these";
    /// So many options are shown at once. Any more are a menu.
    pub const IN_VIEW: usize = 6;
    const JOINT: &str = " or ";

    /// Where none may be taken, so may several.
    pub fn takes_several(&self) -> bool {
        self.options.iter().any(|option| option == Self::NONE)
    }

    /// The answer that takes these options.
    pub fn answer_of(&self, taken: &[String]) -> String {
        let taken: Vec<&str> = self.options.iter().filter(|it| taken.contains(it)).map(String::as_str).collect();
        if taken.is_empty() { Self::NONE.to_owned() } else { taken.join(Self::JOINT) }
    }

    /// The options that an answer takes, if it is made of them.
    pub fn taken_by(&self, answer: &str) -> Option<Vec<String>> {
        let (mut taken, mut rest) = (Vec::new(), answer);
        while !self.options.iter().any(|option| option == rest) {
            let left = self.options.iter().filter(|it| self.takes_several() && !taken.contains(*it));
            let starts = left.filter_map(|it| Some((it, rest.strip_prefix(it)?.strip_prefix(Self::JOINT)?)));
            let (first, after) = starts.max_by_key(|(first, _)| first.len())?;
            taken.push(first.clone());
            rest = after;
        }
        taken.push(rest.to_owned());
        (taken.len() == 1 || taken.iter().all(|it| it != Self::NONE)).then_some(taken)
    }
}
