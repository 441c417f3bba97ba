//! Finds the parts of a message that ask for a routine. Data can be about emails and alerts, so a verb is never enough.

use chalkline_spec::Timing;

use super::condition::Condition;
use super::terms::{Terms, is_address, is_in, is_url, is_webhook};

const COURTESY: &str = "please can could would will you also then and now just ok i i'd we want like to need";
const JOINTS: &str = "and then also plus";
const BUILDING: &str = "add show make build plot chart create draw put rename";
pub const SENDING: &str = "email e-mail mail send post share deliver forward schedule";
pub const FRESH: &str = "date current updated fresh refreshed";
const ALERTING: &str = "alert notify warn ping";
const RECEIVING: &str = "to should gets receives";
const CONDITIONS: &str = "if when whenever once";
pub const ENDING: &str = "stop cancel remove delete end unsubscribe disable turn don't pause take drop";
pub const OF_DELIVERIES: &str =
    "email emails emailing sending delivery deliveries posting send schedule list recipients";
pub const OF_ALERTS: &str = "alert alerts alerting telling notifying notification notifications";
/// After one of these, an address is a value in the data.
const COMPARING: &str = "is = equals contains not for from by of where";
const ON_THE_PAGE: &str = "chart charts widget widgets filter filters column columns table card kpi graph step";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Deliver,
    Alert,
    Refresh,
    End,
}

pub struct Order {
    pub kind: Kind,
    pub text: String,
}

pub(crate) fn has_orders(message: &str) -> bool {
    !split(message, false).1.is_empty()
}

/// The other words, and the orders. Without any, the message stays exactly as it is.
pub fn split(message: &str, has_routines: bool) -> (String, Vec<Order>) {
    let (mut rest, mut orders) = (Vec::new(), Vec::new());
    for sentence in sentences(message) {
        let words = verb_first(sentence, has_routines);
        let (mut end, known, others) = (words.len(), orders.len(), rest.len());
        // From the end, so that an address counts for the nearest verb.
        for start in clause_starts(&words).into_iter().rev() {
            let text = words[start..end].join(" ").trim_end_matches([',', '.']).to_owned();
            match kind_of(&text, has_routines) {
                None if is_second_delivery(&words[..start], &text) => {
                    orders.insert(known, Order { kind: Kind::Deliver, text })
                }
                Some(kind) => orders.insert(known, Order { kind, text }),
                None if start == 0 || is_in(BUILDING, &words[start].to_lowercase()) => rest.insert(others, text),
                None => continue,
            }
            end = start - words[..start].iter().rev().take_while(|word| is_in(JOINTS, &word.to_lowercase())).count();
            if end == 0 {
                break;
            }
        }
    }
    rest.retain(|part| Timing::words(part).iter().any(|word| !is_in(COURTESY, word) && !is_in("thanks thank", word)));
    (if orders.is_empty() { message.to_owned() } else { rest.join("; ") }, orders)
}

fn sentences(message: &str) -> Vec<Vec<&str>> {
    let (mut all, mut is_quoted) = (Vec::new(), false);
    for line in message.lines() {
        all.push(Vec::new());
        for word in line.split_whitespace() {
            is_quoted ^= quotes(word);
            let ends = !is_quoted && (word.ends_with(';') || word.ends_with('.') && !word.ends_with(".m."));
            all.last_mut().into_iter().for_each(|last| last.push(word.trim_end_matches(';')));
            all.extend(ends.then(Vec::new));
        }
    }
    all.into_iter().filter(|words| !words.is_empty()).collect()
}

/// Whether it opens or closes a quotation.
fn quotes(word: &str) -> bool {
    word.matches(['"', '“', '”']).count() % 2 == 1
}

fn clause_starts(words: &[&str]) -> Vec<usize> {
    let is_joint = |word: &str| is_in(JOINTS, &word.to_lowercase());
    let (mut starts, mut is_quoted) = (vec![0], false);
    for (at, pair) in (1..).zip(words.windows(2)) {
        is_quoted ^= quotes(pair[0]);
        starts
            .extend((!is_quoted && (pair[0].ends_with(',') || is_joint(pair[0])) && !is_joint(pair[1])).then_some(at));
    }
    starts
}

/// "If refunds pass 5%, tell me" as "tell me if refunds pass 5%", and likewise "Every Monday, email this".
fn verb_first(words: Vec<&str>, has_routines: bool) -> Vec<&str> {
    let opening = words[0].to_lowercase();
    let is_fronted = is_in(CONDITIONS, &opening) || is_in("every each on at daily weekly monthly", &opening);
    let is_verb = |at: &usize| {
        [SENDING, ALERTING, "tell let message refresh reload"]
            .iter()
            .any(|verbs| is_in(verbs, &words[*at].to_lowercase()))
    };
    let turned =
        (1..words.len()).filter(|_| is_fronted).filter(is_verb).map(|at| [&words[at..], &words[..at]].concat());
    turned.into_iter().find(|turned| kind_of(&turned.join(" "), has_routines).is_some()).unwrap_or(words)
}

