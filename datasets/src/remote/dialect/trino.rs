//! Trino, by its client protocol: post a statement, then follow `nextUri` until there is none.

use std::sync::OnceLock;
use std::time::Duration;

use async_trait::async_trait;
use chalkline_spec::DataType;
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, Method, RequestBuilder, StatusCode, redirect};
use serde::Deserialize;
use serde_json::Value as Json;
use url::{Position, Url};

use super::{Table, Vendor};
use crate::QueryError;
use crate::remote::address::Tls;
use crate::remote::declared::{self, Found, Verdict};
use crate::remote::line::{Declared, Driver, Stop, Texts, install_tls};
use crate::remote::sql::subquery;
use crate::remote::syntax::Syntax;
use crate::remote::{DatabaseError, Login, MOST_ROWS};

const CONNECTING: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(100);
const MOST_TRIES: u32 = 30;

pub struct Trino;

impl Vendor for Trino {
    fn scheme(&self) -> &'static str {
        "trino"
    }

    fn path_noun(&self) -> &'static str {
        "catalog"
    }

    fn usual_tls(&self, has_password: bool) -> Tls {
        if has_password { Tls::Always } else { Tls::Never }
    }

    fn usual_port(&self, tls: Tls) -> Option<u16> {
        Some(if tls == Tls::Always { 443 } else { 8080 })
    }

    fn driver(&self) -> Box<dyn Driver> {
        Box::new(Web::default())
    }

    fn tables(&self, catalog: &str) -> String {
        format!(
            "SELECT table_schema, table_name FROM {}.information_schema.tables WHERE table_schema <> 'information_schema'",
            self.identifier(catalog)
        )
    }

    fn path(&self, catalog: &str, [schema, name]: &Table) -> String {
        [catalog, schema, name].map(|part| self.identifier(part)).join(".")
    }

    fn columns(&self, catalog: &str, [schema, name]: &Table) -> String {
        format!(
            "SELECT column_name, data_type FROM {}.information_schema.columns \
             WHERE table_schema = {} AND table_name = {} ORDER BY ordinal_position",
            self.identifier(catalog),
            self.text(schema),
            self.text(name)
        )
    }

    fn reading(&self, found: &Found) -> Result<Verdict, QueryError> {
        declared::standard(found, |sql| sql)
    }
}

impl Syntax for Trino {
    fn page(&self, offset: u64, limit: u32) -> String {
        format!("OFFSET {offset} LIMIT {limit}")
    }

    fn as_text(&self, sql: &str) -> String {
        format!("(NULLIF({}, ''))", self.cast(sql, DataType::Text))
    }

    fn matches(&self, sql: &str, pattern: &str) -> String {
        format!("regexp_like({sql}, {})", self.text(pattern))
    }

    fn with_single_spaces(&self, sql: &str) -> String {
        format!("trim(regexp_replace({sql}, {}, ' '))", self.text(r"\s+"))
    }

    fn weekday(&self, date: &str) -> String {
        self.part("DAY_OF_WEEK", date)
    }

    fn moved(&self, date: &str, _data_type: DataType, count: &str, unit: &str) -> String {
        if unit != "millisecond" {
            return format!("date_add('{unit}', {count}, {date})");
        }
        // Trino adds a 32-bit count, which holds only 24 days of milliseconds.
        let days = format!("date_add('day', ({count}) / 86400000, {date})");
        format!("date_add('millisecond', ({count}) % 86400000, {days})")
    }

    fn days_between(&self, later: &str, earlier: &str) -> String {
        format!("date_diff('day', {}, {})", self.cast(earlier, DataType::Date), self.cast(later, DataType::Date))
    }

    fn seconds(&self, date: &str) -> String {
        format!("to_unixtime({})", self.cast(date, DataType::DateTime))
    }
}

