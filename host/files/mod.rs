//! Reading, listing and writing files.

mod atomic_write;
mod edit;
mod folders;
mod listing;
mod sniff;
mod text;
mod tree;

pub use atomic_write::{write_atomically, write_atomically_with};
pub use edit::EditedFile;
pub use folders::{private_folders, remove_folder};
pub use listing::{Listing, glob, list, slashed};
pub use sniff::{sniff_file, sniff_text};
pub use text::{decode, decode_all, hash_of_text, limited, read_text};
pub use tree::WorkingTree;
