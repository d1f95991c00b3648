//! Running one of the shell's programs for what it prints.

use heimdall_command::{Context, Descriptors, Environment, Io, Stream};
use heimdall_vfs::{Limit, Mount, OpenOptions, Quota, Vfs};

use super::Failure;

const LOG: Quota = Quota::whole(Limit::new(1 << 20, ""), Limit::new(1 << 20, ""));

/// Its status, and both of its outputs as one.
pub fn of(argv: impl IntoIterator<Item = String>, context: &Context) -> Result<(u8, String), Failure> {
    let fs = Vfs::builder().mount("/log", Mount::memory().quota(LOG)).build()?.enter("/log")?;
    let log = Stream::from(fs.open("output", OpenOptions::APPEND)?);
    let io = Io::from(Descriptors::standard(Stream::null(), log.clone(), log)).cancel(context.cancel().clone());
    let status =
        context.programs().run(argv.into_iter().map(Vec::from).collect(), context.fs(), &Environment::default(), io)?;
    Ok((status, String::from_utf8_lossy(&fs.read("output")?).into_owned()))
}
