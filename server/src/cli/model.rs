//! The flags that choose a language model.

use chalkline_spec::{LlmSettings, Provider, Reasoning, Sharing};
use clap::Args;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

#[derive(Args)]
#[command(next_help_heading = "Language model")]
pub(super) struct ModelArguments {
    /// Plan with a model: anthropic, openai (or a compatible endpoint), gemini or ollama. A key alone turns nothing on
    #[arg(long, value_name = "PROVIDER", env = "CHALKLINE_LLM", value_parser = named::<Provider>, requires = "model")]
    llm: Option<Provider>,
    /// The model that plans
    #[arg(long, value_name = "NAME", env = "CHALKLINE_MODEL", requires = "llm")]
    model: Option<String>,
    /// Another model for Act mode and repairs
    #[arg(long, value_name = "NAME", requires = "llm")]
    acting_model: Option<String>,
    /// A model that judges whether the dashboard answers the request
    #[arg(long, value_name = "NAME", requires = "llm")]
    reviewing_model: Option<String>,
    /// The provider's address, if not its usual one
    #[arg(long, value_name = "URL", env = "CHALKLINE_LLM_URL", requires = "llm")]
    llm_url: Option<String>,
    /// What the model may see: names, statistics or samples
    #[arg(long, value_name = "LEVEL", default_value = "names", value_parser = named::<Sharing>)]
    share: Sharing,
    /// How hard it thinks: usual, low, medium or high
    #[arg(long, value_name = "LEVEL", default_value = "usual", value_parser = named::<Reasoning>)]
    reasoning: Reasoning,
    /// Ask for one answer that fits a schema, for a small model that calls tools badly
    #[arg(long, env = "CHALKLINE_CONSTRAINED")]
    constrained: bool,
    /// Let the built-in planner answer what it reads with a clear margin, at once and at no cost
    #[arg(long, env = "CHALKLINE_BUILT_IN_FIRST")]
    built_in_first: bool,
    /// How long the provider may stay silent
    #[arg(long, value_name = "SECONDS", env = "CHALKLINE_LLM_TIMEOUT", default_value_t = LlmSettings::default().timeout_seconds)]
    llm_timeout: u32,
}

fn named<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    T::deserialize(StrDeserializer::new(text))
}

impl ModelArguments {
    pub fn settings(&self) -> Option<LlmSettings> {
        let [url, model, acting_model, reviewing_model] =
            [&self.llm_url, &self.model, &self.acting_model, &self.reviewing_model]
                .map(|text| text.clone().unwrap_or_default());
        Some(LlmSettings {
            provider: self.llm?,
            url,
            model,
            acting_model,
            reviewing_model,
            reasoning: self.reasoning,
            sharing: self.share,
            constrained: self.constrained,
            built_in_first: self.built_in_first,
            timeout_seconds: self.llm_timeout,
        })
    }
}
