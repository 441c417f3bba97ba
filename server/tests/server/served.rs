//! The real binary as a server, and a client plain enough to misbehave.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use chalkline_spec::api::{Activity, ResultsResponse, State};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::orders;

pub const PASSWORD: &str = "correct horse";
pub const FOR_A_TEAM: [&str; 2] = ["--public-url", "https://charts.example"];

/// It keeps its data in `data` and its log in `log`, and is killed when dropped.
pub struct Served {
    pub process: Child,
    pub client: Client,
}

impl Served {
    pub fn start(scratch: &Scratch, flags: &[&str]) -> Self {
        Self::start_after(scratch, "", flags)
    }

    pub fn start_after(scratch: &Scratch, before: &str, flags: &[&str]) -> Self {
        let mut command = scratch.command(before, &[&["serve", "--port", "0", "--data-dir", "data"], flags].concat());
        let log = File::create(scratch.path("log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().split_once("http://").map(|(_, address)| address.to_owned());
        let served = Self { process, client: Client::to(address.clone().unwrap_or_default()) };
        assert!(address.is_some(), "{}", std::fs::read_to_string(scratch.path("log")).unwrap());
        served
    }

    /// With the admin Ada, as whom the second client is logged in.
    pub fn for_a_team(scratch: &Scratch) -> (Self, Client) {
        scratch.write("password", PASSWORD);
        let added = scratch.run_after("<password", &["user", "add", "Ada", "--role", "admin", "--data-dir", "data"]);
        assert_eq!(added.status, 0, "{}", added.stderr);
        let served = Self::start(scratch, &FOR_A_TEAM);
        let ada = served.client.logged_in("Ada");
        (served, ada)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// A route is written "POST /dashboards", and is under `/api/v1` unless it is the app's or MCP's.
#[derive(Clone)]
pub struct Client {
    pub address: String,
    headers: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Client {
    fn to(address: String) -> Self {
        Self { headers: vec![("host", address.clone()), ("content-type", "application/json".to_owned())], address }
    }

    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let others = self.headers.iter().filter(|(other, _)| *other != name).cloned();
        Self { headers: others.chain([(name, value.to_owned())]).collect(), ..self.clone() }
    }

    /// With the same credentials, at another server.
    pub fn at(&self, other: &Self) -> Self {
        Self { address: other.address.clone(), ..self.clone() }
    }

    /// Sends a request's head, and leaves its body to the caller.
    pub fn begin(&self, route: &str, length: u64) -> io::Result<TcpStream> {
        let (method, path) = route.split_once(' ').unwrap();
        let api = if ["/", "/mcp"].contains(&path) || path.starts_with("/assets") || path.starts_with("/?") {
            ""
        } else {
            "/api/v1"
        };
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address)?;
        stream.set_read_timeout(Some(Duration::from_secs(180)))?;
        stream.set_nodelay(true)?;
        let head = format!("{method} {api}{path} HTTP/1.0\r\n{headers}content-length: {length}\r\n\r\n");
        stream.write_all(head.as_bytes()).map(|()| stream)
    }

    pub fn try_send(&self, route: &str, body: impl AsRef<[u8]>) -> io::Result<Reply> {
        let mut stream = self.begin(route, body.as_ref().len() as u64)?;
        // A refusal can come before the body has gone.
        stream.write_all(body.as_ref()).ok();
        Reply::read(stream)
    }

    pub fn send(&self, route: &str, body: impl AsRef<[u8]>) -> Reply {
        self.try_send(route, body).unwrap()
    }

    pub fn call(&self, route: &str, body: Json) -> Reply {
        self.send(route, if body.is_null() { String::new() } else { body.to_string() })
    }

    #[track_caller]
    pub fn ok(&self, route: &str, body: Json) -> Json {
        self.call(route, body).parsed()
    }

    /// Reads a stream up to and including a line, and gives what came before it.
    pub fn read_until(stream: &mut impl BufRead, wanted: &str) -> String {
        let mut text = String::new();
        while !text.ends_with(&format!("{wanted}\n")) {
            assert!(stream.read_line(&mut text).unwrap() > 0, "no “{wanted}” in {text}");
        }
        text
    }

    fn events(&self, id: &str) -> BufReader<TcpStream> {
        BufReader::new(self.begin(&format!("GET /dashboards/{id}/events"), 0).unwrap())
    }

    /// The event stream, once its first state has begun to arrive.
    pub fn watch(&self, id: &str) -> BufReader<TcpStream> {
        let mut stream = self.events(id);
        Self::read_until(&mut stream, "event: state");
        stream
    }

    /// The entries so far, as the stream writes them.
    pub fn conversation(&self, id: &str) -> String {
        Self::read_until(&mut self.events(id), "event: state")
    }

    pub fn log_in(&self, name: &str, password: &str) -> Reply {
        self.call("POST /login", json!({"name": name, "password": password}))
    }

    pub fn logged_in(&self, name: &str) -> Self {
        self.with("cookie", self.log_in(name, PASSWORD).header("set-cookie").split(';').next().unwrap())
    }

    /// Adds an account, and logs in to it.
    pub fn hire(&self, name: &str, role: &str) -> Self {
        self.ok("POST /accounts", json!({"name": name, "role": role, "password": PASSWORD}));
        self.logged_in(name)
    }

    pub fn with_token(&self) -> Self {
        let secret = text(&self.ok("POST /tokens", json!({"name": "Nightly"}))["secret"]);
        Self::to(self.address.clone()).with("authorization", &format!("Bearer {secret}"))
    }

    pub fn new_dashboard(&self) -> String {
        text(&self.ok("POST /dashboards", Json::Null)["id"])
    }

    pub fn upload(&self, id: &str, name: &str, contents: impl AsRef<[u8]>) -> Reply {
        self.send(&format!("POST /dashboards/{id}/files?name={name}"), contents)
    }

    /// Once the work in hand has ended.
    pub fn state(&self, id: &str) -> State {
        eventually(|| {
            let state: State = self.call(&format!("GET /dashboards/{id}"), Json::Null).parsed();
            (state.activity == Activity::Idle).then_some(state)
        })
    }

    pub fn ask(&self, id: &str, request: &str) -> State {
        self.ok(&format!("POST /dashboards/{id}/messages"), json!({"text": request}));
        self.state(id)
    }

    pub fn approve(&self, id: &str) -> State {
        let hash = self.state(id).pending.unwrap().hash;
        self.ok(&format!("POST /dashboards/{id}/plans/{}/approve", hash.0), Json::Null);
        self.state(id)
    }

    /// A new dashboard on [`orders`], planned and approved.
    pub fn build(&self, request: &str) -> String {
        let id = self.new_dashboard();
        self.upload(&id, "orders.csv", orders()).parsed::<Json>();
        self.ask(&id, request);
        self.approve(&id);
        id
    }

    /// The first widget's number.
    pub fn figure(&self, id: &str, request: Json) -> f64 {
        let results: ResultsResponse = self.call(&format!("POST /dashboards/{id}/results"), request).parsed();
        results.widgets[0].table.as_ref().unwrap().figure().unwrap()
    }

    pub fn share(&self, id: &str) -> String {
        text(&self.ok(&format!("PUT /dashboards/{id}/link"), Json::Null)["link"])
    }
}

impl Reply {
    pub fn read(mut stream: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        // What came before a reset still counts.
        stream.read_to_end(&mut bytes).ok();
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(Self { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() })
    }

    #[track_caller]
    pub fn parsed<T: DeserializeOwned>(&self) -> T {
        assert!(self.status < 300, "{self:?}");
        serde_json::from_str(if self.body.is_empty() { "null" } else { &self.body }).unwrap()
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        let value = self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("no {name} in {self:?}"))
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, words: &str) {
        assert!(self.status == status && self.body.contains(words), "{self:?}");
    }
}

pub fn text(json: &Json) -> String {
    json.as_str().unwrap().to_owned()
}

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    for _ in 0..6_000 {
        if let Some(found) = look() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(30));
    }
    panic!("it never happened")
}
