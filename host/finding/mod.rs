//! What the stages find, as data. The words for each are in `templates/messages/`.

mod baseline;
mod misuse;
mod publish;
mod reason;
mod run;
mod warning;
mod why;

pub use baseline::*;
pub use misuse::*;
pub use publish::*;
pub use reason::*;
pub use run::*;
pub use warning::*;
pub use why::*;