fn kind_of(text: &str, has_routines: bool) -> Option<Kind> {
    let words: Vec<String> = Timing::words(text).into_iter().skip_while(|word| is_in(COURTESY, word)).collect();
    let (verb, any) = (words.first()?, |list: &str| words.iter().any(|word| is_in(list, word)));
    if is_alert(&words, text) {
        Some(Kind::Alert)
    } else if has_routines && is_in(ENDING, verb) {
        let names_one = any(OF_DELIVERIES) || any(OF_ALERTS) || has_recipient(&words) && any("off unsubscribe");
        (names_one && !any(ON_THE_PAGE)).then_some(Kind::End)
    } else if is_in(SENDING, verb) && is_delivery(&words, text) {
        Some(Kind::Deliver)
    } else if is_in("refresh reload", verb) && says_how_often(text)
        || verb == "keep" && any(FRESH) && any("this it data dashboard") && words.len() <= 7
    {
        Some(Kind::Refresh)
    } else {
        // Whatever the verb, an address and a recurring time are a delivery.
        let recurs = words.iter().any(|word| is_in("every each", word) || word.ends_with("days"));
        let receives = words.windows(2).any(|pair| is_address(&pair[0]) && is_in(RECEIVING, &pair[1]));
        // "Monthly payments to ann@example.com" asks for a chart.
        let has_address = receives || !is_address(verb) && has_recipient(&words) && (recurs || is_whole(text));
        let is_scheduled = has_address && !is_in(BUILDING, verb) && says_how_often(text);
        (is_scheduled || words.iter().any(|word| is_webhook(word))).then_some(Kind::Deliver)
    }
}

fn says_how_often(text: &str) -> bool {
    Timing::take(&mut Timing::words(text)).map_or(true, |timing| timing.says_how_often())
}

/// Whether it says how often, and has no word but a delivery's terms.
fn is_whole(text: &str) -> bool {
    Terms::read(text).is_ok_and(|terms| terms.timing.says_how_often() && terms.left.is_empty())
}

fn has_recipient(words: &[String]) -> bool {
    words.windows(2).any(|pair| is_address(&pair[1]) && !is_in(COMPARING, &pair[0]))
}

/// "Email Ann on Mondays and Bo on Fridays".
fn is_second_delivery(before: &[&str], text: &str) -> bool {
    let starts_with_address =
        Timing::words(text).iter().find(|word| *word != "to").is_some_and(|word| is_address(word));
    let first = before.iter().rposition(|word| is_address(word)).map(|at| before[at..].join(" "));
    starts_with_address && says_how_often(text) && first.is_some_and(|first| says_how_often(&first))
}

/// Where the words after "if" begin.
pub fn condition_start(words: &[String]) -> Option<usize> {
    let phrases = [["as", "soon", "as"], ["an", "alert", "for"], ["an", "alert", "on"]];
    let phrase = words.windows(3).position(|run| phrases.iter().any(|phrase| run == phrase)).map(|at| at + 3);
    words.iter().position(|word| is_in(CONDITIONS, word)).map(|at| at + 1).or(phrase)
}

fn is_alert(words: &[String], text: &str) -> bool {
    let Some((head, condition)) = condition_start(words).map(|start| words.split_at(start)) else { return false };
    let is_addressed = head.iter().any(|word| is_in("me us", word) || is_address(word) || is_url(word));
    let is_named = head.windows(2).any(|pair| pair[0] == "an" && pair[1] == "alert");
    let is_plain_order = is_in(ALERTING, &head[0]) && (is_addressed || head.len() == 2);
    // "Tell me when sales were over 100" asks about the past.
    let is_question = condition.iter().any(|word| is_in("was were did had ever", word))
        || text.ends_with('?') && text.to_lowercase().starts_with("tell");
    let could_be = !is_question
        && (has_recipient(head) && !is_in(BUILDING, &head[0])
            || is_addressed && (is_in("tell let message", &head[0]) || is_in(SENDING, &head[0])));
    is_named || is_plain_order || could_be && Condition::read(condition).is_ok()
}

fn is_delivery(words: &[String], text: &str) -> bool {
    let leads_to_one = |(at, pair): (usize, &[String])| {
        (is_address(&pair[1]) || is_url(&pair[1]))
            && (at == 0 || is_in("to with webhook slack teams channel", &pair[0]))
            || is_url(&pair[1]) && pair[0] == "at"
    };
    let mut objects = words.iter().skip(1).take(3);
    let is_of_the_dashboard =
        objects.any(|word| is_in("this it dashboard", word)) && !is_in("share schedule", &words[0]);
    let goes_somewhere = words.iter().any(|word| is_in("to me us", word) || is_address(word));
    let recurs = words.iter().any(|word| is_in("every each", word));
    words.windows(2).enumerate().any(leads_to_one)
        || goes_somewhere && (is_whole(text) || is_of_the_dashboard && recurs)
}
