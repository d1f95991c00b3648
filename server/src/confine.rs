//! In case Heimdall's own confinement fails, the kernel keeps the threads that run guest code to their folders, with no
//! sockets or processes.

use std::io;
use std::path::PathBuf;
use std::sync::Once;

use heimdall_confine as kernel;

use crate::Failure;

/// What each such thread calls on itself. Each path comes with whether it may be changed.
pub fn to(grants: Vec<(PathBuf, bool)>, required: bool) -> Result<impl Fn() -> io::Result<()> + use<>, Failure> {
    if kernel::forbids_renames() {
        heimdall_engine::vfs::start_rename_broker()?;
    }
    let confine = move || [kernel::restrict_files(&grants), kernel::restrict_calls()];
    if required {
        let trial =
            std::thread::spawn(confine.clone()).join().map_err(|_| "the kernel's sandbox could not be tried")?;
        trial.into_iter().collect::<Result<(), _>>().map_err(|lack| format!("--require-kernel-sandbox: {lack}"))?;
    }
    Ok(move || {
        static WARNED: Once = Once::new();
        let lacks: Vec<_> = confine().into_iter().filter_map(Result::err).map(|lack| lack.to_string()).collect();
        match lacks.join("; ") {
            lacks if lacks.is_empty() => {}
            lacks if required => return Err(io::Error::other(lacks)),
            lacks => {
                WARNED.call_once(|| tracing::warn!("{lacks}. Guest code is still confined, but by Heimdall alone"))
            }
        }
        Ok(())
    })
}
