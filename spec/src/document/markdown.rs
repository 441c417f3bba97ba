//! The plan's file. Whatever came from a person or from data is escaped, and stays text in any viewer.

use super::{Graph, Part, chapters, overview};
use crate::{Layout, Plan, PlanState, SketchItem, wording};

const HASH_LETTERS: usize = 8;
const SLUG_LETTERS: usize = 40;

/// `<slug>_<hash>.plan.md`.
pub fn file_name(plan_state: &PlanState) -> String {
    let slug: String = wording::slug(&plan_state.name, "plan").chars().take(SLUG_LETTERS).collect();
    let hash: String = plan_state.hash.0.chars().take(HASH_LETTERS).collect();
    format!("{}_{hash}.plan.md", slug.trim_end_matches('-'))
}

pub fn markdown(plan: &Plan, plan_state: &PlanState) -> String {
    let mut blocks = vec![front_matter(plan, plan_state), format!("# {}", escaped(&plan_state.name))];
    for (chapter, number) in chapters(plan, plan_state).iter().zip(1..) {
        blocks.push(format!("## {number}. {}\n\n*{}*", chapter.title, chapter.basis.label()));
        blocks.extend(chapter.parts.iter().map(|part| block(part, plan)));
    }
    blocks.join("\n\n") + "\n"
}

fn front_matter(plan: &Plan, plan_state: &PlanState) -> String {
    let mut lines = vec![
        "---".to_owned(),
        format!("name: {}", quoted(&plan_state.name)),
        format!("overview: {}", quoted(&overview(plan))),
        format!("version: {}", plan.version),
        format!("status: {}", plan_state.status.name()),
        format!("todos:{}", if plan.steps.is_empty() { " []" } else { "" }),
    ];
    for (index, step) in plan.steps.iter().enumerate() {
        let (id, content, status) = (quoted(&step.id.0), quoted(&step.title), plan_state.progress(index));
        lines.push(format!("  - id: {id}\n    content: {content}\n    status: {status}"));
    }
    lines.join("\n") + "\n---"
}

fn block(part: &Part, plan: &Plan) -> String {
    match part {
        Part::Heading(heading) => format!("### {heading}"),
        Part::Text(text) => escaped(text),
        Part::Quote(words) => format!("> {}", escaped(words)),
        Part::List(lines) => lines.iter().map(|line| format!("- {}", escaped(line))).collect::<Vec<_>>().join("\n"),
        Part::Table { headings, rows } => table(headings, rows),
        Part::Graph(graph) => mermaid(graph),
        Part::Sketch => {
            let row = |SketchItem { title, kind, layout: Layout { x, y, w, h }, .. }: &SketchItem| {
                vec![title.clone(), kind.noun().to_owned(), format!("column {}, row {}, {w} by {h}", x + 1, y + 1)]
            };
            table(&["Widget", "Kind", "Place"], &plan.sketch.iter().map(row).collect::<Vec<_>>())
        }
    }
}

fn table(headings: &[&str], rows: &[Vec<String>]) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let head = [format!("| {} |", headings.join(" | ")), format!("|{}", "---|".repeat(headings.len()))];
    let body = rows.iter().map(|row| line(row.iter().map(|cell| escaped(cell)).collect()));
    head.into_iter().chain(body).collect::<Vec<_>>().join("\n")
}

fn mermaid(graph: &Graph) -> String {
    let letter = |letter: char| {
        let is_plain = letter.is_alphanumeric() || " .,".contains(letter);
        if is_plain { letter.to_string() } else { format!("#{};", u32::from(letter)) }
    };
    let mut lines = vec!["```mermaid".to_owned(), "flowchart LR".to_owned()];
    for (place, node) in graph.nodes.iter().enumerate() {
        lines.push(format!("  n{place}[\"{}\"]", node.label.chars().map(letter).collect::<String>()));
        lines.extend(node.after.iter().map(|earlier| format!("  n{earlier} --> n{place}")));
    }
    lines.join("\n") + "\n```"
}

fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// As a YAML scalar. A viewer that knows no front matter would take its angle and square brackets for markup.
fn quoted(text: &str) -> String {
    let letter = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '<' | '[' => format!("\\x{:02x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", one_line(text).chars().map(letter).collect::<String>())
}

fn escaped(text: &str) -> String {
    let (line, mut result) = (one_line(text), String::new());
    for (at, letter) in line.char_indices() {
        let opens_a_list = match letter {
            '-' | '+' | '=' => at == 0,
            '.' | ')' => {
                at > 0 && line[..at].bytes().all(|byte| byte.is_ascii_digit()) && line[at + 1..].starts_with(' ')
            }
            _ => false,
        };
        if opens_a_list || "\\`*_[]<>|#~&$".contains(letter) {
            result.push('\\');
        }
        result.push(letter);
    }
    result
}
