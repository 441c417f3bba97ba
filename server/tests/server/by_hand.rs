use chalkline::Actor;
use chalkline_spec::api::EditRequest;
use chalkline_spec::{Form, Kind, Layout, Operation, Outcome, Selection, Widget, WidgetPatch};

use crate::desk::Desk;
use crate::planner::SHOP;

fn update(widget: &Widget, patch: WidgetPatch) -> [Operation; 1] {
    [Operation::UpdateWidget { id: widget.id.clone(), patch: Box::new(patch) }]
}

#[tokio::test(flavor = "multi_thread")]
async fn the_form_turns_any_kind_into_any_other_that_runs() {
    let desk = Desk::new().await;
    let dataset = &desk.state().datasets[0];
    for (first, second) in Kind::ALL.into_iter().flat_map(|first| Kind::ALL.map(|second| (first, second))) {
        let form = Form::blank(dataset).turned(first, dataset).turned(second, dataset);
        let widget = form.widget("h1".into(), Layout { x: 0, y: 0, w: 6, h: 5 }, None, dataset);
        assert_eq!(second.misfit(&widget.query), None, "{first:?} to {second:?}");
        desk.service.query(&desk.id, &widget.drawn_query(&Selection::default())).await.unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_untouched_form_changes_nothing_and_a_title_follows_new_numbers() {
    let desk = Desk::new().await;
    desk.act("make me a dashboard").await;
    desk.act("pie chart of profit by region; box plot of sales by region").await;
    let state = desk.state();
    let (dataset, widgets) = (&state.datasets[0], &state.dashboard.widgets);
    let saved = |form: Form, old: &Widget| form.widget(old.id.clone(), old.layout, Some(old), dataset);
    for old in widgets {
        assert_eq!(saved(Form::of(old), old), *old);
    }
    let mut form = Form::of(&widgets[0]);
    form.query.measures[0] = chalkline_spec::Measure::usual(dataset, dataset.column("Profit").unwrap());
    let new = saved(form, &widgets[0]);
    assert_eq!((&*new.title, new.comparison), ("Total profit", None));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_typed_title_and_a_chosen_format_outlast_a_change_of_fields() {
    let desk = Desk::new().await;
    desk.act("sales by region").await;
    let (dataset, mut old) = (&desk.state().datasets[0], desk.state().dashboard.widgets.remove(0));
    old.title = "Sales for the board".to_owned();
    let euros = chalkline_spec::NumberFormat::Currency("€".into());
    (old.query.measures[0].format, old.query.measures[0].format_chosen) = (euros.clone(), true);
    let mut form = Form::of(&old);
    form.set_measure(0, chalkline_spec::Measure::usual(dataset, dataset.column("Profit").unwrap()));
    let new = form.turned(Kind::Box, dataset).widget(old.id.clone(), old.layout, Some(&old), dataset);
    assert_eq!((&*new.title, &new.query.measures[0].format), ("Sales for the board", &euros));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_from_an_old_view_is_refused_only_where_it_would_overwrite() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    desk.act("sales by product").await;
    let seen = desk.state().dashboard.widgets;
    desk.rename(&seen[0].id, "Theirs").await;
    let edit = async |operations: [Operation; 1]| {
        let request = EditRequest { operations: operations.to_vec(), seen: seen.clone(), ..EditRequest::default() };
        desk.service.edit_from(&desk.id, Actor::Person, &request).await.map_err(|error| error.code())
    };

    assert_eq!(
        edit(update(&seen[0], WidgetPatch { title: Some("Mine".into()), ..WidgetPatch::default() })).await,
        Err("edit_conflict")
    );
    assert_eq!(edit([Operation::RemoveWidget { id: seen[0].id.clone() }]).await, Err("edit_conflict"));
    assert_eq!(edit(update(&seen[0], WidgetPatch { kind: Some(Kind::Table), ..WidgetPatch::default() })).await, Ok(()));
    assert_eq!(
        edit(update(&seen[0], WidgetPatch { kind: Some(Kind::Funnel), ..WidgetPatch::default() })).await,
        Err("edit_conflict")
    );
    assert_eq!((desk.titles(), desk.state().dashboard.widgets[0].kind), (vec!["Theirs".to_owned()], Kind::Table));
}

#[tokio::test(flavor = "multi_thread")]
async fn history_says_who_and_can_be_walked_both_ways_across_a_restart() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    desk.act("sales by product").await;
    let id = desk.state().dashboard.widgets[0].id.clone();
    desk.rename(&id, "Second").await;
    desk.rename(&id, "Third").await;
    let actors: Vec<Actor> = desk.service.history(&desk.id).unwrap().iter().map(|revision| revision.actor).collect();
    assert_eq!(actors, [Actor::Person, Actor::Agent, Actor::Person, Actor::Person]);

    desk.service.undo(&desk.id).await.unwrap();
    let desk = desk.restarted();
    desk.service.redo(&desk.id).await.unwrap();
    assert_eq!(desk.titles(), ["Third"]);
    desk.service.restore(&desk.id, 2, Default::default()).await.unwrap();
    assert_eq!((desk.titles(), desk.state().checked), (vec!["Sales by product".to_owned()], vec![id.clone()]));
    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!(desk.titles(), ["Third"]);
    desk.rename(&id, "Fourth").await;
    assert_eq!(desk.service.redo(&desk.id).await.unwrap_err().code(), "nothing_to_redo");
    assert_eq!(desk.service.restore(&desk.id, 99, Default::default()).await.unwrap_err().code(), "not_found");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_agent_leaves_what_was_placed_and_written_by_hand() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    desk.act("sales by product").await;
    desk.act("add a note: Prices rose, and **so did** costs.").await;
    let built = desk.state().dashboard;
    assert_eq!(
        (built.widgets[1].kind, &*built.widgets[1].style.text),
        (Kind::Text, "Prices rose, and **so did** costs.")
    );
    let placements = built.rearranged(&built.widgets[0].id, Layout { x: 3, y: 0, w: 5, h: 7 });
    desk.service.edit(&desk.id, Actor::Person, &[Operation::Arrange { placements }]).await.unwrap();
    let arranged = desk.state().dashboard.widgets;

    desk.act("add a chart of profit by year").await;
    assert_eq!((desk.report().outcome, &desk.state().dashboard.widgets[..2]), (Outcome::Done, &arranged[..]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_chart_that_is_described_in_full_is_added_beside_the_others() {
    let calls = "Desk,Town,Topic,Minutes\nA,Ely,Bills,1\nB,Rye,Bills,2\nA,Rye,Faults,4\n";
    let desk = Desk::with(&[("calls.csv", calls)]).await;
    desk.act("minutes by desk; minutes by town").await;
    desk.act("heatmap of calls by town and topic").await;
    let kinds: Vec<Kind> = desk.state().dashboard.widgets.iter().map(|widget| widget.kind).collect();
    assert_eq!(kinds, [Kind::Bar, Kind::Bar, Kind::Heatmap]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_filter_that_is_asked_for_with_its_article_is_a_control() {
    for request in ["add a filter on town", "a filter for town", "give me a dropdown for town"] {
        let desk = Desk::with(&[("calls.csv", "Desk,Town,Minutes\nA,Ely,1\nB,Rye,2\nA,Rye,4\n")]).await;
        desk.act("minutes by desk").await;
        desk.act(request).await;
        let dashboard = desk.state().dashboard;
        let columns: Vec<&str> = dashboard.filters.iter().map(|filter| &*filter.column).collect();
        assert_eq!((dashboard.widgets.len(), columns), (1, vec!["Town"]), "{request}");
        desk.act("remove the filter on town").await;
        desk.approve().await;
        assert_eq!((desk.state().dashboard.widgets.len(), desk.state().dashboard.filters), (1, vec![]));
    }
}
