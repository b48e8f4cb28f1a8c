//! What `mutjury accept` says.

use askama::Template;

#[derive(Debug, Template)]
#[template(path = "messages/accepted.txt", escape = "none")]
pub enum Accepted {
    Added { id: String, place: String, file: String },
    Already { id: String, file: String },
}
