//! Where a provider is, and which key may go there.

use chalkline_spec::{LlmSettings, Provider};
use genai::adapter::AdapterKind;
use genai::resolver::AuthData;
use genai::{ModelIden, ServiceTarget};
use reqwest::Url;

use super::failure::Failure;

pub(crate) struct Endpoint {
    pub provider: Provider,
    /// Ends with a slash.
    pub url: String,
    key: Option<String>,
}

impl Endpoint {
    /// A key from the environment goes only to an address that whoever started Chalkline chose, never to one typed in Settings.
    pub fn new(settings: &LlmSettings, is_from_flags: bool) -> Self {
        let (usual, url_variable) = match settings.provider {
            Provider::Anthropic => ("https://api.anthropic.com/v1/", "ANTHROPIC_BASE_URL"),
            Provider::OpenAi => ("https://api.openai.com/v1/", "OPENAI_BASE_URL"),
            Provider::Gemini => ("https://generativelanguage.googleapis.com/v1beta/", "GEMINI_BASE_URL"),
            Provider::Ollama => ("http://localhost:11434/", "OLLAMA_HOST"),
        };
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let own = Some(settings.url.trim().to_owned()).filter(|url| !url.is_empty());
        let key = variable(key_variable(settings.provider)).filter(|_| own.is_none() || is_from_flags);
        let given = own.or_else(|| variable(url_variable)).unwrap_or_else(|| usual.to_owned());
        let mut url = format!("{}{}/", if given.contains("://") { "" } else { "http://" }, given.trim_end_matches('/'));
        // A bare host gets the protocol's own prefix.
        if let (Ok(parsed), Ok(usual)) = (Url::parse(&url), Url::parse(usual))
            && parsed.path() == "/"
        {
            url += &usual.path()[1..];
        }
        Self { provider: settings.provider, url, key }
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

    pub(super) fn target(&self, model: &str, has_schema: bool) -> Result<ServiceTarget, Failure> {
        if model.trim().is_empty() || !Url::parse(&self.url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
            return Err(Failure::Unset);
        }
        let (adapter, prefix) = match self.provider {
            Provider::Anthropic => (AdapterKind::Anthropic, ""),
            Provider::OpenAi => (AdapterKind::OpenAI, ""),
            Provider::Gemini => (AdapterKind::Gemini, ""),
            // genai passes a schema to Ollama only through its OpenAI protocol.
            Provider::Ollama if has_schema => (AdapterKind::OpenAI, "v1/"),
            Provider::Ollama => (AdapterKind::Ollama, ""),
        };
        // Never `AuthData::None`, or genai would look in the environment by itself.
        let auth = AuthData::from_single(self.key.as_deref().unwrap_or("none"));
        let endpoint = genai::resolver::Endpoint::from_owned(format!("{}{prefix}", self.url));
        Ok(ServiceTarget { endpoint, auth, model: ModelIden::new(adapter, model.trim()) })
    }
}

pub(super) fn key_variable(provider: Provider) -> &'static str {
    match provider {
        Provider::Anthropic => "ANTHROPIC_API_KEY",
        Provider::OpenAi => "OPENAI_API_KEY",
        Provider::Gemini => "GEMINI_API_KEY",
        Provider::Ollama => "OLLAMA_API_KEY",
    }
}
