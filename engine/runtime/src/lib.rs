//! What every language of a session needs, and no language of its own.
//!
//! A [`Language`] lives on a [`Lane`], a thread with a queue. Submitting a [`Call`] gives the caller a [`Run`], and
//! gives the language the run's other side, a [`Job`]. The [`Watchdog`] stops a job at its [`Limits`], and ends it with
//! an [`Outcome`] of its own if the language does not come back.
//!
//! ```
//! use std::sync::Arc;
//! use heimdall_runtime::{Call, Code, Job, Lane, Language, Limits, Outcome, Watchdog};
//!
//! struct Counter(u8);
//!
//! impl Language for Counter {
//!     fn run(&mut self, _call: Call, _job: &Arc<Job>) -> Outcome {
//!         self.0 += 1;
//!         Outcome::with_status(self.0)
//!     }
//! }
//!
//! let lane = Lane::new("counter", || Counter(0), None, Arc::new(|| Ok(())), Watchdog::start()?, Limits::default());
//! let count = || lane.start(Code::Reset, Default::default()).wait().outcome.status;
//! assert_eq!([count(), count()], [1, 2]);
//! # Ok::<(), std::io::Error>(())
//! ```

mod job;
mod lane;
mod language;
mod limits;
mod memory;
mod outcome;
mod run;
mod watchdog;

pub use job::Job;
pub use lane::{Lane, ThreadHook};
pub use language::{Call, Code, Language, Options};
pub use limits::Limits;
pub use memory::Allocator;
pub use outcome::{Event, Image, Outcome, Output, Stop};
pub use run::Run;
pub use watchdog::{CLEAN_UP_TIME, Damage, PATIENCE, Watch, Watchdog};
