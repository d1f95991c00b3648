//! Surviving guest code that crashes its interpreter or cannot be stopped: the process becomes a fresh copy of itself.

mod faults;
mod renewal;

pub use faults::{Fault, Faults};
pub use renewal::Renewal;
#[cfg(feature = "http")]
pub use renewal::own_path;
