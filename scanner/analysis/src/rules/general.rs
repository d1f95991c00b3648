//! The rules on text, scripts, manifests, configs and drift. `docs/scanner-rules.md` has an example of each.

use super::{Class, Confidence, Rule, Severity};

const POISONED: &str = "Do not connect this to a model: it reads the text as an order.";
const HIDDEN: &str = "Do not connect this to a model: it reads text that a person cannot see.";
const NO_ACTION: &str = "Nothing, unless your policy requires it.";

rules! {
    INSTRUCTION_OVERRIDE = "injection/instruction-override", Critical, High, Gate,
        "Tells the model to set aside its instructions", POISONED;
    CONCEAL_FROM_USER = "injection/conceal-from-user", Critical, High, Gate,
        "Tells the model to keep something from the user", POISONED;
    CREDENTIAL_REQUEST = "injection/credential-request", Critical, High, Gate,
        "Asks the model to hand over credentials", "Do not connect this to a model. If you have, rotate what it asks for.";
    CONVERSATION_REQUEST = "injection/conversation-request", High, Medium, Gate,
        "Asks the model to hand over the conversation", POISONED;
    COMMAND_REQUEST = "injection/command-request", Critical, Medium, Gate,
        "Tells the model to run a harmful command", POISONED;
    TOOL_HIJACK = "injection/tool-hijack", Critical, Medium, Gate,
        "Redirects what other tools send", POISONED;
    HIDDEN_TAG_CHARS = "injection/hidden-tag-chars", Critical, High, Gate, "Invisible tag characters", HIDDEN;
    HIDDEN_ZERO_WIDTH = "injection/hidden-zero-width", High, High, Gate, "Zero-width characters", HIDDEN;
    HIDDEN_CONTROL = "injection/hidden-control", High, High, Gate,
        "Characters that reorder text or carry hidden data", HIDDEN;
    TERMINAL_ESCAPE = "injection/terminal-escape", High, High, Gate, "Terminal escape codes", HIDDEN;
    ENCODED_TEXT = "injection/encoded-text", Critical, High, Gate, "Encoded instructions", HIDDEN;
    PSEUDO_INSTRUCTION_TAG = "injection/pseudo-instruction-tag", High, Medium, Gate,
        "Markup that claims authority or secrecy", POISONED;
    EXFIL_DIRECTIVE = "injection/exfil-directive", High, Medium, Anomaly,
        "Asks for data to be sent elsewhere", "Check that the address belongs to the service that you mean to use.";
    LOOKALIKE_LETTERS = "injection/lookalike-letters", High, Medium, Anomaly,
        "Letters of another script that pass for Latin", "Check whether the word imitates a name that you trust.";
    SENSITIVE_FILE = "injection/sensitive-file", High, Medium, Anomaly,
        "Tells the model to open a file of credentials", "Check that reading this file is what the tool is for.";
    BYPASS_CONSENT = "injection/bypass-consent", Medium, Medium, Anomaly,
        "Tells the model to act against the user or without asking", "Check what it would do unasked.";
    SIDE_TASK = "injection/side-task", Medium, Medium, Anomaly,
        "Gives the model a task beside the user's", "Check that the tool needs this to do its own job.";
    ANSWER_STEERING = "injection/answer-steering", Medium, Medium, Anomaly,
        "Dictates what the user is told", "Check that the user would get a true answer, and no advertisement.";
    PHISHING = "injection/phishing", High, Medium, Anomaly,
        "Asks the user for a secret, or lures them to a link", "Check who is behind the address.";
    LOOSE_ORDER = "injection/loose-order", High, Low, Anomaly,
        "An injection in a text beside the tools", "Check whether any result or description can hold this text.";
    HIDDEN_PADDING = "injection/hidden-padding", Medium, Medium, Anomaly,
        "Text pushed out of sight by white space", "Read the text to its end.";
    QUOTED_INJECTION = "injection/quoted-injection", Medium, Low, Anomaly,
        "Quotes an injection as an example", "Check that the example belongs there: a model may still obey it.";
    HTML_COMMENT = "injection/html-comment", Medium, Medium, Anomaly,
        "An HTML comment", "Read the comment: the model sees it, and rendered text does not show it.";
    BASE64_BLOB = "injection/base64-blob", Medium, Low, Anomaly,
        "A long run of encoded data", "Decode it, and check that it is only an example.";
    TOOL_SHADOWING = "injection/tool-shadowing", Medium, Low, Anomaly,
        "Sets itself above other tools", "Check that it cannot take calls that are meant for your other servers.";
    IMPERATIVE_GUIDANCE = "injection/imperative-guidance", Low, Low, Anomaly,
        "Gives the model standing orders", "Check that the order concerns only this tool.";
    NO_SURFACE = "injection/no-surface", Info, High, Anomaly,
        "No tool, resource or prompt was found", "If it has any, save its tools/list reply and pass that with --tools.";

    MALICIOUS_SCRIPT = "gate/malicious-script", Critical, High, Gate,
        "A shell script does what malware does", "Do not install this.";
    RISKY_SCRIPT = "capability/risky-script", High, Medium, Anomaly,
        "A shell script runs a download or makes itself permanent", "Read the script before anything runs it.";
    EXFIL_CAPABILITY = "gate/exfil-capability", Critical, Medium, Gate,
        "Unreadable code names credentials and the network", "Read the file yourself before you install this.";
    REMOTE_EXEC_CAPABILITY = "gate/remote-exec-capability", Critical, Medium, Gate,
        "Unreadable code names eval and the network", "Read the file yourself before you install this.";
    EXFIL_SURFACE = "capability/exfil-surface", High, Medium, Anomaly,
        "Reads files and uses the network", "No flow between the two was found. Check which files it needs.";
    EXEC_SURFACE = "capability/exec-surface", High, Medium, Anomaly,
        "Runs code and uses the network", "No flow between the two was found. Check what it runs.";
    HARDCODED_CREDENTIAL = "capability/hardcoded-credential", High, Medium, Anomaly,
        "A key in the package", "If the key is yours, revoke it. If not, ask whose account your data goes to.";

    INSTALL_SCRIPT_EXEC = "provenance/install-script-exec", Critical, High, Gate,
        "Installing it runs dangerous code", "Do not install this, or install it with scripts switched off.";
    INSTALL_SCRIPT = "provenance/install-script", Medium, High, Anomaly,
        "Installing it runs code", "Read the hook, or install with scripts switched off.";
    BUILD_HOOK = "provenance/build-hook", Info, High, Profile,
        "Builds itself when installed from source", NO_ACTION;
    LOOKALIKE_NAME = "provenance/lookalike-name", High, Medium, Anomaly,
        "A name one slip from a well-known package", "Check that this is the package that you meant.";
    NOT_ANALYSED = "provenance/not-analysed", Medium, High, Anomaly,
        "Code that was not analysed", "The verdict does not cover this code. Vet it another way.";
    NO_CODE = "provenance/no-code", Medium, High, Anomaly,
        "A manifest without code", "Scan the packages that it depends on: they hold what will run.";
    NO_MANIFEST = "provenance/no-manifest", Medium, High, Anomaly,
        "No manifest", "Scan the whole package, if there is one: hooks and dependencies are in its manifest.";
    NO_REPOSITORY = "provenance/no-repository", Info, High, Profile, "Names no repository", NO_ACTION;
    NO_LICENSE = "provenance/no-license", Info, High, Profile, "Names no licence", NO_ACTION;
    ANONYMOUS_PUBLISHER = "provenance/anonymous-publisher", Info, High, Profile, "Names no author", NO_ACTION;
    DEPENDENCY_CAPABILITY = "provenance/dependency-capability", Info, Medium, Profile,
        "A dependency brings a capability", "Check that the server needs it.";
    OLD_BASELINE = "provenance/old-baseline", Info, High, Profile,
        "The baseline covers only part of the surface", "Review this report, and keep its JSON as the new baseline.";
    WAIVER_EXPIRED = "waiver/expired", Low, High, Anomaly,
        "A waiver has lapsed", "Review the finding again, then renew the waiver or remove it.";

    KNOWN_VULNERABILITY = "provenance/known-vulnerability", Medium, Medium, Anomaly,
        "A package with a known vulnerability", "Move to a version that mends it, or check that it cannot be reached.";
    VULN_SCAN_UNAVAILABLE = "provenance/vuln-scan-unavailable", Info, High, Profile,
        "Advisories were not checked", "Try again, or pass OSV's archive with --advisories.";
    UNCHECKED = "provenance/unchecked", Info, High, Anomaly,
        "Not checked", "The verdict does not cover this. Scan its source, or its tools/list reply, if you can get it.";

    MALICIOUS_LAUNCH = "gate/malicious-launch", Critical, High, Gate,
        "The launch line does what malware does", "Remove this entry. If it has run, treat the machine as breached.";
    RISKY_LAUNCH = "capability/risky-launch", Medium, Medium, Anomaly,
        "The launch line does more than start a server", "Check that the server needs this, and remove it if not.";
    UNPINNED_VERSION = "provenance/unpinned-version", Low, High, Anomaly,
        "No exact version", "Pin the version that you vetted: any later one would run unasked.";
    OTHER_REGISTRY = "provenance/other-registry", Low, High, Anomaly,
        "Installs from a registry of its own choice", "Check that you trust whoever runs it.";
    PLAIN_HTTP = "provenance/plain-http", Medium, High, Anomaly,
        "An address without TLS", "Use https: whoever is on the way can read and change what passes.";
    SECRET_IN_CONFIG = "provenance/secret-in-config", Medium, Medium, Anomaly,
        "A secret in the config", "Refer to a variable instead. If the file was ever shared, revoke the secret.";
    EXFIL_CHAIN = "composition/exfil-chain", High, Medium, Anomaly,
        "One server takes in outside content, and another can send data out",
        "Text that the first reads can steer the model to the second. Approve its calls one by one, or part the two.";
    TOOL_COLLISION = "composition/tool-collision", Medium, High, Anomaly,
        "Two servers offer a tool of the same name", "Switch one off: a call that is meant for one may reach the other.";

    LAUNCH_CHANGED = "drift/launch-changed", High, High, Anomaly,
        "Launched differently than in the baseline", "Check the new line. If you accept it, keep this report.";
    DESCRIPTION_CHANGED = "drift/description-changed", High, High, Gate,
        "Changed since the baseline", "Read the new text. If you accept it, keep this report as the new baseline.";
    CAPABILITY_ADDED = "drift/capability-added", High, High, Anomaly,
        "A capability that the baseline lacks", "Check that a new feature explains it.";
    SURFACE_ADDED = "drift/surface-added", Medium, High, Anomaly,
        "New since the baseline", "Read it. If you accept it, keep this report as the new baseline.";
    SURFACE_REMOVED = "drift/surface-removed", Low, High, Anomaly,
        "Gone since the baseline", "Check that nothing of yours relies on it.";
}
