//! All that differs between databases. To add one, implement [`Vendor`] and [`Syntax`] in a file of its own, and list it
//! in [`VENDORS`].

mod mysql;
mod postgres;
mod sqlite;
mod trino;

use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::address::Tls;
use super::declared::{Found, Verdict};
use super::line::Driver;
use super::syntax::Syntax;
use crate::QueryError;

const VENDORS: &[&dyn Vendor] = &[&postgres::Postgres, &mysql::MySql, &trino::Trino, &sqlite::Sqlite];

/// A schema, which is empty where there are none, and a name.
pub type Table = [String; 2];

/// One of [`VENDORS`], by its place.
#[derive(Clone, Copy, PartialEq)]
pub struct Dialect(pub(super) usize);

impl Dialect {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..VENDORS.len()).map(Self)
    }

    pub(super) fn of_scheme(scheme: &str) -> Option<Self> {
        Self::all().find(|dialect| dialect.scheme() == scheme || dialect.other_schemes().contains(&scheme))
    }
}

impl Deref for Dialect {
    type Target = dyn Vendor;

    fn deref(&self) -> &Self::Target {
        VENDORS[self.0]
    }
}

impl Serialize for Dialect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.scheme())
    }
}

impl<'de> Deserialize<'de> for Dialect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let scheme = String::deserialize(deserializer)?;
        Self::of_scheme(&scheme).ok_or_else(|| de::Error::custom(format!("no database goes by {scheme}://")))
    }
}

/// One make of database: its addresses, its driver, its tables and its types.
pub trait Vendor: Syntax {
    /// Starts its URLs, and names it in stored logins.
    fn scheme(&self) -> &'static str;

    fn other_schemes(&self) -> &'static [&'static str] {
        &[]
    }

    /// What the path of its URL names.
    fn path_noun(&self) -> &'static str {
        "database"
    }

    fn usual_tls(&self, _has_password: bool) -> Tls {
        Tls::IfOffered
    }

    /// A file has none.
    fn usual_port(&self, tls: Tls) -> Option<u16>;

    /// Whether its driver takes this option from a URL.
    fn takes(&self, _key: &str, _value: &str) -> bool {
        false
    }

    fn driver(&self) -> Box<dyn Driver>;

    /// A query for the schema and name of each table that the user can read.
    fn tables(&self, database: &str) -> String;

    /// A table's name in SQL.
    fn path(&self, database: &str, table: &Table) -> String;

    /// A query for the name and declared type of each of a table's columns, in order.
    fn columns(&self, database: &str, table: &Table) -> String;

    fn reading(&self, found: &Found) -> Result<Verdict, QueryError>;
}
