use chalkline_spec::Kind;

use crate::command::Scratch;

const EXAMPLES: [(&str, &str); 4] = [
    ("sales", include_str!("../../../examples/sales.yaml")),
    ("composition", include_str!("../../../examples/composition.yaml")),
    ("outlook", include_str!("../../../examples/outlook.yaml")),
    ("distributions", include_str!("../../../examples/distributions.yaml")),
];

#[test]
fn the_examples_pass_review_and_between_them_show_every_kind() {
    let sample = chalkline_datasets::sample_csv();
    let scratch = Scratch::with("sample.csv", &sample);
    scratch.write("offices.csv", include_str!("../../../examples/offices.csv"));
    let mut widgets = Vec::new();
    for (name, text) in EXAMPLES {
        scratch.write("example.yaml", text);
        let run = scratch.run(&["review", "example.yaml", "--json", "--out", "example.svg"]);
        assert_eq!(run.status, 0, "{name}: {} {}", run.stderr, run.json()["unresolved"]);
        widgets.extend(run.json()["widgets"].as_array().unwrap().clone());
    }
    for kind in Kind::ALL {
        assert!(widgets.iter().any(|widget| widget["kind"] == kind.name()), "no {} is shown", kind.noun());
    }
    let sales: f64 = sample
        .lines()
        .skip(1)
        .map(|line| line.rsplit(',').nth(1).unwrap().trim_start_matches('$').parse::<f64>().unwrap())
        .sum();
    assert!((widgets[0]["rows"][0][0].as_f64().unwrap() - sales).abs() < 0.005);
}
