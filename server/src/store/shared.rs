//! What belongs to the whole data folder: the settings and the recipes.

use chalkline_spec::api::StoredRecipe;
use chalkline_spec::server_settings::ServerSettings;
use chalkline_spec::{PlanHash, SavedPlan, Settings};
use rusqlite::{Connection, OptionalExtension, params};

use super::{Store, decode, encode};
use crate::ServiceError;

pub(crate) fn settings(connection: &Connection) -> Result<Settings, ServiceError> {
    let text: Option<String> =
        connection.query_row("SELECT document FROM settings", [], |row| row.get(0)).optional()?;
    text.map_or_else(|| Ok(Settings::default()), |text| decode(&text))
}

impl Store {
    /// `revise` is given the settings as they are, and nothing can change them meanwhile.
    pub fn revise_settings(
        &self,
        revise: impl FnOnce(Settings) -> Result<Settings, ServiceError>,
    ) -> Result<(), ServiceError> {
        self.with(|connection| {
            let document = encode(&revise(settings(connection)?)?)?;
            Ok(connection.execute("REPLACE INTO settings VALUES (1, ?)", [document]).map(drop)?)
        })
    }

    pub fn server_settings(&self) -> Result<ServerSettings, ServiceError> {
        let sql = "SELECT document FROM server_settings";
        let text: Option<String> =
            self.with(|connection| Ok(connection.query_row(sql, [], |row| row.get(0)).optional()?))?;
        text.map_or_else(|| Ok(ServerSettings::default()), |text| decode(&text))
    }

    pub fn set_server_settings(&self, settings: &ServerSettings) -> Result<(), ServiceError> {
        let sql = "REPLACE INTO server_settings VALUES (1, ?)";
        self.with(|connection| Ok(connection.execute(sql, [encode(settings)?]).map(drop)?))
    }

    /// Newest first.
    pub fn recipes(&self) -> Result<Vec<StoredRecipe>, ServiceError> {
        self.with(|connection| {
            let mut statement = connection.prepare("SELECT id, document FROM recipes ORDER BY rowid DESC")?;
            let rows = statement.query_and_then([], |row| {
                Ok(StoredRecipe { id: PlanHash(row.get(0)?), recipe: decode(&row.get::<_, String>(1)?)? })
            })?;
            rows.collect()
        })
    }

    pub fn save_recipe(&self, id: &PlanHash, recipe: &SavedPlan) -> Result<(), ServiceError> {
        let sql = "REPLACE INTO recipes VALUES (?, ?)";
        self.with(|connection| Ok(connection.execute(sql, params![id.0, encode(recipe)?]).map(drop)?))
    }

    pub fn delete_recipe(&self, id: &PlanHash) -> Result<(), ServiceError> {
        self.with(|connection| Ok(connection.execute("DELETE FROM recipes WHERE id = ?", [&id.0]).map(drop)?))
    }
}
