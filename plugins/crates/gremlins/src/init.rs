//! Tells `mutjury init` how to install Gremlins, which needs no settings.

use crate::Gremlins;
use crate::run::{PACKAGE, declares_tool};
use mutjury_sdk::advise::{Adviser, Proposal, Repository};
use mutjury_sdk::{path, source, strings};

const VERSION: &str = "v0.6.0";

impl Adviser for Gremlins {
    fn propose(repository: &Repository) -> Proposal {
        let mut proposal = Proposal::default();
        for package in &repository.packages {
            proposal.add_package(&package.root, package.files.clone(), strings(&["go test"]));
            let manifest = source::read(&path::join(&package.root, "go.mod")).unwrap_or_default();
            if !package.has_command && !declares_tool(&manifest) {
                proposal.install(install_command(), strings(&["gremlins"]));
                proposal.ci.commands.push(format!("go install {PACKAGE}@{VERSION}"));
            }
        }
        // Gremlins may need a later Go than the module does, and Go builds older modules as before.
        proposal.use_action("actions/setup-go@v6", &[("go-version", "stable")]);
        proposal.ci.image = "golang:1".into();
        proposal
    }
}

/// Go installs programs into a folder that is often not on PATH.
pub fn install_command() -> String {
    format!("go install {PACKAGE}@{VERSION} && export PATH=\"$PATH:$(go env GOPATH)/bin\"")
}
