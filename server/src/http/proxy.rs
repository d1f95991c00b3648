//! MCP over Streamable HTTP: rmcp speaks the protocol, and each method goes on to the client's sandbox.

use std::sync::Arc;

use axum::http::request::Parts;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CompleteRequestParams, CompleteResult, ContentBlock,
    ErrorData, GetPromptRequestParams, GetPromptResponse, GetPromptResult, JsonObject, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerConfig, SubscribeRequestParams,
    SubscriptionFilter, Tool, UnsubscribeRequestParams,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{RoleServer, ServerHandler};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::broadcast::error::RecvError;
use tokio_util::sync::CancellationToken;

use super::sandbox::Sandbox;
use super::sandboxes::UNKNOWN;
use crate::mcp::{REPORT_META, report_progress};

/// The argument of each tool, and the field of its result, that holds the key where nothing else does.
pub const KEY_ARGUMENT: &str = "sandbox";
const KEY_ADVICE: &str = "sandboxNote";
pub const KEY_META: &str = "heimdall/sandbox";

pub type Service = StreamableHttpService<Proxy, NeverSessionManager>;
type Page = Option<PaginatedRequestParams>;
type Call = RequestContext<RoleServer>;

/// Where a request goes. The routes put it among the request's extensions.
#[derive(Clone)]
pub struct Route {
    pub sandbox: Arc<Sandbox>,
    pub key: Key,
    pub stopping: CancellationToken,
}

#[derive(Clone, PartialEq)]
pub enum Key {
    /// The request gave it.
    Given,
    /// The request gave none, and needs no state.
    Absent,
    /// It was made for this request.
    New(String),
    /// The model gave one that leads nowhere.
    Stale,
}

pub struct Proxy(Arc<ServerConfig>);

/// The sessions are ours, so that one key serves every version of the protocol. So are the checks of the source.
pub fn service(greeting: ServerConfig, max_request_size: usize) -> Service {
    let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
    let (config, greeting) =
        (config.disable_allowed_hosts().with_max_request_body_bytes(max_request_size), Arc::new(greeting));
    StreamableHttpService::new(move || Ok(Proxy(greeting.clone())), Arc::default(), config)
}

fn route(call: &Call) -> Result<&Route, ErrorData> {
    let route = call.extensions.get::<Parts>().and_then(|request| request.extensions.get());
    route.ok_or_else(|| ErrorData::internal_error("the request has no sandbox", None))
}

async fn forward<T: DeserializeOwned>(method: &str, parameters: impl Serialize, call: &Call) -> Result<T, ErrorData> {
    let Route { sandbox, key, .. } = route(call)?;
    if *key == Key::Stale {
        return Err(ErrorData::invalid_params(UNKNOWN, None));
    }
    let mut parameters = serde_json::to_value(parameters).unwrap_or_default();
    // That is about the client's protocol, not the one that we speak to the sandbox.
    parameters.as_object_mut().and_then(|fields| fields.remove("_meta"));
    let answer = sandbox.ask(method, &parameters, Some(call.id.clone()));
    call.ct
        .run_until_cancelled(answer)
        .await
        .unwrap_or(Err(ErrorData::internal_error("the request was cancelled", None)))
}

fn add_key_argument(tool: &mut Tool) {
    let about = "The key that your first call returned. Without it a call gets a new, empty sandbox.";
    let argument = json!({"type": "string", "description": about, "x-mcp-header": "Sandbox"});
    let properties = Arc::make_mut(&mut tool.input_schema).entry("properties").or_insert(json!({}));
    if let Some(properties) = properties.as_object_mut() {
        properties.insert(KEY_ARGUMENT.into(), argument);
    }
}

/// A client shows the model either the text or the structured content, so both get the key and its use.
fn announce_key(result: &mut CallToolResult, key: &str) {
    let advice = format!(
        "This is a new sandbox. To keep its files and variables, pass \"{KEY_ARGUMENT}\": \"{key}\" in each later call."
    );
    let meta = &mut result.meta.get_or_insert_default().0;
    meta.insert(KEY_META.into(), key.into());
    if let Some(Value::Object(report)) = result.structured_content.as_mut().or(meta.get_mut(REPORT_META)) {
        report.insert(KEY_ARGUMENT.into(), key.into());
        report.insert(KEY_ADVICE.into(), advice.as_str().into());
    }
    result.content.push(ContentBlock::text(advice));
}

impl ServerHandler for Proxy {
    fn get_info(&self) -> ServerConfig {
        (*self.0).clone()
    }

