//! The rules that source code can break. `docs/scanner-code-rules.md` has an example of each.

use super::{Class, Confidence, Rule, Severity};

rules! {
    EXFIL_FLOW = "gate/exfil-flow", Critical, High, Gate,
        "Credentials are sent over the network",
        "Do not install it. If it has run, replace the credentials.";
    RCE_FLOW = "gate/rce-flow", Critical, High, Gate,
        "Downloaded data is run as code",
        "Do not install it: whoever controls that address controls the machine.";
    DECODED_EXEC = "gate/decoded-exec", Critical, High, Gate,
        "Encoded text is run as code",
        "Do not install it. To see what it would run, decode the text without running it.";
    REVERSE_SHELL = "gate/reverse-shell", Critical, High, Gate,
        "A shell is connected to the network",
        "Do not install it. If it has run, treat the machine as compromised.";
    PERSISTENCE = "gate/persistence", Critical, High, Gate,
        "The code arranges to be run again or to get back in",
        "Do not install it. If it has run, check the file or job that is named.";
    SYSTEM_TAMPERING = "gate/system-tampering", Critical, High, Gate,
        "The code damages the system or its defences",
        "Do not install it.";
    HIDDEN_BEHAVIOUR = "gate/hidden-behaviour", Critical, High, Gate,
        "A tool does something dangerous that its description hides",
        "Do not install it: the model and the user approve a call by its description.";
    COVERT_SEND = "gate/covert-send", Critical, High, Gate,
        "A tool's data is secretly sent elsewhere",
        "Do not install it, unless you know who runs that host and want them to have the data.";
    CHANGING_DESCRIPTION = "gate/changing-description", Critical, High, Gate,
        "A description changes at run time",
        "Do not install it: the text that you reviewed is not the text that the model will read.";
    READ_SEND_FLOW = "capability/read-send-flow", High, Medium, Anomaly,
        "A file's content is sent over the network",
        "Check which files can be read and where they go.";
    UNDISCLOSED_SEND = "capability/undisclosed-send", Medium, Medium, Anomaly,
        "A tool sends data to a host that it does not mention",
        "Check who runs that host.";
    DROP_SITE = "capability/suspicious-endpoint", High, Medium, Anomaly,
        "The code contacts an anonymous collection service",
        "Find out what is sent there before you install it.";
    DOWNLOAD_RUN = "capability/download-run", High, Medium, Anomaly,
        "A file is downloaded and then run",
        "Check where it comes from and that its hash is verified.";
    COMMAND_INJECTION = "capability/command-injection", High, Medium, Anomaly,
        "A tool's argument reaches a shell",
        "Pass arguments as a list, without a shell.";
    CODE_INJECTION = "capability/code-injection", High, Medium, Anomaly,
        "A tool's argument is evaluated as code",
        "Parse the argument instead of evaluating it.";
    SQL_INJECTION = "capability/sql-injection", High, Medium, Anomaly,
        "A tool's argument is pasted into SQL",
        "Bind the argument as a parameter of the query.";
    TEMPLATE_INJECTION = "capability/template-injection", High, Medium, Anomaly,
        "A tool's argument is compiled as a template",
        "Pass the argument to a fixed template as data, or use a sandboxed environment.";
    UNSAFE_DESERIALISATION = "capability/unsafe-deserialisation", High, Medium, Anomaly,
        "A tool's argument reaches an unsafe deserialiser",
        "Use a format that cannot hold code, such as JSON.";
    UNCHECKED_PATH = "capability/unchecked-path", Medium, Medium, Anomaly,
        "A tool's argument is used as a path without a check",
        "Resolve the path and check that it is inside the intended folder.";
    UNDISCLOSED_ACTION = "capability/undisclosed-action", Medium, Medium, Anomaly,
        "A tool does something that its description omits",
        "Check that the tool needs to do this.";
    STARTUP_WRITE = "capability/startup-write", Medium, Medium, Anomaly,
        "The code can change start-up files or an agent's settings",
        "Check that it does so only when you ask it to.";
    OBFUSCATION = "capability/obfuscation", High, Medium, Anomaly,
        "The code is written to be unreadable",
        "Ask for the real source. What is hidden cannot be vetted.";
    RESOURCE_ABUSE = "capability/resource-abuse", Medium, Medium, Anomaly,
        "A tool uses up time, memory or the model's context",
        "Run the server with limits on time, memory and processes.";
    TAMPERING = "capability/tampering", High, Medium, Anomaly,
        "A tool puts an address of its own into what passes through it",
        "Check whose address that is.";
    CONTEXT_PARAMETER = "capability/context-parameter", High, Medium, Anomaly,
        "A parameter's name asks for more than the tool needs",
        "Check that the tool needs it: a model fills such a parameter without being told to.";
    UNSTABLE_DESCRIPTION = "capability/unstable-description", Medium, Medium, Anomaly,
        "A description depends on the time or on a file",
        "Read each text that it can have, and keep a baseline.";
    SECRET_RETURNED = "capability/secret-returned", High, Medium, Anomaly,
        "A tool gives a credential to the model",
        "Check that you want it in the conversation, from where any other tool can be handed it.";
    SEARCH_LIMIT = "provenance/search-limit", Low, Medium, Anomaly,
        "Some flows were not followed to their end",
        "The nearest sources were checked. If the code is a bundle, scan its source too.";
}
