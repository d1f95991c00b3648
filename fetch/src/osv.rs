//! OSV's service: which advisories apply to each version, and what each says.

use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use crate::{Client, Error, Request, Result, shown};

pub const ADDRESS: &str = "https://api.osv.dev/";
const TIME: Duration = Duration::from_secs(12);
/// The most that the service takes in one request.
const BATCH: usize = 1000;
const MAX_PAGES: usize = 20;

pub struct Osv {
    pub client: Client,
    pub address: Url,
}

impl Osv {
    /// The ids for each ecosystem, name and version.
    pub fn ids(&self, packages: &[[&str; 3]]) -> Result<Vec<Vec<String>>> {
        let mut ids = vec![Vec::new(); packages.len()];
        let query = |[ecosystem, name, version]: &[&str; 3]| json!({"package": {"name": name, "ecosystem": ecosystem}, "version": version});
        let mut open: Vec<_> = packages.iter().map(query).enumerate().collect();
        for _ in 0..MAX_PAGES {
            let mut unfinished = Vec::new();
            for batch in open.chunks(BATCH) {
                let queries: Vec<_> = batch.iter().map(|(_, query)| query).collect();
                let body = json!({ "queries": queries }).to_string().into();
                let answer = self.ask(self.client.post(self.url(&["querybatch"]), "application/json", body))?;
                let results =
                    answer["results"].as_array().filter(|it| it.len() == batch.len()).ok_or_else(|| self.odd())?;
                for ((index, query), result) in batch.iter().zip(results) {
                    let found = result["vulns"].as_array().into_iter().flatten();
                    ids[*index].extend(found.filter_map(|it| it["id"].as_str()).map(String::from));
                    if let Some(token) = result["next_page_token"].as_str().filter(|token| !token.is_empty()) {
                        let mut query = query.clone();
                        query["page_token"] = token.into();
                        unfinished.push((*index, query));
                    }
                }
            }
            open = unfinished;
            if open.is_empty() {
                return Ok(ids);
            }
        }
        Err(Error::invalid(format!("{} has more than {MAX_PAGES} pages of answers", shown(&self.address))))
    }

    pub fn record(&self, id: &str) -> Result<Value> {
        Some(self.ask(self.client.get(self.url(&["vulns", id])))?)
            .filter(|it| it["id"].is_string())
            .ok_or_else(|| self.odd())
    }

    fn url(&self, path: &[&str]) -> Url {
        let mut url = self.address.clone();
        _ = url.path_segments_mut().map(|mut segments| _ = segments.pop_if_empty().push("v1").extend(path));
        url
    }

    fn ask(&self, request: Request) -> Result<Value> {
        serde_json::from_slice(&request.time(TIME).max_bytes(32 << 20).send()?.body).map_err(|_| self.odd())
    }

    fn odd(&self) -> Error {
        Error::invalid(format!("{} did not answer as OSV does", shown(&self.address)))
    }
}
