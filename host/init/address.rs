//! Where a workflow gets mutjury's Action, or its template for GitLab.

use regex::Regex;
use std::str::FromStr;
use std::sync::LazyLock;

/// The address of this release. Only the release workflow sets it, because any other build would
/// have to guess, and a stranger could own the repository that it guessed.
const RELEASE_ADDRESS: Option<&str> = option_env!("MUTJURY_ACTION");
/// No account on GitHub can have a dot in its name, so nobody can publish under this one.
pub const PLACEHOLDER_OWNER: &str = "OWNER.invalid";
const GITHUB: &str = "https://github.com";

/// These patterns allow no character that means something in YAML, so an address needs no quotes.
static REPOSITORY: LazyLock<Regex> = LazyLock::new(|| {
    let server = r"https?://[a-zA-Z0-9.-]+(:[0-9]+)?(/[[:word:].-]+)*?";
    let name = r"[[:word:]][[:word:].-]*/[[:word:].-]+";
    Regex::new(&format!(r"^((?<server>{server})/)?(?<name>{name})@(?<tag>[[:word:]./+-]+)$"))
        .expect("valid")
});
static FOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\./[[:word:]./-]*$").expect("valid"));

#[derive(Clone, Debug, PartialEq)]
pub enum ActionAddress {
    /// `name` is `OWNER/REPOSITORY`, and `tag` is any revision.
    Repository { server: String, name: String, tag: String },
    /// A copy of the Action in the user's own repository.
    Folder(String),
}

impl FromStr for ActionAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if FOLDER.is_match(text) {
            return Ok(Self::Folder(text.into()));
        }
        let expected =
            "expected OWNER/REPOSITORY@TAG, https://SERVER/OWNER/REPOSITORY@TAG or ./FOLDER";
        let found = REPOSITORY.captures(text).ok_or(expected)?;
        let server = found.name("server").map_or(GITHUB, |server| server.as_str()).into();
        Ok(Self::Repository { server, name: found["name"].into(), tag: found["tag"].into() })
    }
}

impl ActionAddress {
    /// The address of this program's release, or else the placeholder.
    pub fn of_this_program() -> Self {
        RELEASE_ADDRESS.and_then(|address| address.parse().ok()).unwrap_or(Self::Repository {
            server: GITHUB.into(),
            name: format!("{PLACEHOLDER_OWNER}/mutjury"),
            tag: concat!("v", env!("CARGO_PKG_VERSION")).into(),
        })
    }

    pub fn is_placeholder(&self) -> bool {
        matches!(self, Self::Repository { name, .. } if name.starts_with(PLACEHOLDER_OWNER))
    }

    /// The value of `uses` on GitHub. The same name on another server may be someone else's here.
    pub fn for_github(&self) -> Option<String> {
        match self {
            Self::Repository { server, name, tag } => {
                (server == GITHUB).then(|| format!("{name}@{tag}"))
            }
            Self::Folder(folder) => Some(folder.clone()),
        }
    }

    /// The URL of the repository, which has the releases.
    pub fn repository_url(&self) -> Option<String> {
        let Self::Repository { server, name, .. } = self else { return None };
        Some(format!("{server}/{name}"))
    }

    /// The URL of the template for GitLab, which is attached to a release.
    pub fn template_url(&self) -> Option<String> {
        let Self::Repository { server, name, tag } = self else { return None };
        Some(format!("{server}/{name}/releases/download/{tag}/mutjury.gitlab-ci.yml"))
    }
}

/// The whole address, which is the value of `uses` on Gitea.
impl std::fmt::Display for ActionAddress {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Repository { server, name, tag } => write!(formatter, "{server}/{name}@{tag}"),
            Self::Folder(folder) => formatter.write_str(folder),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_without_a_server_is_on_github() {
        let address: ActionAddress = "acme/mutjury@v1".parse().unwrap();
        assert_eq!(Ok(&address), "https://github.com/acme/mutjury@v1".parse().as_ref());
        assert_eq!(address.for_github().as_deref(), Some("acme/mutjury@v1"));
    }

    #[test]
    fn the_name_on_another_server_is_not_used_on_github() {
        let address: ActionAddress = "http://git.example:81/forge/acme/mutjury@v1".parse().unwrap();
        assert_eq!(address.repository_url().unwrap(), "http://git.example:81/forge/acme/mutjury");
        assert_eq!(address.for_github(), None);
    }

    #[test]
    fn an_address_has_a_revision_and_nothing_that_yaml_would_read() {
        for text in
            ["acme/mutjury", "a/b@v1 # c", "a/b@v1\n", "a/b@${{c}}", "https://u:p@h/a/b@c", "../a"]
        {
            assert!(text.parse::<ActionAddress>().is_err(), "{text}");
        }
    }
}
