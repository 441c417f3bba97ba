//! Runs the real binary on files in a scratch folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

pub struct Scratch(TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder holding one file.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let scratch = Self::empty();
        scratch.write(name, contents);
        scratch
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Every file under a folder, with its contents.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in std::fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap) {
            let name = format!("{folder}/{}", entry.file_name().display());
            if entry.path().is_dir() {
                files.extend(self.files(&name));
            } else {
                files.insert(name, std::fs::read(entry.path()).unwrap_or_default());
            }
        }
        files
    }

    /// How many of each the data folder holds. A version is its rows and their checksum.
    #[track_caller]
    pub fn versions_and_originals(&self) -> [usize; 2] {
        let (checksums, rows): (Vec<_>, Vec<_>) =
            self.files("data/datasets").into_keys().partition(|name| name.ends_with(".blake3"));
        assert_eq!(checksums.len(), rows.len(), "{rows:?}");
        [rows.len(), self.files("data/originals").len()]
    }

    /// `chalkline` in the folder, which is also its home, after a shell has run `before`.
    pub fn command(&self, before: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{before} exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_chalkline")]);
        command.args(arguments).current_dir(self.0.path()).env("HOME", self.0.path()).env_remove("XDG_DATA_HOME");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_after("", arguments)
    }

    pub fn run_after(&self, before: &str, arguments: &[&str]) -> Run {
        let output = self.command(before, arguments).output().unwrap();
        Run {
            status: output.status.code().unwrap_or_else(|| panic!("{output:?}")),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}; status {}: {}", self.status, self.stderr))
    }
}