#[derive(Default)]
struct Web(OnceLock<Client>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Batch {
    next_uri: Option<String>,
    columns: Option<Vec<Heading>>,
    data: Option<Vec<Vec<Json>>>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Heading {
    name: String,
    #[serde(rename = "type")]
    declared: String,
}

#[derive(Deserialize)]
struct Refusal {
    message: Option<String>,
}

struct Statement<'a> {
    web: &'a Client,
    login: &'a Login,
    /// The path of the next batch, while the query runs.
    next: Option<String>,
    columns: Vec<Heading>,
}

#[async_trait]
impl Driver for Web {
    async fn ask(&self, login: &Login, sql: &str, stop: Stop<'_>) -> Result<Texts, DatabaseError> {
        Ok(self.run(login, sql, stop).await?.1)
    }

    /// Trino has no read-only transaction. But it takes one statement at a time, and all that are sent begin with
    /// `SELECT`, apart from the one here that only validates.
    async fn describe(&self, login: &Login, query: &str, mut stop: Stop<'_>) -> Result<Declared, DatabaseError> {
        let (nested, alone) =
            (format!("SELECT * FROM {} LIMIT 0", subquery(query)), format!("EXPLAIN (TYPE VALIDATE)\n{query}"));
        let (columns, _) = self.run(login, &nested, &mut stop).await.map_err(in_own_terms)?;
        self.run(login, &alone, &mut stop).await.map_err(in_own_terms)?;
        let declared = |(at, Heading { name, declared })| {
            [if name == format!("_col{at}") { String::new() } else { name }, declared.replace(", ", ",")]
        };
        Ok(columns.into_iter().enumerate().map(declared).collect())
    }
}

/// A person's query starts on the second line of what is sent.
fn in_own_terms(error: DatabaseError) -> DatabaseError {
    let DatabaseError::Refused(message) = &error else { return error };
    if message.contains("mismatched input ';'") {
        return DatabaseError::NotOneQuery;
    }
    let moved = || {
        let (place, cause) = message.strip_prefix("line ")?.split_once(": ")?;
        let line: usize = place.split(':').next()?.parse().ok()?;
        // What it expected is a list of most of its grammar.
        Some(format!("line {}: {}", line.saturating_sub(1).max(1), cause.split(". Expecting").next()?))
    };
    moved().map_or(error, DatabaseError::Refused)
}

impl Web {
    async fn run(
        &self,
        login: &Login,
        sql: &str,
        stop: impl Future<Output = DatabaseError>,
    ) -> Result<(Vec<Heading>, Texts), DatabaseError> {
        let mut statement = Statement { web: self.client(login)?, login, next: None, columns: Vec::new() };
        let answer = tokio::select! {
            answer = statement.rows(sql) => answer,
            why = stop => Err(why),
        };
        if let Some(next) = &statement.next {
            // If this does not get through, Trino drops the query once nobody asks after it.
            let _ = statement.request(Method::DELETE, next).timeout(CONNECTING).send().await;
        }
        Ok((statement.columns, answer?))
    }

    fn client(&self, login: &Login) -> Result<&Client, DatabaseError> {
        if let Some(client) = self.0.get() {
            return Ok(client);
        }
        install_tls();
        // A redirect could carry the password to another host.
        let client = Client::builder().redirect(redirect::Policy::none()).connect_timeout(CONNECTING).build();
        let client = client.map_err(|error| DatabaseError::unreachable(&login.address, &error))?;
        Ok(self.0.get_or_init(|| client))
    }
}

impl Statement<'_> {
    async fn rows(&mut self, sql: &str) -> Result<Texts, DatabaseError> {
        let (mut request, mut rows) = (self.request(Method::POST, "/v1/statement").body(sql.to_owned()), Vec::new());
        loop {
            let Batch { next_uri, columns, data, error } = self.batch(request).await?;
            if let Some(columns) = columns {
                self.columns = columns;
            }
            // Only its path is taken: behind a proxy it names an inner host, and the password goes to no other.
            let path = |uri: String| Url::parse(&uri).map(|url| url[Position::BeforePath..].to_owned());
            self.next = next_uri.map(path).transpose().map_err(|error| DatabaseError::Unreadable(error.to_string()))?;
            if let Some(Refusal { message }) = error {
                return Err(DatabaseError::refused(message.as_deref().unwrap_or("no reason was given")));
            }
            rows.extend(data.into_iter().flatten().map(|row| row.into_iter().map(text).collect()));
            if rows.len() > MOST_ROWS {
                return Err(DatabaseError::TooManyRows(MOST_ROWS));
            }
            let Some(next) = &self.next else { return Ok(rows) };
            request = self.request(Method::GET, next);
        }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let Login { address, user, password } = self.login;
        let scheme = if address.tls == Tls::Always { "https" } else { "http" };
        let request = (self.web.request(method, format!("{scheme}://{}:{}{path}", address.host, address.port)))
            .header("X-Trino-User", user)
            .header("X-Trino-Source", "Chalkline")
            .header("X-Trino-Time-Zone", "UTC")
            // Without it, times come back rounded to milliseconds.
            .header("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME");
        if password.is_some() { request.basic_auth(user, password.as_ref()) } else { request }
    }

    async fn batch(&self, request: RequestBuilder) -> Result<Batch, DatabaseError> {
        let address = &self.login.address;
        let mut tries = 0;
        loop {
            tries += 1;
            let again =
                request.try_clone().ok_or_else(|| DatabaseError::Address("its user cannot be sent".to_owned()))?;
            let (status, asked, body) = match fetched(again).await {
                Ok(reply) => reply,
                // A page can be asked for twice, where a statement that was posted twice would run twice.
                Err(_) if self.next.is_some() && tries < MOST_TRIES => {
                    tokio::time::sleep(PAUSE * tries).await;
                    continue;
                }
                Err(error) => return Err(DatabaseError::unreachable(address, &error.without_url())),
            };
            match status.as_u16() {
                429 | 502..=504 if tries < MOST_TRIES => {
                    tokio::time::sleep(asked.map_or(PAUSE, Duration::from_secs)).await
                }
                401 | 403 => return Err(DatabaseError::Denied(address.to_string())),
                _ if status == StatusCode::OK => {
                    let batch = serde_json::from_slice(&body);
                    let cause = "what answered is not Trino".to_owned();
                    return batch.map_err(|_| DatabaseError::Unreachable { address: address.to_string(), cause });
                }
                _ => {
                    return Err(DatabaseError::Unreachable {
                        address: address.to_string(),
                        cause: format!("status {status}"),
                    });
                }
            }
        }
    }
}

/// The status, the seconds that it asks to wait, and the body.
async fn fetched(request: RequestBuilder) -> reqwest::Result<(StatusCode, Option<u64>, Vec<u8>)> {
    let response = request.send().await?;
    let asked = response.headers().get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.parse().ok());
    Ok((response.status(), asked, response.bytes().await?.into()))
}

fn text(cell: Json) -> Option<String> {
    match cell {
        Json::Null => None,
        Json::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}
