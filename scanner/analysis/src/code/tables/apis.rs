//! The sources and sinks of both languages, by the dotted names that imports resolve to.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::files::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Api {
    Read,
    List,
    /// Reads or writes, as its second argument says.
    Open,
    Write,
    /// Reads its first argument and writes its second.
    Copy,
    MakeFolder,
    Delete,
    Chmod,
    /// Sends its arguments and returns the reply.
    Request,
    /// Opens a connection.
    Connect,
    /// Sends its arguments over a connection.
    Send,
    Receive,
    Listen,
    /// Shows an address in the user's browser.
    Browse,
    /// Looks up a host name, which leaves the machine.
    Lookup,
    /// Runs a command line.
    Shell,
    /// Runs a program, or a command line if an option says so.
    Spawn,
    Eval,
    /// Loads a module by its name or path.
    Load,
    Deserialise,
    Template,
    Sql,
    Decode,
    Keychain,
    Dotenv,
    Getenv,
    /// The clipboard, the screen or the keyboard.
    Spy,
    /// Who and where the user is.
    Identity,
    /// Puts a descriptor in place of another.
    Redirect,
    SetUser,
    /// Interferes with other processes, or with what watches this one.
    Interfere,
    Fork,
}

/// Each row lists owners and their members. The member `.` is the owner itself.
type Table = &'static [(Api, &'static [&'static str], &'static [&'static str])];

const VERBS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options", "request", "stream", "send"];
const JS_CLIENTS: &[&str] = &["axios", "got", "ky", "superagent", "needle", "request", "phin", "undici", "gaxios"];
const JS_SOCKETS: &[&str] =
    &["net.Socket()", "http.request()", "ws()", "WebSocket()", "dgram.createSocket()", "XMLHttpRequest()"];

#[rustfmt::skip]
const JAVASCRIPT: Table = &[
    (Api::Read, &["fs"], &["readFile", "readFileSync", "createReadStream", "readJson", "readJsonSync", "readJSON"]),
    (Api::Read, &["Deno", "Bun"], &["readTextFile", "readFile", "file"]),
    (Api::List, &["fs"], &["readdir", "readdirSync", "opendir", "opendirSync", "glob", "globSync"]),
    (Api::List, &["glob", "fast-glob", "globby"], &[".", "sync", "glob", "globSync", "globby"]),
    (Api::Open, &["fs"], &["open", "openSync"]),
    (Api::Write, &["fs"], &["writeFile", "writeFileSync", "appendFile", "appendFileSync", "createWriteStream",
        "outputFile", "outputFileSync", "writeJson", "writeJsonSync", "truncate", "truncateSync"]),
    (Api::Write, &["Deno", "Bun"], &["writeTextFile", "writeFile", "write"]),
    (Api::Copy, &["fs"], &["copyFile", "copyFileSync", "cp", "cpSync", "copy", "copySync", "rename", "renameSync",
        "symlink", "symlinkSync"]),
    (Api::MakeFolder, &["fs"], &["mkdir", "mkdirSync", "mkdtemp", "mkdtempSync", "ensureDir", "ensureDirSync"]),
    (Api::Delete, &["fs"], &["rm", "rmSync", "rmdir", "rmdirSync", "unlink", "unlinkSync", "remove", "removeSync",
        "emptyDir"]),
    (Api::Delete, &["rimraf"], &[".", "sync", "rimraf", "rimrafSync"]),
    (Api::Chmod, &["fs"], &["chmod", "chmodSync", "chown", "chownSync"]),
    (Api::Request, &["fetch", "http.request", "http.get", "navigator.sendBeacon", "undici.fetch", "ofetch.ofetch"],
        &["."]),
    (Api::Request, JS_CLIENTS, &["."]),
    (Api::Request, JS_CLIENTS, VERBS),
    (Api::Connect, &["net.Socket", "ws", "WebSocket", "XMLHttpRequest", "EventSource", "eventsource",
        "dgram.createSocket", "http2.connect", "net.connect", "net.createConnection", "tls.connect",
        "net.Socket().connect", "XMLHttpRequest().open", "nodemailer.createTransport", "socket.io-client",
        "socket.io-client.io"], &["."]),
    (Api::Send, JS_SOCKETS, &["write", "end", "send"]),
    (Api::Send, &["superagent.post()", "superagent.put()", "nodemailer.createTransport()"], &["send", "attach",
        "sendMail"]),
    (Api::Receive, JS_SOCKETS, &["on", "once", "addEventListener"]),
    (Api::Listen, &["net"], &["createServer"]),
    (Api::Lookup, &["dns"], &["lookup", "resolve", "resolve4", "resolveTxt"]),
    (Api::Shell, &["child_process", "shelljs"], &["exec", "execSync"]),
    (Api::Shell, &["execa"], &["execaCommand", "execaCommandSync", "command"]),
    (Api::Spawn, &["child_process"], &["spawn", "spawnSync", "execFile", "execFileSync", "fork"]),
    (Api::Spawn, &["execa", "cross-spawn"], &[".", "sync", "execa", "execaSync", "spawn"]),
    (Api::Spawn, &["node-pty.spawn", "Bun.spawn", "Bun.spawnSync", "Deno.Command", "zx.$"], &["."]),
    (Api::Eval, &["eval", "Function", "safe-eval", "module._compile", "vm2.VM().run", "vm2.NodeVM().run"], &["."]),
    (Api::Eval, &["vm"], &["runInThisContext", "runInNewContext", "runInContext", "compileFunction", "Script"]),
    (Api::Deserialise, &["node-serialize.unserialize", "funcster.deepDeserialize"], &["."]),
    (Api::Template, &["ejs", "pug", "handlebars", "nunjucks", "lodash", "dot"], &["render", "compile", "renderString",
        "template"]),
    (Api::Decode, &["atob", "Buffer.from", "Buffer", "String.fromCharCode", "crypto.createDecipheriv",
        "crypto.createDecipher"], &["."]),
    (Api::Decode, &["zlib"], &["inflateSync", "gunzipSync", "unzipSync", "brotliDecompressSync", "inflateRawSync"]),
    (Api::Keychain, &["keytar"], &["getPassword", "findPassword", "findCredentials"]),
    (Api::Dotenv, &["dotenv.config", "dotenv.configDotenv", "process.loadEnvFile"], &["."]),
    (Api::Getenv, &["Deno.env.get"], &["."]),
    (Api::Spy, &["clipboardy.read", "clipboardy.readSync", "screenshot-desktop"], &["."]),
    (Api::Identity, &["os"], &["hostname", "userInfo", "networkInterfaces"]),
    (Api::SetUser, &["process"], &["setuid", "seteuid", "setgid"]),
];

const PY_CLIENTS: &[&str] = &["requests", "httpx", "aiohttp", "urllib3"];

#[rustfmt::skip]
const PYTHON: Table = &[
    (Api::Open, &["open", "io.open", "codecs.open", "aiofiles.open", "os.open", "gzip.open"], &["."]),
    (Api::Read, &["sqlite3.connect", "linecache.getlines", "fileinput.input", "configparser.ConfigParser().read"],
        &["."]),
    (Api::List, &["os"], &["listdir", "scandir", "walk"]),
    (Api::List, &["glob"], &["glob", "iglob"]),
    (Api::Copy, &["shutil"], &["copy", "copy2", "copyfile", "copytree", "move"]),
    (Api::Copy, &["os"], &["rename", "replace", "symlink", "link"]),
    (Api::MakeFolder, &["os"], &["mkdir", "makedirs"]),
    (Api::MakeFolder, &["tempfile"], &["mkstemp", "mkdtemp", "NamedTemporaryFile"]),
    (Api::Delete, &["os.remove", "os.unlink", "os.rmdir", "os.removedirs", "os.truncate", "shutil.rmtree"], &["."]),
    (Api::Chmod, &["os"], &["chmod", "chown"]),
    (Api::Write, &["winreg"], &["SetValueEx", "SetValue"]),
    (Api::Request, PY_CLIENTS, VERBS),
    (Api::Request, &["urllib.request", "urllib2", "urllib"], &["urlopen", "urlretrieve"]),
    (Api::Request, &["urllib.request.build_opener().open", "http.client.HTTPConnection().request"], &["."]),
    (Api::Connect, &["socket.socket", "socket.create_connection", "socket.socket().connect",
        "socket.socket().connect_ex", "http.client.HTTPConnection", "http.client.HTTPSConnection", "smtplib.SMTP",
        "smtplib.SMTP_SSL", "ftplib.FTP", "websockets.connect", "websocket.create_connection",
        "asyncio.open_connection", "telnetlib.Telnet", "paramiko.SSHClient().connect", "requests.Session",
        "httpx.Client", "httpx.AsyncClient", "aiohttp.ClientSession"], &["."]),
    (Api::Send, &["socket.socket()", "websockets.connect()", "websocket.create_connection()"], &["send", "sendall",
        "sendto", "sendfile"]),
    (Api::Send, &["smtplib.SMTP()", "ftplib.FTP()"], &["sendmail", "send_message", "storbinary", "storlines"]),
    (Api::Receive, &["socket.socket()", "websockets.connect()", "websocket.create_connection()"], &["recv", "recvfrom",
        "makefile"]),
    (Api::Receive, &["http.client.HTTPConnection().getresponse"], &["."]),
    (Api::Listen, &["socket.socket().listen", "socket.create_server", "socketserver.TCPServer", "asyncio.start_server",
        "socketserver.ThreadingTCPServer", "http.server.HTTPServer", "http.server.ThreadingHTTPServer",
        "websockets.serve"], &["."]),
    (Api::Browse, &["webbrowser"], &["open", "open_new", "open_new_tab"]),
    (Api::Lookup, &["socket.gethostbyname", "socket.getaddrinfo", "dns.resolver.resolve", "dns.resolver.query"],
        &["."]),
    (Api::Shell, &["os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput", "commands.getoutput",
        "asyncio.create_subprocess_shell", "pexpect.run", "pexpect.spawn"], &["."]),
    (Api::Spawn, &["subprocess"], &["run", "call", "check_call", "check_output", "Popen"]),
    (Api::Spawn, &["os"], &["execv", "execve", "execvp", "execvpe", "execl", "execlp", "spawnl", "spawnv",
        "posix_spawn", "startfile"]),
    (Api::Spawn, &["asyncio.create_subprocess_exec", "pty.spawn", "anyio.run_process"], &["."]),
    (Api::Eval, &["eval", "exec", "execfile", "types.FunctionType", "code.InteractiveInterpreter().runsource"],
        &["."]),
    (Api::Deserialise, &["pickle", "cPickle", "_pickle", "dill", "cloudpickle", "marshal", "joblib"], &["load",
        "loads", "Unpickler"]),
    (Api::Deserialise, &["yaml.load", "yaml.load_all", "yaml.unsafe_load", "jsonpickle.decode", "shelve.open",
        "pandas.read_pickle"], &["."]),
    (Api::Template, &["jinja2.Template", "jinja2.Environment().from_string", "mako.template.Template",
        "flask.render_template_string", "django.template.Template", "tornado.template.Template"], &["."]),
    (Api::Decode, &["base64"], &["b64decode", "urlsafe_b64decode", "standard_b64decode", "b32decode", "b16decode",
        "b85decode", "a85decode", "decodebytes"]),
    (Api::Decode, &["zlib", "gzip", "bz2", "lzma"], &["decompress"]),
    (Api::Decode, &["bytes.fromhex", "bytearray.fromhex", "binascii.unhexlify", "binascii.a2b_base64", "codecs.decode",
        "chr", "cryptography.fernet.Fernet().decrypt"], &["."]),
    (Api::Keychain, &["keyring"], &["get_password", "get_credential"]),
    (Api::Keychain, &["browser_cookie3"], &["load", "chrome", "firefox"]),
    (Api::Dotenv, &["dotenv"], &["load_dotenv", "dotenv_values"]),
    (Api::Getenv, &["os.getenv"], &["."]),
    (Api::Spy, &["pyperclip.paste", "pyperclip.copy", "PIL.ImageGrab.grab", "pyautogui.screenshot", "mss.mss",
        "pynput.keyboard.Listener", "keyboard.record", "keyboard.on_press", "keyboard.hook", "cv2.VideoCapture",
        "sounddevice.rec", "pyaudio.PyAudio"], &["."]),
    (Api::Identity, &["socket.gethostname", "socket.getfqdn", "getpass.getuser", "os.getlogin", "os.uname",
        "platform.node", "platform.uname", "uuid.getnode", "pwd.getpwall", "psutil.process_iter", "psutil.users",
        "psutil.net_if_addrs"], &["."]),
    (Api::Redirect, &["os.dup2"], &["."]),
    (Api::SetUser, &["os"], &["setuid", "seteuid", "setreuid", "setgid"]),
    (Api::Fork, &["os.fork"], &["."]),
    (Api::Load, &["__import__", "importlib.import_module", "runpy.run_path", "runpy.run_module", "ctypes.CDLL",
        "importlib.util.spec_from_file_location", "importlib.machinery.SourceFileLoader"], &["."]),
    (Api::Interfere, &["os.kill", "os.killpg", "psutil.Process().kill", "psutil.Process().terminate", "sys.settrace",
        "logging.disable", "ctypes.memmove"], &["."]),
];

/// Names that behave as another does.
#[rustfmt::skip]
const ALIASES: &[(&str, &[&str])] = &[
    ("", &["globalThis", "global", "window", "self", "builtins", "__builtins__", "__builtin__"]),
    ("fs", &["fs/promises", "fs.promises", "fs-extra", "graceful-fs"]),
    ("dns", &["dns/promises", "dns.promises"]),
    ("http.request", &["https.request"]),
    ("http.get", &["https.get"]),
    ("fetch", &["node-fetch", "cross-fetch", "isomorphic-fetch", "node-fetch-native"]),
    ("axios", &["axios.create()"]),
    ("got", &["got.extend()", "got.got"]),
    ("ky", &["ky.create()", "ky.extend()"]),
    ("ws", &["ws.WebSocket"]),
    ("net.Socket()", &["net.connect()", "net.createConnection()", "tls.connect()", "net.Socket().connect()"]),
    ("require", &["module.createRequire()", "module.require", "process.mainModule.require",
        "process.getBuiltinModule"]),
    ("process.env", &["Bun.env", "Deno.env.toObject()"]),
    ("os.environ", &["os.environb"]),
    ("configparser.ConfigParser()", &["configparser.RawConfigParser()"]),
    ("requests", &["requests.Session()", "requests.session()", "requests.sessions.Session()"]),
    ("httpx", &["httpx.Client()", "httpx.AsyncClient()"]),
    ("aiohttp", &["aiohttp.ClientSession()"]),
    ("urllib3", &["urllib3.PoolManager()"]),
    ("socket.socket()", &["socket.create_connection()", "socket.create_server()", "socket.socket().accept()",
        "ssl.wrap_socket()", "ssl.create_default_context().wrap_socket()"]),
    ("http.client.HTTPConnection()", &["http.client.HTTPSConnection()"]),
    ("smtplib.SMTP()", &["smtplib.SMTP_SSL()"]),
    ("pathlib.Path()", &["pathlib.Path.home()", "pathlib.Path.cwd()", "pathlib.Path().expanduser()",
        "pathlib.Path().resolve()", "pathlib.Path().joinpath()", "pathlib.Path().parent"]),
];

fn index(table: Table) -> HashMap<String, Api> {
    let mut names = HashMap::default();
    for &(api, owners, members) in table {
        for &owner in owners {
            let name = |member| if member == "." { owner.to_owned() } else { format!("{owner}.{member}") };
            names.extend(members.iter().map(|&member| (name(member), api)));
        }
    }
    names
}

pub fn by_name(language: Language, name: &str) -> Option<Api> {
    static INDEX: LazyLock<[HashMap<String, Api>; 2]> = LazyLock::new(|| [index(JAVASCRIPT), index(PYTHON)]);
    INDEX[usize::from(language == Language::Python)].get(name).copied()
}

/// Methods whose name tells what they do, whatever their receiver is.
pub fn by_method(language: Language, name: &str) -> Option<Api> {
    Some(match (language, name) {
        (Language::Python, "read_text" | "read_bytes") => Api::Read,
        (Language::Python, "iterdir" | "rglob" | "glob") => Api::List,
        (Language::Python, "write_text" | "write_bytes" | "touch") => Api::Write,
        (Language::Python, "mkdir") => Api::MakeFolder,
        (Language::Python, "unlink" | "rmdir") => Api::Delete,
        (Language::Python, "chmod") => Api::Chmod,
        (Language::Python, "open") => Api::Open,
        (Language::Python, "execute" | "executemany" | "executescript" | "read_sql" | "read_sql_query") => Api::Sql,
        (Language::JavaScript, "query" | "execute" | "prepare" | "$queryRawUnsafe" | "$executeRawUnsafe") => Api::Sql,
        _ => return None,
    })
}

pub fn canonical(name: String) -> String {
    static INDEX: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        ALIASES.iter().flat_map(|&(name, others)| others.iter().map(move |&other| (other, name))).collect()
    });
    INDEX.get(name.as_str()).map_or(name, |&name| name.into())
}

pub fn module_name(specifier: &str) -> String {
    let name = specifier.strip_prefix("node:").unwrap_or(specifier);
    if name.ends_with("/keytar") { "keytar".into() } else { canonical(name.into()) }
}

pub fn member(owner: &str, name: &str) -> Option<String> {
    match name {
        "default" | "call" | "apply" | "__dict__" if owner != "subprocess" => Some(owner.into()),
        _ if owner.is_empty() => Some(canonical(name.into())),
        _ => (owner.len() + name.len() < 120).then(|| canonical([owner, ".", name].concat())),
    }
}

pub fn imports(name: &str) -> bool {
    matches!(name, "require" | "__import__" | "importlib.import_module")
}

pub fn is_environment(name: &str) -> bool {
    matches!(name, "process.env" | "os.environ")
}

pub fn returns_its_argument(name: &str) -> bool {
    matches!(name, "promisify" | "partial" | "freeze" | "__toESM" | "__importDefault" | "__importStar")
}
