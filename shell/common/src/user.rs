//! The one user and the one machine that a guest sees.

/// The name of the user, and of the user's group.
pub const USER: &str = "agent";
/// The number of the user, and of the user's group.
pub const USER_ID: u32 = 1000;
pub const HOST: &str = "heimdall";

/// Whether `text` is that user's or group's name or number.
pub fn is_the_user(text: &[u8]) -> bool {
    text == USER.as_bytes() || super::arguments::parse(text) == Some(USER_ID)
}
