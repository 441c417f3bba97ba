//! Downloads a file within limits and, unless Settings allow it, never from a private address.

use std::error::Error;
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use chalkline_spec::{MAX_FETCH_SECONDS, MAX_FETCHED_MEGABYTES, Settings};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, Url, redirect};
use tokio::io::AsyncWriteExt;

const MAX_REDIRECTS: usize = 5;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum FetchError {
    #[error("“{0}” is not a web address.")]
    NoAddress(String),
    #[error("{0} is a private address.")]
    Private(String),
    #[error("The address redirects more than {MAX_REDIRECTS} times.")]
    Redirects,
    #[error("The file is over the limit of {MAX_FETCHED_MEGABYTES} MB.")]
    TooLarge,
    #[error("The download did not end within the limit of {0} s.")]
    TooSlow(u64),
    #[error("The download failed: {0}.")]
    Failed(String),
}

impl FetchError {
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Private(_) => "Allow private addresses in Settings, or add the file yourself.",
            Self::TooLarge | Self::TooSlow(_) => "Download it yourself, and add the file.",
            Self::NoAddress(_) | Self::Redirects | Self::Failed(_) => "Check the address, or add the file yourself.",
        }
    }
}

/// A refusal of ours comes back wrapped in the client's own errors.
impl From<reqwest::Error> for FetchError {
    fn from(error: reqwest::Error) -> Self {
        let causes = std::iter::successors(Some::<&(dyn Error + 'static)>(&error), |cause| (*cause).source());
        let ours = causes.clone().find_map(|cause| cause.downcast_ref::<Self>().cloned());
        ours.unwrap_or_else(|| Self::Failed(causes.last().map(ToString::to_string).unwrap_or_default()))
    }
}

impl From<std::io::Error> for FetchError {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Checks what can be told without the network.
pub(crate) fn address(text: &str, settings: &Settings) -> Result<Url, FetchError> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| FetchError::NoAddress(text.to_owned()))?;
    let host = url.host_str().unwrap_or_default();
    let is_private = match host.trim_matches(['[', ']']).parse() {
        Ok(address) => !is_public(address),
        Err(_) => host.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
    };
    if is_private && !settings.private_addresses { Err(FetchError::Private(host.to_owned())) } else { Ok(url) }
}

pub(crate) async fn download(url: &str, to: &Path, settings: &Arc<Settings>) -> Result<(), FetchError> {
    within(Duration::from_secs(MAX_FETCH_SECONDS), MAX_FETCHED_MEGABYTES * 1_000_000, url, to, settings).await
}

async fn within(time: Duration, bytes: u64, url: &str, to: &Path, settings: &Arc<Settings>) -> Result<(), FetchError> {
    let transfer = async {
        let mut response = client(settings.clone())?.get(address(url, settings)?).send().await?;
        if !response.status().is_success() {
            return Err(FetchError::Failed(format!("the server answered {}", response.status())));
        }
        let (mut file, mut size) = (tokio::fs::File::create(to).await?, 0);
        let announced = response.content_length().unwrap_or(0);
        while let Some(chunk) = response.chunk().await? {
            size += chunk.len() as u64;
            if size.max(announced) > bytes {
                return Err(FetchError::TooLarge);
            }
            file.write_all(&chunk).await?;
        }
        Ok(file.flush().await?)
    };
    tokio::time::timeout(time, transfer).await.unwrap_or(Err(FetchError::TooSlow(time.as_secs())))
}

pub(crate) fn builder() -> reqwest::ClientBuilder {
    chalkline_datasets::install_tls();
    Client::builder()
}

/// It uses no proxy, because a proxy would resolve names itself, past the check.
pub(crate) fn guarded(settings: &Settings) -> reqwest::ClientBuilder {
    let resolver = Arc::new(Resolver { allows_private: settings.private_addresses });
    builder()
        .no_proxy()
        .referer(false)
        .dns_resolver(resolver)
        .user_agent(concat!("Chalkline/", env!("CARGO_PKG_VERSION")))
}

fn client(settings: Arc<Settings>) -> reqwest::Result<Client> {
    let builder = guarded(&settings);
    let policy = redirect::Policy::custom(move |attempt| match address(attempt.url().as_str(), &settings) {
        Err(refusal) => attempt.error(refusal),
        Ok(_) if attempt.previous().len() > MAX_REDIRECTS => attempt.error(FetchError::Redirects),
        Ok(_) => attempt.follow(),
    });
    builder.redirect(policy).build()
}

/// The addresses that it checks are the very ones connected to, so a name cannot change its answer in between.
struct Resolver {
    allows_private: bool,
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let allows_private = self.allows_private;
        Box::pin(async move {
            let found: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if !allows_private && !found.iter().all(|one| is_public(one.ip())) {
                return Err(FetchError::Private(name.as_str().to_owned()).into());
            }
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => {
            let is_reserved =
                matches!(address.octets(), [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..]);
            !(is_reserved || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        // Only global unicast, less the two ranges that tunnel to an IPv4 address.
        IpAddr::V6(address) => {
            matches!(address.segments(), [0x2000..=0x3fff, ..])
                && !matches!(address.segments(), [0x2002, ..] | [0x2001, 0, ..])
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;
    use tokio::net::TcpListener;

    use super::*;

    #[test]
    fn a_private_address_is_known_in_any_spelling() {
        let hosts = "127.0.0.1 0x7f.1 2130706433 LOCALHOST. app.localhost 10.1.2.3 172.20.0.1 192.168.1.1 169.254.0.9 \
            100.100.0.1 0.0.0.0 [::1] [::ffff:8.8.8.8] [fd00::1] [fe80::1] [2002:a00:1::] data.example@127.0.0.1";
        for host in hosts.split_whitespace() {
            let refusal = address(&format!("http://{host}/a.csv"), &Settings::default());
            assert!(matches!(refusal, Err(FetchError::Private(_))), "{host}");
        }
        for host in ["data.example", "172.32.0.1", "[2a00::1]", "localhost.example"] {
            assert!(address(&format!("https://{host}/a.csv"), &Settings::default()).is_ok(), "{host}");
        }
        assert!(matches!(address("file:///a.csv", &Settings::default()), Err(FetchError::NoAddress(_))));
    }

    #[tokio::test]
    async fn a_name_that_resolves_to_a_private_address_is_refused() {
        let refusal = Resolver { allows_private: false }.resolve("localhost".parse().unwrap()).await.err().unwrap();
        assert_eq!(refusal.to_string(), "localhost is a private address.");
    }

    /// Gives every request this reply, and then holds the connection open.
    async fn fetched(reply: &'static str, time: Duration) -> Result<(), FetchError> {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/a.csv", listener.local_addr().unwrap());
        tokio::spawn(async move {
            let mut open = Vec::new();
            while let Ok((mut socket, _)) = listener.accept().await {
                assert!(socket.read(&mut [0; 4096]).await.unwrap() > 0);
                socket.write_all(reply.as_bytes()).await.unwrap();
                open.push(socket);
            }
        });
        let settings = Arc::new(Settings { private_addresses: true, ..Settings::default() });
        within(time, 10, &url, tempfile::NamedTempFile::new().unwrap().path(), &settings).await
    }

    #[tokio::test]
    async fn a_download_ends_at_each_limit() {
        let long = Duration::from_secs(60);
        let endless = fetched("HTTP/1.1 200 OK\r\n\r\n0123456789abcdef", long).await;
        assert!(matches!(endless, Err(FetchError::TooLarge)), "{endless:?}");
        let stalled = fetched("HTTP/1.1 200 OK\r\n\r\n012", Duration::from_millis(200)).await;
        assert!(matches!(stalled, Err(FetchError::TooSlow(_))), "{stalled:?}");
        let circle = "HTTP/1.1 302 Found\r\nLocation: /a.csv\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
        let circling = fetched(circle, long).await;
        assert!(matches!(circling, Err(FetchError::Redirects)), "{circling:?}");
    }
}
