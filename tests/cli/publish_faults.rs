//! Forges that are slow, broken, or point elsewhere.

use crate::support::*;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::time::{Duration, UNIX_EPOCH};

const COMMENT: &str = "publish comment ../result.json";

fn red(forge: &Forge) -> Project {
    let project = Project::package();
    project.save("KS", "");
    forge.ci(&project)
}

#[test]
fn a_rate_limit_is_waited_out_if_it_is_short() {
    let forge = Forge::github();
    let (project, now) = (red(&forge), UNIX_EPOCH.elapsed().unwrap().as_secs());
    let spent = |reset| Fault::new("POST", 403).header("x-ratelimit-remaining", 0).header("x-ratelimit-reset", reset);
    for long in [spent(now + 3000), Fault::new("GET", 429).header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT")] {
        forge.fail(1, long);
        assert!(project.run(COMMENT).exits(3).stderr.contains("too long to wait"));
    }
    forge.fail(9, Fault::new("GET", 429).header("retry-after", 0));
    assert!(project.run(COMMENT).exits(3).stderr.contains("rate limit"));

    forge.fail(1, Fault::new("POST", 403).header("retry-after", 1));
    forge.fail(1, spent(now));
    project.run(COMMENT).exits(0);
    assert_eq!(forge.comments().len(), 1);
}

#[test]
fn a_post_without_an_answer_is_looked_for_before_it_is_repeated() {
    let late = Fault { delay: Duration::from_secs(60), ..Fault::new("POST", 201) };
    for (fault, acts) in [(Fault::new("POST", 502), true), (Fault::new("POST", 500), false), (late, true)] {
        let forge = Forge::gitlab();
        forge.fail(1, Fault { acts, ..fault });
        red(&forge).run(&format!("{COMMENT} --timeout 2s")).exits(0);
        assert_eq!((forge.comments().len(), forge.count("POST")), (1, if acts { 1 } else { 2 }));
    }
}

#[test]
fn a_forge_that_stays_broken_is_given_up() {
    let forge = Forge::github();
    forge.fail(1, Fault::new("GET", 503));
    forge.fail(9, Fault::new("POST", 500));
    assert!(red(&forge).run(COMMENT).exits(3).stderr.contains("failed each time"));
    assert_eq!(forge.count("POST"), 3);
}

#[test]
fn a_list_that_cannot_be_read_is_not_taken_for_an_empty_one() {
    let forge = Forge::github();
    forge.fail(1, Fault::new("GET /api/v3/repos", 200).saying("Please sign in"));
    assert!(red(&forge).run(COMMENT).exits(3).stderr.contains("is not what this forge's API gives"));
    assert_eq!(forge.writes(), 0);
}

#[test]
fn another_host_never_gets_the_token() {
    let (forge, other) = (Forge::github(), Forge::github());
    let project = red(&forge);
    forge.fail(1, Fault::new("GET", 307).header("location", format!("{}/api/v3/user", other.origin)));
    assert!(project.run(COMMENT).exits(3).stderr.contains("does not get the token"));

    ["someone", "someone", "bot"].iter().for_each(|author| forge.comment(author, "<!-- mutjury:default -->"));
    forge.state().links_to = other.origin.clone();
    assert!(project.run(COMMENT).exits(0).stdout.starts_with("updated"));
    assert_eq!(other.count(""), 0);
}

#[test]
fn a_renamed_repository_is_followed() {
    let forge = Forge::github();
    for (on, status) in [("GET /api/v3/repos/acme/old", 301), ("POST /api/v3/repos/acme/old", 307)] {
        forge.fail(1, Fault::new(on, status).header("location", "/api/v3/repos/acme/shop/issues/7/comments"));
    }
    red(&forge).run(&format!("{COMMENT} --repo acme/old")).exits(0);
    assert_eq!(forge.comments().len(), 1);
}

#[test]
fn what_a_server_says_is_shown_without_the_token_or_a_command() {
    let forge = Forge::gitlab();
    let refused = red(&forge).env(&[("MUTJURY_TOKEN", "wrong-token")]).run(COMMENT).exits(3).stderr;
    assert!(refused.contains("401") && refused.contains("***") && !refused.contains("wrong-token"));
    forge.fail(1, Fault::new("GET", 400).saying("\u{1b}[2J\n::error::x ##[error]y"));
    let refused = red(&forge).run(COMMENT).exits(3).stderr;
    assert!(!refused.contains('\u{1b}') && !refused.contains("\n::") && !refused.contains("##["));
}

#[test]
fn the_systems_proxy_is_used() {
    let (forge, proxy) = (Forge::github(), TcpListener::bind("127.0.0.1:0").unwrap());
    let project = red(&forge).env(&[("HTTP_PROXY", &format!("http://{}", proxy.local_addr().unwrap()))]);
    let mut publishing = project.mutjury().args(COMMENT.split(' ')).spawn().unwrap();
    let asked = BufReader::new(proxy.accept().unwrap().0).lines().next().unwrap().unwrap();
    publishing.kill().and_then(|()| publishing.wait()).unwrap();
    assert!(asked.contains(forge.origin.trim_start_matches("http://")) && forge.count("") == 0);
    project.env(&[("NO_PROXY", "127.0.0.1")]).run(COMMENT).exits(0);
}
