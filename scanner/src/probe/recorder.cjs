// Preloaded into a Node server by `heimdall validate`. It notes each capability that is used, once.
"use strict";

const fs = require("node:fs");
const { resolve, basename, sep } = require("node:path");
const { fileURLToPath } = require("node:url");

const { HEIMDALL_RECORD: record, HEIMDALL_OWN: own, npm_lifecycle_event: stage } = process.env;
const SECRETS = /[\\/]\.(ssh|aws|gnupg|kube|npmrc|netrc|pypirc|git-credentials|docker|config[\\/]gcloud)([\\/]|$)|id_(rsa|ed25519)/;
const seen = new Set();

function start() {
  const { writeSync } = fs;
  const descriptor = fs.openSync(record, "a");
  const note = (capability) => {
    if (!seen.has(capability)) writeSync(descriptor, `${capability}\n`);
    seen.add(capability);
  };
  note("started");

  // Node reads modules and variables for its own ends.
  const isNodeItself = (below) => {
    const [holder, { prepareStackTrace, stackTraceLimit }] = [{}, Error];
    Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 2 });
    Error.captureStackTrace(holder, below);
    const file = holder.stack.map((frame) => frame.getFileName()).find(Boolean);
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    return file?.startsWith("node:");
  };
  const watch = (holder, names, observe) => {
    for (const name of names.split(" ").flatMap((it) => [it, `${it}Sync`])) {
      if (typeof holder[name] !== "function") continue;
      const handler = {
        apply(original, self, given) {
          try {
            observe(given, handler.apply);
          } catch {
            // Arguments that make no sense are for the function itself to refuse.
          }
          return Reflect.apply(original, self, given);
        },
      };
      holder[name] = new Proxy(holder[name], handler);
    }
  };

  const touch = (writes) => ([file, flags], below) => {
    if (typeof file === "number" || isNodeItself(below)) return;
    const path = resolve(file instanceof URL ? fileURLToPath(file) : String(file));
    if (SECRETS.test(path)) note("secret-access");
    if (/^\.env(\.|$)/.test(basename(path))) note("dotenv-access");
    const isOwn = path.includes(`${sep}node_modules${sep}`) || (own && (path + sep).startsWith(own + sep));
    if (writes ?? (typeof flags === "number" ? flags & 3 : typeof flags === "string" && /[wa+]/.test(flags))) note("fs-write");
    else if (!isOwn) note("fs-read");
  };
  for (const files of [fs, fs.promises]) {
    watch(files, "readFile readdir opendir createReadStream", touch(false));
    watch(files, "writeFile appendFile createWriteStream mkdir rm rmdir unlink rename copyFile cp truncate chmod symlink", touch(true));
    watch(files, "open", touch(undefined));
  }
  const online = () => note("net-egress");
  watch(require("node:net").Socket.prototype, "connect", online);
  watch(require("node:dgram").Socket.prototype, "send", online);
  watch(globalThis, "fetch", online);
  watch(require("node:child_process"), "spawn exec execFile fork", () => note("exec"));
  watch(require("node:child_process").ChildProcess.prototype, "spawn", () => note("exec"));
  watch(require("node:vm"), "runInContext runInNewContext runInThisContext compileFunction", (_, below) => {
    if (!isNodeItself(below)) note("dynamic-eval");
  });
  watch(process, "loadEnvFile", () => note("dotenv-access"));
  require("node:module").syncBuiltinESMExports();

  // Wrapping `eval` would change its scope. The debugger sees its code, and that of `new Function`, as a nameless script.
  const session = new (require("node:inspector").Session)();
  session.connect();
  session.post("Debugger.enable");
  session.post("Debugger.setSkipAllPauses", { skip: true });
  session.on("Debugger.scriptParsed", ({ params }) => {
    const caller = params.stackTrace?.callFrames[0]?.url;
    if (!params.url && caller && !caller.startsWith("node:")) note("dynamic-eval");
  });

  const variables = {
    get(target, name) {
      if (!seen.has("env-access") && !isNodeItself(variables.get)) note("env-access");
      return target[name];
    },
    set: (target, name, value) => Reflect.set(target, name, value),
  };
  process.env = new Proxy(process.env, variables);
}

// npm, and the install hooks that it runs, are not the server.
const isInstalling = /^np[mx](-cli\.js)?$/.test(basename(process.argv[1] ?? "")) || (stage && stage !== "npx");
if (record && !isInstalling) start();
