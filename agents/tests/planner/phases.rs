use std::fs;
use std::path::{Path, PathBuf};

const PHASES: [&str; 9] =
    ["english", "evidence", "schema", "link", "grammar", "widget", "reading", "ranking", "drafting"];

fn sources(path: &Path) -> Vec<PathBuf> {
    let within = fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = within.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.chain([path.with_extension("rs")]).collect()
}

#[test]
fn no_phase_uses_a_later_one() {
    let root = Path::new("src/builtin");
    for (place, phase) in PHASES.iter().enumerate() {
        for file in sources(&root.join(phase)) {
            let text = fs::read_to_string(&file).unwrap();
            let parent = if file.parent() == Some(root) { "super" } else { "super::super" };
            for later in &PHASES[place + 1..] {
                let is_used = ["builtin", parent].iter().any(|from| text.contains(&format!("{from}::{later}")));
                assert!(!is_used, "{} uses {later}", file.display());
            }
        }
    }
}
