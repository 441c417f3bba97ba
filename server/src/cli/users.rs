//! `chalkline user`.

use std::io::{IsTerminal, stdin};

use anyhow::ensure;
use chalkline_spec::team::{Account, AccountChange, NewAccount, Rank};
use clap::{Args, Subcommand};

use super::arguments::DataFolder;
use crate::Accounts;

#[derive(Args)]
pub(super) struct UserArguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Add an account. The password is asked for, or read from standard input
    Add {
        #[command(flatten)]
        who: Who,
        /// viewer, editor or admin. The first account is an admin
        #[arg(long, value_parser = role)]
        role: Rank,
    },
    /// List the accounts
    List(DataFolder),
    /// Set a new password, and end the account's sessions
    Password(Who),
    /// Give an account another role
    Role {
        #[command(flatten)]
        who: Who,
        /// viewer, editor or admin
        #[arg(value_parser = role)]
        role: Rank,
    },
    /// Let an editor make datasets from their own SELECT
    AllowSql(Who),
    /// Take that back. The datasets that they made stay
    DenySql(Who),
    /// Say which groups an account is in. Naming none takes it out of all
    Groups {
        #[command(flatten)]
        who: Who,
        groups: Vec<String>,
    },
    /// Give an account its email address. What is sent there is held to its access
    Email {
        #[command(flatten)]
        who: Who,
        address: String,
    },
    /// Remove an account with its sessions and tokens
    Remove(Who),
}

#[derive(Args)]
struct Who {
    name: String,
    #[command(flatten)]
    folder: DataFolder,
}

impl Who {
    fn accounts(&self) -> anyhow::Result<Accounts> {
        Ok(Accounts::open_existing(&self.folder.path()?)?)
    }

    async fn allow_sql(&self, is_allowed: bool) -> anyhow::Result<()> {
        let change = AccountChange { allow_sql: Some(is_allowed), ..AccountChange::default() };
        Ok(self.accounts()?.change(&self.name, &change).await?)
    }
}

fn role(name: &str) -> Result<Rank, &'static str> {
    Rank::named(name).ok_or("choose viewer, editor or admin")
}

/// Gives what to print.
pub(super) async fn run(arguments: UserArguments) -> anyhow::Result<String> {
    Ok(match arguments.action {
        Action::Add { who, role } => {
            Accounts::open(&who.folder.path()?)?
                .add(&NewAccount { name: who.name.clone(), role, password: password()? })
                .await?;
            format!("Added the {} {} to {}.\n", role.name(), who.name, who.folder.path()?.display())
        }
        // Before its first use, the usual folder has no accounts, and nobody can have mistyped it.
        Action::List(folder) if folder.data_dir.is_none() && !folder.path()?.exists() => String::new(),
        Action::List(folder) => {
            let accounts = Accounts::open_existing(&folder.path()?)?.all()?;
            let line = |account: &Account| {
                format!("{}\t{}{}\n", account.name, account.role.name(), if account.allow_sql { "\tsql" } else { "" })
            };
            accounts.iter().map(line).collect()
        }
        Action::Password(who) => {
            who.accounts()?
                .change(&who.name, &AccountChange { password: Some(password()?), ..AccountChange::default() })
                .await?;
            format!("Set the password of {}.\n", who.name)
        }
        Action::Role { who, role } => {
            who.accounts()?.change(&who.name, &AccountChange { role: Some(role), ..AccountChange::default() }).await?;
            format!("The role of {} is now {}.\n", who.name, role.name())
        }
        Action::AllowSql(who) => who.allow_sql(true).await.map(|()| format!("{} may now write SQL.\n", who.name))?,
        Action::DenySql(who) => who.allow_sql(false).await.map(|()| format!("{} may not write SQL.\n", who.name))?,
        Action::Groups { who, groups } => {
            who.accounts()?
                .change(&who.name, &AccountChange { groups: Some(groups), ..AccountChange::default() })
                .await?;
            format!("Set the groups of {}.\n", who.name)
        }
        Action::Email { who, address } => {
            who.accounts()?
                .change(&who.name, &AccountChange { email: Some(address), ..AccountChange::default() })
                .await?;
            format!("Set the address of {}.\n", who.name)
        }
        Action::Remove(who) => who.accounts()?.remove(&who.name).map(|()| format!("Removed {}.\n", who.name))?,
    })
}

/// Never an argument, which other users of the machine could see.
fn password() -> anyhow::Result<String> {
    if !stdin().is_terminal() {
        return Ok(stdin().lines().next().transpose()?.unwrap_or_default());
    }
    let password = rpassword::prompt_password("Password: ")?;
    ensure!(password == rpassword::prompt_password("Again: ")?, "The two passwords differ. Try again.");
    Ok(password)
}
