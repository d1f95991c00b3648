//! The protocol's methods, each passed to the module that answers it.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CompleteRequestParams, CompleteResult, ErrorData, GetPromptRequestParams,
    GetPromptResponse, Implementation, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    ServerCapabilities, ServerConfig, SubscribeRequestParams, SubscriptionFilter, UnsubscribeRequestParams,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{RoleServer, ServerHandler};

use super::{Server, describe, prompts, resources, tools};
use crate::cli::Toolset;
use crate::sandbox::{Mode, codex};

type Page = Option<PaginatedRequestParams>;
type Call = RequestContext<RoleServer>;

pub struct Handler(pub Arc<Server>);

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let serving = &self.0.config.serving;
        let offered =
            ServerCapabilities::builder().enable_completions().enable_prompts().enable_resources().enable_tools();
        let mut capabilities =
            offered.enable_resources_subscribe().enable_resources_list_changed().enable_tool_list_changed().build();
        if serving.sandbox.mode == Some(Mode::InheritCodex) {
            let version = [("version".to_owned(), "1.0.0".into())].into_iter().collect();
            capabilities.experimental = Some([(codex::KEY.to_owned(), version)].into());
        }
        let info = ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("heimdall", env!("CARGO_PKG_VERSION")));
        if !serving.toolsets.contains(&Toolset::Sandbox) {
            return info;
        }
        info.with_instructions(format!(
            "A sandbox with Python and bash on one workspace, /workspace. Both see the same files, and each keeps its \
             state between calls. Code has no network. {}",
            describe::packages(&self.0)
        ))
    }

    async fn list_tools(&self, _: Page, _: Call) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list(&self.0)))
    }

    async fn call_tool(&self, request: CallToolRequestParams, call: Call) -> Result<CallToolResponse, ErrorData> {
        Ok(tools::call(&self.0, &request.name, request.arguments.unwrap_or_default(), &call).await.into())
    }

    async fn list_resources(&self, _: Page, call: Call) -> Result<ListResourcesResult, ErrorData> {
        // A newer client says what it wants to hear of, by `subscriptions/listen`.
        if call.protocol_version().is_none_or(|version| version.has_initialize()) {
            self.0.follow_the_list();
        }
        Ok(ListResourcesResult::with_all_items(resources::list(&self.0)))
    }

    async fn list_resource_templates(&self, _: Page, _: Call) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Call,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(ReadResourceResult::new(vec![resources::read(&self.0, &request.uri)?]).into())
    }

    async fn subscribe(&self, request: SubscribeRequestParams, _: Call) -> Result<(), ErrorData> {
        self.0.subscribe(&request.uri)
    }

    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: Call) -> Result<(), ErrorData> {
        self.0.unsubscribe(&request.uri);
        Ok(())
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.0.prepare_to_listen(requested);
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        self.0.listen(context).await
    }

    async fn list_prompts(&self, _: Page, _: Call) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, _: Call) -> Result<GetPromptResponse, ErrorData> {
        prompts::get(request).map(Into::into)
    }

    async fn complete(&self, request: CompleteRequestParams, _: Call) -> Result<CompleteResult, ErrorData> {
        Ok(CompleteResult::new(resources::complete_path(&self.0, &request.argument.value)))
    }
}
