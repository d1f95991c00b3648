//! Where the user has told npm to look. A project's `.npmrc` is not read: it may be the thing that is being vetted.

use std::path::PathBuf;
use std::{env, fs};

use data_encoding::BASE64;
use deno_npmrc::{NpmRc, NpmRegistryUrl, RegistryConfig, ResolvedNpmRc};
use heimdall_base::text;
use sys_traits::impls::RealSys;
use url::Url;

use crate::{Client, Error, Result};

fn variable(key: &str) -> Option<String> {
    let name = format!("npm_config_{key}");
    [name.to_uppercase(), name].iter().find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
}

/// The machine's and the user's files as one text, in which a later line wins.
pub fn files() -> String {
    let global = variable("globalconfig")
        .map_or(vec!["/usr/etc/npmrc".into(), "/usr/local/etc/npmrc".into()], |it| vec![it.into()]);
    let user = variable("userconfig").map(PathBuf::from).or(env::home_dir().map(|home| home.join(".npmrc")));
    let texts = global.into_iter().chain(user).filter_map(|path: PathBuf| fs::read(path).ok());
    texts.map(|content| text::decode(&content).replace('\r', "") + "\n").collect()
}

/// The registries, and a client that knows their credentials. `registry` wins over every setting but a scope's.
pub fn resolve(mut client: Client, npmrc: &str, registry: Option<&str>) -> Result<(Client, ResolvedNpmRc)> {
    // The parser's message would quote the line, which may hold a token.
    let parsed = NpmRc::parse(&RealSys, npmrc).map_err(|_| Error::invalid("your .npmrc cannot be parsed"))?;
    let default = match registry.map(String::from).or(variable("registry")) {
        Some(text) => NpmRegistryUrl { url: address(&text)?, from_env: true },
        None => NpmRegistryUrl::for_npm(&RealSys),
    };
    let mut settings = parsed.as_resolved(&default).map_err(|error| Error::invalid(format!(".npmrc: {error}")))?;
    for registry in settings.scopes.values_mut().chain([&mut settings.default_config]) {
        client = client.login_from(&mut registry.registry_url);
        // Its archives may lie outside its path.
        let mut root = registry.registry_url.clone();
        root.set_path("/");
        for under in [root, registry.registry_url.clone()] {
            client =
                header(&registry.config).into_iter().fold(client, |client, it| client.credential(under.clone(), it));
        }
    }
    for (place, config) in &settings.registry_configs {
        if let (Ok(under), Some(header)) = (Url::parse(&format!("https://{place}")), header(config)) {
            client = client.credential(under, header);
        }
    }
    let in_file = npmrc.lines().filter_map(|line| line.split_once('=')).rfind(|(key, _)| key.trim() == "cafile");
    let cafile = variable("cafile").or(in_file.map(|(_, path)| path.trim().trim_matches('"').into()));
    let roots = cafile.into_iter().chain(env::var("NODE_EXTRA_CA_CERTS")).map(PathBuf::from);
    Ok((roots.fold(client, Client::trusting), settings))
}

fn address(text: &str) -> Result<Url> {
    let url =
        Url::parse(&format!("{}/", text.trim_end_matches('/'))).ok().filter(|url| url.scheme().starts_with("http"));
    // It may hold a password.
    url.ok_or_else(|| {
        Error::invalid(format!("the registry {:?} is not an HTTP address", text.rsplit('@').next().unwrap_or("")))
    })
}

fn header(config: &RegistryConfig) -> Option<String> {
    let login = || {
        let password = BASE64.decode(config.password.as_ref()?.as_bytes()).ok()?;
        Some(BASE64.encode(&[config.username.as_ref()?.as_bytes(), b":", &password].concat()))
    };
    // A variable that is not set stays as it was written.
    let token =
        config.auth_token.as_ref().filter(|token| !token.starts_with("${")).map(|token| format!("Bearer {token}"));
    token.or_else(|| Some(format!("Basic {}", config.auth.clone().or_else(login)?)))
}
