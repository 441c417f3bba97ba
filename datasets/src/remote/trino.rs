//! Runs a statement on Trino, by its client protocol: post it, then follow `nextUri` until there is none.

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::RETRY_AFTER;
use reqwest::{Client, Method, RequestBuilder, StatusCode, redirect};
use serde::Deserialize;
use serde_json::Value as Json;
use url::{Position, Url};

use super::address::Tls;
use super::line::{Texts, install_tls};
use super::{DatabaseError, Login, MOST_ROWS};

const CONNECTING: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(100);
const MOST_TRIES: u32 = 30;

#[derive(Default)]
pub struct Web(OnceLock<Client>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Batch {
    next_uri: Option<String>,
    data: Option<Vec<Vec<Json>>>,
    error: Option<Refusal>,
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
}

impl Web {
    pub async fn ask(
        &self,
        login: &Login,
        sql: &str,
        stop: impl Future<Output = DatabaseError>,
    ) -> Result<Texts, DatabaseError> {
        let mut statement = Statement { web: self.client(login)?, login, next: None };
        let answer = tokio::select! {
            answer = statement.rows(sql) => answer,
            why = stop => Err(why),
        };
        if let Some(next) = &statement.next {
            // If this does not get through, Trino drops the query once nobody asks after it.
            let _ = statement.request(Method::DELETE, next).timeout(CONNECTING).send().await;
        }
        answer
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
            let Batch { next_uri, data, error } = self.batch(request).await?;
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
        let failed = |error: reqwest::Error| DatabaseError::unreachable(address, &error.without_url());
        let mut tries = 0;
        loop {
            tries += 1;
            let again =
                request.try_clone().ok_or_else(|| DatabaseError::Address("its user cannot be sent".to_owned()))?;
            let response = again.send().await.map_err(failed)?;
            let status = response.status();
            let asked = response.headers().get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.parse().ok());
            match status.as_u16() {
                429 | 502..=504 if tries < MOST_TRIES => {
                    tokio::time::sleep(asked.map_or(PAUSE, Duration::from_secs)).await
                }
                401 | 403 => return Err(DatabaseError::Denied(address.to_string())),
                _ if status == StatusCode::OK => {
                    let batch = serde_json::from_slice(&response.bytes().await.map_err(failed)?);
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

fn text(cell: Json) -> Option<String> {
    match cell {
        Json::Null => None,
        Json::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}
