//! Every HTTP client's sandbox, by its key.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use parking_lot::Mutex;
use rmcp::model::ServerConfig;

use super::gate::Refusal;
use super::process::Launcher;
use super::sandbox::Sandbox;

pub const UNKNOWN: &str = "there is no sandbox with this key: it was idle for too long, or the server has restarted";

pub struct Sandboxes {
    launcher: Arc<Launcher>,
    node: Option<String>,
    by_key: Mutex<HashMap<String, Arc<Sandbox>>>,
    /// It answers what is the same for all, such as the list of tools, and never runs code.
    lobby: tokio::sync::Mutex<Arc<Sandbox>>,
    greeting: ServerConfig,
}

impl Sandboxes {
    pub async fn start(launcher: Arc<Launcher>, node: Option<String>) -> Result<Self, String> {
        let (lobby, greeting) =
            Sandbox::start(&launcher).await.map_err(|it| format!("cannot start a sandbox: {}", it.1))?;
        Ok(Self { launcher, node, by_key: Mutex::default(), lobby: lobby.into(), greeting })
    }

    pub fn greeting(&self) -> &ServerConfig {
        &self.greeting
    }

    pub async fn lobby(&self) -> Result<Arc<Sandbox>, Refusal> {
        let mut lobby = self.lobby.lock().await;
        if lobby.ended.is_cancelled() {
            *lobby = Sandbox::start(&self.launcher).await?.0;
        }
        Ok(lobby.clone())
    }

    pub async fn create(&self) -> Result<(String, Arc<Sandbox>), Refusal> {
        let secret = super::secret().map_err(|error| Refusal(StatusCode::SERVICE_UNAVAILABLE, error.to_string()))?;
        let key = self.node.as_ref().map_or(secret.clone(), |node| format!("{node}.{secret}"));
        let (sandbox, _) = Sandbox::start(&self.launcher).await?;
        self.by_key.lock().insert(key.clone(), sandbox.clone());
        Ok((key, sandbox))
    }

    pub fn find(&self, key: &str) -> Result<Arc<Sandbox>, Refusal> {
        let sandbox = self.by_key.lock().get(key).filter(|sandbox| !sandbox.ended.is_cancelled()).cloned();
        sandbox.inspect(|sandbox| sandbox.touch()).ok_or(Refusal::new(StatusCode::NOT_FOUND, UNKNOWN))
    }

    pub async fn expire(&self, idle_time: Duration) -> Infallible {
        loop {
            tokio::time::sleep((idle_time / 4).min(Duration::from_secs(10))).await;
            let is_over = |_: &String, it: &mut Arc<Sandbox>| it.ended.is_cancelled() || it.is_idle_for(idle_time);
            self.by_key.lock().extract_if(is_over).for_each(|(_, sandbox)| sandbox.end());
        }
    }
}