    async fn list_tools(&self, _: Page, call: Call) -> Result<ListToolsResult, ErrorData> {
        let mut list: ListToolsResult = forward("tools/list", json!({}), &call).await?;
        for tool in list.tools.iter_mut().filter(|_| route(&call).is_ok_and(|route| route.key == Key::Absent)) {
            add_key_argument(tool);
        }
        Ok(ListToolsResult::with_all_items(list.tools))
    }

    /// rmcp asks only so as to compare `Mcp-Param-Sandbox` with the argument, which is the same for every tool.
    fn get_tool(&self, name: &str) -> Option<Tool> {
        let mut tool = Tool::new(name.to_owned(), "", JsonObject::new());
        add_key_argument(&mut tool);
        Some(tool)
    }

    async fn call_tool(&self, mut request: CallToolRequestParams, call: Call) -> Result<CallToolResponse, ErrorData> {
        if route(&call)?.key == Key::Stale {
            let advice = format!("Nothing ran: {UNKNOWN}. Leave `{KEY_ARGUMENT}` out to get a new one.");
            return Ok(CallToolResult::error(vec![ContentBlock::text(advice)]).into());
        }
        request.arguments.as_mut().and_then(|arguments| arguments.remove(KEY_ARGUMENT));
        let mut result: CallToolResult = tokio::select! {
            biased;
            result = forward("tools/call", request, &call) => result?,
            never = report_progress(&call) => match never {},
        };
        if let Key::New(key) = &route(&call)?.key {
            announce_key(&mut result, key);
        }
        Ok(result.into())
    }

    async fn list_resources(&self, _: Page, call: Call) -> Result<ListResourcesResult, ErrorData> {
        let list: ListResourcesResult = forward("resources/list", json!({}), &call).await?;
        Ok(ListResourcesResult::with_all_items(list.resources))
    }

    async fn list_resource_templates(&self, _: Page, call: Call) -> Result<ListResourceTemplatesResult, ErrorData> {
        let list: ListResourceTemplatesResult = forward("resources/templates/list", json!({}), &call).await?;
        Ok(ListResourceTemplatesResult::with_all_items(list.resource_templates))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        call: Call,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let read: ReadResourceResult = forward("resources/read", request, &call).await?;
        Ok(ReadResourceResult::new(read.contents).into())
    }

    async fn subscribe(&self, request: SubscribeRequestParams, call: Call) -> Result<(), ErrorData> {
        subscribe(&request.uri, &call).await
    }

    async fn unsubscribe(&self, request: UnsubscribeRequestParams, call: Call) -> Result<(), ErrorData> {
        forward::<Value>("resources/unsubscribe", request, &call).await.map(drop)
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let (call, wanted) = (context.request_context(), context.accepted());
        let Route { sandbox, stopping, .. } = route(call)?;
        let (mut notices, uris) =
            (sandbox.notices.subscribe(), wanted.resource_subscriptions.clone().unwrap_or_default());
        for uri in &uris {
            subscribe(uri, call).await?;
        }
        // A sandbox follows its list once it has been asked for it.
        forward::<Value>("resources/list", json!({}), call).await?;
        loop {
            let notice = tokio::select! {
                notice = notices.recv() => notice,
                () = context.cancelled() => return Ok(()),
                () = sandbox.ended.cancelled() => return Ok(()),
                () = stopping.cancelled() => return Ok(()),
            };
            let notice = match notice {
                Ok(notice) => notice,
                Err(RecvError::Lagged(_)) => continue,
                Err(RecvError::Closed) => return Ok(()),
            };
            let sent = match uris.iter().find(|uri| notice["params"]["uri"] == uri.as_str()) {
                Some(uri) => context.sink().notify_resource_updated(uri.clone()).await,
                None if notice["method"] == "notifications/resources/list_changed"
                    && wanted.resources_list_changed == Some(true) =>
                {
                    context.sink().notify_resource_list_changed().await
                }
                None => Ok(()),
            };
            sent.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        }
    }

    async fn list_prompts(&self, _: Page, call: Call) -> Result<ListPromptsResult, ErrorData> {
        let list: ListPromptsResult = forward("prompts/list", json!({}), &call).await?;
        Ok(ListPromptsResult::with_all_items(list.prompts))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, call: Call) -> Result<GetPromptResponse, ErrorData> {
        forward::<GetPromptResult>("prompts/get", request, &call).await.map(Into::into)
    }

    async fn complete(&self, request: CompleteRequestParams, call: Call) -> Result<CompleteResult, ErrorData> {
        forward("completion/complete", request, &call).await
    }
}

async fn subscribe(uri: &str, call: &Call) -> Result<(), ErrorData> {
    if route(call)?.key == Key::Absent {
        return Err(ErrorData::invalid_params("only a sandbox has resources to follow: send its key", None));
    }
    forward::<Value>("resources/subscribe", json!({"uri": uri}), call).await.map(drop)
}
