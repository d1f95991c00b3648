//! Telling the client when files change, whether guest code or the host changed them.
//!
//! It looks at what the client asked about now and then. Watching the tree would cost as much as the tree is large.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{ErrorData, ResourceUpdatedNotificationParam, SubscriptionFilter};
use rmcp::service::SubscriptionContext;
use rmcp::{Peer, RoleServer};
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use super::{Server, resources};

const INTERVAL: Duration = Duration::from_millis(250);
const MAX_SUBSCRIPTIONS: usize = 1000;

/// What one listener wants to hear of, and how each thing looked when it last heard.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Interests {
    resources: BTreeMap<String, u64>,
    list: Option<u64>,
}

#[derive(Default)]
pub struct Subscriptions {
    /// Those of a client from before protocol 2026-07-28, which asks for each by a request.
    pub interests: Mutex<Interests>,
    wanted: tokio::sync::Notify,
    /// Those of each `subscriptions/listen` that is being acknowledged.
    starting: Mutex<Vec<(SubscriptionFilter, Result<Interests, ErrorData>)>>,
}

impl Interests {
    fn add(&mut self, server: &Server, uri: &str) -> Result<(), ErrorData> {
        if self.resources.len() >= MAX_SUBSCRIPTIONS {
            return Err(ErrorData::invalid_params(
                format!("at most {MAX_SUBSCRIPTIONS} resources can be subscribed to"),
                None,
            ));
        }
        resources::source(uri)?;
        self.resources.insert(uri.into(), fingerprint(server, uri));
        Ok(())
    }

    /// The resources that changed, and whether their list did.
    fn changes(&mut self, server: &Server) -> (Vec<String>, bool) {
        let renew = |old: &mut u64, new| std::mem::replace(old, new) != new;
        let changed = self
            .resources
            .iter_mut()
            .filter_map(|(uri, old)| renew(old, fingerprint(server, uri)).then(|| uri.clone()));
        (changed.collect(), self.list.as_mut().is_some_and(|old| renew(old, fingerprint(server, resources::FILES))))
    }
}

fn fingerprint(server: &Server, uri: &str) -> u64 {
    let path = resources::source(uri).ok().flatten().and_then(|path| server.resolve(&path).ok());
    let file = path.and_then(|path| server.session.fs().metadata(path).ok());
    let mut hasher = DefaultHasher::new();
    file.map(|file| (file.inode, file.len, file.modified, file.changed)).hash(&mut hasher);
    hasher.finish()
}

impl Subscriptions {
    pub fn new(interests: Interests) -> Self {
        Self { interests: Mutex::new(interests), ..Self::default() }
    }
}

impl Server {
    pub fn subscribe(&self, uri: &str) -> Result<(), ErrorData> {
        self.follow_the_list();
        self.subscriptions.interests.lock().add(self, uri)
    }

    pub fn unsubscribe(&self, uri: &str) {
        self.subscriptions.interests.lock().resources.remove(uri);
    }

    /// A client that never looks at resources is spared the notices.
    pub fn follow_the_list(&self) {
        self.subscriptions.interests.lock().list.get_or_insert_with(|| fingerprint(self, resources::FILES));
        self.subscriptions.wanted.notify_one();
    }

    pub async fn notify_subscriber(self: Arc<Self>, peer: Peer<RoleServer>) -> Result<(), rmcp::ServiceError> {
        if self.subscriptions.interests.lock().list.is_none() {
            self.subscriptions.wanted.notified().await;
        }
        loop {
            sleep(INTERVAL).await;
            let (changed, list_changed) = self.subscriptions.interests.lock().changes(&self);
            for uri in changed {
                peer.notify_resource_updated(ResourceUpdatedNotificationParam::new(uri)).await?;
            }
            if list_changed {
                peer.notify_resource_list_changed().await?;
            }
        }
    }

    /// Notes how things look before the acknowledgement, because the client may change them before `listen` starts.
    pub fn prepare_to_listen(&self, filter: &SubscriptionFilter) {
        let list = (filter.resources_list_changed == Some(true)).then(|| fingerprint(self, resources::FILES));
        let mut interests = Interests { list, ..Interests::default() };
        let added = filter.resource_subscriptions.iter().flatten().try_for_each(|uri| interests.add(self, uri));
        self.subscriptions.starting.lock().push((filter.clone(), added.map(|()| interests)));
    }

    /// Serves `subscriptions/listen`, which stays open. After a renewal the next process takes it up.
    pub async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let prepared =
            self.subscriptions.starting.lock().extract_if(.., |(filter, _)| *filter == *context.requested()).next();
        let (_, interests) =
            prepared.ok_or_else(|| ErrorData::internal_error("the subscription was not prepared", None))?;
        let mut interests = interests?;
        let gone = |error| ErrorData::internal_error(format!("{error}"), None);
        loop {
            tokio::select! {
                () = sleep(INTERVAL) => {}
                () = context.cancelled() => return Ok(()),
                () = self.wire.input_ended() => return Ok(()),
                () = self.closing.cancelled() => {
                    return if self.is_renewing() { self.defer(context.request_context()).await } else { Ok(()) };
                }
            }
            let (changed, list_changed) = interests.changes(self);
            for uri in changed {
                context.sink().notify_resource_updated(uri).await.map_err(gone)?;
            }
            if list_changed {
                context.sink().notify_resource_list_changed().await.map_err(gone)?;
            }
        }
    }
}
