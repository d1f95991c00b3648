//! The environment variables that decide where fetching goes.

/// For a program that starts Heimdall with only the variables that it is told to pass on.
pub const VARIABLES: &[&str] = &[
    // Proxies and root certificates.
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    // pip and uv.
    "XDG_CONFIG_HOME",
    "PIP_CONFIG_FILE",
    "PIP_INDEX_URL",
    "PIP_EXTRA_INDEX_URL",
    "PIP_FIND_LINKS",
    "PIP_NO_INDEX",
    "PIP_CERT",
    "UV_CONFIG_FILE",
    "UV_INDEX_URL",
    "UV_EXTRA_INDEX_URL",
    "UV_FIND_LINKS",
    "UV_NO_INDEX",
    "UV_CERT",
    "UV_DEFAULT_INDEX",
    "UV_INDEX",
    "UV_NO_CONFIG",
    // npm, and the tokens that an `.npmrc` usually refers to.
    "npm_config_registry",
    "NPM_CONFIG_REGISTRY",
    "npm_config_userconfig",
    "NPM_CONFIG_USERCONFIG",
    "npm_config_globalconfig",
    "NPM_CONFIG_GLOBALCONFIG",
    "npm_config_cafile",
    "NPM_CONFIG_CAFILE",
    "NODE_EXTRA_CA_CERTS",
    "NPM_TOKEN",
    "NODE_AUTH_TOKEN",
    // GitHub.
    "GITHUB_TOKEN",
    "GH_TOKEN",
];
