//! A server on loopback that takes webhooks, and serves one file.

use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use chalkline_spec::Channel;
use serde_json::Value;

#[derive(Clone, Default)]
pub struct Hook {
    pub url: String,
    pub posts: Arc<Mutex<Vec<Value>>>,
    /// For the next posts, last first. With 0 it never answers.
    pub statuses: Arc<Mutex<Vec<u16>>>,
    /// Without one, it answers 404.
    pub file: Arc<Mutex<Option<String>>>,
}

impl Hook {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let hook =
            Self { url: format!("http://{}/Secret/orders.csv", listener.local_addr().unwrap()), ..Self::default() };
        let take = async |State(hook): State<Self>, Json(body): Json<Value>| {
            hook.posts.lock().unwrap().push(body);
            let status = hook.statuses.lock().unwrap().pop().unwrap_or(200);
            match StatusCode::from_u16(status) {
                Ok(status) => status,
                Err(_) => std::future::pending().await,
            }
        };
        let give = async |State(hook): State<Self>| hook.file.lock().unwrap().clone().ok_or(StatusCode::NOT_FOUND);
        let router = Router::new().route("/Secret/orders.csv", post(take).get(give)).with_state(hook.clone());
        tokio::spawn(axum::serve(listener, router).into_future());
        hook
    }

    pub fn slack(&self) -> Channel {
        Channel::Slack { url: self.url.clone() }
    }

    pub fn texts(&self) -> Vec<String> {
        self.posts.lock().unwrap().iter().map(|post| post["text"].as_str().unwrap().to_owned()).collect()
    }
}
