//! Reviewers that are switched off, and findings that a person chooses to keep.

use chalkline_spec::api::KeepRequest;
use chalkline_spec::{Entry, Fault, Kept, Mark, Outcome, Reviewer};

use crate::desk::Desk;

fn mark(desk: &Desk) -> Mark {
    desk.state().review.unwrap().mark(&"w1".into())
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_8_a_reviewer_that_is_off_passes_nothing() {
    let desk = Desk::new().await;
    desk.set(|settings| settings.reviewers_off = vec![Reviewer::Readability]);
    desk.act("a pie chart of sales by city").await;
    assert_eq!((desk.reviews().len(), mark(&desk), desk.state().checked), (1, Mark::PartlyChecked, vec![]));
    assert!(desk.report().summary.contains("not everything could be checked"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_repair_that_is_taken_back_stays_back_until_the_widget_means_something_else() {
    let desk = Desk::new().await;
    desk.act("a pie chart of sales by city").await;
    let repair = |entry| if let Entry::Replanned { fault, widget, .. } = entry { fault.zip(widget) } else { None };
    let (fault, both) = desk.entries().into_iter().find_map(repair).unwrap();
    let [before, after] = *both;
    assert_eq!((before.style.folds.len(), vec![after]), (0, desk.state().dashboard.widgets));

    let request = KeepRequest { kept: vec![Kept { widget: before.id.clone(), fault }], restore: vec![before.clone()] };
    desk.service.keep(&desk.id, request).unwrap().finished().await;
    let desk = desk.restarted();
    desk.act("total sales").await;
    assert_eq!((&desk.state().dashboard.widgets[0].style, mark(&desk)), (&before.style, Mark::KeptAsChosen));
    assert_eq!((desk.report().outcome, desk.state().checked.len()), (Outcome::Done, 1));
    assert_eq!(desk.service.dashboard_file(&desk.id, &[]).unwrap().kept.len(), 1);

    desk.act("make the pie only North").await;
    assert_eq!(desk.state().kept, []);
    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!(desk.state().kept.len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn keeping_a_finding_drops_its_amendment_and_a_wrong_number_cannot_be_kept() {
    let desk = Desk::new().await;
    desk.act("a pie chart of profit by region").await;
    let keep = |fault| {
        desk.service.keep(&desk.id, KeepRequest { kept: vec![Kept { widget: "w1".into(), fault }], restore: vec![] })
    };
    assert!(keep(Fault::WrongNumbers).is_err() && desk.pending().plan.amendment);

    keep(Fault::NotPartsOfAWhole).unwrap().finished().await;
    assert_eq!((desk.state().pending, mark(&desk)), (None, Mark::KeptAsChosen));
}
