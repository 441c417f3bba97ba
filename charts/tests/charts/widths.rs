use chalkline_charts::{Size, draw, draw_in_full, plot_sizes};
use chalkline_spec::{Kind, Table};

use crate::fixtures::*;

fn shops(count: usize) -> Table {
    table((0..count).map(|place| vec![format!("Riverside {place}").as_str().into(), cell(place as f64 + 1.0)]))
}

#[test]
fn upright_bars_lie_down_before_they_lose_a_name() {
    let drawn = |width| draw(&upright(by_shop(Kind::Bar)), &shops(8), Size { width, height: 226.0 }, &[]);
    let looks =
        [700.0, 250.0].map(drawn).map(|scene| (scene.is_sideways, scene.unlabelled_marks(), scene.colliding_labels()));
    assert_eq!(looks, [(false, 0, 0), (true, 0, 0)]);
}

#[test]
fn a_heatmap_turns_the_names_of_its_columns() {
    let names: Vec<String> = (0..17).map(|place| format!("Harbour {place}")).collect();
    let cells = names.iter().flat_map(|across| names[..8].iter().map(move |down| (&**across, &**down, 1.0)));
    let (mut widget, table) = (split(by_shop(Kind::Heatmap), false), crossed(&Vec::from_iter(cells)));
    widget.layout.w = 6;
    for (screen, size) in plot_sizes(&widget, &table) {
        let (scene, whole) = (draw(&widget, &table, size, &[]), |text: &&&str| names.iter().any(|name| name == **text));
        let written = Drawing::of(&scene).texts().iter().filter(whole).count();
        assert_eq!((written, scene.unlabelled_marks(), scene.colliding_labels()), (17 + 8, 0, 0), "{screen}");
    }
}

#[test]
fn a_page_gives_a_long_list_the_height_that_it_needs() {
    let size = Size { width: 400.0, height: 226.0 };
    let [few, many] = [8, 60].map(|count| draw_in_full(&by_shop(Kind::Bar), &shops(count), size, &[]));
    assert_eq!((few.size, many.unlabelled_marks(), many.colliding_labels()), (size, 0, 0));
    assert!(many.size.height >= 60.0 * 13.0 && draw(&by_shop(Kind::Bar), &shops(60), size, &[]).unlabelled_marks() > 0);
}
