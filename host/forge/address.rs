//! Where to post, and with which token: as the flags say, else the CI system, else the remote.

use crate::diagnostics::AddressError;
use crate::git::Repository;
use crate::{
    ci::variable,
    forge::{ForgeKind, repo::ForgeRepo},
};
use std::cell::LazyCell;
use url::Url;

pub struct Overrides {
    pub forge: Option<ForgeKind>,
    pub api: Option<String>,
    pub repository: Option<String>,
}

pub struct Address {
    pub forge: ForgeKind,
    pub api: Url,
    pub repository: String,
    /// Or else the name of the variable that would hold it.
    pub token: Result<String, &'static str>,
}

impl Address {
    /// No address is assumed from the forge's name alone: the token may be that of a server of the user's own.
    pub fn find(
        given: Overrides,
        checkout: impl FnOnce() -> Option<Repository>,
    ) -> Result<Self, AddressError> {
        let (of_ci, of_remote) =
            (ForgeRepo::of_ci(), LazyCell::new(|| ForgeRepo::of_remote(&checkout()?)));
        let forge = given
            .forge
            .or_else(|| by_path(given.api.as_ref()?))
            .or(of_ci.as_ref().map(|home| home.forge));
        let forge = forge
            .or_else(|| Some(of_remote.as_ref()?.forge))
            .ok_or(AddressError::MissingOption("--forge"))?;
        let known = |part: fn(&ForgeRepo) -> &Option<String>| {
            let of = |home: &Option<ForgeRepo>| {
                part(home.as_ref().filter(|home| home.forge == forge)?).clone()
            };
            of(&of_ci).or_else(|| of(&of_remote))
        };

        let api = given
            .api
            .or_else(|| known(|home| &home.api))
            .ok_or(AddressError::MissingOption("--api-url"))?;
        let is_plain =
            |url: &Url| matches!(url.scheme(), "http" | "https") && !url.authority().contains('@');
        let api = Url::parse(&api).ok().filter(is_plain).ok_or(AddressError::BadUrl)?;

        let repository = given
            .repository
            .or_else(|| known(|home| &home.repository))
            .ok_or(AddressError::MissingOption("--repo"))?;
        let names: Vec<_> = repository.split('/').collect();
        if names.iter().any(|name| matches!(*name, "" | "." | ".."))
            || (forge != ForgeKind::Gitlab && names.len() != 2)
        {
            return Err(AddressError::BadRepository(repository));
        }

        let token = token(forge).map(|token| token.trim().to_owned());
        if token.as_ref().is_ok_and(|token| {
            token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic())
        }) {
            return Err(AddressError::BadToken);
        }
        Ok(Self { forge, api, repository, token })
    }
}

fn by_path(api: &str) -> Option<ForgeKind> {
    match api.trim_end_matches('/').rsplit_once("/api/v")?.1 {
        "1" => Some(ForgeKind::Gitea),
        "3" => Some(ForgeKind::Github),
        "4" => Some(ForgeKind::Gitlab),
        _ => None,
    }
}

/// One forge's token is never offered to another.
fn token(forge: ForgeKind) -> Result<String, &'static str> {
    let own = match forge {
        ForgeKind::Github => "GITHUB_TOKEN",
        ForgeKind::Gitlab => "GITLAB_TOKEN",
        ForgeKind::Gitea => "GITEA_TOKEN",
    };
    // Gitea Actions gives its token GitHub's name as well.
    let of_actions = || {
        variable("GITEA_ACTIONS")
            .filter(|_| forge == ForgeKind::Gitea)
            .and(variable("GITHUB_TOKEN"))
    };
    variable("MUTJURY_TOKEN").or_else(|| variable(own)).or_else(of_actions).ok_or(own)
}
