use chalkline_spec::api::FileFormat;
use chalkline_spec::{Delivery, Routine, RoutineId};
use leptos::prelude::*;

use super::fields::{ChannelChoice, viewpoint_choice};
use crate::controls::{Select, choices};
use crate::parts::{Form, ScheduleChoice};
use crate::server::Command;

const ATTACHMENTS: [(Option<FileFormat>, &str); 3] =
    [(Some(FileFormat::Pdf), "A PDF"), (Some(FileFormat::Xlsx), "An Excel workbook"), (None, "Nothing")];

#[component]
pub fn DeliveryForm(open: RwSignal<bool>, old: Option<(RoutineId, Delivery)>) -> impl IntoView {
    let (id, old) = old.unzip();
    let when = ScheduleChoice::new(old.as_ref().map(|old| &old.schedule), "every Monday at 08:00");
    let whom = ChannelChoice::new(old.as_ref().map(|old| &old.channel), false);
    let (viewpoint, selection) = viewpoint_choice(old.as_ref().map(|old| &old.viewpoint));
    let attachment = RwSignal::new(old.map_or(Some(FileFormat::Pdf), |old| old.attachment));
    let save = move || {
        let (schedule, channel) = (when.schedule()?, whom.channel().ok_or("Choose how it is sent.")?);
        let attachment = attachment.get().filter(|_| whom.is_email());
        Ok(vec![Command::set_routine(
            id.clone(),
            Routine::Delivery(Delivery { schedule, channel, viewpoint: viewpoint.get(), attachment }),
        )])
    };
    view! {
        <Form open save>
            {whom.fields()}
            {when.fields()}
            <Show when=move || whom.is_email()><Select label="Attach" value=attachment options=choices(ATTACHMENTS) /></Show>
            {selection}
        </Form>
    }
}
