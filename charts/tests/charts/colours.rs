use chalkline_charts::{Colour, legend};
use chalkline_spec::{Kind, Value, Widget};

use crate::fixtures::*;

fn knowing(mut widget: Widget, keys: &str) -> Widget {
    widget.style.colour_keys = keys.split(' ').map(Value::from).collect();
    widget
}

#[test]
fn a_key_keeps_its_colour_whatever_its_rank_or_company() {
    let (teal, pie) = ("#0f9488", knowing(by_shop(Kind::Pie), "A B C"));
    for (rows, place) in [(&[("C", 5.0), ("A", 1.0)][..], 0), (&[("A", 9.0), ("B", 7.0), ("C", 5.0)], 2)] {
        assert_eq!(Drawing::new(&pie, &with_shares(named(rows))).all("polygon")[place].get("fill"), teal);
    }
    let (bars, alone) = (knowing(split(by_shop(Kind::Bar), true), "A B C"), crossed(&[("Hull", "C", 1.0)]));
    assert_eq!(Drawing::new(&bars, &alone).bars()[0].get("fill"), teal);
    assert_eq!(legend(&bars, &alone)[0].colour, Colour::Series(2));
}

#[test]
fn keys_that_want_one_colour_never_share_it() {
    let bars = knowing(split(by_shop(Kind::Bar), true), "Z B C D E F G H A J");
    let table = crossed(&["A", "J", "New", "Z"].map(|till| ("Hull", till, 1.0)));
    let colours: Vec<Colour> = legend(&bars, &table).iter().map(|item| item.colour).collect();
    assert_eq!(colours, [3, 1, 2, 0].map(Colour::Series));
}
