//! The Numbers reviewer holds widgets against the file itself.

use chalkline_spec::{CalculatedColumn, Correction, DataType, Definition, Fault, Reading, Repeats};

use crate::desk::Desk;

const ROWS: &str = "Site,Sales,Visits\nAyr,100.10,4\nBath,250.25,6\nCork,75.00,5\n";

impl Desk {
    /// What the first round finds of a request.
    async fn first_faults(&self, request: &str) -> Vec<(Fault, String)> {
        let earlier = self.reviews().len();
        self.act(request).await;
        self.reviews()[earlier].failures().map(|it| (it.fault.clone().unwrap(), it.message.clone())).collect()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sum_that_is_not_the_files_own_total_fails_and_may_be_kept() {
    let desk = Desk::with(&[("sites.csv", &format!("{ROWS}Total,525.35,15\n"))]).await;
    assert_eq!(desk.first_faults("total visits; average sales").await, []);
    let [(fault, message)] = &desk.first_faults("total sales by site").await[..] else {
        panic!("{:?}", desk.reviews())
    };
    assert_eq!((fault, fault.is_a_choice()), (&Fault::FileDisagrees("Sales".into()), true));
    assert!(message.contains("add up to 425.35, but sites.csv states a total of 525.35"), "{message}");
}

#[tokio::test(flavor = "multi_thread")]
async fn rounding_a_scale_and_a_later_file_leave_a_right_total_right() {
    let desk = Desk::with(&[("sites.csv", &format!("{ROWS}Total,425.36,15\n"))]).await;
    let correction = Correction { scale: Some(1000.0), ..Correction::of(desk.state().datasets[0].id.clone(), "Sales") };
    desk.define(Definition::Correction(correction)).await;
    assert_eq!(desk.first_faults("total sales").await, []);
    desk.update("Site,Sales,Visits\nDeal,10.50,1\nEly,20.00,2\n", Some(Repeats::Refuse)).await.unwrap();
    assert_eq!(desk.first_faults("sales by site").await, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn unread_cells_are_a_remark_when_few_and_a_failure_when_many() {
    for (rows, faults) in [(60, Vec::new()), (10, vec![Fault::UnreadCells("Sales".into())])] {
        let text =
            (1..rows).fold("Site,Sales\nAyr,ask Jo\nAyr,n/a\n".to_owned(), |text, n| format!("{text}Bath,{n}.5\n"));
        let desk = Desk::with(&[("sites.csv", &text)]).await;
        desk.read_as(Reading { types: [("Sales".into(), DataType::Float)].into(), ..Reading::default() }).await;
        assert_eq!(Vec::from_iter(desk.first_faults("total sales").await.into_iter().map(|(fault, _)| fault)), faults);
        let wanted = format!("1 of the {rows} filled cells of “Sales”, which could not be read (“ask Jo”)");
        assert!(desk.reviews().pop().unwrap().findings.iter().any(|finding| finding.message.contains(&wanted)));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_calculated_column_with_a_scale_passes_its_second_working() {
    let desk = Desk::with(&[("sites.csv", ROWS)]).await;
    let (dataset, formula) = (desk.state().datasets[0].id.clone(), "ROUND(Sales / Visits, 2)".to_owned());
    let correction = Correction { scale: Some(100.0), ..Correction::of(dataset.clone(), "Takings") };
    desk.define(Definition::Column(CalculatedColumn { dataset, name: "Takings".into(), formula, whole_days: false }))
        .await;
    desk.define(Definition::Correction(correction)).await;
    assert_eq!(desk.first_faults("maximum takings").await, []);
    assert_eq!((desk.figures().await, desk.state().checked.len()), (vec![Some(4171.0)], 1));
}
