//! Where a provider is, and which key may go there.

use chalkline_spec::{LlmSettings, Provider};
use reqwest::Url;

const OLLAMA_PORT: u16 = 11434;
/// What people paste after a provider's address, having copied it from an example.
const ROUTES: [&str; 3] = ["/chat/completions", "/responses", "/messages"];
const OLLAMA_ROUTES: [&str; 3] = ["/api/chat", "/api", "/v1"];

pub(crate) struct Endpoint {
    pub provider: Provider,
    /// Ends with a slash.
    pub url: String,
    key: Option<String>,
    /// Where its key may come from, beside Settings.
    pub(super) key_variable: Option<&'static str>,
}

impl Endpoint {
    /// A key from the environment goes only to an address that whoever started Chalkline chose, never to one typed in Settings.
    pub fn new(settings: &LlmSettings, is_from_flags: bool) -> Self {
        let (usual, url_variable) = addresses(settings.provider);
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let own = Some(settings.url.trim().to_owned()).filter(|url| !url.is_empty());
        let key_variable = Some(key_variable(settings.provider)).filter(|_| own.is_none() || is_from_flags);
        let key = key_variable.and_then(variable);
        let given = own.or_else(|| variable(url_variable)).unwrap_or_else(|| usual.to_owned());
        let is_ollama = settings.provider == Provider::Ollama;
        let given = if given.contains("://") {
            given
        } else if is_ollama {
            ollama_host(&given)
        } else {
            format!("http://{given}")
        };
        let routes = ROUTES.into_iter().chain(OLLAMA_ROUTES.into_iter().filter(|_| is_ollama));
        let base = routes.fold(given.trim_end_matches('/'), |url, route| url.strip_suffix(route).unwrap_or(url));
        let mut url = format!("{base}/");
        // A bare host gets the protocol's own prefix.
        if let (Ok(parsed), Ok(usual)) = (Url::parse(&url), Url::parse(usual))
            && parsed.path() == "/"
        {
            url += &usual.path()[1..];
        }
        Self { provider: settings.provider, url, key, key_variable }
    }

    pub fn with_key(self, key: Option<String>) -> Self {
        Self { key: key.filter(|key| !key.is_empty()).or(self.key), ..self }
    }

    /// What a stored key is filed under.
    pub fn identity(&self) -> String {
        format!("{} {}", self.provider.name(), self.url)
    }

    pub fn shown_url(&self) -> String {
        Url::parse(&self.url).map_or_else(|_| self.url.clone(), |url| url.origin().ascii_serialization() + url.path())
    }

    /// Providers quote a wrong key in their errors.
    pub fn without_key(&self, text: &str) -> String {
        self.key.as_ref().map_or_else(|| text.to_owned(), |key| text.replace(key, "[the key]"))
    }

    pub(super) fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    pub(super) fn is_on_the_web(&self) -> bool {
        Url::parse(&self.url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
    }

    /// Whether it is the provider's own, and no compatible one.
    pub(super) fn is_usual(&self) -> bool {
        self.url == addresses(self.provider).0
    }
}

/// Its own address, and the variable that names another.
fn addresses(provider: Provider) -> (&'static str, &'static str) {
    match provider {
        Provider::Anthropic => ("https://api.anthropic.com/v1/", "ANTHROPIC_BASE_URL"),
        Provider::OpenAi => ("https://api.openai.com/v1/", "OPENAI_BASE_URL"),
        Provider::Gemini => ("https://generativelanguage.googleapis.com/v1beta/", "GEMINI_BASE_URL"),
        Provider::Ollama => ("http://localhost:11434/", "OLLAMA_HOST"),
    }
}

/// An address with no scheme, as Ollama itself reads `OLLAMA_HOST`.
fn ollama_host(given: &str) -> String {
    let (place, path) = given.split_once('/').unwrap_or((given, ""));
    let (host, port) = match place.rsplit_once(':') {
        _ if place.parse::<std::net::Ipv6Addr>().is_ok() => (format!("[{place}]"), None),
        Some((host, port)) if !place.ends_with(']') => (host.to_owned(), Some(port.to_owned())),
        Some(_) | None => (place.to_owned(), None),
    };
    match (&*host, port) {
        ("ollama.com", None) => format!("https://{host}/{path}"),
        (host, port) => {
            let host = if host.is_empty() { "127.0.0.1" } else { host };
            format!("http://{host}:{}/{path}", port.unwrap_or_else(|| OLLAMA_PORT.to_string()))
        }
    }
}

fn key_variable(provider: Provider) -> &'static str {
    match provider {
        Provider::Anthropic => "ANTHROPIC_API_KEY",
        Provider::OpenAi => "OPENAI_API_KEY",
        Provider::Gemini => "GEMINI_API_KEY",
        Provider::Ollama => "OLLAMA_API_KEY",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_its_provider_means_it() {
        for (provider, given, meant) in [
            (Provider::Ollama, "0.0.0.0", "http://0.0.0.0:11434/"),
            (Provider::Ollama, "myhost", "http://myhost:11434/"),
            (Provider::Ollama, "myhost:80", "http://myhost:80/"),
            (Provider::Ollama, ":9000", "http://127.0.0.1:9000/"),
            (Provider::Ollama, "::1", "http://[::1]:11434/"),
            (Provider::Ollama, "[::1]", "http://[::1]:11434/"),
            (Provider::Ollama, "http://myhost", "http://myhost/"),
            (Provider::Ollama, "ollama.com", "https://ollama.com/"),
            (Provider::Ollama, "myhost/llm/v1/", "http://myhost:11434/llm/"),
            (Provider::Ollama, "http://myhost:1/v1/chat/completions", "http://myhost:1/"),
            (Provider::Ollama, "https://ollama.com/api", "https://ollama.com/"),
            (Provider::OpenAi, "https://host/openai/v1/chat/completions", "https://host/openai/v1/"),
            (Provider::Anthropic, "https://host", "https://host/v1/"),
        ] {
            let settings = LlmSettings { provider, url: given.to_owned(), ..LlmSettings::default() };
            assert_eq!(Endpoint::new(&settings, false).url, meant);
        }
    }
}
