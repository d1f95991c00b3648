//! Tells cargo when the Python half must be frozen again.

fn main() {
    heimdall_freeze::track();
}
