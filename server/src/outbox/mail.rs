//! Email, by SMTP.

use chalkline_charts::escape;
use chalkline_spec::server_settings::{MailSecurity, MailSettings};
use lettre::message::header::ContentType;
use lettre::message::{Attachment, Mailbox, MultiPart};
use lettre::transport::smtp::authentication::Credentials;
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use tokio::time::timeout;

use super::{Figure, Message, Mishap, PATIENCE};
use crate::ServiceError;
use crate::secrets::{Secret, Secrets};

type Transport = AsyncSmtpTransport<Tokio1Executor>;

pub(crate) const NO_SERVER: &str = "No mail server is set up. An admin can add one under Settings.";

/// A mail server that has just answered.
pub(crate) struct Mailer {
    transport: Transport,
    from: Mailbox,
}

/// Whom a password is for.
pub(crate) fn endpoint(MailSettings { host, port, security, user, .. }: &MailSettings) -> String {
    format!("{:?}", (host, port, security, user))
}

/// A bare address, as a recipient has.
pub(crate) fn check_address(address: &str) -> Result<(), ServiceError> {
    let refusal = || ServiceError::Invalid(format!("“{address}” is no email address. Write it as name@example.com."));
    address.parse::<lettre::Address>().map(drop).map_err(|_| refusal())
}

pub(crate) fn sender(settings: &MailSettings) -> Result<Mailbox, String> {
    settings
        .from
        .parse()
        .map_err(|_| format!("“{}” is no address to send from. Write it as charts@example.com.", settings.from))
}

impl Mailer {
    /// Logs in once before anything is sent, so that a server that is down leaves no doubt.
    pub async fn reach(settings: Option<&MailSettings>, secrets: &Secrets) -> Result<Self, Mishap> {
        let settings = settings.ok_or(Mishap::Passing(NO_SERVER.to_owned()))?;
        let failed = |cause: String| {
            Mishap::Passing(format!(
                "The mail server {} did not take it: {cause}. Check the mail settings.",
                settings.host
            ))
        };
        chalkline_datasets::install_tls();
        let builder = match settings.security {
            MailSecurity::Starttls => Transport::starttls_relay(&settings.host),
            MailSecurity::Tls => Transport::relay(&settings.host),
            MailSecurity::None => Ok(Transport::builder_dangerous(&settings.host)),
        };
        let mut builder = builder.map_err(|error| failed(error.to_string()))?;
        if let Some(port) = settings.port {
            builder = builder.port(port);
        }
        if !settings.user.is_empty() {
            let password =
                secrets.get(Secret::Mail, &endpoint(settings)).map_err(|error| Mishap::Passing(error.to_string()))?;
            let password =
                password.ok_or_else(|| failed("no password is stored for this server and user".to_owned()))?;
            builder = builder.credentials(Credentials::new(settings.user.clone(), password));
        }
        let transport: Transport = builder.build();
        let reached = timeout(PATIENCE / 3, transport.test_connection()).await;
        reached.map_err(|_| failed("it did not answer".to_owned()))?.map_err(|error| failed(error.to_string()))?;
        Ok(Self { transport, from: sender(settings).map_err(Mishap::Lasting)? })
    }

    pub async fn send(&self, to: &str, message: Message) -> Result<(), Mishap> {
        let unwritten =
            |cause: String| Mishap::Lasting(format!("The email could not be written: {cause}. Check the address."));
        let mut body = MultiPart::alternative_plain_html(message.text(), html(&message));
        if let Some(file) = message.attachment {
            let kind = ContentType::parse(file.media_type).map_err(|error| unwritten(error.to_string()))?;
            body = MultiPart::mixed().multipart(body).singlepart(Attachment::new(file.name).body(file.bytes, kind));
        }
        let to = Mailbox::new(None, to.parse::<lettre::Address>().map_err(|error| unwritten(error.to_string()))?);
        let email = lettre::Message::builder().from(self.from.clone()).to(to).message_id(None);
        let email = email.subject(message.subject.replace(char::is_control, " ")).multipart(body);
        let doubt = |cause: String| Mishap::Doubt(format!("The mail server broke off ({cause})."));
        match timeout(PATIENCE, self.transport.send(email.map_err(|error| unwritten(error.to_string()))?)).await {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) if error.is_transient() => {
                Err(Mishap::Passing(format!("The mail server put it off: {error}.")))
            }
            Ok(Err(error)) if error.is_permanent() || error.is_client() => {
                Err(Mishap::Lasting(format!("The mail server refused it: {error}. Check the address.")))
            }
            Ok(Err(error)) => Err(doubt(error.to_string())),
            Err(_) => Err(doubt("it stopped answering".to_owned())),
        }
    }
}

/// Mail programs take only tables and inline styles.
fn html(Message { subject, lines, figures, notes, link, .. }: &Message) -> String {
    const MUTED: &str = "color:#5b6472;font-size:13px";
    let paragraphs = |texts: &[String], style: &str| {
        texts.iter().map(|text| format!("<p style=\"{style}\">{}</p>", escape(text))).collect::<String>()
    };
    let row = |Figure { title, value, beneath }: &Figure| {
        let [title, value, beneath] = [title, value, beneath].map(|text| escape(text));
        let cell = "padding:10px 0;border-bottom:1px solid #e4e7ec";
        format!(
            "<tr><td style=\"{cell}\">{title}<br><span style=\"{MUTED}\">{beneath}</span></td>\
             <td align=\"right\" style=\"{cell};font-size:22px;font-weight:600;white-space:nowrap\">{value}</td></tr>"
        )
    };
    let link = link.iter().map(|link| format!("<p><a href=\"{}\">Open the dashboard</a></p>", escape(link)));
    format!(
        "<!doctype html><html><body><div style=\"font:15px/1.4 system-ui,sans-serif;color:#171c26;max-width:560px\">\
         <h1 style=\"font-size:20px\">{}</h1>{}<table width=\"100%\" cellspacing=\"0\" style=\"margin-bottom:16px\">{}</table>{}{}</div></body></html>",
        escape(subject),
        paragraphs(lines, "margin:8px 0"),
        figures.iter().map(row).collect::<String>(),
        link.collect::<String>(),
        paragraphs(notes, &format!("{MUTED};margin:4px 0")),
    )
}
