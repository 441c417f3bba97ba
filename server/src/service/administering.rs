//! The mail server, single sign-on, and the folders that editors may follow.

use std::path::Path;

use chalkline_spec::server_settings::{ServerSettings, ServerSettingsRequest};
use chalkline_spec::team::Rank;

use super::Service;
use crate::ServiceError;
use crate::accounts::sign_on::{self, SignOn};
use crate::outbox::mail::{self, Mailer};
use crate::outbox::{Message, Mishap};
use crate::secrets::Secret;

impl Service {
    pub fn server_settings(&self) -> Result<ServerSettings, ServiceError> {
        self.store.server_settings()
    }

    /// A new provider must answer before it is taken.
    pub async fn set_server_settings(&self, request: &ServerSettingsRequest) -> Result<(), ServiceError> {
        let ServerSettingsRequest { settings, mail_password, client_secret } = request;
        let (invalid, before) = (|why: &str| Err(ServiceError::Invalid(why.to_owned())), self.server_settings()?);
        let is_unfit = |folder: &&String| {
            !(before.folders.contains(folder) || Path::new(folder).is_absolute() && Path::new(folder).is_dir())
        };
        if let Some(folder) = settings.folders.iter().find(is_unfit) {
            return invalid(&format!(
                "“{folder}” is no folder on the server. Give its whole path, such as /data/exports."
            ));
        }
        if let Some(mail) = &settings.mail {
            mail::sender(mail).map_err(ServiceError::Invalid)?;
            if mail.host.trim().is_empty() {
                return invalid("The mail server has no name. Give one such as smtp.example.com.");
            } else if !mail.contact.is_empty() {
                mail::check_address(&mail.contact)?;
            }
        }
        if let Some(new) = settings.sign_on.as_ref().filter(|new| before.sign_on.as_ref() != Some(new)) {
            if new.roles.values().chain(&new.others).any(|role| *role == Rank::Guest)
                || new.roles.is_empty() && new.others.is_none()
            {
                return invalid("Nobody could sign on. Make a group, or everyone else, viewers, editors or admins.");
            } else if new.client_id.trim().is_empty() {
                return invalid("The client ID is empty. Register Chalkline with the provider, and give its ID.");
            }
            sign_on::discover(new).await?;
        }
        let endpoints = [settings.mail.as_ref().map(mail::endpoint), settings.sign_on.as_ref().map(sign_on::endpoint)];
        for ((secret, value), endpoint) in
            [(Secret::Mail, mail_password), (Secret::SignOn, client_secret)].into_iter().zip(endpoints)
        {
            match (endpoint, value) {
                (None, _) => self.secrets.forget(secret)?,
                (Some(endpoint), Some(value)) => self.secrets.keep(secret, &endpoint, value)?,
                (Some(_), None) => {}
            }
        }
        self.store.set_server_settings(settings).map(|()| self.recheck_watchers())
    }

    /// Sends a line with no data in it, by the stored settings.
    pub async fn test_mail(&self, to: &str) -> Result<(), ServiceError> {
        mail::check_address(to)?;
        let lines = vec!["Chalkline can send email by this server.".to_owned()];
        let message = Message { subject: "A test from Chalkline".to_owned(), lines, ..Message::default() };
        let settings = self.server_settings()?.mail;
        let sent = async { Mailer::reach(settings.as_ref(), &self.secrets).await?.send(to, message).await };
        sent.await.map_err(|(Mishap::Passing(why) | Mishap::Lasting(why) | Mishap::Doubt(why) | Mishap::Held(why))| {
            ServiceError::Invalid(why)
        })
    }

    /// Where to email an account, or whoever sits at a server with no login.
    pub(super) fn address_of(&self, account: Option<&str>) -> Option<String> {
        let own = account.and_then(|name| self.accounts.named(name).ok()).and_then(|account| account.address());
        own.or_else(|| Some(self.server_settings().ok()?.mail?.contact).filter(|contact| !contact.is_empty()))
    }

    pub(crate) fn sign_on(&self) -> SignOn {
        SignOn { accounts: self.accounts.clone(), secrets: self.secrets.clone() }
    }
}
