//! An agent's loop in tokio: files of the embedder's, a Rust function, streamed output, and a cancel.

use std::io::{Write, stdout};
use std::sync::Arc;
use std::time::Duration;

use heimdall_engine::vfs::Mount;
use heimdall_engine::{Event, Request, Session};

#[tokio::main(flavor = "current_thread")]
#[allow(clippy::disallowed_methods, reason = "this is the embedder, whose output is its own")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let orders = vfs::VfsPath::from(vfs::MemoryFS::new());
    orders.join("today.txt")?.create_file()?.write_all(b"tea\ncake\ntea\n")?;
    let price = |item: String| match item.as_str() {
        "tea" => Ok(3),
        "cake" => Ok(4),
        other => Err(format!("there is no {other}")),
    };
    let session =
        Session::builder().mount("/orders", Mount::foreign(orders).read_only()).function("price", price).build()?;

    let code = "from heimdall import price\nsum(price(line.strip()) for line in open('/orders/today.txt'))";
    writeln!(stdout(), "total: {}", session.start(Request::python(code)).await.outcome.value.unwrap_or_default())?;

    let run = Arc::new(session.start(Request::bash("while true; do price tea; sleep 0.1; done")));
    let other_handle = run.clone();
    let printer = tokio::task::spawn_blocking(move || {
        while let Some(event) = other_handle.next_event(None) {
            match event {
                Event::Stdout(bytes) => stdout().write_all(&bytes)?,
                Event::Ended(outcome) => return writeln!(stdout(), "stopped: {:?}", outcome.stopped),
                _ => {}
            }
        }
        Ok(())
    });
    tokio::time::sleep(Duration::from_millis(350)).await;
    run.cancel();
    Ok(printer.await??)
}
