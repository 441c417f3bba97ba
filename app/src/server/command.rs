use chalkline_spec::api::{
    AnswersRequest, Approval, BindRequest, DatabaseRequest, EditRequest, Edited, KeepRequest, LlmRequest, ModeRequest,
    NameRequest, Restoring, SelectChange, SelectRequest, StepRequest, TextRequest,
};
use chalkline_spec::server_settings::{MailTest, ServerSettingsRequest};
use chalkline_spec::{Answers, DatasetId, Mode, Operation, PlanHash, Reading, Routine, RoutineId, Settings};
use gloo_net::http::Request;

use super::client::{Client, RECIPES, SETTINGS};
use super::http::{Answer, send};
use super::routines::RoutineCommand;
use super::team::SERVER_SETTINGS;
use crate::{address, clock};

/// Something a person asks of the server. What comes of it arrives on the event stream.
pub enum Command {
    SetMode(Mode),
    Message(TextRequest),
    Revise(PlanHash, TextRequest),
    Reply(Answers),
    Choose(PlanHash, Answers),
    Tick(PlanHash, StepRequest),
    Bind(PlanHash, BindRequest),
    Approve(PlanHash, Approval),
    Abandon(PlanHash),
    Edit(Operation),
    Edits(EditRequest),
    ReadAgain(DatasetId, Box<Edited<Reading>>),
    Review,
    Keep(KeepRequest),
    Stop,
    SaveRecipe(PlanHash, String),
    RunRecipe(PlanHash),
    DeleteRecipe(PlanHash),
    EditSettings(Box<Edited<Settings>>),
    SetLlmKey(LlmRequest),
    RemoveLlmKey,
    TestLlm(LlmRequest),
    Undo,
    Redo,
    Restore(usize, Restoring),
    LoadSample,
    Connect(DatabaseRequest),
    AddSelect(SelectRequest),
    ChangeSelect(DatasetId, SelectChange),
    Refresh(DatasetId),
    DeleteDataset(DatasetId),
    DeleteDashboard,
    Resume,
    Routine(RoutineCommand),
    SetServerSettings(Box<ServerSettingsRequest>),
    TestMail(String),
}

impl Command {
    /// With an id, in the place of that one.
    pub fn set_routine(id: Option<RoutineId>, routine: Routine) -> Self {
        Self::Routine(RoutineCommand::Set(id, Box::new(routine)))
    }
}

impl Client {
    /// Stops at the first that is refused.
    pub async fn commands(self, commands: Vec<Command>) -> Answer<()> {
        for command in commands {
            self.clone().command(command).await?;
        }
        Ok(())
    }

    pub async fn command(self, command: Command) -> Answer<()> {
        let post = |route: &str| Request::post(&format!("{}/{route}", self.base));
        let placed = |text| TextRequest { zone: Some(clock::zone()), viewpoint: address::viewpoint().ok(), ..text };
        let request = match command {
            Command::SetMode(mode) => Request::put(&format!("{}/mode", self.base)).json(&ModeRequest { mode }),
            Command::Message(text) => post("messages").json(&placed(text)),
            Command::Revise(hash, text) => post(&format!("plans/{hash}/revise")).json(&placed(text)),
            Command::Reply(answers) => post("answers").json(&AnswersRequest { answers }),
            Command::Choose(hash, answers) => post(&format!("plans/{hash}/choose")).json(&AnswersRequest { answers }),
            Command::Tick(hash, request) => post(&format!("plans/{hash}/steps")).json(&request),
            Command::Bind(hash, request) => post(&format!("plans/{hash}/bind")).json(&request),
            Command::Approve(hash, Approval { accept_unbound, fresh }) => {
                post(&format!("plans/{hash}/approve?accept_unbound={accept_unbound}&fresh={fresh}")).build()
            }
            Command::Abandon(hash) => post(&format!("plans/{hash}/abandon")).build(),
            Command::Edit(operation) => {
                post("edits").json(&EditRequest { operations: vec![operation], ..EditRequest::default() })
            }
            Command::Edits(request) => post("edits").json(&request),
            Command::ReadAgain(dataset, reading) => {
                Request::patch(&format!("{}/reading", self.dataset_url(&dataset))).json(&reading)
            }
            Command::Review => post("review").build(),
            Command::Keep(request) => post("keep").json(&request),
            Command::DeleteDataset(dataset) => Request::delete(&self.dataset_url(&dataset)).build(),
            Command::DeleteDashboard => Request::delete(&self.base).build(),
            Command::Resume => post("resume").build(),
            Command::Stop => post("stop").build(),
            Command::SaveRecipe(hash, name) => post(&format!("plans/{hash}/recipe")).json(&NameRequest { name }),
            Command::RunRecipe(id) => post(&format!("recipes/{id}")).build(),
            Command::DeleteRecipe(id) => Request::delete(&format!("{RECIPES}/{id}")).build(),
            Command::EditSettings(settings) => Request::patch(SETTINGS).json(&settings),
            Command::SetLlmKey(request) => Request::put(&format!("{SETTINGS}/llm-key")).json(&request),
            Command::RemoveLlmKey => Request::delete(&format!("{SETTINGS}/llm-key")).build(),
            Command::TestLlm(request) => {
                return send(Request::post(&format!("{SETTINGS}/llm-test")).json(&request)).await.map(drop);
            }
            Command::SetServerSettings(request) => Request::put(SERVER_SETTINGS).json(&request),
            Command::TestMail(to) => Request::post(&format!("{SERVER_SETTINGS}/mail-test")).json(&MailTest { to }),
            Command::Routine(command) => return self.routine(command).await,
            Command::Undo => post("undo").build(),
            Command::Redo => post("redo").build(),
            Command::Restore(version, Restoring { data }) => {
                post(&format!("history/{version}/restore?data={data}")).build()
            }
            Command::LoadSample => post("sample").build(),
            // Profiling can take a while, and other commands need not wait for it.
            Command::Connect(request) => return send(post("tables").json(&request)).await.map(drop),
            Command::AddSelect(request) => return send(post("selects").json(&request)).await.map(drop),
            Command::ChangeSelect(dataset, change) => {
                return send(Request::put(&format!("{}/select", self.dataset_url(&dataset))).json(&change))
                    .await
                    .map(drop);
            }
            Command::Refresh(dataset) => {
                return send(Request::post(&format!("{}/refresh", self.dataset_url(&dataset))).build()).await.map(drop);
            }
        };
        let _turn = self.turn.lock().await;
        send(request).await.map(drop)
    }
}
