use chalkline::Arrival;
use chalkline_spec::Mode;

use crate::desk::{Desk, orders};

const PAY: &str = "Person,Salary\nZebedee,100\nQuillon,300\n";

fn stored(desk: &Desk) -> [usize; 2] {
    desk.scratch.versions_and_originals()
}

#[tokio::test(flavor = "multi_thread")]
async fn deleting_a_dataset_removes_every_version_and_no_undo_brings_it_back() {
    let desk = Desk::with(&[("orders.csv", &orders()), ("pay.csv", PAY)]).await;
    desk.act("total sales").await;
    desk.act("total salary").await;
    let pay = desk.state().datasets[1].id.clone();
    desk.scratch.write("later.csv", PAY.replace("100", "200"));
    let later = Arrival { path: &desk.scratch.path("later.csv"), name: "later.csv" };
    desk.service.replace(&desk.id, &pay, later).await.unwrap().finished().await;
    assert_eq!((stored(&desk), desk.titles().len()), ([3, 3], 2));

    desk.service.delete_dataset(&desk.id, &pay).await.unwrap();
    assert_eq!(stored(&desk), [1, 1]);
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "4,650");
    let desk = desk.restarted();
    loop {
        let state = desk.state();
        assert!(state.datasets.len() == 1 && state.dashboard.widgets.iter().all(|widget| widget.query.dataset != pay));
        if desk.service.undo(&desk.id).await.is_err() {
            break;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn deleting_a_dashboard_leaves_no_trace_of_its_data_and_spares_a_shared_file() {
    let desk = Desk::with(&[("orders.csv", &orders()), ("pay.csv", PAY)]).await;
    let other = desk.service.create_dashboard().unwrap().id;
    desk.service.import(&other, &desk.scratch.path("orders.csv"), "orders.csv").await.unwrap();
    desk.plan("salary of Zebedee").await;
    desk.approve().await;
    let traces = || {
        let files = desk.scratch.files("data").into_iter();
        files
            .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains("Zebedee"))
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    };
    assert!(traces().len() >= 3, "{:?}", traces());

    desk.service.delete_dashboard(&desk.id).unwrap();
    assert_eq!((traces(), stored(&desk)), (Vec::new(), [1, 1]));
    assert_eq!(desk.service.set_mode(&desk.id, Mode::Act).unwrap_err().code(), "not_found");
    assert_eq!(Desk { id: other, ..desk }.answer(&["total sales"]).await, "4,650");
}
