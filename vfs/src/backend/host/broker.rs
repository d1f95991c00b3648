//! Moving a file between folders for a thread that may not.
//!
//! Landlock's first version, in Linux 5.13 to 5.18, refuses every rename and hard link from one folder to another, as
//! if they were on different devices. A thread that is not confined can make those two calls instead. It gets only
//! folders that the confined thread has opened beneath a mount, and one plain name in each.

use std::ffi::{OsStr, OsString};
use std::io;
use std::sync::{OnceLock, mpsc};

use cap_std::fs::Dir;

use crate::{ErrorKind, Result};

#[derive(Clone, Copy)]
pub(super) enum Relink {
    Rename,
    HardLink,
}

struct Request {
    relink: Relink,
    from: (Dir, OsString),
    to: (Dir, OsString),
    reply: mpsc::Sender<io::Result<()>>,
}

static BROKER: OnceLock<mpsc::Sender<Request>> = OnceLock::new();

/// Lets threads under Landlock's first version rename and link between folders. Call it from one that is not confined.
pub fn start_rename_broker() -> io::Result<()> {
    let (sender, requests) = mpsc::channel::<Request>();
    // If there is a broker already, the sender is dropped and this thread ends.
    std::thread::Builder::new().name("renames".into()).spawn(move || {
        for Request { relink, from, to, reply } in requests {
            let _ = reply.send(relink.call((&from.0, &from.1), (&to.0, &to.1)));
        }
    })?;
    BROKER.get_or_init(|| sender);
    Ok(())
}

impl Relink {
    pub fn run(self, from: (&Dir, &OsStr), to: (&Dir, &OsStr)) -> Result<()> {
        match (self.call(from, to), BROKER.get()) {
            (Err(error), Some(broker)) if error.kind() == io::ErrorKind::CrossesDevices => {
                let (reply, answer) = mpsc::channel();
                let (from, to) = ((from.0.try_clone()?, from.1.into()), (to.0.try_clone()?, to.1.into()));
                broker.send(Request { relink: self, from, to, reply }).map_err(|_| ErrorKind::CrossDevice)?;
                Ok(answer.recv().map_err(|_| ErrorKind::CrossDevice)??)
            }
            (outcome, _) => Ok(outcome?),
        }
    }

    fn call(self, (old_folder, old_name): (&Dir, &OsStr), (new_folder, new_name): (&Dir, &OsStr)) -> io::Result<()> {
        match self {
            Self::Rename => old_folder.rename(old_name, new_folder, new_name),
            Self::HardLink => old_folder.hard_link(old_name, new_folder, new_name),
        }
    }
}
