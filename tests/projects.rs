//! A project's own workflow: installing it, virtual environments, uv and make.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::client::Client;
use crate::index::{Index, wheel};

const PYPROJECT: &str = r#"
[build-system]
build-backend = "setuptools.build_meta"
[project]
name = "My.App"
dynamic = ["version"]
dependencies = ["base"]
optional-dependencies = { test = ["tool; os_name == 'posix'"], dev = ["my-app[test]", "ruff"] }
scripts = { app = "my_app:main" }
[dependency-groups]
dev = [{ include-group = "docs" }]
docs = ["other"]
[tool.setuptools.dynamic]
version = { attr = "my_app.__version__" }
"#;

fn project() -> (Client, Index) {
    let tool = wheel("tool", "1.0")
        .file("tool/cli.py", "import sys\ndef main():\n    print('tool', *sys.argv[1:])\n")
        .file("tool-1.0.dist-info/entry_points.txt", "[console_scripts]\ntool = tool.cli:main\n");
    let user = wheel("user", "1.0").requires("my-app");
    let index = Index::of(&[
        wheel("base", "1.0"),
        wheel("base", "2.0"),
        wheel("other", "1.0"),
        wheel("my_app", "9.0"),
        user,
        tool,
    ]);
    let mut client = Client::with(&[("PIP_INDEX_URL", &index.url)]);
    client.write("pyproject.toml", PYPROJECT);
    client.write("setup.py", "open('built', 'w')");
    client.write("src/my_app/__init__.py", "import base\n__version__ = '1.2'\ndef main():\n    print('first')\n");
    (client, index)
}

#[test]
fn an_editable_project_wins_over_any_release_of_it() {
    let (mut client, _index) = project();
    client.python("1");
    client.bash("pip install my-app && pip install -e '.[dev]' --group dev").says("left out: ruff is a native program");
    assert_eq!(client.bash("pip freeze").text, "base==2.0\nMy.App==1.2\nother==1.0\ntool==1.0\n");
    assert_eq!(
        client.bash("sed -i s/first/second/ src/my_app/*.py; pip install -qU user; cd /tmp; app").text,
        "second\n"
    );
    assert_eq!(client.value("import my_app; my_app.__file__"), "'/workspace/src/my_app/__init__.py'");
    client.bash("pip uninstall -y my-app; python3 -c 'import my_app'").says("No module named 'my_app'");
    assert!(!client.host_path("built").exists());
}

#[test]
fn a_plain_install_copies_the_package_alone() {
    let (mut client, _index) = project();
    client.write(
        "flat/setup.cfg",
        "[metadata]\nname = flat\nversion = file: VERSION\n[options]\npackages = find:\ninstall_requires =\n  base<2\n",
    );
    client.bash(
        "cd flat; echo 0.3 > VERSION; mkdir -p flat/data tests; touch {flat,tests}/__init__.py flat/data/a.txt; cd ..",
    );
    client.bash("pip install . ./flat").says("base-1.0 My.App-1.2 flat-0.3");
    let script = "rm -r src flat; app; cd /usr/local/python/site-packages; ls -d flat/*/* tests 2> /dev/null; true";
    assert_eq!(client.bash(script).text.lines().collect::<Vec<_>>(), ["first", "flat/data/a.txt"]);
}

#[test]
fn what_only_a_build_could_do_is_refused_with_its_reason() {
    let (mut client, _index) = project();
    client.bash("pip install ruff").says("ruff is a native program");
    client.bash("sed -i s/setuptools.build_meta/maturin/ pyproject.toml; pip install -e .").says("native code");
    client.bash("echo '[project' > pyproject.toml; pip install -e .").says("pyproject.toml").says("line 1");
    client.bash("rm pyproject.toml; pip install -e .").says("only in setup.py");
    assert_eq!(client.bash("pip freeze | wc -l").text, "0\n");
}

#[test]
fn a_new_environment_works_and_leaves_nothing_in_the_project() {
    let (mut client, _index) = project();
    client.write("Makefile", ".venv/done:\n\tpython3 -m venv .venv\n\t.venv/bin/pip install -q tool\n\ttouch $@\ntest: .venv/done\n\t@.venv/bin/tool made\n");
    client.bash("make test").says("tool made");
    assert_eq!(
        client.bash("make test; source .venv/bin/activate && tool $VIRTUAL_ENV && deactivate").text,
        "tool made\ntool /workspace/.venv\n"
    );
    assert!(!client.host_path(".venv").exists());
    client.bash("rm -r .venv; mkdir .venv").says("is protected");
}

#[test]
fn the_users_own_environment_supplies_its_programs() {
    let mut client = Client::start();
    for folder in [".venv", "other"] {
        let path = |name: &str| client.host_path(&format!("{folder}/{name}"));
        ["bin", "lib/python3.12/site-packages"].iter().for_each(|name| fs::create_dir_all(path(name)).unwrap());
        symlink("/opt/python/bin/python3.12", path("bin/python")).unwrap();
        fs::write(path("pyvenv.cfg"), "home = /opt/python/bin\n").unwrap();
        fs::write(path("lib/python3.12/site-packages/theirs.py"), format!("print({folder:?})")).unwrap();
        fs::write(path("bin/check"), format!("#!/moved/{folder}/bin/python\nimport theirs\n")).unwrap();
        fs::set_permissions(path("bin/check"), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let script = "check; .venv/bin/python -c 'import theirs'; other/bin/check; other/bin/python -m theirs";
    assert_eq!(client.bash(script).text, ".venv\n.venv\nother\nother\n");
}

#[test]
fn uv_installs_what_a_project_a_script_or_a_tool_needs() {
    let (mut client, _index) = project();
    client.write("uv.lock", "[[package]]\nname = 'base'\nversion = '1.0'\nsource = { registry = 'index' }\n");
    client.write("s.py", "# /// script\n# dependencies = ['user']\n# ///\nimport user\nprint('script')\n");
    assert_eq!(client.bash("uv run -q app && uv pip freeze").text, "first\nbase==1.0\nMy.App==1.2\nother==1.0\n");
    assert_eq!(client.bash("uv run app; uv run -q s.py; uvx -q tool@1.0 --flag").text, "first\nscript\ntool --flag\n");
    client.bash("uv pip install --system base==2.0").says("Successfully installed base-2.0");
    client.bash("uv add x").says("not available");
}
