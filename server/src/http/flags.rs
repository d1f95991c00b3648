//! The network server's flags.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

use clap::Args;

#[derive(Args, Clone)]
#[command(next_help_heading = "Network server")]
pub struct HttpFlags {
    /// Serve Streamable HTTP and WebSocket, with a process and a workspace for each client. A bare port is loopback's
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "8808", value_parser = address)]
    #[arg(conflicts_with_all = ["sandbox", "add_writable_root", "add_readable_root", "config", "interpreter"])]
    pub http: Option<SocketAddr>,

    /// The bearer token that clients must send [env: HEIMDALL_TOKEN] [default: a new one, which is printed]
    #[arg(long, requires = "http")]
    token: Option<String>,

    /// A name under which clients reach the server, besides localhost and IP addresses
    #[arg(long, value_name = "NAME", requires = "http")]
    pub http_host: Vec<String>,

    /// A web origin whose pages may connect, such as https://app.example.com
    #[arg(long, value_name = "ORIGIN", requires = "http")]
    pub http_origin: Vec<String>,

    /// Clients at one time
    #[arg(long, value_name = "COUNT", default_value = "128", requires = "http", value_parser = clap::value_parser!(u16).range(1..))]
    pub max_clients: u16,

    /// How long a client may make no call before its process and files are removed
    #[arg(long, value_name = "SECONDS", default_value = "1800", requires = "http", value_parser = clap::value_parser!(u32).range(1..))]
    pub idle_timeout: u32,

    /// Start each key with this name and a dot, for a load balancer to route by
    #[arg(long, value_name = "NAME", requires = "http", value_parser = node_name)]
    pub node: Option<String>,
}

impl HttpFlags {
    pub fn token(&self) -> Option<String> {
        self.token.clone().or(std::env::var("HEIMDALL_TOKEN").ok())
    }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let addresses = text.to_socket_addrs().map_err(|error| format!("expected PORT or HOST:PORT ({error})"))?;
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or("the name has no address".into())
}

fn node_name(text: &str) -> Result<String, &'static str> {
    let is_plain =
        (1..=32).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if is_plain { Ok(text.into()) } else { Err("expected up to 32 letters, digits and dashes") }
}
