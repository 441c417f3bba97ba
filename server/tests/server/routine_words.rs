use chalkline_spec::api::{StepRequest, TextRequest};
use chalkline_spec::{Entry, Mode, Outcome, Permission, Plan, WriteKind};

use crate::desk::Desk;

const PDF: &str = "Email the dashboard as a PDF to ops@example.com";

async fn built() -> Desk {
    let desk = Desk::new().await;
    desk.act("total sales; profit margin; add a region filter").await;
    desk
}

fn titles(plan: &Plan) -> Vec<&str> {
    plan.steps.iter().filter(|step| step.routine.is_some()).map(|step| &*step.title).collect()
}

impl Desk {
    async fn say_from_paris(&self, text: &str) {
        let request = TextRequest { zone: Some("Europe/Paris".to_owned()), ..text.into() };
        self.service.send(&self.id, request).unwrap().finished().await;
    }

    /// Its routines' steps and what is unmet, for a plan that is then abandoned.
    async fn read(&self, text: &str) -> String {
        self.switch_to(Mode::Plan);
        self.say_from_paris(text).await;
        let Some(pending) = self.state().pending else { return self.report().unmet.join(" ") };
        self.service.abandon(&self.id, &pending.hash).unwrap();
        [titles(&pending.plan).join("; "), pending.plan.unmet.join(" ")].concat()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn words_become_steps_that_say_exactly_what_will_happen() {
    let (desk, mut misses) = (built().await, Vec::new());
    for (words, step) in [
        ("Email this to ops@example.com every Monday at 8", format!("{PDF} every Monday at 08:00 (Europe/Paris)")),
        ("Every weekday at 7:30 New York time, send the dashboard to ops@example.com.", format!("{PDF} every weekday at 07:30 (America/New_York)")),
        ("could you mail ops@example.com a copy on Fridays at 5pm EST please", format!("{PDF} every Friday at 17:00 (America/New_York)")),
        ("send this to ops@example.com daily, North only", format!("{PDF} every day at 08:00 (Europe/Paris), where Region is North")),
        (
            "send the excel to a@example.com and b@example.com on the 1st of each month",
            "Email the dashboard as a workbook to a@example.com and b@example.com on day 1 of every month at 08:00 (Europe/Paris)".to_owned(),
        ),
        ("post it to https://hooks.slack.com/services/T1/B2/x every hour", "Post the headline figures to Slack (hooks.slack.com) every hour".to_owned()),
        ("shoot this over to ops@example.com on fridays at 4:30pm", format!("{PDF} every Friday at 16:30 (Europe/Paris)")),
        ("weekly report to ops@example.com pls, mondays 9am London", format!("{PDF} every Monday at 09:00 (Europe/London)")),
        ("can you send my boss (ops@example.com) a pdf every monday morning", format!("{PDF} every Monday at 08:00 (Europe/Paris)")),
        (
            "email ops@example.com every Monday at 8 and lee@example.com every Friday at 5",
            format!("{PDF} every Monday at 08:00 (Europe/Paris); {} every Friday at 17:00 (Europe/Paris)", PDF.replace("ops", "lee")),
        ),
        ("ops@example.com should get this on Mondays", format!("{PDF} every Monday at 08:00 (Europe/Paris)")),
        ("set up a weekly digest to ops@example.com", format!("{PDF} every Monday at 08:00 (Europe/Paris)")),
        ("schedule this for ops@example.com, Mondays, 9:30", format!("{PDF} every Monday at 09:30 (Europe/Paris)")),
        ("can the team get this every hour? https://hooks.slack.com/services/T1/B2/x", "Post the headline figures to Slack (hooks.slack.com) every hour".to_owned()),
        ("create an alert for profit under 2k", "Alert in the app when “Total profit” is below 2,000".to_owned()),
        ("heads up to ops@example.com when profit goes negative", "Alert ops@example.com when “Total profit” is below 0".to_owned()),
        ("tell me if profit margin passes 5%", "Alert in the app when “Profit margin” is above 5%".to_owned()),
        ("If sales drop below 4k, let me know", "Alert in the app when “Total sales” is below 4,000".to_owned()),
        ("alert ops@example.com when total sales reach $1.5 million", "Alert ops@example.com when “Total sales” is at least 1,500,000".to_owned()),
        ("notify me when profit goes under -20", "Alert in the app when “Total profit” is below −20".to_owned()),
        ("let me know if the data hasn't been updated for 3 days", "Alert in the app when “orders” has had no new data for 3 days".to_owned()),
    ] {
        let read = desk.read(words).await;
        misses.extend((read != step).then(|| format!("{words}\n  gave {read}\n  not  {step}")));
    }
    for (words, cause) in [
        ("email this to ops@example.com", "how often"),
        ("https://hooks.slack.com/services/T1/B2/x", "how often"),
        ("send this to my boss every Monday", "no address"),
        ("email this to ops@example.com every other Monday", "cannot skip"),
        ("email this to ops@example.com every Monday for Mars", "“mars” is no time"),
        ("alert me if sales pass 5%", "a percentage"),
        ("alert me if profit margin drops below 5", "with %"),
        ("alert me if any region's profit is under 5000", "one for each"),
        ("email ops@example.com every Monday if sales are below 500", "no schedule"),
        ("keep this up to date", "Keep current"),
        ("shoot sales by region to ops@example.com every Monday", "“sales region” is no time"),
        ("alert me if sales are bad", "no number"),
        ("tell me if unicorns exceed 5", "not found"),
        ("refresh the data every hour", "Keep current"),
    ] {
        let read = desk.read(words).await;
        misses.extend(
            (!read.starts_with("Nothing is set up") || !read.contains(cause))
                .then(|| format!("{words}\n  gave {read}")),
        );
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_value_with_no_filter_is_refused_with_words_that_then_work() {
    let (desk, order) = (Desk::new().await, "email this to ops@example.com daily, North only");
    desk.act("sales by region").await;
    for words in [order, "North to ops@example.com every Monday"] {
        let refusal = desk.read(words).await;
        assert!(refusal.contains("Say “add a filter on Region” first"), "{refusal}");
    }
    assert!(desk.read(&format!("add a filter on Region; {order}")).await.ends_with("where Region is North"));
}

#[tokio::test(flavor = "multi_thread")]
async fn data_about_emails_and_questions_about_the_past_set_nothing_up() {
    let desk =
        Desk::with(&[("mail.csv", "Date,Email,Alert,Sales\n2024-01-01,a@x.com,High,5\n2024-02-01,b@x.com,Low,7\n")])
            .await;
    for words in [
        "send me monthly sales",
        "sales where email is a@x.com",
        "email count by month",
        "monthly sales for a@x.com",
        "monthly sales to a@x.com",
        "sales to a@x.com per month",
        "sales by alert",
        "tell me when sales were over 6",
    ] {
        desk.switch_to(Mode::Plan);
        desk.send(words).await;
        let pending = desk.state().pending.inspect(|it| desk.service.abandon(&desk.id, &it.hash).unwrap());
        assert!(pending.is_none_or(|it| titles(&it.plan).is_empty()), "{words}");
        assert!(!format!("{:?}", desk.entries()).contains("Nothing is set up"), "{words}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sending_asks_even_in_act_mode_and_even_if_settings_allow_it() {
    let desk = built().await;
    desk.set(|settings| settings.permissions.extend([(WriteKind::Send, Permission::Allow)]));
    desk.say_from_paris("email this to ops@example.com every Monday at 8").await;
    assert!(desk.pending().plan.asks_permission && desk.state().routines.is_empty());
    desk.set(|settings| settings.permissions.extend([(WriteKind::Send, Permission::Deny)]));
    assert!(desk.service.approve(&desk.id, &desk.pending().hash).is_err());
    desk.set(|settings| settings.permissions.clear());
    desk.approve().await;
    let routine = desk.state().routines.remove(0);
    assert!(routine.description.starts_with(PDF) && routine.trouble.unwrap().contains("No mail server"));

    desk.say_from_paris("undo that").await;
    assert_eq!(desk.titles().len(), 2);

    desk.say_from_paris("move the email to Tuesday at 9").await;
    desk.approve().await;
    assert_eq!(
        desk.state().routines.iter().map(|it| &it.description).collect::<Vec<_>>(),
        [&format!("{PDF} every Tuesday at 09:00 (Europe/Paris)")]
    );
    desk.say_from_paris("stop the Tuesday email").await;
    desk.approve().await;
    assert_eq!(desk.state().routines, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_plan_builds_sends_and_watches_and_each_part_can_be_revised() {
    let desk = Desk::new().await;
    desk.say_from_paris("sales by region and sales by month, then email it to ops@example.com every Monday at 8 and tell me if profit falls below 40").await;
    assert_eq!(desk.pending().plan.sketch.len(), 3);
    for feedback in [
        "make it Tuesday",
        "also send it to bo@example.com",
        "add a channel filter",
        "set the threshold to 50",
        "at 9 instead",
        "undo",
    ] {
        desk.say_from_paris(feedback).await;
    }
    let plan = desk.pending();
    let step =
        plan.plan.leaves().into_iter().find(|step| step.title.to_lowercase().contains("by region")).unwrap().id.clone();
    desk.service.tick(&desk.id, &plan.hash, StepRequest { step, included: false }).unwrap().finished().await;
    let wanted = [
        format!("{PDF} and bo@example.com every Tuesday at 08:00 (Europe/Paris)"),
        "Alert in the app when “Total profit” is below 50".to_owned(),
    ];
    assert_eq!(titles(&desk.pending().plan), wanted);

    desk.approve().await;
    let (report, state) = (desk.report(), desk.state());
    assert_eq!((report.outcome, report.unmet, state.checked.len()), (Outcome::Done, Vec::new(), 2));
    assert_eq!(state.routines.into_iter().map(|it| it.description).collect::<Vec<_>>(), wanted);
    desk.service.attend(chrono::Utc::now()).await;
    assert!(
        matches!(desk.entries().pop(), Some(Entry::DataChanged { summary }) if summary.contains("Total profit is 45"))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn unticking_its_step_leaves_a_delivery_out() {
    let desk = Desk::new().await;
    let plan = desk.plan("total sales and email it to ops@example.com weekly").await;
    let step = plan.plan.steps.last().unwrap().id.clone();
    desk.service.tick(&desk.id, &plan.hash, StepRequest { step, included: false }).unwrap().finished().await;
    assert_eq!(desk.pending().plan.writes, []);
    desk.approve().await;
    assert_eq!((desk.titles(), desk.state().routines), (vec!["Total sales".to_owned()], Vec::new()));
}

#[tokio::test(flavor = "multi_thread")]
async fn words_change_one_recipient_or_one_number_and_leave_the_rest() {
    let desk = built().await;
    for words in [
        "email this to ops@example.com and lee@example.com every Monday; tell me if sales pass 80k; tell me if sales pass 5k",
        "make it Tuesday",
        "send it to bo@example.com instead of lee@example.com",
        "also send it to dana@example.com",
        "stop emailing bo@example.com",
        "take dana off the list",
        "change the 80k alert to 90k",
    ] {
        desk.say_from_paris(words).await;
        desk.approve().await;
    }
    let alert = |number| format!("Alert in the app when “Total sales” is above {number}");
    let left: Vec<String> = desk.state().routines.into_iter().map(|it| it.description).collect();
    assert_eq!(left, [alert("5,000"), format!("{PDF} every Tuesday at 08:00 (Europe/Paris)"), alert("90,000")]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_percentage_of_something_that_happens_is_its_rate() {
    let row = |n: u32| {
        format!(
            "A-{n},2024-03-{:02},{},{}\n",
            n % 28 + 1,
            n * 3,
            if n.is_multiple_of(10) { "Refunded" } else { "Paid" }
        )
    };
    let desk = Desk::with(&[(
        "orders.csv",
        &(1..=50).map(row).fold("Order ID,Date,Sales,Status\n".to_owned(), |all, row| all + &row),
    )])
    .await;
    let plan = desk.plan("tell me if refunds pass 5%").await.plan;
    assert!(
        plan.assumptions.iter().any(|line| line.contains("is 10.0%") && line.contains("fires at once")),
        "{plan:?}"
    );
}
