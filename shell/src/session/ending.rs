//! How a run's end reaches its caller.

use heimdall_base::Registration;
use heimdall_command::Io;

use crate::exec::Run;

impl Run {
    /// The shell's own limits stop a run too. Call this before anything else waits on the run's token.
    pub fn abandon_at_stop(&self, io: &Io) -> Option<Registration> {
        io.scope.clone().map(|scope| self.cancel.on_cancel(move || scope.abandon()))
    }

    /// Waits for the run's jobs, and gives the final status. `None` means that the caller cancelled it.
    pub fn conclude(&self, io: &Io, status: Option<u8>, waits: bool) -> Option<u8> {
        // Jobs also end because they were cancelled.
        let all_ended =
            !waits || self.wait_for_fewer_threads(1, &self.cancel).and_then(|()| self.cancel.check()).is_ok();
        if let Some(time) = self.clean_up.as_ref().filter(|_| self.cancel.is_cancelled()) {
            // They may have traps of their own to run, and files to close.
            let _ = self.wait_for_fewer_threads(1, time);
        }
        if self.report_limit(&io.descriptors, &io.cancel) {
            return Some(1);
        }
        status.filter(|_| all_ended)
    }
}
