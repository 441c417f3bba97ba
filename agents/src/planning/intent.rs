//! Whether a message asks for something to be built, asks a question, or takes something back.

/// What a question starts with.
const ASKING: &str = "what which who whom whose when where why how is are was were do does did has have had";
/// These start like questions, and ask for something to be done.
const POLITE: [&str; 9] =
    ["what about", "how about", "what if", "why not", "why don", "do the", "do it", "have the", "have it"];
const COURTESY: &str = "please can could would will you ok okay actually no now so and just hi hey oops sorry";
const ORDERS: &str = "add show make change remove delete drop put move rename call plot draw chart graph build create \
    give use switch split sort filter replace turn only same break compare display visualise visualize i we";
/// What a fragment starts with when it leans on the question before.
const FOLLOWING: &str = "by per for in during since from only just same excluding except without";
const TAKEN_BACK: &str = "that this it the my last latest previous change edit step one thing please thanks";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent<'a> {
    Request,
    /// Without its `/ask`.
    Question(&'a str),
    Undo,
}

impl<'a> Intent<'a> {
    /// The request after `/plan`, if the message starts with that.
    pub fn to_plan(message: &str) -> Option<&str> {
        after_command(message, "/plan")
    }

    /// Straight after an answer, when "what about North?" asks for another.
    pub fn after_an_answer(message: &'a str) -> Self {
        match Self::of(message) {
            Self::Request if follows_on(message) => Self::Question(message),
            intent @ (Self::Request | Self::Question(_) | Self::Undo) => intent,
        }
    }

    pub fn of(message: &'a str) -> Self {
        if let Some(question) = after_command(message, "/ask") {
            return Self::Question(question);
        }
        let lowered = message.to_lowercase();
        let words = words_of(&lowered);
        let words: Vec<&str> = words.skip_while(|word| is_in(COURTESY, word)).collect();
        let opening = words.iter().take(2).copied().collect::<Vec<_>>().join(" ");
        let is_marked = message.ends_with('?');
        match words.as_slice() {
            ["undo" | "revert", rest @ ..] | ["go", "back", rest @ ..] | ["take", _, "back", rest @ ..]
                if rest.iter().all(|word| is_in(TAKEN_BACK, word)) =>
            {
                Self::Undo
            }
            _ if crate::routines::has_orders(message) => Self::Request,
            // Each of these is answered by a chart.
            _ if crate::builtin::asks_why(message) || words.iter().any(|word| is_in("forecast forecasts", word)) => {
                Self::Request
            }
            ["tell", "me", ..] => Self::Question(message),
            // "where price is over 20" narrows a chart, and "do the same" repeats one.
            ["where" | "when", ..] | ["do" | "have", "the", ..] if is_marked => Self::Question(message),
            ["where" | "when", next, ..] if !is_in(ASKING, next) => Self::Request,
            _ if POLITE.contains(&&*opening) => Self::Request,
            [first, ..] if is_in(ASKING, first) || is_marked && !is_in(ORDERS, first) => Self::Question(message),
            _ => Self::Request,
        }
    }
}

/// Whether the words are a fragment that makes sense only after an earlier question.
pub(crate) fn follows_on(message: &str) -> bool {
    let lowered = message.to_lowercase();
    let is_joined = words_of(&lowered).take_while(|word| is_in(COURTESY, word)).any(|word| word == "and");
    let words: Vec<&str> = words_of(&lowered).skip_while(|word| is_in(COURTESY, word)).collect();
    match words.as_slice() {
        _ if words.iter().any(|word| is_in("dashboard chart widget", word)) => false,
        ["what" | "how", "about", ..] | ["do", "the", "same", ..] | ["the", "same", ..] => true,
        ["split" | "break", "it" | "that", ..] => true,
        [first, ..] => is_in(FOLLOWING, first) || is_joined && !is_in(ORDERS, first) && !is_in(ASKING, first),
        [] => false,
    }
}

pub(crate) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn after_command<'a>(message: &'a str, command: &str) -> Option<&'a str> {
    let rest = message.strip_prefix(command).filter(|rest| !rest.starts_with(char::is_alphanumeric))?;
    Some(rest.trim_start_matches([' ', ':', '\n']))
}
