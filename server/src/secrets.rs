//! Encrypts the secrets that must be read back: those of databases, the mail server, the model and single sign-on.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use chalkline_datasets::Seal;

use crate::ServiceError;
use crate::accounts::secret;

const MARK: &[u8] = b"chalkline sealed 1\n";
const NONCE_BYTES: usize = 24;
const LEAST_KEY_LETTERS: usize = 32;
const OWN_KEY: &str = "secret.key";

/// Each is in a file of its own, so that no copy of the database holds it.
#[derive(Clone, Copy)]
pub(crate) enum Secret {
    Model,
    Mail,
    SignOn,
}

pub(crate) struct Secrets {
    folder: PathBuf,
    /// From outside the folder or, failing that, the folder's own, which is made when it is first needed.
    key: OnceLock<XChaCha20Poly1305>,
    is_from_outside: bool,
    /// These only open.
    earlier_keys: Vec<XChaCha20Poly1305>,
}

fn cipher(key: &str) -> XChaCha20Poly1305 {
    XChaCha20Poly1305::new(&blake3::derive_key("Chalkline secrets at rest", key.trim().as_bytes()).into())
}

fn key_from_outside() -> Result<Option<String>, ServiceError> {
    let given = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
    let in_file = given("CHALKLINE_SECRET_KEY_FILE").map(|path| {
        fs::read_to_string(&path).map_err(|error| {
            ServiceError::DataFolder(format!(
                "The key in {path} cannot be read: {error}. Check CHALKLINE_SECRET_KEY_FILE."
            ))
        })
    });
    match given("CHALKLINE_SECRET_KEY").map(Ok).or(in_file).transpose()? {
        Some(key) if key.trim().len() < LEAST_KEY_LETTERS => Err(ServiceError::DataFolder(format!(
            "The secret key has under {LEAST_KEY_LETTERS} characters. Make one with `openssl rand -hex 32`."
        ))),
        key => Ok(key),
    }
}

impl Secrets {
    pub fn open(folder: &Path) -> Result<Self, ServiceError> {
        let outside = key_from_outside()?;
        let own = match fs::read_to_string(folder.join(OWN_KEY)) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read?),
        };
        let is_from_outside = outside.is_some();
        let mut keys = outside.into_iter().chain(own).map(|key| cipher(&key));
        let key = keys.next().map_or_else(OnceLock::new, OnceLock::from);
        let earlier_keys = keys.chain(env::var("CHALKLINE_OLD_SECRET_KEY").map(|key| cipher(&key))).collect();
        Ok(Self { folder: folder.to_owned(), key, is_from_outside, earlier_keys })
    }

    /// Brings every secret under the present key. The folder's own key goes once one from outside has taken its place.
    pub fn reseal(&self, others: Vec<PathBuf>) -> io::Result<()> {
        let own = [Secret::Model, Secret::Mail, Secret::SignOn].map(|secret| self.file(secret));
        let mut outcome = Ok(());
        for file in own.into_iter().chain(others).filter(|file| file.exists()) {
            let stored = fs::read(&file)?;
            if self.key.get().and_then(|key| opened(key, &stored)).is_none() {
                outcome = self.unseal(&stored).and_then(|plain| self.write(&file, &self.seal(&plain)?)).and(outcome);
            }
        }
        let own_key = self.folder.join(OWN_KEY);
        outcome.and_then(|()| if self.is_from_outside && own_key.exists() { fs::remove_file(own_key) } else { Ok(()) })
    }

    /// If it was given for this very endpoint.
    pub fn get(&self, secret: Secret, endpoint: &str) -> io::Result<Option<String>> {
        let stored = self.stored(secret)?.unwrap_or_default();
        Ok(stored.strip_prefix(endpoint).and_then(|rest| rest.strip_prefix('\n')).map(str::to_owned))
    }

    /// For whichever endpoint.
    pub fn has(&self, secret: Secret) -> bool {
        self.file(secret).exists() && !self.stored(secret).is_ok_and(|text| text.is_some_and(|it| it.ends_with('\n')))
    }

    pub fn keep(&self, secret: Secret, endpoint: &str, value: &str) -> io::Result<()> {
        self.write(&self.file(secret), &self.seal(format!("{endpoint}\n{value}").as_bytes())?)
    }

    pub fn forget(&self, secret: Secret) -> io::Result<()> {
        if self.file(secret).exists() { fs::remove_file(self.file(secret)) } else { Ok(()) }
    }

    fn stored(&self, secret: Secret) -> io::Result<Option<String>> {
        match fs::read(self.file(secret)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            stored => Ok(Some(String::from_utf8_lossy(&self.unseal(&stored?)?).into_owned())),
        }
    }

    fn file(&self, secret: Secret) -> PathBuf {
        self.folder.join(match secret {
            Secret::Model => "model.key",
            Secret::Mail => "mail.key",
            Secret::SignOn => "sign-on.key",
        })
    }

    /// In one step, and for its owner's eyes alone.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        Ok(self.scratch(bytes)?.persist(path).map(drop)?)
    }

    fn scratch(&self, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(bytes).and_then(|()| file.as_file().sync_all()).map(|()| file)
    }

    fn key(&self) -> io::Result<&XChaCha20Poly1305> {
        if let Some(key) = self.key.get() {
            return Ok(key);
        }
        let path = self.folder.join(OWN_KEY);
        // Of two that race, one writes it, and both read that.
        let written = self.scratch(secret().map_err(io::Error::other)?.as_bytes())?.persist_noclobber(&path);
        let key = fs::read_to_string(&path).map_err(|error| written.err().map_or(error, |it| it.error))?;
        Ok(self.key.get_or_init(|| cipher(&key)))
    }
}

fn opened(key: &XChaCha20Poly1305, stored: &[u8]) -> Option<Vec<u8>> {
    let (nonce, sealed) = stored.strip_prefix(MARK)?.split_first_chunk::<NONCE_BYTES>()?;
    key.decrypt(&XNonce::from(*nonce), sealed).ok()
}

impl Seal for Secrets {
    fn seal(&self, secret: &[u8]) -> io::Result<Vec<u8>> {
        let mut nonce = [0; NONCE_BYTES];
        getrandom::fill(&mut nonce).map_err(io::Error::other)?;
        let sealed =
            self.key()?.encrypt(&XNonce::from(nonce), secret).map_err(|_| io::Error::other("it is too long"))?;
        Ok([MARK, &nonce, &sealed].concat())
    }

    fn unseal(&self, stored: &[u8]) -> io::Result<Vec<u8>> {
        if !stored.starts_with(MARK) {
            return Ok(stored.to_vec());
        }
        let why = "A stored password was encrypted with another key. Start Chalkline with that key in \
            CHALKLINE_SECRET_KEY, or enter the password again.";
        self.key
            .get()
            .into_iter()
            .chain(&self.earlier_keys)
            .find_map(|key| opened(key, stored))
            .ok_or(io::Error::other(why))
    }
}
