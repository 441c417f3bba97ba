//! Writes a message for one recipient, with no more than they may see.

use std::sync::Arc;

use chalkline_agents::Viewing;
use chalkline_charts::headline;
use chalkline_spec::api::{ExportRequest, FileFormat, Paper};
use chalkline_spec::{Delivery, Feed, Routine, Widget};

use super::attending::in_brief;
use super::following::Haul;
use super::scheduling::check_viewpoint;
use super::{Credential, Service};
use crate::ServiceError;
use crate::outbox::{Figure, Message, Parcel, Purpose};
use crate::routines::Duty;
use crate::routines::clock::moment;
use crate::session::Session;

impl Service {
    /// An error is why it is held.
    pub(super) async fn message(
        &self,
        session: &Arc<Session>,
        duty: &Duty,
        Parcel { sending, purpose, lines, .. }: &Parcel,
        prepared: &mut Option<Result<(), String>>,
    ) -> Result<Message, String> {
        let link = self.origin.as_ref().map(|origin| format!("{origin}/?d={}", session.id));
        let mut message =
            Message { subject: sending.subject.clone(), lines: lines.clone(), link, ..Message::default() };
        if *purpose == Purpose::Notice {
            return Ok(message);
        }
        let owner = self.as_owner(&session.id, duty).map_err(|error| error.to_string())?;
        let reader = owner.as_reader(session, duty, &sending.recipient)?;
        let Routine::Delivery(delivery) = &duty.routine else {
            let of_all_rows = format!(
                "{} sees only some rows, and an alert is on all of them. Send it to someone else.",
                sending.recipient
            );
            return if reader.caller.limit.is_some() { Err(of_all_rows) } else { Ok(message) };
        };
        if prepared.is_none() {
            *prepared = Some(owner.fit_to_send(session).await);
        }
        prepared.clone().unwrap_or(Ok(()))?;
        let snapshot = session.snapshot();
        check_viewpoint(&delivery.viewpoint, &snapshot.record.work.dashboard)?;
        let day = moment(sending.due_at, &delivery.schedule.zone).split(' ').take(3).collect::<Vec<_>>().join(" ");
        let test = if *purpose == Purpose::Test { "[Test] " } else { "" };
        message.subject = format!("{test}{} · {day}", snapshot.record.work.dashboard.title);
        message.lines = reader.stale_lines(&snapshot, &delivery.schedule.zone);
        reader.add_figures(session, delivery, message).await.map_err(|error| error.to_string())
    }

    /// As the account that has this address, if any has. Anyone else is sent what the owner could export.
    fn as_reader(&self, session: &Session, duty: &Duty, address: &str) -> Result<Self, String> {
        let accounts = self.accounts.all().map_err(|error| error.to_string())?;
        let theirs = accounts
            .into_iter()
            .filter(|account| account.address().is_some_and(|own| own.eq_ignore_ascii_case(address)));
        let entered = theirs.map(|account| self.admit(Credential::Account(account.name))?.enter(&session.id));
        let readers: Vec<Self> = entered.collect::<Result<_, _>>().map_err(|_| {
            format!("The account of {address} may not open this dashboard. Give it access under Share, or take the address off.")
        })?;
        if readers.is_empty() && self.accounts.gave_up(address, duty.set_at).map_err(|error| error.to_string())? {
            return Err(format!(
                "{address} is no longer an account's. Take it off, or save this again to send it all the rows."
            ));
        }
        Ok(readers.into_iter().max_by_key(|reader| reader.caller.limit.is_some()).unwrap_or_else(|| self.clone()))
    }

    /// A table is profiled again first, since the latest period is counted from its last date.
    async fn fit_to_send(&self, session: &Arc<Session>) -> Result<(), String> {
        for table in session.snapshot().stock.sources.iter().filter(|source| source.dataset.live) {
            match self.take_in(session, &table.dataset.id, &Feed::default(), &Haul::default(), false).await {
                Ok(()) | Err(ServiceError::Busy) => {}
                Err(error) => return Err(error.to_string()),
            }
        }
        let failures = self.failures(session).await.map_err(|error| error.to_string())?;
        if session.snapshot().record.work.dashboard.widgets.is_empty() {
            return Err("The dashboard is empty. Build it first.".to_owned());
        }
        let remedy = "Mend that or keep it as chosen, then send this again from the log.";
        if failures.is_empty() { Ok(()) } else { Err(format!("{} {remedy}", in_brief(&failures))) }
    }

    async fn add_figures(
        &self,
        session: &Arc<Session>,
        delivery: &Delivery,
        mut message: Message,
    ) -> Result<Message, ServiceError> {
        let snapshot = session.snapshot();
        let (dashboard, inspector) = self.view(session, &snapshot, None).await?;
        let viewing = Viewing::new(&dashboard, &delivery.viewpoint, &inspector);
        let mut widgets: Vec<Widget> =
            dashboard.widgets.iter().filter(|it| !Self::is_hidden(it, inspector.catalog())).cloned().collect();
        widgets.sort_by_key(|widget| (widget.layout.y, widget.layout.x));
        let seen: Vec<Widget> = widgets.iter().map(|widget| viewing.widget(widget)).collect();
        let is_filtered = !viewing.selection.0.is_empty();
        for (widget, table) in
            seen.iter().zip(viewing.tables(&seen, &[]).await).filter(|(widget, _)| widget.has_numbers())
        {
            let table =
                table.map_err(|error| ServiceError::Invalid(format!("“{}” has no numbers. {error}", widget.title)))?;
            if widget.is_headline() {
                let shown = headline(widget, &table);
                let lines = shown.lines(widget).into_iter().map(|(lead, rest)| {
                    format!("{} {rest}", lead.map(|it| it.0).unwrap_or_default()).trim().to_owned()
                });
                let title =
                    widget.title.clone() + if is_filtered && !viewing.narrows(widget) { " (not filtered)" } else { "" };
                message.figures.push(Figure {
                    title,
                    beneath: lines.collect::<Vec<_>>().join(" · "),
                    value: shown.text,
                });
            }
        }
        let format = delivery.attachment.unwrap_or(FileFormat::Pdf);
        let request = ExportRequest {
            format,
            widget: None,
            viewpoint: delivery.viewpoint.clone(),
            source_rows: None,
            paper: Paper::A4,
        };
        message.notes = self.stamp(&snapshot.stock, &dashboard, &inspector, &viewing, &widgets, &request).await;
        if delivery.attachment.is_some() {
            message.attachment = Some(self.export(&session.id, &request).await?);
        }
        Ok(message)
    }
}
