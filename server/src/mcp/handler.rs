//! The protocol's methods, each passed to the module that answers it.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CompleteRequestParams, CompleteResult, ErrorData, Implementation,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler};

use super::{Server, resources, tools};

const INSTRUCTIONS: &str = "A sandbox with Python and bash on one workspace, /workspace. Both see the same files, and \
                            each keeps its state between calls. There is no network.";

type Page = Option<PaginatedRequestParams>;
type Call = RequestContext<RoleServer>;

pub struct Handler(pub Arc<Server>);

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_completions().enable_resources().enable_tools();
        ServerConfig::new(capabilities.enable_resources_list_changed().enable_tool_list_changed().build())
            .with_server_info(Implementation::new("heimdall", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Page, _: Call) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(&self, request: CallToolRequestParams, call: Call) -> Result<CallToolResponse, ErrorData> {
        Ok(tools::call(&self.0, &request.name, request.arguments.unwrap_or_default(), &call).await.into())
    }

    async fn list_resources(&self, _: Page, _: Call) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(resources::list()))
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

    async fn complete(&self, request: CompleteRequestParams, _: Call) -> Result<CompleteResult, ErrorData> {
        Ok(CompleteResult::new(resources::complete_path(&self.0, &request.argument.value)))
    }
}
