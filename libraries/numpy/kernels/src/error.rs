//! What can go wrong, sorted as NumPy sorts it.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Value(String),
    #[error("{0}")]
    Type(String),
    #[error("{0}")]
    Index(String),
    #[error("{0}")]
    Memory(String),
    #[error("{0}")]
    LinAlg(&'static str),
    /// No kernel takes these types. The caller may know another way.
    #[error("the operation does not support this data type")]
    Unsupported,
    #[error("the operation was interrupted")]
    Interrupted,
}

impl Error {
    pub(crate) fn value<T>(message: impl Into<String>) -> Result<T> {
        Err(Self::Value(message.into()))
    }
}
