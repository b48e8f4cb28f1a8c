//! What the stages find, as data. The words for each are in `templates/messages/`.

mod misuse;
mod reason;
mod warning;
mod why;

pub use misuse::*;
pub use reason::*;
pub use warning::*;
pub use why::*;
