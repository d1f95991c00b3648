//! Applies our changes to the published source.

fn main() {
    heimdall_rustpython_source::prepare();
}
