//! Single sign-on by OpenID Connect: the authorization code flow, with PKCE.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chalkline_datasets::Seal;
use chalkline_spec::server_settings::SignOnSettings;
use openidconnect::core::{CoreAuthenticationFlow, CoreClient, CoreGenderClaim, CoreProviderMetadata};
use openidconnect::{
    AdditionalClaims, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet,
    EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier,
    RedirectUrl, Scope, TokenResponse, UserInfoClaims,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Accounts;
use super::provided::Person;
use crate::secrets::{Secret, Secrets};
use crate::{ServiceError, fetch};

const PATIENCE: Duration = Duration::from_secs(15);

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

#[derive(Clone)]
pub(crate) struct SignOn {
    pub accounts: Accounts,
    pub secrets: Arc<Secrets>,
}

/// What the browser holds, sealed, while it is at the provider.
#[derive(Serialize, Deserialize)]
struct Journey {
    state: CsrfToken,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
    /// The query string of the page that was asked for.
    then: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct AnyClaims(Map<String, Value>);

impl AdditionalClaims for AnyClaims {}

/// Whom a client secret is for.
pub(crate) fn endpoint(settings: &SignOnSettings) -> String {
    format!("{} {}", settings.issuer, settings.client_id)
}

fn failed(error: impl std::error::Error) -> ServiceError {
    let causes = std::iter::successors(Some::<&dyn std::error::Error>(&error), |cause| (*cause).source());
    let cause = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
    ServiceError::Invalid(format!("Single sign-on failed: {cause}. Check the issuer, the client and its secret."))
}

async fn call(request: HttpRequest) -> Result<HttpResponse, reqwest::Error> {
    let client = fetch::builder().redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE).build()?;
    let answer = client.execute(request.try_into()?).await?;
    let mut response = HttpResponse::default();
    (*response.status_mut(), *response.headers_mut()) = (answer.status(), answer.headers().clone());
    *response.body_mut() = answer.bytes().await?.to_vec();
    Ok(response)
}

pub(crate) async fn discover(settings: &SignOnSettings) -> Result<CoreProviderMetadata, ServiceError> {
    let issuer = IssuerUrl::new(settings.issuer.clone()).map_err(failed)?;
    let is_here = matches!(issuer.url().host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    if issuer.url().scheme() != "https" && !is_here {
        return Err(ServiceError::Invalid("The issuer's address must start with https://. Correct it.".to_owned()));
    }
    CoreProviderMetadata::discover_async(issuer, &call).await.map_err(failed)
}

impl SignOn {
    async fn client(&self, callback: &str) -> Result<(Client, SignOnSettings), ServiceError> {
        let none = || ServiceError::Invalid("Single sign-on is not set up. Log in with a password.".to_owned());
        let settings = self.accounts.store.server_settings()?.sign_on.ok_or_else(none)?;
        let secret =
            self.secrets.get(Secret::SignOn, &endpoint(&settings)).map_err(failed)?.filter(|it| !it.is_empty());
        let provider = discover(&settings).await?;
        let takes_header = provider
            .token_endpoint_auth_methods_supported()
            .is_none_or(|ways| ways.iter().any(|way| way.as_ref() == "client_secret_basic"));
        let client = CoreClient::from_provider_metadata(
            provider,
            ClientId::new(settings.client_id.clone()),
            secret.map(ClientSecret::new),
        );
        let client = client.set_auth_type(if takes_header { AuthType::BasicAuth } else { AuthType::RequestBody });
        Ok((client.set_redirect_uri(RedirectUrl::new(callback.to_owned()).map_err(failed)?), settings))
    }

    /// Where to send the browser, and what it must bring back.
    pub async fn begin(&self, callback: &str, then: String) -> Result<(String, String), ServiceError> {
        let ((client, settings), (challenge, verifier)) =
            (self.client(callback).await?, PkceCodeChallenge::new_random_sha256());
        let request =
            client.authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random);
        let scopes = settings.scopes.into_iter().filter(|scope| scope != "openid").map(Scope::new);
        let (url, state, nonce) = request.add_scopes(scopes).set_pkce_challenge(challenge).url();
        let journey = serde_json::to_vec(&Journey { state, nonce, verifier, then })?;
        Ok((url.into(), URL_SAFE_NO_PAD.encode(self.secrets.seal(&journey)?)))
    }

    /// The secret of a new session, unless the person has no role, and the query string to go on to.
    pub async fn finish(
        &self,
        callback: &str,
        held: &str,
        state: &str,
        code: String,
    ) -> Result<(Option<String>, String), ServiceError> {
        let sealed = URL_SAFE_NO_PAD.decode(held).unwrap_or_default();
        // What was never sealed comes back as it is.
        let journey = self.secrets.unseal(&sealed).ok().filter(|plain| *plain != sealed);
        let journey = journey.and_then(|plain| serde_json::from_slice::<Journey>(&plain).ok());
        let Journey { nonce, verifier, then, .. } =
            journey.filter(|it| it.state.secret() == state).ok_or(ServiceError::LoginRequired)?;
        let (client, settings) = self.client(callback).await?;
        let exchange = client.exchange_code(AuthorizationCode::new(code)).map_err(failed)?;
        let tokens = exchange.set_pkce_verifier(verifier).request_async(&call).await.map_err(failed)?;
        let lacking =
            || ServiceError::Invalid("The provider gave no ID token. Check that it speaks OpenID Connect.".to_owned());
        let token = tokens.id_token().ok_or_else(lacking)?;
        let subject = token.claims(&client.id_token_verifier(), &nonce).map_err(failed)?.subject().clone();
        let payload =
            URL_SAFE_NO_PAD.decode(token.to_string().split('.').nth(1).unwrap_or_default()).map_err(failed)?;
        let mut claims: Map<String, Value> = serde_json::from_slice(&payload).map_err(failed)?;
        if !(claims.contains_key(&settings.groups_claim) && claims.contains_key("email"))
            && let Ok(request) = client.user_info(tokens.access_token().clone(), Some(subject.clone()))
        {
            let told: UserInfoClaims<AnyClaims, CoreGenderClaim> =
                request.request_async(&call).await.map_err(failed)?;
            claims =
                serde_json::from_value::<Map<_, _>>(serde_json::to_value(told)?)?.into_iter().chain(claims).collect();
        }
        let person = Person::of(format!("{} {}", settings.issuer, subject.as_str()), &claims, &settings);
        Ok((self.accounts.take_in(&person)?, then))
    }
}
