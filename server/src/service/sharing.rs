//! Deciding who may open a dashboard, and the links that let guests in.

use chalkline_spec::access::{Access, Grantee, LinkTerms, RowRule, SharedLink};
use chalkline_spec::team::{LINK_PREFIX, Rank, Share};
use chalkline_spec::wording::clipped;
use chalkline_spec::{Catalog, DashboardId, DataType, Value};

use super::Service;
use crate::ServiceError;
use crate::accounts::secret;

const LABEL_LETTERS: usize = 80;

impl Service {
    pub fn access(&self, id: &DashboardId) -> Result<Access, ServiceError> {
        self.store.access(&self.session(id)?.id)
    }

    /// Whoever first narrows a dashboard that has no owner becomes its owner.
    pub async fn set_access(&self, id: &DashboardId, mut access: Access) -> Result<(), ServiceError> {
        let (session, now) = (self.session(id)?, self.access(id)?);
        if let Some(owner) = now.owner.as_ref().filter(|_| !self.caller.owns(&now)) {
            return Err(ServiceError::OutOfBounds(format!(
                "Only {owner} or an admin decides who opens this. Ask them."
            )));
        }
        let account = |name: &str| {
            let unknown =
                |_| ServiceError::Invalid(format!("There is no account “{name}”. An admin can add it, under People."));
            self.accounts.named(name.trim()).map_err(unknown)
        };
        let owner =
            access.owner.as_deref().filter(|owner| Some(*owner) != now.owner.as_deref()).map(account).transpose()?;
        if owner.as_ref().is_some_and(|owner| owner.role < Rank::Editor) {
            return Err(ServiceError::Invalid("An owner is an editor or an admin. Choose another.".to_owned()));
        }
        access.owner = owner.map(|owner| owner.name).or(now.owner).or(self.identity().name.clone());
        let inspector = self.inspector(&session).await;
        for grant in &mut access.grants {
            grant.to = match &grant.to {
                Grantee::Person(name) => Grantee::Person(account(name)?.name),
                Grantee::Group(name) if name.trim().is_empty() => {
                    return Err(ServiceError::Invalid("A group needs a name. Give it one.".to_owned()));
                }
                Grantee::Group(name) => Grantee::Group(name.trim().to_owned()),
            };
            // One whose column has gone shows nothing, and must not stand in the way of other changes.
            if !now.grants.contains(grant) {
                check_rules(&grant.rows, inspector.catalog())?;
            }
            if let Grantee::Person(name) = &grant.to
                && !grant.rows.is_empty()
                && (account(name)?.role == Rank::Admin || access.owner.as_ref() == Some(name))
            {
                return Err(ServiceError::Invalid(format!(
                    "{name} sees every row, as an admin or the owner. Take that limit off."
                )));
            }
        }
        self.store.set_access(&session.id, &access).map(|()| session.wake())
    }

    /// The people and the groups that access can be given to.
    pub fn grantees(&self) -> Result<Vec<Grantee>, ServiceError> {
        let accounts = self.accounts.all()?;
        let mapped = self.store.server_settings()?.sign_on.into_iter().flat_map(|it| it.roles.into_keys());
        let groups =
            std::collections::BTreeSet::from_iter(accounts.iter().flat_map(|it| it.groups.clone()).chain(mapped));
        Ok(groups
            .into_iter()
            .map(Grantee::Group)
            .chain(accounts.into_iter().map(|it| Grantee::Person(it.name)))
            .collect())
    }

    pub fn links(&self, id: &DashboardId) -> Result<Vec<SharedLink>, ServiceError> {
        self.store.links(&self.session(id)?.id)
    }

    pub async fn add_link(&self, id: &DashboardId, terms: LinkTerms) -> Result<SharedLink, ServiceError> {
        check_rules(&terms.rows, self.inspector(&self.session(id)?).await.catalog())?;
        if terms.expires_at.is_some_and(|end| end <= chrono::Utc::now().timestamp_millis()) {
            return Err(ServiceError::Invalid("That link would have expired already. Give a later time.".to_owned()));
        }
        let origins = terms.origins.iter().map(|text| origin(text)).collect::<Result<_, _>>()?;
        self.new_link(id, LinkTerms { label: clipped(terms.label.trim(), LABEL_LETTERS), origins, ..terms })
    }

    fn new_link(&self, id: &DashboardId, terms: LinkTerms) -> Result<SharedLink, ServiceError> {
        let link = SharedLink { link: DashboardId(format!("{LINK_PREFIX}{}", secret()?)), terms };
        self.store.add_link(&self.session(id)?.id, &link).map(|()| link)
    }

    /// The first that has no terms.
    pub fn link(&self, id: &DashboardId) -> Result<Share, ServiceError> {
        Ok(Share { link: self.links(id)?.into_iter().find(|it| it.terms == LinkTerms::default()).map(|it| it.link) })
    }

    /// Makes a link with no terms, unless there is one.
    pub fn share(&self, id: &DashboardId) -> Result<Share, ServiceError> {
        if self.link(id)?.link.is_none() {
            self.new_link(id, LinkTerms::default())?;
        }
        self.link(id)
    }

    /// One, or else all.
    pub fn revoke_links(&self, id: &DashboardId, link: Option<&str>) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let revoked = self.store.revoke_links(&session.id, link)?;
        session.wake();
        if revoked == 0 && link.is_some() { Err(ServiceError::NotFound("link")) } else { Ok(()) }
    }
}

fn check_rules(rules: &[RowRule], catalog: &Catalog) -> Result<(), ServiceError> {
    rules.iter().try_for_each(|RowRule { dataset, column, values }| {
        let found = catalog.dataset(dataset).ok_or(ServiceError::NotFound("dataset"))?.column(column);
        let found = found.ok_or_else(|| {
            ServiceError::Invalid(format!("There is no column “{column}”. Choose one of the dataset's."))
        })?;
        let fits = |value: &Value| match value {
            Value::Text(_) => found.data_type == DataType::Text,
            Value::Int(_) | Value::Float(_) => found.data_type.is_number(),
            Value::Bool(_) => found.data_type == DataType::Boolean,
            Value::Date(_) => found.data_type == DataType::Date,
            Value::DateTime(_) | Value::Other(_) | Value::Null => false,
        };
        let why = || format!("A limit on “{column}” lists some of its values, and no blank. Choose at least one.");
        (!values.is_empty() && values.iter().all(fits)).then_some(()).ok_or_else(|| ServiceError::Invalid(why()))
    })
}

/// It goes into a header, so it is only ever a scheme, a host and a port.
fn origin(text: &str) -> Result<String, ServiceError> {
    let is_plain = |url: &reqwest::Url| {
        let is_a_name =
            url.host_str().is_some_and(|host| host.chars().all(|it| it.is_ascii_alphanumeric() || ".-".contains(it)));
        matches!(url.scheme(), "http" | "https") && url.path() == "/" && is_a_name
    };
    let refusal = || {
        ServiceError::Invalid(format!("“{text}” is no origin. Give a scheme and a host, such as https://wiki.example."))
    };
    reqwest::Url::parse(text.trim())
        .ok()
        .filter(is_plain)
        .map(|url| url.origin().ascii_serialization())
        .ok_or_else(refusal)
}
